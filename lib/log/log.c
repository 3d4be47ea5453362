/* Finds where a log's titles end, and which row is its header. */
#include "log/log.h"

#include "base/file.h"
#include "base/limits.h"

/* A spreadsheet's #N/A or #DIV/0! starts a row of data, not a comment. */
static bool is_comment(const sheet *t, slong row)
{
    const char *first = sheet_cell(t, row, 0);
    bool error_value =
        strlen(first) > 2 && !first[strspn(first, "#/!?0ABCDEFGHIJKLMNOPQRSTUVWXYZ")];
    return *first == '#' && !(error_value && sheet_numbers_in_row(t, row) > 0);
}

static bool names_time(const sheet *t, slong row)
{
    bool found = false;
    for (slong column = 0; column < t->rows[row].cell_count; column++)
        found |= header_is_time(sheet_cell(t, row, column));
    return found;
}

/* A header may have numbers among its names, as in "t,1,2". Rows of data that each hold a label
 * "t" are not headers. */
static bool is_numbered_header(const sheet *t, slong row)
{
    return row + 1 < t->row_count && sheet_numbers_in_row(t, row + 1) >= 2 &&
           t->rows[row].cell_count >= t->rows[row + 1].cell_count && names_time(t, row) &&
           !names_time(t, row + 1);
}

static bool is_data(const sheet *t, slong row)
{
    return sheet_numbers_in_row(t, row) >= 2 && !is_comment(t, row) &&
           (sheet_numbers_in_row(t, row) == t->rows[row].cell_count || !is_numbered_header(t, row));
}

/* Whether a row of data has numbers under the text of this one, and its first cell is such text. */
static bool heads_numbers(const sheet *t, slong row, slong data)
{
    return t->rows[row].cell_count == t->rows[data].cell_count && !is_comment(t, row) &&
           !cell_number(sheet_cell(t, row, 0), NULL, NULL) && *sheet_cell(t, row, 0) &&
           *sheet_cell(t, row, 0) != '#' && cell_number(sheet_cell(t, data, 0), NULL, NULL);
}

/* A title can hold two numbers, but seldom do two titles in a row. */
static slong first_steady_row(const sheet *t)
{
    slong row = 0;
    while (row < t->row_count &&
           !(is_data(t, row) && (row + 1 == t->row_count || is_data(t, row + 1))))
        row++;
    return row;
}

static bool is_all_text(const sheet *t, slong row)
{
    return t->rows[row].cell_count >= 2 && sheet_numbers_in_row(t, row) == 0;
}

/* The last row of text before the data that names the time, or else that is as wide as the data. */
static slong find_header(const sheet *t, slong steady)
{
    for (slong row = steady - 1; row >= 0; row--)
        if (is_all_text(t, row) && names_time(t, row))
            return row;
    for (slong row = steady - 1; row >= FLINT_MAX(steady - 2, 0) && steady < t->row_count; row--)
        if (names_time(t, row) && t->rows[row].cell_count >= t->rows[steady].cell_count)
            return row;
    for (slong row = steady - 1; row >= 0 && steady < t->row_count; row--)
        if (is_all_text(t, row) && t->rows[row].cell_count >= t->rows[steady].cell_count)
            return row;
    if (steady > 0 && steady < t->row_count && heads_numbers(t, steady - 1, steady))
        return steady - 1;
    return -1;
}

static msd_status find_rows(msd_log *log, msd_error *error)
{
    sheet *t = &log->sheet;
    slong steady = first_steady_row(t);
    log->header = find_header(t, steady);
    log->units = log->header >= 0 && log->header + 1 < steady && is_all_text(t, log->header + 1)
                     ? log->header + 1
                     : -1;
    if (log->header >= 0 && t->delimiter == ' ' && !strcmp(sheet_cell(t, log->header, 0), "#")) {
        t->rows[log->header].first_cell++;
        t->rows[log->header].cell_count--;
    }
    for (slong row = 0; row < t->row_count; row++) {
        const char *first = sheet_cell(t, row, 0);
        bool title = log->header >= 0
                         ? row < log->header
                         : row < steady && !log->row_count && !cell_number(first, NULL, NULL);
        if (row == log->header || row == log->units)
            continue;
        if (!title && !is_comment(t, row))
            *APPEND(log->rows, log->row_count) = row;
        else if (log->skipped_count++ == 0)
            log->first_skipped_line = t->rows[row].line;
    }
    if (log->row_count == 0)
        return FAIL(error, MSD_INVALID, "'%s' has no rows with a time and a value", log->file);
    log->column_count = t->rows[log->header >= 0 ? log->header : log->rows[0]].cell_count;

    for (slong i = 0; i < log->row_count; i++) {
        const sheet_row *row = &t->rows[log->rows[i]];
        if (row->cell_count <= log->column_count ||
            !cell_number(sheet_cell(t, log->rows[i], row->cell_count - 1), NULL, NULL))
            continue;
        error_set(error, MSD_INVALID, "row %u has %u cells, but the %s has %ld%s", row->line,
                  row->cell_count, log->header >= 0 ? "header" : "first row", log->column_count,
                  t->delimiter == ',' ? "; decimal commas need semicolons between the cells" : "");
        error_place(error, log->file, row->line);
        return MSD_INVALID;
    }
    return MSD_OK;
}

msd_status log_from_bytes(msd_log **log, const char *bytes, size_t length, const char *name,
                          msd_error *error)
{
    *log = NULL;
    if (length > LIMIT_LOG_BYTES)
        return FAIL(error, MSD_LIMIT, "'%s' is past the size limit of %d MiB", name,
                    LIMIT_LOG_BYTES >> 20);
    msd_log *read = NEW(msd_log, 1);
    read->file = string_copy(name);
    msd_status status = sheet_init(&read->sheet, bytes, length, name, error);
    if (!status)
        status = find_rows(read, error);
    if (status)
        msd_log_free(read);
    else
        *log = read;
    return status;
}

msd_status msd_log_parse(msd_log **log, const char *contents, const char *name, msd_error *error)
{
    return log_from_bytes(log, contents, strlen(contents), name ? name : "<log>", error);
}

msd_status msd_log_read(msd_log **log, const char *path, msd_error *error)
{
    *log = NULL;
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return fail_io(error, "open", path);
    text contents = {0};
    msd_status status = stream_read(&contents, stream, path, LIMIT_LOG_BYTES, error);
    (void)fclose(stream);
    if (!status)
        status = log_from_bytes(log, contents.data, contents.length, path, error);
    text_clear(&contents);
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
    memory_free(log->rows);
    memory_free(log->file);
    memory_free(log);
}
