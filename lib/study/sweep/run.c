/* Runs a sweep on several threads, a batch at a time. Points are cut into blocks at fixed places
 * in the whole grid, and each block starts from cold, so that a point's digits do not depend on
 * the threads or the shard. */
#include "base/number.h"
#include "base/table.h"
#include "study/sweep/sweep.h"

#include <math.h>
#include <unistd.h>

enum { QUICK_BLOCK = 64, BLOCKS_PER_THREAD = 32, MOST_THREADS = 256 };

typedef struct {
    msd_sweep *sweep;
    msd_system *symbolic; /* with `plan`, may be NULL */
    quick_plan *plan;
    size_t first, end; /* this shard's points */
    size_t block, threads, width;

    double *rows; /* the batch */
    size_t batch_first, batch_end;
    atomic_size_t next_block;

    pthread_mutex_t lock; /* guards the failures */
    size_t failures, first_failure;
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
    for (slong k = sweep->axis_count - 1; k >= 0; k--) {
        size_t index = number % sweep->axes[k].count;
        number /= sweep->axes[k].count;
        if (at->index[k] == index + 1)
            continue;
        at->index[k] = index + 1;
        axis_value(at->exact + k, &sweep->axes[k], index);
        at->rounded[k] = rational_to_long_double(at->exact + k);
    }
}

static void result_reset(point_result *result)
{
    measured_reset(&result->values);
    result->pole_count = 0;
}

static void measure_exactly(point_result *result, run *r, const location *at, size_t number)
{
    msd_error error;
    result_reset(result);
    if (sweep_point_exactly(result, r->sweep, at->exact, &error) == MSD_OK)
        return;
    pthread_mutex_lock(&r->lock);
    if (r->failures++ == 0 || number < r->first_failure) {
        r->first_failure = number;
        r->cause = error;
    }
    pthread_mutex_unlock(&r->lock);
}

static void write_row(double *row, const msd_sweep *sweep, const location *at,
                      const point_result *result)
{
    for (slong k = 0; k < sweep->axis_count; k++)
        *row++ = (double)at->rounded[k];
    for (slong k = 0; k < sweep->measure_count; k++)
        *row++ = measure_value(sweep->measures[k], &result->values);
    for (slong i = 0; i < 2L * TRACED_POLES && sweep->trace_poles; i++)
        *row++ = i < 2 * result->pole_count ? result->poles[i] : NAN;
}

static void work(run *r)
{
    location at = {.exact = _fmpq_vec_init(MOST_AXES)};
    for (size_t start; (start = atomic_fetch_add(&r->next_block, 1) * r->block) < r->batch_end;) {
        quick_memory memory = {0};
        for (size_t number = start; number < FLINT_MIN(start + r->block, r->batch_end); number++) {
            point_result result;
            result_reset(&result);
            locate(&at, r->sweep, number);
            bool quick = r->plan && sweep_point_quickly(&result, r->plan, &memory, at.rounded);
            if (number < r->batch_first)
                continue;
            if (!quick)
                measure_exactly(&result, r, &at, number);
            write_row(r->rows + (number - r->batch_first) * r->width, r->sweep, &at, &result);
        }
    }
    _fmpq_vec_clear(at.exact, MOST_AXES);
}

static void *helper(void *state)
{
    memory_watch_thread();
    work(state);
    return NULL;
}

static void run_batch(run *r, size_t first)
{
    r->batch_first = first;
    r->batch_end =
        FLINT_MIN((first / r->block + r->threads * BLOCKS_PER_THREAD) * r->block, r->end);
    atomic_store(&r->next_block, first / r->block);
    pthread_t helpers[MOST_THREADS];
    size_t started = 0, blocks = (r->batch_end - 1) / r->block - first / r->block + 1;
    /* If a thread cannot start, the others do its share. */
    while (started + 1 < FLINT_MIN(r->threads, blocks) &&
           !pthread_create(&helpers[started], NULL, helper, r))
        started++;
    work(r);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}

static void warn_of_failures(const run *r)
{
    location at = {.exact = _fmpq_vec_init(MOST_AXES)};
    text place = {0};
    locate(&at, r->sweep, r->first_failure);
    for (slong k = 0; k < r->sweep->axis_count; k++)
        text_printf(&place, "%s%s = %g", k ? ", " : "",
                    name_of(r->sweep->model->definition, r->sweep->axes[k].name),
                    (double)at.rounded[k]);
    model_warn(r->sweep->model, NOWHERE,
               "%zu of %zu points failed and have empty cells; the first, at %s: %s", r->failures,
               r->end - r->first, text_string(&place), r->cause.message);
    text_clear(&place);
    _fmpq_vec_clear(at.exact, MOST_AXES);
}

static msd_status produce(const double **row, void *state, size_t index, msd_error *error)
{
    (void)error;
    run *r = state;
    size_t number = r->first + index;
    if (number >= r->batch_end)
        run_batch(r, number);
    if (number + 1 == r->end && r->failures)
        warn_of_failures(r);
    *row = r->rows + (number - r->batch_first) * r->width;
    return MSD_OK;
}

static void release(void *state)
{
    run *r = state;
    quick_plan_free(r->plan);
    msd_system_free(r->symbolic);
    msd_sweep_free(r->sweep);
    pthread_mutex_destroy(&r->lock);
    memory_free(r->rows);
    memory_free(r);
}

