/* With nodes z_i and Weierstrass weights W_i = p(z_i)/(lc prod (z_i - z_j)), the roots of p are
 * those of the secular function 1 + sum W_i/(x - z_i). Only p(z_i) needs many digits: near the
 * roots the secular form is well conditioned, so Aberth's iteration runs on it in long doubles.
 * Each pass moves the nodes and recomputes the weights, until Rouché's theorem certifies them.
 * A pass costs O(n^2).
 * See Bini and Robol, J. Comput. Appl. Math. 272 (2014). */
#include "algebra/isolate.h"

#include "algebra/horner.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/threads.h"
#include "numeric/ldcomplex.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define CLOSE_MISS 1e-6   /* estimates this close may be of one root */
#define CROWDED_MISS 1e-3 /* ranks such an estimate behind the clear ones */

enum { BATCH = 32 };

static ldcomplex point_from_ball(const acb_t z)
{
    return (ldcomplex){float_to_long_double(arb_midref(acb_realref(z))),
                       float_to_long_double(arb_midref(acb_imagref(z)))};
}

static void ball_from_point(acb_t z, ldcomplex a)
{
    acb_zero(z);
    float_from_long_double(arb_midref(acb_realref(z)), a.re);
    float_from_long_double(arb_midref(acb_imagref(z)), a.im);
}

typedef struct {
    acb_t z, value;      /* the node, and p there */
    ldcomplex high, low; /* z to twice the working precision */
    ldcomplex weight, offset;
    long double weight_bound, crowding;
    long double nearest; /* at most the distance to any other node, or to zero */
    bool stale, coincides, moving;
} node;

typedef struct {
    const fmpz_poly_struct *p;
    slong n;
    node *nodes;
    uint64_t random;
} solver;

/* Bounds the relative error of a weight. */
static long double weight_error(const solver *s)
{
    return 16 * (long double)(s->n + 4) * LDBL_EPSILON + 0x1p-60L;
}

static void node_move(node *a, ldcomplex step)
{
    LOCAL(acb, work);
    ball_from_point(work, step);
    acb_add(a->z, a->z, work, ARF_PREC_EXACT);
    a->high = point_from_ball(a->z);
    ball_from_point(work, a->high);
    acb_sub(work, a->z, work, 128);
    a->low = point_from_ball(work);
    a->stale = true;
}

static ldcomplex close_difference(const node *a, const node *b)
{
    LOCAL(acb, exact);
    acb_sub(exact, a->z, b->z, 128);
    ldcomplex d = point_from_ball(exact);
    return d;
}

/* a - b, right to a few units in the last place however close they are. */
static inline ldcomplex difference(const node *a, const node *b)
{
    ldcomplex d = plus(minus(a->high, b->high), minus(a->low, b->low));
    return larger_part(d) > 0x1p-40L * larger_part(a->high) ? d : close_difference(a, b);
}

static bool are_conjugates(const node *a, const node *b)
{
    LOCAL(acb, mirror);
    acb_conj(mirror, a->z);
    return acb_equal(mirror, b->z);
}

/* Neighbours cancel about as many bits, so a batch of them shares its guess at that. */
static void evaluate_stale_nodes(void *state, slong batch)
{
    const solver *s = state;
    slong lost_bits = 0;
    for (slong i = batch * BATCH; i < FLINT_MIN(s->n, (batch + 1) * BATCH); i++) {
        node *a = &s->nodes[i];
        if (!a->stale)
            continue;
        a->stale = false;
        /* Seeds list conjugates side by side. */
        if (i % BATCH && are_conjugates(a - 1, a))
            acb_conj(a->value, a[-1].value);
        else
            horner_accurately(a->value, s->p, a->z, 64, &lost_bits);
    }
}

static void compute_weight(void *state, slong i)
{
    const solver *s = state;
    node *a = &s->nodes[i];
    a->coincides = false;
    ldcomplex product = {1, 0};
    slong exponent = 0;
    for (slong j = 0; j < s->n; j++) {
        if (j == i)
            continue;
        product = times(product, difference(a, &s->nodes[j]));
        long double size = larger_part(product);
        if (size > 0x1p200L || size < 0x1p-200L) {
            if ((a->coincides = !(size > 0 && size < HUGE_VALL)))
                return;
            int shift = ilogbl(size);
            product = (ldcomplex){scalbnl(product.re, -shift), scalbnl(product.im, -shift)};
            exponent += shift;
        }
    }
    LOCAL(acb, weight);
    ball_from_point(weight, product);
    acb_mul_2exp_si(weight, weight, exponent);
    acb_mul_fmpz(weight, weight, fmpz_poly_lead(s->p), 128);
    acb_div(weight, a->value, weight, 128);
    a->weight = point_from_ball(weight);
    a->weight_bound = hypotl(a->weight.re, a->weight.im) * (1 + weight_error(s));
    if (!acb_is_zero(weight))
        a->weight_bound += LDBL_MIN / LDBL_EPSILON;
}

