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
    locus_points features[2];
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

/* locus_paths.c. The caller frees the points. */
void locus_trace(locus_paths *paths, const msd_locus *locus);

#endif
