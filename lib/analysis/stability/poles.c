#include "analysis/stability/poles.h"

#include "algebra/determinant.h"
#include "algebra/nullity.h"
#include "base/number.h"
#include "system/irrational_rounding.h"

#include <float.h>
#include <math.h>

msd_verdict polynomial_verdict(const root_set *roots)
{
    bool grows = roots_on_side(roots, 1) > 0;
    for (slong i = 0; i < roots->count; i++)
        grows |= root_side(&roots->roots[i]) == 0 && roots->roots[i].multiplicity > 1;
    return grows ? MSD_UNSTABLE : roots_on_side(roots, 0) ? MSD_MARGINAL : MSD_STABLE;
}

/* Whether every root of factor f on the axis has as many independent modes as its multiplicity. */
static bool factor_is_bounded(const poly_matrix *p, root_set *roots, slong f)
{
    slong multiplicity = 1;
    for (slong i = 0; i < roots->count; i++)
        if (roots->roots[i].factor == f && root_side(&roots->roots[i]) == 0)
            multiplicity = roots->roots[i].multiplicity;
    if (multiplicity == 1 || multiplicity > p->size)
        return multiplicity == 1;
    fmpz_poly_factor_t irreducible;
    fmpz_poly_factor_init(irreducible);
    fmpz_poly_factor(irreducible, roots->factors + f);
    bool bounded = true;
    for (slong k = 0; k < irreducible->num && bounded; k++) {
        bool on_axis = false;
        for (slong i = 0; i < roots->count && !on_axis; i++)
            on_axis = roots->roots[i].factor == f && root_side(&roots->roots[i]) == 0 &&
                      root_satisfies(roots, i, irreducible->p + k);
        bounded = !on_axis || nullity_at_root(p, irreducible->p + k) >= multiplicity;
    }
    fmpz_poly_factor_clear(irreducible);
    return bounded;
}

/* A random combination of the entries of the inverse of P. Its rows are first divided by their
 * multipliers' leading numbers, so that it does not depend on the rounding. */
static msd_status make_resolvent(ratfn *value, const msd_system *system, const void *data,
                                 msd_error *error)
{
    const ratfn *det;
    const slong n = system->size;
    const ring *r = system_ring(system);
    (void)data;
    TRY(system_determinant(&det, system, error));
    LOCAL_RATFNS(border, 2 * n, r);
    uint64_t seed = 1;
    AUTO(poly_matrix) p;
    system_matrix(&p, system, 1);
    for (slong i = 0; i < 2 * n; i++) {
        ratfn_set_si(&border[i], (slong)(random_next(&seed) >> 34) + 1);
        if (i < n)
            fmpz_mpoly_scalar_mul_fmpz(border[i].num, border[i].num,
                                       system->equations[i].multiplier.num->coeffs, r->ctx);
        poly_matrix_add(&p, i < n ? i : n, i < n ? n : i - n, border[i].num);
    }
    poly_matrix_arrange(&p);
    msd_status status = determinant(value->num, &p, error);
    fmpz_mpoly_set(value->den, det->num, r->ctx);
    ratfn_reduce(value);
    FOR_EACH (const cancelled_block, block, system->cancelled, system->cancelled_count)
        fmpz_mpoly_mul(value->den, value->den, block->factor.num, r->ctx);
    return status;
}

/* A settled pole is not exactly one of the rounded matrix, so its modes cannot be counted there.
 * But motion is bounded just when the inverse of P has no repeated pole on the axis. */
static msd_status judge_by_resolvent(msd_verdict *verdict, const msd_system *system,
                                     msd_error *error)
{
    LOCAL(fmpz_poly, den);
    CLEARED_BY(roots_clear) root_set roots = {0};
    LOCAL_RATFN(value, system_ring(system));
    msd_status status = make_resolvent(&value, system, NULL, error);
    if (!status) {
        system_undo_rounding(&value, system, make_resolvent, NULL, false);
        poly_to_dense(den, value.den, 0, value.ring);
        status = roots_find(&roots, den, NULL, NULL, error);
        *verdict = polynomial_verdict(&roots);
    }
    return status;
}

