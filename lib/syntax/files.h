/* The files that a text names, each read once. */
#ifndef MSD_SYNTAX_FILES_H
#define MSD_SYNTAX_FILES_H

#include "base/memory.h"
#include "syntax/source.h"

#include <msd/model.h>

typedef struct {
    char *path;
    text contents;
} kept_file;

/* Start from file_store_init. */
typedef struct {
    char *folder; /* of the text's own file, with its slash */
    msd_file_opener *open;
    void *open_data;
    kept_file **kept;
    slong count;
} file_store;

FILE *open_plainly(const char *path, void *data);

void file_store_init(file_store *store, const char *own_path, msd_file_opener *open, void *data);
void file_store_clear(file_store *store);

/* A new string: a written path, as seen from the working folder. */
char *file_store_path(const file_store *store, const char *written, size_t length);

/* Appends a file's bytes, and does not keep them. */
msd_status file_store_read(text *contents, const file_store *store, const char *path,
                           msd_error *error);

msd_status file_store_keep(table_file *file, file_store *store, const char *written, size_t length,
                           msd_error *error);

#endif
