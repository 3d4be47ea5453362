/* From a model to its transfer function, its poles and its step response.
 *
 *     cc tour.c $(pkg-config --cflags --libs msd) -o tour */
#include <msd/msd.h>
#include <stdio.h>

static const char MODEL[] = "param m = 1, b = 1, k = 20\n"
                            "input f\n"
                            "m*x'' + b*x' + k*x = f\n";

static msd_status show_transfer_function(const msd_model *model, msd_error *error)
{
    msd_system *symbolic = NULL;
    msd_transfer *transfer = NULL;
    msd_status status = msd_system_new_symbolic(&symbolic, model, NULL, error);
    if (status == MSD_OK)
        status = msd_transfer_new(&transfer, symbolic, 0, 0, error);
    if (status == MSD_OK) {
        char *formula = msd_transfer_formula(transfer);
        printf("X/F = %s\n", formula);
        msd_string_free(formula);
    }
    msd_transfer_free(transfer);
    msd_system_free(symbolic);
    return status;
}

static msd_status show_poles(const msd_system *system, msd_error *error)
{
    msd_poles *poles;
    msd_status status = msd_poles_new(&poles, system, error);
    if (status != MSD_OK)
        return status;
    printf("%s: %s\n", msd_verdict_name(msd_poles_verdict(poles)), msd_poles_reason(poles));
    for (size_t i = 0; i < msd_poles_count(poles); i++)
        printf("pole %g %+gi\n", msd_poles_get(poles, i)->re, msd_poles_get(poles, i)->im);
    msd_poles_free(poles);
    return MSD_OK;
}

static msd_status show_response(const msd_system *system, msd_error *error)
{
    msd_response *response = NULL;
    const msd_metrics *metrics = NULL;
    msd_status status = msd_response_new_step(&response, system, 0, 0, MSD_FROM_INIT, error);
    if (status == MSD_OK)
        status = msd_response_metrics(&metrics, response, 2, error);
    if (status == MSD_OK) {
        printf("x(1) = %.9g\n", msd_response_at(response, 1));
        printf("overshoot %.9g%% at t = %.9g\n", metrics->overshoot, metrics->peak_time);
    }
    msd_response_free(response);
    return status;
}

int main(void)
{
    msd_error error;
    msd_model *model = NULL;
    msd_system *system = NULL;
    int failed = msd_model_parse(&model, MODEL, "tour", &error) ||
                 show_transfer_function(model, &error) || msd_system_new(&system, model, &error) ||
                 show_poles(system, &error) || show_response(system, &error);
    if (failed)
        (void)fprintf(stderr, "%s\n", error.message);
    msd_system_free(system);
    msd_model_free(model);
    return failed;
}
