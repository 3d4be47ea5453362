/* Rewrites shorthand as plain statements, and takes in the parameters of drives. */
#include "model/definition.h"

static bool holds_a_signal(const expr *e)
{
    bool found = e->kind == EXPR_PRIME || e->mark;
    for (const expr *operand = e->first; operand && !found; operand = operand->next)
        found = holds_a_signal(operand);
    return found;
}

/* Whether the model is one statement, with only `param` beside it. */
static bool stands_alone(const definition *d)
{
    for (slong i = 0; i < d->symbol_count; i++)
        if (d->symbols[i].kind != NAME_UNUSED && d->symbols[i].kind != NAME_PARAMETER)
            return false;
    return d->statement_count == 1 && d->outputs.count == 0;
}

/* G(s) = EXPR stands for EXPR, and LEFT = RIGHT in s and parameters for 1/(LEFT - RIGHT). */
static void reduce_to_bare(definition *d, statement *s)
{
    expr *left = s->value->first, *right = left->next;
    if (left->kind == EXPR_NAME && left->mark == 's' && !d->symbols[left->value].declared &&
        !holds_a_signal(right)) {
        right->inverted = false;
        const char *name = name_of(d, left->value);
        d->transform = !strcmp(name, "Y") || !strcmp(name, "X");
        *s = (statement){STATEMENT_BARE, s->offset, .value = right};
    } else if (!holds_a_signal(s->value) && expr_find(s->value, EXPR_S)) {
        expr *reciprocal = source_new_expr(&d->src, EXPR_PRODUCT, s->offset);
        reciprocal->first = s->value;
        s->value->inverted = true;
        *s = (statement){STATEMENT_BARE, s->offset, .value = reciprocal};
        d->characteristic = true;
    }
}

static bool is_polynomial(const source *src, const expr *e)
{
    int power;
    if (!e->first || !expr_find(e, EXPR_S))
        return true;
    if (e->kind == EXPR_POWER)
        return !(expr_is_whole(&power, src, e->first->next) && power < 0) &&
               is_polynomial(src, e->first);
    bool polynomial = e->kind == EXPR_SUM || e->kind == EXPR_PRODUCT;
    for (const expr *operand = e->first; operand && polynomial; operand = operand->next)
        polynomial = is_polynomial(src, operand) &&
                     !(e->kind == EXPR_PRODUCT && operand->inverted && expr_find(operand, EXPR_S));
    return polynomial;
}

/* A bare transfer function G becomes the equation y = G*u. */
static msd_status expand_bare(definition *d, statement s, msd_error *error)
{
    if (!stands_alone(d) && s.value->kind == EXPR_NAME &&
        !strcmp(name_of(d, s.value->value), "end"))
        return FAIL_AT(&d->src, s.offset, error, "this 'end' has no 'for'");
    if (!stands_alone(d) || expr_find(s.value, EXPR_PRIME))
        return FAIL_AT(&d->src, s.offset, error,
                       "this expression has no '='; a bare transfer function can have only param "
                       "statements beside it");
    expr *product = source_new_expr(&d->src, EXPR_PRODUCT, s.offset);
    product->first = s.value;
    s.value->next = definition_add_hidden(d, "u", NAME_INPUT, s.offset);
    *APPEND(d->inputs.names, d->inputs.count) = s.value->next->value;
    d->statement_count = 0;
    definition_add_equation(d, definition_add_hidden(d, "y", NAME_VAR, s.offset), product,
                            s.offset);
    d->bare = s.value;
    return MSD_OK;
}

msd_status definition_elaborate(definition *d, msd_error *error)
{
    for (slong i = 0; i < d->added.parameter_count; i++)
        definition_symbol(d, source_intern(&d->src, d->added.parameters[i]))->in_drive = true;
    if (d->src.name_count)
        definition_symbol(d, 0);
    d->polynomial = stands_alone(d) && d->statements->kind == STATEMENT_BARE &&
                    !d->added.loop_input && expr_find(d->statements->value, EXPR_S) &&
                    is_polynomial(&d->src, d->statements->value);
    if (stands_alone(d) && d->statements->kind == STATEMENT_EQUATION)
        reduce_to_bare(d, d->statements);
    for (slong i = 0; i < d->statement_count; i++)
        if (d->statements[i].kind == STATEMENT_BARE)
            return expand_bare(d, d->statements[i], error);
    return MSD_OK;
}
