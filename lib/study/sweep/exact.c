/* One point of a sweep, by the same calls that the other tools make. */
#include "analysis/frequency/frequency.h"
#include "study/sweep/sweep.h"

#include <math.h>

void result_add_pole(point_result *result, double re, double im)
{
    measured_add_pole(&result->values, re, im);
    if (result->pole_count < TRACED_POLES) {
        result->poles[2 * result->pole_count] = re;
        result->poles[2 * result->pole_count++ + 1] = im;
    }
}

static msd_status measure_poles(point_result *result, const msd_system *system, msd_error *error)
{
    msd_poles *poles;
    TRY(msd_poles_new(&poles, system, error));
    result->values.verdict = msd_poles_verdict(poles);
    for (size_t i = 0; i < msd_poles_count(poles); i++)
        result_add_pole(result, msd_poles_get(poles, i)->re, msd_poles_get(poles, i)->im);
    msd_poles_free(poles);
    return MSD_OK;
}

static msd_status measure_gains(point_result *result, const msd_sweep *sweep,
                                const msd_system *system, msd_error *error)
{
    msd_transfer *transfer;
    msd_frequency *frequency = NULL;
    TRY(msd_transfer_new(&transfer, system, sweep->input, sweep->output, error));
    fmpz_poly_t num, den;
    fmpz_poly_init(num);
    fmpz_poly_init(den);
    transfer_dense(num, den, &transfer->value);
    result->values.dc_gain = dc_gain(num, den);
    msd_status status = MSD_OK;
    if (sweep_wants(sweep, FROM_FREQUENCY))
        status = msd_frequency_new(&frequency, transfer, false, error);
    if (frequency)
        result->values.peak_gain = frequency->gains.peak_gain;
    msd_frequency_free(frequency);
    msd_transfer_free(transfer);
    fmpz_poly_clear(num);
    fmpz_poly_clear(den);
    return status;
}

static void keep_warning(const msd_error *warning, void *kept)
{
    *(msd_error *)kept = *warning;
    ((msd_error *)kept)->status = MSD_LIMIT;
}

static msd_status measure_response(point_result *result, const msd_sweep *sweep, msd_system *system,
                                   msd_error *error)
{
    msd_response *response;
    const msd_metrics *metrics;
    TRY(msd_system_input_count(system)
            ? msd_response_new_step(&response, system, sweep->input, sweep->output, sweep->start,
                                    error)
            : msd_response_new(&response, system, NULL, sweep->output, sweep->start, error));
    /* Metrics that are given up on make this a failed point. */
    msd_error trouble = {MSD_OK};
    msd_model_on_warning(system->model, keep_warning, &trouble);
    msd_status status = msd_response_metrics(&metrics, response, sweep->band, error);
    msd_model_on_warning(system->model, NULL, NULL);
    if (!status)
        result->values.step = *metrics;
    msd_response_free(response);
    if (trouble.status && error)
        *error = trouble;
    return status ? status : trouble.status;
}

/* Inputs and outputs are chosen by number, so their lists must not change with the loops. */
static msd_status check_pair_stays(const definition *d, const msd_sweep *sweep, msd_error *error)
{
    const definition *old = sweep->model->definition;
    const bool paired = sweep_wants(sweep, FROM_STEP) || sweep_wants(sweep, FROM_DC_GAIN) ||
                        sweep_wants(sweep, FROM_FREQUENCY);
    if (!paired || (d->inputs.count == old->inputs.count && d->outputs.count == old->outputs.count))
        return MSD_OK;
    return FAIL(error, MSD_INVALID,
                "the loops give other inputs or outputs here; name one, as in: output x[n]");
}

msd_status sweep_point_exactly(point_result *result, const msd_sweep *sweep, const fmpq *values,
                               msd_error *error)
{
    bool response = sweep_wants(sweep, FROM_STEP);
    msd_model *model = model_copy(sweep->model, true);
    bool reshapes = false;
    for (slong k = 0; k < sweep->axis_count; k++) {
        const axis *a = &sweep->axes[k];
        model_override(model, a->name, OVERRIDE_PARAMETER, values + k, a->rounded);
        reshapes |= model->definition->symbols[a->name].shapes_model;
    }
    msd_system *system = NULL;
    system_request request = {.binding.mode = BIND_NUMBERS, .without_init = !response};
    msd_status status = reshapes ? model_redefine(model, model_additions(model), error) : MSD_OK;
    if (!status && reshapes)
        status = check_pair_stays(model->definition, sweep, error);
    if (!status)
        status = system_build(&system, model, &request, error);
    msd_model_free(model);
    if (!status && (sweep->trace_poles || sweep_wants(sweep, FROM_POLES)))
        status = measure_poles(result, system, error);
    if (!status && (sweep_wants(sweep, FROM_DC_GAIN) || sweep_wants(sweep, FROM_FREQUENCY)))
        status = measure_gains(result, sweep, system, error);
    if (!status && response)
        status = measure_response(result, sweep, system, error);
    msd_system_free(system);
    return status;
}
