/* Dates and times of day, as loggers write them. */
#ifndef MSD_BASE_CLOCK_H
#define MSD_BASE_CLOCK_H

#include <stdbool.h>

typedef struct {
    /* Days from a fixed date, if the day is written before the month and if after. They are the
     * same where the year comes first or the month is named, and NaN with no valid date. */
    double days[2];
    double seconds, fraction; /* into the day, in UTC if it names a zone */
    double cycle;             /* the seconds after which it starts again, unless it has a date */
} clock_time;

/* Whether the whole cell is one, such as 2024-3-9 7:05:01.25, 12:00:59,020, 59:07.5,
 * 09-Mar-2024 7:05:01 or 9/3/2024 7:05:01 PM. `time` may be NULL. */
bool cell_clock(const char *cell, clock_time *time);

/* The whole seconds from one to the next. One with no date that goes back by most of a day has
 * passed midnight. */
double clock_advance(const clock_time *before, const clock_time *now);

#endif
