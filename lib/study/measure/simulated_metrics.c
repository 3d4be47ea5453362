/* Step metrics of a motion that has no closed form, from the polynomials of its spans. */
#include "base/limits.h"
#include "base/tolerances.h"
#include "numeric/bracket.h"
#include "study/measure/measure.h"

#include <float.h>

/* A motion is still once it has kept within this range, by its size, for this share of the time so
 * far. A mode that took that long to fall so far has fallen 30 times more by then. */
#define STILL_RANGE 1e-8
#define STILL_SHARE 0.2
#define SETTLED_DRIFT 1e-7 /* the same range, for a run that has come to its end */

/* A trial of a search may end sooner, once it has kept this share of its band and of its overshoot
 * from a known limit, for this share of the time. */
#define NEAR_RANGE 0.1
#define NEAR_SHARE 0.5
#define SAME_LIMIT 1e-6 /* of its size: the limit is that of this motion */

typedef struct {
    chebyshev_series y;
    double from, to;
} span;

typedef struct {
    span *spans;
    slong count;
    double start, not_before;
    double reach;              /* the furthest that it has been from the start */
    double still_since, level; /* it has been near that level since then */
    const step_end *end;
    double band, overshoot, near_since;
    bool ended_near;
} history;

static bool keep_span(const motion *m, void *data)
{
    history *h = data;
    *APPEND(h->spans, h->count) = (span){*m->curves, m->from, m->to};
    const double change = h->end->limit - h->start;
    double furthest = 0, from_limit = 0;
    FOR_EACH (const double, y, m->curves->values, h->end->is_trial ? SPAN_NODES : 0) {
        const double past = change > 0 ? *y - h->end->limit : h->end->limit - *y;
        h->overshoot = past > h->overshoot ? past : h->overshoot;
        from_limit = fabs(past) > from_limit ? fabs(past) : from_limit;
    }
    if (!(from_limit < NEAR_RANGE * fmin(h->overshoot, h->band / 100 * fabs(change))))
        h->near_since = m->to;
    h->ended_near =
        m->to > h->not_before && m->to - h->near_since > 2 * h->end->memory + NEAR_SHARE * m->to;
    FOR_EACH (const double, y, m->curves->values, SPAN_NODES) {
        h->reach = fabs(*y - h->start) > h->reach ? fabs(*y - h->start) : h->reach;
        furthest = fabs(*y - h->level) > furthest ? fabs(*y - h->level) : furthest;
    }
    if (furthest >= STILL_RANGE * h->reach) {
        h->still_since = m->to;
        h->level = m->curves->values[SPAN_DEGREE];
    }
    return h->count > LIMIT_HELD_SAMPLES || h->ended_near ||
           (m->to > h->not_before &&
            m->to - h->still_since > 2 * h->end->memory + STILL_SHARE * m->to);
}

typedef struct {
    const chebyshev_series *y;
    int sign;
    double level;
} level_search;

static double excess_at(double x, double *slope, void *data)
{
    const level_search *s = data;
    *slope = NAN;
    return s->sign * chebyshev_at(s->y, x) - s->level;
}

/* The first time in a span at which sign y is above a level, or the `last`; else NaN. */
static double time_above(const span *within, int sign, double level, bool last)
{
    enum { PARTS = 64 };
    const chebyshev_series *y = &within->y;
    double highest = level, inside, outside = last ? 1 : -1;
    if (!chebyshev_update_max(&highest, &inside, y, sign, 0))
        return NAN;
    const double edge = outside, top = inside;
    for (int k = 0; k < PARTS; k++) {
        const double x = edge + (top - edge) * k / PARTS;
        if (sign * chebyshev_at(y, x) > level) {
            inside = x;
            break;
        }
        outside = x;
    }
    level_search s = {y, sign, level};
    double slope;
    const bracket b = {{outside, inside},
                       {excess_at(outside, &slope, &s), excess_at(inside, &slope, &s)},
                       .absolute = DBL_EPSILON};
    if (b.f[0] <= 0 && b.f[1] > 0)
        inside = bracket_solve(b, excess_at, &s);
    return within->from + (within->to - within->from) * (inside + 1) / 2;
}