msd_status system_verdict(msd_verdict *verdict, const msd_system *system, msd_error *error)
{
    const root_set *poles;
    TRY(system_poles(&poles, system, error));
    *verdict = polynomial_verdict(poles);
    if (*verdict != MSD_UNSTABLE || roots_on_side(poles, 1) > 0)
        return MSD_OK;
    if (system->settled)
        return judge_by_resolvent(verdict, system, error);
    CLEARED_BY(roots_clear) root_set roots = {0};
    poly_matrix p;
    roots_copy(&roots, poles);
    slong count;
    ratfn *entries = system_matrix_with_cancelled(&p, &count, system);
    poly_matrix_arrange(&p);
    bool bounded = true;
    for (slong f = 0; f < roots.factor_count && bounded; f++)
        bounded = factor_is_bounded(&p, &roots, f);
    *verdict = bounded ? MSD_MARGINAL : MSD_UNSTABLE;
    poly_matrix_clear(&p);
    ratfn_vec_free(entries, count);
    return MSD_OK;
}

/* A part too small for a double keeps its sign, because zero would mean "on the axis". */
static double part_to_double(const arb_t part)
{
    double value = arf_get_d(arb_midref(part), ARF_RND_NEAR);
    return value != 0 ? value : arf_sgn(arb_midref(part)) * DBL_TRUE_MIN;
}

void list_roots(root_list *list, const root_set *set)
{
    for (slong i = 0; i < set->count; i++) {
        const root *r = &set->roots[i];
        msd_root out = {part_to_double(acb_realref(r->value)),
                        part_to_double(acb_imagref(r->value)),
                        .multiplicity = (size_t)r->multiplicity};
        out.omega = hypot(out.re, out.im);
        out.zeta = out.omega > 0 ? (0 - out.re) / out.omega : NAN;
        /* The ball (2^-56), rounding to a double (2^-53) and printing 17 digits (5e-17). */
        out.radius = DBL_EPSILON * out.omega;
        *APPEND(list->items, list->count) = out;
        out.im = -out.im;
        if (!root_is_real(r))
            *APPEND(list->items, list->count) = out;
    }
}

static void describe_axis_poles(text *out, const root_set *roots)
{
    slong total = roots_on_side(roots, 0), at_zero = 0;
    if (acb_is_zero(roots->roots->value))
        at_zero = roots->roots->multiplicity;
    text_printf(out, "%ld pole%s %s", total, total > 1 ? "s" : "",
                at_zero == total ? "at s = 0" : "on the imaginary axis");
    if (at_zero && at_zero < total)
        text_printf(out, " (%ld at s = 0)", at_zero);
}

static char *give_reason(const msd_poles *p, const root_set *roots)
{
    text out = {0};
    slong right = roots_on_side(roots, 1);
    if (right) {
        text_printf(&out, "%ld pole%s right of the imaginary axis", right, right > 1 ? "s" : "");
    } else if (p->verdict == MSD_STABLE) {
        text_add(&out, roots->count ? "every pole has a negative real part" : "there are no poles");
    } else {
        describe_axis_poles(&out, roots);
        if (p->transfer)
            text_add(&out, ", so a bounded input can give an unbounded output");
        else if (p->verdict == MSD_UNSTABLE)
            text_add(&out, ", and a repeated one makes free motion grow with t");
        else if (polynomial_verdict(roots) == MSD_UNSTABLE)
            text_add(&out, "; repeated ones are independent modes, so free motion stays bounded");
        else
            text_add(&out, ", so free motion stays bounded but need not decay");
    }
    return text_release(&out);
}

static msd_poles *poles_new(const msd_system *system, const msd_transfer *transfer,
                            const root_set *roots, msd_verdict verdict)
{
    msd_poles *p = NEW(msd_poles, 1);
    p->system = system_share(system);
    p->transfer = transfer ? transfer_copy(transfer) : NULL;
    p->verdict = verdict;
    p->reason = give_reason(p, roots);
    list_roots(&p->poles, roots);
    for (int side = -1; side <= 1; side++)
        p->on_side[side + 1] = roots_on_side(roots, side);
    return p;
}

