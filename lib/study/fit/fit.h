/* A fit's data, its least-squares problem, and its result. */
#ifndef STUDY_FIT_FIT_H
#define STUDY_FIT_FIT_H

#include "base/limits.h"
#include "signal/feed.h"

#include <msd/fit.h>

typedef enum {
    FIT_POSITIVE, /* an element's value: searched by its logarithm */
    FIT_SIGNED,   /* any other that shapes the dynamics: the same, with either sign */
    FIT_LINEAR    /* the outputs are linear in it, as in an offset or an init: solved for */
} fit_role;

typedef struct {
    size_t output;
    double *measured, *fitted;
    double spread; /* the standard deviation of the measurements */
    double weight;
} channel;

typedef struct {
    char *name, *column;
} column_choice;

struct msd_fit {
    msd_model *model;
    msd_log *log;
    msd_drive *drive;
    name_list parameters;
    column_choice *choices;
    slong choice_count;
    bool *output_chosen;
    bool any_output_chosen;
    uint64_t seed;

    /* From the log: data.c */
    double *times;
    slong row_count;
    channel *channels;
    slong channel_count;
    feed *feeds;
    slong feed_count;
    fit_role roles[LIMIT_FIT_PARAMETERS];

    msd_estimate *estimates;
    double rms_residual;
    bool converged, exact;
};

typedef struct {
    double values[LIMIT_FIT_PARAMETERS];
    double cost; /* the weighted mean square residual */
    bool settled;
} candidate;

/* data.c: matches the columns, given a system at any values. */
msd_status fit_load(msd_fit *fit, const msd_system *system, msd_error *error);
void fit_unload(msd_fit *fit);

/* model.c: the model at given values. Only this one reports why it cannot be built. */
msd_status fit_system(msd_system **system, const msd_fit *fit, const double *values,
                      msd_error *error);

/* The weighted residuals of the first `rows`, channel by channel. False if there are none. */
bool fit_residuals(double *residuals, msd_fit *fit, const double *values, slong rows);

/* The model's eigenvalues; none if it cannot be built. */
void fit_poles(seeds *poles, const msd_fit *fit, const double *values);
void fit_assign_roles(msd_fit *fit, const double *values);

/* descent.c: these improve a candidate on the first `rows`, and set its cost. */
void fit_solve_linear(candidate *c, msd_fit *fit, slong rows);
void fit_descend(candidate *c, msd_fit *fit, slong rows, bool thorough);

/* How far a parameter must move to matter as much as the data's own spread, roughly. */
double fit_natural_step(const msd_fit *fit, const double *values, slong k);

/* search.c: the best of many starts. */
void fit_search(candidate *best, msd_fit *fit);

/* judge.c: standard errors and the verdict. */
void fit_judge(msd_fit *fit, const candidate *best);

/* spectrum.c: up to `most` frequencies at which the samples are strongest, strongest first. */
slong spectrum_peaks(double *omega, slong most, const double *times, const double *values,
                     slong count);

#endif
