/* One design, by the same calls that the other tools make. */
#include "analysis/frequency/frequency.h"
#include "analysis/response/response.h"
#include "base/scope.h"
#include "study/measure/measure_set.h"
#include "study/simulation/simulation.h"

#include <float.h>
#include <string.h>

typedef struct {
    design *d;
    const measure_set *g;
    msd_system *system;
    msd_error *error;
} measuring;

static msd_status take_poles(design *d, const msd_system *system, msd_error *error)
{
    msd_poles *poles;
    TRY(msd_poles_new(&poles, system, error));
    d->of_poles.verdict = msd_poles_verdict(poles);
    const double period = msd_poles_period(poles);
    for (size_t i = 0; i < msd_poles_count(poles); i++) {
        const msd_root *r = msd_poles_get(poles, i);
        /* A pole in z counts as the one in s that moves alike. */
        if (period == 0)
            design_add_pole(d, r->re, r->im, r->multiplicity);
        else if (r->omega == 0 || isinf(r->omega))
            design_add_pole(d, 0 - fmin(r->omega, DBL_MAX), 0, r->multiplicity);
        else
            design_add_pole(d, 0 - r->zeta * r->omega, atan2(r->im, r->re) / period,
                            r->multiplicity);
    }
    msd_poles_free(poles);
    return MSD_OK;
}

/* A model that is not linear is judged at its equilibrium, if it has a tangent there. */
static msd_status judge_tangent(design *d, const msd_system *system, msd_error *error)
{
    AUTO_RELEASE(msd_model) *model = model_copy(system->model, true);
    AUTO_RELEASE(msd_system) *tangent_system = NULL;
    msd_verdict verdict = MSD_STABLE;
    msd_model_linearize(model, NULL);
    d->of_poles.verdict = verdict;
    if (msd_system_new(&tangent_system, model, NULL))
        return MSD_OK;
    msd_status status = take_poles(d, tangent_system, NULL);
    if (status && status != MSD_CANCELLED &&
        !(status = delayed_verdict(&verdict, tangent_system, NULL)))
        d->of_poles.verdict = verdict;
    return status == MSD_CANCELLED ? fail_cancelled(error) : MSD_OK;
}

static msd_status measure_poles(const measuring *m)
{
    msd_verdict verdict;
    if (msd_system_is_linear(m->system)) {
        TRY(take_poles(m->d, m->system, m->error));
    } else if (system_is_filtered(m->system)) {
        TRY(delayed_verdict(&verdict, m->system, m->error));
        m->d->of_poles.verdict = verdict;
    } else if (msd_system_is_sampled(m->system) && design_lacks(m->d, m->g, NULL, FROM_POLES)) {
        TRY(take_poles(m->d, m->system, m->error));
    } else {
        TRY(judge_tangent(m->d, m->system, m->error));
    }
    design_take(m->d, m->g, NULL, FROM_POLES, &m->d->of_poles);
    return MSD_OK;
}

static msd_status measure_dc_gain(const measuring *m, const probe_group *group)
{
    msd_transfer *transfer;
    TRY(msd_transfer_new(&transfer, m->system, m->g->scenario->input, group->output, m->error));
    LOCAL(fmpz_poly, num);
    LOCAL(fmpz_poly, den);
    transfer_dense(num, den, &transfer->value);
    design_take(m->d, m->g, group, FROM_DC_GAIN, &(measured){.dc_gain = dc_gain(num, den)});
    msd_transfer_free(transfer);
    return MSD_OK;
}

static msd_status measure_gains(const measuring *m, const probe_group *group)
{
    const measure_set *g = m->g;
    const bool dc = design_lacks(m->d, g, group, FROM_DC_GAIN);
    if (!design_lacks(m->d, g, group, FROM_FREQUENCY) && !design_lacks(m->d, g, group, FROM_GAIN) &&
        !design_lacks(m->d, g, group, FROM_BANDWIDTH) &&
        !(dc && (system_is_filtered(m->system) || !msd_system_is_linear(m->system))))
        return dc ? measure_dc_gain(m, group) : MSD_OK;
    msd_frequency *f;
    TRY(msd_frequency_new(&f, m->system, g->scenario->input, group->output, 0, m->error));
    const measured values = {.dc_gain = f->gains.dc_gain,
                             .peak_gain = f->gains.peak_gain,
                             .bandwidth = f->gains.bandwidth};
    design_take(m->d, g, group, FROM_BANDWIDTH, &values);
    design_take(m->d, g, group, FROM_DC_GAIN, &values);
    design_take(m->d, g, group, FROM_FREQUENCY, &values);
    for (slong k = 0; k < g->probe_count; k++) {
        const probe *p = &g->probes[k];
        if (p->omega && p->output == group->output)
            msd_frequency_at(f, formula_value(g, p->src, p->omega, m->d->parameters, NULL), NULL,
                             NULL, &m->d->probes[k], NULL);
    }
    msd_frequency_free(f);
    return MSD_OK;
}

