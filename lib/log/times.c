/* The times of a log's rows. */
#include "base/clock.h"
#include "base/number.h"
#include "log/log.h"

#include <math.h>

static const char *first_cell(const msd_log *log, slong column)
{
    return sheet_cell(&log->sheet, log->rows[0], column);
}

static bool never_falls(const msd_log *log, slong column)
{
    double before = -INFINITY, now, first = 0;
    bool rises = true;
    for (slong i = 0; i < log->row_count && rises; i++) {
        rises =
            cell_number(sheet_cell(&log->sheet, log->rows[i], column), &now, NULL) && now >= before;
        before = rises ? now : before;
        first = i ? first : before;
    }
    return rises && before > first;
}

static msd_status find_named_time(slong *column, const msd_log *log, const msd_model *model,
                                  msd_error *error)
{
    /* An exact "t" comes first, and "time" before a "T" that may be a torque. */
    slong time;
    TRY(log_match_column(&time, log, "time", model, error));
    TRY(log_match_column(column, log, "t", model, error));
    if (*column == NO_COLUMN ||
        (time != NO_COLUMN &&
         header_closeness(sheet_cell(&log->sheet, log->header, *column), "t") < 2))
        *column = time;
    return *column == NO_COLUMN ? log_match_column(column, log, "timestamp", model, error) : MSD_OK;
}

slong log_likely_time(const msd_log *log)
{
    for (slong c = log->first_column; c < log->column_count; c++)
        if ((log->header >= 0 && header_is_time(sheet_cell(&log->sheet, log->header, c))) ||
            cell_clock(first_cell(log, c), NULL))
            return c;
    return log->header < 0 && log->column_count - log->first_column > 1 &&
                   never_falls(log, log->first_column)
               ? log->first_column
               : NO_COLUMN;
}

static msd_status find_time_column(slong *column, const msd_log *log, const msd_model *model,
                                   msd_error *error)
{
    TRY(find_named_time(column, log, model, error));
    if (*column == NO_COLUMN)
        *column = log_likely_time(log);
    if (*column != NO_COLUMN || log->step > 0)
        return MSD_OK;
    *column = log->first_column;
    if (log->column_count - log->first_column == 1 ||
        (log->header >= 0 &&
         header_names_signal(sheet_cell(&log->sheet, log->header, *column),
                             strcspn(sheet_cell(&log->sheet, log->header, *column), " ([/"),
                             model)))
        return FAIL(error, MSD_INVALID,
                    "the log '%s' has no times; " HINT_LOG_STEP("give the time between its rows"),
                    log->file);
    if (log->header >= 0 && !header_is_time(sheet_cell(&log->sheet, log->header, *column)))
        model_warn(model, NOWHERE, "%s: no column is named t or time, so the first, '%s', is used",
                   log->file, sheet_cell(&log->sheet, log->header, *column));
    return MSD_OK;
}

/* A double holds too few of a Unix time's digits, so the first is taken off exactly. */
static void count_from_first(double *times, const msd_log *log, slong column)
{
    const double rough_first = times[0];
    LOCAL(fmpq, first);
    LOCAL(fmpq, time);
    const bool exact = cell_exact(first, sheet_cell(&log->sheet, log->rows[0], column));
    const slong count = log_length(log, column);
    for (slong i = 0; i < count && rough_first != 0; i++) {
        times[i] -= rough_first;
        if (exact && cell_exact(time, sheet_cell(&log->sheet, log->rows[i], column))) {
            fmpq_sub(time, time, first);
            times[i] = rational_to_double(time);
        }
    }
}

static msd_status read_clock(double *times, const msd_log *log, slong column, msd_error *error)
{
    clock_time first, before, now;
    double whole = 0;
    cell_clock(first_cell(log, column), &first);
    before = first;
    for (slong i = 0, count = log_length(log, column); i < count; i++, before = now) {
        const char *cell = sheet_cell(&log->sheet, log->rows[i], column);
        if (!cell_clock(cell, &now))
            return FAIL_IN_LINE(log, log_line(log, i), error,
                                "row %ld, column %ld: '%.40s' is not a time of day",
                                log_line(log, i), column + 1, cell);
        whole += clock_advance(&before, &now);
        times[i] = round((whole + now.fraction - first.fraction) * 1e9) / 1e9;
    }
    return MSD_OK;
}

