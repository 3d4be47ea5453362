/* How far a Taylor series can be trusted. Its last two terms say, each state by its own scale. */
#include "sim/hybrid/engine.h"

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

/* The last terms may vanish by chance, so a step much longer than the last is held against the
 * equations at its end. */
static bool obeys_equations(hybrid *h, double length, double largest)
{
    const program *p = &h->mode->motion;
    engine_evaluate_step(h, p, length);
    engine_evaluate_sizes(h, p);
    for (slong i = 0; i < p->states; i++)
        largest = fmax(largest, fabs(h->scratch[i].c[0]));
    for (slong i = 0; i < p->states; i++) {
        const double defect = h->scratch[p->results[i]].c[0] -
                              series_derivative_at(&h->series[i], h->order, 1, length);
        const double scale =
            fmax(fmax(h->peaks[i], 1e-4 * largest), length * h->sizes[p->results[i]].c[0]);
        if (!(fabs(defect) * length <= 1e3 * local_tolerance(h) * scale))
            return false;
    }
    return true;
}

double taylor_length(hybrid *h, double limit)
{
    const mode *m = h->mode;
    const double tolerance = local_tolerance(h);
    reach r = {.length = limit, .order = h->order};
    double largest = 0;
    engine_expand(h);
    h->degree = h->order;
    for (slong i = 0; i < h->m.states; i++)
        largest = h->peaks[i] > largest ? h->peaks[i] : largest;
    /* Ahead of a wave, a state grows like a high power of t, and need not be followed closely. */
    for (slong i = 0; i < h->m.states; i++) {
        const double least = (fabs(h->x[i]) < h->peaks[i] ? 1e-20 : 1e-7) * largest;
        weigh(&r, h->series[i].c, h->peaks[i] > least ? h->peaks[i] : least, tolerance);
    }
    FOR_EACH (guard, g, m->guards, m->guard_count) {
        const double *c = guard_series(h->series, h, g)->c;
        if (g->kind != GUARD_ROOT)
            weigh(&r, c, (g->kind <= GUARD_FORCE ? 10 : 1e4) * fmax(*guard_scale(h, g), fabs(c[0])),
                  tolerance);
    }
    for (slong k = 0; k < h->m.delay_count; k++) {
        const double *c = h->series[m->motion.results[h->m.states + m->guard_count + k]].c;
        weigh(&r, c, fmax(h->sources.slots[h->m.laws[h->m.delays[k]].slot].size, fabs(c[0])),
              tolerance);
    }
    for (int k = 0; k < 2; k++)
        r.length = fmin(r.length, pow(tolerance / r.last[k], 1.0 / (r.order - k)));
    for (int count = 0; r.length > 2 * h->last_length && !obeys_equations(h, r.length, largest);
         count++)
        r.length = count < 60 ? r.length / 2 : 0;
    return r.length;
}
