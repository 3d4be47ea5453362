/* Runs a sweep on several threads, a batch at a time. Points are cut into blocks at fixed places
 * in the whole grid, and each block starts from cold, so that a point's digits do not depend on
 * the threads or the shard. */
#include "base/number.h"
#include "base/table.h"
#include "base/threads.h"
#include "study/sweep/sweep.h"

#include <math.h>

enum { WARM_BLOCK = 64, LONG_BLOCK = 256, MANY_SAMPLES = 20000, BLOCKS_PER_THREAD = 32 };

typedef struct {
    msd_sweep *sweep;
    measure_set measure_set;
    size_t first, end; /* this shard's points */
    size_t block, threads, width;

    double *rows; /* the batch */
    size_t batch_first, batch_end;
    atomic_size_t next_block;

    pthread_mutex_t lock; /* guards the failures */
    size_t failures, first_failure;
    bool ended; /* by a failure that is the question's, and so is no mere empty cell */
    msd_error cause;
} run;

/* The values at a point, kept from one to the next since most do not change. */
typedef struct {
    size_t index[MOST_AXES];
    fmpq *exact;
    long double rounded[MOST_AXES];
} location;

static void locate(location *at, const msd_sweep *sweep, size_t number)
{
    const size_t sample = number % sweep_samples(sweep);
    number /= sweep_samples(sweep);
    for (slong k = sweep->scenario.range_count - 1; k >= 0; k--) {
        const size_t index = sweep->axes[k].is_drawn ? sample : number % sweep->axes[k].count;
        number /= sweep->axes[k].count;
        if (at->index[k] == index + 1)
            continue;
        at->index[k] = index + 1;
        axis_value(at->exact + k, sweep, k, index);
        at->rounded[k] = rational_to_long_double(at->exact + k);
    }
}

static void note_failure(run *r, size_t number, const msd_error *error, bool ends)
{
    pthread_mutex_lock(&r->lock);
    if (r->failures++ == 0 || (ends == r->ended ? number < r->first_failure : ends)) {
        r->ended = ends;
        r->first_failure = number;
        r->cause = *error;
    }
    pthread_mutex_unlock(&r->lock);
}

/* `results` has room for every formula. */
static void write_row(run *r, size_t number, design *d, double *results)
{
    const msd_sweep *sweep = r->sweep;
    double *row = r->rows + (number - r->batch_first) * r->width;
    msd_error error;
    for (slong k = 0; k < sweep->scenario.range_count; k++)
        *row++ = (double)d->values[k];
    if (measure_set_finish(results, d, &r->measure_set, &error))
        note_failure(r, number, &error, d->ends_study);
    for (slong k = 0; k < sweep->measure_count; k++)
        *row++ = *results++;
    bool passes = true;
    for (slong k = 0; k < sweep->constraint_count; k++)
        passes &= sweep->constraints[k].sign * (results[2 * k] - results[2 * k + 1]) <= 0;
    if (sweep->constraint_count)
        *row++ = passes;
    for (slong i = 0; i < 2L * TRACED_POLES && sweep->trace_poles; i++)
        *row++ = i < 2 * d->pole_count ? d->poles[i] : NAN;
}

static void work(void *state)
{
    run *r = state;
    location at = {.exact = _fmpq_vec_init(MOST_AXES)};
    design d = {at.exact, .values = at.rounded};
    AUTO_FREE double *results = NEW(double, r->measure_set.formula_count);
    for (size_t start; (start = atomic_fetch_add(&r->next_block, 1) * r->block) < r->batch_end;) {
        msd_error error;
        const double done = ((double)start - (double)r->first) / (double)(r->end - r->first);
        if (model_progress(r->sweep->scenario.model, "sweeping", fmax(done, 0), &error)) {
            note_failure(r, start, &error, true);
            break;
        }
        warm_start memory[MOST_PLANNED_OUTPUTS] = {0};
        for (size_t number = start; number < FLINT_MIN(start + r->block, r->batch_end); number++) {
            locate(&at, r->sweep, number);
            measure_set_try_formulas(&d, &r->measure_set, memory);
            if (number < r->batch_first)
                measure_set_finish(NULL, &d, &r->measure_set, NULL);
            else
                write_row(r, number, &d, results);
        }
    }
    _fmpq_vec_clear(at.exact, MOST_AXES);
}