/* Points are built quietly. Where a parameter passes through zero the model may lose a pole, which
 * the verdict would hide, so that point is built once more to give its warnings. */
static void warn_at_zero(const msd_sweep *sweep, const axis *varied)
{
    fmpq_t zero, steps;
    fmpq_init(zero);
    fmpq_init(steps);
    fmpq_sub(steps, varied->from, varied->to);
    if (!fmpq_is_zero(steps))
        fmpq_div(steps, varied->from, steps);
    fmpq_mul_ui(steps, steps, varied->count - 1);
    if (fmpq_sgn(varied->from) * fmpq_sgn(varied->to) <= 0 && fmpz_is_one(fmpq_denref(steps))) {
        msd_model *model = model_copy(sweep->model, false);
        for (const axis *a = sweep->axes; a < sweep->axes + sweep->axis_count; a++)
            model_override(model, a->name, OVERRIDE_PARAMETER,
                           a == varied           ? zero
                           : fmpq_is_zero(a->to) ? a->from
                                                 : a->to,
                           false);
        msd_system *system;
        system_build(&system, model, &(system_request){.without_init = true}, NULL);
        msd_system_free(system);
        msd_model_free(model);
    }
    fmpq_clear(zero);
    fmpq_clear(steps);
}

/* Refuses what would fail at every point, and plans the quick way if there is one. */
static msd_status prepare(run *r, msd_error *error)
{
    const msd_sweep *sweep = r->sweep;
    int names[MOST_AXES];
    for (slong k = 0; k < sweep->axis_count; k++)
        names[k] = sweep->axes[k].name;
    bool response = sweep_wants(sweep, FROM_STEP);
    system_request request = {{BIND_KEPT_STRICTLY, .kept = {names, sweep->axis_count}},
                              .without_init = !response || sweep->start != MSD_FROM_INIT};
    if (sweep->axis_count == 0)
        return FAIL(error, MSD_INVALID, "a sweep needs a parameter to vary");
    if ((sweep_wants(sweep, FROM_DC_GAIN) || sweep_wants(sweep, FROM_FREQUENCY)) &&
        sweep->model->definition->inputs.count == 0)
        return FAIL(error, MSD_INVALID, "a gain needs an input, and the model has none");
    TRY(model_require_values(sweep->model, &request.binding.kept, !request.without_init, error));
    for (slong k = 0; k < sweep->axis_count; k++)
        warn_at_zero(sweep, &sweep->axes[k]);
    /* This fails for a parameter under sqrt or in a power, and then each point is built afresh. */
    if (system_build(&r->symbolic, sweep->model, &request, NULL) == MSD_OK)
        r->plan = quick_plan_new(sweep, r->symbolic);
    return MSD_OK;
}

static size_t shard_start(const msd_sweep *sweep, size_t shard)
{
    fmpz_t start;
    fmpz_init_set_ui(start, shard);
    for (slong k = 0; k < sweep->axis_count; k++)
        fmpz_mul_ui(start, start, sweep->axes[k].count);
    fmpz_fdiv_q_ui(start, start, sweep->shard_count);
    size_t number = fmpz_get_ui(start);
    fmpz_clear(start);
    return number;
}

msd_status msd_sweep_run(msd_table **table, const msd_sweep *sweep, msd_error *error)
{
    *table = NULL;
    run *r = NEW(run, 1);
    pthread_mutex_init(&r->lock, NULL);
    sweep = r->sweep = sweep_copy(sweep);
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
    r->block = r->plan ? QUICK_BLOCK : 1;
    r->threads = sweep->jobs ? sweep->jobs : (size_t)FLINT_MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
    r->threads = FLINT_MIN(r->threads, MOST_THREADS);

    msd_table *t = *table = NEW(msd_table, 1);
    *t = (msd_table){.traced_poles = sweep->trace_poles ? TRACED_POLES : 0,
                     .row_count = r->end - r->first,
                     .exact = r->symbolic && !r->symbolic->rounded,
                     .produce = produce,
                     .release = release,
                     .state = r};
    FOR_EACH (const axis, a, sweep->axes, sweep->axis_count) {
        table_column *c =
            table_add_column(t, name_of(sweep->model->definition, a->name), COLUMN_PARAMETER);
        column_set_unit(c, definition_unit(sweep->model->definition, a->name).text);
        c->steps = a->count;
        c->logarithmic = a->spacing == MSD_LOGARITHMIC;
    }
    for (slong k = 0; k < sweep->measure_count; k++) {
        const measure *m = sweep->measures[k];
        const bool verdict = m->offset == offsetof(measured, verdict);
        const definition *d = sweep->model->definition;
        const unit_name own = definition_unit(d, d->outputs.names[sweep->output]);
        column_set_unit(table_add_column(t, m->name, verdict ? COLUMN_VERDICT : COLUMN_VALUE),
                        m->unit                  ? m->unit
                        : m->source == FROM_STEP ? own.text
                                                 : "");
    }
    r->width = (size_t)(t->column_count + 2 * t->traced_poles);
    r->rows =
        NEW(double, FLINT_MIN(r->threads * BLOCKS_PER_THREAD * r->block, t->row_count) * r->width);
    return MSD_OK;
}
