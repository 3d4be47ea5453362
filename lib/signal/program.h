/* Any signal, compiled for evaluation in doubles together with its derivatives. */
#ifndef SIGNAL_PROGRAM_H
#define SIGNAL_PROGRAM_H

#include "signal/drive.h"

enum { MOST_DERIVATIVES = 8 };

typedef struct instruction instruction;

/* step, sign and abs are switches. Their positions are latched, so that between two changes the
 * signal is smooth, and can be evaluated right up to either end. */
typedef struct {
    instruction *code;
    slong length, switch_count;
    double impulse; /* the weight of impulse(t) */
} program;

/* Clear it even after a failure. */
msd_status program_init(program *p, const signal_text *signal, const msd_system *system,
                        msd_error *error);
void program_clear(program *p);

bool program_is_constant(const program *p);

/* Whether any switch would move at time t. With `latch`, they do. */
bool program_switches(program *p, double t, bool latch);

/* Writes the value at t and its derivatives up to `order`. */
void program_run(double *derivatives, const program *p, double t, slong order);

#endif
