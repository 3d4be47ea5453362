#include "log/matlab_variables.h"

#include <stdlib.h>
#include <zlib.h>

enum { HEADER_BYTES = 128, TAG_BYTES = 8, MOST_VARIABLES = 10000 };
enum { TYPE_SINGLE = 7, TYPE_DOUBLE = 9, TYPE_MATRIX = 14, TYPE_COMPRESSED = 15 };
enum { CLASS_STRUCT = 2, CLASS_DOUBLE = 6, CLASS_UINT64 = 15, FLAG_COMPLEX = 0x800 };

typedef struct {
    mat_variables *list;
    const msd_log *log;
    bool big_endian;
    msd_error *error;
} mat_reader;

static msd_status fail_damaged(const mat_reader *r)
{
    return FAIL(r->error, MSD_INVALID, "the MAT file '%s' is cut short or damaged", r->log->file);
}

static size_t word_at(const mat_reader *r, const char *bytes)
{
    return (size_t)binary_bits(bytes, 4, r->big_endian);
}

/* Gives the next element's contents, and returns its type, or 0 if it is not all there. One of up
 * to four bytes may share its tag. Any other is padded to eight, unless it is compressed. */
static size_t take_element(file_bytes *contents, file_bytes *rest, const mat_reader *r)
{
    if (rest->length < TAG_BYTES)
        return 0;
    const size_t tag = word_at(r, rest->bytes), packed = tag >> 16,
                 unit = tag == TYPE_COMPRESSED ? 1 : 8;
    *contents = (file_bytes){rest->bytes + (packed ? 4 : TAG_BYTES),
                             packed ? packed : word_at(r, rest->bytes + 4)};
    if (contents->length > (packed ? 4 : rest->length - TAG_BYTES))
        return 0;
    const size_t used = FLINT_MIN(
        TAG_BYTES + (packed ? 0 : (contents->length + unit - 1) / unit * unit), rest->length);
    *rest = (file_bytes){rest->bytes + used, rest->length - used};
    return tag & 0xffff;
}

/* MATLAB stores doubles in the smallest type that holds them. A negative size is a signed one's. */
static msd_status take_numbers(double **values, size_t count, file_bytes *rest, const mat_reader *r)
{
    static const int sizes[] = {0, -1, 1, -2, 2, -4, 4, 4, 0, 8, 0, 0, -8, 8};
    file_bytes stored;
    const size_t type = take_element(&stored, rest, r);
    const size_t size = type < COUNT_OF(sizes) ? (size_t)abs(sizes[type]) : 0;
    if (size == 0 || stored.length % size || stored.length / size != count)
        return fail_damaged(r);
    TRY(log_check_size(r->log, r->list->numbers += (double)count, r->error));
    *values = NEW(double, count);
    for (size_t k = 0; k < count; k++) {
        const uint64_t bits = binary_bits(stored.bytes + k * size, size, r->big_endian),
                       sign = (uint64_t)(sizes[type] < 0) << (8 * size - 1);
        (*values)[k] = type == TYPE_SINGLE || type == TYPE_DOUBLE
                           ? binary_number(stored.bytes + k * size, size, r->big_endian)
                           : (double)((long double)(bits & ~sign) - (long double)(bits & sign));
    }
    return MSD_OK;
}

static msd_status read_matrix(const mat_reader *r, file_bytes rest, const file_bytes *field);

static msd_status read_fields(const mat_reader *r, file_bytes rest)
{
    file_bytes size, names, member;
    if (!take_element(&size, &rest, r) || size.length != 4 || !take_element(&names, &rest, r))
        return fail_damaged(r);
    const size_t each = word_at(r, size.bytes);
    for (size_t at = 0; each && at + each <= names.length; at += each) {
        if (take_element(&member, &rest, r) != TYPE_MATRIX)
            return fail_damaged(r);
        TRY(read_matrix(r, member, &(file_bytes){names.bytes + at, each}));
    }
    return MSD_OK;
}

