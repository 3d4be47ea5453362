#include "algebra/coprime.h"

#include "algebra/monomial.h"
#include "algebra/ratfn.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/threads.h"

/* The terms are shared out in slices, each of which has an image of its own. */
typedef struct {
    nmod_poly_struct *images;
    slong slices;
    const fmpz_mpoly_struct *p;
    uint64_t seed;
    const ring *ring;
} imaging;

static void image_of_slice(void *data, slong slice)
{
    const imaging *job = data;
    const fmpz_mpoly_struct *p = job->p;
    const ring *r = job->ring;
    nmod_poly_struct *image = job->images + slice;
    const nmod_t mod = image->mod;
    AUTO_FREE monomial_factor *factors = NEW(monomial_factor, r->count);
    /* prefix[k] is the product of the first k factors; sorted terms share most of them. */
    AUTO_FREE monomial_factor *previous = NEW(monomial_factor, r->count);
    AUTO_FREE ulong *prefix = NEW(ulong, r->count + 1);
    slong previous_count = 0;
    prefix[0] = 1;
    AUTO_FREE ulong *values = NEW(ulong, r->count);
    for (slong v = 0; v < r->count; v++) {
        uint64_t state = job->seed + 7919 * (uint64_t)v;
        values[v] = v ? random_next(&state) >> 3 : 1;
    }
    const slong end = p->length * (slice + 1) / job->slices;
    /* Terms with one power of s are next to each other. */
    slong last_power = -1;
    ulong sum = 0;
    for (slong i = p->length * slice / job->slices; i < end; i++) {
        slong count = monomial_factors(factors, p, i, r), k = 0;
        while (k < count && k < previous_count && factors[k].variable == previous[k].variable &&
               factors[k].exponent == previous[k].exponent)
            k++;
        for (; k < count; k++) {
            ulong value = values[factors[k].variable];
            if (factors[k].exponent > 1 && value > 1)
                value = nmod_pow_ui(value, factors[k].exponent, mod);
            prefix[k + 1] = nmod_mul(prefix[k], value, mod);
            previous[k] = factors[k];
        }
        previous_count = count;
        slong power = count && factors[0].variable == 0 ? (slong)factors[0].exponent : 0;
        const ulong term = fmpz_is_one(p->coeffs + i)
                               ? prefix[count]
                               : nmod_mul(prefix[count], fmpz_fdiv_ui(p->coeffs + i, mod.n), mod);
        sum = nmod_add(power == last_power ? sum : 0, term, mod);
        last_power = power;
        nmod_poly_set_coeff_ui(image, power, sum);
    }
}

void poly_random_image(nmod_poly_t image, const fmpz_mpoly_t p, uint64_t seed, const ring *r)
{
    enum { TERMS_PER_SLICE = 20000 };
    const slong slices = p->length / TERMS_PER_SLICE + 1;
    imaging job = {NEW(nmod_poly_struct, slices), slices, p, seed, r};
    for (slong i = 0; i < slices; i++)
        nmod_poly_init_preinv(job.images + i, image->mod.n, image->mod.ninv);
    work_on_each(image_of_slice, &job, slices, slices > 1);
    nmod_poly_zero(image);
    for (slong i = 0; i < slices; i++) {
        nmod_poly_add(image, image, job.images + i);
        nmod_poly_clear(job.images + i);
    }
    memory_free(job.images);
}

/* Whether the highest or the lowest power of s has a coefficient of one term. A factor of `p`
 * that is free of s is then a monomial. */
static bool has_monomial_coefficient(const fmpz_mpoly_t p, const ring *r)
{
    slong last = p->length - 1;
    return last == 0 || poly_degree(p, r) != fmpz_mpoly_get_term_var_exp_si(p, 1, 0, r->ctx) ||
           fmpz_mpoly_get_term_var_exp_si(p, last, 0, r->ctx) !=
               fmpz_mpoly_get_term_var_exp_si(p, last - 1, 0, r->ctx);
}

static bool share_a_symbol(const fmpz_mpoly_t a, const fmpz_mpoly_t b, const ring *r)
{
    LOCAL_POLY(in_a, r);
    LOCAL_POLY(in_b, r);
    fmpz_mpoly_term_content(in_a, a, r->ctx);
    bool shared = !fmpz_mpoly_is_fmpz(in_a, r->ctx);
    if (shared) {
        fmpz_mpoly_term_content(in_b, b, r->ctx);
        poly_gcd(in_a, in_a, in_b, r);
        shared = !fmpz_mpoly_is_fmpz(in_a, r->ctx);
    }
    return shared;
}

/* A common factor survives in the images as long as `a` keeps its degree. Clears both. */
static bool images_coprime(nmod_poly_t a, nmod_poly_t b, slong degree_of_a)
{
    bool coprime = nmod_poly_degree(a) == degree_of_a;
    if (coprime) {
        nmod_poly_gcd(a, a, b);
        coprime = nmod_poly_degree(a) == 0;
    }
    nmod_poly_clear(a);
    nmod_poly_clear(b);
    return coprime;
}

bool polys_surely_coprime(const fmpz_mpoly_t a, const fmpz_mpoly_t b, const ring *r)
{
    if (r->count > 1 && (!(has_monomial_coefficient(a, r) || has_monomial_coefficient(b, r)) ||
                         share_a_symbol(a, b, r)))
        return false;
    nmod_poly_t image_a, image_b;
    nmod_poly_init(image_a, PROBE_PRIME);
    nmod_poly_init(image_b, PROBE_PRIME);
    poly_random_image(image_a, a, 1, r);
    poly_random_image(image_b, b, 1, r);
    return images_coprime(image_a, image_b, poly_degree(a, r));
}

void dense_gcd(fmpz_poly_t g, const fmpz_poly_t a, const fmpz_poly_t b)
{
    nmod_poly_t image_a, image_b;
    nmod_poly_init(image_a, PROBE_PRIME);
    nmod_poly_init(image_b, PROBE_PRIME);
    fmpz_poly_get_nmod_poly(image_a, a);
    fmpz_poly_get_nmod_poly(image_b, b);
    if (images_coprime(image_a, image_b, fmpz_poly_degree(a))) {
        fmpz_poly_one(g);
    } else {
        fmpz_poly_gcd(g, a, b);
        fmpz_poly_primitive_part(g, g);
    }
}

slong dense_distinct_roots(const fmpz_poly_t p)
{
    nmod_poly_t image, repeated;
    nmod_poly_init(image, PROBE_PRIME);
    nmod_poly_init(repeated, PROBE_PRIME);
    fmpz_poly_get_nmod_poly(image, p);
    nmod_poly_derivative(repeated, image);
    nmod_poly_gcd(repeated, image, repeated);
    slong count = nmod_poly_degree(image) - nmod_poly_degree(repeated);
    nmod_poly_clear(image);
    nmod_poly_clear(repeated);
    return count;
}
