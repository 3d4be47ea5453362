/* The settings of a sweep, and the values along its axes. */
#include "study/sweep/sweep.h"

#include "base/limits.h"
#include "base/number.h"
#include "model/constant.h"

msd_sweep *msd_sweep_new(const msd_model *model)
{
    msd_sweep *sweep = NEW(msd_sweep, 1);
    sweep->model = model_copy(model, false);
    sweep->band = 2;
    sweep->shard_count = 1;
    for (int k = 0; k < MOST_AXES; k++) {
        fmpq_init(sweep->axes[k].from);
        fmpq_init(sweep->axes[k].to);
    }
    return sweep;
}

msd_sweep *sweep_copy(const msd_sweep *sweep)
{
    msd_sweep *copy = memory_copy(sweep, 1, sizeof *sweep);
    copy->model = model_copy(sweep->model, false);
    copy->measures = NULL;
    for (copy->measure_count = 0; copy->measure_count < sweep->measure_count;) {
        const measure *m = sweep->measures[copy->measure_count];
        *APPEND(copy->measures, copy->measure_count) = m;
    }
    for (int k = 0; k < MOST_AXES; k++) {
        fmpq_init(copy->axes[k].from);
        fmpq_init(copy->axes[k].to);
        fmpq_set(copy->axes[k].from, sweep->axes[k].from);
        fmpq_set(copy->axes[k].to, sweep->axes[k].to);
    }
    return copy;
}

void msd_sweep_free(msd_sweep *sweep)
{
    if (!sweep)
        return;
    for (int k = 0; k < MOST_AXES; k++) {
        fmpq_clear(sweep->axes[k].from);
        fmpq_clear(sweep->axes[k].to);
    }
    msd_model_free(sweep->model);
    memory_free(sweep->measures);
    memory_free(sweep);
}

/* Setting the ends checks their units against the model, which then knows them. No loop runs
 * differently, so names keep their numbers. */
static msd_status check_units(msd_sweep *sweep, const axis *a, const char *from, const char *to,
                              msd_error *error)
{
    const definition *d = sweep->model->definition;
    if (d->symbols[a->name].shapes_model)
        return MSD_OK;
    text assignment = {0};
    text_printf(&assignment, "%s=%s, %s=%s", name_of(d, a->name), from, name_of(d, a->name), to);
    const msd_status status = msd_model_set(sweep->model, assignment.data, error);
    text_clear(&assignment);
    return status;
}

msd_status msd_sweep_vary(msd_sweep *sweep, const char *parameter, const char *from, const char *to,
                          size_t count, msd_spacing spacing, msd_error *error)
{
    if (sweep->axis_count == MOST_AXES)
        return FAIL(error, MSD_LIMIT, "a sweep is past the limit of %d parameters", MOST_AXES);
    axis *a = &sweep->axes[sweep->axis_count];
    TRY(model_find_parameter(&a->name, sweep->model, parameter, error));
    double points = (double)count;
    for (const axis *other = sweep->axes; other < a; other++) {
        points *= (double)other->count;
        if (other->name == a->name)
            return FAIL(error, MSD_INVALID, "'%s' is varied twice", parameter);
    }
    if (points > LIMIT_ROWS)
        return FAIL(error, MSD_LIMIT, "%g points are past the limit of %g rows", points,
                    LIMIT_ROWS);
    if (count == 0)
        return FAIL(error, MSD_INVALID, "'%s' needs at least one point", parameter);
    bool rounded[2];
    TRY(constant_parse(a->from, &rounded[0], from, "<vary>", error));
    TRY(constant_parse(a->to, &rounded[1], to, "<vary>", error));
    a->rounded = rounded[0] || rounded[1];

    if (spacing == MSD_LOGARITHMIC && fmpq_sgn(a->from) * fmpq_sgn(a->to) <= 0)
        return FAIL(error, MSD_INVALID, "a logarithmic range of '%s' cannot reach or cross zero",
                    parameter);
    TRY(check_units(sweep, a, from, to, error));
    a->count = count;
    a->spacing = spacing;
    sweep->axis_count++;
    return MSD_OK;
}

void axis_value(fmpq_t value, const axis *a, size_t index)
{
    if (index == 0 || index + 1 == a->count) {
        fmpq_set(value, index ? a->to : a->from);
        return;
    }
    fmpq_t share;
    fmpq_init(share);
    fmpq_set_si(share, (slong)index, a->count - 1);
    if (a->spacing == MSD_LINEAR) {
        fmpq_sub(value, a->to, a->from);
        fmpq_mul(value, value, share);
        fmpq_add(value, value, a->from);
    } else {
        arb_t ball;
        arb_init(ball);
        fmpq_div(value, a->to, a->from);
        arb_set_fmpq(ball, value, 96);
        arb_pow_fmpq(ball, ball, share, 96);
        arf_get_fmpq(value, arb_midref(ball));
        fmpq_mul(value, value, a->from);
        rational_round(value, 15);
        arb_clear(ball);
    }
    fmpq_clear(share);
}

bool sweep_wants(const msd_sweep *sweep, measure_source wanted)
{
    for (slong k = 0; k < sweep->measure_count; k++)
        if (sweep->measures[k]->source == wanted)
            return true;
    return false;
}

msd_status msd_sweep_measure(msd_sweep *sweep, const char *name, msd_error *error)
{
    const measure *found;
    TRY(measure_find(&found, name, error));
    for (slong k = 0; k < sweep->measure_count; k++)
        if (sweep->measures[k] == found)
            return MSD_OK;
    *APPEND(sweep->measures, sweep->measure_count) = found;
    return MSD_OK;
}

msd_status msd_sweep_set_input(msd_sweep *sweep, const char *input, msd_error *error)
{
    const definition *d = sweep->model->definition;
    return find_listed(&sweep->input, d, &d->inputs, input, "input", error);
}

msd_status msd_sweep_set_output(msd_sweep *sweep, const char *output, msd_error *error)
{
    const definition *d = sweep->model->definition;
    return find_listed(&sweep->output, d, &d->outputs, output, "output", error);
}

void msd_sweep_set_start(msd_sweep *sweep, msd_start start)
{
    sweep->start = start;
}

msd_status msd_sweep_set_band(msd_sweep *sweep, double band, msd_error *error)
{
    TRY(check_band(band, error));
    sweep->band = band;
    return MSD_OK;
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
