/* Finds a log's columns by name, and reads them as numbers. */
#include "base/clock.h"
#include "base/number.h"
#include "log/log.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define FAIL_IN_ROW(log, row, error, ...)        \
    (error_set(error, MSD_INVALID, __VA_ARGS__), \
     error_place(error, (log)->file, (log)->sheet.rows[row].line), MSD_INVALID)

/* x_mm is x in millimetres, unless the model has a signal of that whole name. */
static bool has_unit_suffix(const char *cell, const char *name, const msd_model *model)
{
    const size_t length = header_name(&cell), stem = header_stem(cell, length);
    return stem < length && !(model && header_names_signal(cell, length, model)) &&
           header_spells(cell, stem, name);
}

msd_status log_match_column(slong *column, const msd_log *log, const char *name,
                            const msd_model *model, msd_error *error)
{
    slong rival = NO_COLUMN;
    int best = 0;
    *column = NO_COLUMN;
    for (slong k = 0; log->header >= 0 && k < (log->long_header >= 0 ? 2 : 1) * log->column_count;
         k++) {
        const slong c = k % log->column_count;
        if (k == log->column_count && best)
            break;
        const char *cell = sheet_cell(&log->sheet, k == c ? log->header : log->long_header, c);
        const int plain = header_closeness(cell, name),
                  here = plain ? plain + 1 : has_unit_suffix(cell, name, model);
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

/* A long header is cut between characters. */
static int shown_length(const char *cell)
{
    int length = (int)strnlen(cell, 40);
    while (length > 0 && (cell[length] & 0xc0) == 0x80)
        length--;
    return length;
}

msd_status log_fail_missing(const msd_log *log, const char *what, const char *advice,
                            msd_error *error)
{
    AUTO(text) found = {0};
    if (log->header < 0)
        text_printf(&found, "it has %ld columns and no header", log->column_count);
    for (slong c = 0; log->header >= 0 && c < FLINT_MIN(log->column_count, 12); c++)
        text_printf(&found, "%s'%.*s'", c ? ", " : "its columns are ",
                    shown_length(sheet_cell(&log->sheet, log->header, c)),
                    sheet_cell(&log->sheet, log->header, c));
    if (!msd_string_is_utf8(text_string(&found)))
        advice = "; it is not in UTF-8, so " HINT_ENCODING("save it in that");
    error_set(error, MSD_INVALID, "the log '%s' has no column for %s: %s%s", log->file, what,
              text_string(&found), advice);
    return MSD_INVALID;
}

size_t letters_length(const char *name)
{
    enum { MOST_LETTERS = 3 };
    return FLINT_MIN(strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"), MOST_LETTERS);
}

slong letters_number(const char *name)
{
    slong number = 0;
    for (size_t k = 0; k < letters_length(name); k++)
        number = 26 * number + name[k] - 'A' + 1;
    return number;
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
    if (*column == NO_COLUMN && log->first_letter && chosen[letters_length(chosen)] == '\0')
        *column = letters_number(chosen) - log->first_letter;
    if (*column >= 0 && *column < log->column_count)
        return MSD_OK;
    AUTO(text) what = {0};
    text_printf(&what, "'%s'", chosen);
    log_fail_missing(log, what.data, "", error);
    return MSD_INVALID;
}

static msd_status read_column(double *values, const msd_log *log, slong column, bool may_start_late,
                              msd_error *error)
{
    const char mark = log->mark;
    const slong count = FLINT_MAX(log_length(log, column), 1);
    const double *in_file = sheet_numbers_in_file(values, &log->sheet, column, mark);
    slong i = 0;
    while (may_start_late && i + 1 < count && !*sheet_cell(&log->sheet, log->rows[i], column))
        values[i++] = NAN;
    for (; i < count; i++) {
        slong row = log->rows[i];
        const sheet_row *place = &log->sheet.rows[row];
        if (in_file && row_is_in_file(place) &&
            isfinite(values[i] = in_file[place->first_cell & ~LEFT_IN_FILE]))
            continue;
        unsigned line = log->sheet.rows[row].line;
        const char *cell = sheet_cell(&log->sheet, row, column);
        double value;
        number_style style;
        if (!*cell)
            return FAIL_IN_ROW(log, row, error, "row %u, column %ld is empty, but needs a number",
                               line, column + 1);
        const bool is_number = cell_number(cell, &value, &style) && isfinite(value);
        if (!is_number && !msd_string_is_utf8(cell))
            return FAIL_IN_ROW(
                log, row, error,
                "row %u, column %ld is not in UTF-8; " HINT_ENCODING("save it in that"), line,
                column + 1);
        if (!is_number)
            return FAIL_IN_ROW(log, row, error,
                               "row %u, column %ld: '%.*s' is not a number; write a finite one "
                               "with no unit and no grouping of thousands",
                               line, column + 1, shown_length(cell), cell);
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

void log_drop_unstarted(double *times, double *values, slong *count)
{
    slong first = 0;
    while (first < *count && isnan(values[first]))
        first++;
    *count -= first;
    if (times)
        memmove(times, times + first, (size_t)*count * sizeof *times);
    memmove(values, values + first, (size_t)*count * sizeof *values);
}

bool log_column_is_text(const msd_log *log, slong column)
{
    enum { SAMPLE_ROWS = 500 };
    slong surplus = 0, filled = 0; /* of numbers over other cells */
    for (slong i = 0;
         i < log->row_count && (i < SAMPLE_ROWS || (!filled && log->row_count < 4L * SAMPLE_ROWS));
         i++) {
        const char *cell = sheet_cell(&log->sheet, log->rows[i], column);
        filled += *cell != '\0';
        surplus += !*cell ? 0 : cell_number(cell, NULL, NULL) || cell_clock(cell, NULL) ? 1 : -1;
    }
    return surplus < 0 ||
           (!filled && !*sheet_cell(&log->sheet, log->rows[log->row_count - 1], column));
}

slong log_length(const msd_log *log, slong column)
{
    slong count = log->row_count;
    while (column != NO_COLUMN && count > 0 &&
           !*sheet_cell(&log->sheet, log->rows[count - 1], column))
        count--;
    return count;
}

msd_status log_shared_length(slong *count, const msd_log *log, slong time_column, slong column,
                             const msd_model *model, msd_error *error)
{
    const slong timed = log_length(log, log->own_times || log->step > 0 ? NO_COLUMN : time_column);
    *count = log_length(log, column);
    if (*count > timed)
        return FAIL_IN_LINE(
            log, log_line(log, timed), error,
            "row %ld has a value in column %ld, but its time in column %ld is empty",
            log_line(log, timed), column + 1, time_column + 1);
    if (*count < timed)
        model_warn(model, NOWHERE,
                   "%s: column %ld ends at line %ld, before the times do, so the rest is not used",
                   log->file, column + 1, log_line(log, *count - 1));
    return MSD_OK;
}

slong log_only_column(const msd_log *log, slong time_column)
{
    slong found = NO_COLUMN, count = 0;
    const bool is_alone =
        log->column_count - log->first_column - (time_column >= log->first_column) == 1;
    for (slong c = log->first_column; c < log->column_count && !(count && log->first_is_usual); c++)
        if (c != time_column && (is_alone || !log_column_is_text(log, c))) {
            found = c;
            count++;
        }
    return count == 1 ? found : NO_COLUMN;
}

/* 20 ms is 20/1000, which is 0.02 to the last digit. */
void log_rescale(double *values, slong count, double factor)
{
    const double divisor = round(1 / factor);
    for (slong i = 0; i < count && factor != 1; i++)
        values[i] = 1 / divisor == factor ? values[i] / divisor : values[i] * factor;
}

static msd_status new_values(double **values, const msd_log *log, slong column, bool may_start_late,
                             msd_error *error)
{
    *values = NEW(double, log->sheet.row_count);
    msd_status status = read_column(*values, log, column, may_start_late, error);
    if (status) {
        memory_free(*values);
        *values = NULL;
    }
    return status;
}

msd_status log_raw_values(double **values, const msd_log *log, slong column, msd_error *error)
{
    return new_values(values, log, column, false, error);
}

msd_status log_levels(double **values, const msd_log *log, slong column, const column_scale *scale,
                      double decade, msd_error *error)
{
    TRY(new_values(values, log, column, true, error));
    for (slong i = 0; i < log->row_count && scale->decibels; i++)
        (*values)[i] = pow(10, (*values)[i] / decade);
    log_rescale(*values, log->row_count, scale->factor);
    return MSD_OK;
}

msd_status log_values(double **values, const msd_log *log, slong column, const char *signal,
                      const msd_model *model, msd_error *error)
{
    column_scale scale;
    const quantity_need need = log_need_of(model, signal);
    *values = NULL;
    TRY(log_column_scale(&scale, log, column, &need, model, error));
    if (scale.decibels && !(model->conventions & MSD_RAW_LOGS))
        return FAIL_IN_ROW(log, log->header, error,
                           "column %ld is in dB, which has no sign, so it is no signal; give it in "
                           "a unit, or " HINT_RAW_LOGS("take the numbers as they stand"),
                           column + 1);
    scale.decibels = false;
    return log_levels(values, log, column, &scale, 0, error);
}
