/* Pictures of a model itself, laid out with no hints. */
#ifndef MSD_DRAWING_H
#define MSD_DRAWING_H

#include <msd/plot.h>

typedef enum {
    MSD_SCHEMATIC,             /* a model with no elements gets its blocks, if it is linear */
    MSD_SCHEMATIC_WITH_VALUES, /* the same, with numbers wherever they are known */
    MSD_FREE_BODIES,           /* each mass with the forces on it */
    MSD_BLOCKS /* of a linear model: its blocks in s, or else sums, gains and integrators */
} msd_view;

/* Which way a line of masses runs. It turns the picture, and not the physics. */
typedef enum {
    MSD_LAYOUT_NATURAL, /* against or with any gravity, and otherwise sideways */
    MSD_LAYOUT_SIDEWAYS,
    MSD_LAYOUT_UPRIGHT,
    MSD_LAYOUT_HANGING,
    MSD_LAYOUT_STOREYS /* a chain as the floors of a building, which move sideways */
} msd_layout;

/* Looks up "sideways", "upright", "hanging" or "storeys". */
MSD_API msd_status msd_layout_find(msd_layout *layout, const char *name, msd_error *error);

typedef struct msd_drawing msd_drawing;

/* `title` may be NULL. */
MSD_API msd_status msd_drawing_new(msd_drawing **drawing, const msd_model *model, msd_view view,
                                   const char *title, msd_error *error);
MSD_API msd_status msd_drawing_new_turned(msd_drawing **drawing, const msd_model *model,
                                          msd_view view, msd_layout layout, const char *title,
                                          msd_error *error);
MSD_API void msd_drawing_free(msd_drawing *drawing);

/* Scales it to fit this many pixels, from 100 to 10,000 each way. */
MSD_API msd_status msd_drawing_set_size(msd_drawing *drawing, size_t width, size_t height,
                                        msd_error *error);

/* These set a schematic moving in its SVG, magnified so that the largest motion is plain to see.
 * `drive` may be NULL and `until` NaN, as for a simulation. Modes count from 0. */
MSD_API msd_status msd_drawing_animate(msd_drawing *drawing, const msd_drive *drive, double until,
                                       msd_error *error);
MSD_API msd_status msd_drawing_animate_mode(msd_drawing *drawing, size_t mode, msd_error *error);

/* Has later motions leave out their clock, trace and remark, for a page that has its own. */
MSD_API void msd_drawing_set_bare(msd_drawing *drawing, bool bare);

/* An SVG document with no script in it, and a gnuplot script as from msd_plot_script. */
MSD_API char *msd_drawing_svg(const msd_drawing *drawing);
MSD_API char *msd_drawing_script(const msd_drawing *drawing, msd_terminal terminal);

#endif
