/* Chooses a reader by the file's own signature. */
#include "base/file.h"
#include "base/limits.h"
#include "log/formats.h"

#include <math.h>
#include <sys/stat.h>

enum { HEAD_BYTES = 1 << 20 };

/* The binary ones come first, since no encoding applies to them. */
enum { BINARY_FORMATS = 4 };
static const log_format *const FORMATS[] = {
    &FORMAT_MATLAB,    &FORMAT_WORKBOOK, &FORMAT_WAVE,   &FORMAT_UNIVERSAL_BINARY,
    &FORMAT_UNIVERSAL, &FORMAT_LABVIEW,  &FORMAT_PEER,   &FORMAT_SMC,
    &FORMAT_V2,        &FORMAT_SPICE,    &FORMAT_SERIAL, &FORMAT_LABELLED,
    &FORMAT_DELIMITED};

static slong find_format(file_bytes file)
{
    slong k = 0;
    while (!FORMATS[k]->recognises(file))
        k++;
    return k;
}

static msd_status fail_too_long(const msd_log *log, msd_error *error)
{
    return FAIL(error, MSD_LIMIT, "'%s' is past the size limit of %d MiB", log->file,
                LIMIT_LOG_BYTES >> 20);
}

static msd_status read_bytes(msd_log *log, file_bytes file, msd_error *error)
{
    enum { BYTES_PER_CHARACTER = 4 };
    AUTO(text) decoded = {0};
    if (file.length > LIMIT_LOG_BYTES)
        return fail_too_long(log, error);
    TRY(memory_reserve(BYTES_PER_CHARACTER * (double)file.length, log->file, error));
    if (log->asked->encoding && find_format(file) >= BINARY_FORMATS) {
        TRY(text_add_decoded(&decoded, file.bytes, file.length, log->asked->encoding, log->file,
                             error));
        file = (file_bytes){decoded.data, decoded.length};
    }
    return FORMATS[find_format(file)]->read(log, file, error);
}

static msd_status read_stream(msd_log *log, FILE *stream, msd_error *error)
{
    AUTO(text) contents = {0};
    struct stat about;
    const int descriptor = fileno(stream);
    if (descriptor >= 0 && !fstat(descriptor, &about) && S_ISREG(about.st_mode)) {
        const file_span whole = {descriptor, ftello(stream), about.st_size};
        file_span rest = whole;
        if (whole.end - whole.start > LIMIT_LOG_BYTES)
            return fail_too_long(log, error);
        if (whole.end - whole.start > HEAD_BYTES && !log->asked->encoding &&
            span_read(&contents, &rest, HEAD_BYTES) &&
            FORMATS[find_format((file_bytes){contents.data, contents.length})] ==
                &FORMAT_DELIMITED) {
            TRY(memory_reserve((double)(whole.end - whole.start), log->file, error));
            TRY(sheet_init_long(&log->sheet, &contents, whole, log->file, error));
            return log_read_sheet(log, error);
        }
        text_truncate(&contents, 0);
    }
    TRY(stream_read(&contents, stream, log->file, LIMIT_LOG_BYTES, error));
    return read_bytes(log, (file_bytes){text_string(&contents), contents.length}, error);
}

/* From the stream, or if that is NULL from the bytes. */
static msd_status read_file(msd_log *log, FILE *stream, file_bytes file, msd_error *error)
{
    if (!(log->step >= 0) || isinf(log->step))
        return FAIL(error, MSD_INVALID,
                    "the time between a log's rows must be positive and finite");
    TRY(stream ? read_stream(log, stream, error) : read_bytes(log, file, error));
    if (log->asked->sheet && !log->first_letter)
        return FAIL(error, MSD_INVALID, "'%s' is no workbook, so it has no sheet '%s'", log->file,
                    log->asked->sheet);
    if (log->row_count == 0 || log->column_count == 0)
        return FAIL(error, MSD_INVALID, "'%s' has no rows with a time and a value", log->file);
    if (!log->mark)
        log->mark = sheet_decimal_mark(&log->sheet, log->rows[0]);
    slong column;
    return log->chosen_time ? log_chosen_column(&column, log, log->chosen_time, error) : MSD_OK;
}

msd_log *log_new(const char *name)
{
    msd_log *made = NEW(msd_log, 1);
    made->file = string_copy(name ? name : "<log>");
    made->header = made->units = made->long_header = made->places = -1;
    made->own_column = NO_COLUMN;
    return made;
}

static msd_status hand_over(msd_log **log, msd_log *made, msd_status status)
{
    if (status)
        msd_log_free(made);
    *log = status ? NULL : made;
    return status;
}

