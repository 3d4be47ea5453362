/* The picture of each kind of part. What belongs to one end is placed from that end, so that it
 * moves with it. */
#include "base/number.h"
#include "format/schematic/network.h"

#include <math.h>

static bool is_boxed(const part *p)
{
    return p->kind == PART_BOX || p->kind == PART_ADDED;
}

double symbol_length(const canvas *c, const part *p)
{
    const double still = is_boxed(p)             ? words_along(c, p->label) + 20
                         : p->kind == PART_GEARS ? 40 + 2 * fmax(words_along(c, p->label),
                                                                 words_along(c, p->other_label))
                                                 : 64;
    return still + (p->kind == PART_SPRING ? p->closes : p->opens + 2 * p->closes);
}

double symbol_after(const canvas *c, const part *p)
{
    return is_boxed(p)                          ? words_across(c, p->label) / 2 + 9
           : p->kind == PART_GEARS              ? SHAFT_DROP + 36
           : p->kind == PART_RACK               ? 36
           : p->turns && p->kind >= PART_SPREAD ? 24
                                                : SYMBOL_HALF;
}

static double reach_before(const canvas *c, const part *p)
{
    return p->kind == PART_GEARS || p->kind == PART_RACK ? 24 : symbol_after(c, p);
}

double symbol_before(const canvas *c, const part *p)
{
    return reach_before(c, p) +
           (is_boxed(p) || p->kind == PART_GEARS || !*p->label ? 0 : words_across(c, p->label) + 6);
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

void symbol_cylinder(canvas *c, spot centre, double length, double half, double angle)
{
    enum { BULGE = 9, STEPS = 12, MARKS = 6 };
    const double left = centre.x - length / 2 + BULGE, right = centre.x + length / 2 - BULGE;
    spot outline[2 * STEPS + 2];
    for (int i = 0; i <= STEPS; i++) {
        const spot rim = {BULGE * sin(PI * i / STEPS), half * cos(PI * i / STEPS)};
        outline[i] = (spot){left - rim.x, centre.y + rim.y};
        outline[STEPS + 1 + i] = (spot){right + rim.x, centre.y - rim.y};
    }
    canvas_path(c, INK_BODY, outline, COUNT_OF(outline));
    canvas_oval(c, INK_BODY, (spot){right, centre.y}, 2 * BULGE, 2 * half);
    PATH(c, INK_LINE, {right, centre.y}, {right + BULGE, centre.y});
    if (isnan(angle))
        return;
    PATH(c, INK_FORCE, {right, centre.y},
         {right - BULGE * sin(angle), centre.y - half * cos(angle)});
    /* Marks on the rim hide at its edge while they are behind. */
    for (int k = 0; k < MARKS; k++) {
        const double at = angle + 2 * PI * k / MARKS, u = left - BULGE * fmax(sin(at), 0),
                     v = centre.y - half * (sin(at) > 0 ? cos(at) : copysign(1, cos(at)));
        PATH(c, INK_LINE, {u, v}, {u + 10 * (sin(at) > 0), v});
    }
}

void symbol_gravity(canvas *frames, slong count, const char *label, spot way)
{
    const bounds b = frames_bounds(frames, count);
    const spot middle = {b.right + 30 + 20 * fabs(way.x), b.top + 30};
    FOR_EACH (canvas, c, frames, count) {
        canvas_straighten(c);
        canvas_arrow(c, INK_LINE, (spot){middle.x - 20 * way.x, middle.y - 20 * way.y},
                     (spot){middle.x + 20 * way.x, middle.y + 20 * way.y});
        canvas_words(c,
                     (spot){middle.x + fabs(way.y) * (10 + words_along(c, label) / 2),
                            middle.y - 14 * fabs(way.x)},
                     label);
    }
}

static void draw_spring(canvas *c, ink pen, double a, double b, double v)
{
    enum { BENDS = 8 };
    spot points[BENDS + 2] = {{a, v}, [BENDS + 1] = {b, v}};
    for (int i = 0; i < BENDS; i++)
        points[i + 1] = (spot){a + (b - a) * (i + 0.5) / BENDS, v + (i % 2 ? 10 : -10)};
    canvas_path(c, pen, points, BENDS + 2)->wavy = true;
}

static void draw_coil(canvas *c, double a, double b, double v)
{
    enum { STEPS = 72, LOOP = 7 };
    spot points[STEPS + 1];
    for (int i = 0; i <= STEPS; i++) {
        const double angle = 9 * PI * i / STEPS;
        points[i] = (spot){a + (b - a - 2 * LOOP) * i / STEPS + LOOP * (1 - cos(angle)),
                           v - 12 * sin(angle)};
    }
    canvas_path(c, INK_LINE, points, STEPS + 1)->wavy = true;
}

/* Open towards the positive end. */
static void draw_cup(canvas *c, double a, double length, double v)
{
    PATH(c, INK_LINE, {a + length, v - 12}, {a, v - 12}, {a, v + 12}, {a + length, v + 12});
}

static void draw_plunger(canvas *c, ink pen, double head, double b, double v, double half)
{
    PATH(c, pen, {head, v - half}, {head, v + half});
    PATH(c, INK_LINE, {head, v}, {b, v});
}

/* A drum that turns inside another. */
static void draw_drum(canvas *c, double a, double b, double v)
{
    PATH(c, INK_LINE, {a, v}, {a + 12, v});
    draw_cup(c, a + 12, 38, v);
    canvas_box(c, INK_BOX, (spot){a + 35, v}, 30, 13);
    PATH(c, INK_LINE, {a + 50, v}, {b, v});
}

static void draw_friction(canvas *c, double a, double b, double v, double play)
{
    enum { TEETH = 12 };
    spot rough[TEETH + 1];
    for (int i = 0; i <= TEETH; i++)
        rough[i] = (spot){a + 6 + (48 + play) * i / TEETH, v + 4 + 4 * (i % 2)};
    PATH(c, INK_LINE, {a, v}, {a, v + 11}, {a + 54 + play, v + 11});
    canvas_path(c, INK_THIN, rough, TEETH + 1);
    canvas_box(c, INK_BODY, (spot){b - 34 - play, v - 3}, 22, 14);
    PATH(c, INK_LINE, {b - 23 - play, v}, {b, v});
}

/* Two plates across a gap, with a spring behind one unless the stop is rigid. `closing` is how far
 * it has closed. */
static void draw_stop(canvas *c, const part *p, double a, double b, double v, double closing)
{
    const bool rigid = p->statement->element->contact == CONTACT_RIGID,
               meets = closing > 0 && closing >= p->gap - rigid;
    const double pad = a + 8 +
                       (p->closes > 0 ? fmin(fmax(p->gap - closing, 0), b - a - 32)
                        : rigid       ? 40
                                      : 14);
    const ink pen = meets ? INK_FORCE : INK_LINE;
    draw_plunger(c, pen, a + 8, a, v, 12);
    if (rigid) {
        draw_plunger(c, pen, pad, b, v, 12);
        return;
    }
    draw_plunger(c, pen, pad, pad + 4, v, 12);
    draw_spring(c, pen, pad + 4, b, v);
}

static void draw_gears(canvas *c, const part *p, double a, double b, double v)
{
    const double middle = (a + b) / 2, radii[] = {22, SHAFT_DROP - 22};
    for (int k = 0; k < 2; k++) {
        const double axis = v + k * SHAFT_DROP;
        const char *teeth = k ? p->other_label : p->label;
        PATH(c, INK_LINE, {k ? b : a, axis}, {middle, axis});
        canvas_box(c, INK_BODY, (spot){middle, axis}, 16, 2 * radii[k]);
        for (int i = -3; i <= 3; i++)
            PATH(c, INK_THIN, {middle - 8, axis + radii[k] * sin(0.35 * i)},
                 {middle + 8, axis + radii[k] * sin(0.35 * i)});
        canvas_words(c, (spot){middle + (k ? -1 : 1) * (14 + words_along(c, teeth) / 2), axis},
                     teeth);
    }
}

static void draw_rack(canvas *c, double a, double b, double v, bool pinion_first)
{
    enum { TEETH = 12, RADIUS = 20 };
    const double start = pinion_first ? a : b, end = pinion_first ? b : a,
                 hub = start + (pinion_first ? 26 : -26);
    spot wheel[2 * TEETH],
        rack[2 * TEETH + 3] = {[2 * TEETH] = {end, v + 34}, {start, v + 34}, {start, v + 22}};
    for (int i = 0; i < 2 * TEETH; i++) {
        wheel[i] = (spot){hub + (RADIUS + 3 - 5 * (i % 2)) * cos(PI * i / TEETH),
                          v + (RADIUS + 3 - 5 * (i % 2)) * sin(PI * i / TEETH)};
        rack[i] = (spot){start + (end - start) * i / (2 * TEETH - 1), v + 22 + 5 * (i % 2)};
    }
    canvas_path(c, INK_BODY, rack, COUNT_OF(rack));
    canvas_path(c, INK_BODY, wheel, COUNT_OF(wheel));
    PATH(c, INK_LINE, {start, v}, {hub, v});
    canvas_dot(c, (spot){hub, v});
    PATH(c, INK_LINE, {end, v}, {end, v + 27});
}

static void draw_push(canvas *c, const part *p, double a, double b, double v, bool forwards)
{
    if (!p->turns) {
        canvas_arrow(c, INK_FORCE, (spot){forwards ? a : b, v}, (spot){forwards ? b : a, v});
        return;
    }
    PATH(c, INK_LINE, {a, v}, {b, v});
    canvas_curved_arrow(c, INK_FORCE, (spot){(a + b) / 2, v}, (spot){9, 20},
                        forwards ? -0.3 * PI : -1.7 * PI, forwards ? -1.7 * PI : -0.3 * PI);
}

void symbol_draw(canvas *c, const part *p, double left, double right, double v)
{
    const double a = left, b = right, middle = (a + b) / 2, play = p->opens + p->closes,
                 closing = symbol_length(c, p) - (b - a);
    part seen = *p;
    if (p->to == GROUND && !part_is_force(p))
        part_reverse(&seen);
    const bool past_gap = fabs(closing) > p->gap && play > 0;
    switch (seen.kind) {
    case PART_SPRING:
        if (p->turns)
            draw_coil(c, a, b, v);
        else
            draw_spring(c, INK_LINE, a, b, v);
        break;
    case PART_DAMPER:
        if (p->turns) {
            draw_drum(c, a, b, v);
            break;
        }
        draw_cup(c, a, 56 + play, v);
        draw_plunger(c, INK_LINE, b - 35 - play, b, v, 8);
        break;
    case PART_INERTER:
        canvas_box(c, INK_BOX, (spot){a + 22, v}, 44, 24);
        canvas_oval(c, INK_BOX, (spot){a + 22, v}, 16, 16);
        canvas_dot(c, (spot){a + 22, v});
        PATH(c, INK_LINE, {a + 44, v}, {fmax(b, a + 44), v});
        break;
    case PART_FRICTION:
        draw_friction(c, a, b, v, play);
        break;
    case PART_STOP:
        draw_stop(c, p, a, b, v, closing);
        break;
    case PART_CATCH: {
        const double hook =
            (symbol_length(c, p) + (play > 0 ? fmin(p->gap, p->opens + 24) : 24)) / 2;
        const ink pen = past_gap && closing < 0 ? INK_FORCE : INK_LINE;
        PATH(c, pen, {a, v}, {a, v - 12}, {fmax(a + hook, middle), v - 12},
             {fmax(a + hook, middle), v + 4});
        PATH(c, pen, {b, v}, {b, v + 12}, {fmin(b - hook, middle), v + 12},
             {fmin(b - hook, middle), v - 4});
        break;
    }
    case PART_BACKLASH: {
        const double pin =
            a + 28 - (play > 0 ? fmin(fmax(16 * closing / fmax(p->gap, 1), -16), 16) : 0);
        PATH(c, INK_LINE, {a, v}, {a + 8, v});
        PATH(c, past_gap ? INK_FORCE : INK_LINE, {a + 8, v - 5}, {a + 8, v + 12}, {a + 48, v + 12},
             {a + 48, v - 5});
        PATH(c, INK_LINE, {b, v}, {b, v - 12}, {pin, v - 12}, {pin, v + 3});
        canvas_oval(c, INK_LINE, (spot){pin, v + 4}, 8, 8)->solid = true;
        break;
    }
    case PART_BOX:
    case PART_ADDED:
        canvas_box(c, INK_BOX, (spot){middle, v}, b - a, 2 * symbol_after(c, p));
        canvas_words(c, (spot){middle, v}, p->label);
        return;
    case PART_GEARS:
        draw_gears(c, p, a, b, v);
        return;
    case PART_RACK:
        draw_rack(c, a, b, v, p->turns);
        break;
    case PART_SPREAD:
    case PART_SQUEEZE:
        draw_push(c, p, a, middle - 3, v, seen.kind == PART_SQUEEZE);
        draw_push(c, p, middle + 3, b, v, seen.kind == PART_SPREAD);
        break;
    case PART_PUSH:
    case PART_PULL:
        draw_push(c, p, a, b, v, seen.kind == PART_PUSH);
        break;
    default:
        PATH(c, INK_DASHED, {a, v}, {b, v});
    }
    canvas_words(c, (spot){middle, v - reach_before(c, p) - 5 - words_across(c, p->label) / 2},
                 p->label);
}
