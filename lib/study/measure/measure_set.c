#include "study/measure/measure_set.h"

#include "analysis/sampled/wiring.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/scope.h"
#include "study/simulation/simulation.h"

void measure_set_clear(measure_set *g)
{
    for (slong k = 0; k < g->formula_count; k++) {
        source_clear(&g->formulas[k]->src);
        memory_free(g->formulas[k]);
    }
    FOR_EACH (probe_group, group, g->groups, g->group_count)
        formula_plan_free(group->plan);
    FREE_ALL(g->formulas, g->groups);
    msd_system_free(g->symbolic);
}

static void group_probes(measure_set *g)
{
    FOR_EACH (const probe, p, g->probes, g->probe_count) {
        slong k = 0;
        g->wanted |= 1U << p->m->source;
        while (k < g->group_count && g->groups[k].output != p->output)
            k++;
        if (p->m->source == FROM_POLES)
            continue;
        if (k == g->group_count)
            APPEND(g->groups, g->group_count)->output = p->output;
        g->groups[k].wanted |= 1U << p->m->source;
        g->groups[k].integrals |= !strcmp(p->m->name, "mean") || !strcmp(p->m->name, "rms");
    }
    if (g->group_count == 0)
        (void)APPEND(g->groups, g->group_count);
}

static bool wants(const measure_set *g, measure_source from)
{
    return g->wanted >> from & 1;
}

static bool wants_gains(const measure_set *g)
{
    return wants(g, FROM_DC_GAIN) || wants(g, FROM_FREQUENCY) || wants(g, FROM_GAIN) ||
           wants(g, FROM_SPECTRUM) || wants(g, FROM_BANDWIDTH);
}

static bool wants_loop(const measure_set *g)
{
    return wants(g, FROM_MARGINS) || wants(g, FROM_SENSITIVITY);
}

static bool has_load(const msd_system *system)
{
    bool found = false;
    FOR_EACH (const relation, equation, system->equations, system->size)
        found |= form_find(&equation->written, SIGNAL_LOAD, 0) != NULL;
    return found;
}

/* Samples with different periods would fail at every point. */
static msd_status check_sampled(const measure_set *g, const msd_system *system, msd_error *error)
{
    if (!wants(g, FROM_POLES) && !wants_gains(g) && !wants_loop(g))
        return MSD_OK;
    AUTO(wiring) w;
    return wiring_init(&w, system, FOR_POLES, 0, 0, error);
}

static msd_status check_system(measure_set *g, const msd_system *system, msd_error *error)
{
    const msd_scenario *s = g->scenario;
    bool needs_roots = g->needs_poles;
    FOR_EACH (const probe, p, g->probes, g->probe_count)
        needs_roots |= p->m->source == FROM_POLES && strcmp(p->m->name, "verdict") != 0;
    if (wants(g, FROM_POLES) || wants(g, FROM_STEP) || wants(g, FROM_MOTION))
        TRY(system_refuse_loss(system, error));
    if (msd_system_is_sampled(system) && !g->needs_poles && !wants(g, FROM_SPECTRUM))
        TRY(check_sampled(g, system, error));
    else if (needs_roots || ((wants(g, FROM_POLES) || wants_gains(g) || wants_loop(g)) &&
                             !system_is_filtered(system)))
        TRY(system_require_linear(system, error));
    AUTO_RELEASE(msd_system) *loop = NULL;
    if (wants_loop(g)) {
        TRY(system_refuse_loss(system, error));
        TRY(scenario_open_loop(&loop, s, system->model, error));
    }
    FOR_EACH (const input_spectrum, given, s->spectra, s->spectrum_count) {
        density d;
        TRY(density_init(&d, given->spectrum, system->model, given->input, error));
        g->in_gravities |= d.in_gravities;
        FOR_EACH (const probe, p, g->probes, g->probe_count)
            if (p->m->source == FROM_SPECTRUM)
                density_warn_of_weighting(&d, system->model, p->output);
    }
    if (s->start == MSD_FROM_EQUILIBRIUM && wants(g, FROM_MOTION) && has_load(system))
        return FAIL(
            error, MSD_INVALID,
            "a simulated motion starts from the initial values, with the constant loads; for the "
            "change from the equilibrium, " HINT_LINEARIZE("linearise the model"));
    if (!s->drive)
        return MSD_OK;
    msd_simulation *simulation;
    simulation_run run = {0};
    msd_status status = scenario_simulation(&simulation, s, system, error);
    if (!status)
        status = run_open(&run, simulation, FOR_ROWS, error);
    FOR_EACH (const input_source, f, run.input_sources, run.input_source_count)
        g->in_gravities |= f->in_gravities;
    run_clear(&run);
    msd_simulation_free(simulation);
    return status;
}

/* One design stands for them all, and gives any warnings about the drive. */
static msd_status check_one_design(measure_set *g, msd_error *error)
{
    const msd_scenario *s = g->scenario;
    LOCAL_VECTOR(fmpq, values, MOST_AXES);
    for (slong k = 0; k < s->range_count; k++)
        fmpq_set(values + k, fmpq_is_zero(s->ranges[k].to) ? s->ranges[k].from : s->ranges[k].to);
    AUTO_RELEASE(msd_model) *model = NULL;
    AUTO_RELEASE(msd_system) *system = NULL;
    msd_status status = MSD_OK;
    if (!scenario_model_at(&model, s, values, true, NULL) &&
        !system_build(&system, model, &(system_request){.laws = ANY_LAWS}, NULL)) {
        status = check_system(g, system, error);
        g->exact |= !g->symbolic && !system->rounded && !msd_system_is_linear(system);
    }
    return status;
}

