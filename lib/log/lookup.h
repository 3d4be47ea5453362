/* The two columns of a table's file, as points. */
#ifndef MSD_LOG_LOOKUP_H
#define MSD_LOG_LOOKUP_H

#include "model/model.h"

typedef struct {
    double *x, *y;
    slong count;
} lookup;

/* What a table is read against. */
typedef enum { AGAINST_TIME, AGAINST_MOTION, AGAINST_OTHER } table_argument;

/* One against time is a log, whose times may repeat. In any other, x rises. Clear it even after a
 * failure. */
msd_status lookup_init(lookup *l, const table_file *file, table_argument argument,
                       const msd_model *model, msd_error *error);
void lookup_clear(lookup *l);

/* The row at which the straight stretch that holds x starts. The first and last go on for ever. */
slong lookup_stretch(const lookup *l, double x);
double lookup_slope(const lookup *l, slong stretch);

#endif
