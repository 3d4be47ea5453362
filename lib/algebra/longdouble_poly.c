#include "algebra/longdouble_poly.h"

#include "base/memory.h"
#include "base/number.h"

#include <float.h>

#define LAST_STEP 1e-10L /* the next step squares it, to below a long double */

/* The monomials form a tree, in which each has a list of those that extend it. */
typedef struct {
    int first_child, next_sibling;
} monomial_links;

static int extend_monomial(ld_formula *f, monomial_links **links, int earlier, int symbol)
{
    int child = (*links)[earlier].first_child;
    while (child && f->monomials[child].symbol != symbol)
        child = (*links)[child].next_sibling;
    if (child)
        return child;
    slong count = child = (int)f->monomial_count;
    *APPEND(f->monomials, f->monomial_count) = (ld_monomial){earlier, symbol};
    const int sibling = (*links)[earlier].first_child;
    *APPEND(*links, count) = (monomial_links){0, sibling};
    return (*links)[earlier].first_child = child;
}

/* By rising degree, so that no product waits for the one just before it. */
static void sort_monomials(ld_formula *f, slong highest)
{
    AUTO_FREE int *degrees = NEW(int, f->monomial_count), *places = NEW(int, f->monomial_count),
                  *next = NEW(int, highest + 3);
    ld_monomial *sorted = NEW(ld_monomial, f->monomial_count);
    for (slong k = 0; k < f->monomial_count; k++)
        next[1 + (degrees[k] = k ? degrees[f->monomials[k].earlier] + 1 : 0)]++;
    for (slong d = 0; d < highest; d++)
        next[d + 1] += next[d];
    for (slong k = 0; k < f->monomial_count; k++) {
        places[k] = next[degrees[k]]++;
        sorted[places[k]] = (ld_monomial){places[f->monomials[k].earlier], f->monomials[k].symbol};
    }
    FOR_EACH (ld_term, t, f->terms, f->count)
        for (int half = 0; half < 2; half++)
            t->monomials[half] = places[t->monomials[half]];
    memory_free(f->monomials);
    f->monomials = sorted;
}

/* The first variable of the second half of those that occur. */
static int middle_symbol(const fmpz_mpoly_t p, const ring *r)
{
    AUTO_FREE slong *degrees = NEW(slong, r->count);
    fmpz_mpoly_degrees_si(degrees, p, r->ctx);
    int used = 0, middle = 1;
    for (int v = 1; v < r->count; v++)
        used += degrees[v] > 0;
    for (int left = used / 2; left > 0; middle++)
        left -= degrees[middle] > 0;
    return middle;
}

bool ld_formula_init(ld_formula *f, const fmpz_mpoly_t p, slong shift, const ring *r)
{
    slong total_degree = fmpz_mpoly_total_degree_si(p, r->ctx), link_count = 0;
    *f = (ld_formula){.degree = FLINT_MAX(poly_degree(p, r) - shift, 0)};
    if (f->degree > LD_MOST_DEGREE || p->length > LD_MOST_TERMS || total_degree > 100)
        return false;
    f->count = p->length;
    f->terms = NEW(ld_term, f->count);
    f->rounding = LDBL_EPSILON * (long double)(2 + total_degree);
    AUTO_FREE monomial_links *links = NULL;
    AUTO_FREE slong *exponents = NEW(slong, r->count);
    (void)APPEND(links, link_count);
    (void)APPEND(f->monomials, f->monomial_count);
    const int middle = middle_symbol(p, r);
    LOCAL(arf, exact);
    for (slong i = 0; i < f->count; i++) {
        ld_term *t = &f->terms[i];
        arf_set_fmpz(exact, p->coeffs + i);
        fmpz_mpoly_get_term_exp_si(exponents, p, i, r->ctx);
        *t = (ld_term){float_to_long_double(exact), .power = (int)(*exponents - shift)};
        for (int v = 1; v < r->count; v++) {
            int *monomial = &t->monomials[v >= middle];
            for (slong e = 0; e < exponents[v]; e++)
                *monomial = extend_monomial(f, &links, *monomial, v);
        }
    }
    for (slong i = f->count - 1; i >= 0; i--) {
        ld_term *t = &f->terms[i];
        const bool shares =
            i + 1 < f->count && t[1].power == t->power && t[1].monomials[0] == t->monomials[0];
        t->siblings = shares ? t[1].siblings + 1 : 1;
    }
    sort_monomials(f, total_degree);
    return true;
}

void ld_formula_clear(ld_formula *f)
{
    FREE_ALL(f->terms, f->monomials);
}

