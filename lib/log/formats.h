/* The readers of files. Each fills in a log's sheet, its rows and what else the format tells. */
#ifndef MSD_LOG_FORMATS_H
#define MSD_LOG_FORMATS_H

#include "log/log.h"

/* There is a NUL after the bytes. */
typedef struct {
    const char *bytes;
    size_t length;
} file_bytes;

typedef struct {
    bool (*recognises)(file_bytes file);
    msd_status (*read)(msd_log *log, file_bytes file, msd_error *error);
} log_format;

/* Each in the file of its name. The last takes anything. */
extern const log_format FORMAT_MATLAB, FORMAT_WORKBOOK, FORMAT_WAVE, FORMAT_UNIVERSAL_BINARY,
    FORMAT_UNIVERSAL, FORMAT_LABVIEW, FORMAT_PEER, FORMAT_SMC, FORMAT_V2, FORMAT_SPICE,
    FORMAT_SERIAL, FORMAT_LABELLED, FORMAT_DELIMITED;

/* A column of numbers under its header, which may be NULL in all of a log's. */
typedef struct {
    const char *header;
    const double *values;
    size_t stride;
} number_column;

/* log.c: these fill an empty log, and give it times that are even. */
msd_status log_check_size(const msd_log *log, double numbers, msd_error *error);
msd_status log_fill(msd_log *log, const number_column *columns, size_t column_count,
                    size_t row_count, msd_error *error);
void log_set_step(msd_log *log, double step);
void log_remark(msd_log *log, const char *format, ...) PRINTF_LIKE(2, 3);

/* log.c: an empty one. */
msd_log *log_new(const char *name);

/* delimited.c: finds the header and the rows in the sheet. */
msd_status log_find_rows(msd_log *log, msd_error *error);

/* delimited.c: the same, and any layout of an oscilloscope's or a record's. */
msd_status log_read_sheet(msd_log *log, msd_error *error);

/* scan.c: a place in a file's text. */
typedef struct {
    const char *at, *end;
    slong line;
} scanner;

scanner scanner_new(file_bytes file);

/* The rest of the line, without its end, which is passed. */
file_bytes scan_line(scanner *s);

/* The next number, on this line or a later one. Fortran's may run together, and have D for E.
 * False, with only blanks passed, if there is none. */
bool scan_number(double *value, scanner *s);

/* What follows a word in a line, in any case; or NULL. */
const char *after_word(file_bytes line, const char *word);

/* A whole number of up to 8 bytes. */
uint64_t binary_bits(const char *bytes, size_t size, bool big_endian);

/* A number of 4 or 8 bytes in IEEE 754 form. */
double binary_number(const char *bytes, size_t size, bool big_endian);

/* Makes the sheet's last row one of data. */
void log_take_last_row(msd_log *log);

#endif
