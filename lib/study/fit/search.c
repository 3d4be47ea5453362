/* A linear model starts from fits to the log's transform. Where those fall short, and for any other
 * model, there are many more starts, each first moved to where its response resembles the data.
 *
 * Least squares finds a resonance only from nearby. But a model's frequency, damping and size are
 * nearly linear in the logarithms of its parameters, so a few Newton steps bring any start, however
 * far off, to a frequency from the data's spectrum. Each start is then fitted to a few cycles, and
 * to longer stretches in turn, so that it cannot slip by a cycle. */
#include "base/number.h"
#include "base/tolerances.h"
#include "study/fit/fit.h"

#include <lapacke.h>
#include <math.h>

#define SMALL_START 1e-3  /* of a value's natural size */
#define UNMOVED 1e-6      /* a value that steering changed less is drawn at random */
#define CLEAR_GAIN 1e-4   /* a smaller fall in cost is the same minimum */
#define PERFECT_FIT 1e-20 /* a cost that is only rounding */

enum { FEATURES = 3, PEAKS = 4, MOST_STARTS = 60 };

typedef struct {
    double omega, zeta;
    double rank; /* which of the model's modes should have them, from 0 (slowest) to 1 */
    slong rows;
} aim;

/* The logarithms of how far the mode's frequency, the damping and the size are from the aim. */
static bool measure_misses(double *miss, msd_fit *fit, const double *values, const aim *a)
{
    root_estimates poles = {0};
    fit_poles(&poles, fit, values);
    double largest = 0, sum = 0, squares = 0, count = 0, damping = 0, speed = 0;
    for (slong i = 0; i < poles.count; i++)
        largest = fmax(largest, cabs(poles.points[i]));
    for (slong i = 0; i < poles.count; i++) {
        double size = cabs(poles.points[i]);
        if (size > SAME_VALUE * largest) {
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

/* Gives the first parameter that moves the first row the value that matches it, and returns it. */
static slong match_first_row(candidate *c, msd_fit *fit)
{
    double *before = NEW(double, 4 * fit->channel_count), *after = before + 2 * fit->channel_count;
    slong found = -1;
    for (slong k = 0;
         k < fit->parameters.count && found < 0 && fit_residuals(before, fit, c->values, 2); k++) {
        candidate moved = *c;
        moved.values[k] *= 1.01;
        if (fit->roles[k] == FIT_LINEAR || !fit_residuals(after, fit, moved.values, 2) ||
            after[0] == before[0])
            continue;
        const double value = c->values[k] * (1 - 0.01 * before[0] / (after[0] - before[0]));
        c->values[found = k] =
            isnormal(value) && (value > 0 || fit->roles[k] == FIT_SIGNED) ? value : c->values[k];
    }
    memory_free(before);
    return found;
}

/* What does not move the tangent's poles, such as friction, starts small enough to let things move.
 */
static slong make_nonlinear_start(candidate *c, msd_fit *fit, int number, const aim *a,
                                  uint64_t *random)
{
    for (slong k = 0; k < fit->parameters.count; k++)
        c->values[k] = fit->roles[k] == FIT_LINEAR && number > 0
                           ? SMALL_START * fit->channels->spread
                           : c->values[k];
    const slong held = match_first_row(c, fit);
    const candidate before = *c;
    const double acceleration = fit->channels->spread * a->omega * a->omega;
    for (int step = 0; number > 0 && step < 6 && steer(c, fit, a, FEATURES - 1); step++)
        if (held >= 0)
            c->values[held] = before.values[held];
    for (slong k = 0; k < fit->parameters.count && number > 0; k++)
        if (k != held && fit->roles[k] != FIT_LINEAR &&
            fabs(c->values[k] / before.values[k] - 1) < UNMOVED)
            c->values[k] = copysign(number % 3 ? acceleration : c->values[k], c->values[k]) *
                           (number == 1 ? 0.02 : log_uniform(random, SMALL_START, 1));
    return a->rows;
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
    a.rows = rows_within(fit, (fit->linear ? 3 : 1) * 2 * PI / a.omega);
    bool any_linear = false;
    for (slong k = 0; k < fit->parameters.count; k++)
        any_linear |= fit->roles[k] == FIT_LINEAR;
    if (!fit->linear)
        return make_nonlinear_start(c, fit, number, &a, random);
    for (int step = 0; number > 0 && step < 6; step++) {
        if (any_linear && step == 3)
            fit_solve_linear(c, fit, a.rows);
        if (!steer(c, fit, &a, any_linear && step < 3 ? FEATURES - 1 : FEATURES) &&
            !(any_linear && step < 3))
            break;
    }
    return a.rows;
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
        const slong factor = fit->linear ? 4 : 2;
        rows = 3 * factor * rows < 2 * fit->row_count ? factor * rows : fit->row_count;
    }
}

/* Returns whether the best is now down at the noise, where there is little left to gain. */
static bool take(candidate *best, candidate *c, msd_fit *fit, double *excess)
{
    const int agreed = c->cost < best->cost * 0.99 - SUM_ROUNDING ? 0 : best->agreed;
    const bool as_low = isfinite(c->cost) && c->cost <= best->cost * 1.01 + SUM_ROUNDING;
    if (c->cost < best->cost * (1 - CLEAR_GAIN) - PERFECT_FIT) {
        *best = *c;
        *excess = fit_excess(fit, best);
    }
    best->agreed = agreed + (as_low ? FLINT_MAX(c->agreed, 1) : 0);
    return *excess < 1 + 2 / sqrt((double)fit->row_count);
}

static bool search_transform(candidate *best, const candidate *given, msd_fit *fit, double *excess,
                             uint64_t *random)
{
    enum { POLISHED = 6, ROUNDS = 3 };
    candidate starts[POLISHED];
    bool quiet = false;
    for (int round = 0; round < ROUNDS && !quiet && !fit->cancelled && best->agreed < 16; round++) {
        const slong count = (fit->linear ? fit_find_starts : fit_find_delay_starts)(
            starts, POLISHED, fit, given, random);
        for (slong k = 0; k < count && !(quiet && (k > 1 || starts[k].cost > 1.5 * starts->cost)) &&
                          starts[k].cost < 100 * starts->cost + SAME_VALUE;
             k++) {
            candidate c = starts[k];
            fit_descend(&c, fit, fit->row_count, false);
            quiet = take(best, &c, fit, excess);
        }
    }
    return quiet;
}

void fit_search(candidate *best, msd_fit *fit)
{
    const candidate given = *best;
    uint64_t random = fit->seed;
    double peaks[PEAKS], excess = INFINITY;
    best->cost = INFINITY;
    bool done =
        (fit->linear || fit->of_frequency) && search_transform(best, &given, fit, &excess, &random);
    if (fit->of_frequency && !isfinite(best->cost))
        fit_descend(best, fit, fit->row_count, true);
    done |= fit->of_frequency;
    const slong peak_count =
        done ? 0
             : spectrum_peaks(peaks, PEAKS, fit->times, fit->channels->measured, fit->row_count);
    for (int number = 0; number < MOST_STARTS && !done && !fit->cancelled; number++) {
        candidate c = given;
        const slong rows = make_start(&c, fit, number, peaks, peak_count, &random);
        memcpy(c.origin, c.values, sizeof c.origin);
        follow(&c, fit, rows, best);
        /* Above the noise, look much harder. */
        done = take(best, &c, fit, &excess) ? best->agreed >= 2 : best->agreed >= 8 && number >= 12;
    }
    if (isfinite(best->cost))
        fit_descend(best, fit, fit->row_count, true);
}
