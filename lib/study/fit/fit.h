/* A fit's data, its least-squares problem, and its result. */
#ifndef STUDY_FIT_FIT_H
#define STUDY_FIT_FIT_H

#include "base/limits.h"
#include "signal/input_source.h"
#include "study/fit/axis_formula.h"

#include <msd/fit.h>

/* A residual this many times the noise is not noise. */
#define FAR_ABOVE 2
#define LEAST_NOISE 1e-6 /* of the spread; no instrument is better */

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
    const double *row_weights; /* its response's; NULL in time */
} channel;

/* A frequency response has its real and imaginary parts as channels, or its magnitude alone. */
typedef struct {
    size_t output;
    slong first_channel;
    bool has_phase;
    double *row_weights;
    axis_formula formula; /* empty where each trial must build the system */
} fitted_response;

/* How a logged input goes from one row to the next. */
typedef enum { ROWS_UNUSED, ROWS_STRAIGHT, ROWS_HELD, ROWS_SMOOTH } between_rows;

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
    uint64_t seed;
    double from, until;
    bool any_output_chosen, of_frequency;
    size_t input; /* of a frequency response */

    /* From the log: data.c. Frequency responses have frequencies for their times. */
    double *times;
    fitted_response *responses;
    slong response_count;
    between_rows drawn;
    bool drawn_by_choice; /* the user asked for it */
    bool linear;
    /* How far another way, which fits as well, moves each value. */
    double doubt[LIMIT_FIT_PARAMETERS];
    slong row_count;
    channel *channels;
    slong channel_count;
    input_source *input_sources;
    slong input_source_count;
    /* The model with the fitted parameters as leaves; NULL where each trial must build the system.
     */
    compiled_model *compiled;
    bool by_sizes; /* starts are being found from magnitudes alone */

    fit_role roles[LIMIT_FIT_PARAMETERS];

    msd_estimate *estimates;
    double rms_residual, noise_ratio;
    bool converged, exact, patterned;
    bool cancelled; /* every trial then fails at once */
};

typedef struct {
    double values[LIMIT_FIT_PARAMETERS];
    double cost;                         /* the weighted mean square residual */
    double origin[LIMIT_FIT_PARAMETERS]; /* where its descent started */
    int agreed;                          /* how many starts ended as low */
    bool settled;
} candidate;

/* data.c: matches the columns, given a system at any values. */
msd_status fit_load(msd_fit *fit, const msd_system *system, msd_error *error);
void fit_unload(msd_fit *fit);

/* data.c: a new channel, and once its measurements are final, their spread. */
channel *fit_add_channel(msd_fit *fit, size_t output);
msd_status fit_finish_channels(msd_fit *fit, msd_error *error);
const char *fit_chosen_column(const msd_fit *fit, const char *name);

/* response.c: the same for a frequency response, and the weights that suit its noise. */
double complex fit_response_at(const msd_fit *fit, const fitted_response *r, slong row,
                               bool fitted);
msd_status fit_load_response(msd_fit *fit, const msd_system *system, msd_error *error);
bool fit_reweigh_response(msd_fit *fit, const candidate *best);

/* model.c: the model at given values. Only this one reports why it cannot be built. */
msd_status fit_system(msd_system **system, const msd_fit *fit, const double *values,
                      msd_error *error);

/* Starts are found with each loss factor as the damper that matches it at the highest peak. */
double fit_loss_frequency(const msd_fit *fit);

/* They are also found with approximants in place of a frequency response's delays. */
void fit_simplify(msd_model *model, const msd_fit *fit);
void fit_compile(msd_fit *fit, const msd_system *system);

/* The weighted residuals of the first `rows`, channel by channel. False if there are none. */
bool fit_residuals(double *residuals, msd_fit *fit, const double *values, slong rows);

/* The model's eigenvalues; none if it cannot be built. */
void fit_poles(root_estimates *poles, const msd_fit *fit, const double *values);
void fit_assign_roles(msd_fit *fit, const double *values);

/* descent.c: these improve a candidate on the first `rows`, and set its cost. */
void fit_solve_linear(candidate *c, msd_fit *fit, slong rows);
void fit_descend(candidate *c, msd_fit *fit, slong rows, bool thorough);

/* Levenberg and Marquardt's method on any residuals, in the parameters' own coordinates. */
typedef bool residual_rule(double *residuals, const double *values, void *data);
void descend_on(candidate *c, const msd_fit *fit, residual_rule *rule, void *data, slong count,
                bool thorough);

/* How far a parameter must move to matter as much as the data's own spread, roughly. */
double fit_natural_step(const msd_fit *fit, const double *values, slong k);

/* starts.c: for a linear model, up to `most` different candidates that fit the log's transform, the
 * best first. Returns how many. */
slong fit_find_starts(candidate *starts, slong most, msd_fit *fit, const candidate *given,
                      uint64_t *random);

/* between_rows.c: finds how the logged inputs are best drawn, and improves the fit with that. */
void fit_choose_between_rows(candidate *best, msd_fit *fit);

/* delay_starts.c: the same as the starts above, for frequency responses with delays. */
slong fit_find_delay_starts(candidate *starts, slong most, msd_fit *fit, const candidate *given,
                            uint64_t *random);

/* noise.c: the size of what is random from one sample to the next. */
double noise_level(const double *times, const double *values, slong count);

/* noise.c: how many times its own noise the worst channel's residual is. */
double fit_excess(msd_fit *fit, const candidate *c);

/* errors.c: fills in the estimates. The standard error is NaN where values are not determined. */
void fit_estimate(msd_fit *fit, const candidate *best, const double *residuals);

/* errors.c: whether any parameter is not determined at these values. */
bool fit_is_degenerate(msd_fit *fit, const double *values);

/* search.c: the best of many starts. */
void fit_search(candidate *best, msd_fit *fit);

/* judge.c: standard errors and the verdict. */
void fit_judge(msd_fit *fit, const candidate *best);

/* spectrum.c: up to `most` frequencies at which the samples are strongest, strongest first. */
slong spectrum_peaks(double *omega, slong most, const double *times, const double *values,
                     slong count);

#endif
