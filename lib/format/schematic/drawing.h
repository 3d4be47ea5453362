#ifndef FORMAT_SCHEMATIC_DRAWING_H
#define FORMAT_SCHEMATIC_DRAWING_H

#include "format/schematic/network.h"

#include <msd/drawing.h>

struct msd_drawing {
    msd_model *model;
    msd_view view;
    msd_layout layout;
    network network; /* empty unless it was drawn as one */
    film film;
    char *title;
    canvas *frames;
    slong frame_count;
    double seconds;       /* that the frames last */
    double width, height; /* to fit, or 0 */
    bool is_bare;         /* a motion has no trace and no remark */
};

/* Draws a frame for each of the film's. The title is left for later. */
msd_status drawing_draw(msd_drawing *d, msd_error *error);

/* Each of these is in the file of its name. */
msd_status draw_free_bodies(canvas *c, const network *n, const definition *d, msd_error *error);
msd_status draw_blocks(canvas *c, const msd_model *model, bool with_values, msd_error *error);
msd_status draw_flow(canvas *c, const msd_model *model, bool with_values, msd_error *error);
void draw_plane(canvas *frames, const definition *d, film *f, msd_view view);
void draw_gauges(canvas *frames, const definition *d, film *f);

/* plane_points.c: marks the unknowns that have a sine or a cosine in `e`, and adds them to any
 * `order`. */
void mark_angles(bool *angles, name_list *order, const definition *d, const expr *e);

#endif
