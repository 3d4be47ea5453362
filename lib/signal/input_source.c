#include "signal/input_source.h"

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

msd_status input_source_init(input_source *f, const input_drive *drive, bool hold,
                             const msd_system *system, slong driver, msd_error *error)
{
    const drive_entry *entry = drive->entry;
    const hidden_driver *h = system_hidden_driver(system, driver);
    const size_t input = (size_t)(h ? h->input : driver);
    *f = (input_source){drive->signal, driver, .hold = hold, .limit = drive->limit};
    if (entry && entry->log) {
        slong time_column, column;
        TRY(log_times(&f->times, &time_column, entry->log, NULL, system->model, error));
        TRY(find_input_column(&column, entry, time_column, system, input, error));
        TRY(log_values(&f->values, entry->log, column, msd_system_input_name(system, input),
                       system->model, error));
        TRY(log_shared_length(&f->count, entry->log, time_column, column, system->model, error));
    }
    return input_source_restart(f, system, error);
}

static void forget_program(input_source *f)
{
    signal_program_clear(&f->signal_program);
    memory_free(f->at);
    memory_free(f->impulses);
    f->at = f->over = NULL;
    f->impulses = NULL;
    f->impulse_count = 0;
}

void input_source_clear(input_source *f)
{
    forget_program(f);
    memory_free(f->times);
    memory_free(f->values);
}

/* u while it is within the limit, and otherwise the limit that it has passed. */
static void add_clamp(input_source *f)
{
    signal_program *tp = &f->signal_program;
    const slong u = f->result, limit = signal_program_constant(tp, f->limit);
    for (int side = 0; side < 2; side++) {
        slong margin = signal_program_push(tp, side ? OP_ADD : OP_SUBTRACT, limit, u);
        f->within[side] = signal_program_push(tp, OP_STEP, margin, margin);
    }
    const slong inside = signal_program_push(tp, OP_MULTIPLY, f->within[0], f->within[1]);
    const slong passed = signal_program_push(tp, OP_SUBTRACT, f->within[1], f->within[0]);
    const slong kept = signal_program_push(tp, OP_MULTIPLY, inside, u);
    f->result =
        signal_program_push(tp, OP_ADD, kept, signal_program_push(tp, OP_MULTIPLY, passed, limit));
}

