/* The log readers, and the reading of a column as an input. Stepping is left to the signal target,
 * since it would take nearly all the time. */
#include "fuzz.h"

#include <stdio.h>

/* A band with no rows in it makes a modal test read its columns, and then stop. */
static void read_as_frequencies(const msd_log *log)
{
    msd_error error;
    msd_model *model;
    msd_spectrum *spectrum;
    msd_modal_test *test;
    if (!succeeds(msd_model_parse(&model, "mass 1 at x", "fuzz", &error), &error))
        return;
    if (succeeds(msd_spectrum_new_table(&spectrum, log, model, &error), &error))
        msd_spectrum_free(spectrum);
    if (succeeds(msd_modal_test_new(&test, log, 1, NULL, 0, 1, 1.5, model, &error), &error))
        msd_modal_test_free(test);
    msd_model_free(model);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static msd_system *system;
    if (!system)
        system = one_mass();
    char *contents = as_string(data, size);
    FILE *stream = fmemopen(contents, size, "r");
    msd_error error;
    msd_log *log = NULL;
    const double step = size % 4 ? 0 : 0.5;
    if (stream &&
        succeeds(msd_log_read_stream(&log, stream, "fuzz", &(msd_log_times){.step = step}, &error),
                 &error)) {
        msd_drive *drive = msd_drive_new();
        msd_drive_add_log(drive, NULL, log, size % 3 ? NULL : "2");
        simulate(system, drive, 0);
        msd_drive_free(drive);
        read_as_frequencies(log);
    }
    if (stream)
        (void)fclose(stream);
    msd_log_free(log);
    free(contents);
    return 0;
}
