/* One design, from formulas in the varied parameters. The formulas describe the usual
 * point. Wherever one might be special (a zero element, a repeated root, a pole on the axis, a
 * cancellation) a bound fails, and the point is measured exactly instead. */
#include "analysis/transfer/transfer.h"
#include "base/number.h"
#include "study/measure/gain_by_formula.h"
#include "study/measure/measure_set.h"
#include "study/measure/pairs_by_formula.h"
#include "study/measure/response_spectrum.h"
#include "study/measure/rms_by_formula.h"

#include <float.h>
#include <msd/poles.h>

#define RESIDUE_ERROR 1e-13L /* a bound on it, within which the exact road would agree */

enum { ATOM_BITS = 128 };

/* A rational function of the varied parameters alone. */
typedef struct {
    ld_formula num, den;
} ld_ratio;

/* The values that a step response is measured between, as in a transient. */
typedef struct {
    ld_ratio initial, final, change, start, jump;
} step_levels;

struct formula_plan {
    const measure_set *g;
    const probe_group *group;
    slong variable[MOST_AXES]; /* of each axis in the ring */
    ld_ratio *elements;
    ld_formula *divisors;
    slong element_count, divisor_count;
    ld_formula characteristic;
    ld_formula num, den; /* of Y(s), with any pole at zero taken out of `den` */
    slong poles_at_zero;
    bool wants_response, wants_gain, same_poles;
    step_levels levels;
    ld_ratio dc_gain;
    slong first_off_poles;     /* divisors from this one on must not vanish at a pole either */
    pair_plan *pairs;          /* may be NULL */
    gain_plan *gain;           /* may be NULL */
    rms_plan *rms;             /* may be NULL */
    response_spectrum *record; /* may be NULL */
};

static bool ratio_init(ld_ratio *q, const ratfn *f)
{
    return ld_formula_init(&q->num, f->num, 0, f->ring) &&
           ld_formula_init(&q->den, f->den, 0, f->ring);
}

static void ratio_clear(ld_ratio *q)
{
    ld_formula_clear(&q->num);
    ld_formula_clear(&q->den);
}

/* False unless the value is right to a double's last place, or is zero for every point. */
static bool ratio_value(double *value, const ld_ratio *q, const long double *symbols)
{
    ld_poly num, den;
    ld_formula_substitute(&num, &q->num, symbols);
    ld_formula_substitute(&den, &q->den, symbols);
    *value = (double)(num.a[0] / den.a[0]);
    return (q->num.count == 0 || num.error[0] < 4 * DBL_EPSILON * fabsl(num.a[0])) &&
           den.error[0] < 4 * DBL_EPSILON * fabsl(den.a[0]) &&
           (q->num.count == 0 || isnormal(*value));
}

/* The initial and final value theorems, for a strictly proper y. */
static bool plan_step_levels(formula_plan *plan, const msd_system *system, const ratfn *y)
{
    enum { WORK = 6 };
    const ring *r = y->ring;
    LOCAL_RATFNS(before, WORK, r);
    ratfn *just_after = before + 1, *final = before + 2;
    ratfn *change = before + 3, *start = before + 4, *jump = before + 5;
    output_before(before, system, plan->group->output, plan->g->scenario->start);
    ratfn_mul_s_power(just_after, y, 1);
    ratfn_at_zero(final, just_after);
    const slong degree = poly_degree(y->den, r);
    poly_coefficient(just_after->num, y->num, FLINT_MAX(degree - 1, 0), r);
    poly_coefficient(just_after->den, y->den, degree, r);
    ratfn_reduce(just_after);
    ratfn_sub(change, final, before);
    ratfn_sub(start, just_after, final);
    ratfn_sub(jump, just_after, before);
    step_levels *levels = &plan->levels;
    return ratio_init(&levels->initial, before) && ratio_init(&levels->final, final) &&
           ratio_init(&levels->change, change) && ratio_init(&levels->start, start) &&
           ratio_init(&levels->jump, jump);
}

