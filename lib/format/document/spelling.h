/* Users' names and words in other languages, where they must stay mere text. */
#ifndef MSD_FORMAT_DOCUMENT_SPELLING_H
#define MSD_FORMAT_DOCUMENT_SPELLING_H

#include "base/text.h"

void spell_for_latex(text *out, const char *name);
void quote_for_latex(text *out, const char *words);
void quote_for_markup(text *out, const char *words); /* HTML or SVG */

/* An expression as a label: Greek letters, subscripts, and single spaces for products. */
void spell_for_picture(text *out, const char *typed);
/* In what that gives, these stand round whatever followed an underscore in a name. */
enum { SUBSCRIPT_START = 1, SUBSCRIPT_END = 2 };
/* In ASCII letters, digits and _. The second also keeps clear of Octave's and Python's own words.
 */
void spell_as_identifier(text *out, const char *name);
void spell_for_program(text *out, const char *name);

#endif
