#include "system/assembly/nonlinear_laws.h"

#include "base/limits.h"
#include "syntax/parser.h"

#include <math.h>

/* Powers of s become derivatives, and a block with states becomes an unknown of its own. */
static msd_status copy_operand(form *copy, assembler *a, const form *x, int offset)
{
    AUTO(form) own = {0};
    if (x)
        form_append(&own, x, NULL, 0);
    msd_status status = assembler_finish(&own, a, offset);
    if (!status)
        status = assembler_give_states(&own, a, offset);
    form_append_in_time(copy, &own);
    form_tidy(copy);
    return status;
}

msd_status push_law(form *f, assembler *a, law_kind kind, slong index, const form *x, const form *y,
                    int offset)
{
    law wanted = {kind, offset, .index = index};
    msd_status status = copy_operand(&wanted.a, a, x, offset);
    if (!status)
        status = copy_operand(&wanted.b, a, y, offset);
    form_push_si(f, law_signal(law_set_add(&a->system->laws, wanted)), 0, 1, a->ev.ring);
    if (!status && a->system->laws.count > LIMIT_LAWS)
        return FAIL(a->ev.error, MSD_LIMIT, "nonlinear operations are past the limit of %d",
                    LIMIT_LAWS);
    return status;
}

static msd_status push_scaled(form *f, assembler *a, const form *x, const form *constant,
                              bool divides, int offset)
{
    LOCAL_RATFN(factor, a->ev.ring);
    if (constant->count)
        ratfn_set(&factor, &constant->terms->coefficient);
    const msd_status status =
        divides ? evaluator_invert(&factor, &a->ev, &(expr){.offset = offset}) : MSD_OK;
    form_append(f, x, &factor, 0);
    return status;
}

static bool only_switches(const form *f, const law_set *set)
{
    bool only = true;
    FOR_EACH (const term, t, f->terms, f->count)
        if (t->signal != SIGNAL_LOAD) {
            const law *l = signal_law(t->signal) >= 0 ? &set->laws[signal_law(t->signal)] : NULL;
            only &= l && (l->kind == LAW_SIGN || l->kind == LAW_CORNER || l->kind == LAW_LEVEL);
        }
    return only;
}

msd_status push_product(form *f, assembler *a, const form *x, const form *y, bool divides,
                        int offset)
{
    if (form_is_constant(y))
        return push_scaled(f, a, x, y, divides, offset);
    if (divides)
        return push_law(f, a, LAW_QUOTIENT, 0, x, y, offset);
    if (form_is_constant(x))
        return push_scaled(f, a, y, x, false, offset);
    /* A switch goes first, since what it turns off need have no value. */
    const bool swap = only_switches(y, &a->system->laws);
    return push_law(f, a, LAW_PRODUCT, 0, swap ? y : x, swap ? x : y, offset);
}

/* step(x) is (1 + sign(x) + level)/2, and every multiple of x shares one sign. */
msd_status push_step(form *f, assembler *a, law_kind kind, const form *x, int offset)
{
    AUTO(form) unit = {0}, sum = {0};
    LOCAL_RATFN(factor, a->ev.ring);
    msd_status status = copy_operand(&unit, a, x, offset);
    const ratfn *lead = unit.count ? &unit.terms[unit.count - 1].coefficient : NULL;
    const int way = lead ? ratfn_sign(lead) : 1;
    ratfn_set_si(&factor, way);
    if (lead && ratfn_is_constant(lead))
        ratfn_inv(&factor, lead);
    form_scale(&unit, &factor);
    if (!status)
        status = push_law(&sum, a, kind, 0, &unit, NULL, offset);
    if (!status) {
        ratfn_set_si(&sum.terms->coefficient, way);
        if (kind == LAW_SIGN)
            status =
                push_law(&sum, a, LAW_LEVEL, signal_law(sum.terms->signal), NULL, NULL, offset);
    }
    form_push_si(&sum, SIGNAL_LOAD, 0, 1, a->ev.ring);
    ratfn_set_si(&factor, 1);
    ratfn_div_si(&factor, &factor, 2);
    form_append(f, &sum, &factor, 0);
    return status;
}

static void classify(expr *e)
{
    e->class = e->kind == EXPR_SLOT ? CLASS_LINEAR : CLASS_CONSTANT;
    for (expr *operand = e->first; operand; operand = operand->next) {
        classify(operand);
        e->class = operand->class == CLASS_CONSTANT ? e->class : CLASS_NONLINEAR;
    }
}

