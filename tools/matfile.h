/* Saves a table as one matrix in a MAT file. */
#ifndef TOOLS_MATFILE_H
#define TOOLS_MATFILE_H

#include <msd/msd.h>

typedef struct matfile matfile;

/* Starts to write the table's rows, which become the matrix's columns. */
matfile *matfile_follow(msd_table *table, const char *path, const char *variable);
void matfile_finish(matfile *m);

#endif
