#include "format/schematic/canvas.h"

#include "base/number.h"
#include "format/document/spelling.h"

#include <math.h>

enum { LINE_PITCH = 19 };

const ink_row *ink_get(ink which)
{
    static const ink_row inks[] = {[INK_LINE] = {"#1a1a1a", NULL, 1.8, false},
                                   [INK_THIN] = {"#1a1a1a", NULL, 1, false},
                                   [INK_DASHED] = {"#555555", NULL, 1.3, true},
                                   [INK_FORCE] = {"#c04a00", NULL, 2.2, false},
                                   [INK_BODY] = {"#1a1a1a", "#dbe9f4", 2, false},
                                   [INK_ROD] = {"#1a1a1a", NULL, 3.5, false},
                                   [INK_TRACE] = {"#0072b2", NULL, 1.6, false},
                                   [INK_BOX] = {"#1a1a1a", "#ffffff", 1.3, false}};
    return &inks[which];
}

void canvas_clear(canvas *c)
{
    FOR_EACH (stroke, s, c->strokes, c->stroke_count)
        memory_free(s->points);
    FOR_EACH (caption, w, c->captions, c->caption_count)
        memory_free(w->words);
    FREE_ALL(c->strokes, c->captions);
    *c = (canvas){0};
}

spot canvas_place(const canvas *c, spot p)
{
    p = c->heading == TO_THE_RIGHT ? p : (spot){p.y, c->heading == UPWARDS ? -p.x : p.x};
    if (c->tilt != 0)
        p = (spot){p.x * cos(c->tilt) - p.y * sin(c->tilt),
                   p.x * sin(c->tilt) + p.y * cos(c->tilt)};
    return (spot){p.x + c->origin.x, p.y + c->origin.y};
}

void canvas_straighten(canvas *c)
{
    c->heading = TO_THE_RIGHT;
    c->tilt = 0;
    c->origin = (spot){0, 0};
}

double canvas_aim(canvas *c, spot from, spot to)
{
    c->heading = TO_THE_RIGHT;
    c->tilt = atan2(to.y - from.y, to.x - from.x);
    c->origin = from;
    return hypot(to.x - from.x, to.y - from.y);
}

stroke *canvas_path(canvas *c, ink which, const spot *points, slong count)
{
    stroke *s = APPEND(c->strokes, c->stroke_count);
    *s = (stroke){NEW(spot, count), count, c->part, .ink = which};
    for (slong i = 0; i < count; i++)
        s->points[i] = canvas_place(c, points[i]);
    return s;
}

void canvas_box(canvas *c, ink which, spot centre, double length, double breadth)
{
    const double u = centre.x - length / 2, v = centre.y - breadth / 2;
    PATH(c, which, {u, v}, {u + length, v}, {u + length, v + breadth}, {u, v + breadth});
}

stroke *canvas_oval(canvas *c, ink which, spot centre, double length, double breadth)
{
    enum { MOST_SIDES = 48 };
    const int sides = length < 10 ? 8 : MOST_SIDES;
    spot points[MOST_SIDES];
    for (int i = 0; i < sides; i++)
        points[i] = (spot){centre.x + length / 2 * cos(2 * PI * i / sides),
                           centre.y + breadth / 2 * sin(2 * PI * i / sides)};
    return canvas_path(c, which, points, sides);
}

void canvas_dot(canvas *c, spot centre)
{
    canvas_oval(c, INK_LINE, centre, 5, 5)->solid = true;
}

void canvas_arrow(canvas *c, ink which, spot from, spot to)
{
    const double size =
        (which == INK_FORCE ? 10 : 8) / fmax(hypot(to.x - from.x, to.y - from.y), 1);
    const spot back = {(from.x - to.x) * size, (from.y - to.y) * size},
               base = {to.x + back.x, to.y + back.y};
    PATH(c, which, from, base);
    PATH(c, which, to, {base.x + 0.35 * back.y, base.y - 0.35 * back.x},
         {base.x - 0.35 * back.y, base.y + 0.35 * back.x})
        ->solid = true;
}

