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

msd_status constant_parse(fmpq_t value, bool *rounded, const char *typed, const char *what,
                          msd_error *error)
{
    source src;
    msd_status status = source_init(&src, typed, strlen(typed), what, error);
    if (!status) {
        parser p;
        parser_init(&p, &src, error);
        const expr *e = parse_expression(&p);
        if (p.now.kind != TOKEN_END)
            parser_expected(&p, "the end of the value");
        status = parser_clear(&p);
        if (!status)
            status = constant_value(value, rounded, &src, e, error);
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

static msd_status assign_one(msd_model *model, parser *p, bool init)
{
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
    if (!status)
        model_override(model, name, order, value, rounded);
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