/* A formula in a and b, which stand for the two `slots`. */
static msd_status push_formula(form *f, assembler *a, const char *formula, const form *slots,
                               int offset)
{
    AUTO(source) scratch = {0};
    expr leaves[] = {{.kind = EXPR_SLOT, .value = 0}, {.kind = EXPR_SLOT, .value = 1}};
    expr *e = formula_expand(&scratch, formula, (expr *const[]){leaves, leaves + 1}, offset);
    classify(e);
    const form *outer = a->slots;
    a->slots = slots;
    const msd_status status = evaluate_linear(f, a, e);
    a->slots = outer;
    return status;
}

static msd_status push_power(form *f, assembler *a, const form *base, const form *exponent,
                             int offset)
{
    if (exponent->count == 0)
        form_push_si(f, SIGNAL_LOAD, 0, 1, a->ev.ring);
    else if (ratfn_is_one(&exponent->terms->coefficient))
        form_append(f, base, NULL, 0);
    else
        return push_law(f, a, LAW_POWER, 0, base, exponent, offset);
    return MSD_OK;
}

static msd_status evaluate_power(form *f, assembler *a, form *operands, const expr *e)
{
    const expr *above = e->first->next;
    if (above->class != CLASS_CONSTANT) {
        TRY(evaluate_linear(&operands[1], a, above));
        return push_formula(f, a, "exp(b*log(a))", operands, e->offset);
    }
    LOCAL(fmpq, exponent);
    const msd_status status = evaluate_number(exponent, &a->ev, above);
    form_push_si(&operands[1], SIGNAL_LOAD, 0, 0, a->ev.ring);
    ratfn_set_fmpq(&operands[1].terms->coefficient, exponent);
    form_tidy(&operands[1]);
    TRY(status);
    if (fabs(constant_of(&operands[1])) > LIMIT_DEGREE)
        return FAIL_AT(&a->d->src, above->offset, a->ev.error, "this power is past the limit of %d",
                       LIMIT_DEGREE);
    return push_power(f, a, &operands[0], &operands[1], e->offset);
}

/* Whether it follows the position or the speed of some node. */
static bool is_motion(const assembler *a, const form *argument)
{
    bool found = false;
    FOR_EACH (const term, t, argument->terms, argument->count)
        found |= t->signal >= 0 && t->signal < a->d->unknowns.count &&
                 (t->order > 0 || system_is_node(a->system, t->signal));
    return found;
}

static msd_status evaluate_table(form *f, assembler *a, const form *argument, const expr *e)
{
    law_set *set = &a->system->laws;
    const int file = e->first->next->value;
    while (set->table_count <= file)
        (void)APPEND(set->tables, set->table_count);
    if (!set->tables[file].count)
        TRY(lookup_init(&set->tables[file], &a->d->src.tables[file],
                        is_motion(a, argument) ? AGAINST_MOTION : AGAINST_OTHER, a->system->model,
                        a->ev.error));
    return push_law(f, a, LAW_TABLE, file, argument, NULL, e->offset);
}

static msd_status evaluate_operation(form *f, assembler *a, form *operands, const expr *e)
{
    TRY(evaluate_linear(&operands[0], a, e->first));
    if (e->kind == EXPR_POWER)
        return evaluate_power(f, a, operands, e);
    switch (e->value) {
    case CALL_IMPULSE:
        return FAIL_AT(&a->d->src, e->offset, a->ev.error,
                       "an impulse comes at a set time, as in impulse(t - 2); for an impact, use "
                       "'stop rigid'");
    case CALL_STEP:
        return push_step(f, a, e->is_corner ? LAW_CORNER : LAW_SIGN, &operands[0], e->offset);
    case CALL_TABLE:
        return evaluate_table(f, a, &operands[0], e);
    case CALL_SAMPLE:
        TRY(evaluate_linear(&operands[1], a, e->first->next));
        if (evaluator_is_negative(&a->ev, &operands[1].terms->coefficient) ||
            ratfn_is_zero(&operands[1].terms->coefficient))
            return FAIL_AT(&a->d->src, e->first->next->offset, a->ev.error,
                           "the time between samples must be positive");
        return push_law(f, a, LAW_SAMPLE, 0, &operands[0], &operands[1], e->offset);
    case CALL_SQRT:
        TRY(e->is_distance
                ? push_law(&operands[1], a, LAW_COPY, KEPT_POSITIVE, &operands[0], NULL, e->offset)
                : MSD_OK);
        return push_law(f, a, LAW_CALL, e->value, &operands[e->is_distance], NULL, e->offset);
    default:
        return push_law(f, a, LAW_CALL, e->value, &operands[0], NULL, e->offset);
    }
}

