/* Divides by the real quadratic that vanishes at z, which takes two real products a step instead
 * of four. A rounding in step k is the same as a change of coefficient k, so the error is bounded
 * by the sum of the roundings times |z|^k, without the growth that complex balls suffer. */
#include "algebra/horner.h"

/* Adds the most that p can move between the middle of z and its edge. */
static void add_spread(mag_t error, const fmpz_poly_t p, const acb_t z)
{
    mag_t size, slope, term;
    mag_init(size);
    mag_init(slope);
    mag_init(term);
    acb_get_mag(size, z);
    for (slong k = p->length - 1; k > 0; k--) {
        mag_mul(slope, slope, size);
        mag_set_fmpz(term, p->coeffs + k);
        mag_mul_ui(term, term, (ulong)k);
        mag_add(slope, slope, term);
    }
    mag_hypot(term, arb_radref(acb_realref(z)), arb_radref(acb_imagref(z)));
    mag_addmul(error, slope, term);
    mag_clear(size);
    mag_clear(slope);
    mag_clear(term);
}

void horner(acb_t value, const fmpz_poly_t p, const acb_t z, slong precision)
{
    arb_ptr work = _arb_vec_init(6), quadratic = work, recent = work + 2;
    arb_ptr coefficient = work + 4, next = work + 5;
    acb_t centre;
    mag_t size, error;
    acb_init(centre);
    mag_init(size);
    mag_init(error);
    acb_get_mid(centre, z);
    acb_get_mag(size, centre);
    arb_mul_2exp_si(quadratic, acb_realref(centre), 1);
    arf_sosq(arb_midref(quadratic + 1), arb_midref(acb_realref(centre)),
             arb_midref(acb_imagref(centre)), ARF_PREC_EXACT, ARF_RND_DOWN);
    arb_neg(quadratic + 1, quadratic + 1);

    for (slong k = p->length - 1; k >= 0; k--) {
        arb_set_round_fmpz(coefficient, p->coeffs + k, precision);
        arb_dot(next, coefficient, 0, quadratic, 1, recent, 1, 2, precision);
        mag_mul(error, error, size);
        mag_add(error, error, arb_radref(next));
        mag_zero(arb_radref(next));
        arb_swap(recent + 1, recent);
        arb_swap(recent, next);
    }
    if (!acb_is_exact(z))
        add_spread(error, p, z);

    /* p(z) = b0 - conj(z) b1 */
    bool real = acb_is_real(z);
    arb_submul(recent, acb_realref(centre), recent + 1, precision);
    arb_swap(acb_realref(value), recent);
    arb_mul(acb_imagref(value), acb_imagref(centre), recent + 1, precision);
    arb_add_error_mag(acb_realref(value), error);
    if (!real)
        arb_add_error_mag(acb_imagref(value), error);
    _arb_vec_clear(work, 6);
    acb_clear(centre);
    mag_clear(size);
    mag_clear(error);
}

void horner_accurately(acb_t value, const fmpz_poly_t p, const acb_t z, slong bits,
                       slong *precision)
{
    for (*precision = FLINT_MAX(*precision, bits + 64);;) {
        horner(value, p, z, *precision);
        slong accuracy = acb_rel_accuracy_bits(value);
        if (accuracy >= bits)
            return;
        *precision += accuracy > 2 ? bits - accuracy + 64 : *precision;
    }
}
