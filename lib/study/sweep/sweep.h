/* A sweep's settings, and the two ways to measure one point. */
#ifndef STUDY_SWEEP_SWEEP_H
#define STUDY_SWEEP_SWEEP_H

#include "algebra/quick.h"
#include "study/measure/measure.h"
#include "system/system.h"

#include <msd/sweep.h>

enum { MOST_AXES = 16, TRACED_POLES = 40 };

typedef struct {
    int name;
    fmpq_t from, to;
    bool rounded;
    size_t count;
    msd_spacing spacing;
} axis;

struct msd_sweep {
    msd_model *model;
    axis axes[MOST_AXES];
    slong axis_count;
    const measure **measures;
    slong measure_count;
    size_t input, output;
    msd_start start;
    double band;
    size_t jobs, shard, shard_count;
    bool trace_poles;
};

msd_sweep *sweep_copy(const msd_sweep *sweep);
bool sweep_wants(const msd_sweep *sweep, measure_source wanted);
void axis_value(fmpq_t value, const axis *a, size_t index);

/* All start as NaN. */
typedef struct {
    measured values;
    double poles[2 * TRACED_POLES];
    slong pole_count;
} point_result;

/* Takes one pole into `max_real`, `min_zeta` and the trace. */
void result_add_pole(point_result *result, double re, double im);

/* The slow way, which builds the system at the point: exact.c. */
msd_status sweep_point_exactly(point_result *result, const msd_sweep *sweep, const fmpq *values,
                               msd_error *error);

/* The quick way, which eliminates once with the swept parameters as symbols: quick.c. */
typedef struct quick_plan quick_plan;

/* The last point's roots, to start the next from. Zeroed, it starts from cold. */
typedef struct {
    quick_roots system, response;
} quick_memory;

/* NULL if the model does not lend itself to it. */
quick_plan *quick_plan_new(const msd_sweep *sweep, const msd_system *symbolic);
void quick_plan_free(quick_plan *plan);

/* False if the error bounds cannot vouch for every measure. */
bool sweep_point_quickly(point_result *result, const quick_plan *plan, quick_memory *memory,
                         const long double *values);

#endif
