/* The roots of poles(s) + gain zeros(s), beside any that do not move. */
#ifndef ANALYSIS_STABILITY_LOCUS_H
#define ANALYSIS_STABILITY_LOCUS_H

#include "algebra/roots.h"
#include "system/system.h"

#include <msd/stability.h>

typedef struct {
    msd_locus_point *items;
    slong count;
} locus_points;

struct msd_locus {
    msd_system *system; /* with the gain as its one symbol */
    fmpz_poly_t poles, zeros;
    root_set starts, ends, fixed; /* the roots of those two, and of their common factor */
    locus_points features[3];
    double zeta; /* of the last of those; NaN until it is asked for */
    struct {
        msd_locus_angle *items;
        slong count;
    } ends_angles[2];
    bool along_axis; /* the locus is symmetric about the imaginary axis, and may run along it */
    fmpq_t centre;
    double *angles;
    slong angle_count;
};

/* Each row has a point of every branch, so each column is a continuous path. */
typedef struct {
    double complex *points;
    slong rows, branches;
    double reach; /* the size of the region that matters */
} locus_paths;

/* locus_paths.c: the branches are smooth in a view of the whole, and in a view of the origin that
 * is `closest` across. The caller frees the points. */
void locus_trace(locus_paths *paths, const msd_locus *locus, double closest);

/* locus.c: the gain -poles/zeros at a root, which is s itself, or with `zeta` not NULL the distance
 * along the ray of that damping ratio, or with `squared` the square of that. NaN if it is not real.
 */
double locus_gain_at(double complex *place, const msd_locus *l, root_set *set, slong index,
                     const fmpq *zeta, bool squared);
void locus_add_point(locus_points *list, double gain, double re, double im);
void locus_sort_points(locus_points *list);
/* locus_angles.c */
void locus_find_end_angles(msd_locus *l);

#endif
