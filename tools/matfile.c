#include "matfile.h"

#include "common/cli.h"

#include <errno.h>
#include <matio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

/* matio wants the whole matrix at once, so the rows wait in a temporary file that is then mapped.
 */
struct matfile {
    const char *path, *variable;
    size_t dimensions[2];
    FILE *spool;
};

static _Noreturn void fail_to_save(const matfile *m)
{
    fail(EXIT_BAD_INPUT, "cannot write '%s': %s", m->path,
         errno ? strerror(errno) : "the file came out incomplete");
}

static void spool_row(const double *row, size_t index, void *data)
{
    (void)index;
    matfile *m = data;
    if (fwrite(row, sizeof *row, m->dimensions[0], m->spool) != m->dimensions[0])
        fail_to_save(m);
}

matfile *matfile_follow(msd_table *table, const char *path, const char *variable)
{
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
    size_t length = strlen(variable);
    if (!strspn(variable, LETTERS) || strspn(variable, LETTERS "0123456789_") != length ||
        length > 63)
        fail_usage(
            "--variable needs a letter, then up to 62 letters, digits or underscores; not '%s'",
            variable);
    matfile *m = allocate(1, sizeof *m);
    *m = (matfile){
        path, variable, {msd_table_column_count(table), msd_table_row_count(table)}, NULL};
    if ((double)m->dimensions[0] * (double)m->dimensions[1] > 2.5e8)
        fail(EXIT_LIMIT,
             "the matrix is past a MAT file's limit of 250000000 numbers; CSV streams any number");
    claim_output(path);
    if (!(m->spool = tmpfile()))
        fail_to_save(m);
    msd_table_on_row(table, spool_row, m);
    return m;
}

void matfile_write(matfile *m)
{
    size_t bytes = m->dimensions[0] * m->dimensions[1] * sizeof(double);
    if (fflush(m->spool) != 0)
        fail_to_save(m);
    void *data = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, fileno(m->spool), 0);
    if (data == MAP_FAILED)
        fail(EXIT_LIMIT, "out of memory: the matrix is past the limit of the memory available");
    const char *temporary = file_begin(m->path);
    errno = 0;
    mat_t *file = Mat_CreateVer(temporary, "MATLAB 5.0 MAT-file, written by msd-sim", MAT_FT_MAT5);
    matvar_t *matrix = Mat_VarCreate(m->variable, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, m->dimensions,
                                     data, MAT_F_DONT_COPY_DATA);
    bool written = file && matrix && Mat_VarWrite(file, matrix, MAT_COMPRESSION_NONE) == 0;
    written &= file && Mat_Close(file) == 0;
    Mat_VarFree(matrix);
    /* matio does not check its writes, so the size is checked: a header of 128 bytes, 48 of tags,
     * the name unless it is short enough to share its tag, then the numbers and their tag. */
    size_t name = strlen(m->variable) <= 4 ? 0 : (strlen(m->variable) + 7) / 8 * 8;
    struct stat result;
    if (!written || stat(temporary, &result) != 0 ||
        (size_t)result.st_size < 128 + 48 + name + 8 + bytes)
        fail_to_save(m);
    munmap(data, bytes);
    (void)fclose(m->spool);
    file_commit(m->path);
}
