/* How long a drive takes to show what it does, and how quickly it does it. */
#ifndef SIGNAL_TIMESCALE_H
#define SIGNAL_TIMESCALE_H

#include "signal/feed.h"

typedef struct {
    double last_event; /* the latest time that the drive singles out; 0 if there is none */
    double span;       /* long enough to show it, however quickly the system settles */
} drive_extent;

/* Both leave the feed to be rewound. */
drive_extent feed_extent(feed *f);

/* A spacing of rows that shows the drive's shape up to `until`; infinite if any will do. */
double feed_spacing(feed *f, double until);

/* A time at which two switches are so close that rounding the time changes the gap by more than
 * `tolerance` of itself; NaN if there is none. */
double feed_blurred_time(feed *f, double tolerance);

#endif
