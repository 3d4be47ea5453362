/* A transfer function as its graph of minors, one short definition for each, in the model's syntax.
 */
#ifndef ANALYSIS_TRANSFER_NESTED_H
#define ANALYSIS_TRANSFER_NESTED_H

#include "system/system.h"

typedef struct {
    char *name, *value;
} named_formula;

typedef struct {
    named_formula *definitions;
    slong count;
    char *ratio;
    text prefix;
    slong last_number;
} nested_form;

/* Names are numbered on from `last_number`. Clear it even after a failure. */
msd_status nested_init(nested_form *n, const msd_system *system, size_t input, size_t output,
                       slong last_number, msd_error *error);
void nested_clear(nested_form *n);

#endif
