#include "model/assign.h"

#include "base/number.h"
#include "model/constant.h"
#include "model/inference.h"
#include "syntax/parser.h"

#include <math.h>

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

static msd_status find_dimension(override *o, const source *src, const expr *e, msd_error *error)
{
    const definition no_names = {0};
    inference in;
    measure_of m;
    inference_init(&in, &no_names, src, error);
    const msd_status status = infer(&m, &in, e);
    inference_clear(&in);
    o->has_unit = expr_find(e, EXPR_UNIT);
    o->has_dimension = m.how == STATED;
    o->dimension = m.of;
    return status;
}

static msd_status parse_one(override *o, parser *p, bool init)
{
    fmpq_set_si(o->value, 0, 1);
    o->order = OVERRIDE_PARAMETER;
    refuse_list_of_values(p);
    expr *target;
    const expr *e = parse_assignment(p, &target, init ? &o->order : NULL);
    TRY(p->status);
    o->name = target->value;
    o->offset = target->offset;
    o->end = token_end(p->before);
    TRY(constant_value(o->value, &o->rounded, p->src, e, p->error));
    return find_dimension(o, p->src, e, p->error);
}

msd_status assignments_parse(assignment_list *list, const char *typed, bool init, msd_error *error)
{
    *list = (assignment_list){0};
    TRY(source_init(&list->src, typed, strlen(typed), init ? "<init>" : "<set>", error));
    parser p;
    msd_status status;
    parser_init(&p, &list->src, error);
    p.units = UNITS_ANYHOW;
    do
        status = parse_one(APPEND(list->items, list->count), &p, init);
    while (!status && parser_accept(&p, ','));
    if (!status && p.now.kind != TOKEN_END)
        parser_expected(&p, "a comma");
    return parser_clear(&p) ? p.status : status;
}

void assignments_clear(assignment_list *list)
{
    FOR_EACH (override, o, list->items, list->count)
        fmpq_clear(o->value);
    memory_free(list->items);
    source_clear(&list->src);
}

/* Returns whether the model must be read again. */
static bool adopt(msd_model *model, int name, const override *given, const source *src)
{
    const override *old = model_find_override(model, name, given->order);
    const bool reshapes = model->definition->symbols[name].shapes_model &&
                          (!old || fmpq_cmp(old->value, given->value) != 0);
    const bool remeasures = given->has_unit && !(old && old->has_dimension &&
                                                 dimension_equal(old->dimension, given->dimension));
    override *o = model_override(model, name, given->order, given->value, given->rounded);
    if (given->has_unit) {
        o->has_unit = true;
        o->has_dimension = given->has_dimension;
        o->dimension = given->dimension;
    }
    if (given->rounded) {
        const char *start = strchr(src->text + given->offset, '=') + 1;
        text spelling = {0};
        text_add_bytes(&spelling, start, (size_t)(src->text + given->end - start));
        o->spelling = text_release(&spelling);
    }
    return reshapes || remeasures;
}

void assignments_adopt(msd_model *model, const assignment_list *list)
{
    FOR_EACH (const override, o, list->items, list->count) {
        int name;
        if (model_find_parameter(&name, model, list->src.names[o->name], NULL) == MSD_OK)
            adopt(model, name, o, &list->src);
    }
}

static void warn_of_units(const msd_model *model, int name, const override *o, const source *src)
{
    inference in;
    inference_init(&in, model->definition, src, NULL);
    const symbol *s = &model->definition->symbols[name];
    for (slong u = 0; u < src->unit_count && !s->unit_checked && s->kind == NAME_PARAMETER; u++)
        if (src->units[u].offset > o->offset && src->units[u].offset < o->end &&
            inference_doubts(&in, u))
            model_warn_of_unit(model, src, u);
    inference_clear(&in);
}

static msd_status assign_one(msd_model *model, const override *o, const source *src,
                             msd_error *error)
{
    const char *typed = src->names[o->name];
    int name;
    if (o->order == OVERRIDE_PARAMETER ? model_find_parameter(&name, model, typed, error)
                                       : find_unknown(&name, model->definition, typed, error)) {
        source_locate(src, o->offset, error);
        return MSD_INVALID;
    }
    if (adopt(model, name, o, src))
        TRY(model_redefine(model, model_additions(model), error));
    name = source_find(&model->definition->src, typed);
    if (o->has_unit && name >= 0)
        warn_of_units(model, name, o, src);
    return MSD_OK;
}

static msd_status assign(msd_model *model, const char *typed, bool init, msd_error *error)
{
    assignment_list list;
    msd_model *changed = model_copy(model, false);
    msd_status status = assignments_parse(&list, typed, init, error);
    for (slong i = 0; i < list.count && !status; i++)
        status = assign_one(changed, &list.items[i], &list.src, error);
    assignments_clear(&list);
    return model_commit(model, changed, status);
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
    msd_model *changed = model_copy(model, false);
    model_override(changed, name, OVERRIDE_PARAMETER, exact, false);
    fmpq_clear(exact);
    const bool reshapes = model->definition->symbols[name].shapes_model;
    return model_commit(model, changed,
                        reshapes ? model_redefine(changed, model_additions(changed), error)
                                 : MSD_OK);
}
