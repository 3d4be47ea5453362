/* Measures as expressions, which are worked out in doubles. */
#include "base/number.h"
#include "study/measure/measure_set.h"
#include "syntax/parser.h"

static void make_slot(expr *e, parser *p, probe wanted)
{
    measure_set *g = p->own_data;
    slong k = 0;
    while (k < g->probe_count &&
           (wanted.omega || g->probes[k].m != wanted.m || g->probes[k].output != wanted.output ||
            g->probes[k].pair != wanted.pair))
        k++;
    if (k == MOST_PROBES)
        parser_fail(p, MSD_LIMIT, e->offset, "the calls in measures are past the limit of %d",
                    MOST_PROBES);
    else if (k == g->probe_count)
        g->probes[g->probe_count++] = wanted;
    e->kind = EXPR_SLOT;
    e->value = (int)k;
}

static expr *parse_frequency(parser *p)
{
    const measure_set *g = p->own_data;
    const bool hertz = g->scenario->hertz;
    const quantity_need need = {"a gain's frequency", true, DIMENSION_RATE,
                                .counts = hertz ? COUNTS_CYCLES : COUNTS_RADIANS};
    quantity q = {0};
    expr *e = parse_expression(p);
    if (!p->status)
        parser_stop(p,
                    quantity_fit(&q, g->scenario->model->definition, p->src, e, &need, p->error));
    q.turns += hertz;
    return quantity_converted(p->src, e, &q);
}

static slong parse_pair(parser *p)
{
    const double number =
        p->now.kind == TOKEN_NUMBER ? text_read_double(p->src->text + p->now.offset) : 0;
    if (!(number >= 1 && number <= MOST_PAIRS) || number != floor(number)) {
        parser_fail(p, MSD_INVALID, p->now.offset,
                    "this takes the number of a pair of poles, from 1 to %d", MOST_PAIRS);
        return 1;
    }
    parser_advance(p);
    return (slong)number;
}

static void parse_output(probe *wanted, parser *p)
{
    const measure_set *g = p->own_data;
    const definition *d = g->scenario->model->definition;
    const expr *output = parse_name(p, "an output");
    if (p->now.kind != ')' && p->now.kind != ',')
        parser_expected(
            p, "')'; a measure is of an output, so give an expression a name with 'output'");
    if (!p->status && find_listed(&wanted->output, d, &d->outputs, p->src->names[output->value],
                                  "output", p->error)) {
        source_locate(p->src, output->offset, p->error);
        parser_stop(p, MSD_INVALID);
    }
}

static expr *parse_probe(parser *p, const expr *name)
{
    const measure_set *g = p->own_data;
    probe wanted = {measure_find(p->src->names[name->value], g->scenario->drive != NULL),
                    .src = p->src};
    const token after = token_after(p->src, token_after(p->src, p->now));
    if (!wanted.m || (function_find(p->src, name->offset) >= 0 && after.kind != ')' &&
                      after.kind != TOKEN_PRIME))
        return NULL;
    if (is_of_loop(wanted.m->source))
        parser_fail(p, MSD_INVALID, name->offset, "%s is of the loop, so it takes no output",
                    wanted.m->name);
    parser_advance(p);
    if (is_of_pair(wanted.m))
        wanted.pair = parse_pair(p);
    else
        parse_output(&wanted, p);
    if (wanted.m->source == FROM_GAIN) {
        if (!parser_accept(p, ','))
            parser_expected(p, "a frequency, as in gain(x, 5Hz)");
        wanted.omega = parse_frequency(p);
    }
    if (!parser_accept(p, ')'))
        parser_expected(p, "')'");
    expr *slot = source_new_expr(p->src, EXPR_SLOT, name->offset);
    make_slot(slot, p, wanted);
    return slot;
}

/* A measure that needs no simulation wins over a parameter of its name. */
static void resolve_name(expr *e, parser *p)
{
    measure_set *g = p->own_data;
    const definition *d = g->scenario->model->definition;
    const char *typed = p->src->names[e->value];
    const int name = source_find(&d->src, typed);
    const measure *plain = measure_find(typed, false);
    const bool is_parameter = name >= 0 && d->symbols[name].kind == NAME_PARAMETER;
    if (plain && plain->source != FROM_GAIN && !is_of_pair(plain) &&
        (!is_parameter || plain->source <= FROM_STEP)) {
        make_slot(e, p,
                  (probe){measure_find(typed, g->scenario->drive != NULL),
                          .output = g->scenario->output});
    } else if (is_parameter) {
        g->uses_parameters = true;
    } else {
        suggestion near = {.word = typed};
        measure_offer_names(&near);
        definition_offer(d, &near, 1 << NAME_PARAMETER);
        parser_fail(
            p, MSD_INVALID, e->offset, "there is no measure '%s'%s", typed,
            near.best && !plain
                ? suggestion_phrase(&near)
                : "; use verdict, max_real, min_zeta, dc_gain, peak_gain, a step metric such as "
                  "overshoot, a margin such as phase_margin, or a call such as frequency(1), "
                  "peak(x), gain(x, "
                  "5Hz) or random_rms(x)");
    }
}

