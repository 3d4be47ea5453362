/* One input over time: a signal or a log, perhaps clamped. It can be sampled, or followed as a run
 * of polynomial pieces that end at its switches and leave out nothing between them. */
#ifndef MSD_SIGNAL_INPUT_SOURCE_H
#define MSD_SIGNAL_INPUT_SOURCE_H

#include "base/tolerances.h"
#include "compiled/bound.h"
#include "signal/signal_program.h"

enum { PIECE_DEGREE = BOUND_ORDER - 1 };

/* The error allowed in a run, as a share of its motion, unless the user sets another. */
#define DEFAULT_TOLERANCE 1e-9

/* A few roundings of a double: no piece can be asked for more. */
#define FINEST_PIECE_TOLERANCE 1e-15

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
    bool in_gravities; /* it was given in g */
    double limit;
    double clamped_from; /* NaN until the limit first acts */

    signal_program program;
    impulse *impulses; /* by rising time */
    slong impulse_count, impulses_given;

    drive_piece piece;
    double horizon, tolerance;
    double reach, size; /* the length to try next, and the largest value so far */
    double pieces_cut;  /* not counting those that end at a row of a log */
} input_source;

/* Clear it even after a failure. */
msd_status input_source_init(input_source *f, const input_drive *drive, bool hold,
                             const msd_system *system, slong driver, msd_error *error);
void input_source_clear(input_source *f);

/* One for each of a system's drivers; `drive` may be NULL. Free them even after a failure. */
msd_status input_sources_new(input_source **sources, slong *count, const msd_drive *drive,
                             const msd_system *system, msd_error *error);
void input_sources_free(input_source *sources, slong count);

/* Starts again from t = 0, with other values of the parameters. */
msd_status input_source_restart(input_source *f, const bound_model *values, msd_error *error);

/* Whether it is made of polynomials and sines of t alone, which hide nothing between samples. */
bool input_source_is_waves(const input_source *f);

/* The highest degree that a piece can have. */
slong input_source_degree(const input_source *f);

/* Sets the switches and the log's row as they are at a time. Times must not fall. */
void input_source_latch(input_source *f, double t);

/* The value and its derivatives up to `order`, with the switches as they stand. */
void input_source_read(double *derivatives, input_source *f, double t, slong order);

/* The total weight of the impulses up to a time that were not given before. */
double input_source_take_impulses(input_source *f, double t);

/* When the next row of the log comes; infinity if there is none. */
double input_source_next_row(const input_source *f);

/* For pieces.c: these enter the log's row at t, and note whether the limit acts from t. */
void input_source_seek(input_source *f, double t);
void input_source_note_clamp(input_source *f, double t);

/* pieces.c: goes back to before the first piece, of a run that lasts about `horizon`. Each will be
 * right to `tolerance` of the signal's size. */
void input_source_rewind(input_source *f, double horizon, double tolerance);
void input_source_next_piece(input_source *f);

/* A piece's value and derivatives up to `order`, at an offset from its start. */
void piece_read(double *derivatives, const drive_piece *p, slong degree, double offset,
                slong order);

/* A jump that is at a row's time to within rounding counts as at it. */
static inline double just_after(double t)
{
    return t * (1 + SUM_ROUNDING);
}

#endif
