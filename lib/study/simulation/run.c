#include "base/tolerances.h"
#include "study/simulation/simulation.h"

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

static msd_status open_input_sources(simulation_run *r, msd_error *error)
{
    bool driven = false;
    for (slong k = 0; k < r->drive->count; k++)
        driven |= entry_drives(&r->drive->entries[k]);
    if (!driven && r->inputs.count)
        TRY(msd_drive_add_signal(r->drive, msd_system_input_name(r->system, r->inputs.items[0]),
                                 "1", error));
    if (!driven && r->inputs.count && r->system->start.count)
        model_warn(r->system->model, NOWHERE,
                   "no drive is given, so '%s' is a unit step, which acts besides the initial "
                   "values; for the free motion, drive it with 0",
                   msd_system_input_name(r->system, r->inputs.items[0]));
    return input_sources_new(&r->input_sources, &r->input_source_count, r->drive, r->system, error);
}

static msd_status open_runner(simulation_run *r, const stepping_method *method, bool energy,
                              msd_error *error)
{
    if (!energy)
        return runner_init(&r->runner, method, r->system, r->input_sources, error);
    const msd_model *model = r->system->model;
    msd_system *probed;
    system_request request = {
        .binding.mode = BIND_NUMBERS, .laws = ANY_LAWS, .with_energy = true, .quiet = true};
    TRY(system_build(&probed, model, &request, error));
    msd_model_on_warning(probed->model, model->handler, model->handler_data);
    msd_status status = runner_init(&r->runner, method, probed, r->input_sources, error);
    msd_system_free(probed);
    return status;
}

msd_status run_open(simulation_run *r, const msd_simulation *s, run_purpose purpose,
                    msd_error *error)
{
    *r = (simulation_run){system_share(s->system), drive_copy(s->drive),
                          .wants_rows = purpose == FOR_ROWS};
    r->drive->road.until = s->until;
    choose(&r->outputs, &s->outputs, msd_system_output_count(s->system));
    choose(&r->inputs, &s->inputs, msd_system_input_count(s->system));
    choose(&r->readings, &s->outputs, msd_system_output_count(s->system));
    TRY(open_input_sources(r, error));
    if (s->system->has_only_parts)
        return run_open_reduced(r, s, error);
    if (purpose == FOR_ROWS && run_prefers_reduced(s)) {
        const msd_status status = run_open_reduced(r, s, NULL);
        if (status == MSD_OK || r->reduced_order)
            return status ? FAIL(error, status, "the reduced model cannot be simulated") : MSD_OK;
    }
    return open_runner(r, method_get(s->method), s->energy && purpose == FOR_MOTION, error);
}

msd_status run_start(simulation_run *r, const msd_simulation *s, msd_error *error)
{
    r->runner.tolerance = s->tolerance;
    TRY(run_plan(r, s, error));
    return runner_start(&r->runner, error);
}

msd_status run_init(simulation_run *r, const msd_simulation *s, run_purpose purpose,
                    msd_error *error)
{
    TRY(run_open(r, s, purpose, error));
    return run_start(r, s, error);
}

void run_clear(simulation_run *r)
{
    runner_clear(&r->runner);
    input_sources_free(r->input_sources, r->input_source_count);
    FREE_ALL(r->times, r->readings.items, r->outputs.items, r->inputs.items);
    msd_drive_free(r->drive);
    msd_system_free(r->system);
}

msd_status run_to_row(double *cells, simulation_run *r, size_t row, msd_error *error)
{
    runner *now = &r->runner;
    const double to = r->times ? r->times[row] : runner_row_time(now, (double)row);
    if (!r->times && row >= 2 && runner_is_steady(now, to)) {
        now->propagator.method->advance(&now->now, &now->propagator, now->dt);
        now->t = to;
        now->counts.steps++;
    } else {
        if (r->times ? to > 0 : row > 0)
            TRY(now->method->advance(now, to, r->times ? to - now->t : now->dt, error));
        TRY(runner_read_inputs(now, error));
    }
    FOR_EACH (const size_t, k, r->readings.items, r->readings.count)
        *cells++ = runner_output(now, &now->now, (slong)*k);
    FOR_EACH (const size_t, k, r->inputs.items, r->inputs.count)
        *cells++ = now->now.z[now->d.places[*k].first];
    return MSD_OK;
}

bool run_coast(double *rows, slong width, simulation_run *r, size_t first, slong count)
{
    runner *now = &r->runner;
    const double to = runner_row_time(now, (double)first + (double)count - 1);
    if (r->times || first < 2 || !runner_is_steady(now, to) ||
        !propagator_repeat(rows + 1, width, count, &now->now, &now->propagator, now->dt,
                           r->readings.items, r->readings.count))
        return false;
    for (slong i = 0; i < count; i++) {
        double *cells = rows + i * width + 1 + r->readings.count;
        rows[i * width] = runner_row_time(now, (double)first + (double)i);
        FOR_EACH (const size_t, k, r->inputs.items, r->inputs.count)
            *cells++ = now->now.z[now->d.places[*k].first];
    }
    now->t = to;
    now->counts.steps += (size_t)count;
    return true;
}

static void add_signal_column(msd_table *table, const definition *d, int name, column_role role)
{
    column_set_unit(table_add_column(table, name_of(d, name), role), definition_unit(d, name).text);
}

void run_name_columns(msd_table *table, const simulation_run *r, bool energy)
{
    static const char *const energies[] = {"kinetic", "potential", "dissipated", "work"};
    const definition *d = system_definition(r->system);
    for (slong k = 0; k < r->outputs.count; k++)
        add_signal_column(table, d, d->outputs.names[r->outputs.items[k]], COLUMN_VALUE);
    for (slong k = 0; k < r->inputs.count; k++)
        add_signal_column(table, d, d->inputs.names[r->inputs.items[k]], COLUMN_INPUT);
    for (slong k = 0; k < r->input_source_count; k++)
        table->in_gravities |= r->input_sources[k].in_gravities;
    for (slong k = 0; k < COUNT_OF(energies) && energy; k++)
        column_set_unit(table_add_column(table, energies[k], COLUMN_ENERGY),
                        d->has_units ? "J" : "");
}

void run_finish(const simulation_run *r)
{
    for (slong i = 0; i < (slong)msd_system_input_count(r->system); i++) {
        const input_source *f = &r->input_sources[i];
        const char *name = system_driver_name(r->system, i);
        if (!isnan(f->clamped_from))
            model_warn(r->system->model, NOWHERE,
                       "'%s' is clamped to its limit of %g, first at t = %g", name, f->limit,
                       f->clamped_from < SAME_VALUE * r->runner.dt ? 0 : f->clamped_from);
        if (f->count && f->times[f->count - 1] < r->runner.t * (1 - SAME_VALUE))
            model_warn(r->system->model, NOWHERE,
                       "the log for '%s' ends at t = %g; its last value is held after that", name,
                       f->times[f->count - 1]);
    }
}
