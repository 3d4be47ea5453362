#include "log/lookup.h"

#include "log/log.h"

#include <math.h>

static void reverse(double *values, slong count)
{
    for (slong i = 0; i < count / 2; i++) {
        const double kept = values[i];
        values[i] = values[count - 1 - i];
        values[count - 1 - i] = kept;
    }
}

static msd_status put_in_order(lookup *l, const msd_log *log, msd_error *error)
{
    const bool falls = l->x[l->count - 1] < l->x[0];
    if (l->count < 2)
        return FAIL(error, MSD_INVALID, "the table '%s' needs two rows or more", log->file);
    for (slong i = 1; i < l->count; i++)
        if (falls ? l->x[i] >= l->x[i - 1] : l->x[i] <= l->x[i - 1]) {
            error_set(error, MSD_INVALID,
                      "a table's first column must rise or fall all the way, but %g follows %g; "
                      "for a jump, use sign() or step()",
                      l->x[i], l->x[i - 1]);
            error_place(error, log->file, log_line(log, i));
            return MSD_INVALID;
        }
    if (falls) {
        reverse(l->x, l->count);
        reverse(l->y, l->count);
    }
    return MSD_OK;
}

static bool heads_force(const msd_log *log, slong column)
{
    return COLUMN_SAYS(log, column, " force ", " load ", " torque ", " moment ", " n ", " kn ",
                       " lbf ", " kgf ");
}

static bool heads_motion(const msd_log *log, slong column)
{
    return !heads_force(log, column) &&
           COLUMN_SAYS(log, column, " vel", " speed ", " disp", " deflection ", " travel ",
                       " stroke ", " position ", " extension ", " angle ", " m ", " mm ", " cm ",
                       " rad ", " deg ");
}

static msd_status read_columns(lookup *l, const msd_log *log, table_argument argument,
                               const msd_model *model, msd_error *error)
{
    const bool in_time = argument == AGAINST_TIME;
    slong first = log->first_column;
    while (first + 2 < log->column_count && log_column_is_text(log, first))
        first++;
    if (in_time)
        TRY(log_times(&l->x, &first, log, NULL, model, error));
    slong second = log_only_column(log, first);
    if (second == NO_COLUMN)
        return FAIL(error, MSD_INVALID, "a table has two columns of numbers, but '%s' has %ld",
                    log->file, log->column_count);
    if (argument == AGAINST_MOTION && heads_force(log, first) && heads_motion(log, second)) {
        const slong force = first;
        first = second;
        second = force;
        model_warn(model, NOWHERE, "%s: by its headers, column %ld is read against column %ld",
                   log->file, second + 1, first + 1);
    }
    if (!in_time)
        TRY(log_values(&l->x, log, first, NULL, model, error));
    TRY(log_values(&l->y, log, second, NULL, model, error));
    TRY(log_shared_length(&l->count, log, first, second, model, error));
    log_drop_unstarted(l->x, l->y, &l->count);
    if (isnan(*l->x))
        return FAIL_IN_LINE(log, log_line(log, 0), error,
                            "column %ld is empty here, but needs a number", first + 1);
    return in_time ? MSD_OK : put_in_order(l, log, error);
}

msd_status lookup_init(lookup *l, const table_file *file, table_argument argument,
                       const msd_model *model, msd_error *error)
{
    *l = (lookup){0};
    msd_log *log;
    TRY(log_from_bytes(&log, text_string(file->contents), file->contents->length, file->path,
                       &(msd_log_times){.encoding = model->encoding}, error));
    const msd_status status = read_columns(l, log, argument, model, error);
    msd_log_free(log);
    return status;
}

void lookup_clear(lookup *l)
{
    FREE_ALL(l->x, l->y);
}

slong lookup_stretch(const lookup *l, double x)
{
    slong low = 0;
    for (slong high = l->count - 1; high - low > 1;) {
        const slong middle = (low + high) / 2;
        if (x >= l->x[middle])
            low = middle;
        else
            high = middle;
    }
    return low;
}

double lookup_slope(const lookup *l, slong stretch)
{
    return (l->y[stretch + 1] - l->y[stretch]) / (l->x[stretch + 1] - l->x[stretch]);
}
