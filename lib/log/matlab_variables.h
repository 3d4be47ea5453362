/* The numeric variables of a Level 5 MAT file, as MathWorks' "MAT-File Format" describes it. */
#ifndef MSD_LOG_MATLAB_VARIABLES_H
#define MSD_LOG_MATLAB_VARIABLES_H

#include "log/formats.h"

/* A field of a lone struct counts as one, under its own name. */
typedef struct {
    char *name;
    size_t rows, columns;
    double *parts[2]; /* by columns; the second is NULL unless it is complex */
} mat_variable;

/* Start from {0}. */
typedef struct {
    mat_variable *items;
    slong count;
    double numbers, expanded; /* so far */
} mat_variables;

msd_status mat_variables_read(mat_variables *list, const msd_log *log, file_bytes file,
                              msd_error *error);
void mat_variables_clear(mat_variables *list);

#endif