static void resolve(expr *e, parser *p)
{
    const measure_set *g = p->own_data;
    if (e->kind == EXPR_NAME)
        resolve_name(e, p);
    else if (e->kind == EXPR_SLOT && !p->status && g->probes[e->value].omega)
        resolve((expr *)g->probes[e->value].omega, p);
    if (e->kind == EXPR_S || e->kind == EXPR_T || e->kind == EXPR_GROUND || e->kind == EXPR_PRIME ||
        (e->kind == EXPR_CALL && !function_get(e->value)->ball))
        parser_fail(p, MSD_INVALID, e->offset,
                    "a measure is made of numbers, parameters and other measures");
    for (expr *operand = e->first; operand; operand = operand->next)
        resolve(operand, p);
}

/* What a probe is in. A percentage is a plain number until a limit is put on it. */
static measure_of probe_dimension(const measure_set *g, const probe *p)
{
    const definition *d = g->scenario->model->definition;
    const measure_of anything = {FITS_ANYTHING, .base = NO_BASE};
    if (p->m->unit)
        return strstr(p->m->unit, "/s")   ? stated(DIMENSION_RATE)
               : !strcmp(p->m->unit, "s") ? stated(DIMENSION_TIME)
                                          : anything;
    const symbol *output = &d->symbols[d->outputs.names[p->output]];
    if (p->m->source == FROM_POLES || !output->has_dimension)
        return anything;
    if (p->m->source == FROM_STEP || p->m->source == FROM_MOTION || p->m->source == FROM_SPECTRUM)
        return stated(output->dimension);
    const symbol *input = d->inputs.count ? &d->symbols[d->inputs.names[g->scenario->input]] : NULL;
    return input && input->has_dimension
               ? stated(dimension_times(output->dimension, input->dimension, -1))
               : anything;
}

static msd_status fit_units(measure_formula *f, expr *tree, const measure_set *g,
                            quantity_need need, msd_error *error)
{
    measure_of slots[MOST_PROBES];
    for (slong k = 0; k < g->probe_count; k++)
        slots[k] = probe_dimension(g, &g->probes[k]);
    need.slots = slots;
    const definition *d = g->scenario->model->definition;
    /* A cost may add unlike things, as long as it states no unit of its own. */
    if (!expr_find(tree, EXPR_UNIT) && expr_find(tree, EXPR_SLOT)) {
        quantity_check(&f->quantity, d, &f->src, tree, &(quantity_need){.slots = slots}, NULL);
        return MSD_OK;
    }
    TRY(quantity_fit(&f->quantity, d, &f->src, tree, &need, error));
    f->root = quantity_converted(&f->src, tree, &f->quantity);
    return MSD_OK;
}

static msd_status add_formula(measure_set *g, const char *typed, quantity_need need,
                              msd_error *error)
{
    measure_formula *f = *APPEND(g->formulas, g->formula_count) = NEW(measure_formula, 1);
    f->scale = 1;
    TRY(source_init(&f->src, typed, strlen(typed), "<measure>", error));
    parser p;
    parser_init(&p, &f->src, error);
    p.units = UNITS_ANYHOW;
    p.for_signal = true;
    p.own_call = parse_probe;
    p.own_data = g;
    expr *tree = parse_expression(&p);
    if (p.now.kind != TOKEN_END)
        parser_expected(&p, "the end of the measure");
    if (!p.status)
        resolve(tree, &p);
    FOR_EACH (const probe, call, g->probes, p.status ? 0 : g->probe_count)
        if (call->omega && expr_find(call->omega, EXPR_SLOT))
            parser_fail(&p, MSD_INVALID, call->omega->offset,
                        "a gain's frequency is made of numbers and parameters");
    f->root = tree;
    TRY(parser_clear(&p));
    return fit_units(f, tree, g, need, error);
}

msd_status measure_set_add(measure_set *g, const char *typed, msd_error *error)
{
    return add_formula(g, typed, (quantity_need){.what = "this measure"}, error);
}

