/* The settings of a sweep, and the values along its axes. */
#include "study/sweep/sweep.h"

#include "base/limits.h"
#include "base/number.h"

#include <flint/ulong_extras.h>

msd_sweep *msd_sweep_new(const msd_model *model)
{
    msd_sweep *sweep = NEW(msd_sweep, 1);
    scenario_init(&sweep->scenario, model);
    sweep->shard_count = sweep->seed = 1;
    sweep->samples = 1000;
    return sweep;
}

msd_sweep *sweep_copy(const msd_sweep *sweep)
{
    msd_sweep *copy = memory_copy(sweep, 1, sizeof *sweep);
    scenario_init_copy(&copy->scenario, &sweep->scenario);
    copy->measures = NULL;
    copy->measure_count = 0;
    for (slong k = 0; k < sweep->measure_count; k++)
        *APPEND(copy->measures, copy->measure_count) = string_copy(sweep->measures[k]);
    for (slong k = 0; k < sweep->constraint_count; k++)
        copy->constraints[k] = inequality_copy(&sweep->constraints[k]);
    FOR_EACH (axis, a, copy->axes, copy->scenario.range_count)
        a->listed = a->listed ? memory_copy(a->listed, a->count, sizeof *a->listed) : NULL;
    return copy;
}

void msd_sweep_free(msd_sweep *sweep)
{
    if (!sweep)
        return;
    for (slong k = 0; k < sweep->measure_count; k++)
        memory_free(sweep->measures[k]);
    FOR_EACH (inequality, q, sweep->constraints, sweep->constraint_count)
        inequality_clear(q);
    memory_free(sweep->measures);
    FOR_EACH (axis, a, sweep->axes, sweep->scenario.range_count)
        memory_free(a->listed);
    scenario_clear(&sweep->scenario);
    memory_free(sweep);
}

msd_status msd_sweep_vary(msd_sweep *sweep, const char *parameter, const char *from, const char *to,
                          size_t count, msd_spacing spacing, msd_error *error)
{
    msd_scenario *s = &sweep->scenario;
    double points = (double)count;
    for (slong k = 0; k < s->range_count; k++)
        points *= (double)sweep->axes[k].count;
    if (points > LIMIT_ROWS)
        return FAIL(error, MSD_LIMIT, "%g points are past the limit of %g rows", points,
                    LIMIT_ROWS);
    if (count == 0)
        return FAIL(error, MSD_INVALID, "'%s' needs at least one point", parameter);
    msd_model *before = model_copy(s->model, false);
    msd_status status = scenario_read_range(s, parameter, from, to, error);
    if (!status && spacing == MSD_LOGARITHMIC &&
        fmpq_sgn(s->ranges[s->range_count].from) * fmpq_sgn(s->ranges[s->range_count].to) <= 0)
        status = FAIL(error, MSD_INVALID, "a logarithmic range of '%s' cannot reach or cross zero",
                      parameter);
    if (!status)
        sweep->axes[s->range_count++] = (axis){count, .spacing = spacing};
    msd_model_free(status ? s->model : before);
    s->model = status ? before : s->model;
    return status;
}

msd_status msd_sweep_list(msd_sweep *sweep, const char *parameter, const double *values,
                          size_t count, msd_error *error)
{
    AUTO(text) first = {0}, last = {0};
    bool finite = count > 0;
    for (size_t k = 0; k < count; k++)
        finite &= isfinite(values[k]) != 0;
    if (!finite)
        return FAIL(error, MSD_INVALID, "'%s' needs one value or more, all finite", parameter);
    text_add_double(&first, values[0]);
    text_add_double(&last, values[count - 1]);
    const unsigned conventions = sweep->scenario.model->conventions;
    sweep->scenario.model->conventions |= MSD_PLAIN_IS_SI;
    const msd_status status =
        msd_sweep_vary(sweep, parameter, first.data, last.data, count, MSD_LINEAR, error);
    sweep->scenario.model->conventions = conventions;
    if (!status)
        sweep->axes[sweep->scenario.range_count - 1].listed =
            memory_copy(values, count, sizeof *values);
    return status;
}

static msd_status read_chance(axis *a, msd_scenario *s, const char *parameter, const char *first,
                              const char *second, msd_error *error)
{
    const bool is_share = a->chance == MSD_NORMAL && strchr(second, '%');
    double share = 1;
    if (is_share && strchr(first, '%'))
        return FAIL(error, MSD_INVALID,
                    "%s could be a share of %s, or stand by itself; write the mean as a plain "
                    "number, or both",
                    second, first);
    if (is_share)
        TRY(msd_model_evaluate_in(&share, s->model, second, "1", error));
    TRY(scenario_read_range(s, parameter, first, is_share ? first : second, error));
    parameter_range *r = &s->ranges[s->range_count];
    const double to = rational_to_double(r->to);
    a->origin = rational_to_double(r->from);
    a->scale = a->chance == MSD_UNIFORM ? to - a->origin : is_share ? share * fabs(to) : to;
    if (s->model->definition->symbols[r->name].shapes_model)
        return definition_fail_shape(s->model->definition, r->name, error);
    if (!(a->scale >= 0) || !isfinite(a->scale + a->origin))
        return FAIL(error, MSD_INVALID,
                    a->chance == MSD_NORMAL
                        ? "the deviation of '%s' must be finite and not negative"
                        : "the range of '%s' needs two finite ends, the lower first",
                    parameter);
    if (a->chance == MSD_NORMAL)
        fmpq_set(r->to, r->from);
    return MSD_OK;
}

