#include "model/model.h"

#include "base/limits.h"
#include "base/number.h"
#include "syntax/lexer.h"
#include "syntax/parser.h"

static void override_clear(override *o)
{
    fmpq_clear(o->value);
    memory_free(o->spelling);
}

additions model_additions(const msd_model *model)
{
    const additions *old = &model->definition->added;
    additions copy = {.names_gravity = old->names_gravity, .shows_unknowns = old->shows_unknowns};
    for (slong i = 0; i < old->parameter_count; i++)
        *APPEND(copy.parameters, copy.parameter_count) = string_copy(old->parameters[i]);
    for (slong i = 0; i < old->integrated_count; i++)
        *APPEND(copy.integrated, copy.integrated_count) = string_copy(old->integrated[i]);
    copy.broken_at = old->broken_at ? string_copy(old->broken_at) : NULL;
    copy.rate_of = old->rate_of ? string_copy(old->rate_of) : NULL;
    copy.loop_input = old->loop_input ? string_copy(old->loop_input) : NULL;
    copy.loop_output = old->loop_output ? string_copy(old->loop_output) : NULL;
    return copy;
}

msd_status model_redefine(msd_model *model, additions added, msd_error *error)
{
    definition *old = model->definition, *d;
    const settings set = {&old->src, model->overrides, model->override_count};
    TRY(definition_new(&d, old->src.text, old->src.length, old->src.file, added, &set,
                       old->matrices, error));
    slong kept = 0;
    FOR_EACH (override, o, model->overrides, model->override_count) {
        const int name = source_find(&d->src, name_of(old, o->name));
        if (name >= 0 && d->symbols[name].kind != NAME_UNUSED) {
            o->name = name;
            model->overrides[kept++] = *o;
        } else {
            override_clear(o);
        }
    }
    model->override_count = kept;
    model->definition = d;
    definition_release(old);
    return MSD_OK;
}

msd_status model_commit(msd_model *model, msd_model *changed, msd_status status)
{
    if (!status) {
        const msd_model old = *model;
        *model = *changed;
        *changed = old;
    }
    msd_model_free(changed);
    return status;
}

msd_status msd_model_close_loop(msd_model *model, const char *input, const char *output,
                                msd_error *error)
{
    const definition *d = model->definition;
    if (d->added.loop_input || d->characteristic)
        return FAIL(error, MSD_INVALID, "this model's loop is closed already");
    if (d->inputs.count == 0)
        return FAIL(error, MSD_INVALID, "feedback needs an input, and the model has none");
    if ((!input && d->inputs.count > 1) || (!output && d->outputs.count > 1))
        return FAIL(
            error, MSD_INVALID,
            "feedback goes round one transfer function, and the model has several; " HINT_CHOOSE(
                "choose one"));
    additions added = model_additions(model);
    added.loop_input = string_copy(input ? input : listed_name(d, &d->inputs, 0));
    added.loop_output = string_copy(output ? output : listed_name(d, &d->outputs, 0));
    return model_redefine(model, added, error);
}

void msd_model_free(msd_model *model)
{
    if (!model)
        return;
    FOR_EACH (override, o, model->overrides, model->override_count)
        override_clear(o);
    FREE_ALL(model->overrides, model->about, model->encoding);
    definition_release(model->definition);
    progress_free(model->progress);
    memory_free(model);
}

msd_model *model_copy(const msd_model *model, bool quiet)
{
    msd_model *copy = NEW(msd_model, 1);
    copy->definition = model->definition;
    copy->rounding = model->rounding;
    copy->conventions = model->conventions;
    copy->passive = model->passive;
    copy->encoding = model->encoding ? string_copy(model->encoding) : NULL;
    copy->about = model->about ? string_copy(model->about) : NULL;
    copy->pade_order = model->pade_order;
    copy->loss_frequency = model->loss_frequency;
    copy->progress = progress_share(model->progress);
    copy->is_trial = model->is_trial;
    owners_add(&model->definition->owners);
    for (slong i = 0; i < model->override_count; i++) {
        const override *o = &model->overrides[i];
        override *same = APPEND(copy->overrides, copy->override_count);
        *same = *o;
        fmpq_init(same->value);
        fmpq_set(same->value, o->value);
        same->spelling = o->spelling ? string_copy(o->spelling) : NULL;
    }
    if (!quiet)
        msd_model_on_warning(copy, model->handler, model->handler_data);
    return copy;
}

