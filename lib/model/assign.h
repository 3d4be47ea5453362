/* Constants given outside the model's text. */
#ifndef MODEL_ASSIGN_H
#define MODEL_ASSIGN_H

#include "base/error.h"

/* The value of a constant expression such as "2*pi". `what` stands for the file in messages. */
msd_status constant_parse(fmpq_t value, bool *rounded, const char *typed, const char *what,
                          msd_error *error);

#endif
