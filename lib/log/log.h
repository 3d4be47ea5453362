/* A sheet with its header and data rows found, and its columns as numbers. */
#ifndef LOG_LOG_H
#define LOG_LOG_H

#include "base/sheet.h"
#include "model/model.h"

#include <msd/drive.h>

struct msd_log {
    owner_count owners;
    char *file;
    sheet sheet;
    slong header, units; /* rows of the sheet, or -1 */
    slong *rows;         /* the sheet's data rows */
    slong row_count, column_count;
    slong skipped_count, first_skipped_line; /* titles and comments */
};

msd_status log_from_bytes(msd_log **log, const char *bytes, size_t length, const char *name,
                          msd_error *error);
msd_log *log_share(const msd_log *log);

/* The line of the file that a row of data is on. */
static inline slong log_line(const msd_log *log, slong row)
{
    return log->sheet.rows[log->rows[row]].line;
}

enum { NO_COLUMN = -1 };

/* The column whose header is `name`, ignoring a unit and if need be case; or NO_COLUMN. With a
 * model, the unit may follow an underscore. */
msd_status log_match_column(slong *column, const msd_log *log, const char *name,
                            const msd_model *model, msd_error *error);

/* The column that a user chose, by header or by number from 1. It must exist. */
msd_status log_chosen_column(slong *column, const msd_log *log, const char *chosen,
                             msd_error *error);

/* These give a new array with one number for each data row, and warn through `model`. Times count
 * from the first row; `chosen` may be NULL. */
msd_status log_values(double **values, const msd_log *log, slong column, const char *signal,
                      const msd_model *model, msd_error *error);
msd_status log_times(double **times, slong *column, const msd_log *log, const char *chosen,
                     const msd_model *model, msd_error *error);

/* Fails, listing the headers, for want of a column for `what`. */
msd_status log_fail_missing(const msd_log *log, const char *what, const char *advice,
                            msd_error *error);

/* units.c: what turns a column into SI for a signal, or with NULL for time. It is 1, with a
 * warning, if the model does not ask for that. */
msd_status log_unit_factor(double *factor, const msd_log *log, slong column, const char *signal,
                           const msd_model *model, msd_error *error);

/* units.c: the length of a name without a unit after its last underscore, as in time_ms. */
size_t header_stem(const char *name, size_t length);
bool header_names_signal(const char *name, size_t length, const msd_model *model);

/* Header cells, as log.c and column.c both read them. */
size_t header_name(const char **cell);
bool header_is_time(const char *cell);

#endif
