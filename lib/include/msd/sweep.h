/* Measures over a grid of parameter values. */
#ifndef MSD_SWEEP_H
#define MSD_SWEEP_H

#include <msd/scenario.h>
#include <msd/table.h>

/* The settings of a sweep. */
typedef struct msd_sweep msd_sweep;

typedef enum { MSD_LINEAR, MSD_LOGARITHMIC } msd_spacing;

MSD_API msd_sweep *msd_sweep_new(const msd_model *model);
MSD_API void msd_sweep_free(msd_sweep *sweep);

/* Adds an axis, which varies faster than those before it. The ends are constant expressions, so
 * that linear points are exact; logarithmic ones are rounded to 15 digits. */
MSD_API msd_status msd_sweep_vary(msd_sweep *sweep, const char *parameter, const char *from,
                                  const char *to, size_t count, msd_spacing spacing,
                                  msd_error *error);

/* Adds a column, named as it is typed: see scenario.h. With none added, verdict and max_real are
 * measured. */
MSD_API msd_status msd_sweep_measure(msd_sweep *sweep, const char *typed, msd_error *error);

/* It lasts as long as the sweep. */
MSD_API msd_scenario *msd_sweep_scenario(msd_sweep *sweep);

/* Threads to use; 0, the default, means one for each core. The rows do not depend on it. */
MSD_API void msd_sweep_set_jobs(msd_sweep *sweep, size_t jobs);

/* Does only share `index` of `count` contiguous shares, which join up to the whole. */
MSD_API msd_status msd_sweep_set_shard(msd_sweep *sweep, size_t index, size_t count,
                                       msd_error *error);

/* Keeps the 40 slowest poles of each point, so that a plot of the table is their locus. */
MSD_API void msd_sweep_trace_poles(msd_sweep *sweep);

/* Columns are the parameters, then the measures. A point that fails gets empty cells, and one
 * warning at the end counts such points. */
MSD_API msd_status msd_sweep_run(msd_table **table, const msd_sweep *sweep, msd_error *error);

#endif
