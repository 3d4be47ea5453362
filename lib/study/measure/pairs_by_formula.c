#include "study/measure/pairs_by_formula.h"

enum { MOST_FACTORED_TERMS = 3000 };

typedef struct {
    ld_formula formula;
    slong multiplicity;
    bool is_even; /* in s, so that a simple root by the axis is on it */
} factor;

struct pair_plan {
    factor factors[MOST_FACTORS];
    slong count;
    bool needs_real_parts;
};

static bool add_factor(pair_plan *plan, const fmpz_mpoly_t p, slong multiplicity, const ring *r)
{
    const slong at_zero = poly_order_at_zero(p, r);
    if (poly_degree(p, r) == at_zero && p->length == 1)
        return true;
    if (plan->count == MOST_FACTORS)
        return false;
    factor *f = &plan->factors[plan->count++];
    *f = (factor){.multiplicity = multiplicity, .is_even = true};
    if (!ld_formula_init(&f->formula, p, at_zero, r))
        return false;
    for (slong i = 0; i < f->formula.count; i++)
        f->is_even &= f->formula.terms[i].power % 2 == 0;
    return true;
}

static void forget_factors(pair_plan *plan)
{
    while (plan->count > 0)
        ld_formula_clear(&plan->factors[--plan->count].formula);
}

static bool add_factors(pair_plan *plan, const ratfn *det)
{
    const ring *r = det->ring;
    fmpz_mpoly_factor_t found;
    fmpz_mpoly_factor_init(found, r->ctx);
    bool fits = det->num->length <= MOST_FACTORED_TERMS &&
                poly_degree(det->num, r) <= 4L * LD_MOST_DEGREE &&
                fmpz_mpoly_factor(found, det->num, r->ctx);
    for (slong k = 0; k < found->num && fits; k++)
        fits = add_factor(plan, found->poly + k, fmpz_get_si(found->exp + k), r);
    fmpz_mpoly_factor_clear(found, r->ctx);
    if (!fits)
        forget_factors(plan);
    return fits || add_factor(plan, det->num, 1, r);
}

pair_plan *pair_plan_new(const measure_set *g, const ratfn *det)
{
    pair_plan *plan = NEW(pair_plan, 1);
    bool wanted = false;
    FOR_EACH (const probe, p, g->probes, g->probe_count) {
        wanted |= p->pair > 0;
        plan->needs_real_parts |= p->m->offset == offsetof(measured, zeta);
    }
    if (wanted && add_factors(plan, det))
        return plan;
    pair_plan_free(plan);
    return NULL;
}

void pair_plan_free(pair_plan *plan)
{
    if (plan)
        forget_factors(plan);
    memory_free(plan);
}

static bool is_on_axis(const factor *f, const ld_roots *roots, slong i)
{
    return f->is_even && fabsl(roots->z[i].re) <= roots->radius[i];
}

bool pair_plan_solve(ld_roots *factors, const pair_plan *plan, const long double *symbols)
{
    for (slong k = 0; k < plan->count; k++) {
        const factor *f = &plan->factors[k];
        ld_roots *roots = &factors[k];
        ld_poly p;
        ld_formula_substitute(&p, &f->formula, symbols);
        if (ld_find_moduli(roots, &p) > LD_MODULUS_ACCURACY)
            return false;
        for (slong i = 0; i < roots->count && plan->needs_real_parts; i++)
            if (!is_on_axis(f, roots, i) &&
                roots->radius[i] > LD_MODULUS_ACCURACY * fabsl(roots->z[i].re))
                return false;
    }
    return true;
}

void pair_plan_add_pairs(design *d, const pair_plan *plan, const ld_roots *factors)
{
    for (slong k = 0; k < plan->count; k++)
        for (slong i = 0; i < factors[k].count; i++)
            for (slong n = 0; n < plan->factors[k].multiplicity && factors[k].z[i].im > 0; n++)
                design_add_pair(
                    d,
                    is_on_axis(&plan->factors[k], &factors[k], i) ? 0 : (double)factors[k].z[i].re,
                    (double)factors[k].z[i].im);
}
