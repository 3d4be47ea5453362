/* Constants given outside the model's text. */
#ifndef MODEL_ASSIGN_H
#define MODEL_ASSIGN_H

#include "model/scalar.h"

/* The value of a constant expression such as "2*pi". `what` stands for the file in messages. */
msd_status constant_parse(fmpq_t value, bool *rounded, const char *typed, const char *what,
                          msd_error *error);

/* The same with the parameters, and any symbols, of an evaluator. */
msd_status constant_evaluate(ratfn *value, const evaluator *like, const char *typed,
                             const char *what);

/* An expression in t. Clear `src` even after a failure. */
msd_status signal_parse(const expr **e, source *src, const char *typed, msd_error *error);

#endif
