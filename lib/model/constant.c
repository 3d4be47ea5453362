#include "model/constant.h"

#include "model/inference.h"
#include "syntax/parser.h"

msd_status constant_value(fmpq_t value, bool *rounded, const source *src, const expr *e,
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

typedef enum { AS_CONSTANT, AS_FREQUENCY, AS_SIGNAL } reading;

/* Clear `src` even after a failure. */
static msd_status parse_whole(const expr **e, source *src, file_store *files, const char *typed,
                              const char *what, reading how, msd_error *error)
{
    TRY(source_init(src, typed, strlen(typed), what, error));
    parser p;
    parser_init(&p, src, error);
    p.files = files;
    p.units = UNITS_ANYHOW;
    p.cycles = how == AS_FREQUENCY;
    p.for_signal = how == AS_SIGNAL;
    *e = parse_expression(&p);
    if (p.now.kind != TOKEN_END)
        parser_expected(&p, p.for_signal ? "the end of the signal" : "the end of the value");
    return parser_clear(&p);
}

msd_status signal_parse(const expr **e, source *src, file_store *files, const char *typed,
                        msd_error *error)
{
    return parse_whole(e, src, files, typed, "<signal>", AS_SIGNAL, error);
}

msd_status constant_parse(fmpq_t value, bool *rounded, const char *typed, const char *what,
                          msd_error *error)
{
    source src;
    const expr *e;
    msd_status status = parse_whole(&e, &src, NULL, typed, what, AS_CONSTANT, error);
    if (!status)
        status = constant_value(value, rounded, &src, e, error);
    source_clear(&src);
    return status;
}

static msd_status check_units(const msd_model *model, const source *src, const expr *e,
                              const char *what, measure_of wanted, msd_error *error)
{
    if (!model->definition->has_units && src->unit_count == 0)
        return MSD_OK;
    inference in;
    inference_init(&in, model->definition, src, error);
    const msd_status status = inference_require(&in, e, what, wanted);
    for (slong u = 0; u < src->unit_count && !status; u++)
        if (inference_doubts(&in, u))
            model_warn_of_unit(model, src, u);
    inference_clear(&in);
    return status;
}

msd_status signal_check_units(const msd_model *model, const source *src, const expr *e, int input,
                              msd_error *error)
{
    const symbol *s = &model->definition->symbols[input];
    return check_units(model, src, e, "this input's signal",
                       s->has_dimension ? stated(s->dimension) : (measure_of){.base = NO_BASE},
                       error);
}

/* Only a unit with no pi in it, such as %, can be other than SI. */
static msd_status convert(ratfn *value, evaluator *ev, const expr *e, const char *in_unit)
{
    exact_unit wanted;
    unit_init(&wanted);
    msd_status status =
        unit_times_text(&wanted, in_unit) && wanted.pi_power == 0
            ? check_units(ev->model, ev->src, e, "the value", stated(wanted.of), ev->error)
            : FAIL(ev->error, MSD_INVALID, "a value cannot be given in '%s'", in_unit);
    if (!status && expr_find(e, EXPR_UNIT)) {
        ratfn factor;
        ratfn_init(&factor, ev->ring);
        ratfn_set_fmpq(&factor, wanted.factor);
        ratfn_div(value, value, &factor);
        ratfn_clear(&factor);
    }
    unit_clear(&wanted);
    return status;
}

msd_status constant_evaluate(ratfn *value, const evaluator *like, const char *typed,
                             const char *what, const char *in_unit)
{
    source src;
    const expr *e;
    evaluator ev = *like;
    ev.src = &src;
    const reading how = in_unit && !strcmp(in_unit, "rad/s") ? AS_FREQUENCY : AS_CONSTANT;
    msd_status status = parse_whole(&e, &src, NULL, typed, what, how, ev.error);
    if (!status)
        status = evaluate_scalar(value, &ev, e);
    if (!status && in_unit)
        status = convert(value, &ev, e, in_unit);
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
    msd_status status = signal_parse(&e, &src, NULL, expression, error);
    if (!status && expr_find(e, EXPR_NAME)) {
        additions added = model_additions(model);
        add_names(&added, &src, e);
        status = model_redefine(model, added, error);
    }
    source_clear(&src);
    return status;
}
