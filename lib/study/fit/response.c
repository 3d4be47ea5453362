/* Measured frequency responses as a fit's data. */
#include "analysis/response/response.h"
#include "base/number.h"
#include "log/responses.h"
#include "study/fit/fit.h"

#include <stdlib.h>

#define LEAST_GAIN 1e-9 /* of the largest; it bounds a row's weight */

double complex fit_response_at(const msd_fit *fit, const fitted_response *r, slong row, bool fitted)
{
    const channel *re = fit->channels + r->first_channel, *im = re + r->has_phase;
    return CMPLX((fitted ? re->fitted : re->measured)[row],
                 r->has_phase ? (fitted ? im->fitted : im->measured)[row] : 0);
}

/* Weights of size^-power, scaled so that the weighted data have a size of 1. */
static void weigh_rows(msd_fit *fit, const fitted_response *r, const double *sizes, double power)
{
    double squares = 0;
    for (slong i = 0; i < fit->row_count; i++) {
        r->row_weights[i] = pow(sizes[i], -power);
        squares += pow(r->row_weights[i] * cabs(fit_response_at(fit, r, i, false)), 2) /
                   (double)fit->row_count;
    }
    FOR_EACH (channel, ch, fit->channels + r->first_channel, 1 + r->has_phase) {
        ch->row_weights = r->row_weights;
        ch->spread = sqrt(squares / (1 + r->has_phase));
        ch->weight = 1 / ch->spread;
    }
}

/* A new array of the sizes of the fit, or of the data, none of which is zero. */
static double *sizes_of(const msd_fit *fit, const fitted_response *r, bool fitted)
{
    double *sizes = NEW(double, fit->row_count), largest = 0;
    for (slong i = 0; i < fit->row_count; i++)
        largest = fmax(largest, sizes[i] = cabs(fit_response_at(fit, r, i, fitted)));
    for (slong i = 0; i < fit->row_count; i++)
        sizes[i] = fmax(sizes[i], LEAST_GAIN * largest);
    return sizes;
}

typedef struct {
    msd_fit *fit;
    const msd_system *system;
    response_list logged;
    measured_response first;
    msd_error *error;
} matcher;

static void matcher_clear(matcher *m)
{
    response_list_clear(&m->logged);
    measured_response_clear(&m->first);
}

static msd_status add_response(matcher *m, size_t output, const logged_response *logged)
{
    msd_fit *fit = m->fit;
    const definition *d = fit->model->definition;
    const symbol *input = &d->symbols[d->inputs.names[fit->input]];
    response_request request = {quantity_need_of(d, d->outputs.names[output], "this column"),
                                .from = fit->from, .to = fit->until};
    request.ratio = request.output;
    request.ratio.has_dimension &= input->has_dimension;
    request.ratio.dimension = dimension_times(request.output.dimension, input->dimension, -1);
    request.ratio.counts = COUNTS_AS_WRITTEN;
    AUTO(measured_response) later = {0};
    measured_response *data = fit->response_count ? &later : &m->first;
    TRY(measured_response_init(data, &m->logged, logged, &request, fit->model, m->error));
    if (!share_frequencies(data, &m->first))
        return FAIL(
            m->error, MSD_INVALID,
            "the responses of '%s' and '%s' are at different frequencies; " HINT_CHOOSE("fit one"),
            msd_system_output_name(m->system, fit->responses->output),
            msd_system_output_name(m->system, output));
    *APPEND(fit->responses, fit->response_count) = (fitted_response){
        output, fit->channel_count, data->has_phase, .row_weights = NEW(double, data->count)};
    for (int part = 0; part <= data->has_phase; part++) {
        double *values = fit_add_channel(fit, output)->measured = NEW(double, data->count);
        for (slong i = 0; i < data->count; i++)
            values[i] = part ? cimag(data->values[i]) : creal(data->values[i]);
    }
    return MSD_OK;
}

/* The number that ends a name such as x3 or x[3]; otherwise 0. */
static slong trailing_number(const char *name)
{
    const char *digits = name + strcspn(name, "0123456789");
    char *end;
    const slong number = strtol(digits, &end, 10);
    return *end && strcmp(end, "]") != 0 ? 0 : number;
}

static msd_status find_response(const logged_response **found, matcher *m, const char *name,
                                bool by_node)
{
    const char *chosen = fit_chosen_column(m->fit, name),
               *input = msd_system_input_name(m->system, m->fit->input);
    slong column;
    *found = NULL;
    if (chosen) {
        TRY(log_chosen_column(&column, m->logged.log, chosen, m->error));
        *found = response_with_column(&m->logged, column);
        return *found ? MSD_OK
                      : FAIL(m->error, MSD_INVALID,
                             "column %ld is no magnitude, and no part of a complex response",
                             column + 1);
    }
    FOR_EACH (const logged_response, r, m->logged.items, m->logged.count) {
        if (!(by_node ? r->node && r->node == trailing_number(name) : response_is_named(r, name)) ||
            (*r->input && m->logged.count > 1 && strcmp(r->input, input) != 0))
            continue;
        if (*found)
            return FAIL(m->error, MSD_INVALID,
                        "'%s' has two responses for '%s'; " HINT_COLUMN("choose one"),
                        m->logged.log->file, name);
        *found = r;
    }
    return MSD_OK;
}

static bool is_wanted(const matcher *m, size_t output)
{
    return !m->fit->any_output_chosen || m->fit->output_chosen[output];
}

