/* Partial fractions in ball arithmetic, and their inverse Laplace transform. */
#ifndef MSD_ALGEBRA_PARTIAL_FRACTIONS_BALL_H
#define MSD_ALGEBRA_PARTIAL_FRACTIONS_BALL_H

#include "algebra/roots.h"

/* num/den = quotient + sum of residue/(s - pole)^power, and the conjugates of complex terms. */
typedef struct {
    fmpz_poly_t num, den;
    fmpq_poly_t quotient;
    fmpq_t start; /* the inverse transform just after t = 0 */
    root_set poles;
    acb_ptr *residues; /* residues[i][power - 1] for pole i */
    slong bits;        /* how accurate each residue is, beside the largest of its pole */
    slong lost_bits;   /* how much more accurate the poles have to be for that */
    bool frozen; /* it is a sum of shifted parts, with no polynomials, and cannot be refined */
} partial_fractions;

/* `num` and `den` are coprime. `known` is as for roots_find. Clear it even after a failure. */
msd_status partial_init(partial_fractions *f, const fmpz_poly_t num, const fmpz_poly_t den,
                        const root_set *known, progress_monitor *progress, msd_error *error);
void partial_clear(partial_fractions *f);

/* Raises `f->bits` to at least `bits`. */
void partial_refine(partial_fractions *f, slong bits);

/* The inverse transform at t >= 0, without impulses: the nearest double or its neighbour, unless
 * the value is below `negligible`, when it is within that. */
double partial_value(partial_fractions *f, double t, double negligible);

/* partial_fractions_delayed.c: makes `sum` the function that `earlier` is from `lapse` on, plus
 * `part`. Poles and terms that agree to `bits` are taken to be equal. Neither has to outlast it. */
void partial_init_sum(partial_fractions *sum, partial_fractions *earlier, const fmpq_t lapse,
                      partial_fractions *part, slong bits);

#endif