static msd_status make_log(msd_log **log, FILE *stream, file_bytes file, const char *name,
                           const msd_log_times *times, msd_error *error)
{
    const msd_log_times asked = times ? *times : (msd_log_times){0};
    msd_log *made = log_new(name);
    made->chosen_time = asked.time_column ? string_copy(asked.time_column) : NULL;
    made->step = asked.step;
    made->asked = &asked;
    const msd_status status = read_file(made, stream, file, error);
    made->asked = NULL;
    return hand_over(log, made, status);
}

msd_status log_from_bytes(msd_log **log, const char *bytes, size_t length, const char *name,
                          const msd_log_times *times, msd_error *error)
{
    return make_log(log, NULL, (file_bytes){bytes, length}, name, times, error);
}

msd_status msd_log_parse(msd_log **log, const char *contents, const char *name,
                         const msd_log_times *times, msd_error *error)
{
    return log_from_bytes(log, contents, strlen(contents), name, times, error);
}

msd_status log_check_size(const msd_log *log, double numbers, msd_error *error)
{
    enum { BYTES_PER_NUMBER = 64 };
    if (numbers > LIMIT_LOG_NUMBERS)
        return FAIL(error, MSD_LIMIT, "'%s' is past the limit of %d numbers in a log", log->file,
                    LIMIT_LOG_NUMBERS);
    return memory_reserve(BYTES_PER_NUMBER * numbers, log->file, error);
}

msd_status log_fill(msd_log *log, const number_column *columns, size_t column_count,
                    size_t row_count, msd_error *error)
{
    TRY(log_check_size(log, (double)column_count * (double)row_count, error));
    log->column_count = (slong)column_count;
    log->mark = '.';
    if (column_count && columns->header) {
        log->header = 0;
        sheet_add_row(&log->sheet, 0);
        FOR_EACH (const number_column, c, columns, column_count)
            sheet_add_cell(&log->sheet, c->header, strlen(c->header));
    }
    for (size_t i = 0; i < row_count && column_count; i++) {
        sheet_add_row(&log->sheet, (slong)i + 1);
        log_take_last_row(log);
        FOR_EACH (const number_column, c, columns, column_count)
            sheet_add_number(&log->sheet, c->values[i * c->stride]);
    }
    return MSD_OK;
}

void log_set_step(msd_log *log, double step)
{
    log->own_times = NEW(double, log->row_count);
    for (slong i = 0; i < log->row_count; i++)
        log->own_times[i] = (double)i;
    log_rescale(log->own_times, log->row_count, step);
}

void log_remark(msd_log *log, const char *format, ...)
{
    text words = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&words, format, arguments);
    va_end(arguments);
    memory_free(log->remark);
    log->remark = text_release(&words);
}

void log_warn(const msd_log *log, const msd_model *model)
{
    if (log->skipped_count)
        model_warn(model, NOWHERE, "%s: passed over %ld title or comment line%s, from line %ld",
                   log->file, log->skipped_count, log->skipped_count > 1 ? "s" : "",
                   log->first_skipped_line);
    if (log->remark)
        model_warn(model, NOWHERE, "%s: %s", log->file, log->remark);
}

msd_status msd_log_new(msd_log **log, const char *const *headers, const double *const *columns,
                       size_t column_count, size_t row_count, msd_error *error)
{
    *log = NULL;
    if (column_count == 0 || row_count == 0)
        return FAIL(error, MSD_INVALID, "a log needs at least one row and one column");
    for (size_t k = 0;
         row_count <= LIMIT_LOG_NUMBERS / column_count && k < row_count * column_count; k++)
        if (!isfinite(columns[k / row_count][k % row_count]))
            return FAIL(error, MSD_INVALID, "item %zu of '%s' is not finite", k % row_count,
                        headers[k / row_count]);
    AUTO_FREE number_column *given = NEW(number_column, column_count);
    for (size_t k = 0; k < column_count; k++)
        given[k] = (number_column){headers[k], columns[k], 1};
    msd_log *made = log_new("<arrays>");
    return hand_over(log, made, log_fill(made, given, column_count, row_count, error));
}

msd_status msd_log_read_stream(msd_log **log, FILE *stream, const char *name,
                               const msd_log_times *times, msd_error *error)
{
    return make_log(log, stream, (file_bytes){"", 0}, name, times, error);
}

msd_status msd_log_read(msd_log **log, const char *path, const msd_log_times *times,
                        msd_error *error)
{
    *log = NULL;
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return fail_io(error, "open", path);
    const msd_status status = msd_log_read_stream(log, stream, path, times, error);
    (void)fclose(stream);
    return status;
}

msd_log *log_share(const msd_log *log)
{
    owners_add(&log->owners);
    return (msd_log *)log;
}

void msd_log_free(msd_log *log)
{
    if (!log || !owners_drop(&log->owners))
        return;
    sheet_clear(&log->sheet);
    FREE_ALL(log->rows, log->own_times, log->factors);
    msd_log_free(log->axis);
    FREE_ALL(log->chosen_time, log->remark, log->file, log);
}
