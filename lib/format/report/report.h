/* A report under construction, and what its writers share. */
#ifndef FORMAT_REPORT_REPORT_H
#define FORMAT_REPORT_REPORT_H

#include "base/error.h"
#include "format/document/layout.h"

#include <jansson.h>
#include <msd/report.h>

struct msd_report {
    msd_format format;
    text body;    /* for every format but JSON */
    json_t *root; /* for JSON */
    bool exact;
    text prologue; /* lines that the body needs, each once: the values in generated code */
    slong count;   /* of things that need distinct names */
};

enum {
    ALSO_NOTHING = 0,
    ALSO_CSV = 1 << MSD_CSV,
    ALSO_CODE = 1 << MSD_LATEX | 1 << MSD_OCTAVE | 1 << MSD_PYTHON
};

/* Fails unless the format is text, JSON or one of `also`. Notes whether the result is exact. */
msd_status report_begin(msd_report *report, const char *what, unsigned also, bool exact,
                        msd_error *error);

/* Starts a paragraph of text, and returns the body. */
text *report_paragraph(msd_report *report);

/* The top-level list with this key, made if need be. */
json_t *report_list(msd_report *report, const char *key);

/* A new object at the end of that list, with the names of an input and an output. */
json_t *report_pair(msd_report *report, const char *key, const char *input, const char *output);

/* As json_dumpf, but with no more digits than a number needs. False if a write fails. */
bool json_write(FILE *stream, const json_t *value, size_t flags);

/* null unless it is finite. */
json_t *json_number(double value);
json_t *json_numbers(const double *values, size_t count, size_t stride);

/* Takes over the text. */
json_t *json_from_text(text *t);

/* A CSV cell with 15 digits, empty for NaN, and the character after it. */
void csv_number(text *out, double value, char separator);

#endif
