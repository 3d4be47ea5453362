/* Finds a log's columns by name, and reads them as numbers. */
#include "base/number.h"
#include "log/log.h"

#include <math.h>
#include <stdlib.h>
#include <utf8proc.h>

/* Moves `*cell` to the name in a header such as "# Time (s)" or "x/mm", and returns its length. */
size_t header_name(const char **cell)
{
    *cell += strspn(*cell, "#% ");
    size_t length = strcspn(*cell, "([/");
    while (length && (*cell)[length - 1] == ' ')
        length--;
    return length;
}

static bool same_but_for_case(const char *bytes, size_t length, const char *name)
{
    const utf8proc_option_t options = UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE | UTF8PROC_COMPAT;
    utf8proc_uint8_t *a = NULL, *b = NULL;
    bool same = utf8proc_map((const void *)bytes, (utf8proc_ssize_t)length, &a, options) > 0 &&
                utf8proc_map((const void *)name, (utf8proc_ssize_t)strlen(name), &b, options) > 0 &&
                !strcmp((char *)a, (char *)b);
    free(a);
    free(b);
    return same;
}

bool header_is_time(const char *cell)
{
    size_t length = header_name(&cell);
    for (int pass = 0; pass < 2; pass++, length = header_stem(cell, length))
        if (same_but_for_case(cell, length, "t") || same_but_for_case(cell, length, "time"))
            return true;
    return false;
}

/* 3 for the whole header, 2 for its name, 1 for either in another case, 0 for no match. */
static int closeness(const char *cell, const char *name)
{
    const char *bare = cell;
    size_t length = header_name(&bare);
    if (!strcmp(cell, name))
        return 3;
    if (length == strlen(name) && !memcmp(bare, name, length))
        return 2;
    return same_but_for_case(bare, length, name) || same_but_for_case(cell, strlen(cell), name);
}

#define FAIL_IN_ROW(log, row, error, ...)        \
    (error_set(error, MSD_INVALID, __VA_ARGS__), \
     error_place(error, (log)->file, (log)->sheet.rows[row].line), MSD_INVALID)

/* x_mm is x in millimetres, unless the model has a signal of that whole name. */
static bool has_unit_suffix(const char *cell, const char *name, const msd_model *model)
{
    const size_t length = header_name(&cell), stem = header_stem(cell, length);
    return stem < length && !header_names_signal(cell, length, model) &&
           same_but_for_case(cell, stem, name);
}

msd_status log_match_column(slong *column, const msd_log *log, const char *name,
                            const msd_model *model, msd_error *error)
{
    slong rival = NO_COLUMN;
    int best = 0;
    *column = NO_COLUMN;
    for (slong c = 0; log->header >= 0 && c < log->column_count; c++) {
        const char *cell = sheet_cell(&log->sheet, log->header, c);
        const int plain = closeness(cell, name),
                  here = plain ? plain + 1 : model && has_unit_suffix(cell, name, model);
        if (here > best) {
            best = here;
            *column = c;
            rival = NO_COLUMN;
        } else if (here && here == best) {
            rival = c;
        }
    }
    if (rival != NO_COLUMN)
        return FAIL_IN_ROW(log, log->header, error,
                           "columns %ld and %ld are both named '%s'; choose one by its number",
                           *column + 1, rival + 1, name);
    return MSD_OK;
}

msd_status log_fail_missing(const msd_log *log, const char *what, const char *advice,
                            msd_error *error)
{
    text found = {0};
    if (log->header < 0)
        text_printf(&found, "it has %ld columns and no header", log->column_count);
    for (slong c = 0; log->header >= 0 && c < FLINT_MIN(log->column_count, 12); c++)
        text_printf(&found, "%s'%.40s'", c ? ", " : "its columns are ",
                    sheet_cell(&log->sheet, log->header, c));
    error_set(error, MSD_INVALID, "the log '%s' has no column for %s: %s%s", log->file, what,
              text_string(&found), advice);
    text_clear(&found);
    return MSD_INVALID;
}

msd_status log_chosen_column(slong *column, const msd_log *log, const char *chosen,
                             msd_error *error)
{
    TRY(log_match_column(column, log, chosen, NULL, error));
    const slong numbered = *chosen && strspn(chosen, "0123456789") == strlen(chosen)
                               ? strtol(chosen, NULL, 10) - 1
                               : NO_COLUMN;
    if (numbered >= 0 && numbered < log->column_count) {
        if (*column != NO_COLUMN && *column != numbered)
            return FAIL_IN_ROW(
                log, log->header, error,
                "'%s' is both the number of a column and the name of column %ld; rename that one",
                chosen, *column + 1);
        *column = numbered;
    }
    if (*column >= 0 && *column < log->column_count)
        return MSD_OK;
    text what = {0};
    text_printf(&what, "'%s'", chosen);
    log_fail_missing(log, what.data, "", error);
    text_clear(&what);
    return MSD_INVALID;
}

