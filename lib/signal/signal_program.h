/* An expression as a list of simple operations, each on earlier results. One program gives values,
 * Taylor series, and bounds on both over an interval of time.
 *
 * step() is the only operation that is not smooth. Its position is latched, so that between two
 * switches the expression is smooth, and can be evaluated right up to either end. */
#ifndef MSD_SIGNAL_SIGNAL_PROGRAM_H
#define MSD_SIGNAL_SIGNAL_PROGRAM_H

#include "log/lookup.h"
#include "signal/drive.h"
#include "signal/interval.h"

enum { SIGNAL_ORDER = 15, NOT_POLYNOMIAL = 1000 };

typedef enum {
    OP_CONSTANT, /* `value` */
    OP_LINE,     /* value + slope (t - origin): the time, or a stretch of a log */
    OP_IMPULSE,  /* `value`, which is 0 except while the impulse is weighed */
    OP_STEP,     /* `value`, latched from the sign of a */
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_POWER, /* a^value, whose derivative by a is b */
    OP_CALL   /* function(a), whose derivative by a is b */
} operation;

typedef struct {
    operation op;
    int function;
    slong a, b;
    slong degree; /* in t between switches, or NOT_POLYNOMIAL */
    bool timed;   /* it is one straight line in t, with no switch or log in it */
    double value, slope, origin;
    int offset; /* in the source */
} instruction;

/* A table in t: an OP_LINE that follows its rows. It is zero before the first. */
typedef struct {
    lookup rows;
    slong at, cursor;
} track;

/* Start from {0}. */
typedef struct {
    track *tracks;
    slong track_count;
    instruction *code;
    slong length, switch_count;
} signal_program;

void signal_program_clear(signal_program *tp);

/* These append, and give the index of the result. */
slong signal_program_push(signal_program *tp, operation op, slong a, slong b);
slong signal_program_constant(signal_program *tp, double value);
slong signal_program_time(signal_program *tp);
msd_status signal_program_compile(slong *result, signal_program *tp, const signal_text *signal,
                                  const msd_system *system, msd_error *error);

/* Taylor coefficients in t, which for an interval of time bound those at every point of it. */
typedef struct {
    interval c[SIGNAL_ORDER + 1];
} series;

/* series.c: fills in results `first` up to `end`, given the earlier ones. The array has one item
 * for each instruction, and starts as zero. */
void signal_program_expand(series *results, const signal_program *tp, slong first, slong end,
                           interval t, slong order);

#endif
