/* Formulas as LaTeX, Octave or Python. A name is respelt wherever that language would misread it.
 */
#ifndef FORMAT_EXPORT_CODE_H
#define FORMAT_EXPORT_CODE_H

#include "format/report/report.h"
#include "system/system.h"

/* What goes before and after a report's body to make it a whole document or program. */
void code_frame(text *before, text *after, const msd_report *report);

/* A function of s: of `output`, and per `input` or else of that `kind`, such as "load". */
void code_transform(msd_report *report, const msd_system *system, const ratfn *value,
                    const char *output, const char *input, const char *kind);

/* `name` is equal to `factor` times the square root of `radicand`; the latter may be NULL. */
void code_quantity(msd_report *report, const msd_system *system, const char *name,
                   const ratfn *factor, const ratfn *radicand, bool times_pi);

/* spelling.c */
void spell_for_latex(text *out, const char *name);
void spell_for_program(text *out, const char *name);

#endif
