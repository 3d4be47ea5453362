/* A scene of points and bodies. plane_points.c finds where each is, and plane.c draws them. */
#ifndef FORMAT_SCHEMATIC_PLANE_H
#define FORMAT_SCHEMATIC_PLANE_H

#include "format/schematic/drawing.h"

enum { AXES = 3, SCENE_SIZE = 340 };

typedef struct {
    const expr *along[AXES]; /* each may be NULL */
    const expr *body;        /* a coordinate of the body that it is on, or NULL */
} point;

typedef struct {
    canvas *c;
    const definition *d;
    labeller words;
    pose now;
    bool *left_out;
    grip *grips; /* by statement */
    bool in_space, as_forces;
    double scale;
    slong tensions, mounts; /* the rods and the mounts so far */
    char **laws;            /* of the forces in mounts, to go under the picture */
    slong law_count;
} scene;

/* The node that is its body's `member`, such as "rx". */
int body_node(const scene *s, const expr *coordinate, const char *member);

/* One end of the statements that are the components of one. */
point point_of_statement(const scene *s, const statement *first, bool far_end);

/* A point of a body is written as its motion, and its arm shows in how that depends on the angles.
 */
void point_arm(double *arm, const scene *s, const point *p);

spot scene_project(const scene *s, const double *x);

spot spot_of(const scene *s, const point *p, bool at_rest);

spot axis_way(const scene *s, int axis, double sign);

bool point_is_fixed(const scene *s, const point *p);

/* Whether `a`, less the rods that are left out, is `b` however the model moves. */
bool same_point(const scene *s, const point *a, const point *b);

bool is_point_mass(const statement *st);

bool starts_statement(const scene *s, const statement *st);

/* Whether a point, less the rods that are left out, is another mass, which draws its own. */
bool meets_mass(const scene *s, const point *p);

/* The axis of a mass that moves along one alone, with a node of its own; otherwise -1. */
int rail_of(const scene *s, const point *p);

/* The mass on a rail that an element or a force along one line acts on, from the ground; or NULL.
 */
const statement *rail_under(const scene *s, const statement *st);

const statement *scene_gravity(const scene *s, spot *way);

bool is_placed_in_scene(const statement *st);

/* That of every point in every frame, at a scale of 1. */
bounds scene_room(scene *s, film *f, bool at_rest);

/* Scales the film so that the largest motion can be seen, if it is too small or is of bodies. */
void scene_magnify(scene *s, film *f);

#endif
