/* The global stage spreads points evenly over the ranges. From the best few that lie apart, the
 * local stage takes turns: COBYLA, which follows constraints, and Nelder and Mead's simplex, which
 * copes with corners. Every task is fixed before it runs, so the threads cannot change the result.
 */
#include "base/number.h"
#include "base/threads.h"
#include "study/tune/tune.h"

#include <nlopt.h>
#include <stdlib.h>

#define INSIDE_MARGIN 1e-9 /* keeps the optimiser just inside a limit */
#define ROUGH_SEARCH 1e-4  /* a coarser tolerance gets fewer trials */
#define FINE_STEP 1e-9     /* of a range, in the last search */
#define COARSE_STEP 2e-3   /* the same in the first ones */
#define NO_PROGRESS 1e-8   /* a round that gains less is the last */
#define SIMULATED 1e-6     /* in place of both, since a simulated step has fewer digits */

enum { POINTS_PER_AXIS = 96, STARTS = 6, FINALISTS = 2 };

typedef struct {
    const msd_tune *t;
    atomic_bool *cancelled; /* shared by all */
    double done;            /* the fraction of the whole search, when this descent began */
    candidate best, last;
    slong evaluations;
    double scale; /* of the objective */
} descent;

/* Once the search is cancelled, every design is as the last one was, and so it soon ends. */
static void measure_place(candidate *c, descent *d, const double *place)
{
    if (*d->cancelled || model_progress(d->t->scenario.model, "tuning", d->done, NULL) ||
        candidate_from_place(c, d->t, place, NULL) == MSD_CANCELLED)
        *d->cancelled = true;
}

static const candidate *visit(descent *d, const double *place)
{
    if (memcmp(place, d->last.place, (size_t)d->t->scenario.range_count * sizeof *place) != 0) {
        measure_place(&d->last, d, place);
        d->evaluations++;
        if (candidate_is_better(&d->last, &d->best))
            d->best = d->last;
    }
    return &d->last;
}

static bool is_usable(const candidate *c)
{
    return c->measured && !c->unstable;
}

static double scaled_cost(const descent *d, const candidate *c)
{
    return is_usable(c) ? asinh(c->cost / d->scale) : 10;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): NLopt fixes the type */
static double plain_cost(unsigned n, const double *place, double *gradient, void *data)
{
    (void)n;
    (void)gradient;
    return scaled_cost(data, visit(data, place));
}

/* NOLINTNEXTLINE(readability-non-const-parameter): NLopt fixes the type */
static void excesses(unsigned count, double *result, unsigned n, const double *place,
                     double *gradient, void *data)
{
    (void)n;
    (void)gradient;
    const candidate *c = visit(data, place);
    for (unsigned k = 0; k < count; k++)
        result[k] = is_usable(c) ? c->excesses[k] + INSIDE_MARGIN : 1;
}

/* Every feasible design beats every other. */
/* NOLINTNEXTLINE(readability-non-const-parameter): NLopt fixes the type */
static double walled_cost(unsigned n, const double *place, double *gradient, void *data)
{
    (void)n;
    (void)gradient;
    const candidate *c = visit(data, place);
    return c->violation > 0 ? 1000 + c->violation : scaled_cost(data, c);
}

/* Closes in on the edge between the best design and a place that is just infeasible. */
static void approach(descent *d, const double *place)
{
    const slong n = d->t->scenario.range_count;
    double inside[MOST_AXES], outside[MOST_AXES], middle[MOST_AXES];
    const candidate *end = visit(d, place);
    if (d->best.violation > 0 || end->violation == 0 || !(end->cost < d->best.cost))
        return;
    memcpy(inside, d->best.place, sizeof inside);
    memcpy(outside, place, (size_t)n * sizeof *place);
    for (int count = 0; count < 16; count++) {
        for (slong k = 0; k < n; k++)
            middle[k] = (inside[k] + outside[k]) / 2;
        memcpy(visit(d, middle)->violation > 0 ? outside : inside, middle,
               (size_t)n * sizeof *place);
    }
}

static void descend(descent *d, nlopt_algorithm algorithm, double step, double tolerance)
{
    const unsigned n = (unsigned)d->t->scenario.range_count;
    double place[MOST_AXES], value;
    memcpy(place, d->best.place, sizeof place);
    d->scale = is_usable(&d->best) && d->best.cost != 0 ? fabs(d->best.cost) : 1;
    nlopt_opt opt = nlopt_create(algorithm, n);
    if (!opt)
        return;
    nlopt_set_lower_bounds1(opt, 0);
    nlopt_set_upper_bounds1(opt, 1);
    nlopt_set_initial_step1(opt, step);
    nlopt_set_xtol_abs1(opt, tolerance);
    nlopt_set_maxeval(opt, (int)n * (tolerance > ROUGH_SEARCH       ? 30
                                     : algorithm == NLOPT_LN_COBYLA ? 60
                                                                    : 150));
    nlopt_set_min_objective(opt, algorithm == NLOPT_LN_COBYLA ? plain_cost : walled_cost, d);
    if (algorithm == NLOPT_LN_COBYLA && d->t->constraint_count)
        nlopt_add_inequality_mconstraint(opt, (unsigned)d->t->constraint_count, excesses, d, NULL);
    nlopt_optimize(opt, place, &value);
    nlopt_destroy(opt);
    approach(d, place);
}

