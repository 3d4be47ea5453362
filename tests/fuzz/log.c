/* The log readers, and the reading of a column as an input. Stepping is left to the signal target,
 * since it would take nearly all the time. */
#include "fuzz.h"

#include <stdio.h>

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
    }
    if (stream)
        (void)fclose(stream);
    msd_log_free(log);
    free(contents);
    return 0;
}
