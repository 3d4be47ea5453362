/* Times a step response from a model's text to samples in an array, and prints the seconds taken
 * and the sample a tenth of the way along.
 *
 * usage: sample MODEL COUNT */
#include <msd/msd.h>
#include <stdlib.h>
#include <time.h>

static double now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

static msd_status sample(double *values, size_t count, const char *path, msd_error *error)
{
    msd_model *model = NULL;
    msd_system *system = NULL;
    msd_response *response = NULL;
    msd_status status = msd_model_read(&model, path, error);
    if (!status)
        status = msd_system_new(&system, model, error);
    if (!status)
        status = msd_response_new_step(&response, system, 0, 0, MSD_FROM_INIT, error);
    if (!status)
        status = msd_response_sample(values, response, 50, count, 0, count, error);
    msd_response_free(response);
    msd_system_free(system);
    msd_model_free(model);
    return status;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    size_t count = strtoul(argv[2], NULL, 10);
    double *values = calloc(count, sizeof *values), seconds[2];
    msd_error error = {.message = "no memory"};
    /* The first run also pays for the array's pages. */
    for (int run = 0; run < 2; run++) {
        double start = now();
        if (!values || sample(values, count, argv[1], &error)) {
            (void)fprintf(stderr, "%s\n", error.message);
            free(values);
            return 1;
        }
        seconds[run] = now() - start;
    }
    printf("{\"answer\": %.17g, \"seconds\": %g, \"first\": %g}\n", values[count / 10], seconds[1],
           seconds[0]);
    free(values);
    return 0;
}
