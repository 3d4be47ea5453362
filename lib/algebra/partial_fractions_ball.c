#include "algebra/partial_fractions_ball.h"

#include "algebra/horner.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/threads.h"

#include <float.h>
#include <math.h>

/* Multiplies `series` by (gap + x)^power, to `length` terms. */
static void multiply_by_factor(acb_poly_t series, const acb_t gap, slong power, slong length,
                               slong precision)
{
    acb_poly_t factor;
    acb_poly_init(factor);
    acb_poly_set_coeff_acb(factor, 0, gap);
    acb_poly_set_coeff_si(factor, 1, 1);
    acb_poly_pow_ui_trunc_binexp(factor, factor, (ulong)power, length, precision);
    acb_poly_mullow(series, series, factor, length, precision);
    acb_poly_clear(factor);
}

/* In pairs, because each product in a row can widen a complex ball by a share of a bit. */
static void multiply_all(acb_ptr factors, slong count, slong precision)
{
    for (slong stride = 1; stride < count; stride *= 2)
        for (slong i = 0; i + stride < count; i += 2 * stride)
            acb_mul(factors + i, factors + i, factors + i + stride, precision);
}

/* The Taylor series of den/(s - pole)^multiplicity at the pole, as a product over the other poles
 * so that nothing cancels. */
static void cofactor_series(acb_poly_t series, const partial_fractions *f, slong index,
                            slong precision)
{
    const root *pole = &f->poles.roots[index];
    const slong room = 2 * f->poles.count + 1;
    LOCAL_VECTOR(acb, gaps, room);
    slong count = 1;
    acb_set_round_fmpz(gaps, fmpz_poly_lead(f->den), precision);
    acb_poly_one(series);
    for (slong j = 0; j < f->poles.count; j++) {
        const root *other = &f->poles.roots[j];
        for (int mirrored = j == index; mirrored <= !root_is_real(other); mirrored++) {
            acb_ptr gap = gaps + count;
            arb_sub(acb_realref(gap), acb_realref(pole->value), acb_realref(other->value),
                    precision);
            if (mirrored)
                arb_add(acb_imagref(gap), acb_imagref(pole->value), acb_imagref(other->value),
                        precision);
            else
                arb_sub(acb_imagref(gap), acb_imagref(pole->value), acb_imagref(other->value),
                        precision);
            if (pole->multiplicity == 1 && other->multiplicity == 1)
                count++;
            else
                multiply_by_factor(series, gap, other->multiplicity, pole->multiplicity, precision);
        }
    }
    multiply_all(gaps, count, precision);
    acb_poly_scalar_mul(series, series, gaps, precision);
}

static double log2_of_radius(const acb_t z)
{
    return 1 + fmax(mag_get_d_log2_approx(arb_radref(acb_realref(z))),
                    mag_get_d_log2_approx(arb_radref(acb_imagref(z))));
}

/* Refines a pole until the numerator there has `bits` bits, or is `negligible`, and returns the
 * precision that took. It is far higher for a mode that hardly shows, which has a zero close by. */
static slong numerator_at_pole(acb_t value, partial_fractions *f, slong index, slong bits,
                               const mag_t negligible)
{
    const root *pole = &f->poles.roots[index];
    for (slong precision = bits + 64 + pole->lost_bits * 5 / 4;;) {
        root_refine(&f->poles, index, precision);
        horner(value, f->num, pole->value, precision);
        const slong accuracy = acb_rel_accuracy_bits(value);
        const double above_negligible = log2_of_radius(value) - mag_get_d_log2_approx(negligible);
        if (accuracy >= bits || above_negligible <= 0)
            return precision;
        precision += 32 + (slong)fmin((double)(accuracy > 2 ? bits - accuracy : precision),
                                      above_negligible);
    }
}

static void numerator_series(acb_poly_t series, partial_fractions *f, slong index, slong bits,
                             const mag_t negligible)
{
    const root *pole = &f->poles.roots[index];
    LOCAL(fmpz_poly, derivative);
    LOCAL(acb, value);
    const slong precision = numerator_at_pole(value, f, index, bits, negligible);
    acb_poly_set_acb(series, value);
    for (slong k = 1; k < FLINT_MIN(pole->multiplicity, f->num->length); k++) {
        fmpz_poly_derivative(derivative, k == 1 ? f->num : derivative);
        fmpz_poly_scalar_divexact_si(derivative, derivative, k);
        horner(value, derivative, pole->value, precision);
        acb_poly_set_coeff_acb(series, k, value);
    }
}