msd_status measure_set_add_limit(measure_set *g, const char *typed, msd_error *error)
{
    const quantity *limited = &g->formulas[g->formula_count - 1]->quantity;
    const unit_name own = measure_set_unit(g, g->formula_count - 1);
    const bool in_percent = !strcmp(own.text, "%"), in_degrees = !strcmp(own.text, "deg");
    const probe *lone = measure_set_lone_probe(g, g->formula_count - 1);
    const bool in_hertz = g->scenario->hertz && lone && lone->m->unit && !strcmp(own.text, "rad/s");
    quantity_need need = {"this limit", limited->has_dimension || in_percent || in_degrees,
                          .dimension = limited->dimension};
    if (limited->has_dimension && dimension_equal(need.dimension, DIMENSION_RATE))
        need.counts = limited->counts.cycles == 1 || in_hertz ? COUNTS_CYCLES : COUNTS_RADIANS;
    TRY(add_formula(g, typed, need, error));
    measure_formula *f = g->formulas[g->formula_count - 1];
    if (expr_find(f->root, EXPR_SLOT))
        return MSD_OK;
    if (f->quantity.counts.has_unit && (in_percent || in_degrees))
        f->scale = in_percent ? 100 : 180 / PI;
    if (in_hertz)
        f->scale = 2 * PI;
    return MSD_OK;
}

const probe *measure_set_lone_probe(const measure_set *g, slong formula)
{
    const expr *tree = g->formulas[formula]->root;
    return tree->kind == EXPR_SLOT ? &g->probes[tree->value] : NULL;
}

unit_name measure_set_unit(const measure_set *g, slong formula)
{
    const probe *p = measure_set_lone_probe(g, formula);
    const definition *d = g->scenario->model->definition;
    unit_name own = {""};
    if (p && p->m->unit)
        memcpy(own.text, p->m->unit, strlen(p->m->unit) + 1);
    else if (p && (p->m->source == FROM_STEP || p->m->source == FROM_MOTION ||
                   p->m->source == FROM_SPECTRUM))
        own = definition_unit(d, d->outputs.names[p->output]);
    return own;
}

double formula_value(const measure_set *g, const source *src, const expr *e,
                     const double *parameters, const double *probes)
{
    const source *own = &g->scenario->model->definition->src;
    const double first = e->first ? formula_value(g, src, e->first, parameters, probes) : 1;
    double result =
        e->first && e->first->inverted ? (e->kind == EXPR_SUM ? -first : 1 / first) : first;
    const expr *second = e->first ? e->first->next : NULL;
    switch (e->kind) {
    case EXPR_SLOT:
        return probes ? probes[e->value] : NAN;
    case EXPR_NAME:
        return parameters[src == own ? e->value : source_find(own, src->names[e->value])];
    case EXPR_NUMBER:
        return text_read_double(src->text + e->offset);
    case EXPR_INTEGER:
        return e->value;
    case EXPR_PI:
        return PI;
    case EXPR_UNIT:
        return first * rational_to_double(src->units[e->value].unit.factor);
    case EXPR_POWER:
        return second ? pow(first, formula_value(g, src, second, parameters, probes)) : first;
    case EXPR_CALL:
        return function_get(e->value)->value(first);
    default:
        for (const expr *operand = second; operand; operand = operand->next) {
            const double x = formula_value(g, src, operand, parameters, probes);
            result = e->kind == EXPR_SUM ? (operand->inverted ? result - x : result + x)
                     : operand->inverted ? result / x
                                         : result * x;
        }
        return result;
    }
}

double *measure_set_parameters(const measure_set *g, const long double *values)
{
    const msd_model *model = g->scenario->model;
    const definition *d = model->definition;
    if (!g->uses_parameters)
        return NULL;
    double *parameters = NEW(double, d->symbol_count);
    for (slong name = 0; name < d->symbol_count; name++)
        parameters[name] = NAN;
    FOR_EACH (const override, o, model->overrides, model->override_count)
        if (o->order == OVERRIDE_PARAMETER)
            parameters[o->name] = rational_to_double(o->value);
    for (slong k = 0; k < g->scenario->range_count; k++)
        parameters[g->scenario->ranges[k].name] = (double)values[k];
    FOR_EACH (const int, name, d->defined.names, d->defined.count)
        if (d->symbols[*name].kind == NAME_PARAMETER && isnan(parameters[*name]))
            parameters[*name] =
                formula_value(g, &d->src, d->symbols[*name].expression, parameters, NULL);
    return parameters;
}
