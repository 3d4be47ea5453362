/* LabVIEW measurement files: a header for the file, one for each segment, names, and rows. Samples
 * is the count for one write, so it says nothing of how many rows there are. */
#include "log/formats.h"

#include <math.h>

static bool is_labview(file_bytes file)
{
    return !strncmp(scanner_new(file).at, "LabVIEW Measurement", strlen("LabVIEW Measurement"));
}

static bool starts_with(const sheet *t, slong row, const char *key)
{
    return !strcmp(sheet_cell(t, row, 0), key);
}

/* The first setting of that name; "" if there is none. */
static const char *setting(const sheet *t, const char *key)
{
    for (slong row = 0; row < t->row_count && !starts_with(t, row, "X_Value"); row++)
        if (starts_with(t, row, key))
            return sheet_cell(t, row, 1);
    return "";
}

static bool all_agree(const sheet *t, slong row)
{
    bool same = true;
    for (slong c = 2; c < t->rows[row].cell_count; c++)
        same &= !*sheet_cell(t, row, c) || !strcmp(sheet_cell(t, row, c), sheet_cell(t, row, 1));
    return same;
}

typedef struct {
    bool timed, many; /* it has a column of X, or one for each channel */
    double start, step;
    slong first; /* of the segment's rows */
} segment;

static msd_status take_setting(segment *seg, msd_log *log, slong row, msd_error *error)
{
    const sheet *t = &log->sheet;
    const bool start = starts_with(t, row, "X0"), step = starts_with(t, row, "Delta_X");
    if (starts_with(t, row, "Y_Unit_Label") && log->units < 0)
        log->units = row;
    if (starts_with(t, row, "X_Value") && log->header < 0) {
        log->header = row;
        log->column_count = t->rows[row].cell_count -
                            !strcmp(sheet_cell(t, row, t->rows[row].cell_count - 1), "Comment");
    }
    if ((start || step) && !seg->timed) {
        if (!cell_number(sheet_cell(t, row, 1), start ? &seg->start : &seg->step, NULL) ||
            !all_agree(t, row))
            return FAIL_IN_LINE(log, t->rows[row].line, error,
                                "with no X column, every channel needs the same number here");
        seg->first = log->row_count;
    }
    return MSD_OK;
}

static msd_status take_row(const segment *seg, msd_log *log, slong row, msd_error *error)
{
    const sheet *t = &log->sheet;
    double *x = &log->own_times[log->row_count];
    *x = seg->start + seg->step * (double)(log->row_count - seg->first);
    if (seg->timed ? !cell_number(sheet_cell(t, row, 0), x, NULL) && !log->chosen_time
                   : !(seg->step > 0))
        return FAIL_IN_LINE(log, t->rows[row].line, error,
                            "this row has no X value, and no Delta_X gives one");
    for (slong c = 2; c < log->column_count && seg->many && !log->chosen_time; c += 2)
        if (*sheet_cell(t, row, c) && strcmp(sheet_cell(t, row, c), sheet_cell(t, row, 0)) != 0)
            return FAIL_IN_LINE(
                log, t->rows[row].line, error,
                "the channels have different times; " HINT_COLUMN("choose one") ", as t=3");
    *APPEND(log->rows, log->row_count) = row;
    return MSD_OK;
}

static size_t decimals(const char *cell)
{
    return strlen(cell + strcspn(cell, ".,"));
}

/* A last row with no line end is whole if it is written as the one before it is. */
static bool ends_whole(const msd_log *log, file_bytes file)
{
    const sheet *t = &log->sheet;
    if (strchr("\r\n", file.bytes[file.length - 1]))
        return true;
    if (log->row_count < 2)
        return false;
    const slong last = log->rows[log->row_count - 1], before = log->rows[log->row_count - 2],
                column = FLINT_MIN(t->rows[before].cell_count, log->column_count) - 1;
    return column >= 0 && *sheet_cell(t, last, column) &&
           decimals(sheet_cell(t, last, column)) >= decimals(sheet_cell(t, before, column));
}

static msd_status read_labview(msd_log *log, file_bytes file, msd_error *error)
{
    sheet *t = &log->sheet;
    const char *key = strstr(file.bytes, "Writer_Version");
    const char separator =
        (char)(key && strchr(",;", key[strlen("Writer_Version")]) ? key[strlen("Writer_Version")]
                                                                  : '\t');
    TRY(sheet_init_split(t, file.bytes, file.length, separator, log->file, error));
    const char *columns = setting(t, "X_Columns");
    segment seg = {strcmp(columns, "No") != 0, !strcmp(columns, "Multi"), .step = NAN};
    log->mark = *setting(t, "Decimal_Separator") == ',' ? ',' : '.';
    log->of_frequencies = !strcmp(setting(t, "X_Dimension"), "Frequency");
    log->own_times = NEW(double, t->row_count);
    log->own_column = 0;
    for (slong row = 0; row < t->row_count; row++) {
        const char *first = sheet_cell(t, row, 0);
        const bool data = log->header >= 0 && (!*first || strchr("0123456789+-.,", *first));
        TRY(data ? take_row(&seg, log, row, error) : take_setting(&seg, log, row, error));
    }
    if (log->row_count == 0 || !ends_whole(log, file))
        return FAIL_IN_LINE(
            log, t->rows[t->row_count - 1].line, error, "this LabVIEW file is cut short: %s",
            log->row_count ? "its last row is not whole" : "it has no rows under X_Value");
    /* The row of units has its own name where that of the first X would be. */
    if (log->units >= 0)
        t->cells.data[t->starts[t->rows[log->units].first_cell]] = '\0';
    log->unnamed = log->column_count == 2;
    return MSD_OK;
}

const log_format FORMAT_LABVIEW = {is_labview, read_labview};
