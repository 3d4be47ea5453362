/* The rules that hold whatever the values: linearity, and what may stand where. */
#include "model/definition.h"

typedef enum {
    IN_PARAMETER, /* numbers and parameters, with sqrt and pi */
    IN_VALUE,     /* numbers and parameters */
    IN_POSITION,  /* signals too */
    IN_LINEAR     /* primes, s, forces and outputs too */
} context;

enum { MOVING = 1 << NAME_NODE | 1 << NAME_VAR | 1 << NAME_INPUT };

typedef struct {
    definition *d;
    context where;
    msd_error *error;
} checker;

#define REFUSE(c, e, ...) FAIL_AT(&(c)->d->src, (e)->offset, (c)->error, __VA_ARGS__)

static msd_status check_name(const checker *c, expr *e)
{
    const char *name = name_of(c->d, e->value);
    name_kind kind = c->d->symbols[e->value].kind;
    e->has_signal = kind != NAME_PARAMETER;
    if (kind == NAME_LABEL)
        return REFUSE(c, e, "'%s' is a label; write force(%s) for its force", name, name);
    if (kind == NAME_PARAMETER && e->as_signal)
        return REFUSE(c, e,
                      "'%s' is written as a signal but is not one; declare it with input or var "
                      "(functions of t go in --drive), or write * for a product",
                      name);
    if (e->has_signal && c->where <= IN_VALUE)
        return REFUSE(c, e, "'%s' is %s, but only numbers and parameters can stand here", name,
                      name_kind_phrase(kind));
    if (kind == NAME_OUTPUT && c->where == IN_POSITION)
        return REFUSE(c, e, "'%s' is an output, not a position; make it a var", name);
    return MSD_OK;
}

static msd_status check_force_call(const checker *c, expr *e)
{
    const expr *label = e->first;
    e->has_signal = true;
    if (c->where != IN_LINEAR)
        return REFUSE(c, e, "force() can stand only in an equation, a force or an output");
    if (label->kind == EXPR_NAME && c->d->symbols[label->value].kind == NAME_LABEL)
        return MSD_OK;
    suggestion near = {.word = label->kind == EXPR_NAME ? name_of(c->d, label->value) : ""};
    definition_offer(c->d, &near, 1 << NAME_LABEL);
    return REFUSE(c, label, "force() takes the label of a spring, damper or inerter%s",
                  suggestion_phrase(&near));
}

static msd_status check_allowed(const checker *c, const expr *e)
{
    if ((e->kind == EXPR_PI || e->kind == EXPR_CALL) && c->where != IN_PARAMETER)
        return REFUSE(c, e, "sqrt() and pi are for param values; define a parameter for this");
    if (e->kind == EXPR_T)
        return REFUSE(c, e, "a model cannot depend on t; declare an input and use --drive");
    if (e->kind == EXPR_S && c->where != IN_LINEAR)
        return REFUSE(c, e, "s can stand only in an equation, a force or an output");
    if (e->kind == EXPR_PRIME && c->where != IN_LINEAR)
        return REFUSE(c, e, "a prime can stand only in an equation, a force or an output");
    if (e->kind == EXPR_GROUND && c->where <= IN_VALUE)
        return REFUSE(c, e, "ground is a position, but only numbers and parameters can stand here");
    return MSD_OK;
}

static msd_status check_expression(const checker *c, expr *e)
{
    if (e->kind == EXPR_NAME)
        return check_name(c, e);
    if (e->kind == EXPR_CALL && e->value == CALL_FORCE)
        return check_force_call(c, e);
    TRY(check_allowed(c, e));
    e->has_signal = e->kind == EXPR_GROUND;
    for (expr *operand = e->first; operand; operand = operand->next) {
        TRY(check_expression(c, operand));
        if (operand->has_signal && e->kind == EXPR_POWER)
            return REFUSE(c, operand, "a signal in a power is not linear");
        if (operand->has_signal && e->kind == EXPR_PRODUCT && operand->inverted)
            return REFUSE(c, operand, "dividing by a signal is not linear");
        if (operand->has_signal && e->kind == EXPR_PRODUCT && e->has_signal)
            return REFUSE(c, operand, "a product of two signals is not linear");
        e->has_signal |= operand->has_signal;
    }
    if (e->kind == EXPR_PRIME && !e->has_signal)
        return REFUSE(c, e, "this is a constant, so it cannot take a prime; declare a var");
    return MSD_OK;
}

/* The first part of `e` that is added in with no signal as a factor, or NULL. */
static const expr *find_constant_term(const expr *e)
{
    const expr *found = e->has_signal ? NULL : e;
    for (const expr *operand = e->first; operand && !found; operand = operand->next)
        if (e->kind != EXPR_PRODUCT || operand->has_signal)
            found = find_constant_term(operand);
    return found;
}

