#include "signal/input_source.h"
#include "signal/road.h"

#include <stdlib.h>

static msd_status find_input_column(slong *column, const drive_entry *entry, slong time_column,
                                    const msd_system *system, size_t input, msd_error *error)
{
    const msd_log *log = entry->log;
    const char *name = msd_system_input_name(system, input);
    if (entry->column)
        return log_chosen_column(column, log, entry->column, error);
    TRY(log_match_column(column, log, name, system->model, error));
    slong first_input = 1 + (slong)msd_system_output_count(system);
    if (*column == time_column)
        *column = NO_COLUMN;
    if (*column == NO_COLUMN)
        *column = log_only_column(log, time_column);
    if (log->header < 0 && time_column == 0 &&
        log->column_count == first_input + (slong)msd_system_input_count(system))
        *column = first_input + (slong)input;
    if (*column == NO_COLUMN)
        return log_fail_missing(log, name, "; choose one, as in @log.csv:2", error);
    return MSD_OK;
}

static msd_status read_log(input_source *f, const drive_entry *entry, const msd_system *system,
                           size_t input, msd_error *error)
{
    const char *name = msd_system_input_name(system, input);
    const quantity_need need = quantity_need_of(
        system_definition(system), system_definition(system)->inputs.names[input], "this column");
    slong time_column, column;
    column_scale scale;
    AUTO(text) beside = {0};
    TRY(log_time_beside(&beside, entry->log, entry->column, error));
    TRY(log_times(&f->times, &time_column, entry->log, beside.data, system->model, error));
    TRY(find_input_column(&column, entry, time_column, system, input, error));
    TRY(log_column_scale(&scale, entry->log, column, &need, system->model, error));
    TRY(log_values(&f->values, entry->log, column, name, system->model, error));
    TRY(log_shared_length(&f->count, entry->log, time_column, column, system->model, error));
    log_drop_unstarted(f->times, f->values, &f->count);
    f->in_gravities = is_standard_gravity(scale.factor);
    return MSD_OK;
}

static msd_status start(input_source *f, evaluator ev, double delay);

msd_status input_source_init(input_source *f, const input_drive *drive, bool hold,
                             const msd_system *system, slong driver, msd_error *error)
{
    const drive_entry *entry = drive->entry;
    const hidden_driver *h = system_hidden_driver(system, driver);
    const size_t input = (size_t)(h ? h->input : driver);
    *f = (input_source){drive->signal, driver, .hold = hold, .limit = drive->limit};
    if (entry && entry->log)
        TRY(read_log(f, entry, system, input, error));
    if (entry && entry->road) {
        lookup profile;
        TRY(road_profile(&profile, entry->road, drive->road, system->model, input, error));
        f->times = profile.x;
        f->values = profile.y;
        f->count = profile.count;
        f->hold = false;
    }
    FOR_EACH (const written_unit, u, entry && entry->signal ? f->signal.src->units : NULL,
              f->signal.src->unit_count)
        f->in_gravities |= is_standard_gravity(unit_size(&u->unit));
    return start(f, signal_evaluator(&f->signal, system, error),
                 h ? ratfn_get_double(&h->delay) : 0);
}

static void forget_program(input_source *f)
{
    signal_program_clear(&f->program);
    memory_free(f->impulses);
    f->impulses = NULL;
    f->impulse_count = 0;
}

void input_source_clear(input_source *f)
{
    forget_program(f);
    FREE_ALL(f->times, f->values);
}

msd_status input_sources_new(input_source **sources, slong *count, const msd_drive *drive,
                             const msd_system *system, msd_error *error)
{
    input_drive *drives;
    TRY(drive_match(&drives, drive, system, error));
    msd_status status = MSD_OK;
    for (slong i = 0; i < system_driver_count(system) && !status; i++)
        status = input_source_init(APPEND(*sources, *count), &drives[i], drive && drive->hold,
                                   system, i, error);
    memory_free(drives);
    return status;
}

void input_sources_free(input_source *sources, slong count)
{
    FOR_EACH (input_source, f, sources, count)
        input_source_clear(f);
    memory_free(sources);
}

/* How many impulses are multiplied together in `e`; 2 also for one inside a function. */
static int impulse_degree(const expr *e)
{
    int degree = e->kind == EXPR_CALL && e->value == CALL_IMPULSE;
    for (const expr *operand = e->first; operand && degree < 2; operand = operand->next) {
        int here = impulse_degree(operand);
        if (e->kind == EXPR_SUM)
            degree = FLINT_MAX(degree, here);
        else
            degree += e->kind == EXPR_PRODUCT && !operand->inverted ? here : 2 * here;
    }
    return degree;
}