msd_status msd_poles_new(msd_poles **poles, const msd_system *system, msd_error *error)
{
    *poles = NULL;
    if (msd_system_is_sampled(system)) {
        msd_poles *p = NEW(msd_poles, 1);
        p->system = system_share(system);
        const msd_status status = find_sampled_poles(p, error);
        if (status)
            msd_poles_free(p);
        *poles = status ? NULL : p;
        return status;
    }
    msd_verdict verdict;
    TRY(system_verdict(&verdict, system, error));
    *poles = poles_new(system, NULL, &system->poles, verdict);
    return MSD_OK;
}

msd_status transfer_roots(root_set *poles, root_set *zeros, const msd_transfer *transfer,
                          msd_error *error)
{
    if (transfer->sampling.period.ring)
        return FAIL(error, MSD_INVALID, "this needs a transfer function in s, not one in z");
    const root_set *known;
    TRY(system_poles(&known, transfer->system, error));
    LOCAL(fmpz_poly, num);
    LOCAL(fmpz_poly, den);
    transfer_dense(num, den, &transfer->value);
    msd_status status = roots_find(poles, den, known, NULL, error);
    if (!status && zeros) {
        /* The zeros of a structure lie among its poles, so those make fair guesses. */
        root_estimates guesses = {0};
        if (num->length > 20)
            estimates_add_roots(&guesses, poles);
        zeros->progress = transfer->system->model->progress;
        status = roots_find(zeros, num, NULL, &guesses, error);
        memory_free(guesses.points);
    }
    return status;
}

msd_status msd_poles_new_transfer(msd_poles **poles, const msd_transfer *transfer, bool with_zeros,
                                  msd_error *error)
{
    *poles = NULL;
    CLEARED_BY(roots_clear) root_set roots = {0}, zeros = {0};
    TRY(transfer_roots(&roots, with_zeros ? &zeros : NULL, transfer, error));

    bool stable = polynomial_verdict(&roots) == MSD_STABLE;
    *poles = poles_new(transfer->system, transfer, &roots, stable ? MSD_STABLE : MSD_UNSTABLE);
    (*poles)->with_zeros = with_zeros;
    list_roots(&(*poles)->zeros, &zeros);

    return MSD_OK;
}

void msd_poles_free(msd_poles *poles)
{
    if (!poles)
        return;
    msd_transfer_free(poles->transfer);
    msd_system_free(poles->system);
    FREE_ALL(poles->poles.items, poles->zeros.items, poles->reason, poles);
}

msd_verdict msd_poles_verdict(const msd_poles *poles)
{
    return poles->verdict;
}

double msd_poles_period(const msd_poles *poles)
{
    return poles->period;
}

const char *msd_poles_reason(const msd_poles *poles)
{
    return poles->reason;
}

size_t msd_poles_on_side(const msd_poles *poles, msd_side side)
{
    return side >= MSD_LEFT && side <= MSD_RIGHT ? (size_t)poles->on_side[side + 1] : 0;
}

size_t msd_poles_count(const msd_poles *poles)
{
    return (size_t)poles->poles.count;
}

const msd_root *msd_poles_get(const msd_poles *poles, size_t index)
{
    return index < msd_poles_count(poles) ? &poles->poles.items[index] : NULL;
}

size_t msd_poles_zero_count(const msd_poles *poles)
{
    return (size_t)poles->zeros.count;
}

const msd_root *msd_poles_get_zero(const msd_poles *poles, size_t index)
{
    return index < msd_poles_zero_count(poles) ? &poles->zeros.items[index] : NULL;
}

const char *msd_verdict_name(msd_verdict verdict)
{
    static const char *const names[] = {"stable", "marginal", "unstable"};
    return (size_t)verdict <= MSD_UNSTABLE ? names[verdict] : NULL;
}

bool poles_are_the_systems(const msd_poles *p)
{
    const ratfn *det;
    system_characteristic(&det, p->system, NULL);
    LOCAL_POLY(shared, det->ring);
    poly_gcd(shared, det->num, p->transfer->value.den, det->ring);
    const slong degree = poly_degree(shared, det->ring);
    return degree == poly_degree(det->num, det->ring) &&
           degree == poly_degree(p->transfer->value.den, det->ring);
}