/* One attempt at every residue. Each stage is done for all poles before the next begins. */
typedef struct {
    partial_fractions *f;
    slong precision;
    acb_poly_struct *cofactors;
    slong *accuracies;
    progress_monitor *progress;
    atomic_bool cancelled;
} residue_work;

static bool is_cancelled(residue_work *w)
{
    if (!w->cancelled && progress_report(w->progress, "finding residues", NAN, NULL))
        w->cancelled = true;
    return w->cancelled;
}

static void refine_pole(void *state, slong index)
{
    residue_work *w = state;
    if (!is_cancelled(w))
        root_refine(&w->f->poles, index, w->precision);
}

static void find_cofactor(void *state, slong index)
{
    residue_work *w = state;
    acb_poly_init(w->cofactors + index);
    if (!is_cancelled(w))
        cofactor_series(w->cofactors + index, w->f, index, w->precision);
}

/* A residue that may be zero is measured against that of the highest power, which never is. One
 * that decays from far below the range of a double needs no digits. */
static void find_residues(void *state, slong index)
{
    enum { BELOW_DOUBLES = 1100 };
    residue_work *w = state;
    if (is_cancelled(w)) {
        acb_poly_clear(w->cofactors + index);
        return;
    }
    const root *pole = &w->f->poles.roots[index];
    const slong m = pole->multiplicity;
    acb_ptr residues = w->f->residues[index];
    acb_poly_struct *below = w->cofactors + index;
    acb_poly_t above;
    LOCAL(acb, measure);
    LOCAL(mag, negligible);
    acb_poly_init(above);
    const bool may_vanish = m == 1 && root_side(pole) < 0;
    if (may_vanish)
        acb_get_mag_lower(negligible, below->coeffs);
    mag_mul_2exp_si(negligible, negligible, -BELOW_DOUBLES - w->precision);
    numerator_series(above, w->f, index, w->precision, negligible);
    acb_poly_div_series(above, above, below, m, w->precision);
    slong accuracy = WORD_MAX / 4;
    for (slong k = 0; k < m; k++) {
        acb_ptr residue = residues + m - 1 - k;
        acb_poly_get_coeff_acb(residue, above, k);
        if (root_is_real(pole))
            arb_zero(acb_imagref(residue));
        acb_set(measure, residue);
        if (acb_contains_zero(residue))
            acb_add(measure, measure, residues + m - 1, w->precision);
        accuracy = FLINT_MIN(accuracy, acb_rel_accuracy_bits(measure));
    }
    if (may_vanish && accuracy < w->precision)
        accuracy = (slong)fmax((double)accuracy, -BELOW_DOUBLES - log2_of_radius(residues));
    w->accuracies[index] = accuracy;
    acb_poly_clear(above);
    acb_poly_clear(below);
}

static msd_status refine_residues(partial_fractions *f, slong bits, progress_monitor *progress,
                                  msd_error *error)
{
    const slong count = f->poles.count;
    const bool threaded = f->den->length > THREADED_DEGREE;
    while (f->bits < bits && !f->frozen) {
        residue_work w = {f,
                          bits + f->lost_bits,
                          NEW(acb_poly_struct, count),
                          NEW(slong, count),
                          count >= WORTH_WATCHING ? progress : NULL,
                          false};
        work_on_each(refine_pole, &w, count, threaded);
        work_on_each(find_cofactor, &w, count, threaded);
        work_on_each(find_residues, &w, count, threaded);
        slong accuracy = bits;
        for (slong i = 0; i < count; i++)
            accuracy = FLINT_MIN(accuracy, w.accuracies[i]);
        if (accuracy >= bits)
            f->bits = bits;
        else
            f->lost_bits += accuracy > 2 ? bits - accuracy + 16 : w.precision;
        FREE_ALL(w.cofactors, w.accuracies);
        if (w.cancelled)
            return fail_cancelled(error);
    }
    return MSD_OK;
}

