/* The model at trial values, built and simulated just as msd-sim would. */
#include "analysis/response/response.h"
#include "analysis/transfer/transfer.h"
#include "base/number.h"
#include "base/scope.h"
#include "base/tolerances.h"
#include "sim/runner.h"
#include "study/fit/fit.h"

#include <math.h>

#define STRAIGHT 1e-6 /* a bend this small is only the simulation's error */

/* NULL if a value is out of range. */
static msd_model *trial_model(const msd_fit *fit, const double *values)
{
    const double largest = 1e100; /* beyond which products of a few values overflow */
    for (slong k = 0; k < fit->parameters.count; k++)
        if (!(fabs(values[k]) < largest))
            return NULL;
    msd_model *model = model_copy(fit->model, true);
    model->is_trial = true;
    LOCAL(fmpq, exact);
    for (slong k = 0; k < fit->parameters.count; k++) {
        rational_from_double(exact, values[k]);
        model_override(model, fit->parameters.names[k], OVERRIDE_PARAMETER, exact, false);
    }
    return model;
}

double fit_loss_frequency(const msd_fit *fit)
{
    double strongest = 0, omega = 0;
    for (slong i = 0; i < fit->row_count && fit->of_frequency; i++) {
        const double size = cabs(fit_response_at(fit, fit->responses, i, false));
        omega = size * fit->times[i] > strongest ? fit->times[i] : omega;
        strongest = fmax(strongest, size * fit->times[i]);
    }
    return omega;
}

void fit_simplify(msd_model *model, const msd_fit *fit)
{
    enum { START_PADE_ORDER = 2 };
    model->loss_frequency = fit_loss_frequency(fit);
    if (fit->of_frequency && !model->pade_order)
        model->pade_order = START_PADE_ORDER;
}

msd_status fit_system(msd_system **system, const msd_fit *fit, const double *values,
                      msd_error *error)
{
    *system = NULL;
    AUTO_RELEASE(msd_model) *model = trial_model(fit, values);
    if (!model)
        return FAIL(error, MSD_INVALID, "a trial value is out of range");
    fit_simplify(model, fit);
    return msd_system_new(system, model, error);
}

void fit_compile(msd_fit *fit, const msd_system *system)
{
    enum { MOST_ELIMINATED = 6 }; /* unknowns, in symbols */
    if (!fit->of_frequency || (system->size <= MOST_ELIMINATED && !system_is_filtered(system)))
        fit->compiled = compiled_new_with_leaves(system, &fit->parameters);
    if (fit->compiled)
        fit->compiled->system->model->is_trial = true;
    FOR_EACH (fitted_response, r, fit->responses, fit->compiled ? fit->response_count : 0)
        axis_formula_init(&r->formula, fit->compiled->system, fit->input, r->output);
}

static bool simulate(double *residuals, msd_fit *fit, runner *r, slong rows)
{
    r->until = fit->times[rows - 1];
    /* Values that make it far quicker than the log can show are not worth following. */
    r->settings.most_steps = 20 * (double)rows + 3000;
    if (runner_start(r, NULL))
        return false;
    for (slong i = 0; i < rows; i++) {
        const msd_status status = r->method->advance(r, fit->times[i], fit->times[i] - r->t, NULL);
        fit->cancelled |= status == MSD_CANCELLED;
        if (status || runner_read_inputs(r, NULL))
            return false;
        for (slong c = 0; c < fit->channel_count; c++) {
            channel *ch = &fit->channels[c];
            ch->fitted[i] = runner_output(r, &r->now, (slong)ch->output);
            residuals[c * rows + i] = (ch->fitted[i] - ch->measured[i]) * ch->weight;
            if (!(fabs(residuals[c * rows + i]) < 1e60))
                return false;
        }
    }
    return true;
}

static bool respond(double *residuals, msd_fit *fit, const fitted_response *r,
                    const bound_model *leaves, const axis_formula *f, slong rows)
{
    AUTO_FREE double complex *values = NEW(double complex, rows);
    bool finite = axis_formula_sample(values, f, leaves, fit->times, rows);
    for (slong i = 0; i < rows; i++)
        for (slong k = r->first_channel; k <= r->first_channel + r->has_phase; k++) {
            channel *ch = &fit->channels[k];
            ch->fitted[i] = !r->has_phase          ? cabs(values[i])
                            : k > r->first_channel ? cimag(values[i])
                                                   : creal(values[i]);
            residuals[k * rows + i] =
                (ch->fitted[i] - ch->measured[i]) * ch->weight * r->row_weights[i];
            finite &= fabs(residuals[k * rows + i]) < 1e60;
        }
    return finite;
}

