/* The public face of a fit, and the order of its stages. */
#include "study/fit/fit.h"

#include "base/number.h"
#include "base/scope.h"
#include "log/responses.h"

#include <math.h>

/* A log with no usable times is the first thing to mend, since no value would help. */
static msd_status require_values(const msd_fit *fit, msd_error *error)
{
    const msd_status status = model_require_values(fit->model, &fit->parameters, true, error);
    if (status && !fit->of_frequency) {
        double *times;
        slong column;
        TRY(log_times(&times, &column, fit->log, NULL, fit->model, error));
        memory_free(times);
    }
    return status;
}

msd_status msd_fit_new(msd_fit **fit, const msd_model *model, const msd_log *log,
                       const msd_drive *drive, const char *parameters, msd_error *error)
{
    msd_fit *f = NEW(msd_fit, 1);
    *f = (msd_fit){
        model_copy(model, false), log_share(log),
        drive_copy(drive),        .seed = 1,
        .until = INFINITY,        .of_frequency = log_seems_of_frequency(log),
        .noise_ratio = NAN,       .output_chosen = NEW(bool, model->definition->outputs.count),
        .rms_residual = NAN};
    const name_list *list = &f->parameters;
    msd_status status = model_take_derivatives(f->model, drive, error);
    model = f->model;
    if (!status)
        status = model_find_parameters(&f->parameters, model, parameters, error);
    if (!status && list->count == 0)
        status = FAIL(error, MSD_INVALID, "name at least one parameter to fit");
    if (!status && list->count > LIMIT_FIT_PARAMETERS)
        status = FAIL(error, MSD_LIMIT, "a fit is past the limit of %d parameters",
                      LIMIT_FIT_PARAMETERS);
    for (slong k = 0; k < list->count && !status; k++)
        if (model->definition->symbols[list->names[k]].shapes_model)
            status = definition_fail_shape(model->definition, list->names[k], error);
    for (slong k = 0; k < list->count && !status; k++)
        for (slong j = 0; j < k; j++)
            if (list->names[j] == list->names[k])
                status = FAIL(error, MSD_INVALID, "'%s' is listed twice",
                              name_of(model->definition, list->names[k]));
    if (!status)
        status = require_values(f, error);
    if (status)
        msd_fit_free(f);
    *fit = status ? NULL : f;
    return status;
}

void msd_fit_free(msd_fit *fit)
{
    if (!fit)
        return;
    fit_unload(fit);
    for (slong i = 0; i < fit->choice_count; i++) {
        FREE_ALL(fit->choices[i].name, fit->choices[i].column);
    }
    FREE_ALL(fit->choices, fit->output_chosen, fit->parameters.names);
    msd_drive_free(fit->drive);
    msd_log_free(fit->log);
    msd_model_free(fit->model);
    memory_free(fit);
}

msd_status msd_fit_set_column(msd_fit *fit, const char *name, const char *column, msd_error *error)
{
    const definition *d = fit->model->definition;
    size_t index;
    slong found;
    if (find_listed(&index, d, &d->inputs, name, "input", NULL) == MSD_OK) {
        name = listed_name(d, &d->inputs, index);
    } else if (strcmp(name, "t") != 0) {
        TRY(find_listed(&index, d, &d->outputs, name, "input or output", error));
        name = listed_name(d, &d->outputs, index);
    }
    TRY(log_chosen_column(&found, fit->log, column, error));
    *APPEND(fit->choices, fit->choice_count) =
        (column_choice){string_copy(name), string_copy(column)};
    return MSD_OK;
}

msd_status msd_fit_use_output(msd_fit *fit, const char *output, msd_error *error)
{
    const definition *d = fit->model->definition;
    size_t index;
    TRY(find_listed(&index, d, &d->outputs, output, "output", error));
    fit->output_chosen[index] = fit->any_output_chosen = true;
    return MSD_OK;
}

msd_status msd_fit_set_window(msd_fit *fit, double from, double until, msd_error *error)
{
    if (!(from >= 0 && from < until))
        return FAIL(error, MSD_INVALID,
                    "the part to fit must start at 0 or later, and before its end; times count "
                    "from the log's first row");
    fit->from = from;
    fit->until = until;
    return MSD_OK;
}

void msd_fit_take_as_frequency(msd_fit *fit)
{
    fit->of_frequency = true;
}

bool msd_fit_is_of_frequency(const msd_fit *fit)
{
    return fit->of_frequency;
}

msd_status msd_fit_use_input(msd_fit *fit, const char *input, msd_error *error)
{
    const definition *d = fit->model->definition;
    int order;
    TRY(find_primed_input(&fit->input, &order, d, input, error));
    return order ? FAIL(error, MSD_INVALID, "the model has no input '%s'", input) : MSD_OK;
}

