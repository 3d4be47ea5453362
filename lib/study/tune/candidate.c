#include "base/number.h"
#include "study/tune/tune.h"

/* Worse than any constraint can be broken. */
#define UNSTABLE 1e6
#define UNMEASURED 1e7

static fmpq *exact_values(const msd_tune *t, const candidate *c)
{
    fmpq *exact = _fmpq_vec_init(MOST_AXES);
    for (slong k = 0; k < t->scenario.range_count; k++)
        rational_from_double(exact + k, c->values[k]);
    return exact;
}

msd_status candidate_model(msd_model **model, const msd_tune *t, const candidate *c,
                           msd_error *error)
{
    fmpq *exact = exact_values(t, c);
    const msd_status status = scenario_model_at(model, &t->scenario, exact, false, error);
    _fmpq_vec_clear(exact, MOST_AXES);
    return status;
}

static void judge(candidate *c, const msd_tune *t, double max_real)
{
    c->cost = t->sign * c->results[0];
    c->measured &= isfinite(c->cost);
    c->violation = 0;
    for (slong k = 0; k < t->constraint_count; k++) {
        const double left = c->results[1 + 2 * k], right = c->results[2 + 2 * k];
        const double excess =
            t->constraints[k].sign * (left - right) / (right != 0 ? fabs(right) : 1);
        c->measured &= !isnan(excess);
        c->excesses[k] = isnan(excess) ? 100 : fmax(fmin(asinh(excess), 100), -100);
        c->violation += fmax(c->excesses[k], 0);
    }
    if (c->unstable || !c->measured)
        c->violation =
            c->unstable ? UNSTABLE + (isnan(max_real) ? 0 : asinh(max_real)) : UNMEASURED;
    /* It sorts first, so that the search ends with its error. */
    if (c->ends_study)
        c->violation = -1;
}

msd_status candidate_from_values(candidate *c, const msd_tune *t, msd_error *error)
{
    long double values[MOST_AXES];
    fmpq *exact = exact_values(t, c);
    for (slong k = 0; k < t->scenario.range_count; k++)
        values[k] = rational_to_long_double(exact + k);
    warm_start memory[MOST_PLANNED_OUTPUTS] = {0};
    design d = {exact, .values = values, .is_trial = t->in_trials};
    measure_set_try_formulas(&d, &t->measure_set, memory);
    const msd_status status = measure_set_finish(c->results, &d, &t->measure_set, error);
    _fmpq_vec_clear(exact, MOST_AXES);
    c->measured = !status;
    c->ends_study = d.ends_study;
    c->has_simulated_step = d.has_simulated_step;
    c->unstable = d.of_poles.verdict == MSD_UNSTABLE;
    judge(c, t, d.of_poles.max_real);
    return status;
}

/* A range of a decade or more is searched on a log scale. Values have ten digits, so that the text
 * for setting them gives this very design. */
msd_status candidate_from_place(candidate *c, const msd_tune *t, const double *place,
                                msd_error *error)
{
    LOCAL(fmpq, rounded);
    for (slong k = 0; k < t->scenario.range_count; k++) {
        const double low = rational_to_double(t->scenario.ranges[k].from),
                     high = rational_to_double(t->scenario.ranges[k].to);
        const double x = c->place[k] = fmin(fmax(place[k], 0), 1);
        rational_from_double(rounded, low > 0 && high >= 10 * low ? low * pow(high / low, x)
                                                                  : low * (1 - x) + high * x);
        rational_round(rounded, 10);
        c->values[k] = rational_to_double(rounded);
    }
    return candidate_from_values(c, t, error);
}

bool candidate_is_better(const candidate *c, const candidate *other)
{
    return c->violation != other->violation ? c->violation < other->violation
                                            : c->cost < other->cost;
}