void ld_formula_substitute(ld_poly *p, const ld_formula *f, const long double *symbols)
{
    enum { FEW = 512 };
    long double few[FEW];
    AUTO_FREE long double *many =
        f->monomial_count > FEW ? NEW(long double, f->monomial_count) : NULL;
    long double *products = many ? many : few;
    *products = 1;
    for (slong k = 1; k < f->monomial_count; k++)
        products[k] = products[f->monomials[k].earlier] * symbols[f->monomials[k].symbol];
    p->degree = f->degree;
    for (slong k = 0; k <= f->degree; k++)
        p->a[k] = p->error[k] = 0;
    for (const ld_term *t = f->terms, *end = t + f->count; t < end;) {
        const int power = t->power;
        long double sum = 0, sizes = 0, sums = 0;
        while (t < end && t->power == power) {
            const long double *shared = &products[t->monomials[0]];
            const int count = t->siblings;
            long double part = 0, size = 0;
            for (const ld_term *last = t + count; t < last; t++) {
                const long double value = t->coefficient * products[t->monomials[1]];
                part += value;
                size += fabsl(value);
            }
            sum += part * *shared;
            size *= fabsl(*shared);
            sizes += size;
            /* Each addition rounds by half an epsilon of a partial sum. */
            sums += fabsl(sum) + size * ((double)(count - 1) / 2);
        }
        p->a[power] = sum;
        p->error[power] = sizes * f->rounding + sums * LDBL_EPSILON;
    }
}

static ldcomplex plain_value(const ld_poly *p, ldcomplex z)
{
    ldcomplex value = {p->a[p->degree], 0};
    for (slong k = p->degree - 1; k >= 0; k--) {
        value = times(value, z);
        value.re += p->a[k];
    }
    return value;
}

ldcomplex ld_poly_value(long double *error, const ld_poly *p, ldcomplex z, long double radius)
{
    long double size = modulus(z) + radius, bound = 0, slope = 0, spread = 0;
    for (slong k = p->degree; k >= 0; k--) {
        slope = slope * size + bound;
        bound = bound * size + fabsl(p->a[k]);
        spread = spread * size + p->error[k];
    }
    *error = spread + 2 * (long double)p->degree * LDBL_EPSILON * bound + slope * radius;
    return plain_value(p, z);
}

static ldcomplex node_product(const ld_roots *roots, const ld_poly *p, slong i)
{
    ldcomplex product = {p->a[p->degree], 0};
    for (slong j = 0; j < roots->count; j++)
        if (j != i)
            product = times(product, minus(roots->z[i], roots->z[j]));
    return product;
}

/* The Weierstrass iteration. It converges quadratically, so a small step is the last needed. */
static bool iterate(ld_roots *roots, const ld_poly *p, int most_sweeps)
{
    for (int sweep = 0; sweep < most_sweeps; sweep++) {
        bool settled = true;
        for (slong i = 0; i < roots->count; i++) {
            ldcomplex step =
                times(plain_value(p, roots->z[i]), reciprocal(node_product(roots, p, i)));
            roots->z[i] = minus(roots->z[i], step);
            settled &= larger_part(step) <= LAST_STEP * larger_part(roots->z[i]);
        }
        if (settled)
            return true;
    }
    return false;
}

/* Whether the second half are the conjugates of the first, so that half the work will do. */
static bool is_paired(const ld_roots *roots)
{
    const slong half = roots->count / 2;
    bool paired = roots->count == 2 * half;
    for (slong i = 0; i < half && paired; i++)
        paired = roots->z[i].im > 0 && roots->z[half + i].re == roots->z[i].re &&
                 roots->z[half + i].im == -roots->z[i].im;
    return paired;
}

/* The modulus of node_product for roots in pairs, to the few digits that a radius needs. It is zero
 * where two are so close that doubles would not give those. */
static long double gaps_in_doubles(const ld_roots *roots, const ld_poly *p, slong i)
{
    const double x = (double)roots->z[i].re, y = (double)roots->z[i].im,
                 near = 1e-24 * (x * x + y * y);
    long double product = 4 * y * y;
    for (slong j = 0; j < roots->count / 2; j++) {
        const double across = x - (double)roots->z[j].re, other = (double)roots->z[j].im,
                     above = across * across + (y - other) * (y - other),
                     below = across * across + (y + other) * (y + other);
        product *= j == i ? 1 : above > near ? (long double)above * below : 0;
    }
    return fabsl(p->a[p->degree]) * sqrtl(product);
}

/* As in isolate.c: where every weight is tiny beside the gaps, a root lies within twice it. */
static long double certify(ld_roots *roots, const ld_poly *p, bool by_modulus)
{
    const long double tiny = 1e-6L;
    const slong distinct = is_paired(roots) ? roots->count / 2 : roots->count;
    long double accuracy = 0;
    for (slong i = 0; i < distinct; i++) {
        long double error;
        const long double size = by_modulus ? larger_part(roots->z[i]) : fabsl(roots->z[i].re);
        ldcomplex value = ld_poly_value(&error, p, roots->z[i], 0);
        roots->radius[i] = 2.1L * (modulus(value) + error) /
                           (distinct < roots->count ? gaps_in_doubles(roots, p, i)
                                                    : modulus(node_product(roots, p, i)));
        roots->radius[(i + distinct) % roots->count] = roots->radius[i];
        if (!(roots->radius[i] < tiny * size))
            return INFINITY;
        accuracy = fmaxl(accuracy, roots->radius[i] / size);
        for (slong j = 0; j < roots->count; j++)
            if (j != i && !(roots->radius[i] < tiny * larger_part(minus(roots->z[i], roots->z[j]))))
                return INFINITY;
    }
    for (slong i = 0; i < roots->count; i++)
        if (fabsl(roots->z[i].im) <= roots->radius[i])
            roots->z[i].im = 0;
    return accuracy;
}

