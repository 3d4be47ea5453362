/* How far a Taylor series can be trusted. Its last two terms say, each state by its present size.
 * A series sees nothing but the start of its step, so two more tests look inside: every sharp part
 * of the equations must converge by its own size, however small that is yet, and the polynomials
 * must obey the equations at two later times.
 * See Jorba and Zou, Experimental Mathematics 14 (2005). */
#include "sim/hybrid/engine.h"

#include <float.h>

#define SCALE_FLOOR 1e-7 /* of the largest state, for one that has not yet moved */

typedef struct {
    double last[2]; /* the greatest of those terms, over their scales */
    double length;
    int order;
} reach;

static void weigh(reach *r, const double *c, double scale, double tolerance)
{
    const int p = r->order;
    if (!isfinite(c[p] + c[p - 1] + c[0])) {
        r->length = 0;
    } else if (scale > 0) {
        for (int k = 0; k < 2; k++)
            if (fabs(c[p - k]) > r->last[k] * scale)
                r->last[k] = fabs(c[p - k]) / scale;
    } else {
        /* One that has never left zero is measured by its first term. */
        int lead = 0;
        while (lead <= p - 6 && c[lead] == 0)
            lead++;
        for (int k = p - 1; k <= p && lead <= p - 6; k++)
            r->length = fmin(r->length, pow(tolerance * fabs(c[lead] / c[k]), 1.0 / (k - lead)));
    }
}

/* What a state amounts to over a step, which is more than its value where it passes through zero.
 */
static double present_size(const double *c, double length)
{
    return fabs(c[0]) + length * (fabs(c[1]) + length * fabs(c[2]));
}

/* Ahead of a wave, a state grows like a high power of t, and need not be followed closely. One that
 * has fallen from its peak may grow again, so it keeps its digits. */
static double state_scale(const hybrid *h, slong i, double length, double largest)
{
    if (fabs(h->x[i]) >= h->peaks[i])
        return fmax(h->peaks[i], SCALE_FLOOR * largest);
    const double size = present_size(h->series[i].c, length);
    return size > 0 ? fmax(fmin(size, h->peaks[i]), SMALLEST_SCALE) : h->peaks[i];
}

/* Whether the last two terms are a small share of the earlier ones. One that starts too late in the
 * series to tell is left to the test of the equations. */
static bool converges(const double *c, int order, double length)
{
    const double small = 1e-4;
    double body = 0;
    for (int k = order - 6; k >= 0; k--)
        body = body * length + fabs(c[k]);
    double tail = fabs(c[order - 1]) + fabs(c[order - 2]) / length;
    for (int k = 1; k < order && tail > 0; k++)
        tail *= length;
    return !(body > SMALLEST_SCALE) || tail <= small * body;
}

static double shorten_for_sharp_parts(const hybrid *h, double length)
{
    const program *p = &h->configuration->motion;
    const power_series *own = h->series + p->states + p->variable_count;
    for (slong i = 0; i < p->step_count; i++)
        while (p->steps[i].is_sharp && length > 0 && !converges(own[i].c, h->order, length))
            length = length > DBL_MIN ? length / 2 : 0;
    return length;
}

/* Whether the defect x' - f(x) is within the error allowed, at a share of the way through a step.
 */
static bool obeys_equations(hybrid *h, double length, double part, double largest)
{
    const program *p = &h->configuration->motion;
    const double offset = part * length, allowed = 1e3 * local_tolerance(h);
    bool sized = false;
    engine_evaluate_step(h, p, offset);
    for (slong i = 0; i < p->states; i++)
        largest = fabs(h->scratch[i].c[0]) > largest ? fabs(h->scratch[i].c[0]) : largest;
    for (slong i = 0; i < p->states; i++) {
        const double slope = series_slope_at(&h->series[i], h->order, offset);
        const double defect = fabs(h->scratch[p->results[i]].c[0] - slope) * length;
        if (defect <= allowed * fabs(h->scratch[i].c[0]) ||
            defect <= allowed * state_scale(h, i, length, 1e3 * largest))
            continue;
        if (!sized)
            engine_evaluate_sizes(h, p);
        sized = true;
        if (!(defect <= allowed * length * h->sizes[p->results[i]].c[0]))
            return false;
    }
    return true;
}

static void weigh_states(reach *r, const hybrid *h, double length, double largest)
{
    for (slong i = 0; i < h->m->states; i++)
        weigh(r, h->series[i].c, state_scale(h, i, length, largest), local_tolerance(h));
    for (int k = 0; k < 2; k++)
        r->length = fmin(r->length, pow(local_tolerance(h) / r->last[k], 1.0 / (r->order - k)));
}

double taylor_length(hybrid *h, double limit)
{
    const configuration *m = h->configuration;
    const double tolerance = local_tolerance(h);
    reach r = {.length = limit, .order = h->order};
    double largest = 0;
    engine_expand(h);
    h->degree = h->order;
    for (slong i = 0; i < h->m->states; i++)
        largest = h->peaks[i] > largest ? h->peaks[i] : largest;
    FOR_EACH (guard, g, m->guards, m->guard_count) {
        const double *c = guard_series(h->series, h, g)->c;
        if (g->kind != GUARD_ROOT)
            weigh(&r, c, (g->kind <= GUARD_FORCE ? 10 : 1e4) * fmax(*guard_scale(h, g), fabs(c[0])),
                  tolerance);
    }
    for (slong k = 0; k < h->m->delay_count; k++) {
        const double *c = h->series[m->motion.results[h->m->states + m->guard_count + k]].c;
        weigh(&r, c, fmax(h->sources.slots[h->m->laws[h->m->delays[k]].slot].size, fabs(c[0])),
              tolerance);
    }
    /* A state's size depends on the length, so a length that changes much is worked out again. */
    for (int pass = 0; pass < 4; pass++) {
        const double guess =
            pass == 0 && h->last_length > 0 ? fmin(r.length, h->last_length) : r.length;
        weigh_states(&r, h, guess, largest);
        if (!(r.length < guess / 4))
            break;
    }
    r.length = shorten_for_sharp_parts(h, r.length);
    /* Linear equations in polynomials hold nothing that the last terms would not show. */
    if (m->motion.is_linear)
        return r.length;
    /* The inner point is at no simple fraction, where a symmetry could hide the defect. */
    const double inside = 0.6180339887498949;
    for (int count = 0; r.length > 0 && !(obeys_equations(h, r.length, 1, largest) &&
                                          obeys_equations(h, r.length, inside, largest));
         count++)
        r.length = count < 60 ? r.length / 2 : 0;
    return r.length;
}
