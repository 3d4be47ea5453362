/* A simulation's settings, and one run of it, from which rows, a summary or a check are taken. */
#ifndef STUDY_SIMULATION_SIMULATION_H
#define STUDY_SIMULATION_SIMULATION_H

#include "base/table.h"
#include "sim/dense_output.h"

struct msd_simulation {
    msd_system *system;
    msd_drive *drive;
    msd_method method;
    double dt, until; /* NaN for the default */
    double *times;    /* of rows that are uneven; otherwise NULL */
    size_t time_count;
    double tolerance;
    bool energy;
    index_list outputs, inputs;
};

typedef struct {
    msd_system *system;
    msd_drive *drive;
    input_source *input_sources;
    slong input_source_count;
    runner runner;
    index_list outputs, inputs; /* those shown */
    index_list readings;        /* the runner's own outputs for those */
    double reduced_end; /* if the runner has a reduced model, the time that it holds to; else 0 */
    slong reduced_order;
    size_t row_count;
    double *times;    /* as above */
    double transient; /* how long its slowest mode lasts, if the end is the default */
    bool wants_rows;
} simulation_run;

typedef enum { FOR_ROWS, FOR_MOTION } run_purpose;

/* Takes a run to t = 0. One for its motion has any energy outputs. Clear it even after a failure.
 */
msd_status run_init(simulation_run *r, const msd_simulation *s, run_purpose purpose,
                    msd_error *error);

/* The same in two parts, between which the runner's settings can be changed. */
msd_status run_open(simulation_run *r, const msd_simulation *s, run_purpose purpose,
                    msd_error *error);
msd_status run_start(simulation_run *r, const msd_simulation *s, msd_error *error);
void run_clear(simulation_run *r);

/* Moves on to a row, and writes its outputs and inputs. */
msd_status run_to_row(double *cells, simulation_run *r, size_t row, msd_error *error);

/* The same for several rows at once, each with its time first. False, with nothing done, unless the
 * model is small and its inputs are steady across them. */
bool run_coast(double *rows, slong width, simulation_run *r, size_t first, slong count);

/* Adds the columns that follow the time. */
void run_name_columns(msd_table *table, const simulation_run *r, bool energy);

/* Warns of what happened to the inputs on the way. */
void run_finish(const simulation_run *r);

/* reduced.c: the second opens the runner of a run that has its sources. */
bool run_prefers_reduced(const msd_simulation *s);
msd_status run_open_reduced(simulation_run *r, const msd_simulation *s, msd_error *error);

/* plan.c: sets the runner's `dt` and `until`, and the number of rows. */
msd_status run_plan(simulation_run *r, const msd_simulation *s, msd_error *error);

#endif
