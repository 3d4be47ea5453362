/* A sweep's settings. */
#ifndef MSD_STUDY_SWEEP_SWEEP_H
#define MSD_STUDY_SWEEP_SWEEP_H

#include "study/measure/measure_set.h"

#include <msd/sweep.h>

/* How one of the scenario's ranges is divided. */
typedef struct {
    size_t count;
    msd_spacing spacing;
} axis;

struct msd_sweep {
    msd_scenario scenario;
    axis axes[MOST_AXES];
    char **measures;
    slong measure_count;
    size_t jobs, shard, shard_count;
    bool trace_poles;
};

msd_sweep *sweep_copy(const msd_sweep *sweep);
void axis_value(fmpq_t value, const msd_sweep *sweep, slong k, size_t index);

#endif
