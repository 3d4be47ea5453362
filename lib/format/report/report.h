/* A report under construction, and what its writers share. */
#ifndef FORMAT_REPORT_REPORT_H
#define FORMAT_REPORT_REPORT_H

#include "analysis/working.h"
#include "base/error.h"
#include "format/document/document.h"
#include "format/quantity.h"
#include "format/report/json.h"

#include <msd/report.h>

struct msd_report {
    msd_format format;
    text body;    /* for every format but JSON */
    json_t *root; /* for JSON */
    text title;
    bool exact, tells_rounding;
    slong figure_count, section_count;
    text prologue;     /* lines that the body needs, each once: the values in generated code */
    slong count;       /* of things that need distinct names */
    json_t *spellings; /* of names in LaTeX or HTML */
    bool worked;       /* the working has called the transform of x X(s) */
    bool about_equilibrium, told_initial_terms;
    frequency_unit frequencies;
};

/* Sets of formats. */
enum {
    ALSO_NOTHING = 0,
    ALSO_CSV = 1 << MSD_CSV,
    ALSO_LATEX = 1 << MSD_LATEX | 1 << MSD_HTML,
    ALSO_CODE = 1 << MSD_OCTAVE | 1 << MSD_PYTHON
};

static inline bool report_is_code(const msd_report *report)
{
    return ALSO_CODE >> report->format & 1;
}

/* Fails unless the format is text, JSON or one of `also`. Notes whether the result is exact. */
msd_status report_begin(msd_report *report, const char *what, unsigned also, bool exact,
                        msd_error *error);

/* Writes a document in the report's format, as a new paragraph, and clears it. */
void report_add(msd_report *report, document *d);

/* working.c: the same for a worked solution. */
void report_add_working(msd_report *report, working *w);

/* working.c: the same for steps that JSON has under a key of their own. */
void report_add_steps(msd_report *report, const working *w, const char *key);
/* equations.c: Lagrange's working for the model of a system, as it is before any linearising. */
msd_status report_add_lagrange(msd_report *report, const msd_system *like, bool with_equations,
                               msd_error *error);
/* nonlinear.c: the equilibrium of a linearised system, next. */
void report_add_operating_point(msd_report *report, const msd_system *system);

/* page.c: text that keeps its lines, and what was added from `start` on, folded away if it is long.
 */
void report_add_listing(msd_report *report, const char *lines);
void report_fold(msd_report *report, size_t start, const char *what);
/* page.c: keeps what was added from `start` on, which must fit, on one printed page. */
void report_keep_together(msd_report *report, size_t start);

/* The transform of a signal, as this report names it. */
const math *report_transform(math_pool *p, const msd_report *report, const msd_system *system,
                             const char *name);

/* A name, or a number to 6 digits, for use in words. */
const char *inline_name(document *d, const char *name);
const char *inline_number(document *d, double value);

/* A frequency with its unit, and a heading with any unit. */
const char *inline_frequency(document *d, const msd_report *report, double omega);
const char *inline_label(document *d, const char *name, const char *unit_text);

/* poles.c: re ± im i. */
const math *conjugate_pair(math_pool *p, double re, double im, int digits);

/* The top-level list with this key, made if need be. */
json_t *report_list(msd_report *report, const char *key);

/* A new object at the end of that list, with the names of an input and an output. */
json_t *report_pair(msd_report *report, const char *key, const char *input, const char *output);

/* A CSV cell with 15 digits, empty for NaN, and the character after it. */
void csv_number(text *out, double value, char separator);

/* table.c: a CSV cell that stays text, whatever it holds. */
void csv_words(text *out, const char *name, char separator);

/* Fails if generated code would have to hold a function of a symbol. */
msd_status report_require_plain_symbols(const msd_report *report, const msd_system *system,
                                        msd_error *error);

#endif
