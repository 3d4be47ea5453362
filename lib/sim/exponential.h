/* exp(M h) - I for an exact matrix, by Taylor's series and repeated doubling of h.
 *
 * Doubles alone lose the slow modes of a stiff or long-ringing system. Unless a precision is
 * asked for, small matrices get digits to spare, and large ones about 22. */
#ifndef SIM_EXPONENTIAL_H
#define SIM_EXPONENTIAL_H

#include "numeric/matrix_double_double.h"
#include "sim/expm_arb.h"

typedef struct {
    slong n, doublings_left;
    double step;
    precise_rates rates; /* its precision is 0 if `in_pairs` is used */
    arb_mat_t precise;
    dd_matrix in_pairs; /* of the balanced matrix */
    double *scale;
} exponential;

/* As a precision: just what makes the matrix right once it is rounded to doubles. */
enum { FOR_DOUBLES = -1 };

/* `rates` is M, and is borrowed. Starts from a step that doubles up to `last_step`. `precision` is
 * in bits, 0 for the usual, or FOR_DOUBLES. There is nothing to clear after a failure. */
msd_status exponential_init(exponential *e, const sparse_matrix *rates, double last_step,
                            slong precision, msd_error *error);
void exponential_clear(exponential *e);
void exponential_double(exponential *e);

/* Advances a state by one step. */
void exponential_apply(arb_ptr state, const exponential *e);

/* Writes the matrix, rounded, by rows. */
void exponential_get(double *matrix, const exponential *e);

/* A new array that holds the rows in doubles. Fails if an entry is too large for one. */
msd_status rates_to_doubles(double **matrix, const sparse_matrix *rates, msd_error *error);

#endif