static bool plan_response(formula_plan *plan, const msd_system *system, const ratfn *det)
{
    const ring *r = det->ring;
    AUTO(form) drivers = {0};
    LOCAL_RATFN(y, r);
    ratfn_set_power(&y, 0, -1);
    if (msd_system_input_count(system))
        form_push(&drivers, input_signal((slong)plan->g->scenario->input), 0, &y);
    drivers_add_start(&drivers, r, plan->g->scenario->start);
    bool fits = !system->init_unproven &&
                !output_transform(&y, system, &drivers, plan->group->output, NULL) &&
                poly_degree(y.num, r) < poly_degree(y.den, r);
    if (fits) {
        plan->poles_at_zero = poly_order_at_zero(y.den, r);
        fits = plan->poles_at_zero <= 1 && ld_formula_init(&plan->num, y.num, 0, r) &&
               ld_formula_init(&plan->den, y.den, plan->poles_at_zero, r) &&
               plan_step_levels(plan, system, &y);
        ratfn_set_poly(&y, y.den);
        ratfn_mul_s_power(&y, &y, -plan->poles_at_zero);
        ratfn_div(&y, &y, det);
        plan->same_poles = !ratfn_has_s(&y);
    }
    return fits;
}

static bool plan_gain(formula_plan *plan, const msd_system *system)
{
    msd_transfer *transfer;
    if (msd_transfer_new(&transfer, system, plan->g->scenario->input, plan->group->output, NULL))
        return false;
    ratfn gain;
    ratfn_init(&gain, system_ring(system));
    bool fits = ratfn_at_zero(&gain, &transfer->value) && ratio_init(&plan->dc_gain, &gain);
    ratfn_clear(&gain);
    msd_transfer_free(transfer);
    return fits;
}

/* Whether an element's value is a positive multiple of one of the last few. */
static bool repeats_a_sign(const msd_system *system, slong index)
{
    enum { LOOKED_AT = 12 };
    LOCAL_RATFN(multiple, system_ring(system));
    for (slong i = FLINT_MAX(index - LOOKED_AT, 0); i < index; i++) {
        ratfn_div(&multiple, &system->elements[i].value, &system->elements[index].value);
        if (ratfn_is_constant(&multiple) && ratfn_sign(&multiple) > 0)
            return true;
    }
    return false;
}

static bool plan_guards(formula_plan *plan, const msd_system *system)
{
    const ring *r = system_ring(system);
    bool fits = true;
    for (slong i = 0; i < system->element_count; i++)
        if (!ratfn_is_constant(&system->elements[i].value) && !repeats_a_sign(system, i))
            fits &=
                ratio_init(APPEND(plan->elements, plan->element_count), &system->elements[i].value);
    for (slong i = 0; i < system->binding.divisors.count; i++)
        fits &= ld_formula_init(APPEND(plan->divisors, plan->divisor_count),
                                system->binding.divisors.items[i].num, 0, r);
    /* A bare transfer function has its divisors' roots for poles, and loses one only if its
     * numerator shares it. */
    msd_transfer *bare;
    if (system_definition(system)->bare && !msd_transfer_new(&bare, system, 0, 0, NULL)) {
        plan->first_off_poles = plan->divisor_count;
        fits &= ld_formula_init(APPEND(plan->divisors, plan->divisor_count), bare->value.num, 0, r);
        msd_transfer_free(bare);
    }
    return fits;
}

