/* A delimited file as rows of text cells, before any meaning is given to them. */
#ifndef BASE_SHEET_H
#define BASE_SHEET_H

#include "base/error.h"
#include "base/lines.h"

#include <stdint.h>

typedef struct {
    uint32_t first_cell, cell_count, line;
    uint32_t full_count; /* with blank cells at the end */
} sheet_row;

typedef struct sheet_body sheet_body;

/* In the `first_cell` of a row that stays in its file, beside its number among such rows. None is a
 * comment, or near either end. */
#define LEFT_IN_FILE 0x80000000U

static inline bool row_is_in_file(const sheet_row *row)
{
    return row->first_cell & LEFT_IN_FILE;
}

/* Cells are trimmed. Blank rows, and blank cells at the end of a row, are left out. */
typedef struct {
    text cells; /* each ends in a NUL */
    uint32_t *starts;
    sheet_row *rows;
    slong cell_count, row_count;
    char delimiter;
    sheet_body *body; /* the rows that were left in a long file; may be NULL */
} sheet;

/* Splits by whichever delimiter gives the most numbers. Clear it even after a failure. */
msd_status sheet_init(sheet *t, const char *bytes, size_t length, const char *file,
                      msd_error *error);
/* The same with a delimiter that is known. */
msd_status sheet_init_split(sheet *t, const char *bytes, size_t length, char delimiter,
                            const char *file, msd_error *error);
/* The same for a long file, of which `head` is the start. */
msd_status sheet_init_long(sheet *t, const text *head, file_span whole, const char *file,
                           msd_error *error);
void sheet_clear(sheet *t);

/* These build one from {0}: an empty last row, and a cell at the end of that. */
void sheet_add_row(sheet *t, slong line);
void sheet_add_cell(sheet *t, const char *bytes, size_t length);
void sheet_add_number(sheet *t, double value);

/* A new last row with just that cell of another. */
void sheet_add_cell_as_row(sheet *t, slong row, slong column);

/* Splits a row again at its blanks, if that gives `count` cells. */
bool sheet_split_at_blanks(sheet *t, slong row, slong count);

/* "" past the end of the row. */
const char *sheet_cell(const sheet *t, slong row, slong column);

/* sheet_body.c: writes a column's number for each row that stays in the file, or NaN where the cell
 * is not plainly one with that decimal mark. They go at the end of `room`, which has a place for
 * every row, and so none is before its own row's place. Returns the first; NULL if there are none.
 */
const double *sheet_numbers_in_file(double *room, const sheet *t, slong column, char mark);

/* Times of day count too. */
slong sheet_numbers_in_row(const sheet *t, slong row);

typedef struct {
    char mark;      /* the '.' or ',' in it, or 0 */
    bool may_group; /* the mark could be grouping thousands, as in 1,234 */
} number_style;

/* Whether the whole cell is a decimal number, whose minus sign may come last. `value` and `style`
 * may be NULL. */
bool cell_number(const char *cell, double *value, number_style *style);

/* The mark in the first number, from that row on, that leaves no doubt of it; or else the usual one
 * for the delimiter. */
char sheet_decimal_mark(const sheet *t, slong first_row);

/* The exact value of a cell that is a number. False past the digit limit. */
bool cell_exact(fmpq_t value, const char *cell);

#endif