void partial_refine(partial_fractions *f, slong bits)
{
    refine_residues(f, bits, NULL, NULL);
}

msd_status partial_init(partial_fractions *f, const fmpz_poly_t num, const fmpz_poly_t den,
                        const root_set *known, progress_monitor *progress, msd_error *error)
{
    *f = (partial_fractions){.lost_bits = 32};
    fmpz_poly_init(f->num);
    fmpz_poly_init(f->den);
    fmpq_poly_init(f->quotient);
    fmpq_init(f->start);
    fmpz_poly_set(f->num, num);
    fmpz_poly_set(f->den, den);

    /* The constant term of the quotient of s num/den is the initial value. */
    fmpq_poly_t divisor;
    fmpq_poly_init(divisor);
    fmpq_poly_set_fmpz_poly(divisor, den);
    fmpq_poly_set_fmpz_poly(f->quotient, num);
    fmpq_poly_shift_left(f->quotient, f->quotient, 1);
    fmpq_poly_div(f->quotient, f->quotient, divisor);
    fmpq_poly_get_coeff_fmpq(f->start, f->quotient, 0);
    fmpq_poly_shift_right(f->quotient, f->quotient, 1);
    fmpq_poly_clear(divisor);

    TRY(roots_find(&f->poles, den, known, NULL, error));
    f->residues = NEW(acb_ptr, f->poles.count);
    bool repeated = false;
    for (slong i = 0; i < f->poles.count; i++) {
        f->residues[i] = _acb_vec_init(f->poles.roots[i].multiplicity);
        repeated |= f->poles.roots[i].multiplicity > 1;
    }
    /* Only a repeated pole can have a zero residue, and it takes more bits to believe in one. */
    slong height = FLINT_ABS(fmpz_poly_max_bits(num)) + FLINT_ABS(fmpz_poly_max_bits(den));
    return refine_residues(f, repeated ? 256 + FLINT_MIN(2 * height, 2048) : 96, progress, error);
}

void partial_clear(partial_fractions *f)
{
    for (slong i = 0; i < f->poles.count; i++)
        _acb_vec_clear(f->residues[i], f->poles.roots[i].multiplicity);
    memory_free(f->residues);
    roots_clear(&f->poles);
    fmpz_poly_clear(f->num);
    fmpz_poly_clear(f->den);
    fmpq_poly_clear(f->quotient);
    fmpq_clear(f->start);
}

static void sum_terms(arb_t sum, const partial_fractions *f, double time, slong precision)
{
    LOCAL(acb, weight);
    LOCAL(acb, growth);
    LOCAL(arb, t);
    arb_set_d(t, time);
    arb_zero(sum);
    for (slong i = 0; i < f->poles.count; i++) {
        const root *pole = &f->poles.roots[i];
        acb_set(weight, f->residues[i] + pole->multiplicity - 1);
        for (slong k = pole->multiplicity - 1; k > 0; k--) {
            acb_mul_arb(weight, weight, t, precision);
            acb_div_si(weight, weight, k, precision);
            acb_add(weight, weight, f->residues[i] + k - 1, precision);
        }
        acb_mul_arb(growth, pole->value, t, precision);
        acb_exp(growth, growth, precision);
        acb_mul(weight, weight, growth, precision);
        arb_addmul_si(sum, acb_realref(weight), root_is_real(pole) ? 1 : 2, precision);
    }
}

double partial_value(partial_fractions *f, double t, double negligible)
{
    memory_watch_thread();
    if (t == 0)
        return rational_to_double(f->start);
    const slong floor_exponent = ilogb(fmax(negligible, DBL_TRUE_MIN)) - 1;
    LOCAL(arb, sum);
    for (slong bits = 96;; bits *= 2) {
        partial_refine(f, bits);
        sum_terms(sum, f, t, bits + 16);
        if (arb_rel_accuracy_bits(sum) >= 56 || (f->frozen && bits > f->bits) ||
            mag_cmp_2exp_si(arb_radref(sum), floor_exponent) < 0)
            break;
    }
    return arb_contains_zero(sum) ? 0 : ball_to_double(sum);
}
