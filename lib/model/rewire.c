/* What is asked of a model from outside its text, and changes its equations. */
#include "model/definition.h"
#include "syntax/lexer.h"

/* The input becomes a var, equal to a new input less the output. */
static msd_status close_loop(definition *d, msd_error *error)
{
    size_t input, output;
    TRY(find_listed(&input, d, &d->inputs, d->added.loop_input, "input", error));
    TRY(find_listed(&output, d, &d->outputs, d->added.loop_output, "output", error));
    const int actuator = d->inputs.names[input], offset = d->symbols[actuator].offset;
    AUTO(text) name = {0};
    for (text_add(&name, "r"); source_find(&d->src, name.data) >= 0;)
        text_add(&name, "_");
    expr *gap = source_new_expr(&d->src, EXPR_SUM, offset);
    gap->first = definition_add_hidden(d, name.data, NAME_INPUT, offset);
    gap->first->next = definition_use(d, d->outputs.names[output], offset);
    gap->first->next->inverted = true;
    d->inputs.names[input] = gap->first->value;
    d->symbols[gap->first->value].index = (slong)input;
    d->symbols[actuator].kind = NAME_VAR;
    d->symbols[actuator].index = d->unknowns.count;
    *APPEND(d->unknowns.names, d->unknowns.count) = actuator;
    definition_add_equation(d, definition_use(d, actuator, offset), gap, offset);
    return MSD_OK;
}

/* The input becomes a var, whose derivative is a new input in its place. */
static msd_status integrate_input(definition *d, const char *primed_name, msd_error *error)
{
    AUTO_FREE char *plain = string_copy(primed_name);
    size_t input;
    plain[strcspn(plain, "'")] = '\0';
    TRY(find_listed(&input, d, &d->inputs, plain, "input", error));
    const int position = d->inputs.names[input], offset = d->symbols[position].offset;
    expr *given = definition_add_hidden(d, primed_name, NAME_INPUT, offset),
         *primed = source_new_expr(&d->src, EXPR_PRIME, offset);
    primed->first = definition_use(d, position, offset);
    primed->value = (int)(strlen(primed_name) - strlen(plain));
    d->inputs.names[input] = given->value;
    d->symbols[given->value].index = (slong)input;
    d->symbols[position].kind = NAME_VAR;
    d->symbols[position].index = d->unknowns.count;
    *APPEND(d->unknowns.names, d->unknowns.count) = position;
    definition_add_equation(d, primed, given, offset);
    return MSD_OK;
}

static msd_status add_rate(definition *d, msd_error *error)
{
    size_t output;
    TRY(find_listed(&output, d, &d->outputs, d->added.rate_of, "output", error));
    const int of = d->outputs.names[output], offset = d->symbols[of].offset;
    AUTO(text) name = {0};
    text_printf(&name, "%s'", name_of(d, of));
    const int rate = definition_add_hidden(d, name.data, NAME_OUTPUT, offset)->value;
    expr *primed = d->symbols[rate].expression = source_new_expr(&d->src, EXPR_PRIME, offset);
    primed->first = definition_use(d, of, offset);
    primed->value = 1;
    *APPEND(d->outputs.names, d->outputs.count) = rate;
    return MSD_OK;
}

/* The var that feedback made of a bare transfer function's input has a name that was never typed.
 */
static int broken_name(const definition *d)
{
    const int typed = source_find_typed(&d->src, d->added.broken_at);
    FOR_EACH (const int, name, d->unknowns.names, typed < 0 || d->bare ? d->unknowns.count : 0)
        if (!strcmp(name_of(d, *name), d->added.broken_at))
            return *name;
    return typed;
}

/* The stand-in for the broken var is the newest name. */
static void use_stand_in(definition *d, expr *e)
{
    if (e->kind == EXPR_NAME && e->value == broken_name(d))
        e->value = (int)d->symbol_count - 1;
    for (expr *operand = e->first; operand; operand = operand->next)
        use_stand_in(d, operand);
}

