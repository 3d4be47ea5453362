/* Numbers and formulas as JSON. */
#ifndef MSD_FORMAT_REPORT_JSON_H
#define MSD_FORMAT_REPORT_JSON_H

#include "algebra/formula.h"

#include <jansson.h>

/* As json_dumpf, but with no more digits than a number needs. False if a write fails. */
bool json_write(FILE *stream, const json_t *value, size_t flags);

/* null unless it is finite. */
json_t *json_number(double value);
json_t *json_numbers(const double *values, size_t count, size_t stride);

/* In the model's syntax; null for NULL. A matrix is a list of rows. */
json_t *json_formula(const math *m);
json_t *json_formulas(const math *const *entries, slong count);
json_t *json_matrix(const math *const *entries, slong rows, slong columns);

/* Takes over the text. */
json_t *json_from_text(text *t);

#endif
