#include "model/model.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/number.h"
#include "syntax/lexer.h"

/* Takes over `added`. */
static msd_status definition_new(definition **made, const char *bytes, size_t length,
                                 const char *name, additions added, msd_error *error)
{
    definition *d = NEW(definition, 1);
    d->added = added;
    msd_status status = source_init(&d->src, bytes, length, name, error);
    if (!status)
        status = definition_parse(d, error);
    if (!status)
        status = definition_elaborate(d, error);
    if (!status)
        status = definition_resolve(d, error);
    if (!status)
        status = definition_check(d, error);
    if (status)
        definition_release(d);
    *made = status ? NULL : d;
    return status;
}

static msd_status model_from_bytes(msd_model **model, const char *bytes, size_t length,
                                   const char *name, msd_error *error)
{
    *model = NULL;
    definition *d;
    TRY(definition_new(&d, bytes, length, name ? name : "<model>", (additions){0}, error));
    *model = NEW(msd_model, 1);
    (*model)->definition = d;
    return MSD_OK;
}

additions model_additions(const msd_model *model)
{
    const additions *old = &model->definition->added;
    additions copy = {0};
    for (slong i = 0; i < old->parameter_count; i++)
        *APPEND(copy.parameters, copy.parameter_count) = string_copy(old->parameters[i]);
    copy.loop_input = old->loop_input ? string_copy(old->loop_input) : NULL;
    copy.loop_output = old->loop_output ? string_copy(old->loop_output) : NULL;
    return copy;
}

/* Additions only put names after those that overrides refer to. */
msd_status model_redefine(msd_model *model, additions added, msd_error *error)
{
    const source *src = &model->definition->src;
    definition *d;
    TRY(definition_new(&d, src->text, src->length, src->file, added, error));
    definition_release(model->definition);
    model->definition = d;
    return MSD_OK;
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

msd_status msd_model_parse(msd_model **model, const char *contents, const char *name,
                           msd_error *error)
{
    return model_from_bytes(model, contents, strlen(contents), name, error);
}

msd_status msd_model_read_stream(msd_model **model, FILE *stream, const char *name,
                                 msd_error *error)
{
    *model = NULL;
    text contents = {0};
    msd_status status = stream_read(&contents, stream, name, LIMIT_MODEL_BYTES, error);
    if (!status)
        status = model_from_bytes(model, contents.data, contents.length, name, error);
    text_clear(&contents);
    return status;
}

msd_status msd_model_read(msd_model **model, const char *path, msd_error *error)
{
    *model = NULL;
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return fail_io(error, "open", path);
    msd_status status = msd_model_read_stream(model, stream, path, error);
    (void)fclose(stream);
    return status;
}

void msd_model_free(msd_model *model)
{
    if (!model)
        return;
    for (slong i = 0; i < model->override_count; i++) {
        fmpq_clear(model->overrides[i].value);
        memory_free(model->overrides[i].spelling);
    }
    memory_free(model->overrides);
    definition_release(model->definition);
    memory_free(model);
}

msd_model *model_copy(const msd_model *model, bool quiet)
{
    msd_model *copy = NEW(msd_model, 1);
    copy->definition = model->definition;
    copy->rounding = model->rounding;
    owners_add(&model->definition->owners);
    for (slong i = 0; i < model->override_count; i++) {
        const override *o = &model->overrides[i];
        model_override(copy, o->name, o->order, o->value, o->rounded)->spelling =
            o->spelling ? string_copy(o->spelling) : NULL;
    }
    if (!quiet)
        msd_model_on_warning(copy, model->handler, model->handler_data);
    return copy;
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
    fmpq_t factor;
    fmpq_init(factor);
    fmpz_set_ui(fmpq_denref(factor), 10);
    fmpz_pow_ui(fmpq_denref(factor), fmpq_denref(factor), (ulong)digits + 5);
    fmpz_add_ui(fmpq_numref(factor), fmpq_denref(factor), random_next(&seed) >> 34);
    fmpq_canonicalise(factor);
    fmpq_mul(value, value, factor);
    rational_round(value, digits + 5);
    fmpq_clear(factor);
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
    text word = {0};
    msd_status status = MSD_OK;
    for (typed += strspn(typed, ", "); *typed && !status; typed += strspn(typed, ", ")) {
        text_truncate(&word, 0);
        text_add_bytes(&word, typed, strcspn(typed, ", "));
        typed += word.length;
        status = model_find_parameter(APPEND(list->names, list->count), model, word.data, error);
    }
    text_clear(&word);
    return status;
}

void msd_model_on_warning(msd_model *model, msd_warning_handler *handler, void *data)
{
    model->handler = handler;
    model->handler_data = data;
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

bool msd_model_is_characteristic(const msd_model *model)
{
    return model->definition->characteristic;
}

size_t msd_model_unknown_count(const msd_model *model)
{
    return (size_t)model->definition->unknowns.count;
}

const char *msd_model_unknown_name(const msd_model *model, size_t index)
{
    return listed_name(model->definition, &model->definition->unknowns, index);
}

size_t msd_model_parameter_count(const msd_model *model)
{
    return (size_t)model->definition->parameters.count;
}

const char *msd_model_parameter_name(const msd_model *model, size_t index)
{
    return listed_name(model->definition, &model->definition->parameters, index);
}
