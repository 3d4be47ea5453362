#include "signal/feed.h"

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

msd_status feed_init(feed *f, const input_drive *drive, bool hold, const msd_system *system,
                     slong driver, msd_error *error)
{
    const drive_entry *entry = drive->entry;
    const hidden_driver *h = system_hidden_driver(system, driver);
    const size_t input = (size_t)(h ? h->input : driver);
    *f = (feed){drive->signal, driver, .hold = hold, .limit = drive->limit};
    if (entry && entry->log) {
        slong time_column, column;
        TRY(log_times(&f->times, &time_column, entry->log, NULL, system->model, error));
        TRY(find_input_column(&column, entry, time_column, system, input, error));
        TRY(log_values(&f->values, entry->log, column, msd_system_input_name(system, input),
                       system->model, error));
        TRY(log_shared_length(&f->count, entry->log, time_column, column, system->model, error));
    }
    return feed_restart(f, system, error);
}

static void forget_tape(feed *f)
{
    tape_clear(&f->tape);
    memory_free(f->at);
    memory_free(f->impulses);
    f->at = f->over = NULL;
    f->impulses = NULL;
    f->impulse_count = 0;
}

void feed_clear(feed *f)
{
    forget_tape(f);
    memory_free(f->times);
    memory_free(f->values);
}

/* u while it is within the limit, and otherwise the limit that it has passed. */
static void add_clamp(feed *f)
{
    tape *tp = &f->tape;
    const slong u = f->result, limit = tape_constant(tp, f->limit);
    for (int side = 0; side < 2; side++) {
        slong margin = tape_push(tp, side ? OP_ADD : OP_SUBTRACT, limit, u);
        f->within[side] = tape_push(tp, OP_STEP, margin, margin);
    }
    const slong inside = tape_push(tp, OP_MULTIPLY, f->within[0], f->within[1]);
    const slong passed = tape_push(tp, OP_SUBTRACT, f->within[1], f->within[0]);
    const slong kept = tape_push(tp, OP_MULTIPLY, inside, u);
    f->result = tape_push(tp, OP_ADD, kept, tape_push(tp, OP_MULTIPLY, passed, limit));
}

