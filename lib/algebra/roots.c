#include "algebra/roots.h"

#include "algebra/coprime.h"
#include "algebra/horner.h"
#include "algebra/poly_matrix.h"
#include "algebra/squarefree.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/number.h"

#include <math.h>
#include <stdlib.h>

enum { PART_BITS = 56, SEPARATION_BITS = 24 };

static root *add_root(root_set *set, slong multiplicity)
{
    root *r = APPEND(set->roots, set->count);
    acb_init(r->value);
    acb_init(r->home.centre);
    mag_init(r->home.radius);
    r->factor = set->factor_count - 1;
    r->multiplicity = multiplicity;
    return r;
}

static void root_assign(root *r, const acb_t value, const disc *home)
{
    acb_set(r->value, value);
    acb_set(r->home.centre, home->centre);
    mag_set(r->home.radius, home->radius);
}

static void add_factor(root_set *set, const fmpz_poly_t factor)
{
    slong count = set->factor_count;
    fmpz_poly_struct *slope = APPEND(set->slopes, count);
    fmpz_poly_struct *copy = APPEND(set->factors, set->factor_count);
    fmpz_poly_init(slope);
    fmpz_poly_derivative(slope, factor);
    fmpz_poly_init(copy);
    fmpz_poly_set(copy, factor);
}

void roots_clear(root_set *set)
{
    for (slong i = 0; i < set->count; i++) {
        acb_clear(set->roots[i].value);
        acb_clear(set->roots[i].home.centre);
        mag_clear(set->roots[i].home.radius);
    }
    memory_free(set->roots);
    dense_vec_free(set->factors, set->factor_count);
    dense_vec_free(set->slopes, set->factor_count);
    *set = (root_set){0};
}

void roots_copy(root_set *set, const root_set *source)
{
    for (slong f = 0; f < source->factor_count; f++)
        add_factor(set, source->factors + f);
    for (slong i = 0; i < source->count; i++) {
        const root *from = &source->roots[i];
        root *to = add_root(set, from->multiplicity);
        root_assign(to, from->value, &from->home);
        to->factor = from->factor;
    }
}

int root_side(const root *r)
{
    return arf_sgn(arb_midref(acb_realref(r->value)));
}

bool root_is_real(const root *r)
{
    return acb_is_real(r->value);
}

double complex root_to_complex(const root *r)
{
    return ball_to_double(acb_realref(r->value)) + I * ball_to_double(acb_imagref(r->value));
}

slong roots_on_side(const root_set *set, int side)
{
    slong count = 0;
    for (slong i = 0; i < set->count; i++)
        if (root_side(&set->roots[i]) == side)
            count += set->roots[i].multiplicity * (root_is_real(&set->roots[i]) ? 1 : 2);
    return count;
}

static void estimates_add_root(root_estimates *s, const root *r)
{
    *APPEND(s->points, s->count) = root_to_complex(r);
    if (!root_is_real(r))
        *APPEND(s->points, s->count) = conj(root_to_complex(r));
}

void estimates_add_roots(root_estimates *s, const root_set *set)
{
    for (slong i = 0; i < set->count; i++)
        estimates_add_root(s, &set->roots[i]);
}

void estimates_add_repeated_roots(root_estimates *s, const root_set *set)
{
    for (slong i = 0; i < set->count; i++)
        for (slong k = 0; k < set->roots[i].multiplicity; k++)
            estimates_add_root(s, &set->roots[i]);
}

/* Keeps exact any part of the root that is exactly zero. */
static void adopt(root *r, acb_t next)
{
    if (!arb_is_zero(acb_realref(r->value)))
        arb_swap(acb_realref(r->value), acb_realref(next));
    if (!arb_is_zero(acb_imagref(r->value)))
        arb_swap(acb_imagref(r->value), acb_imagref(next));
}

/* From z, the root to `bits` bits. p'/p is the sum of 1/(z - r) over all roots r, and the others
 * are outside the home disc. So the root is z - p/(p' - pull p), with a bound on their pull. */
static void newton_step(root_set *set, root *r, slong bits)
{
    const fmpz_poly_struct *p = set->factors + r->factor;
    LOCAL_VECTOR(acb, z, 4);
    acb_ptr value = z + 1, slope = z + 2, pull = z + 3;
    LOCAL(mag, room);
    LOCAL(mag, bound);
    acb_set_round(z, r->value, bits + 4);
    acb_get_mid(z, z);
    horner_accurately(slope, set->slopes + r->factor, z, bits + 16, &r->lost_bits);
    horner(value, p, z, 2 * bits + r->lost_bits + 64);

    acb_sub(pull, z, r->home.centre, 64);
    acb_get_mag(room, pull);
    mag_sub_lower(room, r->home.radius, room);
    mag_set_ui(bound, (ulong)fmpz_poly_degree(p) - 1);
    mag_div(bound, bound, room);
    acb_zero(pull);
    acb_add_error_mag(pull, bound);

    acb_submul(slope, pull, value, bits + 32);
    acb_div(value, value, slope, bits + 32);
    acb_sub(z, z, value, 2 * bits + 32);
    adopt(r, z);
}

