/* Constants and signals given outside the model's text. */
#ifndef MODEL_CONSTANT_H
#define MODEL_CONSTANT_H

#include "model/scalar.h"

/* The value of an expression with no names. */
msd_status constant_value(fmpq_t value, bool *rounded, const source *src, const expr *e,
                          msd_error *error);

/* The same from its text, such as "2*pi". `what` stands for the file in messages. */
msd_status constant_parse(fmpq_t value, bool *rounded, const char *typed, const char *what,
                          msd_error *error);

/* The same with the parameters, and any symbols, of an evaluator. If `in_unit` is not NULL, see
 * msd_model_evaluate_in. */
msd_status constant_evaluate(ratfn *value, const evaluator *like, const char *typed,
                             const char *what, const char *in_unit);

/* An expression in t. `files` may be NULL. Clear `src` even after a failure. */
msd_status signal_parse(const expr **e, source *src, file_store *files, const char *typed,
                        msd_error *error);

/* Checks its units, and holds them to those of an input, given by the index of its name. */
msd_status signal_check_units(const msd_model *model, const source *src, const expr *e, int input,
                              msd_error *error);

#endif
