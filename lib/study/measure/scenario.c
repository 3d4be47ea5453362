#include "study/measure/scenario.h"

#include "analysis/response/metrics.h"
#include "model/assign.h"

#include <math.h>

void scenario_init(msd_scenario *s, const msd_model *model)
{
    *s = (msd_scenario){model_copy(model, false), .band = 2, .until = NAN};
    for (int k = 0; k < MOST_AXES; k++) {
        fmpq_init(s->ranges[k].from);
        fmpq_init(s->ranges[k].to);
    }
}

void scenario_init_copy(msd_scenario *s, const msd_scenario *other)
{
    *s = *other;
    s->model = model_copy(other->model, false);
    s->drive = other->drive ? drive_copy(other->drive) : NULL;
    s->broken_at = other->broken_at ? string_copy(other->broken_at) : NULL;
    s->spectra = NULL;
    s->spectrum_count = 0;
    FOR_EACH (const input_spectrum, given, other->spectra, other->spectrum_count)
        *APPEND(s->spectra, s->spectrum_count) =
            (input_spectrum){given->input, spectrum_copy(given->spectrum)};
    for (int k = 0; k < MOST_AXES; k++) {
        fmpq_init(s->ranges[k].from);
        fmpq_init(s->ranges[k].to);
        fmpq_set(s->ranges[k].from, other->ranges[k].from);
        fmpq_set(s->ranges[k].to, other->ranges[k].to);
    }
}

void scenario_clear(msd_scenario *s)
{
    for (int k = 0; k < MOST_AXES; k++) {
        fmpq_clear(s->ranges[k].from);
        fmpq_clear(s->ranges[k].to);
    }
    FOR_EACH (input_spectrum, given, s->spectra, s->spectrum_count)
        msd_spectrum_free(given->spectrum);
    FREE_ALL(s->spectra, s->broken_at);
    msd_drive_free(s->drive);
    msd_model_free(s->model);
}

/* Setting an end checks its units against the model, which then knows them. No loop runs
 * differently, so names keep their numbers. `*scaled` is set if it has a unit that is not SI. */
static msd_status read_end(fmpq_t value, parameter_range *r, bool *scaled, bool *plain,
                           msd_scenario *s, const char *typed, msd_error *error)
{
    const bool shapes_model = s->model->definition->symbols[r->name].shapes_model;
    AUTO(text) assignment = {0};
    CLEARED_BY(assignments_clear) assignment_list list;
    text_printf(&assignment, "%s=%s", name_of(s->model->definition, r->name), typed);
    TRY(assignments_parse(&list, assignment.data, false, error));
    if (list.count > 1)
        TRY(FAIL(error, MSD_INVALID, "an end of a range is one value, not '%s'", typed));
    if (!shapes_model)
        TRY(msd_model_set(s->model, assignment.data, error));

    const override *o =
        shapes_model ? list.items : model_find_override(s->model, r->name, OVERRIDE_PARAMETER);
    fmpq_set(value, o->value);
    r->rounded |= o->rounded;
    *plain |= list.src.unit_count == 0 && !fmpq_is_zero(value);
    FOR_EACH (const written_unit, u, list.src.units, list.src.unit_count)
        *scaled |= !unit_is_si(&u->unit) || (u->unit.cycles && o->counts.cycles == 0);

    return MSD_OK;
}

msd_status scenario_read_range(msd_scenario *s, const char *parameter, const char *from,
                               const char *to, msd_error *error)
{
    if (s->range_count == MOST_AXES)
        return FAIL(error, MSD_LIMIT, "varied parameters are past the limit of %d", MOST_AXES);
    parameter_range *r = &s->ranges[s->range_count];
    TRY(model_find_parameter(&r->name, s->model, parameter, error));
    for (const parameter_range *other = s->ranges; other < r; other++)
        if (other->name == r->name)
            return FAIL(error, MSD_INVALID, "'%s' is varied twice", parameter);
    bool scaled = false, plain = false;
    r->rounded = false;
    TRY(read_end(r->from, r, &scaled, &plain, s, from, error));
    TRY(read_end(r->to, r, &scaled, &plain, s, to, error));
    if (scaled && plain && !(s->model->conventions & MSD_PLAIN_IS_SI))
        return FAIL(error, MSD_INVALID,
                    "one end of %s:%s has a unit and the other would be SI; give each its unit",
                    from, to);
    return MSD_OK;
}