void canvas_curved_arrow(canvas *c, ink which, spot centre, spot radii, double from, double to)
{
    enum { STEPS = 16, IN_HEAD = 2 };
    spot points[STEPS + 1];
    for (int i = 0; i <= STEPS; i++) {
        const double angle = from + (to - from) * i / STEPS;
        points[i] = (spot){centre.x + radii.x * cos(angle), centre.y + radii.y * sin(angle)};
    }
    canvas_path(c, which, points, STEPS + 1 - IN_HEAD);
    canvas_arrow(c, which, points[STEPS - IN_HEAD], points[STEPS]);
}

static double height_of(const char *words)
{
    double height = LETTER_HEIGHT;
    for (; *words; words++)
        height += *words == '\n' ? LINE_PITCH : 0;
    return height;
}

void canvas_words(canvas *c, spot centre, const char *words)
{
    centre = canvas_place(c, centre);
    centre.y -= (height_of(words) - LETTER_HEIGHT) / 2;
    for (; *words; words += *words == '\n') {
        text line = {0};
        text_add_bytes(&line, words, strcspn(words, "\n"));
        words += line.length;
        *APPEND(c->captions, c->caption_count) = (caption){text_release(&line), centre, c->part};
        centre.y += LINE_PITCH;
    }
}

void words_wrap(char *words)
{
    enum { LONGEST = 15 };
    for (char *line = words, *at = words; *at; at++)
        if (*at == '\n' || (*at == ' ' && at - line > 3 &&
                            (size_t)(at - line) + strcspn(at + 1, " \n") >= LONGEST)) {
            *at = '\n';
            line = at + 1;
        }
}

/* The font is the viewer's, so this is for a wide one. */
static double width_of(const char *words)
{
    double width = 9.2 * (double)text_width(words, strcspn(words, "\n"));
    for (bool low = false; *words && *words != '\n'; words++) {
        low = *words == SUBSCRIPT_START || (low && *words != SUBSCRIPT_END);
        width += *words == SUBSCRIPT_START || *words == SUBSCRIPT_END ? -9.2
                 : strchr("mwMW@=+%", *words)                         ? 5
                 : strchr(" il.,'()/", *words)                        ? -3.5
                                                                      : 0;
        width -= low ? 2 : 0;
    }
    return *words ? fmax(width, width_of(words + 1)) : width;
}

double words_along(const canvas *c, const char *words)
{
    return c->heading == TO_THE_RIGHT ? width_of(words) : height_of(words);
}

double words_across(const canvas *c, const char *words)
{
    return c->heading == TO_THE_RIGHT ? height_of(words) : width_of(words);
}

bounds caption_bounds(const caption *words)
{
    const spot p = words->centre, half = {width_of(words->words) / 2, LETTER_HEIGHT / 2.};
    return (bounds){p.x - half.x, p.y - half.y, p.x + half.x, p.y + half.y};
}

static void take_in(bounds *b, bounds more)
{
    *b = (bounds){fmin(b->left, more.left), fmin(b->top, more.top), fmax(b->right, more.right),
                  fmax(b->bottom, more.bottom)};
}

bounds canvas_bounds(const canvas *c)
{
    bounds b = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    FOR_EACH (const stroke, s, c->strokes, c->stroke_count)
        FOR_EACH (const spot, p, s->points, s->count)
            take_in(&b, (bounds){p->x, p->y, p->x, p->y});
    FOR_EACH (const caption, w, c->captions, c->caption_count)
        take_in(&b, caption_bounds(w));
    return b.left <= b.right ? b : (bounds){0, 0, 0, 0};
}

bounds frames_bounds(const canvas *frames, slong count)
{
    bounds b = canvas_bounds(frames);
    for (slong k = 1; k < count; k++)
        take_in(&b, canvas_bounds(&frames[k]));
    return b;
}

void canvas_footnote(canvas *frames, slong count, const char *words, bool boxed)
{
    const bounds b = frames_bounds(frames, count);
    const spot centre = {(b.left + b.right) / 2, b.bottom + (boxed ? 30 : 22)};
    FOR_EACH (canvas, c, frames, count) {
        canvas_straighten(c);
        if (boxed)
            canvas_box(c, INK_BOX, centre, width_of(words) + 24, 32);
        canvas_words(c, centre, words);
    }
}

void canvas_title(canvas *frames, slong count, const char *words)
{
    const bounds b = frames_bounds(frames, *words ? count : 1);
    FOR_EACH (canvas, c, frames, count) {
        canvas_straighten(c);
        canvas_words(c, (spot){(b.left + b.right) / 2, b.top - 28}, words);
    }
}
