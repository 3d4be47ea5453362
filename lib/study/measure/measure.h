/* Every number that can be measured of a design, in one table. Sweeps and summaries find their
 * names, units and values here. */
#ifndef STUDY_MEASURE_MEASURE_H
#define STUDY_MEASURE_MEASURE_H

#include "analysis/response/metrics.h"
#include "base/suggestion.h"
#include "sim/dense_output.h"

/* What has to be worked out to give a measure. */
typedef enum {
    FROM_POLES,
    FROM_DC_GAIN,
    FROM_FREQUENCY,
    FROM_STEP,
    FROM_MOTION,
    FROM_GAIN,
    FROM_SPECTRUM,
    FROM_BANDWIDTH,
    FROM_MARGINS, /* these two are of the loop, and of no output */
    FROM_SENSITIVITY
} measure_source;

static inline bool is_of_loop(measure_source from)
{
    return from == FROM_MARGINS || from == FROM_SENSITIVITY;
}

typedef struct {
    double verdict, max_real, min_zeta, frequency, zeta, dc_gain, peak_gain, gain, random_rms,
        bandwidth;
    double phase_margin, crossover, gain_margin, delay_margin, peak_sensitivity;
    msd_metrics step;
    msd_statistics motion;
} measured;

typedef struct {
    const char *name;
    measure_source source;
    size_t offset;    /* in `measured` */
    const char *unit; /* NULL if it has none, or has the output's */
} measure;

/* Whether it is of one pair of poles, and so takes that pair's number. */
static inline bool is_of_pair(const measure *m)
{
    return m->offset == offsetof(measured, frequency) || m->offset == offsetof(measured, zeta);
}

/* The one after `m` from that source, or with NULL the first; NULL after the last. */
const measure *measure_next(const measure *m, measure_source wanted);

/* NULL if there is none. Where a step metric and a statistic share the name, `driven` picks the
 * statistic. */
const measure *measure_find(const char *name, bool driven);
void measure_offer_names(suggestion *s);

double measure_value(const measure *m, const measured *values);

/* Sets every value to NaN. */
void measured_reset(measured *values);

/* Takes one pole into `max_real` and `min_zeta`. */
void measured_add_pole(measured *values, double re, double im);

/* statistics.c: follows a motion to `until`, and gives the statistics of each of its columns from
 * `from` on. */
msd_status measure_motion(msd_statistics *columns, motion *m, double from, double until,
                          msd_error *error);

/* statistics.c: an impulse has no finite peak. `signs` are as motion_impulses gives them. */
void statistics_add_impulse(msd_statistics *s, unsigned signs, double time);

/* What is still open when a motion has been followed past the end of its run. */
typedef struct {
    bool grows;     /* its extremes were still rising */
    bool unsettled; /* it has no limit, or has not reached it */
} ring_down;

/* ring_down.c: follows it on in stretches that start at `die_away` and double, and takes them into
 * the extremes of its outputs. With `to_limit`, `final` becomes the limit where there is one. An
 * extreme that depends on what a log did not record becomes NaN. `outcomes` has one for each
 * output. */
msd_status measure_ring_down(msd_statistics *columns, ring_down *outcomes, motion *m,
                             double die_away, bool to_limit, msd_error *error);

/* ring_down.c: whether a log's last value is within 1% of zero, by its largest. */
bool log_ends_at_rest(const input_source *f);
msd_status fail_unlogged(const char *output, msd_error *error);

/* What tells that a step is over. */
typedef struct {
    double memory; /* the sum of its delays; NaN has it run to the end */
    double limit;  /* NaN if that is not known */
    bool is_trial; /* of a search, whose result is measured again in full */
    bool is_given; /* the run's end was asked for, and is kept to */
} step_end;

/* simulated_metrics.c: follows a motion of one column to its end, and gives its step metrics from
 * `from` on. Its last value stands for the limit, so it must have settled. It ends sooner once it
 * has been still for longer than its memory, and later if it is still moving. */
msd_status measure_simulated_metrics(msd_metrics *m, motion *mo, double from, double initial,
                                     double band, const step_end *end, msd_error *error);

#endif