static void mark_coefficients(definition *d, const expr *e, bool in_coefficient)
{
    if (e->kind == EXPR_NAME)
        d->symbols[e->value].in_coefficient |= in_coefficient;
    for (const expr *operand = e->first; operand; operand = operand->next)
        mark_coefficients(d, operand,
                          in_coefficient ||
                              (e->kind == EXPR_PRODUCT && e->has_signal && !operand->has_signal));
}

static msd_status check_in(definition *d, expr *e, context where, msd_error *error)
{
    const checker c = {d, where, error};
    TRY(check_expression(&c, e));
    mark_coefficients(d, e, where != IN_LINEAR);
    const expr *constant = where == IN_POSITION ? find_constant_term(e) : NULL;
    if (!constant)
        return MSD_OK;
    const expr *name = expr_find(constant, EXPR_NAME);
    if (!name)
        return REFUSE(&c, constant, "a position cannot have a constant term; the wall is 'ground'");
    suggestion near = {.word = name_of(d, name->value)};
    definition_offer(d, &near, MOVING);
    suggestion_offer(&near, "ground");
    return REFUSE(&c, name, "'%s' is not a node, an input or a var%s", near.word,
                  near.best ? suggestion_phrase(&near)
                            : ", and a position cannot have a constant term; put a mass at it, or "
                              "declare it with node, input or var");
}

static msd_status check_is_unknown(const definition *d, int name, int offset, const char *user,
                                   msd_error *error)
{
    name_kind kind = d->symbols[name].kind;
    if (kind == NAME_NODE || kind == NAME_VAR)
        return MSD_OK;
    suggestion near = {.word = name_of(d, name)};
    definition_offer(d, &near, 1 << NAME_NODE | 1 << NAME_VAR);
    return FAIL_AT(&d->src, offset, error, "%s needs a node or a var, and '%s' is %s%s", user,
                   near.word, name_kind_phrase(kind), suggestion_phrase(&near));
}

static msd_status check_statement(definition *d, const statement *s, msd_error *error)
{
    bool linear = s->kind == STATEMENT_FORCE || s->kind == STATEMENT_EQUATION;
    TRY(check_in(d, s->value, linear ? IN_LINEAR : IN_VALUE, error));
    if (s->kind == STATEMENT_INIT)
        return check_is_unknown(d, s->from->value, s->offset, "init", error);
    if (s->from)
        TRY(check_in(d, s->from, IN_POSITION, error));
    if (s->to)
        TRY(check_in(d, s->to, IN_POSITION, error));
    if (s->kind == STATEMENT_EQUATION && !s->value->has_signal)
        return FAIL_AT(&d->src, s->offset, error,
                       "this equation has no unknown; write 'param' before a value, declare an "
                       "unknown with var, or give a transfer function alone with no '='");
    if (s->kind == STATEMENT_GRAVITY && d->gravity)
        return FAIL_AT(&d->src, s->offset, error, "gravity is given twice");
    if (s->kind == STATEMENT_GRAVITY)
        d->gravity = s;
    return MSD_OK;
}

static msd_status check_equation_count(const definition *d, msd_error *error)
{
    slong vars = 0, equations = 0;
    int last_var = 0, last_equation = 0;
    for (slong i = 0; i < d->unknowns.count; i++)
        if (d->symbols[d->unknowns.names[i]].kind == NAME_VAR) {
            vars++;
            last_var = d->unknowns.names[i];
        }
    for (slong i = 0; i < d->statement_count; i++)
        if (d->statements[i].kind == STATEMENT_EQUATION) {
            equations++;
            last_equation = d->statements[i].offset;
        }
    if (equations > vars)
        return FAIL_AT(&d->src, last_equation, error,
                       "there are more equations (%ld) than vars (%ld); declare each unknown that "
                       "has no prime with var (a node has its own force balance)",
                       equations, vars);
    if (equations < vars) {
        suggestion near = {.word = name_of(d, last_var)};
        definition_offer(d, &near, MOVING);
        return FAIL_AT(&d->src, d->symbols[last_var].offset, error,
                       "there are more vars (%ld) than equations (%ld): give '%s' an equation, or "
                       "declare it as an input%s",
                       vars, equations, near.word, suggestion_phrase(&near));
    }
    if (d->unknowns.count == 0)
        return FAIL_AT(&d->src, 0, error,
                       "the model is empty: it has no mass, no node and no equation");
    return MSD_OK;
}

msd_status definition_check(definition *d, msd_error *error)
{
    for (slong i = 0; i < d->defined.count; i++) {
        const symbol *s = &d->symbols[d->defined.names[i]];
        TRY(check_in(d, s->expression, s->kind == NAME_OUTPUT ? IN_LINEAR : IN_PARAMETER, error));
    }
    for (slong i = 0; i < d->statement_count; i++)
        TRY(check_statement(d, &d->statements[i], error));
    TRY(check_equation_count(d, error));
    for (slong i = 0; i < d->outputs.count; i++) {
        int name = d->outputs.names[i];
        if (d->symbols[name].kind != NAME_OUTPUT)
            TRY(check_is_unknown(d, name, d->symbols[name].offset, "an output with no '='", error));
    }
    return MSD_OK;
}
