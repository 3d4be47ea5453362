/* Doubles as text, for rows by the million. */
#ifndef BASE_DIGITS_H
#define BASE_DIGITS_H

#include "base/text.h"

/* As "%.15g%c" would, but sooner. A tie goes away from zero; below 1e-13, where the scaling rounds,
 * a value within a thousandth of one may go either way. */
void text_add_15_digits(text *t, double value, char after);

#endif