/* Time starts late, and until it does the signal is zero. */
static void add_delay(feed *f)
{
    tape *tp = &f->tape;
    const slong time = tape_time(tp);
    FOR_EACH (instruction, in, tp->code, tp->length)
        if (in->op == OP_LINE)
            in->origin = f->delay;
    f->result = tape_push(tp, OP_MULTIPLY, tape_push(tp, OP_STEP, time, time), f->result);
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

double feed_zero_of(double *slope, feed *f, slong at)
{
    tape_expand(f->at, &f->tape, 0, at + 1, interval_at(0), 1);
    *slope = f->at[at].c[1].low;
    return 0 - f->at[at].c[0].low / *slope;
}

static int by_time(const void *left, const void *right)
{
    const impulse *a = left, *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

/* The signal is linear in each impulse, so its weight is what turning it on adds. */
static msd_status weigh_impulse(feed *f, instruction *in, msd_error *error)
{
    double slope, with, without;
    const double time = feed_zero_of(&slope, f, in->a);
    if (!f->tape.code[in->a].timed || !(time >= f->delay) || !isfinite(time))
        return FAIL_AT(
            f->signal.src, in->offset, error,
            "an impulse acts at one time, from 0 on: write impulse(t) or impulse(t - 2)");
    if (isfinite(f->limit))
        return FAIL(error, MSD_INVALID,
                    "an impulse is infinite, so it cannot be clamped to a limit");
    feed_latch(f, time);
    feed_read(&without, f, time, 0);
    /* A large trial weight keeps its digits beside the rest of the signal. */
    in->value = 0x1p200;
    feed_read(&with, f, time, 0);
    in->value = 0;
    *APPEND(f->impulses, f->impulse_count) =
        (impulse){time, (with - without) * 0x1p-200 / fabs(slope)};
    return MSD_OK;
}

msd_status feed_restart(feed *f, const msd_system *system, msd_error *error)
{
    forget_tape(f);
    if (f->signal.root && impulse_degree(f->signal.root) > 1)
        return FAIL_AT(f->signal.src, f->signal.root->offset, error,
                       "an impulse can only be scaled and added");
    if (f->signal.root)
        TRY(tape_compile(&f->result, &f->tape, &f->signal, system, error));
    else
        f->result = tape_push(&f->tape, f->count ? OP_LINE : OP_CONSTANT, 0, 0);
    const hidden_driver *h = system_hidden_driver(system, f->driver);
    f->delay = h ? ratfn_get_double(&h->delay) : 0;
    if (f->delay > 0)
        add_delay(f);
    if (isfinite(f->limit))
        add_clamp(f);
    f->at = NEW(series, 2 * f->tape.length);
    f->over = f->at + f->tape.length;
    FOR_EACH (instruction, in, f->tape.code, f->tape.length)
        if (in->op == OP_IMPULSE)
            TRY(weigh_impulse(f, in, error));
    if (f->impulse_count)
        qsort(f->impulses, (size_t)f->impulse_count, sizeof *f->impulses, by_time);
    feed_rewind(f, 1, 1e-15);
    return MSD_OK;
}

slong feed_degree(const feed *f)
{
    return FLINT_MIN(f->tape.code[f->result].degree, PIECE_DEGREE);
}

static double row_after(const double *times, slong count, slong cursor)
{
    return cursor + 1 < count ? times[cursor + 1] : INFINITY;
}

double feed_next_row(const feed *f)
{
    double next = row_after(f->times, f->count, f->cursor);
    FOR_EACH (const track, t, f->tape.tracks, f->tape.track_count)
        next = fmin(next, row_after(t->rows.x, t->rows.count, t->cursor));
    return next + f->delay;
}

static void follow_rows(instruction *line, slong *cursor, const lookup *rows, const feed *f,
                        double t)
{
    while (*cursor + 1 < rows->count && rows->x[*cursor + 1] + f->delay <= t)
        ++*cursor;
    const slong k = *cursor;
    line->origin = k < 0 ? 0 : rows->x[k] + f->delay;
    line->value = k < 0 ? 0 : rows->y[k];
    line->slope = k >= 0 && k + 1 < rows->count && !f->hold ? lookup_slope(rows, k) : 0;
}

void feed_seek(feed *f, double t)
{
    if (f->count)
        follow_rows(f->tape.code, &f->cursor, &(lookup){f->times, f->values, f->count}, f, t);
    FOR_EACH (track, k, f->tape.tracks, f->tape.track_count)
        follow_rows(&f->tape.code[k->at], &k->cursor, &k->rows, f, t);
}

bool feed_is_waves(const feed *f)
{
    bool waves = !f->count && !f->tape.track_count;
    FOR_EACH (const instruction, in, f->tape.code, f->tape.length)
        waves &=
            in->op == OP_CALL ? function_get(in->function)->periodic && f->tape.code[in->a].timed
            : in->op == OP_DIVIDE ? f->tape.code[in->b].degree == 0
                                  : in->op != OP_STEP && in->op != OP_IMPULSE && in->op != OP_POWER;
    return waves;
}

void feed_note_clamp(feed *f, double t)
{
    const instruction *code = f->tape.code;
    if (isfinite(f->limit) && isnan(f->clamped_from) &&
        code[f->within[0]].value + code[f->within[1]].value < 2)
        f->clamped_from = t;
}

void feed_latch(feed *f, double t)
{
    feed_seek(f, t);
    for (slong at = 0, done = 0; at < f->tape.length && f->tape.switch_count; at++) {
        instruction *in = &f->tape.code[at];
        if (in->op != OP_STEP)
            continue;
        tape_expand(f->at, &f->tape, done, at, interval_at(t), 0);
        const double argument = f->at[in->a].c[0].low;
        in->value = isnan(argument) ? NAN : (double)(argument >= 0);
        done = at;
    }
    feed_note_clamp(f, t);
}

void feed_read(double *derivatives, feed *f, double t, slong order)
{
    tape_expand(f->at, &f->tape, 0, f->tape.length, interval_at(t), order);
    double factorial = 1;
    for (slong k = 0; k <= order; k++) {
        derivatives[k] = f->at[f->result].c[k].low * factorial;
        factorial *= (double)(k + 1);
    }
}

double feed_take_impulses(feed *f, double t)
{
    double weight = 0;
    for (; f->impulses_given < f->impulse_count && f->impulses[f->impulses_given].time <= t;
         f->impulses_given++)
        weight += f->impulses[f->impulses_given].weight;
    return weight;
}