/* Time starts late, and until it does the signal is zero. */
static void add_delay(input_source *f)
{
    signal_program *tp = &f->signal_program;
    const slong time = signal_program_time(tp);
    FOR_EACH (instruction, in, tp->code, tp->length)
        if (in->op == OP_LINE)
            in->origin = f->delay;
    f->result = signal_program_push(tp, OP_MULTIPLY, signal_program_push(tp, OP_STEP, time, time),
                                    f->result);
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

double input_source_zero_of(double *slope, input_source *f, slong at)
{
    signal_program_expand(f->at, &f->signal_program, 0, at + 1, interval_at(0), 1);
    *slope = f->at[at].c[1].low;
    return 0 - f->at[at].c[0].low / *slope;
}

static int by_time(const void *left, const void *right)
{
    const impulse *a = left, *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

/* The signal is linear in each impulse, so its weight is what turning it on adds. */
static msd_status weigh_impulse(input_source *f, instruction *in, msd_error *error)
{
    double slope, with, without;
    const double time = input_source_zero_of(&slope, f, in->a);
    if (!f->signal_program.code[in->a].timed || !(time >= f->delay) || !isfinite(time))
        return FAIL_AT(
            f->signal.src, in->offset, error,
            "an impulse acts at one time, from 0 on: write impulse(t) or impulse(t - 2)");
    if (isfinite(f->limit))
        return FAIL(error, MSD_INVALID,
                    "an impulse is infinite, so it cannot be clamped to a limit");
    input_source_latch(f, time);
    input_source_read(&without, f, time, 0);
    /* A large trial weight keeps its digits beside the rest of the signal. */
    in->value = 0x1p200;
    input_source_read(&with, f, time, 0);
    in->value = 0;
    *APPEND(f->impulses, f->impulse_count) =
        (impulse){time, (with - without) * 0x1p-200 / fabs(slope)};
    return MSD_OK;
}

msd_status input_source_restart(input_source *f, const msd_system *system, msd_error *error)
{
    forget_program(f);
    if (f->signal.root && impulse_degree(f->signal.root) > 1)
        return FAIL_AT(f->signal.src, f->signal.root->offset, error,
                       "an impulse can only be scaled and added");
    if (f->signal.root)
        TRY(signal_program_compile(&f->result, &f->signal_program, &f->signal, system, error));
    else
        f->result = signal_program_push(&f->signal_program, f->count ? OP_LINE : OP_CONSTANT, 0, 0);
    const hidden_driver *h = system_hidden_driver(system, f->driver);
    f->delay = h ? ratfn_get_double(&h->delay) : 0;
    if (f->delay > 0)
        add_delay(f);
    if (isfinite(f->limit))
        add_clamp(f);
    f->at = NEW(series, 2 * f->signal_program.length);
    f->over = f->at + f->signal_program.length;
    FOR_EACH (instruction, in, f->signal_program.code, f->signal_program.length)
        if (in->op == OP_IMPULSE)
            TRY(weigh_impulse(f, in, error));
    if (f->impulse_count)
        qsort(f->impulses, (size_t)f->impulse_count, sizeof *f->impulses, by_time);
    input_source_rewind(f, 1, 1e-15);
    return MSD_OK;
}

slong input_source_degree(const input_source *f)
{
    return FLINT_MIN(f->signal_program.code[f->result].degree, PIECE_DEGREE);
}

static double row_after(const double *times, slong count, slong cursor)
{
    return cursor + 1 < count ? times[cursor + 1] : INFINITY;
}

double input_source_next_row(const input_source *f)
{
    double next = row_after(f->times, f->count, f->cursor);
    FOR_EACH (const track, t, f->signal_program.tracks, f->signal_program.track_count)
        next = fmin(next, row_after(t->rows.x, t->rows.count, t->cursor));
    return next + f->delay;
}

static void follow_rows(instruction *line, slong *cursor, const lookup *rows, const input_source *f,
                        double t)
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
    if (f->count)
        follow_rows(f->signal_program.code, &f->cursor, &(lookup){f->times, f->values, f->count}, f,
                    t);
    FOR_EACH (track, k, f->signal_program.tracks, f->signal_program.track_count)
        follow_rows(&f->signal_program.code[k->at], &k->cursor, &k->rows, f, t);
}

bool input_source_is_waves(const input_source *f)
{
    bool waves = !f->count && !f->signal_program.track_count;
    FOR_EACH (const instruction, in, f->signal_program.code, f->signal_program.length)
        waves &= in->op == OP_CALL
                     ? function_get(in->function)->periodic && f->signal_program.code[in->a].timed
                 : in->op == OP_DIVIDE
                     ? f->signal_program.code[in->b].degree == 0
                     : in->op != OP_STEP && in->op != OP_IMPULSE && in->op != OP_POWER;
    return waves;
}

void input_source_note_clamp(input_source *f, double t)
{
    const instruction *code = f->signal_program.code;
    if (isfinite(f->limit) && isnan(f->clamped_from) &&
        code[f->within[0]].value + code[f->within[1]].value < 2)
        f->clamped_from = t;
}

void input_source_latch(input_source *f, double t)
{
    input_source_seek(f, t);
    for (slong at = 0, done = 0; at < f->signal_program.length && f->signal_program.switch_count;
         at++) {
        instruction *in = &f->signal_program.code[at];
        if (in->op != OP_STEP)
            continue;
        signal_program_expand(f->at, &f->signal_program, done, at, interval_at(t), 0);
        const double argument = f->at[in->a].c[0].low;
        in->value = isnan(argument) ? NAN : (double)(argument >= 0);
        done = at;
    }
    input_source_note_clamp(f, t);
}

void input_source_read(double *derivatives, input_source *f, double t, slong order)
{
    signal_program_expand(f->at, &f->signal_program, 0, f->signal_program.length, interval_at(t),
                          order);
    double factorial = 1;
    for (slong k = 0; k <= order; k++) {
        derivatives[k] = f->at[f->result].c[k].low * factorial;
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