/* The iteration on one root of each pair. Doubles bring them near, and one step in long doubles
 * ends it. False if they do not settle so, as when a pair has split. */
static bool iterate_pairs(ld_roots *roots, const ld_poly *p)
{
    enum { MOST_SWEEPS = 12 };
    const double near = 1e-6; /* the next error is its square, and the last one's square too */
    const slong half = roots->count / 2;
    double a[LD_MOST_DEGREE + 1], x[LD_MOST_DEGREE / 2], y[LD_MOST_DEGREE / 2];
    bool settled = false;
    for (slong k = 0; k <= p->degree; k++)
        a[k] = (double)(p->a[k] / p->a[p->degree]);
    for (slong i = 0; i < half; i++) {
        x[i] = (double)roots->z[i].re;
        y[i] = (double)roots->z[i].im;
    }
    for (int sweep = 0; sweep < MOST_SWEEPS && !settled; sweep++) {
        settled = true;
        for (slong i = 0; i < half; i++) {
            /* The value is the remainder by (s - z)(s - z*), which takes real numbers alone. */
            const double twice = 2 * x[i], square = x[i] * x[i] + y[i] * y[i];
            double high = 0, low = 1, below_re = 0, below_im = 2 * y[i];
            for (slong k = p->degree - 1; k > 0; k--) {
                const double next = a[k] - square * high + twice * low;
                high = low;
                low = next;
            }
            const double value_re = a[0] - square * high + x[i] * low, value_im = y[i] * low;
            for (slong j = 0; j < half; j++) {
                const double gap = x[i] - x[j],
                             re = j == i ? 1 : gap * gap + (y[j] - y[i]) * (y[j] + y[i]),
                             im = 2 * gap * y[i], turned = below_re * re - below_im * im;
                below_im = below_re * im + below_im * re;
                below_re = turned;
            }
            const double scale = 1 / (below_re * below_re + below_im * below_im),
                         step_re = (value_re * below_re + value_im * below_im) * scale,
                         step_im = (value_im * below_re - value_re * below_im) * scale;
            x[i] -= step_re;
            y[i] -= step_im;
            settled &= step_re * step_re + step_im * step_im <= near * near * square;
        }
    }
    for (slong i = 0; i < half && settled; i++) {
        roots->z[i] = (ldcomplex){x[i], fabs(y[i])};
        roots->z[half + i] = (ldcomplex){x[i], -fabs(y[i])};
    }
    for (slong i = 0; i < half && settled; i++) {
        const ldcomplex z = minus(
            roots->z[i], times(plain_value(p, roots->z[i]), reciprocal(node_product(roots, p, i))));
        roots->z[i] = z;
        roots->z[half + i] = (ldcomplex){z.re, -z.im};
    }
    return settled;
}

static void arrange_in_pairs(ld_roots *roots)
{
    ld_roots paired = {0};
    const slong half = roots->count / 2;
    for (slong i = 0; i < roots->count; i++)
        if (roots->z[i].im > 0 && paired.count < half) {
            paired.radius[paired.count] = paired.radius[half + paired.count] = roots->radius[i];
            paired.z[paired.count] = roots->z[i];
            paired.z[half + paired.count++] = (ldcomplex){roots->z[i].re, -roots->z[i].im};
        }
    paired.count *= 2;
    if (paired.count == roots->count)
        *roots = paired;
}

static long double find_roots(ld_roots *roots, const ld_poly *p, bool by_modulus)
{
    const slong n = p->degree;
    long double accuracy = INFINITY;
    if (fabsl(p->a[n]) * LD_ACCURACY > p->error[n] && p->a[0] != 0) {
        const bool found = roots->count == n && iterate(roots, p, 12);
        long double size = found || n == 0 ? 0 : powl(fabsl(p->a[0] / p->a[n]), 1.0L / n);
        roots->count = n;
        for (slong i = 0; i < n && !found; i++) {
            double angle = 2 * PI * (double)i / (double)n + 0.4;
            roots->z[i] = (ldcomplex){size * cos(angle), size * sin(angle)};
        }
        accuracy = found || iterate(roots, p, 200) ? certify(roots, p, by_modulus) : INFINITY;
    }
    if (isinf(accuracy))
        roots->count = 0;
    return accuracy;
}

long double ld_find_roots(ld_roots *roots, const ld_poly *p)
{
    return find_roots(roots, p, false);
}

long double ld_find_moduli(ld_roots *roots, const ld_poly *p)
{
    if (roots->count == p->degree && fabsl(p->a[p->degree]) * LD_ACCURACY > p->error[p->degree] &&
        is_paired(roots) && iterate_pairs(roots, p)) {
        const long double accuracy = certify(roots, p, true);
        if (accuracy <= LD_MODULUS_ACCURACY)
            return accuracy;
    }
    const long double accuracy = find_roots(roots, p, true);
    arrange_in_pairs(roots);
    return accuracy;
}
