/* One input over time: a signal or a log, perhaps clamped. It can be sampled, or followed as a run
 * of polynomial pieces that end at its switches and leave out nothing between them. */
#ifndef SIGNAL_FEED_H
#define SIGNAL_FEED_H

#include "signal/tape.h"

enum { PIECE_DEGREE = TAPE_ORDER - 1 };

typedef struct {
    double time, weight;
} impulse;

typedef struct {
    double from, to;
    double c[PIECE_DEGREE + 1]; /* Taylor coefficients at `from` */
    bool abrupt;                /* it starts with a switch, an impulse or a row of a log */
    bool broken;                /* the signal has no finite value, or no integral, here */
} drive_piece;

typedef struct {
    signal_text signal; /* borrowed */
    slong driver;
    double delay;
    double *times, *values; /* of a log */
    slong count, cursor;
    bool hold;
    double limit;
    double clamped_from; /* NaN until the limit first acts */

    tape tape;               /* a log is its first instruction */
    slong result, within[2]; /* the value, and the switches that are on inside the limit */
    series *at, *over;       /* results at a time, and over an interval */
    impulse *impulses;       /* by rising time */
    slong impulse_count, impulses_given;

    drive_piece piece;
    double horizon, tolerance;
    double reach, size; /* the length to try next, and the largest value so far */
    double pieces_cut;  /* not counting those that end at a row of a log */
} feed;

/* Clear it even after a failure. */
msd_status feed_init(feed *f, const input_drive *drive, bool hold, const msd_system *system,
                     slong driver, msd_error *error);
void feed_clear(feed *f);

/* Starts again from t = 0, with the parameters of `system`. */
msd_status feed_restart(feed *f, const msd_system *system, msd_error *error);

/* Whether it is made of polynomials and sines of t alone, which hide nothing between samples. */
bool feed_is_waves(const feed *f);

/* The highest degree that a piece can have. */
slong feed_degree(const feed *f);

/* Sets the switches and the log's row as they are at a time. Times must not fall. */
void feed_latch(feed *f, double t);

/* The value and its derivatives up to `order`, with the switches as they stand. */
void feed_read(double *derivatives, feed *f, double t, slong order);

/* The total weight of the impulses up to a time that were not given before. */
double feed_take_impulses(feed *f, double t);

/* Where a `timed` instruction passes through zero, and its slope. */
double feed_zero_of(double *slope, feed *f, slong at);

/* When the next row of the log comes; infinity if there is none. */
double feed_next_row(const feed *f);

/* For pieces.c: these enter the log's row at t, and note whether the limit acts from t. */
void feed_seek(feed *f, double t);
void feed_note_clamp(feed *f, double t);

/* pieces.c: goes back to before the first piece, of a run that lasts about `horizon`. Each will be
 * right to `tolerance` of the signal's size. */
void feed_rewind(feed *f, double horizon, double tolerance);
void feed_next_piece(feed *f);

/* A piece's value and derivatives up to `order`, at an offset from its start. */
void piece_read(double *derivatives, const drive_piece *p, slong degree, double offset,
                slong order);

/* A jump that is at a row's time to within rounding counts as at it. */
static inline double just_after(double t)
{
    return t * (1 + 1e-14);
}

#endif