static void run_batch(run *r, size_t first)
{
    r->batch_first = first;
    r->batch_end =
        FLINT_MIN((first / r->block + r->threads * BLOCKS_PER_THREAD) * r->block, r->end);
    atomic_store(&r->next_block, first / r->block);
    work_in_parallel(work, r,
                     FLINT_MIN(r->threads, (r->batch_end - 1) / r->block - first / r->block + 1));
}

static void warn_of_failures(const run *r)
{
    location at = {.exact = _fmpq_vec_init(MOST_AXES)};
    AUTO(text) place = {0};
    locate(&at, r->sweep, r->first_failure);
    for (slong k = 0; k < r->sweep->scenario.range_count; k++)
        text_printf(
            &place, "%s%s = %g", k ? ", " : "",
            name_of(r->sweep->scenario.model->definition, r->sweep->scenario.ranges[k].name),
            (double)at.rounded[k]);
    model_warn(r->sweep->scenario.model, NOWHERE,
               "%zu of %zu points failed and have empty cells; the first, at %s: %s", r->failures,
               r->end - r->first, text_string(&place), r->cause.message);
    _fmpq_vec_clear(at.exact, MOST_AXES);
}

static msd_status produce(const double **row, void *state, size_t index, msd_error *error)
{
    run *r = state;
    size_t number = r->first + index;
    if (number >= r->batch_end)
        run_batch(r, number);
    if (r->ended) {
        if (error)
            *error = r->cause;
        return r->cause.status;
    }
    if (number + 1 == r->end && r->failures)
        warn_of_failures(r);
    *row = r->rows + (number - r->batch_first) * r->width;
    return MSD_OK;
}

static void release(void *state)
{
    AUTO_FREE run *r = state;
    measure_set_clear(&r->measure_set);
    msd_sweep_free(r->sweep);
    pthread_mutex_destroy(&r->lock);
    memory_free(r->rows);
}

static msd_status prepare(run *r, msd_error *error)
{
    const msd_sweep *sweep = r->sweep;
    r->measure_set = (measure_set){&sweep->scenario, .needs_poles = sweep->trace_poles};
    if (sweep->scenario.range_count == 0)
        return FAIL(error, MSD_INVALID, "a sweep needs a parameter to vary");
    for (slong k = 0; k < sweep->measure_count; k++)
        TRY(measure_set_add(&r->measure_set, sweep->measures[k], error));
    FOR_EACH (const inequality, q, sweep->constraints, sweep->constraint_count)
        TRY(measure_set_add_inequality(&r->measure_set, q, error));
    double points = (double)sweep_samples(sweep);
    FOR_EACH (const axis, a, sweep->axes, sweep->scenario.range_count)
        points *= (double)a->count;
    if (points > LIMIT_ROWS)
        return FAIL(error, MSD_LIMIT, "%g points are past the limit of %g rows", points,
                    LIMIT_ROWS);
    return measure_set_prepare(&r->measure_set, error);
}

static size_t shard_start(const msd_sweep *sweep, size_t shard)
{
    fmpz_t start;
    fmpz_init_set_ui(start, shard);
    fmpz_mul_ui(start, start, sweep_samples(sweep));
    for (slong k = 0; k < sweep->scenario.range_count; k++)
        fmpz_mul_ui(start, start, sweep->axes[k].count);
    fmpz_fdiv_q_ui(start, start, sweep->shard_count);
    size_t number = fmpz_get_ui(start);
    fmpz_clear(start);
    return number;
}

