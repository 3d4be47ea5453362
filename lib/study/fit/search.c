/* Many starts, each first moved to where its response resembles the data.
 *
 * Least squares finds a resonance only from nearby. But a model's frequency, damping and size are
 * nearly linear in the logarithms of its parameters, so a few Newton steps bring any start, however
 * far off, to a frequency from the data's spectrum. Each start is then fitted to a few cycles, and
 * to longer stretches in turn, so that it cannot slip by a cycle. */
#include "base/number.h"
#include "study/fit/fit.h"

#include <lapacke.h>
#include <math.h>

enum { FEATURES = 3, PEAKS = 4, MOST_STARTS = 60 };

typedef struct {
    double omega, zeta;
    double rank; /* which of the model's modes should have them, from 0 (slowest) to 1 */
    slong rows;
} aim;

/* The logarithms of how far the mode's frequency, the damping and the size are from the aim. */
static bool measure_misses(double *miss, msd_fit *fit, const double *values, const aim *a)
{
    seeds poles = {0};
    fit_poles(&poles, fit, values);
    double largest = 0, sum = 0, squares = 0, count = 0, damping = 0, speed = 0;
    for (slong i = 0; i < poles.count; i++)
        largest = fmax(largest, cabs(poles.points[i]));
    for (slong i = 0; i < poles.count; i++) {
        double size = cabs(poles.points[i]);
        if (size > 1e-12 * largest) {
            sum += log(size);
            squares += log(size) * log(size);
            damping -= creal(poles.points[i]);
            count++;
        }
    }
    memory_free(poles.points);
    if (count > 0) {
        /* The mean and the spread of the logarithms are smooth where a sorted list is not. */
        double mean = sum / count,
               spread = count > 2 ? sqrt(fmax(squares / count - mean * mean, 0)) : 0;
        speed = mean + (2 * a->rank - 1) * fmin(spread, 3);
        damping /= count * exp(mean);
    }
    miss[0] = count > 0 ? speed - log(a->omega) : 0;
    miss[1] = count > 1 && damping > 0 ? log(damping / a->zeta) : 0;

    double *residuals = NEW(double, a->rows * fit->channel_count), model = 0, data = 0;
    bool made = fit_residuals(residuals, fit, values, a->rows);
    FOR_EACH (const channel, ch, fit->channels, fit->channel_count)
        for (slong i = 0; i < a->rows; i++) {
            model += pow((ch->fitted[i] - ch->fitted[0]) * ch->weight, 2);
            data += pow((ch->measured[i] - ch->measured[0]) * ch->weight, 2);
        }
    memory_free(residuals);
    miss[2] = made && model > 0 && data > 0 ? log(model / data) / 2 : 0;
    return poles.count > 0 || made;
}

/* One least-norm Newton step on the first `features` misses; false when there is no more to do. */
static bool steer(candidate *c, msd_fit *fit, const aim *a, int features)
{
    const slong n = fit->parameters.count;
    const double h = 0.05;
    double miss[LIMIT_FIT_PARAMETERS + FEATURES], moved_miss[FEATURES], singular[FEATURES];
    double slopes[FEATURES * LIMIT_FIT_PARAMETERS] = {0}, worst = 0;
    if (!measure_misses(miss, fit, c->values, a))
        return false;
    for (int f = 0; f < features; f++)
        worst = fmax(worst, fabs(miss[f]) / (f ? 0.3 : 0.02));
    for (slong k = 0; k < n && worst > 1; k++) {
        candidate moved = *c;
        moved.values[k] *= exp(h);
        if (fit->roles[k] != FIT_LINEAR && measure_misses(moved_miss, fit, moved.values, a))
            for (int f = 0; f < features; f++)
                slopes[k * features + f] = (moved_miss[f] - miss[f]) / h;
    }
    /* Frequency matters most, where the parameters cannot satisfy all three. */
    miss[0] *= 5;
    for (slong k = 0; k < n; k++)
        slopes[k * features] *= 5;
    lapack_int rank;
    if (worst <= 1 ||
        LAPACKE_dgelss(LAPACK_COL_MAJOR, features, (lapack_int)n, 1, slopes, features, miss,
                       LIMIT_FIT_PARAMETERS + FEATURES, singular, 0.01, &rank) != 0)
        return false;
    for (slong k = 0; k < n; k++)
        c->values[k] *= exp(-fmax(fmin(miss[k], 10), -10));
    return true;
}

