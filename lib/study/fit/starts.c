/* Each start draws natural frequencies from where the data are strong, moves the parameters until
 * the characteristic polynomial has them, which is nearly linear in their logarithms, and then
 * descends on the transform. */
#include "base/number.h"
#include "base/tolerances.h"
#include "study/fit/transform.h"

#define LEAST_RATIO 1e-30L /* keeps a logarithm off zero */
#define SAME_START 2e-3    /* costs this close are of one minimum */

typedef struct {
    transform t;
    double *chances; /* by point, summed, of a mode's being drawn there */
    double target[LD_MOST_DEGREE + 1];
    slong first, order; /* of the lowest coefficient that is not zero, and how many follow it */
    const double *anchor;
} start_search;

static bool misfit(double *residuals, const double *values, void *data)
{
    transform *t = data;
    bool finite = transform_evaluate(t, values);
    for (slong k = 0; k < t->channel_count * t->point_count && finite; k++) {
        const bool sizes_only =
            t->fit->of_frequency &&
            (t->fit->by_sizes || !t->fit->responses[k / t->point_count].has_phase);
        const double complex gap = (sizes_only ? cabs(t->model[k]) : t->model[k]) - t->outputs[k];
        residuals[2 * k] = creal(gap) * t->weights[k];
        residuals[2 * k + 1] = cimag(gap) * t->weights[k];
        finite = fabs(residuals[2 * k]) + fabs(residuals[2 * k + 1]) < 1e60;
    }
    return finite;
}

/* The coefficients, the size of the response, and a slight pull back to where it began. */
static bool distance_from_target(double *residuals, const double *values, void *data)
{
    start_search *s = data;
    const transform *t = &s->t;
    double model = 0, measured = 0, sum = 0;
    if (!transform_evaluate(&s->t, values) || t->poles.degree != s->first + s->order)
        return false;
    for (slong k = 0; k < s->order; k++)
        residuals[k] = (k % 2 == s->order % 2 ? 1 : 0.3) *
                       (double)logl(fabsl(t->poles.a[s->first + k] / t->poles.a[t->poles.degree]) /
                                        s->target[k] +
                                    LEAST_RATIO);
    for (slong k = 0; k < t->channel_count * t->point_count; k++) {
        model += (fabs(creal(t->model[k])) + fabs(cimag(t->model[k]))) * t->weights[k];
        measured += (fabs(creal(t->outputs[k])) + fabs(cimag(t->outputs[k]))) * t->weights[k];
    }
    residuals[s->order] = log(model / measured + TINY);
    for (slong k = 0; k < t->fit->parameters.count; k++)
        residuals[s->order + 1 + k] = t->fit->roles[k] == FIT_LINEAR
                                          ? 0.01 * asinh(values[k] / s->anchor[k] - 1)
                                          : 0.01 * log(values[k] / s->anchor[k]);
    for (slong k = 0; k <= s->order + t->fit->parameters.count; k++)
        sum += residuals[k];
    return isfinite(sum);
}

static double log_uniform(uint64_t *random, double low, double high)
{
    return low * pow(high / low, random_uniform(random));
}

static void find_chances(start_search *s)
{
    const transform *t = &s->t;
    s->chances = NEW(double, t->point_count);
    for (slong i = 1; i < t->point_count; i++) {
        double strength = 0;
        for (slong c = 0; c < t->channel_count; c++)
            strength += pow(cabs(t->outputs[c * t->point_count + i]) *
                                (t->fit->of_frequency ? 1 : t->weights[c * t->point_count + i]),
                            2);
        s->chances[i] = s->chances[i - 1] +
                        strength * cimag(t->points[i]) * cimag(t->points[i] - t->points[i - 1]);
    }
}

static double draw_frequency(const start_search *s, uint64_t *random)
{
    const transform *t = &s->t;
    const slong last = t->point_count - 1;
    if (random_uniform(random) < 0.4)
        return log_uniform(random, cabs(t->points[0]) / 2, cabs(t->points[last]));
    const double drawn = random_uniform(random) * s->chances[last];
    slong i = 0;
    while (i < last && s->chances[i] < drawn)
        i++;
    return cabs(t->points[i]) * log_uniform(random, 0.8, 1.25);
}

static void draw_target(start_search *s, uint64_t *random)
{
    memset(s->target, 0, sizeof s->target);
    s->target[0] = 1;
    for (slong degree = 0; degree < s->order;) {
        const double omega = draw_frequency(s, random);
        const bool pair = degree + 2 <= s->order;
        const double factor[] = {pair ? omega * omega : omega,
                                 pair ? 2 * omega * log_uniform(random, 0.03, 0.5) : 1, pair};
        degree += 1 + pair;
        for (slong k = degree; k >= 0; k--)
            s->target[k] = s->target[k] * factor[0] + (k > 0 ? s->target[k - 1] * factor[1] : 0) +
                           (k > 1 ? s->target[k - 2] * factor[2] : 0);
    }
}

static candidate run_start(start_search *s, const candidate *given, slong number, uint64_t *random)
{
    const msd_fit *fit = s->t.fit;
    candidate c = *given;
    for (slong k = 0; k < fit->parameters.count && number > 0; k++) {
        c.values[k] =
            (number % 2 ? copysign(1, c.values[k]) : c.values[k]) * log_uniform(random, 0.1, 10);
        if (fit->roles[k] == FIT_LINEAR)
            c.values[k] = fit->channels->spread * (2 * random_uniform(random) - 1);
        if (number % 4 == 3 && fit->roles[k] == FIT_SIGNED && random_uniform(random) < 0.3)
            c.values[k] = -c.values[k];
    }
    const candidate anchor = c;
    s->anchor = anchor.values;
    draw_target(s, random);
    if (number > 0)
        descend_on(&c, fit, distance_from_target, s, s->order + 1 + fit->parameters.count, false);
    memcpy(c.origin, c.values, sizeof c.origin);
    descend_on(&c, fit, misfit, &s->t, 2 * s->t.channel_count * s->t.point_count, false);
    return c;
}

/* Keeps the list by rising cost. One as low as another counts as the same, and the first found,
 * whose signs are likelier the model's own, stands for both. */
static slong insert(candidate *starts, slong count, slong most, const candidate *c)
{
    slong at = 0;
    while (at < count && starts[at].cost < c->cost * (1 - SAME_START))
        at++;
    if (at < count && starts[at].cost <= c->cost * (1 + SAME_START)) {
        starts[at].agreed++;
        return count;
    }
    if (at == most || !isfinite(c->cost))
        return count;
    count = FLINT_MIN(count + 1, most);
    memmove(starts + at + 1, starts + at, (size_t)(count - at - 1) * sizeof *starts);
    starts[at] = *c;
    starts[at].agreed = 1;
    return count;
}

slong fit_find_starts(candidate *starts, slong most, msd_fit *fit, const candidate *given,
                      uint64_t *random)
{
    start_search s = {0};
    slong count = 0;
    if (transform_init(&s.t, fit, given->values)) {
        find_chances(&s);
        while (s.first < s.t.poles.degree && s.t.poles.a[s.first] == 0)
            s.first++;
        s.order = s.t.poles.degree - s.first;
        const slong tries = !s.t.in_symbols ? 12 : s.order > 2 ? 80 : 24;
        for (slong number = 0; number < tries && !(count && starts->agreed >= 8); number++) {
            const candidate c = run_start(&s, given, number, random);
            count = insert(starts, count, most, &c);
        }
    }
    transform_clear(&s.t);
    memory_free(s.chances);
    return count;
}