msd_status evaluate_law(form *f, assembler *a, const expr *e)
{
    form operands[2] = {{0}};
    const msd_status status = evaluate_operation(f, a, operands, e);
    form_clear(&operands[0]);
    form_clear(&operands[1]);
    return status;
}

static const expr *find_argument(const expr *e, int number)
{
    const expr *found = e->argument == number ? e : NULL;
    for (const expr *operand = e->argument ? NULL : e->first; operand && !found;
         operand = operand->next)
        found = find_argument(operand, number);
    return found;
}

msd_status note_written_call(form *f, assembler *a, const expr *e)
{
    law_set *set = &a->system->laws;
    const slong index = set->call_count;
    APPEND(set->calls, set->call_count)->function = e->written_call - 1;
    for (const expr *argument; (argument = find_argument(e, set->calls[index].count + 1));) {
        AUTO(form) value = {0};
        TRY(evaluate_linear(&value, a, argument));
        form_tidy(&value);
        form_append(&set->calls[index].arguments[set->calls[index].count++], &value, NULL, 0);
    }
    AUTO(form) whole = *f;
    *f = (form){0};
    return push_law(f, a, LAW_COPY, FIRST_WRITTEN_CALL + index, &whole, NULL, e->offset);
}

static msd_status push_power_slope(form *f, assembler *a, const law *l)
{
    AUTO(form) lower = {0}, power = {0};
    form_append(&lower, &l->b, NULL, 0);
    form_push_si(&lower, SIGNAL_LOAD, 0, -1, a->ev.ring);
    form_tidy(&lower);
    const msd_status status = push_power(&power, a, &l->a, &lower, l->offset);
    form_append(f, &power, &l->b.terms->coefficient, 0);
    return status;
}

msd_status push_slope(form *f, assembler *a, slong number, bool second)
{
    /* A copy, since new laws move the array. */
    const law l = a->system->laws.laws[number];
    AUTO(form) self = {0};
    form_push_si(&self, law_signal(number), 0, 1, a->ev.ring);
    msd_status status = MSD_OK;
    if (l.kind == LAW_COPY && !second)
        form_push_si(f, SIGNAL_LOAD, 0, 1, a->ev.ring);
    else if (l.kind == LAW_PRODUCT)
        form_append(f, second ? &l.a : &l.b, NULL, 0);
    else if (l.kind == LAW_QUOTIENT)
        status = push_formula(f, a, second ? "-b/a" : "1/a", (form[]){l.b, self}, l.offset);
    else if (l.kind == LAW_POWER && !second)
        status = push_power_slope(f, a, &l);
    else if (l.kind == LAW_CALL && !second)
        status =
            push_formula(f, a, function_get((int)l.index)->slope, (form[]){l.a, self}, l.offset);
    else if (l.kind == LAW_TABLE && !second)
        status = push_law(f, a, LAW_SLOPE, number, NULL, NULL, l.offset);
    form_tidy(f);
    return status;
}

msd_status push_law_rate(form *f, assembler *a, slong number)
{
    const law l = a->system->laws.laws[number];
    if (l.kind == LAW_SIGN || l.kind == LAW_FRICTION || l.kind == LAW_RIGID)
        return FAIL_AT(&a->d->src, l.offset, a->ev.error,
                       "this jumps, so what holds it cannot take a prime");
    msd_status status = MSD_OK;
    for (int second = 0; second < 2 && !status; second++) {
        AUTO(form) slope = {0}, rate = {0};
        status = push_slope(&slope, a, number, second);
        if (slope.count)
            form_append(&rate, second ? &l.b : &l.a, NULL, 0);
        links_apply(&rate, a->system);
        if (!status)
            status = linear_differentiate(&rate, a, 1);
        form_tidy(&rate);
        if (!status)
            status = push_product(f, a, &slope, &rate, false, l.offset);
    }
    return status;
}
