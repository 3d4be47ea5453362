/* The state-space form in doubles, on one vector that also holds what drives it:
 *
 *     z = [states, 1, the first input and its derivatives, the second...]
 *
 * While the inputs are polynomials, z' = M z. */
#ifndef SIM_DYNAMICS_H
#define SIM_DYNAMICS_H

#include "base/limits.h"
#include "system/pencil.h"
#include "system/statespace.h"

enum { BANDED_ORDERS = 3 };

typedef struct {
    slong index;
    double value;
} weighted_term;

typedef struct {
    weighted_term *weights;
    slong count;
} weighted_sum;

typedef struct {
    slong first;       /* where it is in z */
    slong degree;      /* its highest derivative there */
    slong order_shown; /* the highest that an output holds */
} input_place;

typedef struct {
    slong states, inputs, outputs, size;
    input_place *places;
    slong depth;                                     /* the most entries that one input has */
    form *exact_rates, *exact_readings, exact_start; /* in these, a signal is an index into z */
    double *matrix;
    weighted_sum *rates, *readings;
    double norm;   /* near the largest eigenvalue */
    double *scale; /* that makes the states alike in size */
    msd_system *system;
    /* If not NULL there is no M. The states are the values of the pencil's columns, their first
     * and second derivatives, and last the length of the next step: see banded.h. */
    pencil *pencil;
} dynamics;

/* `degrees` has that of each input's polynomials; NULL means constants. Clear it even after a
 * failure. */
msd_status dynamics_init(dynamics *d, const msd_system *system, const slong *degrees,
                         msd_error *error);
/* The same, but with a pencil if the system is large, and plainly of second order. `impulses`
 * says whether an input has any. */
msd_status dynamics_init_at_any_size(dynamics *d, const msd_system *system, const slong *degrees,
                                     bool impulses, msd_error *error);
/* For a system that is not linear there is no M either. After the inputs, z holds each output and
 * then the sizes of their terms. `orders` has the highest derivative of each input. */
void dynamics_init_as_frame(dynamics *d, const msd_system *system, slong states,
                            const slong *orders);
void dynamics_clear(dynamics *d);

static inline double weighted(const weighted_sum *sum, const double *z)
{
    double total = 0;
    for (slong k = 0; k < sum->count; k++)
        total += sum->weights[k].value * z[sum->weights[k].index];
    return total;
}

/* The size of the terms of that sum before they cancel. */
double weighted_size(const weighted_sum *sum, const double *z);

/* Appends the eigenvalues of the states' part of M, or with a pencil the slowest of them. */
void dynamics_eigenvalues(root_estimates *s, const dynamics *d);

#endif
