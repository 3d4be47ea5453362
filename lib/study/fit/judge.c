/* Standard errors, and whether the fit deserves to be believed. */
#include "study/fit/fit.h"

#include <lapacke.h>
#include <math.h>

/* Central differences are good to about 1e-9 here, so a smaller singular value than this is zero.
 */
#define NULL_DIRECTION 1e-6

/* Writes the Jacobian with unit columns, and in `scale` the change of each parameter that moves
 * the residuals by 1. A parameter with no effect gets a zero column. */
static void scaled_jacobian(double *jacobian, double *scale, msd_fit *fit, const candidate *best)
{
    const slong m = fit->row_count * fit->channel_count;
    double *behind = NEW(double, m), data = 0;
    FOR_EACH (const channel, ch, fit->channels, fit->channel_count)
        data += pow(ch->spread * ch->weight, 2) * (double)fit->row_count;
    for (slong k = 0; k < fit->parameters.count; k++) {
        double *column = jacobian + k * m, size = 0,
               step = 1e-6 * fit_natural_step(fit, best->values, k);
        /* A value near zero says nothing of its scale, so the step grows until it has an effect. */
        for (int attempt = 0; attempt < 8 && size < 1e-16 * data; attempt++) {
            candidate up = *best, down = *best;
            up.values[k] += step;
            down.values[k] -=
                fit->roles[k] == FIT_POSITIVE && step > fabs(best->values[k]) ? 0 : step;
            if (!fit_residuals(column, fit, up.values, fit->row_count) ||
                !fit_residuals(behind, fit, down.values, fit->row_count))
                break;
            size = 0;
            for (slong i = 0; i < m; i++) {
                column[i] -= behind[i];
                size += column[i] * column[i];
            }
            scale[k] = (up.values[k] - down.values[k]) / sqrt(size);
            step *= 100;
        }
        for (slong i = 0; i < m; i++)
            column[i] = size >= 1e-16 * data ? column[i] / sqrt(size) : 0;
    }
    memory_free(behind);
}

/* The covariance is variance * (J^T J)^-1. A parameter with a share in a null direction has none.
 */
static void standard_errors(msd_fit *fit, const candidate *best)
{
    enum { MOST = LIMIT_FIT_PARAMETERS };
    const lapack_int n = (lapack_int)fit->parameters.count,
                     m = (lapack_int)(fit->row_count * fit->channel_count);
    double *jacobian = NEW(double, (slong)m *n), *vt = NEW(double, (slong)n *n);
    double scale[MOST] = {0}, singular[MOST], spare[MOST];
    scaled_jacobian(jacobian, scale, fit, best);
    bool solved = LAPACKE_dgesvd(LAPACK_COL_MAJOR, 'N', 'A', m, n, jacobian, m, singular, NULL, 1,
                                 vt, n, spare) == 0;
    for (slong k = 0; k < n; k++) {
        double sum = solved ? 0 : NAN;
        for (slong j = 0; j < n && solved; j++) {
            double share = vt[k * n + j];
            sum += singular[j] > NULL_DIRECTION ? pow(share / singular[j], 2)
                   : fabs(share) > 1e-3         ? NAN
                                                : 0;
        }
        fit->estimates[k] =
            (msd_estimate){name_of(fit->model->definition, fit->parameters.names[k]),
                           best->values[k], scale[k] * sqrt(sum * best->cost * m / (m - n))};
    }
    memory_free(jacobian);
    memory_free(vt);
}

static bool judge_parameters(const msd_fit *fit)
{
    text lost = {0}, vague = {0};
    slong lost_count = 0;
    for (slong k = 0; k < fit->parameters.count; k++) {
        const msd_estimate *e = &fit->estimates[k];
        if (isnan(e->std_error))
            text_printf(&lost, "%s%s", lost_count++ ? ", " : "", e->name);
        else if (fit->roles[k] != FIT_LINEAR && e->std_error > fabs(e->value))
            text_printf(&vague, "%s%s", vague.length ? ", " : "", e->name);
    }
    if (lost_count > 1)
        model_warn(fit->model, NOWHERE,
                   "the parameters %s cannot be told apart by this log: other values fit just as "
                   "well; fix one of them and fit the rest",
                   lost.data);
    else if (lost_count)
        model_warn(fit->model, NOWHERE,
                   "%s has no effect on the fitted outputs, so this log cannot determine it",
                   lost.data);
    if (vague.length)
        model_warn(fit->model, NOWHERE,
                   "this log barely determines %s: the standard error exceeds the value",
                   vague.data);
    text_clear(&lost);
    text_clear(&vague);
    return lost_count == 0;
}

/* Noise differs from one sample to the next, and a wrong model's residual does not. Returns the
 * sum of squares. */
static double judge_residual(msd_fit *fit, const channel *ch)
{
    const definition *d = fit->model->definition;
    const double rows = (double)fit->row_count;
    double squares = 0, products = 0, last = 0;
    for (slong i = 0; i < fit->row_count; i++) {
        double r = ch->fitted[i] - ch->measured[i];
        squares += r * r;
        products += r * last;
        last = r;
    }
    double share = sqrt(squares / rows) / ch->spread, correlation = products / squares;
    bool patterned = correlation > fmax(0.3, 4 / sqrt(rows));
    if (share > 0.9 || (patterned && share * sqrt(correlation) > 0.2)) {
        fit->converged = false;
        model_warn(
            fit->model, NOWHERE,
            "the fit of '%s' is poor: the residual is %.0f%% of the data's spread; check the "
            "model, its init, any offset, and the columns and their units",
            listed_name(d, &d->outputs, ch->output), 100 * share);
    } else if (patterned && share > 1e-4) {
        model_warn(fit->model, NOWHERE,
                   "the residual of '%s' (%.2g%% of the data's spread) has a pattern, so the model "
                   "misses something and the standard errors are too small",
                   listed_name(d, &d->outputs, ch->output), 100 * share);
    }
    return squares;
}

void fit_judge(msd_fit *fit, const candidate *best)
{
    const slong m = fit->row_count * fit->channel_count;
    fit->estimates = NEW(msd_estimate, fit->parameters.count);
    standard_errors(fit, best);
    fit->converged = judge_parameters(fit);
    if (fit->converged && !best->settled) {
        fit->converged = false;
        model_warn(fit->model, NOWHERE,
                   "the search had not settled when it reached its limit of steps");
    }
    double *residuals = NEW(double, m), squares = 0;
    fit_residuals(residuals, fit, best->values, fit->row_count);
    for (slong c = 0; c < fit->channel_count; c++)
        squares += judge_residual(fit, &fit->channels[c]);
    fit->rms_residual = sqrt(squares / (double)m);
    memory_free(residuals);
}