static msd_status measure_random(const measuring *m, const probe_group *group)
{
    double total = 0;
    FOR_EACH (const input_spectrum, given, m->g->scenario->spectra,
              m->g->scenario->spectrum_count) {
        msd_frequency *f;
        double rms;
        const char *reason;
        TRY(msd_frequency_new(&f, m->system, given->input, group->output, 0, m->error));
        const msd_status status = msd_frequency_rms(&rms, &reason, f, given->spectrum, m->error);
        msd_frequency_free(f);
        TRY(status);
        if (reason)
            return FAIL(m->error, MSD_INVALID, "the RMS of '%s' is not finite: %s",
                        msd_system_output_name(m->system, group->output), reason);
        total = hypot(total, rms);
    }
    design_take(m->d, m->g, group, FROM_SPECTRUM, &(measured){.random_rms = total});
    return MSD_OK;
}

msd_status scenario_simulation(msd_simulation **simulation, const msd_scenario *s,
                               const msd_system *system, msd_error *error)
{
    TRY(msd_simulation_new(simulation, system, s->drive, error));
    if (msd_system_input_count(system))
        TRY(msd_simulation_show_input(*simulation, s->input, error));
    (*simulation)->until = s->until;
    /* No rows are made, so their spacing need not be looked for. */
    (*simulation)->dt = s->until > 0 ? s->until / 1000 : NAN;
    return MSD_OK;
}

static bool is_asked(const measure_set *g, size_t output, const char *name)
{
    bool asked = false;
    FOR_EACH (const probe, p, g->probes, g->probe_count)
        asked |= p->m->source == FROM_MOTION && p->output == output &&
                 !strncmp(p->m->name, name, strlen(name));
    return asked;
}

static msd_status judge_ring_down(msd_statistics *s, ring_down outcome, const measuring *m,
                                  size_t output)
{
    const char *name = msd_system_output_name(m->system, output);
    const bool peak = is_asked(m->g, output, "peak"), max = is_asked(m->g, output, "max"),
               min = is_asked(m->g, output, "min");
    if ((peak && isnan(s->peak)) || (max && isnan(s->max)) || (min && isnan(s->min))) {
        m->d->ends_study = true;
        return fail_unlogged(name, m->error);
    }
    if ((outcome.grows && (peak || max || min)) ||
        (outcome.unsettled && is_asked(m->g, output, "final")))
        return FAIL(m->error, MSD_INVALID, "'%s' %s; " HINT_UNTIL("give the time at which to stop"),
                    name,
                    outcome.grows ? "goes on reaching new extremes"
                                  : "does not settle, so it has no final value");
    return MSD_OK;
}

static msd_status add_ring_down(msd_statistics *columns, motion *mo, const measuring *m,
                                double die_away)
{
    bool extremes = false, limits = false;
    FOR_EACH (const size_t, k, mo->outputs->items, mo->outputs->count) {
        extremes |=
            is_asked(m->g, *k, "peak") || is_asked(m->g, *k, "max") || is_asked(m->g, *k, "min");
        limits |= is_asked(m->g, *k, "final");
    }
    if (!extremes && !limits)
        return MSD_OK;
    AUTO_FREE ring_down *outcomes = NEW(ring_down, mo->outputs->count);
    TRY(measure_ring_down(columns, outcomes, mo, die_away, limits, m->error));
    for (slong k = 0; k < mo->outputs->count; k++)
        TRY(judge_ring_down(&columns[k], outcomes[k], m, mo->outputs->items[k]));
    return MSD_OK;
}

static const index_list NO_COLUMNS = {0};

/* Under a step, a linear loop that has been still for longer than all its delays stays so. Of any
 * other motion that cannot be said, and an end that was given is kept to. */