static msd_status solve_metrics(msd_metrics *m, const history *h, const msd_statistics *whole,
                                double band, msd_error *error)
{
    const double initial = h->start, until = h->spans[h->count - 1].to,
                 above = whole->max - initial, below = initial - whole->min;
    *m = metrics_undefined(initial, whole->final);
    m->peak = fmax(above, below);
    m->max = whole->max;
    m->min = whole->min;
    const double change = fabs(m->final - initial) > REAL_CHANGE * m->peak ? m->final - initial : 0;
    const double width = metrics_band(m, change, band), close = SAME_VALUE * m->peak;
    const int way = change < 0 ? -1 : 1;
    double rise[] = {NAN, NAN}, settled = 0;
    FOR_EACH (const span, now, h->spans, h->count) {
        for (int k = 0; k < 2; k++) {
            double *time = k ? &m->min_time : &m->max_time, level = (k ? -m->min : m->max) - close,
                   x;
            if (isnan(*time) && chebyshev_update_max(&level, &x, &now->y, k ? -1 : 1, 0))
                *time = now->from + (now->to - now->from) * (x + 1) / 2;
            if (isnan(rise[k]))
                rise[k] = time_above(now, way,
                                     way * (initial + (k ? RISE_END : RISE_START) * change), false);
            settled = fmax(settled,
                           time_above(now, k ? -1 : 1, (k ? -m->final : m->final) + width, true));
        }
    }
    m->peak_time = above >= below ? m->max_time : m->min_time;
    if (settled > 0.7 * until)
        return FAIL(error, MSD_INVALID,
                    "the motion has not settled well before t = %g, so it has no step metrics; let "
                    "it run for longer",
                    until);
    m->settling_time = settled;
    m->rise_time = change != 0 ? rise[1] - rise[0] : NAN;
    metrics_set_excursions(m, change, fmax((way > 0 ? above : below) - fabs(change), 0),
                           fmax(way > 0 ? below : above, 0));
    return MSD_OK;
}

/* How far it moved in the last fifth of the run, as a share of its size. */
static double find_drift(const history *h)
{
    const span *last = &h->spans[h->count - 1];
    double furthest = 0;
    for (slong k = h->count - 1; k >= 0 && h->spans[k].to > (1 - STILL_SHARE) * last->to; k--)
        FOR_EACH (const double, y, h->spans[k].y.values, SPAN_NODES)
            furthest = fmax(furthest, fabs(*y - last->y.values[SPAN_DEGREE]));
    return h->ended_near || furthest == 0 ? 0 : furthest / h->reach;
}

/* The usual length of a run is only a guess. So one that is still moving at its end goes on for
 * longer, while that helps. */
static msd_status follow_until_still(msd_statistics *whole, motion *mo, const history *h,
                                     msd_error *error)
{
    enum { MOST_STRETCHES = 6, LONGER = 4 };
    runner *r = mo->r;
    double last_drift = INFINITY;
    for (int stretch = 1;; stretch++) {
        msd_statistics next;
        TRY(measure_motion(&next, mo, fmax(h->not_before, r->t), r->until, error));
        if (h->count > LIMIT_HELD_SAMPLES)
            return FAIL(error, MSD_LIMIT, "the steps for step metrics are past the limit of %d",
                        LIMIT_HELD_SAMPLES);
        whole->max = fmax(whole->max, next.max);
        whole->min = fmin(whole->min, next.min);
        whole->final = next.final;
        const double drift = find_drift(h);
        if (h->end->is_given || drift < SETTLED_DRIFT)
            return MSD_OK;
        if (stretch == MOST_STRETCHES || !(drift < 0.7 * last_drift))
            return FAIL(error, MSD_INVALID,
                        "the motion has not settled by t = %g, so it has no step metrics; if it "
                        "has come near enough, " HINT_UNTIL("give an end"),
                        r->until);
        last_drift = drift;
        r->until *= LONGER;
    }
}

msd_status measure_simulated_metrics(msd_metrics *m, motion *mo, double from, double initial,
                                     double band, const step_end *end, msd_error *error)
{
    history h = {.end = end, .band = band, .start = initial, .not_before = from, .level = initial};
    msd_statistics whole = {.min = INFINITY, .max = -INFINITY};
    mo->observer = keep_span;
    mo->observer_data = &h;
    msd_status status = follow_until_still(&whole, mo, &h, error);
    mo->observer = NULL;
    mo->observer_data = NULL;
    if (!status && (h.ended_near || fabs(whole.final - end->limit) < SAME_LIMIT * h.reach))
        whole.final = end->limit;
    if (!status)
        status = solve_metrics(m, &h, &whole, band, error);
    memory_free(h.spans);
    return status;
}