void root_refine(root_set *set, slong index, slong bits)
{
    root *r = &set->roots[index];
    while (acb_rel_accuracy_bits(r->value) < bits) {
        /* A step doubles the bits beyond those that the root shares with its neighbours. */
        const double shared = log2(cabs(root_to_complex(r))) +
                              log2((double)set->factors[r->factor].length) -
                              mag_get_d_log2_approx(r->home.radius);
        const slong half = (bits + (slong)shared) / 2 + 10;
        if (half < bits)
            root_refine(set, index, half);
        newton_step(set, r, FLINT_MIN(acb_rel_accuracy_bits(r->value), half));
    }
}

bool root_satisfies(root_set *set, slong index, const fmpz_poly_t p)
{
    if (fmpz_poly_is_zero(p))
        return true;
    const fmpz_poly_struct *factor = set->factors + set->roots[index].factor;
    LOCAL(fmpz_poly, shared);
    LOCAL(fmpz_poly, rest);
    LOCAL(acb, value);
    dense_gcd(shared, factor, p);
    fmpz_poly_div(rest, factor, shared);
    /* The root belongs to exactly one of the two, so the other is seen to be nonzero in the end. */
    bool satisfies = false;
    for (slong bits = 48; !satisfies; bits *= 2) {
        root_refine(set, index, bits);
        horner(value, shared, set->roots[index].value, bits + 64);
        if (!acb_contains_zero(value))
            break;
        horner(value, rest, set->roots[index].value, bits + 64);
        satisfies = !acb_contains_zero(value);
    }
    return satisfies;
}

static bool part_is_settled(const arb_t part)
{
    return arb_is_zero(part) || arb_rel_accuracy_bits(part) >= PART_BITS;
}

static void settle_parts(root_set *set, slong index)
{
    const root *r = &set->roots[index];
    for (slong bits = 96;
         !part_is_settled(acb_realref(r->value)) || !part_is_settled(acb_imagref(r->value));
         bits *= 2)
        root_refine(set, index, bits);
}

/* Adds the roots of a squarefree factor. If it is `symmetric` about the imaginary axis it may have
 * roots there, and otherwise it has none.
 *
 * The mirror image of a root in an axis of symmetry is a root. The balls are far narrower than
 * the gaps between them, so a ball that meets such an axis holds its own mirror image. */
static msd_status add_isolated(root_set *set, const fmpz_poly_t factor, slong multiplicity,
                               bool symmetric, const root_estimates *guesses, msd_error *error)
{
    const slong n = fmpz_poly_degree(factor);
    if (n < 1)
        return MSD_OK;
    if (n > LIMIT_ROOT_DEGREE)
        return FAIL(error, MSD_LIMIT, "%ld distinct roots are past the limit of %d", n,
                    LIMIT_ROOT_DEGREE);
    LOCAL_VECTOR(acb, values, n);
    AUTO_FREE disc *homes = NEW(disc, n);
    for (slong i = 0; i < n; i++) {
        acb_init(homes[i].centre);
        mag_init(homes[i].radius);
    }
    const msd_status status =
        isolate_roots(values, homes, factor, guesses, SEPARATION_BITS, set->progress, error);
    add_factor(set, factor);
    for (slong i = 0; i < n; i++) {
        if (arb_contains_zero(acb_imagref(values + i)))
            arb_zero(acb_imagref(values + i));
        if (symmetric && arb_contains_zero(acb_realref(values + i)))
            arb_zero(acb_realref(values + i));
        if (!status && arb_is_nonnegative(acb_imagref(values + i))) {
            root_assign(add_root(set, multiplicity), values + i, homes + i);
            settle_parts(set, set->count - 1);
        }
        acb_clear(homes[i].centre);
        mag_clear(homes[i].radius);
    }
    return status;
}

