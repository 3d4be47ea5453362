/* A canvas in the characters of a terminal. */
#include "format/document/spelling.h"
#include "format/schematic/canvas.h"

#include <math.h>

enum { CELL_WIDTH = 8, CELL_HEIGHT = 13, MOST_CELLS_EACH_WAY = 4000 };

typedef struct {
    char bytes[5];
} cell;

typedef struct {
    cell *cells;
    long left, top, columns, rows;
} grid;

static long column_of(spot p)
{
    return lround(p.x / CELL_WIDTH);
}

static long row_of(spot p)
{
    return lround(p.y / CELL_HEIGHT);
}

/* NULL outside the grid. */
static char *cell_at(const grid *g, long column, long row)
{
    column -= g->left;
    row -= g->top;
    return column < 0 || row < 0 || column >= g->columns || row >= g->rows
               ? NULL
               : g->cells[row * g->columns + column].bytes;
}

static void put(const grid *g, long column, long row, char letter)
{
    char *at = cell_at(g, column, row);
    if (!at || (*at && !strchr("-|", *at) && strchr("-|", letter)))
        return;
    if (*at && *at != letter && strchr("-|", letter))
        letter = '+';
    *at = letter;
}

/* With no `letters` to repeat, they follow its slope. */
static void draw_line(const grid *g, spot from, spot to, const char *letters)
{
    const long x = column_of(from), y = row_of(from), dx = column_of(to) - x, dy = row_of(to) - y,
               steps = FLINT_MAX(FLINT_ABS(dx), FLINT_ABS(dy));
    if (!letters)
        letters = FLINT_ABS(dx) > 2 * FLINT_ABS(dy)   ? "-"
                  : FLINT_ABS(dy) > 2 * FLINT_ABS(dx) ? "|"
                  : dx * dy > 0                       ? "\\"
                                                      : "/";
    for (long k = 0; k <= steps && steps > 0; k++)
        put(g, x + lround((double)(k * dx) / (double)steps),
            y + lround((double)(k * dy) / (double)steps), letters[(size_t)k % strlen(letters)]);
}

static void draw_stroke(const grid *g, const stroke *s)
{
    const spot *p = s->points, last = p[s->count - 1];
    if (s->solid && s->count == 3) {
        const double dx = p[0].x - (p[1].x + p[2].x) / 2, dy = p[0].y - (p[1].y + p[2].y) / 2;
        put(g, column_of(*p), row_of(*p), "<>^v"[fabs(dx) > fabs(dy) ? dx > 0 : 2 + (dy > 0)]);
    } else if (s->solid) {
        const spot middle = {(p->x + p[s->count / 2].x) / 2, (p->y + p[s->count / 2].y) / 2};
        put(g, column_of(middle), row_of(middle), 'o');
    } else if (s->wavy) {
        draw_line(g, *p, last, fabs(last.x - p->x) > fabs(last.y - p->y) ? "/\\" : "<>");
    } else {
        for (slong i = ink_get(s->ink)->fill ? 0 : 1; i < s->count; i++)
            draw_line(g, i ? p[i - 1] : last, p[i], NULL);
    }
}

static void draw_caption(const grid *g, const caption *w)
{
    long column = 2 * column_of(w->centre) + 1;
    for (const char *at = w->words; *at; at++)
        column -= (*at & 0xc0) != 0x80 && *at != SUBSCRIPT_END;
    column >>= 1;
    for (const char *at = w->words; *at;) {
        size_t length = 1;
        while (length < 4 && (at[length] & 0xc0) == 0x80)
            length++;
        char *place = *at == SUBSCRIPT_END ? NULL : cell_at(g, column++, row_of(w->centre));
        if (place)
            *stpncpy(place,
                     *at == SUBSCRIPT_START     ? "_"
                     : (unsigned char)*at < ' ' ? " "
                                                : at,
                     length) = '\0';
        at += length;
    }
}

void canvas_write_characters(text *out, const canvas *c)
{
    const bounds b = canvas_bounds(c);
    const spot first = {b.left, b.top}, last = {b.right, b.bottom};
    grid g = {NULL, column_of(first) - 1, row_of(first),
              FLINT_MIN(column_of(last) - column_of(first) + 3, MOST_CELLS_EACH_WAY),
              FLINT_MIN(row_of(last) - row_of(first) + 1, MOST_CELLS_EACH_WAY)};
    AUTO_FREE cell *cells = g.cells = NEW(cell, g.columns * g.rows);
    FOR_EACH (const stroke, s, c->strokes, c->stroke_count)
        draw_stroke(&g, s);
    FOR_EACH (const caption, w, c->captions, c->caption_count)
        draw_caption(&g, w);
    for (slong i = 0; i < g.columns * g.rows; i++)
        text_printf(out, "%s%s", *cells[i].bytes ? cells[i].bytes : " ",
                    (i + 1) % g.columns ? "" : "\n");
}