/* The one with the var alone on its left, or else the only one with it on its left at all. */
static statement *find_own_equation(definition *d, int name)
{
    statement *found = NULL;
    slong count = 0;
    FOR_EACH (statement, s, d->statements, d->statement_count) {
        if (s->kind != STATEMENT_EQUATION || !expr_find_name(s->value->first, name))
            continue;
        if (s->value->first->kind == EXPR_NAME)
            return s;
        found = s;
        count++;
    }
    return count == 1 ? found : NULL;
}

static msd_status break_loop(definition *d, msd_error *error)
{
    const int name = broken_name(d);
    const name_kind kind = name < 0 ? NAME_UNUSED : d->symbols[name].kind;
    if (kind != NAME_VAR && kind != NAME_OUTPUT) {
        suggestion near = {.word = d->added.broken_at};
        definition_offer(d, &near, 1 << NAME_VAR | 1 << NAME_OUTPUT);
        return FAIL(error, MSD_INVALID, "a loop is broken at a var, and '%s' is %s%s", near.word,
                    name_kind_phrase(kind), suggestion_phrase(&near));
    }
    const int offset = d->symbols[name].offset;
    statement *own = kind == NAME_VAR ? find_own_equation(d, name) : NULL;
    if (kind == NAME_VAR && !own)
        return FAIL_AT(&d->src, offset, error,
                       "it is not clear which equation gives '%s'; write it as %s = ...",
                       d->added.broken_at, d->added.broken_at);
    expr *sum = source_new_expr(&d->src, EXPR_SUM, offset),
         *negated = source_new_expr(&d->src, EXPR_SUM, offset);
    sum->first = definition_add_hidden(d, d->added.broken_at, NAME_INPUT, offset);
    const int gain = definition_add_hidden(d, "L", NAME_OUTPUT, offset)->value;
    expr *stand_in = definition_add_hidden(d, "return", NAME_VAR, offset);
    /* Its own equation keeps it: whole, unless it stands alone on the left. */
    expr *kept = own ? own->value : NULL;
    if (own)
        own->value = kept->first->kind == EXPR_NAME ? kept->first->next : NULL;
    definition_visit(d, use_stand_in);
    if (own)
        own->value = kept;
    sum->first->next = definition_use(d, name, offset);
    negated->first = definition_use(d, name, offset);
    negated->first->inverted = true;
    d->symbols[gain].expression = negated;
    d->outputs.count = 0;
    *APPEND(d->outputs.names, d->outputs.count) = gain;
    *APPEND(d->inputs.names, d->inputs.count) = 0;
    memmove(d->inputs.names + 1, d->inputs.names, (size_t)(d->inputs.count - 1) * sizeof(int));
    d->inputs.names[0] = sum->first->value;
    for (slong i = 0; i < d->inputs.count; i++)
        d->symbols[d->inputs.names[i]].index = i;
    d->symbols[stand_in->value].index = d->unknowns.count;
    *APPEND(d->unknowns.names, d->unknowns.count) = stand_in->value;
    definition_add_equation(d, stand_in, sum, offset);
    return MSD_OK;
}

msd_status definition_rewire(definition *d, msd_error *error)
{
    if (d->added.loop_input)
        TRY(close_loop(d, error));
    if (d->added.broken_at)
        TRY(break_loop(d, error));
    for (slong k = 0; k < d->added.integrated_count; k++)
        TRY(integrate_input(d, d->added.integrated[k], error));
    if (d->added.shows_unknowns) {
        AUTO_FREE bool *listed = NEW(bool, d->symbol_count);
        FOR_EACH (const int, name, d->outputs.names, d->outputs.count)
            listed[*name] = true;
        FOR_EACH (const int, name, d->unknowns.names, d->unknowns.count)
            if (!listed[*name])
                *APPEND(d->outputs.names, d->outputs.count) = *name;
    }
    return d->added.rate_of ? add_rate(d, error) : MSD_OK;
}