/* Roots on the imaginary axis are all in gcd(p(s), p(-s)). */
static msd_status add_by_symmetry(root_set *set, const fmpz_poly_t factor, slong multiplicity,
                                  const root_estimates *guesses, msd_error *error)
{
    LOCAL(fmpz_poly, symmetric);
    LOCAL(fmpz_poly, rest);
    fmpz_poly_set(rest, factor);
    for (slong k = 1; k < rest->length; k += 2)
        fmpz_neg(rest->coeffs + k, rest->coeffs + k);
    dense_gcd(symmetric, factor, rest);
    fmpz_poly_div(rest, factor, symmetric);
    TRY(add_isolated(set, symmetric, multiplicity, true, guesses, error));
    return add_isolated(set, rest, multiplicity, false, guesses, error);
}

/* Adds the roots of `shared`, a divisor of factor f of the known set. */
static msd_status add_known(root_set *set, const fmpz_poly_t shared, slong multiplicity,
                            const root_set *known, slong f, msd_error *error)
{
    bool whole = shared->length == known->factors[f].length;
    root_estimates guesses = {0};
    if (whole)
        add_factor(set, shared);
    for (slong i = 0; i < known->count; i++) {
        const root *r = &known->roots[i];
        if (r->factor == f && whole)
            root_assign(add_root(set, multiplicity), r->value, &r->home);
        else if (r->factor == f)
            estimates_add_root(&guesses, r);
    }
    msd_status status =
        whole ? MSD_OK : add_by_symmetry(set, shared, multiplicity, &guesses, error);
    memory_free(guesses.points);
    return status;
}

static msd_status add_squarefree(root_set *set, fmpz_poly_t factor, slong multiplicity,
                                 const root_set *known, const root_estimates *guesses,
                                 msd_error *error)
{
    LOCAL(fmpz_poly, shared);
    msd_status status = MSD_OK;
    for (slong f = 0; known && f < known->factor_count && !status; f++) {
        if (fmpz_poly_equal(factor, known->factors + f))
            fmpz_poly_set(shared, factor);
        else
            dense_gcd(shared, factor, known->factors + f);
        if (shared->length > 1) {
            fmpz_poly_div(factor, factor, shared);
            status = add_known(set, shared, multiplicity, known, f, error);
        }
    }
    return status ? status : add_by_symmetry(set, factor, multiplicity, guesses, error);
}

static int by_modulus(const void *left, const void *right)
{
    const root *a = left, *b = right;
    double complex x = root_to_complex(a), y = root_to_complex(b);
    if (cabs(x) != cabs(y))
        return cabs(x) < cabs(y) ? -1 : 1;
    return arf_cmp(arb_midref(acb_realref(a->value)), arb_midref(acb_realref(b->value)));
}

/* log2 of max |a_k/a_end|^(1/distance), which is within a factor of 2n of the extreme root. */
static double extreme_root_exponent(const fmpz_poly_t p, slong end)
{
    double most = -INFINITY, reference = (double)fmpz_bits(p->coeffs + end);
    for (slong k = 0; k < p->length; k++)
        if (k != end && !fmpz_is_zero(p->coeffs + k))
            most = fmax(most, ((double)fmpz_bits(p->coeffs + k) - reference) /
                                  (double)FLINT_ABS(k - end));
    return most;
}

msd_status roots_find(root_set *set, const fmpz_poly_t p, const root_set *known,
                      const root_estimates *guesses, msd_error *error)
{
    enum { LARGEST_EXPONENT = 1005 };
    if (p->length < 2)
        return MSD_OK;
    LOCAL(fmpz_poly, rest);
    LOCAL(fmpz_poly, common);
    fmpz_poly_factor_t parts;
    fmpz_poly_factor_init(parts);
    slong zeros = 0;
    while (fmpz_is_zero(p->coeffs + zeros))
        zeros++;
    if (zeros) {
        fmpz_poly_set_coeff_si(common, 1, 1);
        add_factor(set, common);
        add_root(set, zeros);
    }
    fmpz_poly_shift_right(rest, p, zeros);
    fmpz_poly_primitive_part(rest, rest);

    msd_status status = MSD_OK;
    if (extreme_root_exponent(rest, 0) > LARGEST_EXPONENT ||
        extreme_root_exponent(rest, rest->length - 1) > LARGEST_EXPONENT) {
        status = FAIL(error, MSD_LIMIT, "a root's size is outside the limit of 1e-300 to 1e300");
    } else if (rest->length > 1) {
        squarefree_factors(parts, rest);
    }
    for (slong i = 0; i < parts->num && !status; i++)
        status = add_squarefree(set, parts->p + i, parts->exp[i], known, guesses, error);
    set->progress = NULL;
    if (status)
        roots_clear(set);
    if (set->count)
        qsort(set->roots, (size_t)set->count, sizeof *set->roots, by_modulus);
    fmpz_poly_factor_clear(parts);
    return status;
}
