/* A model as places on a line, and the parts between them. */
#ifndef FORMAT_SCHEMATIC_NETWORK_H
#define FORMAT_SCHEMATIC_NETWORK_H

#include "format/schematic/canvas.h"
#include "format/schematic/labels.h"
#include "format/schematic/pose.h"

typedef enum {
    PLACE_JOINT, /* with no mass */
    PLACE_MOVED, /* by an input or a var */
    PLACE_BLOCK,
    PLACE_DISC,
    PLACE_LEVER, /* a mix of other places */
    PLACE_WALL,
    PLACE_DOTS /* for the middle of a long chain */
} place_kind;

typedef struct {
    place_kind kind;
    int name;                 /* in the model, or -1 */
    char *coordinate, *label; /* either may be "" */
    const expr *position;     /* NULL for a wall or dots */
    bool turns;
} place;

typedef enum {
    PART_SPRING, /* the first three are by their order of derivative */
    PART_DAMPER,
    PART_INERTER,
    PART_FRICTION,
    PART_STOP,  /* meets when its ends close */
    PART_CATCH, /* a stop that meets when they part */
    PART_BACKLASH,
    PART_BOX,
    PART_TIE,    /* from a lever to a place that moves it */
    PART_GEARS,  /* `label` is that of the first wheel, and `other_label` the second's */
    PART_RACK,   /* and pinion */
    PART_SPREAD, /* an actuator that pushes its ends apart */
    PART_SQUEEZE,
    PART_FLOOR, /* friction with the ground under a block */
    PART_ADDED, /* a part of the model's with one end */
    PART_PUSH,
    PART_PULL
} part_kind;

enum { GROUND = -1 };

typedef struct {
    part_kind kind;
    slong from, to;             /* `to` may be GROUND, as it is for a push or a pull */
    char *label, *other_label;  /* the last may be NULL */
    const statement *statement; /* may be NULL */
    bool turns;
    double closes, opens,
        gap; /* in pixels: how far its ends move together and apart, and where it makes contact */
} part;

/* Exchanges its ends. */
void part_reverse(part *p);
void part_clear(part *p);

/* Whether it has one end, and so needs no ground. */
static inline bool part_is_force(const part *p)
{
    return p->kind >= PART_FLOOR;
}

typedef struct {
    place *places;
    part *parts;
    char **notes; /* statements that belong to no place */
    slong place_count, part_count, note_count;
    heading heading;
} network;

/* In the order declared. With `numbers`, labels have those too. */
void network_init(network *n, const definition *d, evaluator *numbers);
void network_clear(network *n);

/* Which way gravity has the positive direction drawn. */
heading model_heading(const definition *d);

/* order.c: puts the places in their order on the line, between any walls, and shortens a long
 * chain. A part then runs from a lower place to a higher one, or to GROUND. */
void network_arrange(network *n);

/* layout.c: the longest way that a place slides in a film. */
double network_travel(const network *n, film *f);

/* Draws each frame, with `scale` pixels to a unit of sliding. Parts are drawn under their own
 * numbers, and then the places. With `anchor`, the last place rests there, and is left for the
 * caller to draw. */
void network_draw(canvas *frames, network *n, film *f, double scale, const spot *anchor);

/* bar.c: draws a body that both slides and tilts, on a column of parts at each of its points. False
 * if the network is not of that kind. */
bool network_draw_bar(canvas *frames, const network *n, film *f);

/* storeys.c: draws a chain as the floors of a building, which sway. */
msd_status network_draw_storeys(canvas *frames, const network *n, film *f, msd_error *error);

/* symbols.c: a part between `left` and `right`, which at rest are symbol_length apart. */
enum { SYMBOL_HALF = 13, SHAFT_DROP = 56 };
double symbol_length(const canvas *c, const part *p);
void symbol_draw(canvas *c, const part *p, double left, double right, double v);

/* How far it and its label reach on the negative side of its line, and on the positive. */
double symbol_before(const canvas *c, const part *p);
double symbol_after(const canvas *c, const part *p);

/* A cylinder on the line, which has turned through that angle. */
void symbol_cylinder(canvas *c, spot centre, double length, double half, double angle);

/* An arrow that shows which way things fall, to the right of all else. */
void symbol_gravity(canvas *frames, slong count, const char *label, spot way);

/* Hatched on the side of `side`, which is -1 or 1. */
void symbol_wall(canvas *c, spot centre, double half, int side);

#endif
