/* A result for people, as a list of blocks that a writer turns into text or LaTeX. */
#ifndef MSD_FORMAT_DOCUMENT_DOCUMENT_H
#define MSD_FORMAT_DOCUMENT_DOCUMENT_H

#include "algebra/formula.h"

#include <jansson.h>

typedef enum { BLOCK_HEADING, BLOCK_LINE, BLOCK_TABLE, BLOCK_MATRIX } block_kind;

/* How an equation's right side is set out, where the writer has a choice. */
typedef enum { RUN_ON, STACKED_FRACTION, TERM_BY_TERM } line_style;

typedef struct {
    const math *heading; /* NULL in every column, or in none */
    int width;           /* the least, in characters; negative for one that is flush left */
    int digits;          /* of its numbers; 0 means 6 */
} block_column;

typedef struct {
    const math *content; /* NULL for a number */
    double number;
} block_cell;

typedef struct {
    block_kind kind;
    bool after_gap;
    int indent;
    const math *label, *content; /* a line's label may be NULL, and a matrix's is its name */
    int label_width;
    line_style style;
    block_column *columns;
    block_cell *cells; /* by rows */
    slong column_count, cell_count;
    bool ruled; /* after the first column */
} block;

/* Start from {0}. */
typedef struct {
    math_pool pool;
    block *blocks;
    slong count;
    bool gap;                /* before the next block */
    int indent, label_width; /* of the next blocks; with no width, neighbours are aligned */
} document;

void document_clear(document *d);

/* Starts a paragraph with that indent. */
void document_paragraph(document *d, int indent);

/* A heading starts a paragraph, and indents what follows. Words are as for math_words. */
void document_heading(document *d, const char *format, ...) PRINTF_LIKE(2, 3);
void document_say(document *d, const char *format, ...) PRINTF_LIKE(2, 3);

/* Words after a label. */
void document_fact(document *d, const char *label, const char *format, ...) PRINTF_LIKE(3, 4);

/* A formula, or words. The block lasts until the next is added. */
block *document_line(document *d, const math *label, const math *content);

/* Starts a table. Add all its columns, and then its cells by rows. `heading` may be NULL. */
block *document_table(document *d);
void document_column(document *d, const char *heading, int width, int digits);
void document_cell(document *d, const math *content);
void document_number(document *d, double number);

/* Whether formulas, by rows, can stand side by side on a page. */
bool formulas_fit(const math *const *entries, slong rows, slong columns);

/* One that does not fit the page is listed entry by entry. */
void document_matrix(document *d, const char *name, const math *const *entries, slong rows,
                     slong columns);

/* The least width of a line's label, gap included, as a writer should set it. */
int document_label_width(const document *d, slong index);

/* A cell as words or a formula. */
const math *cell_content(math_pool *p, const block *table, slong index);

/* text.c and latex.c. `spellings` keeps names distinct throughout a LaTeX document. */
void document_write_text(text *out, const document *d);
void document_write_latex(text *out, const document *d, json_t *spellings);
void latex_frame(text *before, text *after);

#endif
