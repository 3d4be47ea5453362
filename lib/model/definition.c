#include "model/definition.h"

#include "syntax/lexer.h"

const char *name_kind_phrase(name_kind kind)
{
    static const char *const phrases[] = {
        [NAME_UNUSED] = "unknown", [NAME_PARAMETER] = "a parameter",
        [NAME_INPUT] = "an input", [NAME_NODE] = "a node",
        [NAME_VAR] = "a var",      [NAME_OUTPUT] = "an output",
        [NAME_LABEL] = "a label",  [NAME_POINT] = "a point",
        [NAME_BODY] = "a body",    [NAME_USE] = "the label of a whole part or mount"};
    return phrases[kind];
}

const override *settings_find(const settings *set, const char *name)
{
    const int own = set->count ? source_find(set->src, name) : -1;
    for (slong i = set->count - 1; i >= 0 && own >= 0; i--)
        if (set->items[i].name == own && set->items[i].order == OVERRIDE_PARAMETER)
            return &set->items[i];
    return NULL;
}

symbol *definition_symbol(definition *d, int name)
{
    while (d->symbol_count < d->src.name_count)
        (void)APPEND(d->symbols, d->symbol_count);
    return d->symbols ? &d->symbols[name] : NULL;
}

expr *definition_use(definition *d, int name, int offset)
{
    expr *e = source_new_expr(&d->src, EXPR_NAME, offset);
    e->value = name;
    return e;
}

int definition_member(definition *d, int name, const char *member)
{
    AUTO(text) whole = {0};
    text_printf(&whole, "%s.%s", name_of(d, name), member);
    return source_intern(&d->src, whole.data);
}

expr *definition_add_hidden(definition *d, const char *name, name_kind kind, int offset)
{
    const int index = source_add_hidden(&d->src, name);
    *definition_symbol(d, index) = (symbol){.kind = kind, .declared = true, .offset = offset};
    return definition_use(d, index, offset);
}

void definition_add_equation(definition *d, expr *left, expr *right, int offset)
{
    statement *s = APPEND(d->statements, d->statement_count);
    *s = (statement){STATEMENT_EQUATION, offset,
                     .value = source_new_expr(&d->src, EXPR_SUM, offset)};
    s->value->first = left;
    left->next = right;
    right->inverted = true;
}

void definition_offer(const definition *d, suggestion *s, unsigned kinds)
{
    for (int name = 0; name < d->symbol_count; name++)
        if (kinds >> d->symbols[name].kind & 1)
            suggestion_offer(s, name_of(d, name));
}

const char *listed_name(const definition *d, const name_list *list, size_t index)
{
    return index < (size_t)list->count ? name_of(d, list->names[index]) : NULL;
}

msd_status find_primed_input(size_t *index, int *order, const definition *d, const char *typed,
                             msd_error *error)
{
    AUTO(text) name = {0};
    const char *primes = typed + strlen(typed);
    for (*order = 0; primes > typed;) {
        const size_t mark =
            primes[-1] == '\'' || primes[-1] == '"' ? 1
            : primes - typed > 3 && (!strncmp(primes - 3, "′", 3) || !strncmp(primes - 3, "’", 3) ||
                                     !strncmp(primes - 3, "″", 3))
                ? 3
                : 0;
        if (!mark)
            break;
        primes -= mark;
        *order += *primes == '"' || !strncmp(primes, "″", 3) ? 2 : 1;
    }
    if (*order > 2)
        return FAIL(error, MSD_INVALID,
                    "an input can be given by its first or second derivative, but not by %s",
                    typed);
    text_add_bytes(&name, typed, (size_t)(primes - typed));
    FOR_EACH (char *const, given, d->added.integrated, d->added.integrated_count)
        if (!strncmp(*given, name.data, name.length) &&
            strlen(*given) == name.length + (size_t)*order && (*given)[name.length] == '\'') {
            *order = 0;
            return find_listed(index, d, &d->inputs, *given, "input", error);
        }
    return find_listed(index, d, &d->inputs, name.data, "input", error);
}

msd_status find_listed(size_t *index, const definition *d, const name_list *list, const char *typed,
                       const char *what, msd_error *error)
{
    AUTO(text) name = {0};
    name_normalise(&name, typed, strlen(typed));
    suggestion near = {.word = typed};
    size_t i = 0;
    for (; i < (size_t)list->count && strcmp(listed_name(d, list, i), name.data) != 0; i++)
        suggestion_offer(&near, listed_name(d, list, i));
    if (i == (size_t)list->count)
        return FAIL(error, MSD_INVALID, "the model has no %s '%s'%s", what, typed,
                    suggestion_phrase(&near));
    *index = i;
    return MSD_OK;
}

msd_status definition_declare(definition *d, const expr *name, name_kind kind, msd_error *error)
{
    symbol *s = definition_symbol(d, name->value);
    if (s->declared)
        return FAIL_AT(&d->src, name->offset, error, "'%s' is already declared as %s on line %d",
                       name_of(d, name->value), name_kind_phrase(s->kind),
                       source_line(&d->src, s->offset));
    s->kind = kind;
    s->declared = true;
    s->offset = name->offset;
    return MSD_OK;
}