/* Sets crowding = sum |W_j|/(|z_i - z_j| - 2|W_i|). Below 1/2 it proves that the disc of radius
 * 2|W_i| round z_i holds one root, within 2|W_i| crowding of z_i - W_i. As every
 * other root is then close to its own node, none lies within half the way to the nearest. */
static void measure_crowding(void *state, slong i)
{
    const solver *s = state;
    node *a = &s->nodes[i];
    long double nearest = larger_part(a->high), sum = 0;
    for (slong j = 0; j < s->n; j++) {
        if (j == i)
            continue;
        long double distance = larger_part(difference(a, &s->nodes[j])) * (1 - 0x1p-30L);
        long double room = distance - 2 * a->weight_bound;
        sum += room > distance / 2 ? s->nodes[j].weight_bound / room : HUGE_VALL;
        nearest = distance < nearest ? distance : nearest;
    }
    a->crowding = sum * (1 + 0x1p-30L);
    a->nearest = nearest;
}

/* One step for node i; false once rounding hides any further progress. */
static bool aberth_step(solver *s, slong i)
{
    node *a = &s->nodes[i];
    ldcomplex rest = {1, 0}, slope = {0, 0}, repulsion = {0, 0};
    long double noise = 1;
    for (slong j = 0; j < s->n; j++) {
        const node *b = &s->nodes[j];
        if (j == i)
            continue;
        ldcomplex gap = plus(difference(a, b), a->offset), inverse = reciprocal(gap);
        ldcomplex term = times(b->weight, inverse);
        rest = plus(rest, term);
        slope = minus(slope, times(term, inverse));
        noise += larger_part(term);
        if (b->offset.re != 0 || b->offset.im != 0)
            repulsion = plus(repulsion, minus(inverse, reciprocal(minus(gap, b->offset))));
    }
    /* The secular function times x - z_i, which removes its pole at the node. */
    ldcomplex f = plus(times(a->offset, rest), a->weight);
    ldcomplex derivative = plus(rest, times(a->offset, slope));
    ldcomplex step = times(f, reciprocal(plus(derivative, times(f, repulsion))));
    noise = weight_error(s) * (noise * larger_part(a->offset) + a->weight_bound);
    if (larger_part(f) <= noise || !isfinite(step.re) || !isfinite(step.im))
        return false;
    a->offset = minus(a->offset, step);
    return larger_part(step) > 0x1p-50L * larger_part(a->offset);
}

static ldcomplex random_direction(solver *s, long double length)
{
    double angle = 2 * PI * random_uniform(&s->random);
    return (ldcomplex){length * cos(angle), length * sin(angle)};
}

static void iterate(solver *s)
{
    enum { MOST_SWEEPS = 40 };
    bool *active = NEW(bool, s->n), any = true;
    for (slong i = 0; i < s->n; i++) {
        node *a = &s->nodes[i];
        active[i] = a->moving;
        a->offset = (ldcomplex){0, 0};
        /* Without a nudge, real nodes could never become a complex pair, nor the reverse. */
        if (a->moving)
            a->offset = random_direction(s, 0x1p-20L * fminl(a->weight_bound, modulus(a->high)));
    }
    for (int sweep = 0; sweep < MOST_SWEEPS && any; sweep++) {
        any = false;
        for (slong i = 0; i < s->n; i++)
            if (active[i])
                any |= active[i] = aberth_step(s, i);
    }
    for (slong i = 0; i < s->n; i++)
        if (s->nodes[i].moving)
            node_move(&s->nodes[i], s->nodes[i].offset);
    memory_free(active);
}

static double log_coefficient(const fmpz_poly_t p, slong k)
{
    slong exponent;
    double fraction = fabs(fmpz_get_d_2exp(&exponent, p->coeffs + k));
    return fraction ? log2(fraction) + (double)exponent : -INFINITY;
}

/* Circles whose radii are the slopes of the Newton polygon, where the roots' moduli cluster. */
static void place_on_circles(ldcomplex *start, const fmpz_poly_t p)
{
    const slong n = fmpz_poly_degree(p);
    for (slong low = 0, high; low < n; low = high) {
        double best = -INFINITY;
        high = n;
        for (slong k = low + 1; k <= n; k++) {
            double slope = (log_coefficient(p, k) - log_coefficient(p, low)) / (double)(k - low);
            if (slope >= best) {
                best = slope;
                high = k;
            }
        }
        for (slong k = low; k < high; k++) {
            double angle =
                2 * PI * (double)(k - low) / (double)(high - low) + 2.4 * (double)low + 0.7;
            start[k] = (ldcomplex){exp2l(-best) * cos(angle), exp2l(-best) * sin(angle)};
        }
    }
}

typedef struct {
    ldcomplex at;
    double miss;
} ranked_seed;

static int by_miss(const void *left, const void *right)
{
    const ranked_seed *a = left, *b = right;
    return (a->miss > b->miss) - (a->miss < b->miss);
}

