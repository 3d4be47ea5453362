#include "format/schematic/pose.h"

#include "base/number.h"

#include <math.h>

static bool holds_any(const expr *e, const bool *names)
{
    bool found = e->kind == EXPR_NAME && names[e->value];
    for (const expr *operand = e->first; operand && !found; operand = operand->next)
        found = holds_any(operand, names);
    return found;
}

static double value_of(const pose *p, const expr *e)
{
    double value = e->kind == EXPR_PRODUCT;
    switch (e->kind) {
    case EXPR_NAME:
        return p->values[e->value];
    case EXPR_NUMBER:
    case EXPR_INTEGER:
        return e->kind == EXPR_NUMBER ? expr_literal(p->constants->src, e) : e->value;
    case EXPR_SUM:
    case EXPR_PRODUCT:
        for (const expr *operand = e->first; operand; operand = operand->next) {
            const double x = value_of(p, operand);
            value = e->kind == EXPR_SUM ? value + (operand->inverted ? -x : x)
                    : operand->inverted ? value / x
                                        : value * x;
        }
        return value;
    case EXPR_POWER:
        return pow(value_of(p, e->first), value_of(p, e->first->next));
    case EXPR_CALL:
        if (!function_get(e->value)->value ||
            (function_get(e->value)->periodic && p->left_out && holds_any(e, p->left_out)))
            return 0;
        return function_get(e->value)->value(value_of(p, e->first));
    case EXPR_PI:
        return PI;
    case EXPR_UNIT: {
        LOCAL(fmpq, exact);
        return evaluate_number(exact, p->constants, e) ? 0 : rational_to_double(exact);
    }
    default:
        return 0;
    }
}

double pose_value(const pose *p, const expr *e)
{
    const double value = e ? value_of(p, e) : 0;
    return isfinite(value) ? value : 0;
}

double pose_slope(const pose *p, const expr *e, int name)
{
    const double kept = p->values[name], before = pose_value(p, e);
    p->values[name] += 1;
    const double after = pose_value(p, e);
    p->values[name] = kept;
    return after - before;
}

msd_status film_init(film *f, const msd_model *model, msd_error *error)
{
    const definition *d = model->definition;
    *f = (film){.values = NEW(double, d->symbol_count), .count = 1, .width = d->symbol_count};
    TRY(binding_init(&f->binding, model, &(binding_request){.mode = BIND_KEPT}, false, error));
    f->constants = binding_evaluator(&f->binding, model, NULL);
    FOR_EACH (const int, name, d->parameters.names, d->parameters.count)
        f->values[*name] = f->binding.values[*name].known
                               ? rational_to_double(f->binding.values[*name].number)
                               : 1;
    const pose start = film_pose(f, 0);
    FOR_EACH (const statement, s, d->statements, d->statement_count)
        if (s->kind == STATEMENT_INIT && s->order == 0 && s->from->kind == EXPR_NAME)
            f->values[s->from->value] = pose_value(&start, s->value);
    FOR_EACH (const override, o, model->overrides, model->override_count)
        if (o->order == 0)
            f->values[o->name] = rational_to_double(o->value);
    return MSD_OK;
}

void film_clear(film *f)
{
    binding_clear(&f->binding);
    memory_free(f->values);
}

void film_rewind(film *f, slong count)
{
    const name_list *parameters = &f->constants.model->definition->parameters;
    double *values = NEW(double, count * f->width);
    for (slong k = 0; k < count; k++)
        FOR_EACH (const int, name, parameters->names, parameters->count)
            values[k * f->width + *name] = f->values[*name];
    memory_free(f->values);
    f->values = values;
    f->count = count;
}

double film_travel(film *f, const expr *e)
{
    double low = 0, high = 0;
    for (slong k = 0; k < f->count && f->count > 1; k++) {
        const pose p = film_pose(f, k);
        const double value = pose_value(&p, e);
        low = fmin(low, value);
        high = fmax(high, value);
    }
    return high - low;
}

const expr *unwrapped(const expr *e)
{
    while (e->kind == EXPR_SUM && e->first && !e->first->next && !e->first->inverted)
        e = e->first;
    return e;
}

static const expr *signal_but(const definition *d, const expr *e, int name)
{
    const expr *found = is_signal(d, e) && e->value != name ? e : NULL;
    for (const expr *operand = e->first; operand && !found; operand = operand->next)
        found = signal_but(d, operand, name);
    return found;
}

const expr *first_signal(const definition *d, const expr *e)
{
    return signal_but(d, e, -1);
}

const expr *only_signal(const definition *d, const expr *e)
{
    const expr *first = first_signal(d, e);
    return first && !signal_but(d, e, first->value) ? first : NULL;
}
