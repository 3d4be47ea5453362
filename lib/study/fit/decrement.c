/* The logarithmic decrement, from a list of peaks or by fitting one damped sine to a ring-down. */
#include "base/number.h"
#include "base/tolerances.h"
#include "log/log.h"

#include <cminpack.h>
#include <math.h>
#include <msd/fit.h>

typedef struct {
    const double *t, *x; /* `t` may be NULL */
    slong count;
} record;

typedef struct {
    double slope, intercept;
} line_fit;

/* Of values against their numbers. */
static line_fit fit_line(const double *values, slong count)
{
    const double middle = (double)(count - 1) / 2;
    double mean = 0, moment = 0, spread = 0;
    for (slong i = 0; i < count; i++) {
        mean += values[i] / (double)count;
        moment += ((double)i - middle) * values[i];
        spread += ((double)i - middle) * ((double)i - middle);
    }
    return (line_fit){moment / spread, mean - moment / spread * middle};
}

static void finish(msd_decrement *d, double decrement, double period)
{
    d->decrement = decrement;
    d->zeta = decrement / hypot(2 * PI, decrement);
    d->omega = hypot(2 * PI, decrement) / period;
}

/* Their sizes fall, and their signs are all alike or else alternate. */
static bool is_list_of_peaks(const record *r)
{
    enum { MOST_PEAKS = 100 };
    slong rises = 0;
    bool alike = true, alternate = true;
    for (slong i = 1; i < r->count; i++) {
        alike &= r->x[i] * r->x[i - 1] > 0;
        alternate &= r->x[i] * r->x[i - 1] < 0;
        rises += fabs(r->x[i]) > fabs(r->x[i - 1]);
    }
    return r->count <= MOST_PEAKS && (alike || alternate) && 5 * rises < r->count;
}

static msd_status read_peaks(msd_decrement *d, const record *r, const msd_log *logged,
                             msd_error *error)
{
    const double per_cycle = r->x[0] * r->x[1] < 0 ? 2 : 1;
    AUTO_FREE double *logs = NEW(double, r->count);
    for (slong i = 0; i < r->count; i++)
        logs[i] = log(fabs(r->x[i]));
    const line_fit decay = fit_line(logs, r->count),
                   times = r->t ? fit_line(r->t, r->count) : (line_fit){NAN, NAN};
    for (slong i = 0; i < r->count; i++) {
        if (r->t && i && fabs(r->t[i] - r->t[i - 1] - times.slope) > times.slope / 5)
            return FAIL(error, MSD_INVALID,
                        "the peaks in '%s' are not evenly spaced, at t = %g; list every one",
                        logged->file, r->t[i]);
        if (fabs(logs[i] - decay.intercept - decay.slope * (double)i) >
            fmax(0.1, fabs(decay.slope) / 2))
            return FAIL(error, MSD_INVALID,
                        "the peaks in '%s' do not fall by one ratio, so the damping is not viscous "
                        "or they have an offset; fit a model to the motion instead",
                        logged->file);
    }
    *d = (msd_decrement){.of_peaks = true, .cycles = (double)(r->count - 1) / per_cycle};
    finish(d, -decay.slope * per_cycle, times.slope * per_cycle);
    return MSD_OK;
}

enum { OFFSET, COSINE, SINE, DECAY, OMEGA, UNKNOWNS };

static int find_residuals(void *data, int count, int unknowns, const double *p, double *residuals,
                          int flag)
{
    const record *r = data;
    (void)unknowns;
    (void)flag;
    for (int i = 0; i < count; i++) {
        const double t = r->t[i] - r->t[0];
        residuals[i] =
            p[OFFSET] +
            exp(-p[DECAY] * t) * (p[COSINE] * cos(p[OMEGA] * t) + p[SINE] * sin(p[OMEGA] * t)) -
            r->x[i];
    }
    return 0;
}

/* From the first swings through the mean, which must each go well past it. False if there are too
 * few. */
static bool guess(double *p, const record *r, double mean)
{
    enum { MOST_SWINGS = 8 };
    const double size = r->x[0] - mean;
    double side = 1, peak = 0, last_peak = 0, last_time = 0, crossing = 0, first_crossing = 0;
    int swings = 0;
    for (slong i = 0; i < r->count && swings < MOST_SWINGS; i++) {
        const double x = side * (r->x[i] - mean) / size;
        if (x > peak) {
            last_peak = peak = x;
            last_time = r->t[i];
        }
        if (x < -0.02) {
            crossing = r->t[i];
            first_crossing = swings++ ? first_crossing : crossing;
            side = -side;
            peak = 0;
        }
    }
    p[OFFSET] = mean;
    p[COSINE] = size;
    p[SINE] = 0;
    p[DECAY] = -log(last_peak) / (last_time - r->t[0]);
    p[OMEGA] = PI * (swings - 1) / (crossing - first_crossing);
    return swings >= 2;
}