static double memory_of(const measuring *m)
{
    const msd_scenario *s = m->g->scenario;
    if (s->drive || !isnan(s->until) || m->system->hidden_count || !system_is_filtered(m->system))
        return NAN;
    double total = 0;
    FOR_EACH (const law, l, m->system->laws.laws, m->system->laws.count)
        total += l->kind == LAW_DELAY ? constant_of(&l->b) : 0;
    return total;
}

/* The DC gain, to which a delay makes no difference. Only a search repays the cost of finding it.
 */
static double limit_of(const measuring *m, size_t output)
{
    if (!m->g->needs_stability || isnan(memory_of(m)))
        return NAN;
    AUTO_RELEASE(msd_model) *model = model_copy(m->system->model, true);
    AUTO_RELEASE(msd_system) *system = NULL;
    AUTO_RELEASE(msd_transfer) *transfer = NULL;
    model->pade_order = 1;
    if (msd_system_new(&system, model, NULL) ||
        msd_transfer_new(&transfer, system, m->g->scenario->input, output, NULL))
        return NAN;
    return msd_transfer_coefficient_value(transfer, MSD_NUMERATOR, 0) /
           msd_transfer_coefficient_value(transfer, MSD_DENOMINATOR, 0);
}

static msd_status start_run(simulation_run *run, const measuring *m)
{
    const msd_scenario *s = m->g->scenario;
    msd_simulation *simulation;
    msd_status status = scenario_simulation(&simulation, s, m->system, m->error);
    if (!status)
        status = run_init(run, simulation, FOR_MOTION, m->error);
    msd_simulation_free(simulation);
    if (!status && s->from > run->runner.until)
        return FAIL(m->error, MSD_INVALID,
                    "measuring cannot start at t = %g in a run that ends at %g", s->from,
                    run->runner.until);
    return status;
}

/* The statistics of some outputs, in their order. */
static msd_status follow_motion(msd_statistics *columns, const measuring *m,
                                const index_list *outputs)
{
    const msd_scenario *s = m->g->scenario;
    simulation_run run = {0};
    motion mo = {0};
    msd_status status = start_run(&run, m);
    if (!status) {
        motion_init(&mo, &run.runner, outputs, &NO_COLUMNS, false);
        status = measure_motion(columns, &mo, s->from, run.runner.until, m->error);
    }
    if (!status && isnan(s->until))
        status = add_ring_down(columns, &mo, m, run.transient);
    motion_clear(&mo);
    run_clear(&run);
    return status;
}

static msd_status follow_step(msd_metrics *metrics, const measuring *m, size_t output)
{
    const msd_scenario *s = m->g->scenario;
    const step_end end = {memory_of(m), limit_of(m, output), m->d->is_trial, !isnan(s->until)};
    const index_list outputs = {&output, 1};
    simulation_run run = {0};
    motion mo = {0};
    msd_status status = start_run(&run, m);
    if (!status) {
        motion_init(&mo, &run.runner, &outputs, &NO_COLUMNS, false);
        status = measure_simulated_metrics(metrics, &mo, s->from,
                                           ratfn_get_double(&m->system->outputs[output].before),
                                           s->band, &end, m->error);
    }
    motion_clear(&mo);
    run_clear(&run);
    return status;
}

static msd_status measure_motions(const measuring *m)
{
    index_list outputs = {0};
    FOR_EACH (const probe_group, group, m->g->groups, m->g->group_count)
        if (design_lacks(m->d, m->g, group, FROM_MOTION))
            *APPEND(outputs.items, outputs.count) = group->output;
    AUTO_FREE msd_statistics *columns = NEW(msd_statistics, outputs.count);
    const msd_status status = outputs.count ? follow_motion(columns, m, &outputs) : MSD_OK;
    for (slong k = 0; k < outputs.count && !status; k++)
        design_take(m->d, m->g, &(probe_group){.output = outputs.items[k]}, FROM_MOTION,
                    &(measured){.motion = columns[k]});
    memory_free(outputs.items);
    return status;
}

static void keep_warning(const msd_error *warning, void *kept)
{
    *(msd_error *)kept = *warning;
    ((msd_error *)kept)->status = MSD_LIMIT;
}

