/* Measures over a grid of parameter values, or over random ones. */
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

/* The same with these values in SI, which are copied. A heat map takes them to be evenly spaced. */
MSD_API msd_status msd_sweep_list(msd_sweep *sweep, const char *parameter, const double *values,
                                  size_t count, msd_error *error);

typedef enum { MSD_NORMAL, MSD_UNIFORM } msd_chance;

/* Draws a parameter at random, to ten digits: from a mean and a standard deviation, which may be a
 * percentage of it, or between two ends. Each point of any grid gets the same draws. */
MSD_API msd_status msd_sweep_draw(msd_sweep *sweep, const char *parameter, msd_chance chance,
                                  const char *first, const char *second, msd_error *error);

/* They start as 1,000 and 1. A draw depends only on the seed, its parameter and its number. */
MSD_API msd_status msd_sweep_set_samples(msd_sweep *sweep, size_t count, msd_error *error);
MSD_API void msd_sweep_set_seed(msd_sweep *sweep, unsigned long seed);

/* As msd_tune_constrain. A last column, `pass`, is 1 where all are met, and otherwise 0. */
MSD_API msd_status msd_sweep_constrain(msd_sweep *sweep, const char *typed, msd_error *error);

/* Adds a column, named as it is typed: see scenario.h. With none added, what the constraints limit
 * is measured, or else verdict and max_real. */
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

/* Where frequency(mode) is `order` times the parameter, which has this value. */
typedef struct {
    double order;
    size_t mode; /* from 1 */
    double value, omega, zeta;
} msd_critical_speed;

typedef struct msd_campbell msd_campbell;

/* Follows the natural frequencies over a sweep's one range, which is of a speed. The crossings are
 * solved for, from a search that is refined wherever a curve comes near an order's line. */
MSD_API msd_status msd_campbell_new(msd_campbell **campbell, const msd_sweep *sweep,
                                    const double *orders, size_t order_count, msd_error *error);
MSD_API void msd_campbell_free(msd_campbell *campbell);

/* The most pairs of poles at any speed, up to 60. */
MSD_API size_t msd_campbell_mode_count(const msd_campbell *campbell);

/* By rising value; NULL past the last. */
MSD_API const msd_critical_speed *msd_campbell_crossing(const msd_campbell *campbell, size_t index);

#endif
