/* What drives the inputs: expressions in t, or measured logs. */
#ifndef MSD_DRIVE_H
#define MSD_DRIVE_H

#include <msd/base.h>
#include <msd/model.h>
#include <stdio.h>

/* A table of readings. It never changes once read. */
typedef struct msd_log msd_log;

/* Where a log's times come from, and how it is read. NULL or zeroes leave that to the file. */
typedef struct {
    const char *time_column; /* by header, or by number from 1 */
    double step;             /* between rows, whatever times the file has */
    const char *encoding;    /* of its text, by a name that iconv knows; otherwise it is UTF-8 */
    const char *sheet;       /* of a workbook; otherwise the first with numbers */
    bool of_spectra;         /* of a universal file, the spectra are wanted */
} msd_log_times;

/* Reads a table split by commas, semicolons, tabs or spaces, with or without a header; or a
 * workbook, a WAV or MAT file, or an instrument's own format, by its signature. Cells are checked
 * when their column is used. A long table stays open, and its columns are fetched from it then. */
MSD_API msd_status msd_log_read(msd_log **log, const char *path, const msd_log_times *times,
                                msd_error *error);

/* The same from memory, or from the rest of a stream, which stays open. `name` stands for the file
 * in messages. */
MSD_API msd_status msd_log_parse(msd_log **log, const char *contents, const char *name,
                                 const msd_log_times *times, msd_error *error);
MSD_API msd_status msd_log_read_stream(msd_log **log, FILE *stream, const char *name,
                                       const msd_log_times *times, msd_error *error);

/* The same from arrays, which are copied: one of `row_count` numbers for each header. A header may
 * name a unit, as in "x (mm)". */
MSD_API msd_status msd_log_new(msd_log **log, const char *const *headers,
                               const double *const *columns, size_t column_count, size_t row_count,
                               msd_error *error);
MSD_API void msd_log_free(msd_log *log);

/* A signal for each of some inputs; the others stay at zero. `input` is a name, or NULL for the
 * first input. With primes, as in "u''", the signal is that derivative, and u starts at rest. Names
 * are looked up when the drive is used with a system. */
typedef struct msd_drive msd_drive;

MSD_API msd_drive *msd_drive_new(void);
MSD_API void msd_drive_free(msd_drive *drive);

/* Replaces fopen for the tables that later signals name. NULL refuses them all. */
MSD_API void msd_drive_set_opener(msd_drive *drive, msd_file_opener *opener, void *data);

/* An expression in t and the model's parameters, such as "A*sin(2*t)". The words impulse, step and
 * ramp are those signals. "road(CLASS, SPEED)" is a random profile: see msd_drive_set_road. */
MSD_API msd_status msd_drive_add_signal(msd_drive *drive, const char *input, const char *signal,
                                        msd_error *error);

/* A column of a log, by header or by number from 1; NULL means the input's own name. It keeps its
 * own times, and is 0 before its first row; clock times, and times that start below 0, count from
 * that row. Only simulations and fits can use it. */
MSD_API void msd_drive_add_log(msd_drive *drive, const char *input, const msd_log *log,
                               const char *column);

/* The same for a log of these times and values, in SI. They are copied. */
MSD_API msd_status msd_drive_add_samples(msd_drive *drive, const char *input, const double *times,
                                         const double *values, size_t count, msd_error *error);

/* A road's profile has the spectrum of msd_spectrum_new between two frequencies in rad/s, which it
 * needs, and phases from the seed. Only simulations can use it. */
MSD_API msd_status msd_drive_set_road(msd_drive *drive, double low, double high, unsigned long seed,
                                      msd_error *error);

/* Clamps an input to within `limit` of zero. Only simulations and fits can use it. */
MSD_API msd_status msd_drive_add_limit(msd_drive *drive, const char *input, double limit,
                                       msd_error *error);

/* Whether logged values last until the next row, instead of being joined by straight lines. */
MSD_API void msd_drive_set_hold(msd_drive *drive, bool hold);

#endif