/* msd-step lists impulses beside its metrics. A measure stands alone, so it must count them. */
static void add_impulses(msd_metrics *metrics, const msd_response *response)
{
    FOR_EACH (const response_part, part, response->parts, response->part_count) {
        const fmpq_poly_struct *weights = part->own.quotient;
        const slong count = fmpq_poly_length(weights);
        if (count == 0)
            continue;
        metrics->peak_time = isinf(metrics->peak) ? metrics->peak_time : part->delay;
        metrics->peak = INFINITY;
        metrics->max = count > 1 || fmpz_sgn(weights->coeffs) > 0 ? INFINITY : metrics->max;
        metrics->min = count > 1 || fmpz_sgn(weights->coeffs) < 0 ? -INFINITY : metrics->min;
    }
    const bool rises = metrics->final > metrics->initial;
    if (!isnan(metrics->overshoot) && isinf(rises ? metrics->max : metrics->min))
        metrics->overshoot = INFINITY;
    if (!isnan(metrics->undershoot) && isinf(rises ? metrics->min : metrics->max))
        metrics->undershoot = INFINITY;
}

static msd_status measure_response(const measuring *m, const probe_group *group)
{
    const msd_scenario *s = m->g->scenario;
    msd_response *response = NULL;
    measured values;
    size_t output = group->output;
    msd_status status =
        s->drive || !msd_system_input_count(m->system)
            ? msd_response_new(&response, m->system, s->drive, output, s->start, m->error)
            : msd_response_new_step(&response, m->system, s->input, output, s->start, m->error);
    if (status == MSD_INVALID && s->start == MSD_FROM_INIT &&
        (s->drive || !msd_system_is_linear(m->system))) {
        m->d->has_simulated_step = true;
        measured_reset(&values);
        status = follow_step(&values.step, m, output);
        if (status)
            measured_reset(&values);
        design_take(m->d, m->g, group, FROM_STEP, &values);
        return status;
    }
    TRY(status);
    /* Metrics that are given up on make this a failed point. */
    const msd_metrics *metrics;
    msd_error trouble = {MSD_OK};
    msd_model_on_warning(m->system->model, keep_warning, &trouble);
    status = msd_response_metrics(&metrics, response, s->band, m->error);
    msd_model_on_warning(m->system->model, NULL, NULL);
    if (!status) {
        values.step = *metrics;
        add_impulses(&values.step, response);
        design_take(m->d, m->g, group, FROM_STEP, &values);
    }
    msd_response_free(response);
    if (trouble.status && m->error)
        *m->error = trouble;
    return status ? status : trouble.status;
}

static msd_status measure_system(const measuring *m)
{
    const measure_set *g = m->g;
    const definition *now = system_definition(m->system), *old = g->scenario->model->definition;
    /* Inputs and outputs are chosen by number, so their lists must not change with the loops. */
    if (g->wanted >> FROM_DC_GAIN &&
        (now->inputs.count != old->inputs.count || now->outputs.count != old->outputs.count))
        return FAIL(m->error, MSD_INVALID,
                    "the loops give other inputs or outputs here; name one, as in: output x[n]");
    if (!m->d->has_poles &&
        (g->needs_poles || g->needs_stability || design_lacks(m->d, g, NULL, FROM_POLES)))
        TRY(measure_poles(m));
    if (g->needs_stability && m->d->of_poles.verdict == MSD_UNSTABLE)
        return MSD_OK;
    if (design_lacks(m->d, g, NULL, FROM_MARGINS) || design_lacks(m->d, g, NULL, FROM_SENSITIVITY))
        TRY(measure_loop(m->d, g, m->system->model, m->error));
    FOR_EACH (const probe_group, group, g->groups, g->group_count) {
        TRY(measure_gains(m, group));
        if (design_lacks(m->d, g, group, FROM_SPECTRUM))
            TRY(measure_random(m, group));
        if (design_lacks(m->d, g, group, FROM_STEP))
            TRY(measure_response(m, group));
    }
    return measure_motions(m);
}

msd_status measure_by_rebuild(design *d, const measure_set *g, msd_error *error)
{
    const bool in_time = g->wanted & (1U << FROM_STEP | 1U << FROM_MOTION);
    measuring m = {d, g, .error = error};
    AUTO_RELEASE(msd_model) *model = NULL;
    msd_status status = scenario_model_at(&model, g->scenario, d->exact, false, error);
    if (!status)
        status = system_build(&m.system, model,
                              &(system_request){.laws = ANY_LAWS, .without_init = !in_time}, error);
    if (!status)
        status = measure_system(&m);
    msd_system_free(m.system);
    return status;
}
