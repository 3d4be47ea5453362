/* A run at a fixed step, as a table. */
#include "algebra/eigen.h"
#include "base/limits.h"
#include "base/number.h"
#include "base/table.h"
#include "sim/methods.h"

#include <math.h>

typedef struct {
    size_t *items;
    slong count;
} index_list;

struct msd_simulation {
    msd_system *system;
    msd_drive *drive;
    msd_method method;
    double dt, until; /* NaN for the default */
    bool energy;
    index_list outputs, inputs;
};

msd_status msd_simulation_new(msd_simulation **simulation, const msd_system *system,
                              const msd_drive *drive, msd_error *error)
{
    *simulation = NULL;
    TRY(system_require_numbers(system, error));
    msd_simulation *s = *simulation = NEW(msd_simulation, 1);
    *s = (msd_simulation){system_share(system), drive_copy(drive), MSD_EXACT, NAN, .until = NAN};
    return MSD_OK;
}

void msd_simulation_free(msd_simulation *simulation)
{
    if (!simulation)
        return;
    msd_system_free(simulation->system);
    msd_drive_free(simulation->drive);
    memory_free(simulation->outputs.items);
    memory_free(simulation->inputs.items);
    memory_free(simulation);
}

msd_status msd_simulation_set_method(msd_simulation *simulation, msd_method method,
                                     msd_error *error)
{
    if (!method_get(method))
        return FAIL(error, MSD_INVALID, "there is no method number %d", (int)method);
    simulation->method = method;
    return MSD_OK;
}

msd_status msd_simulation_set_step(msd_simulation *simulation, double dt, msd_error *error)
{
    if (!(dt > 0) || !isnormal(dt))
        return FAIL(error, MSD_INVALID, "the time step must be positive and finite");
    simulation->dt = dt;
    return MSD_OK;
}

msd_status msd_simulation_set_end(msd_simulation *simulation, double until, msd_error *error)
{
    if (!(until >= 0) || !isfinite(until))
        return FAIL(error, MSD_INVALID, "the end time must be finite and not negative");
    simulation->until = until;
    return MSD_OK;
}

msd_status msd_simulation_add_energy(msd_simulation *simulation, msd_error *error)
{
    if (simulation->system->element_count == 0)
        return FAIL(error, MSD_INVALID,
                    "energy needs a model of elements (mass, spring, damper...), and this one has "
                    "only equations");
    simulation->energy = true;
    return MSD_OK;
}

msd_status msd_simulation_show_output(msd_simulation *simulation, size_t output, msd_error *error)
{
    TRY(system_require_output(simulation->system, output, error));
    *APPEND(simulation->outputs.items, simulation->outputs.count) = output;
    return MSD_OK;
}

msd_status msd_simulation_show_input(msd_simulation *simulation, size_t input, msd_error *error)
{
    TRY(system_require_input(simulation->system, input, error));
    *APPEND(simulation->inputs.items, simulation->inputs.count) = input;
    return MSD_OK;
}

typedef struct {
    msd_system *system; /* as the user built it, for its warnings */
    msd_drive *drive;
    const stepping_method *method;
    feed *feeds;
    slong feed_count;
    runner runner;
    ledger ledger;
    index_list outputs, inputs;
    double dt, rate; /* 1/dt if that is whole, so that times are the decimals expected; else 0 */
    size_t row_count;
    double *row;
    bool overflowed;
} run;

static void warn_at_end(const run *r)
{
    for (slong i = 0; i < r->feed_count; i++) {
        const feed *f = &r->feeds[i];
        const char *name = msd_system_input_name(r->system, (size_t)i);
        if (!isnan(f->clamped_from))
            model_warn(r->system->model, NOWHERE,
                       "'%s' is clamped to its limit of %g, first at t = %g", name, f->limit,
                       f->clamped_from < 1e-12 * r->dt ? 0 : f->clamped_from);
        if (f->count && f->times[f->count - 1] < just_past(r->runner.t, -r->dt))
            model_warn(r->system->model, NOWHERE,
                       "the log for '%s' ends at t = %g; its last value is held after that", name,
                       f->times[f->count - 1]);
    }
}