static int by_time(const void *left, const void *right)
{
    const impulse *a = left, *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

/* The signal is linear in each impulse, so its weight is what turning it on adds. */
static msd_status weigh_impulse(input_source *f, program_step *in, msd_error *error)
{
    double slope, with, without;
    const double time = signal_program_zero_of(&slope, &f->program, in->a);
    if (!f->program.timed[in->a] || !(time >= f->delay) || !isfinite(time))
        return FAIL_AT(
            f->signal.src, in->offset, error,
            "an impulse acts at one time, from 0 on: write impulse(t) or impulse(t - 2)");
    if (isfinite(f->limit))
        return FAIL(error, MSD_INVALID,
                    "an impulse is infinite, so it cannot be clamped to a limit");
    input_source_latch(f, time);
    input_source_read(&without, f, time, 0);
    /* A large trial weight keeps its digits beside the rest of the signal. */
    in->constant = 0x1p200;
    input_source_read(&with, f, time, 0);
    in->constant = 0;
    *APPEND(f->impulses, f->impulse_count) =
        (impulse){time, (with - without) * 0x1p-200 / fabs(slope)};
    return MSD_OK;
}

static msd_status start(input_source *f, evaluator ev, double delay)
{
    msd_error *error = ev.error;
    forget_program(f);
    if (f->signal.root && impulse_degree(f->signal.root) > 1)
        return FAIL_AT(f->signal.src, f->signal.root->offset, error,
                       "an impulse can only be scaled and added");
    f->delay = delay;
    TRY(signal_program_init(&f->program, f->signal.root, &ev, f->count > 0, f->delay, f->limit));
    FOR_EACH (program_step, in, f->program.code.steps, f->program.code.step_count)
        if (step_calls(in, CALL_IMPULSE))
            TRY(weigh_impulse(f, in, error));
    if (f->impulse_count)
        qsort(f->impulses, (size_t)f->impulse_count, sizeof *f->impulses, by_time);
    input_source_rewind(f, 1, FINEST_PIECE_TOLERANCE);
    return MSD_OK;
}

msd_status input_source_restart(input_source *f, const bound_model *values, msd_error *error)
{
    const msd_system *system = values->compiled->system;
    const hidden_driver *h = system_hidden_driver(system, f->driver);
    evaluator ev = signal_evaluator(&f->signal, system, error);
    ev.values = values->parameters;
    return start(f, ev, h ? bound_double(values, &h->delay) : 0);
}

slong input_source_degree(const input_source *f)
{
    return FLINT_MIN(program_degree(&f->program.code, f->program.code.results[RESULT_VALUE]),
                     PIECE_DEGREE);
}

static double row_after(const double *times, slong count, slong cursor)
{
    return cursor + 1 < count ? times[cursor + 1] : INFINITY;
}

double input_source_next_row(const input_source *f)
{
    double next = row_after(f->times, f->count, f->cursor);
    FOR_EACH (const track, t, f->program.tracks, f->program.track_count)
        next = fmin(next, row_after(t->rows.x, t->rows.count, t->cursor));
    return next + f->delay;
}

static void follow_rows(straight_line *line, slong *cursor, const lookup *rows,
                        const input_source *f, double t)
{
    while (*cursor + 1 < rows->count && rows->x[*cursor + 1] + f->delay <= t)
        ++*cursor;
    const slong k = *cursor;
    line->origin = k < 0 ? 0 : rows->x[k] + f->delay;
    line->value = k < 0 ? 0 : rows->y[k];
    line->slope = k >= 0 && k + 1 < rows->count && !f->hold ? lookup_slope(rows, k) : 0;
}

void input_source_seek(input_source *f, double t)
{
    signal_program *sp = &f->program;
    if (f->count)
        follow_rows(&sp->lines[LINE_LOG], &f->cursor, &(lookup){f->times, f->values, f->count}, f,
                    t);
    for (slong k = 0; k < sp->track_count; k++)
        follow_rows(&sp->lines[FIRST_TRACK + k], &sp->tracks[k].cursor, &sp->tracks[k].rows, f, t);
}

bool input_source_is_waves(const input_source *f)
{
    const signal_program *sp = &f->program;
    bool waves = !f->count && !sp->track_count;
    FOR_EACH (const program_step, s, sp->code.steps, sp->code.step_count)
        waves &= s->kind == NODE_CALL       ? function_get(s->index)->periodic && sp->timed[s->a]
                 : s->kind == NODE_QUOTIENT ? program_degree(&sp->code, s->b) == 0
                                            : s->kind != NODE_POWER;
    return waves;
}

void input_source_note_clamp(input_source *f, double t)
{
    const signal_program *sp = &f->program;
    for (int side = 0; side < 2 && isfinite(f->limit) && isnan(f->clamped_from); side++)
        if (signal_step(sp, sp->code.results[RESULT_WITHIN + side])->constant == 0)
            f->clamped_from = t;
}

void input_source_latch(input_source *f, double t)
{
    const signal_program *sp = &f->program;
    input_source_seek(f, t);
    for (slong k = 0; k < sp->switch_count; k++) {
        program_step *s = signal_step(sp, sp->switches[k]);
        signal_program_expand(sp->at, sp, k ? sp->switches[k - 1] : 0, sp->switches[k],
                              interval_at(t), 0);
        s->constant = s->function(sp->at[s->a].c[0].low);
    }
    input_source_note_clamp(f, t);
}

void input_source_read(double *derivatives, input_source *f, double t, slong order)
{
    const signal_program *sp = &f->program;
    signal_program_expand(sp->at, sp, 0, program_rows(&sp->code), interval_at(t), order);
    double factorial = 1;
    for (slong k = 0; k <= order; k++) {
        derivatives[k] = sp->at[sp->code.results[RESULT_VALUE]].c[k].low * factorial;
        factorial *= (double)(k + 1);
    }
}

double input_source_take_impulses(input_source *f, double t)
{
    double weight = 0;
    for (; f->impulses_given < f->impulse_count && f->impulses[f->impulses_given].time <= t;
         f->impulses_given++)
        weight += f->impulses[f->impulses_given].weight;
    return weight;
}
