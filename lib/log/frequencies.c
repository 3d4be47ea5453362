/* The frequencies of a spectrum's rows, or a frequency response's. */
#include "base/number.h"
#include "log/log.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

/* As in g^2/Hz, or Hz^-1. */
static bool is_per_hertz(const msd_log *log, slong column)
{
    const slong rows[] = {log->header, log->units};
    bool found = COLUMN_SAYS(log, column, " per hz ", " psd ", " density ", " asd ");
    for (int k = 0; k < COUNT_OF(rows); k++)
        for (const char *c = rows[k] < 0 ? "" : sheet_cell(&log->sheet, rows[k], column); *c; c++)
            found |= *c == '/' && c > sheet_cell(&log->sheet, rows[k], column) + 1 &&
                     strchr("2)\xb2", c[-1 - (c[-1] == ' ')]);
    return found;
}

bool log_heads_frequency(const msd_log *log, slong column)
{
    return log->header >= 0 && !is_per_hertz(log, column) &&
           !COLUMN_SAYS(log, column, " response ") &&
           COLUMN_SAYS(log, column, " freq", " hz ", " khz ", " omega ", " ω ", " rad s ",
                       " rad sec ");
}

msd_status log_frequency_column(slong *column, const msd_log *log, const char *chosen,
                                msd_error *error)
{
    chosen = chosen ? chosen : log->chosen_time;
    *column = log->own_column;
    if (log->own_times)
        return MSD_OK;
    if (chosen)
        return log_chosen_column(column, log, chosen, error);
    for (int headed = 1; headed >= 0; headed--)
        for (*column = log->first_column; *column < log->column_count; ++*column)
            if (!log_column_is_text(log, *column) && (!headed || log_heads_frequency(log, *column)))
                return MSD_OK;
    *column = log->first_column;
    return MSD_OK;
}

msd_status log_frequencies(double **omega, const msd_log *log, slong column, const msd_model *model,
                           msd_error *error)
{
    column_scale scale = {.factor = 1};
    const msd_log *named = log->axis ? log->axis : log;
    column = log->axis ? 0 : column;
    if (log->own_times && !log->of_frequencies)
        return FAIL(error, MSD_INVALID, "'%s' holds a record in time, and no frequencies",
                    log->file);
    if (log->axis || !log->own_times)
        TRY(log_axis_scale(&scale, named, column, "Hz", model, error));
    const bool angular =
        COLUMN_SAYS(named, column, " omega", " angular ", " circular ", " ω ", " w ");
    /* 1/s is Hz unless the name says otherwise, and so is no unit at all. */
    if (!scale.has_unit ||
        (scale.quantity.turns &&
         !COLUMN_SAYS(named, column, "rad", " deg", " rev", " rp", " cpm ", " dps ", "°")))
        scale.factor *= (scale.has_unit ? 2 * PI : 1) / (angular ? 2 * PI : 1);
    if (log->own_times)
        *omega = memory_copy(log->own_times, (size_t)log->row_count, sizeof **omega);
    else
        TRY(log_raw_values(omega, log, column, error));
    const double factor = 2 * PI * scale.factor;
    log_rescale(*omega, log->row_count, fabs(factor - 1) < 4 * DBL_EPSILON ? 1 : factor);
    return MSD_OK;
}

typedef struct {
    double omega;
    slong rank, index;
} ranked_row;

static int by_frequency(const void *left, const void *right)
{
    const ranked_row *a = left, *b = right;
    return a->omega != b->omega ? (a->omega > b->omega) - (a->omega < b->omega)
                                : (a->rank > b->rank) - (a->rank < b->rank);
}

slong *frequency_order(const double *omega, slong count)
{
    AUTO_FREE ranked_row *rows = NEW(ranked_row, count);
    slong *order = NEW(slong, count);
    for (slong i = 0; i < count; i++)
        rows[i] = (ranked_row){omega[i], omega[count - 1] < omega[0] ? -i : i, i};
    qsort(rows, (size_t)count, sizeof *rows, by_frequency);
    for (slong i = 0; i < count; i++)
        order[i] = rows[i].index;
    return order;
}