/* Sorts by the relative length of a Newton step, so that seeds of other factors come last, and
 * puts repeats of a seed behind them. */
static void rank_estimates(ranked_seed *ranked, slong count, solver *s)
{
    LOCAL(fmpz_poly, derivative);
    LOCAL(acb, z);
    LOCAL(acb, value);
    LOCAL(acb, slope);
    fmpz_poly_derivative(derivative, s->p);
    slong lost_bits = 0;
    for (slong i = 0; i < count; i++) {
        ball_from_point(z, ranked[i].at);
        horner_accurately(value, s->p, z, 8, &lost_bits);
        horner_accurately(slope, derivative, z, 8, &lost_bits);
        acb_mul(slope, slope, z, 64);
        acb_div(value, value, slope, 64);
        ranked[i].miss = acb_is_finite(value) ? (double)modulus(point_from_ball(value)) : INFINITY;
    }
    qsort(ranked, (size_t)count, sizeof *ranked, by_miss);
    for (slong i = 0; i < count; i++)
        for (slong j = 0; j < i; j++)
            if (larger_part(minus(ranked[i].at, ranked[j].at)) <=
                8 * fmin(ranked[i].miss, CLOSE_MISS) * larger_part(ranked[i].at))
                ranked[i].miss += CROWDED_MISS;
    qsort(ranked, (size_t)count, sizeof *ranked, by_miss);
}

static void place_nodes(solver *s, const root_estimates *guesses)
{
    AUTO_FREE ldcomplex *start = NEW(ldcomplex, s->n);
    AUTO_FREE ranked_seed *ranked = NEW(ranked_seed, guesses ? guesses->count : 0);
    slong count = 0;
    for (slong i = 0; guesses && i < guesses->count; i++) {
        double complex z = guesses->points[i];
        if (isnormal(cabs(z)))
            ranked[count++].at = (ldcomplex){creal(z), cimag(z)};
    }
    if (count > s->n)
        rank_estimates(ranked, count, s);
    if (count < s->n)
        place_on_circles(start, s->p);
    for (slong i = 0; i < s->n; i++)
        node_move(&s->nodes[i], i < count ? ranked[i].at : start[i]);
}

static void magnitude_from_long_double(mag_t m, long double x)
{
    LOCAL(arf, exact);
    float_from_long_double(exact, x * (1 + 0x1p-30L));
    arf_get_mag(m, exact);
}

static void export_root(acb_t value, disc *home, const solver *s, const node *a)
{
    LOCAL(mag, radius);
    ball_from_point(value, a->weight);
    acb_sub(value, a->z, value, ARF_PREC_EXACT);
    magnitude_from_long_double(radius, a->weight_bound * (2 * a->crowding + weight_error(s)));
    acb_add_error_mag(value, radius);
    acb_set(home->centre, a->z);
    magnitude_from_long_double(home->radius, 0.49L * a->nearest);
}

msd_status isolate_roots(acb_ptr values, disc *homes, const fmpz_poly_t p,
                         const root_estimates *guesses, slong bits, progress_monitor *progress,
                         msd_error *error)
{
    enum { MOST_PASSES = 600 };
    solver s = {.p = p, .n = fmpz_poly_degree(p)};
    s.nodes = NEW(node, s.n);
    for (slong i = 0; i < s.n; i++) {
        acb_init(s.nodes[i].z);
        acb_init(s.nodes[i].value);
    }
    place_nodes(&s, guesses);

    bool certified = false;
    msd_status status = MSD_OK;
    for (int pass = 0; pass < MOST_PASSES && !certified; pass++) {
        if (s.n >= WORTH_WATCHING &&
            (status = progress_report(progress, "finding roots", NAN, error)))
            break;
        work_on_each(evaluate_stale_nodes, &s, (s.n + BATCH - 1) / BATCH, s.n >= THREADED_DEGREE);
        work_on_each(compute_weight, &s, s.n, s.n >= THREADED_DEGREE);
        bool distinct = true;
        FOR_EACH (node, a, s.nodes, s.n)
            if (a->coincides) {
                distinct = false;
                node_move(a, random_direction(&s, 0x1p-48L * modulus(a->high)));
            }
        if (!distinct)
            continue;
        work_on_each(measure_crowding, &s, s.n, s.n >= THREADED_DEGREE);
        certified = true;
        FOR_EACH (node, a, s.nodes, s.n) {
            a->moving = !(a->weight_bound <= ldexpl(a->nearest, (int)-bits));
            certified &= !a->moving && a->crowding < 0.25L;
        }
        if (!certified)
            iterate(&s);
    }
    for (slong i = 0; i < s.n; i++) {
        if (certified)
            export_root(values + i, homes + i, &s, &s.nodes[i]);
        acb_clear(s.nodes[i].z);
        acb_clear(s.nodes[i].value);
    }
    memory_free(s.nodes);
    if (!status && !certified)
        return FAIL(error, MSD_LIMIT,
                    "two roots are closer than the limit of 1e-2000 of their size");
    return status;
}
