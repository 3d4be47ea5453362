/* A sweep's settings. */
#ifndef MSD_STUDY_SWEEP_SWEEP_H
#define MSD_STUDY_SWEEP_SWEEP_H

#include "study/measure/measure_set.h"

#include <msd/sweep.h>

/* How one of the scenario's ranges is divided. */
typedef struct {
    size_t count; /* 1 if it is drawn */
    msd_spacing spacing;
    double *listed; /* its values, if they were given so; otherwise NULL */
    bool is_drawn;
    msd_chance chance;
    double origin, scale; /* the mean and the deviation, or the lower end and the width */
} axis;

struct msd_sweep {
    msd_scenario scenario;
    axis axes[MOST_AXES];
    char **measures;
    slong measure_count;
    inequality constraints[MOST_CONSTRAINTS];
    slong constraint_count;
    size_t samples;
    uint64_t seed;
    size_t jobs, shard, shard_count;
    bool trace_poles;
};

msd_sweep *sweep_copy(const msd_sweep *sweep);
/* For each point of the grid; 1 if nothing is drawn. */
size_t sweep_samples(const msd_sweep *sweep);

/* `index` counts the steps along an axis, or the draws. */
void axis_value(fmpq_t value, const msd_sweep *sweep, slong k, size_t index);

#endif
