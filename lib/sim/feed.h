/* One input over time: a signal or a log, perhaps clamped. It is read as a run of smooth pieces. */
#ifndef SIM_FEED_H
#define SIM_FEED_H

#include "signal/program.h"

/* From {.limit = INFINITY}, it is zero throughout. */
typedef struct {
    const signal_text *signal; /* borrowed; may be NULL */
    program program;
    double *times, *values; /* of a log */
    slong count, cursor;
    bool hold;
    double limit;
    int clamp;           /* -1, 0 or 1 in the present piece */
    double clamped_from; /* NaN until the limit first acts */
} feed;

/* Clear it even after a failure. */
msd_status feed_init(feed *f, const input_drive *drive, bool hold, const msd_system *system,
                     size_t input, msd_error *error);
void feed_clear(feed *f);

/* Starts again from t = 0, with the parameters of `system`. */
msd_status feed_restart(feed *f, const msd_system *system, msd_error *error);

/* Enters the piece that holds the time `inside`. Times must not fall. */
void feed_enter(feed *f, double inside);

/* The first time at which the piece ends, if it does by `until`; otherwise infinity. */
double feed_piece_end(feed *f, double inside, double until);

/* The piece's value and its derivatives up to `order`, at a time in it or at either end. */
void feed_read(double *derivatives, const feed *f, double t, slong order);

#endif
