/* Critical speeds: where a natural frequency meets a multiple of the speed. */
#include "study/sweep/campbell.h"

#include "base/number.h"
#include "numeric/bracket.h"

#include <float.h>
#include <stdlib.h>

#define ON_THE_LINE 1e-9 /* a gap that is left at a change of sign is a jump */

enum { INTERVALS = 200, MOST_HALVINGS = 14, MOST_ORDERS = 50, MOST_STATIONS = 20000 };

typedef struct {
    msd_campbell *c;
    measure_set set;
    warm_start memory[MOST_PLANNED_OUTPUTS];
    slong visits;
    double order, done;
    slong mode;
    msd_status status; /* the first failure sticks */
    msd_error *error;
} search;

static station visit(search *s, double speed)
{
    LOCAL_VECTOR(fmpq, exact, MOST_AXES);
    const long double value = speed;
    design d = {exact, .values = &value};
    station found = {.speed = speed};
    double first;
    if (!s->status && ++s->visits > MOST_STATIONS)
        s->status = FAIL(s->error, MSD_LIMIT,
                         "the search for crossings is past the limit of %d speeds; a mode may run "
                         "along an order's line",
                         MOST_STATIONS);
    if (s->status ||
        (s->status = model_progress(s->set.scenario->model, "following modes", s->done, s->error)))
        return found;
    rational_from_double(exact, speed);
    measure_set_try_formulas(&d, &s->set, s->memory);
    s->status = measure_set_finish(&first, &d, &s->set, s->error);
    found.count = d.pair_count;
    memcpy(found.pairs, d.pairs, sizeof found.pairs);
    return found;
}

static double gap_at(const search *s, const station *at)
{
    return s->mode < at->count
               ? cabs(at->pairs[s->mode]) - s->order * s->c->radians * fabs(at->speed)
               : NAN;
}

static double gap_function(double speed, double *slope, void *data)
{
    const station at = visit(data, speed);
    *slope = NAN;
    return gap_at(data, &at);
}

static void add_if_crossing(search *s, const station *at)
{
    if (!(fabs(gap_at(s, at)) <= ON_THE_LINE * cabs(at->pairs[s->mode])))
        return;
    FOR_EACH (const msd_critical_speed, old, s->c->crossings, s->c->crossing_count)
        if (old->order == s->order && old->mode == (size_t)s->mode + 1 &&
            fabs(old->value - at->speed) <= ON_THE_LINE * fabs(at->speed))
            return;
    const double complex pole = at->pairs[s->mode];
    *APPEND(s->c->crossings, s->c->crossing_count) = (msd_critical_speed){
        s->order, (size_t)s->mode + 1, at->speed, cabs(pole), (0 - creal(pole)) / cabs(pole)};
}

/* `steepest` is what the gap's slope is taken to stay below. An interval is halved while that lets
 * the curve reach the line and come back, or while a pair comes or goes in it. */
static void search_between(search *s, const station *a, const station *b, double steepest,
                           int depth)
{
    const double left = gap_at(s, a), right = gap_at(s, b), width = fabs(b->speed - a->speed);
    const bool crosses = left * right < 0, is_last = depth == MOST_HALVINGS;
    if (s->status || (isnan(left) && isnan(right)))
        return;
    if (crosses && (is_last || (depth >= 2 && a->count == b->count))) {
        const station at = visit(
            s, bracket_solve(
                   (bracket){{a->speed, b->speed}, {left, right}, .relative = 4 * DBL_EPSILON},
                   gap_function, s));
        add_if_crossing(s, &at);
        return;
    }
    if (left == 0 || right == 0)
        add_if_crossing(s, left == 0 ? a : b);
    if (is_last ||
        (!crosses && a->count == b->count && fabs(left) + fabs(right) >= steepest * width))
        return;
    const station middle = visit(s, (a->speed + b->speed) / 2);
    search_between(s, a, &middle, steepest, depth + 1);
    search_between(s, &middle, b, steepest, depth + 1);
}

/* Twice the steepest that it is in this interval and those beside it. */
static double slope_near(const search *s, slong i)
{
    const station *all = s->c->stations;
    double steepest = 0;
    for (slong k = FLINT_MAX(i - 1, 0); k <= FLINT_MIN(i + 1, INTERVALS - 1); k++)
        steepest = fmax(steepest, fabs((gap_at(s, all + k + 1) - gap_at(s, all + k)) /
                                       (all[k + 1].speed - all[k].speed)));
    return 2 * steepest;
}

static int by_value(const void *left, const void *right)
{
    const msd_critical_speed *a = left, *b = right;
    if (a->value != b->value)
        return a->value > b->value ? 1 : -1;
    return a->mode != b->mode ? (a->mode > b->mode ? 1 : -1)
                              : (a->order > b->order) - (a->order < b->order);
}