msd_status scenario_model_at(msd_model **model, const msd_scenario *s, const fmpq *values,
                             bool loud, msd_error *error)
{
    msd_model *m = *model = model_copy(s->model, !loud);
    m->is_trial = true;
    bool reshapes = false;
    for (slong k = 0; k < s->range_count; k++) {
        model_override(m, s->ranges[k].name, OVERRIDE_PARAMETER, values + k, s->ranges[k].rounded);
        reshapes |= m->definition->symbols[s->ranges[k].name].shapes_model;
    }
    return reshapes ? model_redefine(m, model_additions(m), error) : MSD_OK;
}

msd_status msd_scenario_set_input(msd_scenario *scenario, const char *input, msd_error *error)
{
    const definition *d = scenario->model->definition;
    return find_listed(&scenario->input, d, &d->inputs, input, "input", error);
}

msd_status msd_scenario_set_output(msd_scenario *scenario, const char *output, msd_error *error)
{
    const definition *d = scenario->model->definition;
    return find_listed(&scenario->output, d, &d->outputs, output, "output", error);
}

msd_status msd_scenario_set_loop(msd_scenario *scenario, const char *var, msd_error *error)
{
    AUTO_RELEASE(msd_model) *opened = model_copy(scenario->model, true);
    TRY(msd_model_break_loop(opened, var, error));
    memory_free(scenario->broken_at);
    scenario->broken_at = string_copy(var);
    return MSD_OK;
}

void msd_scenario_set_start(msd_scenario *scenario, msd_start start)
{
    scenario->start = start;
}

void msd_scenario_set_hertz(msd_scenario *scenario, bool hertz)
{
    scenario->hertz = hertz;
}

msd_status msd_scenario_set_band(msd_scenario *scenario, double band, msd_error *error)
{
    TRY(check_band(band, error));
    scenario->band = band;
    return MSD_OK;
}

void msd_scenario_set_drive(msd_scenario *scenario, const msd_drive *drive)
{
    msd_drive_free(scenario->drive);
    scenario->drive = drive ? drive_copy(drive) : NULL;
}

msd_status msd_scenario_set_end(msd_scenario *scenario, double until, msd_error *error)
{
    if (!(until >= 0) || !isfinite(until))
        return FAIL(error, MSD_INVALID, "the end time must be finite and not negative");
    scenario->until = until;
    return MSD_OK;
}

msd_status msd_scenario_set_from(msd_scenario *scenario, double from, msd_error *error)
{
    if (!(from >= 0) || !isfinite(from) || from > scenario->until)
        return FAIL(error, MSD_INVALID, "measuring must start between t = 0 and the end");
    scenario->from = from;
    return MSD_OK;
}

msd_status msd_scenario_add_spectrum(msd_scenario *scenario, const char *input,
                                     const msd_spectrum *spectrum, msd_error *error)
{
    const definition *d = scenario->model->definition;
    size_t index = 0;
    if (d->inputs.count == 0)
        return FAIL(error, MSD_INVALID, "a spectrum needs an input, and the model has none");
    int order = 0;
    if (input)
        TRY(find_primed_input(&index, &order, d, input, error));
    FOR_EACH (const input_spectrum, given, scenario->spectra, scenario->spectrum_count)
        if (given->input == index)
            return FAIL(error, MSD_INVALID, "the input '%s' has two spectra",
                        listed_name(d, &d->inputs, index));
    *APPEND(scenario->spectra, scenario->spectrum_count) =
        (input_spectrum){index, spectrum_copy(spectrum)};
    if (order)
        scenario->spectra[scenario->spectrum_count - 1].spectrum->derivative = order;
    return MSD_OK;
}
