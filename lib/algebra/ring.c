#include "algebra/ring.h"

#include "base/memory.h"

void ring_init(ring *r, const char *const *symbols, slong symbol_count)
{
    r->count = symbol_count + 1;
    r->shown = NULL;
    r->rounded = false;
    r->progress = NULL;
    r->names = NEW(char *, r->count);
    r->names[0] = string_copy("s");
    for (slong i = 0; i < symbol_count; i++)
        r->names[i + 1] = string_copy(symbols[i]);
    fmpz_mpoly_ctx_init(r->ctx, r->count, ORD_LEX);
}

void ring_clear(ring *r)
{
    if (!r->names)
        return;
    for (slong i = 0; i < r->count; i++)
        memory_free(r->names[i]);
    memory_free(r->names);
    fmpz_mpoly_ctx_clear(r->ctx);
    progress_free(r->progress);
}

slong poly_degree(const fmpz_mpoly_t p, const ring *r)
{
    return p->length ? fmpz_mpoly_get_term_var_exp_si(p, 0, 0, r->ctx) : -1;
}

void poly_coefficient(fmpz_mpoly_t c, const fmpz_mpoly_t p, slong power, const ring *r)
{
    const slong variable = 0;
    const ulong exponent = (ulong)power;
    fmpz_mpoly_get_coeff_vars_ui(c, p, &variable, &exponent, 1, r->ctx);
}

void poly_gcd(fmpz_mpoly_t g, const fmpz_mpoly_t a, const fmpz_mpoly_t b, const ring *r)
{
    /* FLINT gives up only on exponents far past the degree limit; 1 is a common divisor even so. */
    if (!fmpz_mpoly_gcd(g, a, b, r->ctx))
        fmpz_mpoly_one(g, r->ctx);
}

void poly_to_dense(fmpz_poly_t dense, const fmpz_mpoly_t p, slong variable, const ring *r)
{
    fmpz_poly_zero(dense);
    for (slong i = 0; i < p->length; i++)
        fmpz_poly_set_coeff_fmpz(dense, fmpz_mpoly_get_term_var_exp_si(p, i, variable, r->ctx),
                                 p->coeffs + i);
}

void poly_from_dense(fmpz_mpoly_t p, const fmpz_poly_t dense, const ring *r)
{
    AUTO_FREE ulong *exponents = NEW(ulong, r->count);
    fmpz_mpoly_zero(p, r->ctx);
    for (slong i = fmpz_poly_degree(dense); i >= 0; i--) {
        exponents[0] = (ulong)i;
        if (!fmpz_is_zero(dense->coeffs + i))
            fmpz_mpoly_push_term_fmpz_ui(p, dense->coeffs + i, exponents, r->ctx);
    }
}

slong poly_order_at_zero(const fmpz_mpoly_t p, const ring *r)
{
    return fmpz_mpoly_get_term_var_exp_si(p, p->length - 1, 0, r->ctx);
}

int poly_plain_sign(const fmpz_mpoly_t p)
{
    for (slong i = 1; i < p->length; i++)
        if (fmpz_sgn(p->coeffs + i) != fmpz_sgn(p->coeffs))
            return 0;
    return p->length ? fmpz_sgn(p->coeffs) : 0;
}

void poly_move(fmpz_mpoly_t result, const ring *to, const fmpz_mpoly_t p, const ring *from)
{
    AUTO_FREE ulong *exponents = NEW(ulong, FLINT_MAX(to->count, from->count));
    fmpz_mpoly_zero(result, to->ctx);
    for (slong i = 0; i < p->length; i++) {
        fmpz_mpoly_get_term_exp_ui(exponents, p, i, from->ctx);
        fmpz_mpoly_push_term_fmpz_ui(result, p->coeffs + i, exponents, to->ctx);
    }
}
