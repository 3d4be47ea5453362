#include "model/constant.h"

#include "syntax/parser.h"

#include <strings.h>

msd_status constant_value(fmpq *value, bool *rounded, const source *src, const expr *e,
                          msd_error *error)
{
    AUTO(ring) numbers;
    ring_init(&numbers, NULL, 0);
    evaluator ev = {.src = src, .ring = &numbers, .error = error};
    msd_status status = evaluate_number(value, &ev, e);
    *rounded = ev.rounded;
    return status;
}

static msd_status parse_whole(expr **e, source *src, file_store *files, const char *typed,
                              const char *what, bool for_signal, msd_error *error)
{
    TRY(source_init(src, typed, strlen(typed), what, error));
    parser p;
    parser_init(&p, src, error);
    p.files = files;
    p.units = UNITS_ANYHOW;
    p.for_signal = for_signal;
    *e = parse_expression(&p);
    if (p.now.kind != TOKEN_END)
        parser_expected(&p, for_signal ? "the end of the signal" : "the end of the value");
    return parser_clear(&p);
}

msd_status constant_parse(expr **e, source *src, const char *typed, const char *what,
                          msd_error *error)
{
    return parse_whole(e, src, NULL, typed, what, false, error);
}

msd_status constant_evaluate(ratfn *value, const evaluator *like, const char *typed,
                             const char *what)
{
    AUTO(source) src;
    expr *e;
    evaluator ev = *like;
    ev.src = &src;
    TRY(constant_parse(&e, &src, typed, what, ev.error));
    return evaluate_scalar(value, &ev, e);
}

static bool is_signal_word(const char *name)
{
    return !strcasecmp(name, "impulse") || !strcasecmp(name, "step") || !strcasecmp(name, "ramp");
}

static void call_signal_words(source *src, expr *e)
{
    int whole;
    for (expr *operand = e->first; operand; operand = operand->next)
        call_signal_words(src, operand);
    if (e->kind == EXPR_NAME && is_signal_word(src->names[e->value]))
        function_call_in_place(src, e, function_find(src, e->offset), EXPR_T);
    if (e->first && expr_is_power_of_e(src, e) && !expr_is_whole(&whole, src, e->first->next))
        expr_become_exponential(e);
}

msd_status signal_parse(expr **e, source *src, file_store *files, const char *typed,
                        bool words_are_names, msd_error *error)
{
    TRY(parse_whole(e, src, files, typed, "<signal>", true, error));
    if (!words_are_names)
        call_signal_words(src, *e);
    return MSD_OK;
}

bool signal_words_are_names(const source *src, const definition *d)
{
    for (slong k = 0; k < src->name_count; k++) {
        const int own = is_signal_word(src->names[k]) || !strcmp(src->names[k], "e")
                            ? source_find(&d->src, src->names[k])
                            : -1;
        if (own >= 0 && d->symbols[own].kind == NAME_PARAMETER)
            return true;
    }
    return false;
}

static void add_names(additions *added, const source *src, const expr *e)
{
    if (e->kind == EXPR_NAME)
        *APPEND(added->parameters, added->parameter_count) = string_copy(src->names[e->value]);
    for (const expr *operand = e->first; operand; operand = operand->next)
        add_names(added, src, operand);
}

const char *road_arguments(const char *typed)
{
    typed += strspn(typed, " ");
    const char *open = strncasecmp(typed, "road", 4) ? "" : typed + 4 + strspn(typed + 4, " ");
    return *open == '(' ? open + 1 : NULL;
}

msd_status msd_model_add_parameters(msd_model *model, const char *expression, msd_error *error)
{
    if (road_arguments(expression))
        return MSD_OK;
    AUTO(source) src;
    expr *e;
    msd_status status = signal_parse(&e, &src, NULL, expression, true, error);
    if (!status && !signal_words_are_names(&src, model->definition))
        call_signal_words(&src, e);
    if (!status)
        status = signal_refuse_slips(model->definition, &src, e, error);
    if (!status && expr_find(e, EXPR_NAME)) {
        additions added = model_additions(model);
        add_names(&added, &src, e);
        status = model_redefine(model, added, error);
    }
    return status;
}
