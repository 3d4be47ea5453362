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
extern const log_format FORMAT_MATLAB, FORMAT_UNIVERSAL, FORMAT_LABVIEW, FORMAT_PEER, FORMAT_SERIAL,
    FORMAT_DELIMITED;

/* log.c: an empty one. */
msd_log *log_new(const char *name);

/* delimited.c: finds the header and the rows in the sheet. */
msd_status log_find_rows(msd_log *log, msd_error *error);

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

/* A number of 4 or 8 bytes in IEEE 754 form. */
double binary_number(const char *bytes, size_t size, bool big_endian);

/* Makes the sheet's last row one of data. */
void log_take_last_row(msd_log *log);

#endif