msd_status definition_fail_shape(const definition *d, int name, msd_error *error)
{
    return FAIL(error, MSD_INVALID,
                "a loop or an index uses '%s', so it must stay a whole number; " HINT_SWEEP(
                    "for several, use a sweep"),
                name_of(d, name));
}

unit_name definition_unit(const definition *d, int name)
{
    const symbol *s = &d->symbols[name];
    return dimension_name(s->has_dimension ? s->dimension : DIMENSION(0));
}

void definition_release(definition *d)
{
    if (!d || !owners_drop(&d->owners))
        return;
    source_clear(&d->src);
    matrix_store_release(d->matrices);
    memory_free(d->doubtful_units.names);
    for (slong i = 0; i < d->added.parameter_count; i++)
        memory_free(d->added.parameters[i]);
    for (slong i = 0; i < d->added.integrated_count; i++)
        memory_free(d->added.integrated[i]);
    FREE_ALL(d->added.integrated, d->added.parameters, d->added.rate_of, d->added.broken_at,
             d->added.loop_input, d->added.loop_output, d->symbols, d->statements, d->inputs.names,
             d->parameters.names, d->unknowns.names, d->outputs.names, d->defined.names, d);
}

expr **definition_expressions(const definition *d)
{
    expr **all = NULL;
    slong count = 0;
    FOR_EACH (const statement, s, d->statements, d->statement_count) {
        expr *parts[] = {s->value, s->kind == STATEMENT_INIT ? NULL : s->from, s->to, s->gap,
                         s->clause};
        for (int k = 0; k < COUNT_OF(parts) + EXTRAS; k++) {
            expr *part = k < COUNT_OF(parts) ? parts[k] : s->extras[k - COUNT_OF(parts)];
            if (part)
                *APPEND(all, count) = part;
        }
    }
    FOR_EACH (const symbol, s, d->symbols, d->symbol_count)
        if (s->expression)
            *APPEND(all, count) = s->expression;
    (void)APPEND(all, count);
    return all;
}

void definition_visit(definition *d, void (*visit)(definition *, expr *))
{
    AUTO_FREE expr **all = definition_expressions(d);
    for (expr **e = all; *e; e++)
        visit(d, *e);
}

static void mark_primed(bool *signals, const expr *e)
{
    if (e->kind == EXPR_PRIME && e->first->kind == EXPR_NAME)
        signals[e->first->value] = true;
    for (const expr *operand = e->first; operand; operand = operand->next)
        mark_primed(signals, operand);
}

bool *definition_find_signals(definition *d)
{
    definition_symbol(d, 0);
    bool *signals = NEW(bool, d->symbol_count);
    for (slong name = 0; name < d->symbol_count; name++) {
        const symbol *s = &d->symbols[name];
        signals[name] = (s->declared ? s->kind != NAME_PARAMETER : s->listed) || s->rank > 0;
    }
    FOR_EACH (const statement, s, d->statements, d->statement_count)
        if (s->element && !s->element->two_ended && s->from->kind == EXPR_NAME)
            signals[s->from->value] = true;
    AUTO_FREE expr **all = definition_expressions(d);
    for (expr **e = all; *e; e++)
        mark_primed(signals, *e);
    return signals;
}

msd_status definition_add_name(expr **use, definition *d, const char *name, name_kind kind,
                               int offset, msd_error *error)
{
    *use = definition_use(d, source_intern(&d->src, name), offset);
    TRY(definition_declare(d, *use, kind, error));
    if (kind == NAME_INPUT) {
        d->symbols[(*use)->value].index = d->inputs.count;
        *APPEND(d->inputs.names, d->inputs.count) = (*use)->value;
    }
    return MSD_OK;
}

bool statements_share_labels(const statement *s, const statement *other)
{
    return other->matrix && other->matrix->labels && other->from &&
           other->from->value == s->from->value;
}

slong *definition_shared_labels(slong *count, const definition *d, const statement *s)
{
    slong *labels = NULL;
    *count = 0;
    for (slong k = -1; k < d->statement_count; k++) {
        const statement *other = k < 0 ? s : &d->statements[k];
        for (slong i = 0; statements_share_labels(s, other) && i < other->matrix->size; i++)
            *APPEND(labels, *count) = other->matrix->labels[i];
    }
    *count = labels_tidy(labels, *count);
    return labels;
}

slong *definition_matrix_unknowns(const definition *d, const statement *s)
{
    slong *unknowns = NEW(slong, s->size), count = 0;
    for (const expr *q = s->from->first; q; q = q->next)
        unknowns[count++] = d->symbols[q->value].index;
    AUTO_FREE slong *labels = s->matrix->labels ? definition_shared_labels(&count, d, s) : NULL;
    for (slong i = 0; labels && i < s->matrix->size; i++)
        unknowns[i] = unknowns[label_place(labels, count, s->matrix->labels[i])];
    return unknowns;
}
