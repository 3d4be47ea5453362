/* A sheet with its header and data rows found, and its columns as numbers. */
#ifndef LOG_LOG_H
#define LOG_LOG_H

#include "base/sheet.h"
#include "model/quantity.h"

#include <msd/drive.h>

struct msd_log {
    owner_count owners;
    char *file;
    sheet sheet;
    slong header, units, long_header; /* rows of the sheet, or -1 */
    slong *rows;                      /* the sheet's data rows */
    slong row_count, column_count;
    slong first_column;                      /* those before it hold settings */
    slong skipped_count, first_skipped_line; /* titles and comments */
    char mark;                               /* the decimal mark */

    char *chosen_time; /* a column; may be NULL */
    double step;       /* between rows, whatever the file says; or 0 */
    /* If not NULL, the times or frequencies of the rows, which the format gives. They stand in for
     * any `own_column`. */
    double *own_times;
    slong own_column;
    double *factors; /* if not NULL, each column is times this besides any unit that it names */
    msd_log *axis;   /* if not NULL, its one column's header is the unit of `own_times` */
    bool of_frequencies;
    bool unnamed;        /* its headers are not the user's, so columns can go by position */
    bool first_is_usual; /* its first column is the one to take unasked */
    slong first_letter;  /* in a workbook, the number from 1 of its first column; otherwise 0 */
    slong places;        /* a row of the sheet that says where each column was measured, or -1 */
    char *remark;        /* a warning for whoever uses it; may be NULL */
    const msd_log_times *asked; /* only while it is read */
};

/* `bytes` has a NUL after it. */
msd_status log_from_bytes(msd_log **log, const char *bytes, size_t length, const char *name,
                          const msd_log_times *times, msd_error *error);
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

/* The letters that start a spreadsheet's reference, such as AB in AB7, and their number from 1.
 */
size_t letters_length(const char *name);
slong letters_number(const char *name);

/* The column that a user chose, by header or by number from 1. It must exist. */
msd_status log_chosen_column(slong *column, const msd_log *log, const char *chosen,
                             msd_error *error);

/* These give a new array with one number for each row up to the column's end, in SI, and NaN in
 * any rows before its start. `signal` names the one whose dimension it must have, and may be
 * NULL. */
msd_status log_values(double **values, const msd_log *log, slong column, const char *signal,
                      const msd_model *model, msd_error *error);

/* Clock times, and times that start below 0, count from the first row. `chosen` may be NULL,
 * and so the time's column NO_COLUMN. It warns through `model`. */
msd_status log_times(double **times, slong *column, const msd_log *log, const char *chosen,
                     const msd_model *model, msd_error *error);

/* What a column's header says of its numbers. */
typedef struct {
    double factor; /* to SI; for decibels, their reference */
    bool has_unit, decibels;
    quantity quantity;
} column_scale;

/* The same where a column may be in dB, with `decade` of those to a factor of ten. */
msd_status log_levels(double **values, const msd_log *log, slong column, const column_scale *scale,
                      double decade, msd_error *error);

/* The rows up to a column's last cell that is not empty; of NO_COLUMN, all. */
slong log_length(const msd_log *log, slong column);

/* How many rows have both a time and a value in that column. Warns if the times go on. */
msd_status log_shared_length(slong *count, const msd_log *log, slong time_column, slong column,
                             const msd_model *model, msd_error *error);

/* Takes out the rows before a column's start, from it and from the times beside it. */
void log_drop_unstarted(double *times, double *values, slong *count);

/* Gives any warnings about how it was read. */
void log_warn(const msd_log *log, const msd_model *model);

/* Whether it holds notes or nothing, and so is no signal. */
bool log_column_is_text(const msd_log *log, slong column);

/* Where runs stand side by side, the number of the time column that goes with a chosen one. It
 * is appended to `number`, unless the log has just one. */
msd_status log_time_beside(text *number, const msd_log *log, const char *chosen, msd_error *error);

/* The numbers as they stand, from the first row on. */
msd_status log_raw_values(double **values, const msd_log *log, slong column, msd_error *error);

/* Multiplies them by a factor, to the last digit if that is one over a whole number. */
void log_rescale(double *values, slong count, double factor);

/* The one column of numbers besides the time; NO_COLUMN if there are more, or none. */
slong log_only_column(const msd_log *log, slong time_column);

#define FAIL_IN_LINE(log, line, error, ...) \
    (error_set(error, MSD_INVALID, __VA_ARGS__), error_place(error, (log)->file, line), MSD_INVALID)

/* times.c: a column that is headed as a time, holds times of day, or leads and never falls. */
slong log_likely_time(const msd_log *log);

/* frequencies.c: the column that was chosen, or is headed as a frequency; otherwise the first.
 */
msd_status log_frequency_column(slong *column, const msd_log *log, const char *chosen,
                                msd_error *error);
bool log_heads_frequency(const msd_log *log, slong column);

/* In rad/s, from Hz unless the header names another unit. */
msd_status log_frequencies(double **omega, const msd_log *log, slong column, const msd_model *model,
                           msd_error *error);

/* A new array of the indices by rising frequency. Equal ones keep the order of the sweep. */
slong *frequency_order(const double *omega, slong count);

/* Fails, listing the headers, for want of a column for `what`. */
msd_status log_fail_missing(const msd_log *log, const char *what, const char *advice,
                            msd_error *error);

/* units.c: holds a column's unit to a need. */
msd_status log_column_scale(column_scale *scale, const msd_log *log, slong column,
                            const quantity_need *need, const msd_model *model, msd_error *error);
quantity_need log_need_of(const msd_model *model, const char *signal);

/* units.c: the same for a column of times, frequencies or phases, in "s", "Hz" or "rad". */
msd_status log_axis_scale(column_scale *scale, const msd_log *log, slong column,
                          const char *in_unit, const msd_model *model, msd_error *error);

/* The rest are in header.c. This gives the unit as it is written, if there is one: from a row
 * of units, "x [mm]", "x/mm", "x in mm" or "x_mm". */
void log_written_unit(text *out, const msd_log *log, slong column, const msd_model *model);

/* Whether its headers hold one of these, in lower case, with a space for each end of a word. */
bool log_column_says(const msd_log *log, slong column, const char *const *any);
#define COLUMN_SAYS(log, column, ...) \
    log_column_says(log, column, (const char *const[]){__VA_ARGS__, NULL})

/* Moves `*cell` to the name in a header such as "# Time (s)" or "x/mm", and returns its length.
 */
size_t header_name(const char **cell);

/* The length of that name without a unit at its end, as in time_ms. */
size_t header_stem(const char *name, size_t length);
bool header_spells(const char *bytes, size_t length, const char *name); /* in any case */
bool header_names_signal(const char *name, size_t length, const msd_model *model);
bool header_is_time(const char *cell);

/* 3 for the whole header, 2 for its name, 1 for either in another case, 0 for no match. */
int header_closeness(const char *cell, const char *name);

#endif
