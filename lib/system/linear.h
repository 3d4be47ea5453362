/* Evaluates an expression that is linear in the signals, to a form. */
#ifndef SYSTEM_LINEAR_H
#define SYSTEM_LINEAR_H

#include "model/scalar.h"
#include "system/form.h"

/* Appends the terms of `e`. `named` holds, by name index, the form of each label's force and of
 * each named output that `e` uses. */
msd_status evaluate_linear(form *f, evaluator *ev, const form *named, const expr *e);

/* Tidies `f`, checking the limits as it adds. */
msd_status linear_collect(form *f, evaluator *ev, int offset);

#endif