static msd_status check_names(const measure_set *g, const source *src, const expr *e,
                              const double *parameters, msd_error *error)
{
    if (e->kind == EXPR_NAME && isnan(formula_value(g, src, e, parameters, NULL)))
        return FAIL_AT(src, e->offset, error,
                       "no value for '%s': give one " HINT_PARAM("with param"),
                       src->names[e->value]);
    if (e->kind == EXPR_SLOT && g->probes[e->value].omega)
        TRY(check_names(g, g->probes[e->value].src, g->probes[e->value].omega, parameters, error));
    for (const expr *operand = e->first; operand; operand = operand->next)
        TRY(check_names(g, src, operand, parameters, error));
    return MSD_OK;
}

static msd_status check_parameters(const measure_set *g, msd_error *error)
{
    long double ends[MOST_AXES];
    for (slong k = 0; k < g->scenario->range_count; k++)
        ends[k] = rational_to_long_double(g->scenario->ranges[k].to);
    AUTO_FREE double *parameters = measure_set_parameters(g, ends);
    for (slong k = 0; k < g->formula_count && parameters; k++)
        TRY(check_names(g, &g->formulas[k]->src, g->formulas[k]->root, parameters, error));
    return MSD_OK;
}

msd_status measure_set_prepare(measure_set *g, msd_error *error)
{
    const msd_scenario *s = g->scenario;
    int names[MOST_AXES];
    group_probes(g);
    for (slong k = 0; k < s->range_count; k++)
        names[k] = s->ranges[k].name;
    const bool from_init = wants(g, FROM_MOTION) || wants(g, FROM_STEP);
    system_request request = {{BIND_KEPT_STRICTLY, .kept = {names, s->range_count}},
                              .without_init = !from_init};
    if (wants_gains(g) && s->model->definition->inputs.count == 0)
        return FAIL(error, MSD_INVALID, "a gain needs an input, and the model has none");
    if (wants(g, FROM_SPECTRUM) && s->spectrum_count == 0)
        return FAIL(error, MSD_INVALID, "random_rms needs " HINT_SPECTRUM("a spectrum"));
    TRY(model_require_values(s->model, &request.binding.kept, from_init, error));
    TRY(check_parameters(g, error));
    if (s->model->definition->doubtful_units.count)
        return unit_refuse_doubtful(&s->model->definition->src,
                                    *s->model->definition->doubtful_units.names, error);
    system_build(&g->symbolic, s->model, &request, NULL);
    g->exact = g->symbolic && !g->symbolic->rounded;
    /* A root of a varied parameter, or pi, becomes one more symbol. A power cannot. */
    if (!g->exact && !s->model->about) {
        AUTO_RELEASE(msd_system) *with_atoms = NULL;
        request.binding.with_atoms = request.binding.derives_atoms = true;
        if (!system_build(&with_atoms, s->model, &request, NULL) &&
            !with_atoms->binding.atoms->overflowed) {
            msd_system *plain = g->symbolic;
            g->symbolic = with_atoms;
            with_atoms = plain;
        }
    }
    if (!g->symbolic || wants_loop(g) || s->drive || s->spectrum_count ||
        s->start == MSD_FROM_EQUILIBRIUM)
        TRY(check_one_design(g, error));
    for (slong k = 0; k < FLINT_MIN(g->group_count, MOST_PLANNED_OUTPUTS) && g->symbolic; k++)
        g->groups[k].plan = formula_plan_new(g, &g->groups[k]);
    return MSD_OK;
}

void measure_set_try_formulas(design *d, const measure_set *g, warm_start *memory)
{
    d->parameters = measure_set_parameters(g, d->values);
    d->pole_count = d->pair_count = 0;
    d->has_pairs = d->has_poles = d->ends_study = false;
    measured_reset(&d->of_poles);
    for (slong k = 0; k < g->probe_count; k++) {
        d->probes[k] = NAN;
        d->done[k] = false;
    }
    for (slong k = 0; k < g->group_count; k++)
        if (g->groups[k].plan)
            measure_by_formula(d, g->groups[k].plan, &memory[k]);
}

msd_status measure_set_finish(double *results, design *d, const measure_set *g, msd_error *error)
{
    bool done = d->has_poles || !(g->needs_poles || g->needs_stability);
    for (slong k = 0; k < g->probe_count; k++)
        done &= d->done[k];
    const msd_status status = done || !results ? MSD_OK : measure_by_rebuild(d, g, error);
    for (slong k = 0; k < g->formula_count && results; k++)
        results[k] =
            g->formulas[k]->scale *
            formula_value(g, &g->formulas[k]->src, g->formulas[k]->root, d->parameters, d->probes);
    memory_free(d->parameters);
    d->ends_study |= status == MSD_CANCELLED;
    return status;
}