static msd_status add_named_responses(matcher *m, bool by_node)
{
    for (size_t k = 0; k < msd_system_output_count(m->system); k++) {
        const logged_response *r = NULL;
        if (is_wanted(m, k))
            TRY(find_response(&r, m, msd_system_output_name(m->system, k), by_node));
        if (r)
            TRY(add_response(m, k, r));
        if (r && by_node)
            model_warn(m->fit->model, NOWHERE,
                       "the record of node %ld is taken as the response of '%s'", r->node,
                       msd_system_output_name(m->system, k));
    }
    return MSD_OK;
}

/* A gain outranks an amplitude, which may be the drive's, and that a column that does not say. */
static int rank_of(const msd_log *log, const logged_response *r)
{
    if (r->columns[PART_REAL] != NO_COLUMN ||
        COLUMN_SAYS(log, r->columns[PART_MAGNITUDE], " gain", " db "))
        return 2;
    return !r->is_untold;
}

static msd_status add_only_response(matcher *m)
{
    const msd_log *log = m->logged.log;
    const logged_response *best = m->logged.items;
    size_t output = 0, wanted = 0;
    for (size_t k = 0; k < msd_system_output_count(m->system); k++)
        output = is_wanted(m, k) && wanted++ == 0 ? k : output;
    bool tied = false;
    FOR_EACH (const logged_response, r, m->logged.items + 1, m->logged.count - 1) {
        tied =
            rank_of(log, r) == rank_of(log, best) || (tied && rank_of(log, r) < rank_of(log, best));
        best = rank_of(log, r) > rank_of(log, best) ? r : best;
    }
    if (tied)
        return log_fail_missing(
            log, msd_system_output_name(m->system, output),
            best->is_untold ? "; head them real and imag, or magnitude (or gain_dB) and phase"
                            : "; " HINT_COLUMN("choose its first column"),
            m->error);
    if (wanted > 1)
        return FAIL(m->error, MSD_INVALID,
                    "the log could be the response of '%s' or of another output; " HINT_CHOOSE(
                        "choose one"),
                    msd_system_output_name(m->system, output));
    return add_response(m, output, best);
}

static msd_status check_all_found(const matcher *m)
{
    for (size_t k = 0; k < msd_system_output_count(m->system); k++) {
        bool found = false;
        FOR_EACH (const fitted_response, r, m->fit->responses, m->fit->response_count)
            found |= r->output == k;
        if (!found && m->fit->output_chosen[k])
            return log_fail_missing(m->logged.log, msd_system_output_name(m->system, k),
                                    "; " HINT_COLUMN("choose its first column"), m->error);
    }
    return MSD_OK;
}

msd_status fit_load_response(msd_fit *fit, const msd_system *system, msd_error *error)
{
    AUTO(matcher) m = {fit, system, .error = error};
    TRY(system_is_filtered(system) ? MSD_OK : system_require_linear(system, error));
    TRY(system_require_input(system, fit->input, error));
    TRY(response_list_init(&m.logged, fit->log, fit_chosen_column(fit, "t"), error));
    TRY(add_named_responses(&m, false));
    if (fit->response_count == 0 && m.logged.count > 1)
        TRY(add_named_responses(&m, true));
    if (fit->response_count == 0)
        TRY(add_only_response(&m));
    TRY(check_all_found(&m));
    if (fit->log->remark)
        log_warn(fit->log, fit->model);
    fit->row_count = m.first.count;
    fit->times = memory_copy(m.first.omega, (size_t)fit->row_count, sizeof *fit->times);
    TRY(fit_finish_channels(fit, error));
    FOR_EACH (const fitted_response, r, fit->responses, fit->response_count) {
        AUTO_FREE double *sizes = sizes_of(fit, r, false);
        if (!(*sizes > 0))
            return FAIL(error, MSD_INVALID,
                        "the response of '%s' is zero, so there is nothing to fit",
                        msd_system_output_name(system, r->output));
        weigh_rows(fit, r, sizes, 0.5);
    }
    return MSD_OK;
}

/* Noise may be the same everywhere, or grow with the response. The likeliest power is taken. Of
 * several responses, each then counts in inverse proportion to its noise. */
static bool reweigh(msd_fit *fit, const fitted_response *r)
{
    AUTO_FREE double *sizes = sizes_of(fit, r, true);
    double least = INFINITY, chosen = 0, noise = 0;
    for (int quarters = 0; quarters <= 4; quarters++) {
        double squares = 0, logs = 0;
        for (slong i = 0; i < fit->row_count; i++) {
            logs += quarters / 2. * log(sizes[i]) / (double)fit->row_count;
            squares +=
                pow(cabs(fit_response_at(fit, r, i, true) - fit_response_at(fit, r, i, false)), 2) *
                pow(sizes[i], -quarters / 2.);
        }
        if (log(squares) + logs < least) {
            least = log(squares) + logs;
            chosen = quarters / 4.;
            noise = sqrt(squares / (double)(fit->row_count * (1 + r->has_phase)));
        }
    }
    if (isfinite(least))
        weigh_rows(fit, r, sizes, chosen);
    FOR_EACH (channel, ch, fit->channels + r->first_channel,
              fit->response_count > 1 ? 1 + r->has_phase : 0)
        ch->weight = 1 / fmax(noise, LEAST_NOISE * ch->spread);
    return isfinite(least);
}

bool fit_reweigh_response(msd_fit *fit, const candidate *best)
{
    AUTO_FREE double *residuals = NEW(double, fit->row_count * fit->channel_count);
    bool made = fit_residuals(residuals, fit, best->values, fit->row_count);
    FOR_EACH (const fitted_response, r, fit->responses, made ? fit->response_count : 0)
        made &= reweigh(fit, r);
    return made;
}
