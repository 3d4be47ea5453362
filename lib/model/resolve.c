/* Decides what each name is, now that every statement has been seen, and numbers the unknowns. */
#include "base/limits.h"
#include "model/definition.h"

#include <stdlib.h>

static void imply(definition *d, const expr *name, name_kind kind)
{
    symbol *s = &d->symbols[name->value];
    if (s->kind == NAME_UNUSED) {
        s->kind = kind;
        s->offset = name->offset;
    }
}

static void imply_vars(definition *d, const expr *e)
{
    if (e->kind == EXPR_PRIME && e->first->kind == EXPR_NAME)
        imply(d, e->first, NAME_VAR);
    for (const expr *operand = e->first; operand; operand = operand->next)
        imply_vars(d, operand);
}

static void imply_parameters(definition *d, const expr *e)
{
    if (e->kind == EXPR_NAME)
        imply(d, e, NAME_PARAMETER);
    for (const expr *operand = e->first; operand; operand = operand->next)
        imply_parameters(d, operand);
}

static void visit_expressions(definition *d, void (*visit)(definition *, const expr *))
{
    for (slong i = 0; i < d->statement_count; i++) {
        const statement *s = &d->statements[i];
        visit(d, s->value);
        if (s->from && s->kind != STATEMENT_INIT)
            visit(d, s->from);
        if (s->to)
            visit(d, s->to);
    }
    for (slong i = 0; i < d->symbol_count; i++)
        if (d->symbols[i].expression)
            visit(d, d->symbols[i].expression);
}

static expr *hidden_signal(definition *d, const char *name, name_kind kind, int offset)
{
    expr *e = source_new_expr(&d->src, EXPR_NAME, offset);
    e->value = source_add_hidden(&d->src, name);
    *definition_symbol(d, e->value) = (symbol){.kind = kind, .declared = true, .offset = offset};
    return e;
}

static bool holds_only_parameters(const definition *d)
{
    for (slong i = 0; i < d->symbol_count; i++)
        if (d->symbols[i].kind != NAME_UNUSED && d->symbols[i].kind != NAME_PARAMETER)
            return false;
    return d->statement_count == 1 && d->outputs.count == 0;
}

/* Rewrites a bare transfer function G as the equation y - G*u = 0. */
static msd_status adopt_bare_expression(definition *d, statement *s, msd_error *error)
{
    if (!holds_only_parameters(d))
        return FAIL_AT(&d->src, s->offset, error,
                       "this expression has no '='; a bare transfer function can have only param "
                       "statements beside it");
    expr *product = source_new_expr(&d->src, EXPR_PRODUCT, s->offset);
    product->first = s->value;
    product->first->next = hidden_signal(d, "u", NAME_INPUT, s->offset);
    product->inverted = true;
    *APPEND(d->inputs.names, d->inputs.count) = product->first->next->value;
    s->kind = STATEMENT_EQUATION;
    s->value = source_new_expr(&d->src, EXPR_SUM, s->offset);
    s->value->first = hidden_signal(d, "y", NAME_VAR, s->offset);
    s->value->first->next = product;
    d->bare = s;
    return MSD_OK;
}

/* LEFT = RIGHT, in s and parameters alone, stands for 1/(LEFT - RIGHT). */
static void adopt_characteristic_equation(definition *d)
{
    statement *s = d->statements;
    if (!holds_only_parameters(d) || s->kind != STATEMENT_EQUATION || !expr_find(s->value, EXPR_S))
        return;
    expr *reciprocal = source_new_expr(&d->src, EXPR_PRODUCT, s->offset);
    reciprocal->first = s->value;
    s->value->inverted = true;
    s->value = reciprocal;
    s->kind = STATEMENT_BARE;
    d->characteristic = true;
}

typedef struct {
    int offset, name;
} placed_name;

static int by_offset(const void *left, const void *right)
{
    return ((const placed_name *)left)->offset - ((const placed_name *)right)->offset;
}

static msd_status number_unknowns(definition *d, msd_error *error)
{
    placed_name *found = NEW(placed_name, d->symbol_count);
    slong count = 0;
    for (int name = 0; name < d->symbol_count; name++)
        if (d->symbols[name].kind == NAME_NODE || d->symbols[name].kind == NAME_VAR)
            found[count++] = (placed_name){d->symbols[name].offset, name};
    qsort(found, (size_t)count, sizeof *found, by_offset);
    bool all_are_outputs = d->outputs.count == 0;
    for (slong i = 0; i < count; i++) {
        d->symbols[found[i].name].index = i;
        *APPEND(d->unknowns.names, d->unknowns.count) = found[i].name;
        if (all_are_outputs)
            *APPEND(d->outputs.names, d->outputs.count) = found[i].name;
    }
    memory_free(found);
    if (count > LIMIT_UNKNOWNS)
        return FAIL(error, MSD_LIMIT, "%ld unknowns are past the limit of %d", count,
                    LIMIT_UNKNOWNS);
    return MSD_OK;
}

/* Appends the names in `e` that have expressions of their own. */
static void list_uses(name_list *uses, const definition *d, const expr *e)
{
    if (e->kind == EXPR_NAME && d->symbols[e->value].expression)
        *APPEND(uses->names, uses->count) = e->value;
    for (const expr *operand = e->first; operand; operand = operand->next)
        list_uses(uses, d, operand);
}

/* Depth first, on a stack of its own: a chain of definitions can be as long as the file. */
static msd_status order_definitions(definition *d, msd_error *error)
{
    enum { UNSEEN, OPEN, DONE };
    char *state = NEW(char, d->symbol_count);
    name_list stack = {0};
    int circular = -1;
    for (int name = (int)d->symbol_count - 1; name >= 0; name--)
        if (d->symbols[name].expression)
            *APPEND(stack.names, stack.count) = name;
    while (stack.count > 0 && circular < 0) {
        int name = stack.names[stack.count - 1];
        if (state[name] != UNSEEN) {
            if (state[name] == OPEN)
                *APPEND(d->defined.names, d->defined.count) = name;
            state[name] = DONE;
            stack.count--;
            continue;
        }
        state[name] = OPEN;
        slong first = stack.count;
        list_uses(&stack, d, d->symbols[name].expression);
        for (slong i = first; i < stack.count; i++)
            if (state[stack.names[i]] == OPEN)
                circular = stack.names[i];
    }
    memory_free(state);
    memory_free(stack.names);
    if (circular >= 0)
        return FAIL_AT(&d->src, d->symbols[circular].offset, error,
                       "the definition of '%s' is circular: it depends on itself",
                       name_of(d, circular));
    return MSD_OK;
}

msd_status definition_resolve(definition *d, msd_error *error)
{
    if (d->src.name_count)
        definition_symbol(d, 0);
    for (slong i = 0; i < d->statement_count; i++) {
        const statement *s = &d->statements[i];
        if (s->kind <= STATEMENT_INERTIA && s->from->kind == EXPR_NAME)
            imply(d, s->from, NAME_NODE);
    }
    visit_expressions(d, imply_vars);
    visit_expressions(d, imply_parameters);
    adopt_characteristic_equation(d);
    for (slong i = 0; i < d->statement_count; i++)
        if (d->statements[i].kind == STATEMENT_BARE)
            TRY(adopt_bare_expression(d, &d->statements[i], error));
    TRY(number_unknowns(d, error));
    return order_definitions(d, error);
}
