/* Rows of numbers that are computed as they are read, so that a long run takes no more memory
 * than a short one. Simulations, sweeps and sampled responses all come as tables. */
#ifndef MSD_TABLE_H
#define MSD_TABLE_H

#include <msd/base.h>

typedef struct msd_table msd_table;

MSD_API void msd_table_free(msd_table *table);

MSD_API size_t msd_table_column_count(const msd_table *table);
MSD_API const char *msd_table_column_name(const msd_table *table, size_t column);
MSD_API size_t msd_table_row_count(const msd_table *table);

/* Computes the next row, or sets `*row` to NULL after the last. It lasts until the next call. An
 * empty cell is NaN, and a verdict is its msd_verdict. After a failure the table has ended. */
MSD_API msd_status msd_table_next(const double **row, msd_table *table, msd_error *error);

/* The same for up to `most_rows`, one after another in `values`. `*count` is how many there were,
 * even after a failure. */
MSD_API msd_status msd_table_read(double *values, size_t *count, msd_table *table, size_t most_rows,
                                  msd_error *error);

/* Of a simulation, up to the last row that was read; NULL for any other table. */
MSD_API const msd_counts *msd_table_counts(const msd_table *table);

typedef void msd_row_handler(const double *row, size_t index, void *data);

/* Adds a handler that sees each row from now on, whoever reads it. */
MSD_API void msd_table_on_row(msd_table *table, msd_row_handler *handler, void *data);

#endif
