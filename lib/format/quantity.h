/* How reports and plots show units. */
#ifndef FORMAT_QUANTITY_H
#define FORMAT_QUANTITY_H

#include "model/definition.h"

typedef enum { IN_RADIANS, IN_HERTZ } frequency_unit;

double frequency_in(frequency_unit shown, double omega);
const char *frequency_unit_name(frequency_unit shown);

/* A heading for a column of them. */
const char *frequency_heading(frequency_unit shown);

/* The unit of an output, or of that per unit of an input, after a space; "" if it is not known. */
unit_name output_unit_suffix(const definition *d, size_t output);
unit_name gain_unit_suffix(const definition *d, slong input, size_t output);

/* "NAME (UNIT)", or only the name. The caller frees it. */
char *label_with_unit(const char *name, const char *unit_text);

#endif