static bool response_residuals(double *residuals, msd_fit *fit, const msd_model *model, slong rows)
{
    CLEARED_BY(bound_clear) bound_model values = {0}, none = {0};
    AUTO_RELEASE(msd_system) *system = NULL;
    const bool bound = fit->responses->formula.count && bound_try(&values, fit->compiled, model);
    bool made = true;
    FOR_EACH (const fitted_response, r, fit->responses, made ? fit->response_count : 0) {
        AUTO(axis_formula) own = {0};
        made = bound && r->formula.count
                   ? respond(residuals, fit, r, &values, &r->formula, rows)
                   : (system || !msd_system_new(&system, model, NULL)) &&
                         axis_formula_init(&own, system, fit->input, r->output) &&
                         respond(residuals, fit, r, &none, &own, rows);
    }
    return made;
}

bool fit_residuals(double *residuals, msd_fit *fit, const double *values, slong rows)
{
    fit->cancelled = fit->cancelled || model_progress(fit->model, "fitting", NAN, NULL);
    AUTO_RELEASE(msd_model) *model = fit->cancelled ? NULL : trial_model(fit, values);
    AUTO(runner) r = {0};
    return model &&
           (fit->of_frequency ? response_residuals(residuals, fit, model, rows)
                              : !runner_init_at(&r, fit->compiled, model, fit->input_sources,
                                                fit->input_source_count, false, NULL) &&
                                    simulate(residuals, fit, &r, rows));
}

void fit_poles(root_estimates *poles, const msd_fit *fit, const double *values)
{
    AUTO_RELEASE(msd_system) *system = NULL;
    CLEARED_BY(bound_clear) bound_model bound = {0};
    if (!fit_system(&system, fit, values, NULL) && msd_system_is_linear(system)) {
        system_add_eigenvalues(poles, system);
    } else if (system && !bound_init(&bound, system, NEVER_BANDED, NULL)) {
        hybrid *h = hybrid_new(&bound, NULL, true);
        hybrid_add_eigenvalues(poles, h, NULL);
        hybrid_free(h);
    }
}

static bool can_build(const msd_fit *fit, const double *values)
{
    AUTO_RELEASE(msd_system) *system = NULL;
    return !fit_system(&system, fit, values, NULL);
}

static bool moves_the_poles(const msd_fit *fit, const double *values, const double *changed)
{
    root_estimates before = {0}, after = {0};
    fit_poles(&before, fit, values);
    fit_poles(&after, fit, changed);
    bool moves = before.count != after.count;
    for (slong i = 0; i < before.count && !moves; i++)
        moves = cabs(before.points[i] - after.points[i]) > SAME_VALUE * cabs(before.points[i]);
    FREE_ALL(before.points, after.points);
    return moves;
}

/* Whether the outputs change in a straight line as parameter k and the linear ones before it all
 * move together. That also catches two that multiply each other. */
static bool is_linear(msd_fit *fit, const double *values, slong k)
{
    const slong rows = FLINT_MIN(fit->row_count, 200), count = rows * fit->channel_count;
    double *r = NEW(double, 3 * count), trial[LIMIT_FIT_PARAMETERS], bend = 0, size = 0;
    bool made = true;
    for (int i = 0; i < 3 && made; i++) {
        for (slong j = 0; j < fit->parameters.count; j++)
            trial[j] = values[j] * (j == k || (j < k && fit->roles[j] == FIT_LINEAR) ? 1 + i : 1);
        made = fit_residuals(r + i * count, fit, trial, rows);
    }
    for (slong i = 0; i < count; i++) {
        bend = fmax(bend, fabs(r[i] - 2 * r[count + i] + r[2 * count + i]));
        size = fmax(size, fabs(r[2 * count + i] - r[i]));
    }
    memory_free(r);
    return made && bend <= STRAIGHT * size;
}

void fit_assign_roles(msd_fit *fit, const double *values)
{
    for (slong k = 0; k < fit->parameters.count; k++) {
        double changed[LIMIT_FIT_PARAMETERS];
        memcpy(changed, values, sizeof changed);
        changed[k] = -values[k];
        fit->roles[k] = can_build(fit, changed) ? FIT_SIGNED : FIT_POSITIVE;
        changed[k] = 1.5 * values[k];
        if (fit->roles[k] == FIT_SIGNED && !fit->of_frequency &&
            !moves_the_poles(fit, values, changed) && is_linear(fit, values, k))
            fit->roles[k] = FIT_LINEAR;
    }
}
