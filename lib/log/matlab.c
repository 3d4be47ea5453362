/* Level 5 MAT files, as msd-sim saves them: one plain matrix of doubles, with a row for each
 * column. */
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
    for (size_t k = 0; k < width * count; k++) {
        if (k % width == 0) {
            sheet_add_row(&log->sheet, (slong)(k / width) + 1);
            log_take_last_row(log);
        }
        sheet_add_number(&log->sheet, binary_number(numbers.bytes + 8 * k, 8, r.big_endian));
    }
    log->column_count = (slong)width;
    log->mark = '.';
    return MSD_OK;
}

const log_format FORMAT_MATLAB = {is_matlab, read_matlab};
