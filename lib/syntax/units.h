/* The table of units, whose factors are exact. */
#ifndef SYNTAX_UNITS_H
#define SYNTAX_UNITS_H

#include "syntax/dimension.h"

/* In SI it is `factor` times a power of pi. */
typedef struct {
    fmpq_t factor;
    int pi_power;
    dimension of;
} exact_unit;

/* It starts as 1. */
void unit_init(exact_unit *u);
void unit_clear(exact_unit *u);
void unit_times(exact_unit *u, const exact_unit *v, int power);
double unit_size(const exact_unit *u);

/* Multiplies by a word such as "kN" or "Nm", with `power` on its last part and `sign` on the
 * whole. With `cycles`, a hertz is 2 pi rad/s. False if it is no unit. */
bool unit_times_word(exact_unit *u, const char *word, int power, int sign, bool cycles);

#endif
