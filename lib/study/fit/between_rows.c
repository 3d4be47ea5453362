/* A logged input may have been held, straight or smooth between its rows. Straight lines take
 * (omega h)^2/12 off a sine, which is 0.8% at 20 rows to a cycle, and holding delays it by h/2. So
 * each way is fitted, and the data decide. */
#include "study/fit/fit.h"

#include <math.h>

#define CLEARLY_WORSE 9 /* in chi-squared: three standard deviations */

enum { PARTS = 4, STENCIL = 6, WAYS = ROWS_SMOOTH + 1 };

/* Lagrange's polynomial through the rows from `first` up to `end`. */
static double interpolate(const lookup *rows, slong first, slong end, double t)
{
    double sum = 0;
    for (slong j = first; j < end; j++) {
        double share = 1;
        for (slong k = first; k < end; k++)
            share *= k == j ? 1 : (t - rows->x[k]) / (rows->x[j] - rows->x[k]);
        sum += share * rows->y[j];
    }
    return sum;
}

/* Finer rows on a smooth curve. Each is moved by a twelfth of the second difference, which puts
 * back what straight lines between them take off. Two rows at one time stay a jump. */
static lookup smoothed(const lookup *rows)
{
    lookup fine = {NEW(double, PARTS * rows->count), NEW(double, PARTS * rows->count), 0};
    for (slong i = 0; i < rows->count; i++) {
        const double part = i + 1 < rows->count ? (rows->x[i + 1] - rows->x[i]) / PARTS : 0;
        slong first = i, end = i + 1;
        for (int k = 0; k < 2 * STENCIL && end - first < STENCIL; k++)
            if (k % 2 == 0 && end < rows->count && rows->x[end] > rows->x[end - 1])
                end++;
            else if (k % 2 && first > 0 && rows->x[first - 1] < rows->x[first])
                first--;
        for (int k = 0; k < (part > 0 ? PARTS : 1); k++) {
            const double t = fine.x[fine.count] = rows->x[i] + k * part;
            fine.y[fine.count++] =
                (14 * interpolate(rows, first, end, t) - interpolate(rows, first, end, t - part) -
                 interpolate(rows, first, end, t + part)) /
                12;
        }
    }
    return fine;
}

/* Its sixth differences are well below its second, as those of noise and of steps are not. */
static bool looks_smooth(const lookup *rows)
{
    static const double sixth[] = {1, -6, 15, -20, 15, -6, 1};
    double low = 0, high = 0;
    for (slong i = 0; i + COUNT_OF(sixth) <= rows->count; i++) {
        double sum = 0;
        for (slong k = 0; k < COUNT_OF(sixth); k++)
            sum += sixth[k] * rows->y[i + k];
        low += pow(rows->y[i + 2] - 2 * rows->y[i + 3] + rows->y[i + 4], 2);
        high += sum * sum;
    }
    return high < low;
}

static bool is_logged(const input_source *f)
{
    return f->count > 2;
}

/* Changes the sources' rows for others, which are then in `others`. */
static void exchange_rows(msd_fit *fit, lookup *others)
{
    FOR_EACH (input_source, f, fit->input_sources, fit->input_source_count) {
        const lookup own = {f->times, f->values, f->count}, *other = others++;
        if (!is_logged(f))
            continue;
        f->times = other->x;
        f->values = other->y;
        f->count = other->count;
        others[-1] = own;
    }
}

static void draw_inputs(msd_fit *fit, lookup *others, between_rows way)
{
    if ((way == ROWS_SMOOTH) != (fit->drawn == ROWS_SMOOTH))
        exchange_rows(fit, others);
    FOR_EACH (input_source, f, fit->input_sources, fit->input_source_count)
        f->hold = way == ROWS_HELD;
    fit->drawn = way;
}

static double excess(const candidate *c, const candidate *other, const msd_fit *fit)
{
    const double floor_cost = LEAST_NOISE * LEAST_NOISE;
    return (double)(fit->row_count * fit->channel_count) *
           log((c->cost + floor_cost) / (other->cost + floor_cost));
}

void fit_choose_between_rows(candidate *best, msd_fit *fit)
{
    bool any = false, smooth = true;
    FOR_EACH (const input_source, f, fit->input_sources, fit->input_source_count) {
        any |= is_logged(f);
        smooth &= !is_logged(f) || looks_smooth(&(lookup){f->times, f->values, f->count});
    }
    fit->drawn = !any ? ROWS_UNUSED : fit->drive->hold ? ROWS_HELD : ROWS_STRAIGHT;
    fit->drawn_by_choice = fit->drive->hold;
    if (fit->drawn != ROWS_STRAIGHT)
        return;
    AUTO_FREE lookup *others = NEW(lookup, fit->input_source_count);
    for (slong k = 0; k < fit->input_source_count; k++) {
        const input_source *f = &fit->input_sources[k];
        others[k] = is_logged(f) ? smoothed(&(lookup){f->times, f->values, f->count}) : others[k];
    }
    candidate found[WAYS] = {*best, *best, *best, *best};
    between_rows lowest = ROWS_STRAIGHT;
    for (between_rows way = ROWS_HELD; way <= ROWS_SMOOTH; way++) {
        draw_inputs(fit, others, way);
        fit_descend(&found[way], fit, fit->row_count, false);
        lowest = found[way].cost < found[lowest].cost ? way : lowest;
    }
    /* Where the output cannot tell, the look of the input does. */
    const between_rows usual = smooth ? ROWS_SMOOTH : ROWS_STRAIGHT,
                       chosen = excess(&found[usual], &found[lowest], fit) < CLEARLY_WORSE ? usual
                                                                                           : lowest;
    draw_inputs(fit, others, chosen);
    *best = found[chosen];
    if (chosen != ROWS_STRAIGHT)
        fit_descend(best, fit, fit->row_count, true);
    for (between_rows way = ROWS_STRAIGHT; way <= ROWS_SMOOTH; way++)
        for (slong k = 0; k < fit->parameters.count && way != chosen &&
                          excess(&found[way], best, fit) < CLEARLY_WORSE;
             k++)
            fit->doubt[k] = fmax(fit->doubt[k], fabs(found[way].values[k] - best->values[k]) / 2);
    FOR_EACH (lookup, rows, others, fit->input_source_count)
        lookup_clear(rows);
}
