#include "sim/feed.h"

#include <math.h>

static msd_status find_input_column(slong *column, const drive_entry *entry, slong time_column,
                                    const msd_system *system, size_t input, msd_error *error)
{
    const msd_log *log = entry->log;
    const char *name = msd_system_input_name(system, input);
    if (entry->column)
        return log_chosen_column(column, log, entry->column, error);
    TRY(log_match_column(column, log, name, error));
    slong first_input = 1 + (slong)msd_system_output_count(system);
    if (*column == time_column)
        *column = NO_COLUMN;
    if (*column == NO_COLUMN && log->column_count == 2)
        *column = 1 - time_column;
    if (log->header < 0 && log->column_count == first_input + (slong)msd_system_input_count(system))
        *column = first_input + (slong)input;
    if (*column == NO_COLUMN)
        return log_fail_missing(log, name, "; choose one, as in @log.csv:2", error);
    return MSD_OK;
}

msd_status feed_init(feed *f, const input_drive *drive, bool hold, const msd_system *system,
                     size_t input, msd_error *error)
{
    const drive_entry *entry = drive->entry;
    *f = (feed){entry ? entry->signal : NULL, .hold = hold, .limit = drive->limit};
    if (entry && entry->log) {
        slong time_column, column;
        TRY(log_times(&f->times, &time_column, entry->log, NULL, system->model, error));
        TRY(find_input_column(&column, entry, time_column, system, input, error));
        TRY(log_values(&f->values, entry->log, column, system->model, error));
        f->count = entry->log->row_count;
    }
    return feed_restart(f, system, error);
}

void feed_clear(feed *f)
{
    program_clear(&f->program);
    memory_free(f->times);
    memory_free(f->values);
}

msd_status feed_restart(feed *f, const msd_system *system, msd_error *error)
{
    f->cursor = f->clamp = 0;
    f->clamped_from = NAN;
    program_clear(&f->program);
    if (!f->signal)
        return MSD_OK;
    TRY(program_init(&f->program, f->signal, system, error));
    if (f->program.impulse != 0 && isfinite(f->limit))
        return FAIL(error, MSD_INVALID,
                    "an impulse is infinite, so it cannot be clamped to a limit");
    return MSD_OK;
}

static void read_unclamped(double *derivatives, const feed *f, double t, slong order)
{
    if (f->signal) {
        program_run(derivatives, &f->program, t, order);
        return;
    }
    const slong k = f->cursor;
    double slope = 0;
    if (k + 1 < f->count && !f->hold)
        slope = (f->values[k + 1] - f->values[k]) / (f->times[k + 1] - f->times[k]);
    derivatives[0] = f->count ? f->values[k] + slope * (t - f->times[k]) : 0;
    for (slong n = 1; n <= order; n++)
        derivatives[n] = n == 1 ? slope : 0;
}

static int clamp_at(const feed *f, double t)
{
    double value = 0;
    if (isfinite(f->limit))
        read_unclamped(&value, f, t, 0);
    return (value > f->limit) - (value < -f->limit);
}

void feed_enter(feed *f, double inside)
{
    while (f->cursor + 1 < f->count && f->times[f->cursor + 1] <= inside)
        f->cursor++;
    if (f->program.switch_count)
        program_switches(&f->program, inside, true);
    f->clamp = clamp_at(f, inside);
    if (f->clamp && isnan(f->clamped_from))
        f->clamped_from = inside;
}

static bool has_left_piece(feed *f, double t)
{
    return (f->program.switch_count && program_switches(&f->program, t, false)) ||
           clamp_at(f, t) != f->clamp;
}

double feed_piece_end(feed *f, double inside, double until)
{
    double end = f->cursor + 1 < f->count ? f->times[f->cursor + 1] : INFINITY;
    double outside = end < until ? end : until;
    if (!has_left_piece(f, outside))
        return end <= until ? end : INFINITY;
    for (double middle; (middle = inside + (outside - inside) / 2) > inside && middle < outside;)
        *(has_left_piece(f, middle) ? &outside : &inside) = middle;
    return outside;
}

void feed_read(double *derivatives, const feed *f, double t, slong order)
{
    read_unclamped(derivatives, f, t, order);
    for (slong n = 0; n <= order && f->clamp; n++)
        derivatives[n] = n ? 0 : f->clamp * f->limit;
}
