/* The signal parser, and both uses of a signal: in closed form and in time stepping. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *signal = as_string(data, size);
    msd_error error;
    msd_drive *drive = msd_drive_new();
    if (succeeds(msd_drive_add_signal(drive, NULL, signal, &error), &error)) {
        msd_system *system = one_mass();
        msd_response *response;
        succeeds(msd_response_new(&response, system, drive, 0, MSD_FROM_INIT, &error), &error);
        msd_response_free(response);
        simulate(system, drive, 2);
        msd_system_free(system);
    }
    msd_drive_free(drive);
    free(signal);
    return 0;
}
