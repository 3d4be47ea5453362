/* The model at trial values, built and simulated just as msd-sim would. */
#include "analysis/transfer/transfer.h"
#include "base/number.h"
#include "sim/runner.h"
#include "study/fit/fit.h"

#include <math.h>

msd_status fit_system(msd_system **system, const msd_fit *fit, const double *values,
                      msd_error *error)
{
    *system = NULL;
    for (slong k = 0; k < fit->parameters.count; k++)
        if (!(fabs(values[k]) < 1e100))
            return FAIL(error, MSD_INVALID, "a trial value is out of range");
    msd_model *model = model_copy(fit->model, true);
    model->is_trial = true;
    fmpq_t exact;
    fmpq_init(exact);
    for (slong k = 0; k < fit->parameters.count; k++) {
        rational_from_double(exact, values[k]);
        model_override(model, fit->parameters.names[k], OVERRIDE_PARAMETER, exact, false);
    }
    msd_status status = msd_system_new(system, model, error);
    fmpq_clear(exact);
    msd_model_free(model);
    return status;
}

static bool simulate(double *residuals, msd_fit *fit, runner *r, slong rows)
{
    r->until = fit->times[rows - 1];
    /* Values that make it far quicker than the log can show are not worth following. */
    if (r->hybrid)
        hybrid_get_settings(r->hybrid)->most_steps = 20 * (double)rows + 3000;
    if (runner_start(r, NULL))
        return false;
    for (slong i = 0; i < rows; i++) {
        const msd_status status = r->method->advance(r, fit->times[i], fit->times[i] - r->t, NULL);
        fit->cancelled |= status == MSD_CANCELLED;
        if (status || runner_read_inputs(r, NULL))
            return false;
        for (slong c = 0; c < fit->channel_count; c++) {
            channel *ch = &fit->channels[c];
            ch->fitted[i] = propagator_read(&r->now, &r->propagator, (slong)ch->output);
            residuals[c * rows + i] = (ch->fitted[i] - ch->measured[i]) * ch->weight;
            if (!(fabs(residuals[c * rows + i]) < 1e60))
                return false;
        }
    }
    return true;
}

static long double complex value_on_axis(const long double *c, slong length, double omega)
{
    long double re = 0, im = 0;
    for (slong k = length - 1; k >= 0; k--) {
        const long double turned = -im * omega;
        im = re * omega;
        re = turned + c[k];
    }
    return CMPLXL(re, im);
}

static bool respond(double *residuals, msd_fit *fit, const msd_transfer *transfer, slong rows)
{
    fmpz_poly_t num, den;
    fmpz_poly_init(num);
    fmpz_poly_init(den);
    transfer_dense(num, den, &transfer->value);
    long double *c = NEW(long double, num->length + den->length);
    for (slong k = 0; k < num->length + den->length; k++)
        c[k] = ratio_to_long_double(k < num->length ? num->coeffs + k
                                                    : den->coeffs + (k - num->length),
                                    fmpz_poly_lead(den));
    bool finite = true;
    for (slong i = 0; i < rows; i++) {
        const double complex value =
            (double complex)(value_on_axis(c, num->length, fit->times[i]) /
                             value_on_axis(c + num->length, den->length, fit->times[i]));
        for (slong k = 0; k < fit->channel_count; k++) {
            channel *ch = &fit->channels[k];
            ch->fitted[i] = fit->channel_count == 1 ? cabs(value) : k ? cimag(value) : creal(value);
            residuals[k * rows + i] =
                (ch->fitted[i] - ch->measured[i]) * ch->weight * fit->row_weights[i];
            finite &= fabs(residuals[k * rows + i]) < 1e60;
        }
    }
    memory_free(c);
    fmpz_poly_clear(num);
    fmpz_poly_clear(den);
    return finite;
}

static bool response_residuals(double *residuals, msd_fit *fit, const double *values, slong rows)
{
    msd_system *system;
    msd_transfer *transfer = NULL;
    const bool made =
        !fit_system(&system, fit, values, NULL) &&
        !msd_transfer_new(&transfer, system, fit->input, fit->channels->output, NULL) &&
        respond(residuals, fit, transfer, rows);
    msd_transfer_free(transfer);
    msd_system_free(system);
    return made;
}

bool fit_residuals(double *residuals, msd_fit *fit, const double *values, slong rows)
{
    fit->cancelled = fit->cancelled || model_progress(fit->model, "fitting", NAN, NULL);
    if (fit->cancelled)
        return false;
    if (fit->of_frequency)
        return response_residuals(residuals, fit, values, rows);
    msd_system *system;
    runner r = {0};
    bool made = !fit_system(&system, fit, values, NULL) &&
                system_driver_count(system) == fit->input_source_count;
    for (slong i = 0; i < fit->input_source_count && made; i++)
        made = !input_source_restart(&fit->input_sources[i], system, NULL);
    made = made && !runner_init(&r, &METHOD_EXACT, system, fit->input_sources, NULL) &&
           simulate(residuals, fit, &r, rows);
    runner_clear(&r);
    msd_system_free(system);
    return made;
}

void fit_poles(root_estimates *poles, const msd_fit *fit, const double *values)
{
    msd_system *system;
    hybrid *h = NULL;
    if (!fit_system(&system, fit, values, NULL) && msd_system_is_linear(system))
        system_add_eigenvalues(poles, system);
    else if (system && !hybrid_new(&h, system, NULL, true, NULL))
        hybrid_add_eigenvalues(poles, h, NULL);
    hybrid_free(h);
    msd_system_free(system);
}

static bool can_build(const msd_fit *fit, const double *values)
{
    msd_system *system;
    bool built = !fit_system(&system, fit, values, NULL);
    msd_system_free(system);
    return built;
}

static bool moves_the_poles(const msd_fit *fit, const double *values, const double *changed)
{
    root_estimates before = {0}, after = {0};
    fit_poles(&before, fit, values);
    fit_poles(&after, fit, changed);
    bool moves = before.count != after.count;
    for (slong i = 0; i < before.count && !moves; i++)
        moves = cabs(before.points[i] - after.points[i]) > 1e-12 * cabs(before.points[i]);
    memory_free(before.points);
    memory_free(after.points);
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
    return made && bend <= 1e-6 * size;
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
