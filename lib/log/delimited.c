/* Finds where a log's titles end, and which row is its header. */

#include "log/formats.h"
#include "log/spelling.h"

#include <math.h>
#include <strings.h>

#define EVEN_STEPS 1e-3 /* what printed times may differ by and still be even */

/* A spreadsheet's #N/A or #DIV/0! starts a row of data, not a comment. */
static bool is_comment(const sheet *t, slong row)
{
    const char *first = row_is_in_file(&t->rows[row]) ? "" : sheet_cell(t, row, 0);
    return *first == '#' &&
           !(strlen(first) > 2 && !first[strspn(first, "#/!?0ABCDEFGHIJKLMNOPQRSTUVWXYZ")] &&
             sheet_numbers_in_row(t, row) > 0);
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

/* At least half of its cells are units. */
static bool is_row_of_units(const sheet *t, slong row)
{
    slong units = 0;
    for (slong column = 0; column < t->rows[row].cell_count; column++) {
        const char *cell = sheet_cell(t, row, column);
        AUTO(unit_spelling) s;
        unit_spelling_init(&s, cell, strlen(cell), 0);
        units += s.count || !strncasecmp(cell, "dB", 2);
    }
    return 2 * units >= t->rows[row].cell_count;
}

/* How many cells a row has up to its last number. A note after that needs no header. */
static uint32_t numbers_end(const sheet *t, slong row)
{
    uint32_t count = t->rows[row].cell_count;
    while (count > 0 && !cell_number(sheet_cell(t, row, count - 1), NULL, NULL))
        count--;
    return count ? count : t->rows[row].cell_count;
}

/* A comment is a header only if it has a name for each column, and no more. */
static bool is_remark(const sheet *t, slong row, slong data)
{
    if (!is_comment(t, row) || data == t->row_count)
        return false;
    const uint32_t names =
        t->rows[row].cell_count - (t->delimiter == ' ' && !strcmp(sheet_cell(t, row, 0), "#"));
    return t->delimiter == ' ' && names != t->rows[data].cell_count;
}

/* The last row of text before the data that names the time, or else that is as wide as the data. */
static slong find_header(const sheet *t, slong steady)
{
    for (slong row = steady - 1; row >= 0; row--)
        if (is_all_text(t, row) && names_time(t, row) && !is_remark(t, row, steady))
            return row;
    for (slong row = steady - 1; row >= FLINT_MAX(steady - 2, 0) && steady < t->row_count; row--)
        if (names_time(t, row) && t->rows[row].cell_count >= t->rows[steady].cell_count &&
            !is_remark(t, row, steady))
            return row;
    for (slong row = steady - 1; row >= 0 && steady < t->row_count; row--)
        if (is_all_text(t, row) && t->rows[row].cell_count >= numbers_end(t, steady) &&
            !is_remark(t, row, steady))
            return row - (row > 0 && is_all_text(t, row - 1) &&
                          t->rows[row - 1].cell_count >= t->rows[steady].cell_count &&
                          is_row_of_units(t, row));
    if (steady > 0 && steady < t->row_count && heads_numbers(t, steady - 1, steady))
        return steady - 1;
    return -1;
}

static slong first_lone_number(const sheet *t)
{
    slong row = 0;
    while (row < t->row_count &&
           !(t->rows[row].cell_count == 1 && sheet_numbers_in_row(t, row) == 1))
        row++;
    return row;
}

/* Names typed with spaces may stand over rows that tabs part. */
static void respace_header(sheet *t, slong steady)
{
    if (steady > 0 && steady < t->row_count && t->delimiter == '\t' &&
        t->rows[steady - 1].cell_count < t->rows[steady].cell_count && find_header(t, steady) < 0 &&
        !is_comment(t, steady - 1)) {
        const sheet_row whole = t->rows[steady - 1];
        if (sheet_split_at_blanks(t, steady - 1, t->rows[steady].cell_count) &&
            !names_time(t, steady - 1))
            t->rows[steady - 1] = whole;
    }
}

/* Settings stand in leading columns that the last row leaves blank, with an empty one after them.
 */
static slong count_settings(const msd_log *log)
{
    slong count = 0;
    while (count < log->column_count &&
           !*sheet_cell(&log->sheet, log->rows[log->row_count - 1], count))
        count++;
    return count > 0 && count < log->column_count && log_length(log, count - 1) == 0 ? count : 0;
}

/* An accountant writes -1.5 as (1.5). A row of those would pass for a header, and be lost. */
static msd_status refuse_bracketed_numbers(const msd_log *log, slong steady, msd_error *error)
{
    const sheet *t = &log->sheet;
    AUTO(text) inside = {0};
    for (slong row = 0; row < steady; row++) {
        slong bracketed = 0;
        for (slong column = 0; column < t->rows[row].cell_count; column++) {
            const char *cell = sheet_cell(t, row, column);
            if (*cell != '(' || cell[strlen(cell) - 1] != ')')
                continue;
            text_truncate(&inside, 0);
            text_add_bytes(&inside, cell + 1, strlen(cell) - 2);
            bracketed += cell_number(text_string(&inside), NULL, NULL) != 0;
        }
        if (bracketed && bracketed + sheet_numbers_in_row(t, row) == t->rows[row].cell_count)
            return FAIL_IN_LINE(log, t->rows[row].line, error,
                                "this row has a number in parentheses; if that means a negative "
                                "one, write a minus sign, and otherwise start the row with #");
    }
    return MSD_OK;
}

msd_status log_find_rows(msd_log *log, msd_error *error)
{
    sheet *t = &log->sheet;
    slong steady = first_steady_row(t);
    TRY(refuse_bracketed_numbers(log, steady, error));
    respace_header(t, steady);
    log->header = find_header(t, steady);
    if (steady == t->row_count && log->header < 0 && (steady = first_lone_number(t)) > 0 &&
        steady < t->row_count && t->rows[steady - 1].cell_count == 1 && !is_comment(t, steady - 1))
        log->header = steady - 1;
    if (log->header > 0 && is_all_text(t, log->header - 1) &&
        t->rows[log->header - 1].cell_count == t->rows[log->header].cell_count &&
        names_time(t, log->header - 1))
        log->long_header = log->header - 1;
    /* An oscilloscope may number its channels, and give the units beneath. */
    if (log->header > 0 && is_row_of_units(t, log->header) &&
        !strcmp(sheet_cell(t, log->header - 1, 0), "x-axis"))
        log->header--;
    log->units = log->header >= 0 && log->header + 1 < steady && is_all_text(t, log->header + 1)
                     ? log->header + 1
                     : -1;
    if (log->header >= 0 && t->delimiter == ' ' && !strcmp(sheet_cell(t, log->header, 0), "#")) {
        t->rows[log->header].first_cell++;
        t->rows[log->header].cell_count--;
    }
    log->rows = NEW(slong, t->row_count);
    for (slong row = 0; row < t->row_count; row++) {
        bool title = log->header >= 0 ? row < log->header
                                      : row < steady && !log->row_count &&
                                            !cell_number(sheet_cell(t, row, 0), NULL, NULL);
        if (row == log->header || row == log->units || row == log->long_header)
            continue;
        if (!title && (row_is_in_file(&t->rows[row]) || !is_comment(t, row)))
            log->rows[log->row_count++] = row;
        else if (log->skipped_count++ == 0)
            log->first_skipped_line = t->rows[row].line;
    }
    if (log->row_count == 0)
        return FAIL(error, MSD_INVALID, "'%s' has no rows with a time and a value", log->file);
    log->column_count = t->rows[log->header >= 0 ? log->header : log->rows[0]].cell_count;
    log->first_column = log->header < 0 ? count_settings(log) : 0;
    log->unnamed = log->column_count == 1;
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

/* An oscilloscope numbers its rows, and gives their Start and Increment beside the units. */
static msd_status read_sequence(msd_log *log, slong column, msd_error *error)
{
    const sheet *t = &log->sheet;
    double increment, number, first = 0;
    if (!cell_number(sheet_cell(t, 1, column + 1), &increment, NULL) || !(increment > 0))
        return FAIL_IN_LINE(log, t->rows[1].line, error, "the Increment must be a positive number");
    log->header = log->own_column = 0;
    log->units = 1;
    log->column_count = column;
    log->own_times = NEW(double, t->row_count);
    for (slong row = 2; row < t->row_count; row++) {
        if (!cell_number(sheet_cell(t, row, 0), &number, NULL) || t->rows[row].cell_count != column)
            return FAIL_IN_LINE(
                log, t->rows[row].line, error,
                "row %u needs its number and a value for each channel; the file may be cut short",
                t->rows[row].line);
        first = row > 2 ? first : number;
        log->own_times[log->row_count] = (number - first) * increment;
        *APPEND(log->rows, log->row_count) = row;
    }
    return MSD_OK;
}

static double roughness(const msd_log *log, slong stride)
{
    double sum = 0, x, y;
    const slong width = log->column_count;
    for (slong k = stride; k < log->row_count * width; k++)
        if (cell_number(sheet_cell(&log->sheet, log->rows[k / width], k % width), &x, NULL) &&
            cell_number(
                sheet_cell(&log->sheet, log->rows[(k - stride) / width], (k - stride) % width), &y,
                NULL))
            sum += fabs(x - y);
    return sum;
}

/* Every number from the first row of numbers on, as one signal. */
static void take_record(msd_log *log)
{
    sheet *t = &log->sheet;
    for (slong row = 0, count = t->row_count; row < count; row++) {
        if (is_comment(t, row) ||
            (!log->row_count && sheet_numbers_in_row(t, row) < t->rows[row].cell_count))
            continue;
        for (uint32_t k = 0; k < t->rows[row].cell_count; k++) {
            sheet_add_cell_as_row(t, row, k);
            log_take_last_row(log);
        }
    }
    log->column_count = 1;
    log->unnamed = true;
}

/* With no header and no times, the values of one signal may run several to a line. They do if the
 * last line is short, or if they are no smoother down the columns than along the lines. */
static msd_status unwrap_lines(msd_log *log, msd_error *error)
{
    sheet *t = &log->sheet;
    bool split_decimals = t->delimiter == ',' && log->column_count == 2;
    for (slong i = 0; i < log->row_count && split_decimals; i++)
        split_decimals = !strpbrk(sheet_cell(t, log->rows[i], 1), ".-") &&
                         !strpbrk(sheet_cell(t, log->rows[i], 0), ".:");
    if (split_decimals)
        return FAIL(error, MSD_INVALID,
                    "'%s' could be one column with decimal commas, or two; give it a header, or "
                    "decimal points",
                    log->file);
    const bool ragged = t->rows[log->rows[log->row_count - 1]].cell_count < log->column_count;
    if (log->column_count == 1 || log_likely_time(log) != NO_COLUMN ||
        (!ragged && roughness(log, 1) > 1.3 * roughness(log, log->column_count)))
        return MSD_OK;
    memory_free(log->rows);
    log->rows = NULL;
    log->row_count = 0;
    take_record(log);
    log_remark(log, "its values are read along each line, as one signal; if they are columns, give "
                    "them a header");
    return MSD_OK;
}

static double number_at(const sheet *t, slong row, slong column)
{
    double value;
    return row < t->row_count && cell_number(sheet_cell(t, row, column), &value, NULL) ? value
                                                                                       : NAN;
}

/* A record may start with a line that has its count and its step. That line is known by the count
 * being right, and is dropped. Returns the step if values alone follow, and otherwise 0. */
static double take_count_line(sheet *t)
{
    slong row = 0, values = 0;
    while (row < t->row_count &&
           (sheet_numbers_in_row(t, row) < t->rows[row].cell_count || is_comment(t, row)))
        row++;
    if (row + 3 >= t->row_count || t->rows[row].cell_count != 2)
        return 0;
    for (slong later = row + 1; later < t->row_count; later++)
        values += t->rows[later].cell_count;
    for (int k = 0; k < 2; k++) {
        const double count = number_at(t, row, k), step = number_at(t, row, 1 - k);
        const bool alone = count == (double)values;
        const bool timed =
            count == (double)(t->row_count - row - 1) &&
            fabs((number_at(t, row + 2, 0) - number_at(t, row + 1, 0)) / step - 1) < EVEN_STEPS &&
            number_at(t, row + 1, 0) < number_at(t, row, 0);
        if (!(step > 0) || !(alone || timed) || (k && t->rows[row + 1].cell_count == 2))
            continue;
        memmove(t->rows + row, t->rows + row + 1, (size_t)(--t->row_count - row) * sizeof *t->rows);
        return alone ? step : 0;
    }
    return 0;
}

msd_status log_read_sheet(msd_log *log, msd_error *error)
{
    const sheet *t = &log->sheet;
    for (slong c = 2; t->row_count > 2 && c < t->rows->cell_count; c++)
        if (!strcasecmp(sheet_cell(t, 0, c), "Start") &&
            !strcasecmp(sheet_cell(t, 0, c + 1), "Increment") &&
            !cell_number(sheet_cell(t, 1, 0), NULL, NULL))
            return read_sequence(log, c, error);
    const double step = take_count_line(&log->sheet);
    log->step = log->step > 0 ? log->step : step;
    if (step > 0) {
        take_record(log);
        return MSD_OK;
    }
    TRY(log_find_rows(log, error));
    return log->step > 0 && log->header < 0 && log->first_column == 0 ? unwrap_lines(log, error)
                                                                      : MSD_OK;
}

static msd_status read_delimited(msd_log *log, file_bytes file, msd_error *error)
{
    TRY(sheet_init(&log->sheet, file.bytes, file.length, log->file, error));
    return log_read_sheet(log, error);
}

static bool is_anything(file_bytes file)
{
    (void)file;
    return true;
}

const log_format FORMAT_DELIMITED = {is_anything, read_delimited};
