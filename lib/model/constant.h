/* Constants and signals given outside the model's text. */
#ifndef MODEL_CONSTANT_H
#define MODEL_CONSTANT_H

#include "model/scalar.h"

/* The value of an expression with no names. */
msd_status constant_value(fmpq *value, bool *rounded, const source *src, const expr *e,
                          msd_error *error);

/* A constant as typed, such as "2*pi". `what` stands for the file in messages. Clear `src` even
 * after a failure. */
msd_status constant_parse(expr **e, source *src, const char *typed, const char *what,
                          msd_error *error);

/* Its value with the parameters, and any symbols, of an evaluator. Its units are not checked: see
 * quantity.h. */
msd_status constant_evaluate(ratfn *value, const evaluator *like, const char *typed,
                             const char *what);

/* An expression in t. The words impulse, step and ramp are those signals, and e^t is exp(t), unless
 * `words_are_names`. `files` may be NULL. Clear `src` even after a failure. */
msd_status signal_parse(expr **e, source *src, file_store *files, const char *typed,
                        bool words_are_names, msd_error *error);

/* Whether it uses one of those words, and the model has a parameter of that name. */
bool signal_words_are_names(const source *src, const definition *d);

/* What follows "road(" if the text starts so; otherwise NULL. */
const char *road_arguments(const char *typed);

#endif
