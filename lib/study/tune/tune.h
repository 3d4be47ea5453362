/* A tuning's settings and its result. */
#ifndef MSD_STUDY_TUNE_TUNE_H
#define MSD_STUDY_TUNE_TUNE_H

#include "study/measure/measure_set.h"

#include <msd/tune.h>

/* A design that has been measured. */
typedef struct {
    double place[MOST_AXES]; /* in the unit cube */
    double values[MOST_AXES];
    double results[1 + 2 * MOST_CONSTRAINTS]; /* the objective, and both sides of each constraint */
    double cost;                              /* the objective, signed so that less is better */
    double excesses[MOST_CONSTRAINTS];        /* positive where a constraint is broken */
    double violation;                         /* their sum; 0 if it is feasible */
    bool measured, unstable, ends_study, has_simulated_step;
} candidate;

struct msd_tune {
    msd_scenario scenario;
    msd_model *original; /* with the values that it had before */
    char *objective;
    int sign; /* 1 to minimise */
    inequality constraints[MOST_CONSTRAINTS];
    slong constraint_count;
    uint64_t seed;
    size_t jobs;

    measure_set measure_set;
    bool solved, has_before;
    bool in_trials; /* steps may be cut short */
    candidate best, before;
    msd_constraint outcomes[MOST_CONSTRAINTS];
    slong evaluations;
};

/* candidate.c: these measure a design, from its place or from its values. */
msd_status candidate_from_place(candidate *c, const msd_tune *t, const double *place,
                                msd_error *error);
msd_status candidate_from_values(candidate *c, const msd_tune *t, msd_error *error);
bool candidate_is_better(const candidate *c, const candidate *other);

/* The model with a candidate's values in it. */
msd_status candidate_model(msd_model **model, const msd_tune *t, const candidate *c,
                           msd_error *error);

/* search.c: sets `best` and `evaluations`. */
msd_status tune_search(msd_tune *t, msd_error *error);

#endif
