/* The symmetric matrices that a model names, each read once from Matrix Market or CSV. */
#ifndef MODEL_MATRIX_H
#define MODEL_MATRIX_H

#include "syntax/files.h"

typedef struct {
    int row, column, line;
    fmpq_t value;
} matrix_entry;

/* It holds both triangles, by row and then column, with no zeros. */
typedef struct {
    char *path;
    slong size, count;
    matrix_entry *entries;
} file_matrix;

/* Reading the model again shares it, and so opens no file. */
typedef struct {
    owner_count owners;
    file_matrix **items;
    slong count;
    file_store files;
} matrix_store;

matrix_store *matrix_store_new(const char *model_path, msd_file_opener *open, void *data);
void matrix_store_release(matrix_store *store);
msd_status matrix_store_find(const file_matrix **found, matrix_store *store, const char *path,
                             size_t length, msd_error *error);

/* For too many entries in all of a model's matrices. */
msd_status matrix_fail_total(msd_error *error);

/* matrix_file.c: fills in the size and the entries as the file has them. `mirrored` is set if it
 * leaves out one triangle. */
msd_status matrix_parse(file_matrix *m, bool *mirrored, const text *contents, msd_error *error);

#define FAIL_IN_MATRIX(m, line, error, status, ...) \
    (error_set(error, status, __VA_ARGS__), error_place(error, (m)->path, line), (status))

#endif