static msd_status solve(search *s)
{
    msd_campbell *c = s->c;
    LOCAL(fmpq, speed);
    TRY(measure_set_add(&s->set, "frequency(1)", s->error));
    TRY(measure_set_prepare(&s->set, s->error));
    c->exact = s->set.exact;
    memory_free(c->sweep->axes->listed);
    c->sweep->axes->listed = NULL;
    c->sweep->axes->count = INTERVALS + 1;
    for (size_t i = 0; i <= INTERVALS; i++) {
        axis_value(speed, c->sweep, 0, i);
        s->done = (double)i / INTERVALS;
        const station at = *APPEND(c->stations, c->station_count) =
            visit(s, rational_to_double(speed));
        c->mode_count = FLINT_MAX(c->mode_count, at.count);
    }
    TRY(s->status);
    if (c->mode_count == 0)
        return FAIL(s->error, MSD_INVALID, "no mode oscillates at any of these speeds");
    FOR_EACH (const double, order, c->orders, c->order_count)
        for (s->order = *order, s->mode = 0; s->mode < c->mode_count; s->mode++)
            for (slong i = 0; i < INTERVALS; i++)
                search_between(s, c->stations + i, c->stations + i + 1, slope_near(s, i), 0);
    if (c->crossing_count)
        qsort(c->crossings, (size_t)c->crossing_count, sizeof *c->crossings, by_value);
    return s->status;
}

static msd_status check_request(const msd_sweep *sweep, const double *orders, size_t count,
                                msd_error *error)
{
    const msd_scenario *s = &sweep->scenario;
    if (s->range_count != 1 || sweep->axes->is_drawn || fmpq_equal(s->ranges->from, s->ranges->to))
        return FAIL(error, MSD_INVALID,
                    "a Campbell diagram needs one parameter that runs over a range of speeds");
    const symbol *speed = &s->model->definition->symbols[s->ranges->name];
    if (speed->has_dimension && !dimension_equal(speed->dimension, DIMENSION_RATE))
        return FAIL(error, MSD_INVALID,
                    "orders are multiples of a speed of rotation, but '%s' is %s",
                    name_of(s->model->definition, s->ranges->name),
                    dimension_phrase(speed->dimension).text);
    bool valid = count >= 1 && count <= MOST_ORDERS;
    for (size_t k = 0; k < count; k++)
        valid &= orders[k] > 0 && isfinite(orders[k]);
    return valid
               ? MSD_OK
               : FAIL(error, MSD_INVALID, "give from 1 to %d orders, each above zero", MOST_ORDERS);
}

msd_status msd_campbell_new(msd_campbell **campbell, const msd_sweep *sweep, const double *orders,
                            size_t order_count, msd_error *error)
{
    *campbell = NULL;
    TRY(check_request(sweep, orders, order_count, error));
    const symbol *speed = &sweep->scenario.model->definition->symbols[sweep->scenario.ranges->name];
    msd_campbell *c = NEW(msd_campbell, 1);
    *c = (msd_campbell){sweep_copy(sweep), memory_copy(orders, order_count, sizeof *orders),
                        (slong)order_count, .radians = speed->counts.cycles == 1 ? 2 * PI : 1};
    search s = {c, {.scenario = &c->sweep->scenario}, .error = error};
    const msd_status status = solve(&s);
    measure_set_clear(&s.set);
    if (status)
        msd_campbell_free(c);
    *campbell = status ? NULL : c;
    return status;
}

void msd_campbell_free(msd_campbell *campbell)
{
    if (!campbell)
        return;
    msd_sweep_free(campbell->sweep);
    FREE_ALL(campbell->orders, campbell->stations, campbell->crossings, campbell);
}

size_t msd_campbell_mode_count(const msd_campbell *campbell)
{
    return (size_t)campbell->mode_count;
}

const msd_critical_speed *msd_campbell_crossing(const msd_campbell *campbell, size_t index)
{
    return index < (size_t)campbell->crossing_count ? &campbell->crossings[index] : NULL;
}

/* Each curve is carried straight on from its last two points, and the nearest poles are given out
 * first. A pole that is left over starts a curve. */
static void continue_curves(double complex *row, const station *at, slong width, slong before)
{
    bool taken[MOST_PAIRS] = {false};
    for (slong given = 0; given < at->count; given++) {
        slong curve = 0, pole = 0;
        double least = INFINITY;
        for (slong k = 0; k < width; k++) {
            const double complex last = before > 0 ? row[k - width] : NAN,
                                 ahead = before > 1 && !isnan(creal(row[k - 2 * width]))
                                             ? 2 * last - row[k - 2 * width]
                                             : last;
            for (slong j = 0; j < at->count && isnan(creal(row[k])); j++) {
                const double distance = isnan(creal(ahead)) ? DBL_MAX : cabs(at->pairs[j] - ahead);
                if (!taken[j] && distance < least) {
                    least = distance;
                    curve = k;
                    pole = j;
                }
            }
        }
        row[curve] = at->pairs[pole];
        taken[pole] = true;
    }
}

double complex *campbell_follow_modes(const msd_campbell *c)
{
    double complex *curves = NEW(double complex, c->station_count * c->mode_count);
    for (slong k = 0; k < c->station_count * c->mode_count; k++)
        curves[k] = NAN;
    for (slong i = 0; i < c->station_count; i++)
        continue_curves(curves + i * c->mode_count, &c->stations[i], c->mode_count, i);
    return curves;
}
