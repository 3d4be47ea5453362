/* A run as a table. */
#include "study/simulation/simulation.h"

enum { ROWS_AT_ONCE = 64 };

typedef struct {
    simulation_run run;
    /* The energies are integrals, so a second run follows the whole motion beside the rows. */
    bool energy;
    simulation_run traced;
    motion motion;
    double *rows; /* those from `first` up to `end` have been made */
    size_t first, end;
    slong width;
    bool overflowed;
} row_source;

static msd_status add_energies(double *cells, row_source *s, double t, msd_error *error)
{
    motion *m = &s->motion;
    const double last = runner_row_time(m->r, (double)s->run.row_count - 1);
    while (m->to <= just_after(t) && m->from < last)
        TRY(motion_next(m, last, error));
    if (last == 0)
        TRY(motion_next(m, last, error));
    for (slong k = 0; k < ENERGY_COLUMNS; k++)
        cells[k] = motion_value(m, k, t);
    return MSD_OK;
}

static msd_status produce(const double **row, void *state, size_t index, msd_error *error)
{
    row_source *s = state;
    simulation_run *r = &s->run;
    if (index >= s->end) {
        slong count = (slong)FLINT_MIN(r->row_count - index, ROWS_AT_ONCE);
        if (!run_coast(s->rows, s->width, r, index, count)) {
            TRY(run_to_row(s->rows + 1, r, index, error));
            s->rows[0] = r->runner.t;
            count = 1;
        }
        s->first = index;
        s->end = index + (size_t)count;
    }
    double *cells = s->rows + (index - s->first) * (size_t)s->width;
    const double t = cells[0];
    if (s->energy)
        TRY(add_energies(cells + 1 + r->outputs.count + r->inputs.count, s, t, error));
    for (slong k = 1; k <= r->outputs.count && !s->overflowed; k++)
        if (isnan(cells[k]) && !msd_system_is_linear(r->system))
            return FAIL(error, MSD_INVALID,
                        "at t = %.9g '%s' is outside a function's domain, or divides zero by zero",
                        t, msd_system_output_name(r->system, r->outputs.items[k - 1]));
        else if ((s->overflowed = !isfinite(cells[k])))
            model_warn(r->system->model, NOWHERE, "an output overflows or is undefined at t = %g",
                       t);
    if (index + 1 == r->row_count)
        run_finish(r);
    *row = cells;
    return MSD_OK;
}

static void release(void *state)
{
    AUTO_FREE row_source *s = state;
    motion_clear(&s->motion);
    run_clear(&s->traced);
    run_clear(&s->run);
    memory_free(s->rows);
}

msd_status msd_simulation_run(msd_table **table, const msd_simulation *simulation, msd_error *error)
{
    static const index_list none = {0};
    *table = NULL;
    if (simulation->times && (simulation->energy || simulation->method != MSD_EXACT))
        return FAIL(error, MSD_INVALID,
                    "energies, and methods with a fixed step, need even times from 0");
    row_source *s = NEW(row_source, 1);
    s->energy = simulation->energy;
    msd_status status = run_init(&s->run, simulation, FOR_ROWS, error);
    if (!status && s->energy)
        status = run_init(&s->traced, simulation, FOR_MOTION, error);
    if (status) {
        release(s);
        return status;
    }
    if (simulation->times) {
        s->run.times = memory_copy(simulation->times, simulation->time_count, sizeof(double));
        s->run.row_count = simulation->time_count;
    }
    if (s->energy)
        motion_init(&s->motion, &s->traced.runner, &none, &none, true);
    *table = NEW(msd_table, 1);
    **table = (msd_table){.row_count = s->run.row_count,
                          .exact = !simulation->system->rounded,
                          .produce = produce,
                          .release = release,
                          .state = s,
                          .progress = progress_share(simulation->system->model->progress),
                          .counts = &s->run.runner.counts,
                          .reduced_order = s->run.reduced_order};
    table_add_column(*table, "t", COLUMN_TIME);
    run_name_columns(*table, &s->run, s->energy);
    s->width = (*table)->column_count;
    s->rows = NEW(double, ROWS_AT_ONCE * s->width);
    return MSD_OK;
}