/* Text, cells and whatever else holds no plain numbers is passed over. */
static msd_status read_matrix(const mat_reader *r, file_bytes rest, const file_bytes *field)
{
    file_bytes flags, sizes, name;
    if (rest.length == 0)
        return MSD_OK;
    if (!take_element(&flags, &rest, r) || flags.length != 8)
        return fail_damaged(r);
    const size_t class = word_at(r, flags.bytes) & 0xff;
    if (class > CLASS_UINT64)
        return MSD_OK;
    if (!take_element(&sizes, &rest, r) || sizes.length < 8 || !take_element(&name, &rest, r))
        return fail_damaged(r);
    const size_t rows = word_at(r, sizes.bytes), columns = word_at(r, sizes.bytes + 4);
    name = field ? *field : name;
    if (class == CLASS_STRUCT && rows * columns == 1 && !field)
        return read_fields(r, rest);
    if (class < CLASS_DOUBLE || sizes.length > 8 || rows * columns == 0 || name.length == 0)
        return MSD_OK;
    if (r->list->count == MOST_VARIABLES)
        return FAIL(r->error, MSD_LIMIT, "'%s' is past the limit of %d variables", r->log->file,
                    MOST_VARIABLES);
    mat_variable *v = APPEND(r->list->items, r->list->count);
    *v = (mat_variable){NEW(char, name.length + 1), rows, .columns = columns};
    memcpy(v->name, name.bytes, name.length);
    for (int part = 0; part < (word_at(r, flags.bytes) & FLAG_COMPLEX ? 2 : 1); part++)
        TRY(take_numbers(&v->parts[part], rows * columns, &rest, r));
    return MSD_OK;
}

/* What it holds starts with its own length, so too much is refused before it is made. */
static msd_status expand(text *out, z_stream *z, const mat_reader *r)
{
    enum { CHUNK = 1 << 16 };
    for (size_t wanted = TAG_BYTES;;) {
        const size_t room = FLINT_MIN(wanted - out->length + (wanted > TAG_BYTES), CHUNK);
        if (out->length + room >= out->capacity)
            TRY(memory_reserve(2 * (double)out->capacity, r->log->file, r->error));
        z->next_out = (Bytef *)text_reserve(out, room);
        z->avail_out = (uInt)room;
        const int outcome = inflate(z, Z_NO_FLUSH);
        text_truncate(out, out->length + room - z->avail_out);
        if (outcome == Z_STREAM_END)
            return MSD_OK;
        if (outcome != Z_OK || out->length > wanted)
            return fail_damaged(r);
        if (wanted == TAG_BYTES && out->length == TAG_BYTES) {
            wanted += word_at(r, out->data + 4) + TAG_BYTES;
            if ((r->list->expanded += (double)wanted) > LIMIT_LOG_BYTES)
                return FAIL(r->error, MSD_LIMIT, "'%s' expands past the size limit of %d MiB",
                            r->log->file, LIMIT_LOG_BYTES >> 20);
        }
    }
}

static msd_status read_compressed(const mat_reader *r, file_bytes packed)
{
    AUTO(text) whole = {0};
    z_stream z = {.next_in = (Bytef *)packed.bytes, .avail_in = (uInt)packed.length};
    if (inflateInit(&z) != Z_OK)
        return FAIL(r->error, MSD_NO_MEMORY, "out of memory in reading '%s'", r->log->file);
    const msd_status status = expand(&whole, &z, r);
    inflateEnd(&z);
    TRY(status);
    file_bytes rest = {whole.data, whole.length}, matrix;
    return take_element(&matrix, &rest, r) == TYPE_MATRIX ? read_matrix(r, matrix, NULL)
                                                          : fail_damaged(r);
}

msd_status mat_variables_read(mat_variables *list, const msd_log *log, file_bytes file,
                              msd_error *error)
{
    mat_reader r = {list, log, .error = error};
    if (file.length < HEADER_BYTES)
        return fail_damaged(&r);
    r.big_endian = file.bytes[HEADER_BYTES - 2] == 'M';
    file_bytes rest = {file.bytes + HEADER_BYTES, file.length - HEADER_BYTES}, contents;
    while (rest.length) {
        const size_t type = take_element(&contents, &rest, &r);
        TRY(type == TYPE_COMPRESSED ? read_compressed(&r, contents)
            : type == TYPE_MATRIX   ? read_matrix(&r, contents, NULL)
                                    : fail_damaged(&r));
    }
    return MSD_OK;
}

void mat_variables_clear(mat_variables *list)
{
    FOR_EACH (mat_variable, v, list->items, list->count)
        FREE_ALL(v->name, v->parts[0], v->parts[1]);
    memory_free(list->items);
}
