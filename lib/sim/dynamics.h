/* The state-space form in doubles, on one vector that also holds what drives it:
 *
 *     z = [states, 1, inputs, their slopes, their higher derivatives...]
 *
 * While the inputs are straight lines, the first `size` entries obey z' = M z. */
#ifndef SIM_DYNAMICS_H
#define SIM_DYNAMICS_H

#include "system/statespace.h"

typedef struct {
    slong index;
    double value;
} weight;

typedef struct {
    weight *weights;
    slong count;
} weighted_sum;

typedef struct {
    slong states, inputs, outputs;
    slong size, length; /* of M, and of z */
    slong input_order;  /* the highest derivative of an input in z */
    form *exact_rates;  /* M */
    double *matrix;     /* M */
    weighted_sum *rates, *readings;
    double *start; /* the states just after t = 0 */
    double norm;   /* near the largest eigenvalue */
    msd_system *system;
} dynamics;

/* Clear it even after a failure. */
msd_status dynamics_init(dynamics *d, const msd_system *system, msd_error *error);
void dynamics_clear(dynamics *d);

static inline slong input_index(const dynamics *d, slong input, slong order)
{
    return d->states + 1 + order * d->inputs + input;
}

static inline double weighted(const weighted_sum *sum, const double *z)
{
    double total = 0;
    for (slong k = 0; k < sum->count; k++)
        total += sum->weights[k].value * z[sum->weights[k].index];
    return total;
}

/* Sets z to the start, with the inputs at zero. */
void dynamics_reset(double *z, const dynamics *d);

/* Appends the eigenvalues of the states' part of M. */
void dynamics_eigenvalues(seeds *s, const dynamics *d);

#endif