/* Two rows at one time are a jump. Three mean that the time lost its fraction. */
static msd_status check_times(const double *times, slong count, const msd_log *log, slong column,
                              msd_error *error)
{
    for (slong i = 1; i < count; i++) {
        if (times[i] > times[i - 1] && isfinite(times[i]))
            continue;
        const slong line = log_line(log, i);
        const char *cell =
            column == NO_COLUMN ? "its stamp" : sheet_cell(&log->sheet, log->rows[i], column);
        if (times[i] < times[i - 1] || !isfinite(times[i]))
            return FAIL_IN_LINE(
                log, line, error,
                "row %ld: time runs backwards, from %s to %s; if that is no time, " HINT_LOG_STEP(
                    "give the time between rows"),
                line,
                column == NO_COLUMN ? "the last"
                                    : sheet_cell(&log->sheet, log->rows[i - 1], column),
                cell);
        if (i > 1 && times[i] == times[i - 2])
            return FAIL_IN_LINE(
                log, line, error,
                "row %ld: time stands still at %s for three rows; save it with more digits, and "
                "with semicolons if it has decimal commas, or " HINT_LOG_STEP(
                    "give the time between rows"),
                line, cell);
    }
    return MSD_OK;
}

/* A logger's millis() gives many whole numbers that are several apart. */
static msd_status refuse_milliseconds(const double *times, slong count, const msd_log *log,
                                      msd_error *error)
{
    enum { MANY_ROWS = 20 };
    const double spacing =
        count < MANY_ROWS ? 0 : (times[count - 1] - times[0]) / (double)(count - 1);
    bool likely = spacing >= 4.5;
    for (slong i = 0; i < count && likely; i++)
        likely = times[i] == floor(times[i]);
    if (!likely)
        return MSD_OK;
    return FAIL_IN_LINE(
        log, log_line(log, 0), error,
        "the times are whole numbers about %.0f apart, which could be milliseconds or seconds; "
        "head their column time_ms or time_s, or " HINT_SI("have plain values taken as SI"),
        spacing);
}

/* An oscilloscope starts before its trigger, and Unix time is past 1e8 s. */
static bool starts_elsewhere(double first)
{
    return first < 0 || first >= 1e8;
}

static msd_status read_times(double **times, const msd_log *log, slong column,
                             const msd_model *model, msd_error *error)
{
    const slong count = log_length(log, column);
    if (cell_clock(first_cell(log, column), NULL)) {
        TRY(read_clock(*times = NEW(double, log->row_count), log, column, error));
    } else {
        column_scale scale;
        TRY(log_axis_scale(&scale, log, column, "s", model, error));
        TRY(log_raw_values(times, log, column, error));
        if (!scale.has_unit && !model->conventions)
            TRY(refuse_milliseconds(*times, count, log, error));
        if (starts_elsewhere(**times * scale.factor))
            count_from_first(*times, log, column);
        log_rescale(*times, count, scale.factor);
    }
    return check_times(*times, count, log, column, error);
}

static msd_status find_times(double **times, slong *column, const msd_log *log, const char *chosen,
                             const msd_model *model, msd_error *error)
{
    if (log->of_frequencies)
        return FAIL(error, MSD_INVALID, "'%s' holds a frequency response, and no times", log->file);
    *column = log->own_column;
    if (chosen)
        TRY(log_chosen_column(column, log, chosen, error));
    else if (!log->own_times)
        TRY(find_time_column(column, log, model, error));
    if (log->step == 0 && (chosen || !log->own_times))
        return read_times(times, log, *column, model, error);
    column_scale scale = {.factor = log->step > 0 ? log->step : 1};
    if (log->axis && log->step == 0)
        TRY(log_axis_scale(&scale, log->axis, 0, "s", model, error));
    const double origin =
        log->step == 0 && starts_elsewhere(*log->own_times * scale.factor) ? *log->own_times : 0;
    *times = NEW(double, log->row_count);
    for (slong i = 0; i < log->row_count; i++)
        (*times)[i] = log->step > 0 ? (double)i : log->own_times[i] - origin;
    log_rescale(*times, log->row_count, scale.factor);
    return check_times(*times, log->row_count, log, NO_COLUMN, error);
}

msd_status log_times(double **times, slong *column, const msd_log *log, const char *chosen,
                     const msd_model *model, msd_error *error)
{
    *times = NULL;
    const msd_status status =
        find_times(times, column, log, chosen ? chosen : log->chosen_time, model, error);
    if (status) {
        memory_free(*times);
        *times = NULL;
        return status;
    }
    log_warn(log, model);
    return MSD_OK;
}

msd_status log_time_beside(text *number, const msd_log *log, const char *chosen, msd_error *error)
{
    slong column, count = 0, nearest = NO_COLUMN;
    if (!chosen || log->chosen_time || log->own_times || log->header < 0)
        return MSD_OK;
    TRY(log_chosen_column(&column, log, chosen, error));
    const char *first = NULL;
    for (slong c = log->first_column; c < log->column_count; c++) {
        const char *cell = sheet_cell(&log->sheet, log->header, c), *name = cell;
        const size_t length = header_name(&name);
        /* A time and a torque T are not two times. */
        if (!header_is_time(cell) || (first && strncmp(first, name, length) != 0))
            continue;
        first = first ? first : name;
        count++;
        nearest = c < column ? c : nearest;
    }
    if (count > 1 && nearest != NO_COLUMN)
        text_printf(number, "%ld", nearest + 1);
    return MSD_OK;
}