static void improve(descent *d, bool finely)
{
    enum { MOST_ROUNDS = 8 };
    const double smallest = !finely                      ? COARSE_STEP
                            : d->best.has_simulated_step ? SIMULATED
                                                         : FINE_STEP,
                 gain = d->best.has_simulated_step ? SIMULATED : NO_PROGRESS;
    double step = finely ? 0.01 : 0.05;
    for (int round = 0; round < (finely ? MOST_ROUNDS : 1); round++) {
        const candidate before = d->best;
        if (d->t->constraint_count && is_usable(&d->best))
            descend(d, NLOPT_LN_COBYLA, step, smallest);
        descend(d, NLOPT_LN_NELDERMEAD, step, smallest);
        if (round > 0 && !(before.violation - d->best.violation > NO_PROGRESS) &&
            !(before.cost - d->best.cost > gain * fabs(before.cost)))
            break;
        step = round % 2 ? 0.003 : 0.0003;
    }
}

typedef enum { SPREAD, ROUGH, FINE } stage;

typedef struct {
    descent *descents;
    size_t count;
    stage stage;
    atomic_size_t next;
} batch;

static void work(void *state)
{
    batch *b = state;
    for (size_t k; (k = atomic_fetch_add(&b->next, 1)) < b->count;) {
        descent *d = &b->descents[k];
        d->done = ((double)b->stage + (double)k / (double)b->count) / (FINE + 1);
        if (b->stage == SPREAD)
            measure_place(&d->best, d, d->best.place);
        else
            improve(d, b->stage == FINE);
        d->last = d->best;
    }
}

/* The places break ties, so that the order is the same wherever it is sorted. */
static int by_merit(const void *left, const void *right)
{
    const candidate *a = &((const descent *)left)->best, *b = &((const descent *)right)->best;
    const int order = candidate_is_better(b, a) - candidate_is_better(a, b);
    return order ? order : (a->place[0] > b->place[0]) - (a->place[0] < b->place[0]);
}

/* Runs a stage, and then puts first the best few that lie apart. Returns how many that is. */
static size_t run_stage(msd_tune *t, descent *all, size_t count, stage which, size_t most,
                        double apart)
{
    batch b = {all, count, which, 0};
    work_in_parallel(work, &b, FLINT_MIN(thread_count(t->jobs), count));
    qsort(all, count, sizeof *all, by_merit);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        bool alone = kept < most && (kept == 0 || all[i].best.measured || all[i].best.unstable);
        t->evaluations += all[i].evaluations;
        all[i].evaluations = 0;
        for (size_t j = 0; j < kept && alone; j++) {
            double distance = 0;
            for (slong k = 0; k < t->scenario.range_count; k++)
                distance = hypot(distance, all[i].best.place[k] - all[j].best.place[k]);
            alone = distance > apart;
        }
        if (alone)
            all[kept++] = all[i];
    }
    return kept;
}

/* A Kronecker sequence from a seeded start. Its steps are the powers of the root of x^(n+1) = x
 * + 1. */
static void spread(descent *all, size_t count, const msd_tune *t)
{
    const slong n = t->scenario.range_count;
    uint64_t seed = t->seed;
    double ratio = 2;
    for (int k = 0; k < 60; k++)
        ratio = pow(1 + ratio, 1 / ((double)n + 1));
    for (slong k = 0; k < n; k++) {
        const double start = random_uniform(&seed), step = pow(ratio, -(double)k - 1);
        for (size_t i = 0; i < count; i++)
            all[i].best.place[k] = fmod(start + step * (double)i, 1);
    }
    for (size_t i = 0; i < count; i++) {
        all[i].t = t;
        all[i].evaluations = 1;
    }
}

static msd_status search(msd_tune *t, msd_error *error)
{
    size_t count = POINTS_PER_AXIS * (size_t)t->scenario.range_count;
    AUTO_FREE descent *all = NEW(descent, count);
    spread(all, count, t);
    atomic_bool cancelled = false;
    FOR_EACH (descent, d, all, count)
        d->cancelled = &cancelled;
    count = run_stage(t, all, count, SPREAD, STARTS, 0.15);
    if (all->best.measured || all->best.unstable) {
        count = run_stage(t, all, count, ROUGH, FINALISTS, 0.02);
        run_stage(t, all, count, FINE, 1, 0);
    }
    t->best = all->best;
    if (cancelled)
        return FAIL(error, MSD_CANCELLED, "the job was cancelled");
    if (t->best.measured || t->best.unstable)
        return MSD_OK;
    TRY(candidate_from_values(&t->best, t, error));
    return FAIL(error, MSD_INVALID,
                "the measures have no finite value for any design that was tried");
}

/* If the winner of the quick trials is any different when it is measured in full, they misled the
 * search, which is done again without them. */
msd_status tune_search(msd_tune *t, msd_error *error)
{
    t->evaluations = 0;
    t->in_trials = true;
    const msd_status status = search(t, error);
    t->in_trials = false;
    TRY(status);
    const candidate winner = t->best;
    candidate_from_values(&t->best, t, NULL);
    const bool same = t->best.violation == winner.violation &&
                      (!is_usable(&winner) || t->best.cost == winner.cost);
    return same ? MSD_OK : search(t, error);
}
