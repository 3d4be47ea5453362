/* Lines and words in pixels. They are placed along the line of motion (u) and across it (v), so one
 * layout serves a picture that lies down and one that stands up. */
#ifndef FORMAT_SCHEMATIC_CANVAS_H
#define FORMAT_SCHEMATIC_CANVAS_H

#include "base/memory.h"
#include "base/text.h"

#include <msd/plot.h>

typedef struct {
    double x, y;
} spot;

typedef struct {
    double left, top, right, bottom;
} bounds;

typedef enum { INK_LINE, INK_THIN, INK_DASHED, INK_FORCE, INK_BODY, INK_BOX } ink;

typedef struct {
    const char *colour, *fill; /* with no fill, a stroke is open */
    double width;
    bool dashed;
} ink_row;

const ink_row *ink_get(ink which);

enum { NO_PART = -1, LETTER_HEIGHT = 16 };

typedef struct {
    spot *points;
    slong count, part;
    ink ink;
    bool solid; /* filled with its own colour */
} stroke;

typedef struct {
    char *words;
    spot centre;
    slong part;
} caption;

typedef enum { TO_THE_RIGHT, DOWNWARDS, UPWARDS } heading;

typedef struct {
    stroke *strokes;
    caption *captions;
    slong stroke_count, caption_count;
    slong part; /* what is being drawn, or NO_PART for a mere wire */
    heading heading;
} canvas;

void canvas_clear(canvas *c);

/* Points are (u, v). */
stroke *canvas_path(canvas *c, ink which, const spot *points, slong count);
#define PATH(c, which, ...) \
    canvas_path(c, which, (spot[]){__VA_ARGS__}, COUNT_OF(((spot[]){__VA_ARGS__})))

void canvas_box(canvas *c, ink which, spot centre, double length, double breadth);
stroke *canvas_oval(canvas *c, ink which, spot centre, double length, double breadth);
void canvas_dot(canvas *c, spot centre);
void canvas_arrow(canvas *c, ink which, spot from, spot to);
void canvas_words(canvas *c, spot centre, const char *words);

/* The room that words take. */
double words_along(const canvas *c, const char *words);
double words_across(const canvas *c, const char *words);

/* These are in the finished picture's x and y. */
bounds caption_bounds(const caption *words);
bounds canvas_bounds(const canvas *c);

/* A line of words below all else, perhaps in a box; or above it. */
void canvas_footnote(canvas *c, const char *words, bool boxed);
void canvas_title(canvas *c, const char *words);

/* svg.c and script.c. Further frames differ from the first only in where things are. */
void canvas_write_svg(text *out, const canvas *frames, slong count, double seconds, bounds view,
                      double scale);
void canvas_write_script(text *out, const canvas *c, bounds view, double scale,
                         msd_terminal terminal);

#endif