static msd_status produce(const double **row, void *state, size_t index, msd_error *error)
{
    run *r = state;
    runner *now = &r->runner;
    if (index > 0)
        r->method->advance(now, r->rate > 0 ? (double)index / r->rate : (double)index * r->dt,
                           r->dt);
    for (slong i = 0; i < r->feed_count; i++)
        if (!isfinite(now->z[input_index(&now->d, i, 0)]))
            return FAIL(error, MSD_INVALID, "the signal for '%s' is not finite at t = %g",
                        msd_system_input_name(r->system, (size_t)i), now->t);
    double *cell = r->row, total = 0;
    *cell++ = now->t;
    for (slong k = 0; k < r->outputs.count; k++)
        total += *cell++ = weighted(&now->d.readings[r->outputs.items[k]], now->z);
    for (slong k = 0; k < r->inputs.count; k++)
        *cell++ = now->z[input_index(&now->d, (slong)r->inputs.items[k], 0)];
    if (now->ledger) {
        ledger_jump(now->ledger, now->z, now->t);
        memcpy(cell, r->ledger.energy, sizeof r->ledger.energy);
    }
    if (!isfinite(total) && !r->overflowed) {
        r->overflowed = true;
        model_warn(r->system->model, NOWHERE, "an output overflows or is undefined at t = %g",
                   now->t);
    }
    if (index + 1 == r->row_count)
        warn_at_end(r);
    *row = r->row;
    return MSD_OK;
}

static void release(void *state)
{
    run *r = state;
    ledger_clear(&r->ledger);
    runner_clear(&r->runner);
    for (slong i = 0; i < r->feed_count; i++)
        feed_clear(&r->feeds[i]);
    memory_free(r->feeds);
    memory_free(r->outputs.items);
    memory_free(r->inputs.items);
    memory_free(r->row);
    msd_drive_free(r->drive);
    msd_system_free(r->system);
    memory_free(r);
}

static void choose(index_list *chosen, const index_list *shown, size_t total)
{
    for (size_t i = 0; i < total; i++) {
        bool wanted = shown->count == 0;
        for (slong k = 0; k < shown->count; k++)
            wanted |= shown->items[k] == i;
        if (wanted)
            *APPEND(chosen->items, chosen->count) = i;
    }
}

static msd_status open_feeds(run *r, msd_error *error)
{
    bool driven = false;
    for (slong k = 0; k < r->drive->count; k++)
        driven |= r->drive->entries[k].signal || r->drive->entries[k].log;
    if (!driven && r->inputs.count)
        TRY(msd_drive_add_signal(r->drive, msd_system_input_name(r->system, r->inputs.items[0]),
                                 "1", error));
    input_drive *inputs;
    TRY(drive_match(&inputs, r->drive, r->system, error));
    msd_status status = MSD_OK;
    for (size_t i = 0; i < msd_system_input_count(r->system) && !status; i++)
        status = feed_init(APPEND(r->feeds, r->feed_count), &inputs[i], r->drive->hold, r->system,
                           i, error);
    memory_free(inputs);
    return status;
}

static msd_status start_runner(run *r, bool energy, msd_error *error)
{
    if (!energy)
        return runner_init(&r->runner, r->system, r->feeds, error);
    msd_system *probed;
    system_request request = {.binding.mode = BIND_NUMBERS, .with_energy = true, .quiet = true};
    TRY(system_build(&probed, r->system->model, &request, error));
    msd_model_on_warning(probed->model, r->system->model->handler, r->system->model->handler_data);
    msd_status status = runner_init(&r->runner, probed, r->feeds, error);
    msd_system_free(probed);
    if (!status) {
        ledger_init(&r->ledger, &r->runner.flow);
        r->runner.ledger = &r->ledger;
    }
    return status;
}

