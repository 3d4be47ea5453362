#ifndef FORMAT_SCHEMATIC_DRAWING_H
#define FORMAT_SCHEMATIC_DRAWING_H

#include "algebra/formula.h"
#include "format/schematic/network.h"

#include <msd/drawing.h>

struct msd_drawing {
    msd_model *model;
    network network; /* empty unless it is a schematic */
    char *title;
    canvas *frames;
    slong frame_count;
    double seconds;       /* that the frames last */
    double width, height; /* to fit, or 0 */
};

/* Draws a schematic anew, with a frame for each row of shifts. `remark` may be NULL. */
void drawing_set_frames(msd_drawing *d, const double *shifts, slong count, const char *remark);

/* A new string. */
char *label_of_formula(const math *m);

/* bodies.c and blocks.c */
msd_status draw_free_bodies(canvas *c, const msd_model *model, msd_error *error);
msd_status draw_blocks(canvas *c, const msd_model *model, bool with_values, msd_error *error);

#endif
