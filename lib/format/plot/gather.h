/* Rows of a table, thinned as they pass so that memory does not grow with their number. */
#ifndef MSD_FORMAT_PLOT_GATHER_H
#define MSD_FORMAT_PLOT_GATHER_H

#include "base/memory.h"
#include "base/table.h"
#include "format/plot/plot.h"

enum { MOST_CELLS = 250, MOST_LOCUS_ROWS = 2000, MOST_PHASE_ROWS = 100000 };

typedef enum { CURVES, HEAT_MAP, LOCUS, PHASE, HISTOGRAMS } picture;

struct gathered {
    picture kind;
    table_column *columns; /* named by their labels */
    slong column_count, traced_poles;
    size_t row_count;
    slong axes[2], first_value; /* columns */
    bucket *buckets;            /* for curves: BUCKETS for each column */
    double *sizes;              /* for each column, that in SI of the unit that is shown */
    double *rows;               /* otherwise: the rows kept */
    slong width, kept, case_number;
};

/* sweep.c */
void draw_histograms(msd_plot *plot, const gathered *g);

static inline size_t stride_for(size_t count, size_t most)
{
    return (count + most - 1) / most;
}

#endif