static msd_status read_column(double *values, const msd_log *log, slong column, msd_error *error)
{
    const char mark = sheet_decimal_mark(&log->sheet, log->rows[0]);

    for (slong i = 0; i < log->row_count; i++) {
        slong row = log->rows[i];
        unsigned line = log->sheet.rows[row].line;
        const char *cell = sheet_cell(&log->sheet, row, column);
        double value;
        number_style style;
        if (!*cell)
            return FAIL_IN_ROW(log, row, error, "row %u, column %ld is empty, but needs a number",
                               line, column + 1);
        if (!cell_number(cell, &value, &style) || !isfinite(value))
            return FAIL_IN_ROW(log, row, error,
                               "row %u, column %ld: '%.40s' is not a number; write a finite one "
                               "with no unit and no grouping of thousands",
                               line, column + 1, cell);
        if (style.may_group && style.mark != mark)
            return FAIL_IN_ROW(
                log, row, error,
                "row %u, column %ld: '%s' is ambiguous, as its '%c' may be a decimal "
                "mark or group thousands; use '%c' as the one decimal mark",
                line, column + 1, cell, style.mark, mark);
        values[i] = value;
    }
    return MSD_OK;
}

/* 20 ms is 20/1000, which is 0.02 to the last digit. */
static double rescale(double value, double factor)
{
    return 1 / round(1 / factor) == factor ? value / round(1 / factor) : value * factor;
}

static msd_status read_raw(double **values, const msd_log *log, slong column, msd_error *error)
{
    *values = NEW(double, log->row_count);
    msd_status status = read_column(*values, log, column, error);
    if (status) {
        memory_free(*values);
        *values = NULL;
    }
    return status;
}

static msd_status convert(double **values, const msd_log *log, slong column, const char *signal,
                          const msd_model *model, msd_error *error)
{
    double factor;
    const msd_status status = log_unit_factor(&factor, log, column, signal, model, error);
    for (slong i = 0; i < log->row_count && !status && factor != 1; i++)
        (*values)[i] = rescale((*values)[i], factor);
    if (status) {
        memory_free(*values);
        *values = NULL;
    }
    return status;
}

msd_status log_values(double **values, const msd_log *log, slong column, const char *signal,
                      const msd_model *model, msd_error *error)
{
    TRY(read_raw(values, log, column, error));
    return convert(values, log, column, signal, model, error);
}

static msd_status find_time_column(slong *column, const msd_log *log, const msd_model *model,
                                   msd_error *error)
{
    /* An exact "t" comes first, and "time" before a "T" that may be a torque. */
    slong time;
    TRY(log_match_column(&time, log, "time", model, error));
    TRY(log_match_column(column, log, "t", model, error));
    if (*column == NO_COLUMN ||
        (time != NO_COLUMN && closeness(sheet_cell(&log->sheet, log->header, *column), "t") < 2))
        *column = time;
    if (*column == NO_COLUMN && log->header >= 0)
        model_warn(model, NOWHERE, "%s: no column is named t or time, so the first, '%s', is used",
                   log->file, sheet_cell(&log->sheet, log->header, 0));
    *column = FLINT_MAX(*column, 0);
    return MSD_OK;
}

/* A double holds too few of a Unix time's digits, so the first is taken off exactly. */
static void count_from_first(double *times, const msd_log *log, slong column)
{
    const double rough_first = times[0];
    fmpq_t first, time;
    fmpq_init(first);
    fmpq_init(time);
    const bool exact = cell_exact(first, sheet_cell(&log->sheet, log->rows[0], column));
    for (slong i = 0; i < log->row_count && rough_first != 0; i++) {
        times[i] -= rough_first;
        if (exact && cell_exact(time, sheet_cell(&log->sheet, log->rows[i], column))) {
            fmpq_sub(time, time, first);
            times[i] = rational_to_double(time);
        }
    }
    fmpq_clear(first);
    fmpq_clear(time);
}

/* Two rows at one time are a jump. Three mean that the time lost its fraction. */
static msd_status check_times(const double *times, const msd_log *log, slong column,
                              msd_error *error)
{
    for (slong i = 1; i < log->row_count; i++) {
        slong row = log->rows[i];
        const char *cell = sheet_cell(&log->sheet, row, column);
        if (times[i] < times[i - 1] || !isfinite(times[i]))
            return FAIL_IN_ROW(log, row, error, "row %u: time runs backwards, from %s to %s",
                               log->sheet.rows[row].line,
                               sheet_cell(&log->sheet, log->rows[i - 1], column), cell);
        if (i > 1 && times[i] == times[i - 2])
            return FAIL_IN_ROW(log, row, error,
                               "row %u: time stands still at %s for three rows; save it with more "
                               "digits, and with semicolons if it has decimal commas",
                               log->sheet.rows[row].line, cell);
    }
    return MSD_OK;
}

msd_status log_times(double **times, slong *column, const msd_log *log, const char *chosen,
                     const msd_model *model, msd_error *error)
{
    *times = NULL;
    TRY(chosen ? log_chosen_column(column, log, chosen, error)
               : find_time_column(column, log, model, error));
    TRY(read_raw(times, log, *column, error));
    count_from_first(*times, log, *column);
    TRY(convert(times, log, *column, NULL, model, error));
    msd_status status = check_times(*times, log, *column, error);
    if (status) {
        memory_free(*times);
        *times = NULL;
    } else if (log->skipped_count) {
        model_warn(model, NOWHERE, "%s: passed over %ld title or comment line%s, from line %ld",
                   log->file, log->skipped_count, log->skipped_count > 1 ? "s" : "",
                   log->first_skipped_line);
    }
    return status;
}