formula_plan *formula_plan_new(const measure_set *g, const probe_group *group)
{
    const msd_system *symbolic = g->symbolic;
    const msd_scenario *s = g->scenario;
    const ratfn *det;
    if (symbolic->size > LD_MOST_DEGREE || symbolic->hidden_count || symbolic->cancelled_count ||
        system_determinant(&det, symbolic, NULL))
        return NULL;
    formula_plan *plan = NEW(formula_plan, 1);
    *plan = (formula_plan){.g = g, .group = group};
    for (slong k = 0; k < s->range_count; k++)
        for (slong v = 1; v < det->ring->count; v++)
            if (!strcmp(det->ring->names[v], name_of(s->model->definition, s->ranges[k].name)))
                plan->variable[k] = v;
    if (!ld_formula_init(&plan->characteristic, det->num, 0, det->ring) ||
        !plan_guards(plan, symbolic)) {
        formula_plan_free(plan);
        return NULL;
    }
    if (group == g->groups)
        plan->pairs = pair_plan_new(g, det);
    plan->wants_response =
        group->wanted >> FROM_STEP & 1 && !s->drive && plan_response(plan, symbolic, det);
    plan->wants_gain = group->wanted >> FROM_DC_GAIN & 1 && plan_gain(plan, symbolic);
    if (group->wanted & (1U << FROM_FREQUENCY | 1U << FROM_GAIN))
        plan->gain = gain_plan_new(symbolic, det, s->input, group->output);
    if (group->wanted >> FROM_SPECTRUM & 1)
        plan->rms = rms_plan_new(s, symbolic, det, group->output);
    if (group->wanted >> FROM_MOTION & 1 && !group->integrals)
        plan->record = response_spectrum_new(s, symbolic, det, group->output);
    return plan;
}

void formula_plan_free(formula_plan *plan)
{
    if (!plan)
        return;
    for (slong i = 0; i < plan->element_count; i++)
        ratio_clear(&plan->elements[i]);
    for (slong i = 0; i < plan->divisor_count; i++)
        ld_formula_clear(&plan->divisors[i]);
    ld_ratio *ratios[] = {&plan->levels.initial, &plan->levels.final, &plan->levels.change,
                          &plan->levels.start,   &plan->levels.jump,  &plan->dc_gain};
    for (size_t k = 0; k < sizeof ratios / sizeof(ld_ratio *); k++)
        ratio_clear(ratios[k]);
    ld_formula_clear(&plan->characteristic);
    ld_formula_clear(&plan->num);
    ld_formula_clear(&plan->den);
    pair_plan_free(plan->pairs);
    gain_plan_free(plan->gain);
    rms_plan_free(plan->rms);
    response_spectrum_free(plan->record);
    FREE_ALL(plan->elements, plan->divisors, plan);
}

/* A block's state drops out of the model when its denominator shares a root with the system. */
static bool guards_hold(const formula_plan *plan, const ld_roots *poles, const long double *symbols)
{
    double value;
    for (slong i = 0; i < plan->element_count; i++)
        if (!ratio_value(&value, &plan->elements[i], symbols) || value <= 0)
            return false;
    for (slong i = 0; i < plan->divisor_count; i++) {
        ld_poly divisor;
        ld_formula_substitute(&divisor, &plan->divisors[i], symbols);
        if (!(fabsl(divisor.a[divisor.degree]) > divisor.error[divisor.degree]))
            return false;
        for (slong k = 0; k < poles->count && divisor.degree > 0 && i >= plan->first_off_poles;
             k++) {
            long double error;
            if (!(larger_part(ld_poly_value(&error, &divisor, poles->z[k], poles->radius[k])) >
                  error))
                return false;
        }
    }
    return true;
}

/* Appends a term for each real pole and each pair; false if a residue may be zero or inexact. */
static bool add_decays(transient *tr, const formula_plan *plan, const ld_roots *poles,
                       const ld_poly *den, const long double *symbols)
{
    ld_poly num;
    ld_formula_substitute(&num, &plan->num, symbols);
    for (slong i = 0; i < poles->count; i++) {
        const ldcomplex z = poles->z[i];
        if (z.im < 0)
            continue;
        long double error;
        ldcomplex above = ld_poly_value(&error, &num, z, poles->radius[i]),
                  below = {den->a[den->degree], 0};
        error = error / larger_part(above) + poles->radius[i] / fabsl(z.re) +
                den->error[den->degree] / fabsl(below.re);
        for (slong j = 0; j < poles->count; j++) {
            if (j == i)
                continue;
            ldcomplex gap = minus(z, poles->z[j]);
            below = times(below, gap);
            error += (poles->radius[i] + poles->radius[j]) / larger_part(gap);
        }
        ldcomplex weight = times(above, reciprocal(plan->poles_at_zero ? times(below, z) : below));
        if (!(error < RESIDUE_ERROR))
            return false;
        tr->error = fmax(tr->error, DBL_EPSILON + (double)error);
        decay_init(&tr->terms[tr->count++], CMPLX((double)z.re, (double)z.im),
                   CMPLX((double)weight.re, z.im > 0 ? (double)weight.im : 0) * (z.im > 0 ? 2 : 1),
                   0);
    }
    return true;
}

