#include "study/simulation/summary.h"

#include "study/measure/measure.h"
#include "study/simulation/simulation.h"

static msd_status summarise(msd_summary *summary, simulation_run *r, bool energy, msd_error *error)
{
    runner *now = &r->runner;
    /* A method with a fixed step goes no further than its last row. */
    summary->until =
        now->method->growth ? runner_row_time(now, (double)r->row_count - 1) : now->until;
    if (!(summary->from >= 0 && summary->from <= summary->until))
        return FAIL(error, MSD_INVALID, "the summary cannot start at t = %g in a run from 0 to %g",
                    summary->from, summary->until);
    if (!energy && summary->from > 0)
        TRY(now->method->advance(now, summary->from, summary->from, error));
    now->jolted = true;
    run_name_columns(summary->names, r, energy);
    summary->columns = NEW(msd_statistics, summary->names->column_count);
    motion m;
    double impulse_time;
    motion_init(&m, now, &r->outputs, &r->inputs, energy);
    msd_status status =
        measure_motion(summary->columns, &impulse_time, &m, summary->from, summary->until, error);
    motion_clear(&m);
    TRY(status);
    FOR_EACH (const feed, f, r->feeds, r->feed_count)
        FOR_EACH (const impulse, i, f->impulses, f->impulses_given)
            if (i->time >= summary->from)
                impulse_time = fmin(impulse_time, i->time);
    if (!isnan(impulse_time))
        model_warn(r->system->model, NOWHERE,
                   "at t = %g a column holds an impulse, which is infinite; the summary has its "
                   "effects, but leaves the impulse itself out",
                   impulse_time);
    run_finish(r);
    return MSD_OK;
}

msd_status msd_summary_new(msd_summary **summary, const msd_simulation *simulation, double from,
                           msd_error *error)
{
    msd_summary *made = NEW(msd_summary, 1);
    *made = (msd_summary){NEW(msd_table, 1), .from = from};
    made->names->exact = !simulation->system->rounded;
    simulation_run r;
    msd_status status = run_init(&r, simulation, FOR_MOTION, error);
    if (!status)
        status = summarise(made, &r, simulation->energy, error);
    run_clear(&r);
    if (status)
        msd_summary_free(made);
    *summary = status ? NULL : made;
    return status;
}

void msd_summary_free(msd_summary *summary)
{
    if (!summary)
        return;
    msd_table_free(summary->names);
    memory_free(summary->columns);
    memory_free(summary);
}

size_t msd_summary_count(const msd_summary *summary)
{
    return msd_table_column_count(summary->names);
}

const char *msd_summary_name(const msd_summary *summary, size_t column)
{
    return msd_table_column_name(summary->names, column);
}

const msd_statistics *msd_summary_get(const msd_summary *summary, size_t column)
{
    return column < msd_summary_count(summary) ? &summary->columns[column] : NULL;
}
