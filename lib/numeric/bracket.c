/* Newton's step where there is a slope and it stays inside; otherwise the Illinois form of regula
 * falsi (Dowell and Jarratt, BIT 11, 1971). A bracket that is slow to shrink is bisected. */
#include "numeric/bracket.h"

#include <math.h>
#include <stdbool.h>

/* Four steps halve the bracket at least, and a double has 2,098 binary places. */
enum { STEPS_TO_HALVE = 4, MOST_STEPS = STEPS_TO_HALVE * 2100 };

static bool is_inside(const bracket *b, double x)
{
    return x > fmin(b->x[0], b->x[1]) && x < fmax(b->x[0], b->x[1]);
}

/* Where the chord meets zero. It keeps off the ends, so that a zero beside one gets enclosed. */
static double chord_zero(const bracket *b, double margin)
{
    const double x = b->x[0] + (b->x[1] - b->x[0]) * (b->f[0] / (b->f[0] - b->f[1]));
    return isnan(x)
               ? x
               : fmin(fmax(x, fmin(b->x[0], b->x[1]) + margin), fmax(b->x[0], b->x[1]) - margin);
}

double bracket_solve(bracket b, bracketed_function *function, void *data)
{
    double x = chord_zero(&b, 0), checked_width = fabs(b.x[1] - b.x[0]);
    x = isnan(x) ? (b.x[0] + b.x[1]) / 2 : x;
    double newton_step = INFINITY;
    const bool negative_at_first = b.f[0] < 0 || (b.f[0] == 0 && b.f[1] > 0);
    for (int step = 1, last_side = -1; step < MOST_STEPS; step++) {
        double slope = NAN;
        const double f = function(x, &slope, data), newton = x - f / slope;
        const double tolerance = b.relative * fabs(x) + b.absolute;
        if (f == 0 || isnan(f))
            return f == 0 ? x : NAN;
        const int side = (f < 0) != negative_at_first;
        if (side == last_side)
            b.f[!side] /= 2;
        b.x[side] = x;
        b.f[side] = f;
        last_side = side;
        const double width = fabs(b.x[1] - b.x[0]), middle = b.x[0] + (b.x[1] - b.x[0]) / 2;
        if (isfinite(slope) && fabs(newton - x) <= tolerance)
            return is_inside(&b, newton) ? newton : x;
        if (width <= tolerance || !is_inside(&b, middle))
            return x;
        /* Newton's steps may all come from one side, and then need not shrink the bracket. */
        const bool converges = is_inside(&b, newton) && fabs(newton - x) < newton_step / 2;
        const bool is_check = step % STEPS_TO_HALVE == 0 && !converges,
                   is_slow = is_check && width > checked_width / 2;
        newton_step = fabs(newton - x);
        if (is_check)
            checked_width = is_slow ? width / 2 : width;
        x = is_inside(&b, newton) ? newton : chord_zero(&b, tolerance / 2);
        x = is_slow || !is_inside(&b, x) ? middle : x;
    }
    return x;
}
