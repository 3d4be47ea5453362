/* Formulas and words as LaTeX. */
#ifndef MSD_FORMAT_DOCUMENT_LATEX_H
#define MSD_FORMAT_DOCUMENT_LATEX_H

#include "algebra/formula.h"

#include <jansson.h>

/* The commands that formulas use. */
extern const char LATEX_COMMANDS[];

/* Words, or a formula between dollar signs that TeX can break into lines. A `small` one is for a
 * sentence. `spellings` maps each name so far to its spelling, and that back again. */
void latex_print(text *out, const math *m, bool small, json_t *spellings);

/* The same for a formula, without the dollar signs. */
void latex_print_formula(text *out, const math *m, json_t *spellings);

#endif
