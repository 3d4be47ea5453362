/* Where things are: a number for each of a model's names, at one instant or in each frame of a
 * film. */
#ifndef FORMAT_SCHEMATIC_POSE_H
#define FORMAT_SCHEMATIC_POSE_H

#include "model/binding.h"

typedef struct {
    evaluator *constants;
    double *values;
    const bool *left_out; /* by name: angles whose sines and cosines count as 0. May be NULL */
} pose;

/* 0 where it is not finite, or is no position. */
double pose_value(const pose *p, const expr *e);

/* How it changes with a name, for an expression that is linear in that. */
double pose_slope(const pose *p, const expr *e, int name);

typedef struct {
    evaluator constants;
    binding binding;
    double *values; /* a row for each frame */
    slong count, width;
    bool is_mode, is_true_size;
} film;

/* One frame, with the initial values. A parameter with no value is drawn as 1. Clear it even after
 * a failure. */
msd_status film_init(film *f, const msd_model *model, msd_error *error);
void film_clear(film *f);

/* Has that many frames, with every signal at 0. */
void film_rewind(film *f, slong count);

static inline pose film_pose(film *f, slong frame)
{
    return (pose){&f->constants, f->values + frame * f->width, NULL};
}

/* From the lowest value to the highest, counting 0. */
double film_travel(film *f, const expr *e);

/* What the largest motion is magnified to, in pixels: more than a block's width. */
enum { TRAVEL = 80 };

static inline bool is_signal(const definition *d, const expr *e)
{
    const name_kind kind = e->kind == EXPR_NAME ? d->symbols[e->value].kind : NAME_UNUSED;
    return kind == NAME_INPUT || kind == NAME_NODE || kind == NAME_VAR || kind == NAME_OUTPUT;
}

/* Without any sums of one term round it. */
const expr *unwrapped(const expr *e);
/* NULL if it has none. */
const expr *first_signal(const definition *d, const expr *e);
/* NULL unless it has just one, perhaps several times. */
const expr *only_signal(const definition *d, const expr *e);

#endif
