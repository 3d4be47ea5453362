/* A delay turns the phase round many times, so least squares finds it only from nearby. The rest is
 * fitted to the magnitudes, which an input's delay leaves alone, and each delay is then scanned. */
#include "analysis/response/response.h"
#include "base/number.h"
#include "study/fit/fit.h"

#include <math.h>

/* The cost with the phase, or with `change` how far the magnitudes are from those last fitted. */
static double cost_at(double *change, msd_fit *fit, const double *values)
{
    const slong count = fit->row_count * fit->channel_count;
    AUTO_FREE double *residuals = NEW(double, count), *before = NEW(double, fit->row_count);
    double squares = 0;
    for (slong i = 0; i < fit->row_count && change; i++)
        before[i] = cabs(fit_response_at(fit, fit->responses, i, true));
    if (!fit_residuals(residuals, fit, values, fit->row_count))
        return INFINITY;
    for (slong i = 0; i < fit->row_count && change; i++)
        *change = fmax(*change,
                       fabs(cabs(fit_response_at(fit, fit->responses, i, true)) / before[i] - 1));
    for (slong i = 0; i < count; i++)
        squares += residuals[i] * residuals[i];
    return squares / (double)count;
}

static bool leaves_magnitudes(msd_fit *fit, candidate c, slong k)
{
    double change = 0;
    cost_at(NULL, fit, c.values);
    c.values[k] *= 1.5;
    return isfinite(cost_at(&change, fit, c.values)) && change < SAME_VALUE;
}

/* In steps of half a radian at the top, up to half a turn from one row to the next. */
static void scan(candidate *c, msd_fit *fit, slong k)
{
    enum { MOST_STEPS = 600 };
    const double step = 0.5 / fit->times[fit->row_count - 1];
    const slong steps = (slong)fmin(2 * PI * (double)fit->row_count, MOST_STEPS);
    candidate trial = *c;
    c->cost = INFINITY;
    for (slong n = 0; n < steps && !fit->cancelled; n++) {
        trial.values[k] = ((double)n + 0.25) * step;
        trial.cost = cost_at(NULL, fit, trial.values);
        *c = trial.cost < c->cost ? trial : *c;
    }
}

slong fit_find_delay_starts(candidate *starts, slong most, msd_fit *fit, const candidate *given,
                            uint64_t *random)
{
    slong count = fit_find_starts(starts, most / 2, fit, given, random);
    fit->by_sizes = true;
    const slong by_sizes = fit_find_starts(starts + count, most - count, fit, given, random);
    fit->by_sizes = false;
    FOR_EACH (candidate, c, starts + count, by_sizes)
        for (slong k = 0; k < fit->parameters.count; k++)
            if (leaves_magnitudes(fit, *c, k))
                scan(c, fit, k);
    /* Their costs are of different kinds, so each is worth following. */
    count += by_sizes;
    FOR_EACH (candidate, c, starts, count) {
        c->cost = 0;
        c->agreed = 1;
    }
    return count;
}