/* Rounding moves a pole at zero a little way off it, where it would set the time scale. */
static void find_poles(seeds *poles, const dynamics *d)
{
    dynamics_eigenvalues(poles, d);
    for (slong i = 0; i < poles->count; i++)
        if (cabs(poles->points[i]) < 1e-7 * d->norm)
            poles->points[i] = 0;
}

/* 1000 steps, or 20 to a cycle of the fastest ringing, up to 100,000. An explicit method gets a
 * step short enough for the fastest pole too. */
static double default_step(const run *r, const seeds *poles, double until)
{
    double dt = until / 1000;
    for (slong i = 0; i < poles->count; i++) {
        double complex p = poles->points[i];
        dt = fmin(dt, 0.3 / (r->method->growth ? 3 * cabs(p) : fabs(cimag(p))));
    }
    dt = fmax(dt, until / 1e5);
    double decade = pow(10, floor(log10(dt) + 1e-9));
    return until > 0 ? round_up_tidily(decade * (dt >= 5 * decade   ? 5
                                                 : dt >= 2 * decade ? 2
                                                                    : 1))
                     : 1;
}

static msd_status plan_steps(run *r, const msd_simulation *s, msd_error *error)
{
    seeds poles = {0};
    if (isnan(s->until) || isnan(s->dt) || r->method->growth)
        find_poles(&poles, &r->runner.d);
    double until = s->until;
    for (slong i = 0; i < r->feed_count && isnan(s->until); i++)
        if (r->feeds[i].count)
            until = fmax(until, r->feeds[i].times[r->feeds[i].count - 1]);
    if (isnan(until))
        until = fmax(transient_span(&poles), 10 * s->dt);
    r->dt = isnan(s->dt) ? default_step(r, &poles, until) : s->dt;
    r->rate = 1 / round(1 / r->dt) == r->dt ? round(1 / r->dt) : 0;
    double steps = floor(until / r->dt * (1 + 1e-13));
    if (steps <= LIMIT_ROWS)
        method_check_stability(r->method, &poles, r->dt, r->system->model);
    memory_free(poles.points);
    if (!(steps <= LIMIT_ROWS))
        return FAIL(error, MSD_LIMIT, "%g steps are past the limit of %g rows", steps, LIMIT_ROWS);
    r->row_count = (size_t)steps + 1;
    runner_read_inputs(&r->runner, r->dt);
    return r->method->prepare(&r->runner, r->dt, error);
}

static void name_columns(msd_table *table, const run *r)
{
    static const char *const energies[] = {"kinetic", "potential", "dissipated", "work"};
    table_add_column(table, "t", COLUMN_TIME);
    for (slong k = 0; k < r->outputs.count; k++)
        table_add_column(table, msd_system_output_name(r->system, r->outputs.items[k]),
                         COLUMN_VALUE);
    for (slong k = 0; k < r->inputs.count; k++)
        table_add_column(table, msd_system_input_name(r->system, r->inputs.items[k]), COLUMN_INPUT);
    for (slong k = 0; k < COUNT_OF(energies) && r->runner.ledger; k++)
        table_add_column(table, energies[k], COLUMN_ENERGY);
}

msd_status msd_simulation_run(msd_table **table, const msd_simulation *simulation, msd_error *error)
{
    const msd_simulation *s = simulation;
    *table = NULL;
    run *r = NEW(run, 1);
    *r = (run){system_share(s->system), drive_copy(s->drive), .method = method_get(s->method)};
    choose(&r->outputs, &s->outputs, msd_system_output_count(s->system));
    choose(&r->inputs, &s->inputs, msd_system_input_count(s->system));
    msd_status status = open_feeds(r, error);
    if (!status)
        status = start_runner(r, s->energy, error);
    if (!status)
        status = plan_steps(r, s, error);
    if (status) {
        release(r);
        return status;
    }
    *table = NEW(msd_table, 1);
    **table = (msd_table){.row_count = r->row_count,
                          .exact = !s->system->rounded,
                          .produce = produce,
                          .release = release,
                          .state = r};
    name_columns(*table, r);
    r->row = NEW(double, (*table)->column_count);
    return MSD_OK;
}