/* The noise is what fourth differences show, since they take out nearly all of a smooth motion. */
static bool explains(const double *residuals, const record *r, double offset)
{
    double left = 0, motion = 0, noise = 0;
    for (slong i = 0; i < r->count; i++) {
        const double *e = residuals + i,
                     rough = i + 4 < r->count ? e[0] - 4 * e[1] + 6 * e[2] - 4 * e[3] + e[4] : 0;
        left += *e * *e;
        motion += (r->x[i] - offset) * (r->x[i] - offset);
        noise += rough * rough / 70;
    }
    return left <= 0.01 * motion || (left <= 2 * noise && left <= motion / 2);
}

static msd_status read_ring_down(msd_decrement *d, record r, const msd_log *logged,
                                 msd_error *error)
{
    enum { LEAST_ROWS = 10 };
    /* What comes before the largest swing is the push that starts it. */
    double mean = 0;
    slong start = 0;
    for (slong middle = r.count / 2, i = middle; i < r.count; i++)
        mean += r.x[i] / (double)(r.count - middle);
    for (slong i = 0; i < r.count; i++)
        start = fabs(r.x[i] - mean) >= fabs(r.x[start] - mean) ? i : start;
    start = 2 * start > r.count ? 0 : start;
    r = (record){r.t + start, r.x + start, r.count - start};
    double p[UNKNOWNS];
    if (r.count < LEAST_ROWS || !guess(p, &r, mean))
        return FAIL(error, MSD_INVALID,
                    "'%s' is neither a list of falling peaks nor a motion that swings to and fro; "
                    "fit a model to it instead",
                    logged->file);
    const int room = (int)r.count * (UNKNOWNS + 1) + 5 * UNKNOWNS;
    AUTO_FREE double *residuals = NEW(double, r.count + room);
    int pivots[UNKNOWNS];
    /* A first few cycles keep the frequency from slipping by a whole turn over a long log. */
    record part = {r.t, r.x, 0};
    for (int pass = 0; part.count < r.count; pass++) {
        const double cycles = ldexp(3, 2 * pass);
        while (part.count < r.count &&
               (part.count < LEAST_ROWS ||
                (r.t[part.count] - r.t[0]) * fabs(p[OMEGA]) < 2 * PI * cycles))
            part.count++;
        part.count = isfinite(cycles * p[OMEGA]) && p[OMEGA] != 0 ? part.count : r.count;
        lmdif1(find_residuals, &part, (int)part.count, UNKNOWNS, p, residuals, SOLVE_ROUNDING,
               pivots, residuals + r.count, room);
    }
    if (!explains(residuals, &r, p[OFFSET]))
        return FAIL(error, MSD_INVALID,
                    "'%s' is not one mode with viscous damping, so it has no one decrement; keep "
                    "to a part of it, or fit a model",
                    logged->file);
    const double period = 2 * PI / fabs(p[OMEGA]);
    *d = (msd_decrement){.cycles = (r.t[r.count - 1] - r.t[0]) / period};
    finish(d, p[DECAY] * period, period);
    return MSD_OK;
}

msd_status msd_decrement_find(msd_decrement *found, const msd_log *logged, const char *column,
                              double from, double until, const msd_model *like, msd_error *error)
{
    AUTO_FREE double *times = NULL, *values = NULL;
    slong time_column = NO_COLUMN, own, count = logged->row_count;
    AUTO(text) beside = {0};
    TRY(log_time_beside(&beside, logged, column, error));
    if (logged->column_count > 1 || logged->step > 0 || logged->own_times)
        TRY(log_times(&times, &time_column, logged, beside.data, like, error));
    if (column)
        TRY(log_chosen_column(&own, logged, column, error));
    else if ((own = log_only_column(logged, time_column)) == NO_COLUMN)
        return log_fail_missing(logged, "the motion", "; " HINT_COLUMN("choose one"), error);
    TRY(log_levels(&values, logged, own, &(column_scale){.factor = 1}, 0, error));
    TRY(times ? log_shared_length(&count, logged, time_column, own, like, error) : MSD_OK);
    log_drop_unstarted(times, values, &count);
    record r = {times, values, count};
    while (times && r.count && r.t[r.count - 1] - times[0] > until)
        r.count--;
    while (times && r.count && r.t[0] - times[0] < from)
        r = (record){r.t + 1, r.x + 1, r.count - 1};
    if (r.count < 2)
        return FAIL(error, MSD_INVALID, "a decrement needs two peaks or more, and '%s' has %ld",
                    logged->file, r.count);
    if (is_list_of_peaks(&r))
        return read_peaks(found, &r, logged, error);
    if (!times)
        return FAIL(error, MSD_INVALID,
                    "'%s' is no list of falling peaks, and has no times; " HINT_LOG_STEP(
                        "give the time between its rows"),
                    logged->file);
    return read_ring_down(found, r, logged, error);
}