msd_model *msd_model_copy(const msd_model *model)
{
    return model_copy(model, false);
}

const override *model_find_override(const msd_model *model, int name, int order)
{
    for (slong i = 0; i < model->override_count; i++)
        if (model->overrides[i].name == name && model->overrides[i].order == order)
            return &model->overrides[i];
    return NULL;
}

void rounding_apply(fmpq_t value, rounding how)
{
    const slong digits = how == ROUND_FINE ? FINE_DIGITS : ROUNDED_DIGITS;
    rational_round(value, digits);
    if (how == ROUND_PLAIN)
        return;
    /* A twin's values are nudged, so that no relation between unequal ones survives by luck. */
    uint64_t seed = fmpz_fdiv_ui(fmpq_numref(value), 4294967291U) * 31 +
                    fmpz_fdiv_ui(fmpq_denref(value), 4294967291U);
    LOCAL(fmpq, factor);
    fmpz_set_ui(fmpq_denref(factor), 10);
    fmpz_pow_ui(fmpq_denref(factor), fmpq_denref(factor), (ulong)digits + 5);
    fmpz_add_ui(fmpq_numref(factor), fmpq_denref(factor), random_next(&seed) >> 34);
    fmpq_canonicalise(factor);
    fmpq_mul(value, value, factor);
    rational_round(value, digits + 5);
}

void override_value(fmpq_t value, const msd_model *model, const override *o)
{
    fmpq_set(value, o->value);
    if (o->rounded)
        rounding_apply(value, model->rounding);
}

override *model_override(msd_model *model, int name, int order, const fmpq_t value, bool rounded)
{
    override *o = (override *)model_find_override(model, name, order);
    if (!o) {
        o = APPEND(model->overrides, model->override_count);
        o->name = name;
        o->order = order;
        fmpq_init(o->value);
    }
    fmpq_set(o->value, value);
    o->rounded = rounded;
    memory_free(o->spelling);
    o->spelling = NULL;
    return o;
}

msd_status model_find_parameter(int *name, const msd_model *model, const char *typed,
                                msd_error *error)
{
    const definition *d = model->definition;
    *name = source_find_typed(&d->src, typed);
    name_kind kind = *name < 0 ? NAME_UNUSED : d->symbols[*name].kind;
    if (kind == NAME_PARAMETER)
        return MSD_OK;
    if (kind != NAME_UNUSED)
        return FAIL(error, MSD_INVALID, "'%s' is %s, not a parameter", typed,
                    name_kind_phrase(kind));
    suggestion near = {.word = typed};
    definition_offer(d, &near, 1 << NAME_PARAMETER);
    return FAIL(error, MSD_INVALID, "the model has no parameter '%s'%s", typed,
                suggestion_phrase(&near));
}

msd_status model_find_parameters(name_list *list, const msd_model *model, const char *typed,
                                 msd_error *error)
{
    AUTO(text) word = {0};
    msd_status status = MSD_OK;
    for (typed += strspn(typed, ", "); *typed && !status; typed += strspn(typed, ", ")) {
        text_truncate(&word, 0);
        text_add_bytes(&word, typed, strcspn(typed, ", "));
        typed += word.length;
        status = model_find_parameter(APPEND(list->names, list->count), model, word.data, error);
    }
    return status;
}

void msd_model_on_warning(msd_model *model, msd_warning_handler *handler, void *data)
{
    model->handler = handler;
    model->handler_data = data;
}

void msd_model_on_progress(msd_model *model, msd_progress_handler *handler, void *data)
{
    progress_free(model->progress);
    model->progress = progress_new(handler, data);
}

void model_warn(const msd_model *model, int offset, const char *format, ...)
{
    if (!model->handler)
        return;
    msd_error warning;
    va_list arguments;
    va_start(arguments, format);
    error_vset(&warning, MSD_OK, format, arguments);
    va_end(arguments);
    source_locate(&model->definition->src, offset, &warning);
    model->handler(&warning, model->handler_data);
}

void msd_model_set_conventions(msd_model *model, unsigned conventions)
{
    model->conventions = conventions;
}

void msd_model_set_encoding(msd_model *model, const char *encoding)
{
    memory_free(model->encoding);
    model->encoding = encoding ? string_copy(encoding) : NULL;
}

void msd_model_set_passive(msd_model *model, bool passive)
{
    model->passive = passive;
}

