/* Evaluates an expression that is linear in the signals, to a form. */
#ifndef SYSTEM_LINEAR_H
#define SYSTEM_LINEAR_H

#include "system/system.h"

typedef struct {
    msd_system *system;
    const definition *d;
    evaluator ev;
    form *named; /* by name index: each label's force, and each named output so far */
} assembler;

/* Appends the terms of `e`. */
msd_status evaluate_linear(form *f, assembler *a, const expr *e);

/* hidden.c: the hidden driver for a known function of t. */
msd_status hidden_load(slong *driver, assembler *a, const expr *load);

/* hidden.c: multiplies `f` by a constant that holds exp(-T*s), or divides by it if it is inverted.
 */
msd_status hidden_delay(form *f, assembler *a, const expr *factor);

/* Tidies `f`, checking the limits as it adds. */
msd_status linear_collect(form *f, evaluator *ev, int offset);

#endif
