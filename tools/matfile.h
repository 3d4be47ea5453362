/* Saves a table as one matrix in a MAT file. Only msd-sim links it, as matio is slow to load. */
#ifndef TOOLS_MATFILE_H
#define TOOLS_MATFILE_H

#include <msd/msd.h>

typedef struct matfile matfile;

/* Starts to collect the table's rows, which become the matrix's columns. */
matfile *matfile_follow(msd_table *table, const char *path, const char *variable);
void matfile_write(matfile *m);

#endif