/* The rows up to a time after the data first stir, and enough of them to fit. */
static slong rows_within(const msd_fit *fit, double duration)
{
    const channel *ch = fit->channels;
    slong stir = 0;
    while (stir + 1 < fit->row_count && fabs(ch->measured[stir] - ch->measured[0]) < ch->spread)
        stir++;
    slong rows = FLINT_MIN(stir + 10 * fit->parameters.count + 20, fit->row_count);
    while (rows < fit->row_count && fit->times[rows] < fit->times[stir] + duration)
        rows++;
    return rows;
}

static double log_uniform(uint64_t *random, double low, double high)
{
    return low * pow(high / low, random_uniform(random));
}

/* Start 0 is the model's own values, and start 1 steers those to the strongest peak. */
static slong make_start(candidate *c, msd_fit *fit, int number, const double *peaks,
                        slong peak_count, uint64_t *random)
{
    const double span = fit->times[fit->row_count - 1];
    aim a = {peak_count ? peaks[0] : 2 * PI / span, 0.1, 0, 0};
    if (number >= 2) {
        double choice = random_uniform(random);
        if (number % 4 == 3 || peak_count == 0)
            a.omega = log_uniform(random, 2 / span, (double)fit->row_count / span);
        else
            a.omega = peaks[(slong)(choice * choice * (double)peak_count)];
        a.zeta = log_uniform(random, 0.02, 1);
        a.rank = random_uniform(random);
        for (slong k = 0; k < fit->parameters.count; k++) {
            c->values[k] *= log_uniform(random, 0.1, 10);
            if (number % 2 && fit->roles[k] != FIT_LINEAR)
                c->values[k] = log_uniform(random, 0.3, 3);
            if (number > 3 && fit->roles[k] == FIT_SIGNED && random_uniform(random) < 0.3)
                c->values[k] = -c->values[k];
        }
    }
    a.rows = rows_within(fit, 3 * 2 * PI / a.omega);
    bool any_linear = false;
    for (slong k = 0; k < fit->parameters.count; k++)
        any_linear |= fit->roles[k] == FIT_LINEAR;
    for (int step = 0; number > 0 && step < 6; step++) {
        if (any_linear && step == 3)
            fit_solve_linear(c, fit, a.rows);
        if (!steer(c, fit, &a, any_linear && step < 3 ? FEATURES - 1 : FEATURES) &&
            !(any_linear && step < 3))
            break;
    }
    return a.rows;
}

/* The cost that noise alone would leave, from how far each sample is off its neighbours' line. */
static double noise_cost(const msd_fit *fit)
{
    double sum = 0;
    FOR_EACH (const channel, ch, fit->channels, fit->channel_count)
        for (slong i = 1; i + 1 < fit->row_count; i++) {
            const double *t = fit->times + i, *y = ch->measured + i,
                         w = (t[0] - t[-1]) / (t[1] - t[-1]);
            sum += pow((y[0] - (1 - w) * y[-1] - w * y[1]) * ch->weight, 2) /
                   (1 + w * w + (1 - w) * (1 - w));
        }
    return sum / (double)(fit->row_count * fit->channel_count);
}

static void follow(candidate *c, msd_fit *fit, slong rows, const candidate *best)
{
    fit_solve_linear(c, fit, rows);
    while (isfinite(c->cost)) {
        fit_descend(c, fit, rows, false);
        if (rows == fit->row_count)
            return;
        /* Its misfit so far already exceeds the best one's over the whole log. */
        if (c->cost * (double)rows > 1.5 * best->cost * (double)fit->row_count)
            c->cost = INFINITY;
        rows = 6 * rows < fit->row_count ? 4 * rows : fit->row_count;
    }
}

void fit_search(candidate *best, msd_fit *fit)
{
    const candidate given = *best;
    const double noise = noise_cost(fit);
    double peaks[PEAKS];
    slong peak_count =
        spectrum_peaks(peaks, PEAKS, fit->times, fit->channels->measured, fit->row_count);
    uint64_t random = fit->seed;
    best->cost = INFINITY;
    for (int number = 0, agreed = 0; number < MOST_STARTS; number++) {
        candidate c = given;
        slong rows = make_start(&c, fit, number, peaks, peak_count, &random);
        follow(&c, fit, rows, best);
        if (c.cost < best->cost * 0.99 - 1e-14)
            agreed = 0;
        agreed += isfinite(c.cost) && c.cost <= best->cost * 1.01 + 1e-14;
        if (c.cost < best->cost)
            *best = c;
        /* Down at the noise there is little left to gain. Above it, look much harder. */
        if (agreed >= (best->cost < 1.1 * noise ? 3 : 8) &&
            (best->cost < 1.1 * noise || number >= 20))
            break;
    }
    if (isfinite(best->cost))
        fit_descend(best, fit, fit->row_count, true);
}
