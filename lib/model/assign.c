#include "model/assign.h"

#include "base/number.h"
#include "model/scalar.h"
#include "syntax/parser.h"

#include <math.h>

static msd_status constant_value(fmpq_t value, bool *rounded, const source *src, const expr *e,
                                 msd_error *error)
{
    ring numbers;
    ring_init(&numbers, NULL, 0);
    evaluator ev = {.src = src, .ring = &numbers, .error = error};
    msd_status status = evaluate_number(value, &ev, e);
    *rounded = ev.rounded;
    ring_clear(&numbers);
    return status;
}

/* Clear `src` even after a failure. */
static msd_status parse_whole(const expr **e, source *src, const char *typed, const char *what,
                              bool for_signal, msd_error *error)
{
    TRY(source_init(src, typed, strlen(typed), what, error));
    parser p;
    parser_init(&p, src, error);
    p.for_signal = for_signal;
    *e = parse_expression(&p);
    if (p.now.kind != TOKEN_END)
        parser_expected(&p, for_signal ? "the end of the signal" : "the end of the value");
    return parser_clear(&p);
}

msd_status signal_parse(const expr **e, source *src, const char *typed, msd_error *error)
{
    return parse_whole(e, src, typed, "<signal>", true, error);
}

msd_status constant_parse(fmpq_t value, bool *rounded, const char *typed, const char *what,
                          msd_error *error)
{
    source src;
    const expr *e;
    msd_status status = parse_whole(&e, &src, typed, what, false, error);
    if (!status)
        status = constant_value(value, rounded, &src, e, error);
    source_clear(&src);
    return status;
}

msd_status constant_evaluate(ratfn *value, const evaluator *like, const char *typed,
                             const char *what)
{
    source src;
    const expr *e;
    evaluator ev = *like;
    ev.src = &src;
    msd_status status = parse_whole(&e, &src, typed, what, false, ev.error);
    if (!status)
        status = evaluate_scalar(value, &ev, e);
    source_clear(&src);
    return status;
}

static void add_names(additions *added, const source *src, const expr *e)
{
    if (e->kind == EXPR_NAME)
        *APPEND(added->parameters, added->parameter_count) = string_copy(src->names[e->value]);
    for (const expr *operand = e->first; operand; operand = operand->next)
        add_names(added, src, operand);
}

msd_status msd_model_add_parameters(msd_model *model, const char *expression, msd_error *error)
{
    source src;
    const expr *e;
    msd_status status = signal_parse(&e, &src, expression, error);
    if (!status && expr_find(e, EXPR_NAME)) {
        additions added = model_additions(model);
        add_names(&added, &src, e);
        status = model_redefine(model, added, error);
    }
    source_clear(&src);
    return status;
}

static msd_status find_unknown(int *name, const definition *d, const char *typed, msd_error *error)
{
    *name = source_find(&d->src, typed);
    if (*name >= 0 && (d->symbols[*name].kind == NAME_NODE || d->symbols[*name].kind == NAME_VAR))
        return MSD_OK;
    suggestion near = {.word = typed};
    definition_offer(d, &near, 1 << NAME_NODE | 1 << NAME_VAR);
    return FAIL(error, MSD_INVALID, "the model has no node or var '%s' to take an init%s", typed,
                suggestion_phrase(&near));
}

/* NAME = 0.1,0.5 or NAME = 1,2,3 is a list. A lone 0,5 is more likely a decimal comma. */
static void refuse_list_of_values(parser *p)
{
    token t = token_after(p->src, token_after(p->src, p->now));
    int count = 0;
    bool pointed = false;
    for (; t.kind == TOKEN_NUMBER; count++) {
        pointed |= memchr(p->src->text + t.offset, '.', (size_t)t.length) != NULL;
        t = token_after(p->src, t);
        t = t.kind == ',' ? token_after(p->src, t) : (token){.kind = TOKEN_END};
    }
    if (count > 2 || (count == 2 && pointed))
        parser_fail(
            p, MSD_INVALID, p->now.offset,
            "a parameter takes one value at a time; " HINT_SWEEP("for several, use a sweep"));
}

static msd_status assign_one(msd_model *model, parser *p, bool init)
{
    refuse_list_of_values(p);
    const char *start = p->src->text + p->now.offset;
    expr *target;
    int name, order = OVERRIDE_PARAMETER;
    const expr *e = parse_assignment(p, &target, init ? &order : NULL);
    TRY(p->status);
    const char *typed = p->src->names[target->value];
    if (init ? find_unknown(&name, model->definition, typed, p->error)
             : model_find_parameter(&name, model, typed, p->error)) {
        source_locate(p->src, target->offset, p->error);
        return MSD_INVALID;
    }
    fmpq_t value;
    bool rounded;
    fmpq_init(value);
    msd_status status = constant_value(value, &rounded, p->src, e, p->error);
    if (!status) {
        override *o = model_override(model, name, order, value, rounded);
        text spelling = {0};
        start = strchr(start, '=') + 1;
        text_add_bytes(&spelling, start,
                       rounded ? (size_t)(p->src->text + p->now.offset - start) : 0);
        o->spelling = rounded ? text_release(&spelling) : NULL;
        text_clear(&spelling);
    }
    fmpq_clear(value);
    return status;
}

static msd_status assign(msd_model *model, const char *typed, bool init, msd_error *error)
{
    source src;
    msd_model *changed = model_copy(model, false);
    msd_status status = source_init(&src, typed, strlen(typed), init ? "<init>" : "<set>", error);
    if (!status) {
        parser p;
        parser_init(&p, &src, error);
        do
            status = assign_one(changed, &p, init);
        while (!status && parser_accept(&p, ','));
        if (!status && p.now.kind != TOKEN_END)
            parser_expected(&p, "a comma");
        if (parser_clear(&p))
            status = p.status;
    }
    if (!status) {
        msd_model old = *model;
        *model = *changed;
        *changed = old;
    }
    msd_model_free(changed);
    source_clear(&src);
    return status;
}

msd_status msd_model_set(msd_model *model, const char *assignments, msd_error *error)
{
    return assign(model, assignments, false, error);
}

msd_status msd_model_set_init(msd_model *model, const char *assignments, msd_error *error)
{
    return assign(model, assignments, true, error);
}

msd_status msd_model_set_value(msd_model *model, const char *parameter, double value,
                               msd_error *error)
{
    int name;
    TRY(model_find_parameter(&name, model, parameter, error));
    if (!isfinite(value))
        return FAIL(error, MSD_INVALID, "the value of '%s' must be finite", parameter);
    fmpq_t exact;
    fmpq_init(exact);
    rational_from_double(exact, value);
    model_override(model, name, OVERRIDE_PARAMETER, exact, false);
    fmpq_clear(exact);
    return MSD_OK;
}