char *msd_model_unit(const msd_model *model, const char *name)
{
    const definition *d = model->definition;
    const int found = source_find_typed(&d->src, name);
    return found >= 0 && d->symbols[found].has_dimension
               ? string_copy(definition_unit(d, found).text)
               : NULL;
}

bool msd_model_is_characteristic(const msd_model *model)
{
    return model->definition->characteristic;
}

bool msd_model_is_polynomial(const msd_model *model)
{
    return model->definition->polynomial;
}

bool msd_model_is_transform(const msd_model *model)
{
    return model->definition->transform;
}

const char *msd_model_unused_name(const msd_model *model, size_t index)
{
    const definition *d = model->definition;
    for (int name = 0; name < d->symbol_count; name++) {
        const symbol *s = &d->symbols[name];
        if ((s->kind == NAME_PARAMETER || s->kind == NAME_INPUT) && !s->used && !s->in_drive &&
            !s->shapes_model && index-- == 0)
            return name_of(d, name);
    }
    return NULL;
}

size_t msd_model_unknown_count(const msd_model *model)
{
    return (size_t)model->definition->unknowns.count;
}

const char *msd_model_unknown_name(const msd_model *model, size_t index)
{
    return listed_name(model->definition, &model->definition->unknowns, index);
}

const char *msd_model_input_name(const msd_model *model, size_t index)
{
    return listed_name(model->definition, &model->definition->inputs, index);
}

const char *msd_model_output_name(const msd_model *model, size_t index)
{
    return listed_name(model->definition, &model->definition->outputs, index);
}

size_t msd_model_parameter_count(const msd_model *model)
{
    return (size_t)model->definition->parameters.count;
}

const char *msd_model_parameter_name(const msd_model *model, size_t index)
{
    return listed_name(model->definition, &model->definition->parameters, index);
}

void msd_model_linearize(msd_model *model, const char *about)
{
    memory_free(model->about);
    model->about = string_copy(about ? about : "");
}

msd_status msd_model_set_pade(msd_model *model, size_t order, msd_error *error)
{
    if (order > LIMIT_PADE_ORDER)
        return FAIL(error, MSD_LIMIT, "a Pade approximant is past the limit of order %d",
                    LIMIT_PADE_ORDER);
    model->pade_order = (int)order;
    return MSD_OK;
}

void msd_model_name_gravity(msd_model *model)
{
    bool has_gravity = false;
    FOR_EACH (const statement, s, model->definition->statements, model->definition->statement_count)
        has_gravity |= s->kind == STATEMENT_GRAVITY;
    if (!has_gravity)
        return;
    additions added = model_additions(model);
    added.names_gravity = true;
    /* A model that this would spoil is left as it is. */
    (void)model_redefine(model, added, NULL);
}

msd_status msd_model_add_rate(msd_model *model, const char *output, msd_error *error)
{
    additions added = model_additions(model);
    memory_free(added.rate_of);
    added.rate_of = string_copy(output);
    return model_redefine(model, added, error);
}

msd_status msd_model_break_loop(msd_model *model, const char *var, msd_error *error)
{
    if (model->definition->added.broken_at)
        return FAIL(error, MSD_INVALID, "this model's loop is broken already");
    additions added = model_additions(model);
    added.broken_at = string_copy(var);
    return model_redefine(model, added, error);
}

bool msd_model_has_contacts(const msd_model *model)
{
    FOR_EACH (const statement, s, model->definition->statements, model->definition->statement_count)
        if ((s->element && s->element->contact) || s->extras[EXTRA_YIELD])
            return true;
    return false;
}

static const expr *definition_of(const msd_model *model, size_t index)
{
    const definition *d = model->definition;
    return index < (size_t)d->parameters.count ? d->symbols[d->parameters.names[index]].expression
                                               : NULL;
}

char *msd_model_parameter_typed_unit(const msd_model *model, size_t index)
{
    const source *src = &model->definition->src;
    const expr *e = definition_of(model, index);
    if (!e || !expr_is_quantity(e = expr_without_sign(e)) || e->first->next->next)
        return NULL;
    const written_unit *own = &src->units[e->first->next->value];
    text spelt = {0};
    text_add_bytes(&spelt, src->text + own->offset, (size_t)own->length);
    return text_release(&spelt);
}

bool msd_model_parameter_is_derived(const msd_model *model, size_t index)
{
    const expr *e = definition_of(model, index);
    return e && expr_find(e, EXPR_NAME);
}
