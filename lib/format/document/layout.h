/* Text laid out for an 80-column terminal. */
#ifndef FORMAT_DOCUMENT_LAYOUT_H
#define FORMAT_DOCUMENT_LAYOUT_H

#include "base/text.h"

enum { PAGE_WIDTH = 79, HARD_SPACE = 0x1f };

/* Appends `lead` and a formula, broken before a + or - where a line is full, and a newline. */
void layout_formula(text *out, const char *lead, const char *formula);
void layout_source(text *out, const char *source); /* breaks only at spaces */

/* The same for prose, broken at any space but a hard one. */
void layout_prose(text *out, const char *lead, const char *prose);

/* Appends `lead` beside the bar of a stacked fraction. */
void layout_fraction(text *out, const char *lead, const char *above, const char *below);

/* A number to 6 digits, right-aligned; a dash if it is NaN. */
void layout_number(text *out, double value, int width);

/* Left-aligned, with at least one space after it. */
void layout_cell(text *out, const char *string, slong width);

#endif
