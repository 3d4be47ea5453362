/* All that drives a system, in closed form, sorted into parts by when each starts. */
#ifndef SIGNAL_EXCITATION_H
#define SIGNAL_EXCITATION_H

#include "signal/waveform.h"

typedef struct {
    waveform *waveforms; /* one for each of the system's drivers */
    slong driver_count;
    ratfn *delays; /* of the parts: zero, then the rest, rising if they are numbers */
    slong delay_count;
    slong only_input; /* -1 if none or several are driven */
    char *caption;    /* what drives it, for people; empty for a free response */
    bool rounded;
} excitation;

/* `drive` may be NULL. Clear it even after a failure. */
msd_status excitation_init(excitation *x, const msd_system *system, const msd_drive *drive,
                           msd_error *error);
void excitation_clear(excitation *x);

/* Appends each driver's transform in one part. */
msd_status excitation_drivers(form *drivers, const excitation *x, slong part, msd_error *error);

#endif