double msd_fit_noise_ratio(const msd_fit *fit)
{
    return fit->noise_ratio;
}

void msd_fit_set_seed(msd_fit *fit, unsigned long seed)
{
    fit->seed = seed;
}

/* The model's own values where it has them, and otherwise unremarkable ones near 1. */
static void first_guess(double *values, const msd_fit *fit)
{
    AUTO(binding) b;
    bool bound =
        !binding_init(&b, fit->model, &(binding_request){.mode = BIND_SYMBOLS}, true, NULL);
    for (slong k = 0; k < fit->parameters.count; k++) {
        const parameter_value *own = &b.values[fit->parameters.names[k]];
        values[k] = bound && own->known ? rational_to_double(own->number) : 0;
        if (!isnormal(values[k]))
            values[k] = 1 + 0.0625 * (double)k;
    }
}

/* Builds the system once aloud, for its warnings and its errors. */
static msd_status prepare(candidate *start, msd_fit *fit, msd_error *error)
{
    first_guess(start->values, fit);
    AUTO_RELEASE(msd_model) *model = model_copy(fit->model, false);
    AUTO_RELEASE(msd_system) *system = NULL;
    msd_status status = MSD_OK;
    for (slong k = 0; k < fit->parameters.count && !status; k++)
        status = msd_model_set_value(model, name_of(model->definition, fit->parameters.names[k]),
                                     start->values[k], error);
    if (!status)
        status = msd_system_new(&system, model, error);
    if (!status) {
        fit->exact = !system->rounded;
        fit->linear = msd_system_is_linear(system);
        status = fit->of_frequency ? fit_load_response(fit, system, error)
                                   : system_refuse_loss(system, error);
    }
    if (!status && !fit->of_frequency)
        status = fit_load(fit, system, error);
    if (!status)
        fit_compile(fit, system);
    return status;
}

/* Each output should count in inverse proportion to its noise, which the residuals reveal. */
static void reweigh(candidate *best, msd_fit *fit)
{
    const slong rows = fit->row_count;
    AUTO_FREE double *residuals = NEW(double, rows * fit->channel_count);
    for (int round = 0; round < 3 && fit_residuals(residuals, fit, best->values, rows); round++) {
        for (slong c = 0; c < fit->channel_count; c++) {
            channel *ch = &fit->channels[c];
            double squares = 0;
            for (slong i = 0; i < rows; i++)
                squares += residuals[c * rows + i] * residuals[c * rows + i];
            ch->weight =
                1 / fmax(sqrt(squares / (double)rows) / ch->weight, LEAST_NOISE * ch->spread);
        }
        fit_descend(best, fit, rows, true);
    }
}

msd_status msd_fit_solve(msd_fit *fit, msd_error *error)
{
    fit_unload(fit);
    fit->cancelled = false;
    candidate best = {0};
    msd_status status = prepare(&best, fit, error);
    if (!status) {
        memory_check_room_for_blas();
        fit_assign_roles(fit, best.values);
        fit_search(&best, fit);
        if (!isfinite(best.cost) && !fit->cancelled)
            status = FAIL(error, MSD_INVALID,
                          "the model could not be simulated over the log at any values tried; "
                          "check it with msd-sim");
    }
    if (status) {
        fit_unload(fit);
        return status;
    }
    if (!fit->of_frequency && !fit->cancelled)
        fit_choose_between_rows(&best, fit);
    if (fit->channel_count > 1 && !fit->of_frequency && !fit->cancelled)
        reweigh(&best, fit);
    for (int round = 0;
         round < 3 && fit->of_frequency && !fit->cancelled && fit_reweigh_response(fit, &best);
         round++)
        fit_descend(&best, fit, fit->row_count, true);
    if (fit->cancelled) {
        fit_unload(fit);
        return FAIL(error, MSD_CANCELLED, "the job was cancelled");
    }
    /* What is left is short, and a trial that failed in it would be taken for a finding. */
    progress_monitor *progress = fit->model->progress;
    fit->model->progress = NULL;
    fit_judge(fit, &best);
    fit->model->progress = progress;
    return MSD_OK;
}

bool msd_fit_converged(const msd_fit *fit)
{
    return fit->converged;
}

size_t msd_fit_count(const msd_fit *fit)
{
    return fit->estimates ? (size_t)fit->parameters.count : 0;
}

const msd_estimate *msd_fit_get(const msd_fit *fit, size_t index)
{
    return index < msd_fit_count(fit) ? &fit->estimates[index] : NULL;
}

double msd_fit_rms_residual(const msd_fit *fit)
{
    return fit->rms_residual;
}
