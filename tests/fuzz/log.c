/* The log reader, and the reading of its columns as an input. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *contents = as_string(data, size);
    msd_error error;
    msd_log *log;
    if (succeeds(msd_log_parse(&log, contents, "fuzz", &error), &error)) {
        msd_system *system = one_mass();
        msd_drive *drive = msd_drive_new();
        msd_drive_add_log(drive, NULL, log, NULL);
        simulate(system, drive);
        msd_drive_free(drive);
        msd_system_free(system);
    }
    msd_log_free(log);
    free(contents);
    return 0;
}