/* A limit that is a plain value is drawn on its column's histogram. */
static void mark_limits(table_column *c, const run *r)
{
    const msd_sweep *sweep = r->sweep;
    for (slong k = 0; k < sweep->constraint_count; k++) {
        const measure_formula *f = r->measure_set.formulas[sweep->measure_count + 2 * k + 1];
        const bool above = sweep->constraints[k].sign > 0;
        if (strcmp(c->name, sweep->constraints[k].sides[0]) != 0 || expr_find(f->root, EXPR_NAME) ||
            expr_find(f->root, EXPR_SLOT))
            continue;
        c->has_limit[above] = true;
        c->limits[above] = f->scale * formula_value(&r->measure_set, &f->src, f->root, NULL, NULL);
    }
}

msd_status msd_sweep_run(msd_table **table, const msd_sweep *sweep, msd_error *error)
{
    *table = NULL;
    run *r = NEW(run, 1);
    pthread_mutex_init(&r->lock, NULL);
    sweep = r->sweep = sweep_copy(sweep);
    const bool chosen = sweep->measure_count > 0;
    FOR_EACH (const inequality, q, sweep->constraints, chosen ? 0 : sweep->constraint_count)
        msd_sweep_measure(r->sweep, q->sides[0], NULL);
    if (sweep->measure_count == 0) {
        msd_sweep_measure(r->sweep, "verdict", NULL);
        msd_sweep_measure(r->sweep, "max_real", NULL);
    }
    msd_status status = prepare(r, error);
    if (status) {
        release(r);
        return status;
    }
    r->first = shard_start(sweep, sweep->shard);
    r->end = shard_start(sweep, sweep->shard + 1);
    const bool dear = r->measure_set.wanted & (1U << FROM_MOTION | 1U << FROM_SPECTRUM);
    r->block = !r->measure_set.groups->plan || dear   ? 1
               : sweep_samples(sweep) >= MANY_SAMPLES ? LONG_BLOCK
                                                      : WARM_BLOCK;
    r->threads = thread_count(sweep->jobs);

    msd_table *t = *table = NEW(msd_table, 1);
    *t = (msd_table){.traced_poles = sweep->trace_poles ? TRACED_POLES : 0,
                     .row_count = r->end - r->first,
                     .exact = r->measure_set.exact,
                     .in_gravities = r->measure_set.in_gravities,
                     .is_shard = sweep->shard_count > 1,
                     .uses_all_cores = true,
                     .produce = produce,
                     .release = release,
                     .state = r};
    const definition *d = sweep->scenario.model->definition;
    for (slong k = 0; k < sweep->scenario.range_count; k++) {
        const int name = sweep->scenario.ranges[k].name;
        table_column *c = table_add_column(t, name_of(d, name), COLUMN_PARAMETER);
        column_set_unit(c, definition_unit(d, name).text);
        c->steps = sweep->axes[k].count;
        c->is_drawn = sweep->axes[k].is_drawn;
        c->logarithmic = sweep->axes[k].spacing == MSD_LOGARITHMIC;
    }
    for (slong k = 0; k < sweep->measure_count; k++) {
        const probe *p = measure_set_lone_probe(&r->measure_set, k);
        const bool verdict = p && p->m->offset == offsetof(measured, verdict);
        column_set_unit(
            table_add_column(t, sweep->measures[k], verdict ? COLUMN_VERDICT : COLUMN_VALUE),
            measure_set_unit(&r->measure_set, k).text);
    }
    FOR_EACH (table_column, c, t->columns, t->column_count)
        mark_limits(c, r);
    if (sweep->constraint_count)
        table_add_column(t, "pass", COLUMN_PASS);
    r->width = (size_t)(t->column_count + 2 * t->traced_poles);
    r->rows =
        NEW(double, FLINT_MIN(r->threads * BLOCKS_PER_THREAD * r->block, t->row_count) * r->width);
    return MSD_OK;
}
