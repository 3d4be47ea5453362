/* A search for the parameter values that make a measure least or greatest. It proves nothing: a
 * better design may lie between the points that it tries. */
#ifndef MSD_TUNE_H
#define MSD_TUNE_H

#include <msd/scenario.h>

typedef struct msd_tune msd_tune;

MSD_API msd_tune *msd_tune_new(const msd_model *model);
MSD_API void msd_tune_free(msd_tune *tune);

/* It lasts as long as the tuning, and says what a measure is. */
MSD_API msd_scenario *msd_tune_scenario(msd_tune *tune);

/* The ends are constant expressions. */
MSD_API msd_status msd_tune_vary(msd_tune *tune, const char *parameter, const char *low,
                                 const char *high, msd_error *error);

/* Either replaces any objective given before. */
MSD_API msd_status msd_tune_minimize(msd_tune *tune, const char *objective, msd_error *error);
MSD_API msd_status msd_tune_maximize(msd_tune *tune, const char *objective, msd_error *error);

/* Two measures with < or > between them, as in "peak(travel) < 80 mm". */
MSD_API msd_status msd_tune_constrain(msd_tune *tune, const char *typed, msd_error *error);

/* The seed starts as 1. `jobs` is as for a sweep, and the result does not depend on it. */
MSD_API void msd_tune_set_seed(msd_tune *tune, unsigned long seed);
MSD_API void msd_tune_set_jobs(msd_tune *tune, size_t jobs);

/* Fails if no design can be measured at all. An unstable design is never feasible. */
MSD_API msd_status msd_tune_solve(msd_tune *tune, msd_error *error);

/* The rest describe the best design, or if none is feasible the nearest miss. Until it is solved,
 * or after it is changed, they give false, NaN or NULL. */
MSD_API bool msd_tune_is_feasible(const msd_tune *tune);
MSD_API double msd_tune_objective(const msd_tune *tune);

/* In the order varied. */
MSD_API double msd_tune_value(const msd_tune *tune, size_t parameter);

typedef struct {
    double value, limit; /* its left and right sides */
    bool met;
    bool active; /* the design is at the limit, or past it */
} msd_constraint;

MSD_API const msd_constraint *msd_tune_constraint(const msd_tune *tune, size_t index);

#endif
