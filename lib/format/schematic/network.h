/* A model as places on a line, and the parts between them. */
#ifndef FORMAT_SCHEMATIC_NETWORK_H
#define FORMAT_SCHEMATIC_NETWORK_H

#include "format/schematic/canvas.h"
#include "model/model.h"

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
    PART_TIE, /* from a lever to a place that moves it */
    PART_PUSH,
    PART_PULL
} part_kind;

enum { GROUND = -1 };

typedef struct {
    part_kind kind;
    slong from, to; /* `to` may be GROUND, as it is for a push or a pull */
    char *label;
} part;

/* The same part with its ends exchanged. */
static inline part_kind part_reversed(part_kind kind)
{
    return kind == PART_STOP ? PART_CATCH : kind == PART_CATCH ? PART_STOP : kind;
}

static inline bool part_is_force(const part *p)
{
    return p->kind == PART_PUSH || p->kind == PART_PULL;
}

typedef struct {
    place *places;
    part *parts;
    char **notes; /* statements that belong to no place */
    slong place_count, part_count, note_count;
    heading heading;
} network;

/* Clear it even after a failure. */
msd_status network_init(network *n, const msd_model *model, bool with_values, msd_error *error);
void network_clear(network *n);

/* Which way the positive direction is drawn. */
heading model_heading(const definition *d);

/* A new string, as spell_for_picture gives it, and cut short if it is long. */
char *label_from(const char *typed, size_t length);

/* order.c: puts the places in their order on the line, between any walls, and shortens a long
 * chain. A part then runs from a lower place to a higher one, or to GROUND. */
void network_arrange(network *n);

/* layout.c: `shifts`, if it is not NULL, moves each place by at most MOST_SHIFT. Parts are drawn
 * under their own numbers, and then the places. */
enum { MOST_SHIFT = 14 };
void network_draw(canvas *c, const network *n, const double *shifts);

/* symbols.c: a part between `left` and `right`, which at rest are symbol_length apart. */
enum { SYMBOL_HALF = 13 };
double symbol_length(const canvas *c, const part *p);
void symbol_draw(canvas *c, const part *p, double left, double right, double v);

/* How far it and its label reach on the negative side of its line, and on the positive. */
double symbol_before(const canvas *c, const part *p);
double symbol_after(const canvas *c, const part *p);

/* Hatched on the side of `side`, which is -1 or 1. */
void symbol_wall(canvas *c, spot centre, double half, int side);

#endif