static bool measure_response(measured *result, const formula_plan *plan, warm_start *memory,
                             const long double *symbols)
{
    ld_poly den;
    ld_formula_substitute(&den, &plan->den, symbols);
    const ld_roots *poles = plan->same_poles ? &memory->system : &memory->response;
    decay terms[LD_MOST_DEGREE];
    transient tr = {.terms = terms};
    msd_metrics m;
    if ((!plan->same_poles && ld_find_roots(&memory->response, &den) > LD_ACCURACY) ||
        !add_decays(&tr, plan, poles, &den, symbols) ||
        !ratio_value(&m.initial, &plan->levels.initial, symbols))
        return false;
    result->step.initial = m.initial;
    for (slong i = 0; i < tr.count; i++)
        if (creal(terms[i].pole) > 0)
            return true;
    if (!ratio_value(&m.final, &plan->levels.final, symbols) ||
        !ratio_value(&tr.change, &plan->levels.change, symbols) ||
        !ratio_value(&tr.start, &plan->levels.start, symbols) ||
        !ratio_value(&tr.jump, &plan->levels.jump, symbols) ||
        transient_metrics(&m, &tr, 1, plan->g->scenario->band) != METRICS_SOLVED)
        return false;
    result->step = m;
    return true;
}

static void evaluate_in_balls(arb_t sum, const fmpz_mpoly_t p, const ring *r, arb_srcptr values)
{
    LOCAL(arb, product);
    arb_zero(sum);
    for (slong i = 0; i < p->length; i++) {
        arb_set_fmpz(product, p->coeffs + i);
        for (slong v = 1; v < r->count; v++)
            for (slong e = fmpz_mpoly_get_term_var_exp_si(p, i, v, r->ctx); e > 0; e--)
                arb_mul(product, product, values + v, ATOM_BITS);
        arb_add(sum, sum, product, ATOM_BITS);
    }
}

/* Roots were simplified for positive parameters, so any other point is left to the exact way. */
static bool find_atoms(long double *symbols, const formula_plan *plan, const design *d)
{
    const atom_table *atoms = plan->g->symbolic->binding.atoms;
    const ring *r = atoms->ring;
    LOCAL_VECTOR(arb, values, r->count);
    bool known = true;
    for (slong k = 0; k < plan->g->scenario->range_count; k++) {
        arb_set_fmpq(values + plan->variable[k], d->exact + k, ATOM_BITS);
        known &= d->values[k] > 0;
    }
    for (slong v = r->count - MOST_ATOMS; atoms_at(atoms, v) && known; v++) {
        const atom *a = atoms_at(atoms, v);
        if (a->numeric) {
            arb_set(values + v, a->value);
        } else {
            evaluate_in_balls(values + v, a->argument.num, r, values);
            evaluate_in_balls(values, a->argument.den, r, values);
            arb_div(values + v, values + v, values, ATOM_BITS);
            function_get(a->function)->ball(values + v, values + v, ATOM_BITS);
        }
        known = a->function != CALL_STEP && arb_rel_accuracy_bits(values + v) > 80;
        symbols[v] = float_to_long_double(arb_midref(values + v));
    }
    return known;
}

