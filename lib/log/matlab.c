/* Level 5 MAT files with one plain matrix of doubles. Time may run along its rows, as msd-sim saves
 * it, or down its columns. */
#include "log/formats.h"

enum {
    HEADER_BYTES = 128,
    TYPE_DOUBLE = 9,
    TYPE_MATRIX = 14,
    CLASS_DOUBLE = 6,
    FLAG_COMPLEX = 0x800
};

static bool is_matlab(file_bytes file)
{
    return !strncmp(file.bytes, "MATLAB ", 7) &&
           !strncmp(file.bytes + strcspn(file.bytes, "-"), "-file", 5);
}

typedef struct {
    file_bytes rest;
    bool big_endian;
} element_reader;

static size_t word_at(const element_reader *r, const char *bytes)
{
    size_t value = 0;
    for (int k = 0; k < 4; k++)
        value = value << 8 | (unsigned char)bytes[r->big_endian ? k : 3 - k];
    return value;
}

/* Gives the next element's contents, and returns its type, or 0 if it is not all there. One of up
 * to four bytes may share its tag. */
static size_t take_element(file_bytes *contents, element_reader *r)
{
    if (r->rest.length < 8)
        return 0;
    const size_t tag = word_at(r, r->rest.bytes), packed = tag >> 16;
    *contents = (file_bytes){r->rest.bytes + (packed ? 4 : 8),
                             packed ? packed : word_at(r, r->rest.bytes + 4)};
    if (contents->length > (packed ? 4 : r->rest.length - 8))
        return 0;
    const size_t used = FLINT_MIN(packed ? 8 : 8 + (contents->length + 7) / 8 * 8, r->rest.length);
    r->rest = (file_bytes){r->rest.bytes + used, r->rest.length - used};
    return tag & 0xffff;
}

typedef struct {
    const char *numbers;
    bool big_endian;
    size_t signals, samples, signal_stride, sample_stride;
} matrix_view;

static double entry(const matrix_view *v, size_t signal, size_t sample)
{
    return binary_number(v->numbers + 8 * (signal * v->signal_stride + sample * v->sample_stride),
                         8, v->big_endian);
}

/* It never falls, and stands still for no three rows. */
static bool leads_with_time(const matrix_view *v)
{
    bool rises = v->signals > 1 && v->samples > 1 && entry(v, 0, v->samples - 1) > entry(v, 0, 0);
    for (size_t k = 1; k < v->samples && rises; k++)
        rises =
            entry(v, 0, k) >= entry(v, 0, k - 1) && (k < 2 || entry(v, 0, k) > entry(v, 0, k - 2));
    return rises;
}

/* Where both sides could hold the times, or neither, there are more samples than signals. */
static msd_status choose_side(matrix_view *v, const msd_log *log, file_bytes file, msd_error *error)
{
    const matrix_view down = {v->numbers, v->big_endian, v->samples, v->signals, v->signals, 1};
    const bool along = leads_with_time(v), downwards = leads_with_time(&down);
    if (strstr(file.bytes, "written by msd-sim"))
        return MSD_OK;
    if (along == downwards && v->samples == v->signals && v->samples > 1)
        return FAIL(error, MSD_INVALID,
                    "the times in '%s' could run along its first row or down its first column; "
                    "save it as CSV",
                    log->file);
    /* Two numbers rise by chance as often as not. */
    const bool by_time =
        along != downwards && (log->step == 0 || (along ? v->samples : v->signals) > 8);
    if (by_time ? downwards : down.samples > v->samples)
        *v = down;
    return MSD_OK;
}

static msd_status read_matlab(msd_log *log, file_bytes file, msd_error *error)
{
    element_reader r = {0};
    file_bytes matrix, flags, sizes, name, numbers;
    if (file.length > HEADER_BYTES)
        r = (element_reader){{file.bytes + HEADER_BYTES, file.length - HEADER_BYTES},
                             file.bytes[HEADER_BYTES - 2] == 'M'};
    const size_t type = take_element(&matrix, &r);
    if (!type && !strncmp(file.bytes, "MATLAB 5", 8))
        return FAIL(error, MSD_INVALID, "the MAT file '%s' is cut short", log->file);
    const bool alone = r.rest.length == 0;
    r.rest = type ? matrix : (file_bytes){0};
    if (type != TYPE_MATRIX || !alone || !take_element(&flags, &r) || flags.length != 8 ||
        (word_at(&r, flags.bytes) & (0xff | FLAG_COMPLEX)) != CLASS_DOUBLE ||
        !take_element(&sizes, &r) || sizes.length != 8 || !take_element(&name, &r) ||
        take_element(&numbers, &r) != TYPE_DOUBLE)
        return FAIL(error, MSD_INVALID,
                    "'%s' is not one uncompressed matrix of real doubles, as msd-sim saves; save "
                    "it with -v6, or as CSV",
                    log->file);
    const size_t width = word_at(&r, sizes.bytes), count = word_at(&r, sizes.bytes + 4);
    if (width == 0 || numbers.length / 8 / width != count || numbers.length != 8 * width * count)
        return FAIL(error, MSD_INVALID, "the matrix in '%s' is %zu by %zu, but holds %zu numbers",
                    log->file, width, count, numbers.length / 8);
    matrix_view v = {numbers.bytes, r.big_endian, width, count, 1, width};
    TRY(choose_side(&v, log, file, error));
    for (size_t sample = 0; sample < v.samples; sample++) {
        sheet_add_row(&log->sheet, (slong)sample + 1);
        log_take_last_row(log);
        for (size_t signal = 0; signal < v.signals; signal++)
            sheet_add_number(&log->sheet, entry(&v, signal, sample));
    }
    log->column_count = (slong)v.signals;
    log->mark = '.';
    return MSD_OK;
}

const log_format FORMAT_MATLAB = {is_matlab, read_matlab};
