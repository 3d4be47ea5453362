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

typedef enum {
    INK_LINE,
    INK_THIN,
    INK_DASHED,
    INK_FORCE,
    INK_BODY,
    INK_BOX,
    INK_ROD,
    INK_TRACE
} ink;

typedef struct {
    const char *colour, *fill; /* with no fill, a stroke is open */
    double width;
    bool dashed;
} ink_row;

const ink_row *ink_get(ink which);

enum { NO_PART = -1, LETTER_HEIGHT = 16 };

/* How a page turns a pointer's place into the value of a node. One that slides is 0 at `centre`,
 * and 1 a `step` from there. One that `turns` is 0 at the bearing `step.x`, and rises as the
 * bearing times `step.y` does. */
typedef struct {
    const char *node; /* NULL for none */
    spot centre, step;
    bool turns;
} grip;

typedef struct {
    spot *points;
    slong count, part;
    ink ink;
    bool solid; /* filled with its own colour */
    bool wavy;  /* a spring */
    grip grip;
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
    double tilt; /* a further turn, clockwise */
    spot origin; /* where (0, 0) then goes */
} canvas;

void canvas_clear(canvas *c);

/* Points are (u, v). */
spot canvas_place(const canvas *c, spot p);
stroke *canvas_path(canvas *c, ink which, const spot *points, slong count);
#define PATH(c, which, ...) \
    canvas_path(c, which, (spot[]){__VA_ARGS__}, COUNT_OF(((spot[]){__VA_ARGS__})))

void canvas_box(canvas *c, ink which, spot centre, double length, double breadth);
stroke *canvas_oval(canvas *c, ink which, spot centre, double length, double breadth);
void canvas_dot(canvas *c, spot centre);
void canvas_arrow(canvas *c, ink which, spot from, spot to);
/* Along an ellipse, between two angles from the u axis. */
void canvas_curved_arrow(canvas *c, ink which, spot centre, spot radii, double from, double to);
void canvas_words(canvas *c, spot centre, const char *words);
/* Has u run from one spot of the picture to another. Returns how far that is. */
double canvas_aim(canvas *c, spot from, spot to);
/* Has u and v be the picture's x and y. */
void canvas_straighten(canvas *c);

/* Turns some spaces into ends of lines, so that long words fit beside an upright part. */
void words_wrap(char *words);

/* The room that words take. */
double words_along(const canvas *c, const char *words);
double words_across(const canvas *c, const char *words);

/* These are in the finished picture's x and y. */
bounds caption_bounds(const caption *words);
bounds canvas_bounds(const canvas *c);
bounds frames_bounds(const canvas *frames, slong count);

/* A line of words below all else in every frame, perhaps in a box; or above it. */
void canvas_footnote(canvas *frames, slong count, const char *words, bool boxed);
void canvas_title(canvas *frames, slong count, const char *words);

/* svg.c, script.c and characters.c. Further frames have the same strokes and captions as the first.
 */
void canvas_write_characters(text *out, const canvas *c);
void canvas_write_svg(text *out, const canvas *frames, slong count, double seconds, bounds view,
                      double scale);
void canvas_write_script(text *out, const canvas *c, bounds view, double scale,
                         msd_terminal terminal);

#endif