static void measure_gains(design *d, const formula_plan *plan, warm_start *memory,
                          const long double *symbols)
{
    const measure_set *g = plan->g;
    measured values;
    if (design_lacks(d, g, plan->group, FROM_FREQUENCY) &&
        gain_plan_peak(&values.peak_gain, plan->gain, &memory->turns, symbols))
        design_take(d, g, plan->group, FROM_FREQUENCY, &values);
    for (slong k = 0; k < g->probe_count; k++) {
        const probe *p = &g->probes[k];
        if (p->omega && p->output == plan->group->output)
            d->done[k] =
                gain_plan_at(&d->probes[k], plan->gain,
                             formula_value(g, p->src, p->omega, d->parameters, NULL), symbols);
    }
}

static bool shows_poles(const measure_set *g)
{
    bool shows = g->needs_poles;
    FOR_EACH (const probe, p, g->probes, g->probe_count)
        shows |= p->m->source == FROM_POLES && p->m->offset != offsetof(measured, verdict);
    return shows;
}

/* Returns whether nothing else is wanted. */
static bool measure_pairs(design *d, const formula_plan *plan, warm_start *memory,
                          const long double *symbols)
{
    const measure_set *g = plan->g;
    bool holds = pair_plan_solve(memory->factors, plan->pairs, symbols);
    for (slong k = 0; k < MOST_FACTORS && holds; k++)
        holds = (k > 0 && (memory->factors[k].count == 0 || plan->divisor_count == 0)) ||
                guards_hold(plan, &memory->factors[k], symbols);
    if (!holds)
        return false;
    pair_plan_add_pairs(d, plan->pairs, memory->factors);
    design_take_pairs(d, g);
    bool done = !g->needs_poles && !g->needs_stability;
    for (slong k = 0; k < g->probe_count; k++)
        done &= d->done[k];
    return done;
}

void measure_by_formula(design *d, const formula_plan *plan, warm_start *memory)
{
    const measure_set *g = plan->g;
    long double symbols[1 + MOST_AXES + MOST_ATOMS];
    for (slong k = 0; k < g->scenario->range_count; k++)
        symbols[plan->variable[k]] = d->values[k];
    if (g->symbolic->binding.atoms && !find_atoms(symbols, plan, d))
        return;
    if (plan->pairs && measure_pairs(d, plan, memory, symbols))
        return;
    ld_poly characteristic;
    ld_formula_substitute(&characteristic, &plan->characteristic, symbols);
    ld_roots *poles = &memory->system;
    /* An RMS is integrated to 1e-10, and a verdict needs only signs, so those can do with less. */
    const long double accuracy = ld_find_roots(poles, &characteristic), enough_for_rms = 2e-11L;
    if (accuracy > enough_for_rms || !guards_hold(plan, poles, symbols))
        return;
    measured values;
    measured_reset(&values);
    if (plan->rms && rms_plan_measure(&values.random_rms, plan->rms, d->exact, symbols,
                                      characteristic.a[characteristic.degree], poles))
        design_take(d, g, plan->group, FROM_SPECTRUM, &values);
    if (accuracy > LD_ACCURACY && shows_poles(g))
        return;
    for (slong i = 0; i < poles->count && !d->has_poles; i++)
        design_add_pole(d, (double)poles->z[i].re, (double)poles->z[i].im, 1);
    d->has_poles = true;
    d->of_poles.verdict = d->of_poles.max_real > 0 ? MSD_UNSTABLE : MSD_STABLE;
    design_take(d, g, NULL, FROM_POLES, &d->of_poles);
    if (accuracy > LD_ACCURACY)
        return;
    if (plan->wants_gain && ratio_value(&values.dc_gain, &plan->dc_gain, symbols))
        design_take(d, g, plan->group, FROM_DC_GAIN, &values);
    if (plan->wants_response && measure_response(&values, plan, memory, symbols))
        design_take(d, g, plan->group, FROM_STEP, &values);
    if (plan->gain)
        measure_gains(d, plan, memory, symbols);
    if (plan->record && response_spectrum_extremes(&values.motion, plan->record, poles, symbols))
        design_take(d, g, plan->group, FROM_MOTION, &values);
}
