/* What a producer of rows fills in. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include "base/error.h"
#include "base/progress.h"

#include <msd/table.h>

/* What a column holds, which decides how it is written and drawn. */
typedef enum {
    COLUMN_TIME,
    COLUMN_PARAMETER,
    COLUMN_VALUE,
    COLUMN_VERDICT,
    COLUMN_INPUT,
    COLUMN_ENERGY,
    COLUMN_PASS /* 1 where every constraint is met, and otherwise 0 */
} column_role;

typedef struct {
    char *name;
    column_role role;
    char unit[96]; /* "" if it is not known */
    size_t steps;  /* of a swept parameter */
    bool logarithmic;
    bool is_drawn;     /* at random */
    bool has_limit[2]; /* from below, and from above */
    double limits[2];
} table_column;

typedef struct {
    msd_row_handler *handler;
    void *data;
} row_observer;

struct msd_table {
    table_column *columns;
    slong column_count;
    slong traced_poles;  /* that many [re, im] pairs follow the columns of each row */
    bool uses_all_cores; /* to produce its rows */
    size_t row_count, next_row;
    bool exact, is_shard;
    bool in_gravities; /* an input was given in g, so people are shown accelerations in that too */

    /* Rows are asked for in order. */
    msd_status (*produce)(const double **row, void *state, size_t index, msd_error *error);
    void (*release)(void *state);
    void *state;
    progress_monitor *progress; /* owned; it is told of each row */
    const msd_counts *counts;   /* of a simulation; otherwise NULL */
    slong reduced_order;        /* if a reduced model was simulated; otherwise 0 */

    row_observer *observers;
    slong observer_count;
};

/* A name already in use gets an underscore. */
table_column *table_add_column(msd_table *table, const char *name, column_role role);
void column_set_unit(table_column *c, const char *unit_text);

/* Whether people are shown it in g. */
bool column_in_gravities(const msd_table *table, slong column);

#endif
