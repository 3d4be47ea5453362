/* How long a drive takes to show what it does, and how quickly it does it. */
#ifndef SIGNAL_TIMESCALE_H
#define SIGNAL_TIMESCALE_H

#include "signal/input_source.h"

typedef struct {
    double last_event; /* the latest time that the drive singles out; 0 if there is none */
    double span;       /* long enough to show it, however quickly the system settles */
} drive_extent;

/* Both leave the input source to be rewound. */
drive_extent input_source_extent(input_source *f);

/* A spacing of rows that shows the drive's shape up to `until`; infinite if any will do. */
double input_source_spacing(input_source *f, double until);

/* A time at which two switches are so close that rounding the time changes the gap by more than
 * `tolerance` of itself; NaN if there is none. */
double input_source_blurred_time(input_source *f, double tolerance);

#endif