msd_status msd_sweep_draw(msd_sweep *sweep, const char *parameter, msd_chance chance,
                          const char *first, const char *second, msd_error *error)
{
    msd_scenario *s = &sweep->scenario;
    axis a = {1, .is_drawn = true, .chance = chance};
    msd_model *before = model_copy(s->model, false);
    const msd_status status = read_chance(&a, s, parameter, first, second, error);
    if (!status)
        sweep->axes[s->range_count++] = a;
    msd_model_free(status ? s->model : before);
    s->model = status ? before : s->model;
    return status;
}

msd_status msd_sweep_set_samples(msd_sweep *sweep, size_t count, msd_error *error)
{
    if (count == 0)
        return FAIL(error, MSD_INVALID, "a random sweep needs one sample or more");
    sweep->samples = count;
    return MSD_OK;
}

void msd_sweep_set_seed(msd_sweep *sweep, unsigned long seed)
{
    sweep->seed = seed;
}

size_t sweep_samples(const msd_sweep *sweep)
{
    FOR_EACH (const axis, a, sweep->axes, sweep->scenario.range_count)
        if (a->is_drawn)
            return sweep->samples;
    return 1;
}

msd_status msd_sweep_constrain(msd_sweep *sweep, const char *typed, msd_error *error)
{
    return inequality_read(sweep->constraints, &sweep->constraint_count, &sweep->scenario, typed,
                           error);
}

/* Each draw has a place of its own in its parameter's stream. The normal is Box and Muller's. */
static double draw(const msd_sweep *sweep, slong k, size_t index)
{
    const axis *a = &sweep->axes[k];
    uint64_t state = sweep->seed;
    for (const char *c = name_of(sweep->scenario.model->definition, sweep->scenario.ranges[k].name);
         *c; c++)
        state = random_next(&state) + (unsigned char)*c;
    state = random_next(&state) + index;
    state = random_next(&state);
    const double u = random_uniform(&state);
    return a->origin +
           a->scale * (a->chance == MSD_UNIFORM
                           ? u
                           : sqrt(-2 * log(1 - u)) * cos(2 * PI * random_uniform(&state)));
}

/* So that a row's values, as they are printed, give that very design. */
static void set_to_ten_digits(fmpq_t value, double x)
{
    const double places = x == 0 ? 0 : 9 - floor(log10(fabs(x)));
    if (places < 0 || places > 18) {
        rational_from_double(value, x);
        rational_round(value, 10);
        return;
    }
    const ulong power = n_pow(10, (ulong)places);
    fmpq_set_si(value, llround(x * (double)power), power);
}

void axis_value(fmpq_t value, const msd_sweep *sweep, slong k, size_t index)
{
    const axis *a = &sweep->axes[k];
    const parameter_range *r = &sweep->scenario.ranges[k];
    if (a->is_drawn) {
        set_to_ten_digits(value, draw(sweep, k, index));
        return;
    }
    if (a->listed) {
        rational_from_double(value, a->listed[index]);
        return;
    }
    if (index == 0 || index + 1 == a->count) {
        fmpq_set(value, index ? r->to : r->from);
        return;
    }
    LOCAL(fmpq, share);
    fmpq_set_si(share, (slong)index, a->count - 1);
    if (a->spacing == MSD_LINEAR) {
        fmpq_sub(value, r->to, r->from);
        fmpq_mul(value, value, share);
        fmpq_add(value, value, r->from);
    } else {
        arb_t ball;
        arb_init(ball);
        fmpq_div(value, r->to, r->from);
        arb_set_fmpq(ball, value, 96);
        arb_pow_fmpq(ball, ball, share, 96);
        arf_get_fmpq(value, arb_midref(ball));
        fmpq_mul(value, value, r->from);
        rational_round(value, 15);
        arb_clear(ball);
    }
}

msd_status msd_sweep_measure(msd_sweep *sweep, const char *typed, msd_error *error)
{
    AUTO(measure_set) trial = {.scenario = &sweep->scenario};
    const msd_status status = measure_set_add(&trial, typed, error);
    TRY(status);
    for (slong k = 0; k < sweep->measure_count; k++)
        if (!strcmp(sweep->measures[k], typed))
            return MSD_OK;
    *APPEND(sweep->measures, sweep->measure_count) = string_copy(typed);
    return MSD_OK;
}

msd_scenario *msd_sweep_scenario(msd_sweep *sweep)
{
    return &sweep->scenario;
}

void msd_sweep_set_jobs(msd_sweep *sweep, size_t jobs)
{
    sweep->jobs = jobs;
}

msd_status msd_sweep_set_shard(msd_sweep *sweep, size_t index, size_t count, msd_error *error)
{
    if (index >= count || (double)count > LIMIT_ROWS)
        return FAIL(error, MSD_INVALID, "there is no such shard among %zu", count);
    sweep->shard = index;
    sweep->shard_count = count;
    return MSD_OK;
}

void msd_sweep_trace_poles(msd_sweep *sweep)
{
    sweep->trace_poles = true;
}
