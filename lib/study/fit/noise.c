/* Estimates the log's noise from differences of successive samples, in which a smooth signal or
 * misfit cancels. */
#include "study/fit/fit.h"

/* Divided differences of one order, each scaled so that white noise keeps its size. */
static double roughness(const double *times, const double *values, slong count, int order)
{
    const slong stride = count / 4000 + 1;
    double squares = 0, taken = 0;
    for (slong i = 0; i + order < count; i += stride) {
        double sum = 0, weights = 0;
        for (int j = 0; j <= order; j++) {
            double weight = 1;
            for (int k = 0; k <= order; k++)
                weight /=
                    k == j ? 1 : (times[i + j] - times[i + k]) / (times[i + order] - times[i]);
            sum += weight * values[i + j];
            weights += weight * weight;
        }
        if (isfinite(weights)) {
            squares += sum * sum / weights;
            taken++;
        }
    }
    return taken > 0 ? sqrt(squares / taken) : INFINITY;
}

double noise_level(const double *times, const double *values, slong count)
{
    return fmin(roughness(times, values, count, 2),
                count > 30 ? roughness(times, values, count, 6) : INFINITY);
}

double fit_excess(msd_fit *fit, const candidate *c)
{
    const slong rows = fit->row_count;
    double *residuals = NEW(double, rows * fit->channel_count), worst = INFINITY;
    if (fit_residuals(residuals, fit, c->values, rows))
        worst = 0;
    for (slong k = 0; k < fit->channel_count; k++) {
        const channel *ch = &fit->channels[k];
        double squares = 0, noise = noise_level(fit->times, residuals + k * rows, rows);
        for (slong i = 0; i < rows; i++)
            squares += pow(residuals[k * rows + i], 2) / (double)rows;
        if (!ch->row_weights)
            noise = fmin(noise, ch->weight * noise_level(fit->times, ch->measured, rows));
        /* Below this, it is the rounding of a log that has no noise. */
        worst = fmax(worst, sqrt(squares) / fmax(noise, LEAST_NOISE * ch->spread * ch->weight));
    }
    memory_free(residuals);
    return worst;
}
