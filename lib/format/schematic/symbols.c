/* The picture of each kind of part. What belongs to one end is placed from that end, so that it
 * moves with it. */
#include "format/schematic/network.h"

#include <math.h>

double symbol_length(const canvas *c, const part *p)
{
    return p->kind == PART_BOX ? words_along(c, p->label) + 20 : 64;
}

double symbol_after(const canvas *c, const part *p)
{
    return p->kind == PART_BOX ? words_across(c, p->label) / 2 + 9 : SYMBOL_HALF;
}

double symbol_before(const canvas *c, const part *p)
{
    return symbol_after(c, p) +
           (p->kind == PART_BOX || !*p->label ? 0 : words_across(c, p->label) + 6);
}

void symbol_wall(canvas *c, spot centre, double half, int side)
{
    const int marks = (int)(2 * half / 9);
    PATH(c, INK_LINE, {centre.x, centre.y - half}, {centre.x, centre.y + half});
    for (int i = 0; i < marks; i++) {
        const double v = centre.y - half + i * (2 * half - 9) / (marks - 1);
        PATH(c, INK_THIN, {centre.x, v}, {centre.x + 9 * side, v + 9});
    }
}

static void draw_spring(canvas *c, double a, double b, double v)
{
    enum { BENDS = 8 };
    spot points[BENDS + 2] = {{a, v}, [BENDS + 1] = {b, v}};
    for (int i = 0; i < BENDS; i++)
        points[i + 1] = (spot){a + (b - a) * (i + 0.5) / BENDS, v + (i % 2 ? 10 : -10)};
    canvas_path(c, INK_LINE, points, BENDS + 2);
}

/* Open towards the positive end. */
static void draw_cup(canvas *c, double a, double length, double v)
{
    PATH(c, INK_LINE, {a + length, v - 12}, {a, v - 12}, {a, v + 12}, {a + length, v + 12});
}

static void draw_plunger(canvas *c, double head, double b, double v, double half)
{
    PATH(c, INK_LINE, {head, v - half}, {head, v + half});
    PATH(c, INK_LINE, {head, v}, {b, v});
}

void symbol_draw(canvas *c, const part *p, double left, double right, double v)
{
    const double a = left, b = right, middle = (a + b) / 2;
    switch (p->to == GROUND ? part_reversed(p->kind) : p->kind) {
    case PART_SPRING:
        draw_spring(c, a, b, v);
        break;
    case PART_DAMPER:
        draw_cup(c, a, 56, v);
        draw_plunger(c, b - 35, b, v, 8);
        break;
    case PART_INERTER:
        canvas_box(c, INK_BOX, (spot){a + 22, v}, 44, 24);
        canvas_oval(c, INK_BOX, (spot){a + 22, v}, 16, 16);
        canvas_dot(c, (spot){a + 22, v});
        PATH(c, INK_LINE, {a + 44, v}, {fmax(b, a + 44), v});
        break;
    case PART_FRICTION:
        PATH(c, INK_LINE, {a, v}, {a, v + 5}, {a + 54, v + 5});
        for (int i = 1; i <= 6; i++)
            PATH(c, INK_THIN, {a + 9 * i, v + 5}, {a + 9 * i - 7, v + 12});
        canvas_box(c, INK_BODY, (spot){b - 34, v - 2}, 22, 14);
        PATH(c, INK_LINE, {b - 23, v}, {b, v});
        break;
    case PART_STOP:
        draw_plunger(c, a + 18, a, v, 12);
        draw_plunger(c, b - 18, b, v, 12);
        PATH(c, INK_LINE, {b - 18, v - 8}, {b - 30, v}, {b - 18, v + 8})->solid = true;
        break;
    case PART_CATCH:
        PATH(c, INK_LINE, {a, v}, {a, v - 12}, {a + 44, v - 12}, {a + 44, v + 4});
        PATH(c, INK_LINE, {b, v}, {b, v + 12}, {b - 44, v + 12}, {b - 44, v - 4});
        break;
    case PART_BACKLASH:
        draw_cup(c, a, 50, v);
        for (int side = -1; side <= 1; side += 2)
            PATH(c, INK_LINE, {a + 50, v + 12 * side}, {a + 50, v + 4 * side});
        draw_plunger(c, b - 39, b, v, 8);
        break;
    case PART_BOX:
        canvas_box(c, INK_BOX, (spot){middle, v}, b - a, 2 * symbol_after(c, p));
        break;
    case PART_TIE:
        PATH(c, INK_DASHED, {a, v}, {b, v});
        break;
    case PART_PUSH:
        canvas_arrow(c, INK_FORCE, (spot){a, v}, (spot){b, v});
        break;
    case PART_PULL:
        canvas_arrow(c, INK_FORCE, (spot){b, v}, (spot){a, v});
        break;
    }
    const double beside = words_across(c, p->label) / 2 + (part_is_force(p) ? 10 : SYMBOL_HALF + 5);
    canvas_words(c, (spot){middle, p->kind == PART_BOX ? v : v - beside}, p->label);
}
