/* A Level 5 file with one matrix is a header and then the numbers, so the rows go straight to it.
 * A library such as matio wants the whole matrix in memory. */
#include "matfile.h"

#include "common/cli.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>

enum { TYPE_INT8 = 1, TYPE_INT32 = 5, TYPE_UINT32 = 6, TYPE_DOUBLE = 9, TYPE_MATRIX = 14 };
enum { CLASS_DOUBLE = 6, LONGEST_NAME = 63 };

struct matfile {
    const char *path;
    size_t width;
    FILE *stream;
};

static _Noreturn void fail_to_save(const matfile *m)
{
    fail(EXIT_BAD_INPUT, "cannot write '%s': %s", m->path, strerror(errno));
}

static void put(const matfile *m, const void *bytes, size_t length)
{
    if (fwrite(bytes, 1, length, m->stream) != length)
        fail_to_save(m);
}

static void put_row(const double *row, size_t index, void *data)
{
    (void)index;
    const matfile *m = data;
    put(m, row, m->width * sizeof *row);
}

/* Everything is in this machine's byte order, which the letters M and I show. */
static void put_header(const matfile *m, const char *variable, uint32_t rows)
{
    char description[125], name[LONGEST_NAME + 1] = "";
    (void)snprintf(description, sizeof description, "%-124s",
                   "MATLAB 5.0 MAT-file, written by msd-sim");
    put(m, description, sizeof description - 1);
    put(m, (const uint16_t[]){0x100, 'M' << 8 | 'I'}, 4);

    const uint32_t width = (uint32_t)m->width, bytes = 8 * width * rows;
    const uint32_t length = (uint32_t)strlen(variable), padded = (length + 7) / 8 * 8;
    const uint32_t tags[][2] = {{TYPE_MATRIX, 48 + padded + bytes},
                                {TYPE_UINT32, 8},
                                {CLASS_DOUBLE, 0},
                                {TYPE_INT32, 8},
                                {width, rows},
                                {TYPE_INT8, length}};
    put(m, tags, sizeof tags);
    (void)snprintf(name, sizeof name, "%s", variable);
    put(m, name, padded);
    put(m, (const uint32_t[]){TYPE_DOUBLE, bytes}, 8);
}

matfile *matfile_follow(msd_table *table, const char *path, const char *variable)
{
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
    size_t length = strlen(variable);
    if (!strspn(variable, LETTERS) || strspn(variable, LETTERS "0123456789_") != length ||
        length > LONGEST_NAME)
        fail_usage(
            "--variable needs a letter, then up to 62 letters, digits or underscores; not '%s'",
            variable);
    matfile *m = allocate(1, sizeof *m);
    *m = (matfile){path, msd_table_column_count(table), NULL};
    if ((double)m->width * (double)msd_table_row_count(table) > 2.5e8)
        fail(EXIT_LIMIT,
             "the matrix is past a MAT file's limit of 250000000 numbers; CSV streams any number");
    claim_output(path);
    if (!(m->stream = fopen(file_begin(path), "wb")))
        fail_to_save(m);
    put_header(m, variable, (uint32_t)msd_table_row_count(table));
    msd_table_on_row(table, put_row, m);
    return m;
}

void matfile_finish(matfile *m)
{
    if (fclose(m->stream) != 0)
        fail_to_save(m);
}
