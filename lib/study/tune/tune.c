#include "study/tune/tune.h"

#include "base/number.h"

#define ACTIVE_MARGIN 1e-4 /* of a limit; a design this near it is held back */

msd_tune *msd_tune_new(const msd_model *model)
{
    msd_tune *t = NEW(msd_tune, 1);
    scenario_init(&t->scenario, model);
    t->original = model_copy(model, true);
    t->seed = 1;
    return t;
}

void msd_tune_free(msd_tune *tune)
{
    if (!tune)
        return;
    FOR_EACH (inequality, q, tune->constraints, tune->constraint_count)
        inequality_clear(q);
    measure_set_clear(&tune->measure_set);
    scenario_clear(&tune->scenario);
    msd_model_free(tune->original);
    FREE_ALL(tune->objective, tune);
}

msd_scenario *msd_tune_scenario(msd_tune *tune)
{
    return &tune->scenario;
}

msd_status msd_tune_vary(msd_tune *tune, const char *parameter, const char *low, const char *high,
                         msd_error *error)
{
    msd_scenario *s = &tune->scenario;
    msd_model *before = model_copy(s->model, false);
    msd_status status = scenario_read_range(s, parameter, low, high, error);
    const parameter_range *r = status ? NULL : &s->ranges[s->range_count];
    if (r && s->model->definition->symbols[r->name].shapes_model)
        status = definition_fail_shape(s->model->definition, r->name, error);
    else if (r && (fmpq_cmp(r->from, r->to) >= 0 ||
                   !isfinite(rational_to_double(r->to) - rational_to_double(r->from))))
        status = FAIL(error, MSD_INVALID,
                      "the range of '%s' needs two finite ends, the lower first", parameter);
    msd_model_free(status ? s->model : before);
    s->model = status ? before : s->model;
    s->range_count += !status;
    tune->solved &= status != MSD_OK;
    return status;
}

static msd_status set_objective(msd_tune *t, const char *objective, int sign, msd_error *error)
{
    AUTO(measure_set) trial = {.scenario = &t->scenario};
    TRY(measure_set_add(&trial, objective, error));
    memory_free(t->objective);
    t->objective = string_copy(objective);
    t->sign = sign;
    t->solved = false;
    return MSD_OK;
}

msd_status msd_tune_minimize(msd_tune *tune, const char *objective, msd_error *error)
{
    return set_objective(tune, objective, 1, error);
}

msd_status msd_tune_maximize(msd_tune *tune, const char *objective, msd_error *error)
{
    return set_objective(tune, objective, -1, error);
}

msd_status msd_tune_constrain(msd_tune *tune, const char *typed, msd_error *error)
{
    TRY(inequality_read(tune->constraints, &tune->constraint_count, &tune->scenario, typed, error));
    tune->solved = false;
    return MSD_OK;
}

void msd_tune_set_seed(msd_tune *tune, unsigned long seed)
{
    tune->seed = seed;
}

void msd_tune_set_jobs(msd_tune *tune, size_t jobs)
{
    tune->jobs = jobs;
}

static void measure_before(msd_tune *t)
{
    const definition *d = t->scenario.model->definition;
    t->has_before = true;
    for (slong k = 0; k < t->scenario.range_count; k++)
        t->has_before &= !msd_model_evaluate(&t->before.values[k], t->original,
                                             name_of(d, t->scenario.ranges[k].name), NULL) &&
                         isfinite(t->before.values[k]);
    if (t->has_before)
        candidate_from_values(&t->before, t, NULL);
}

msd_status msd_tune_solve(msd_tune *tune, msd_error *error)
{
    if (tune->scenario.range_count == 0 || !tune->objective)
        return FAIL(error, MSD_INVALID, "a tuning needs a parameter to vary, and an objective");
    tune->solved = false;
    measure_set_clear(&tune->measure_set);
    tune->measure_set = (measure_set){&tune->scenario, .needs_stability = true};
    TRY(measure_set_add(&tune->measure_set, tune->objective, error));
    FOR_EACH (const inequality, q, tune->constraints, tune->constraint_count)
        TRY(measure_set_add_inequality(&tune->measure_set, q, error));
    TRY(measure_set_prepare(&tune->measure_set, error));
    TRY(tune_search(tune, error));
    measure_before(tune);
    const candidate *best = &tune->best;
    for (slong k = 0; k < tune->constraint_count; k++)
        tune->outcomes[k] =
            (msd_constraint){best->results[1 + 2 * k], best->results[2 + 2 * k],
                             best->excesses[k] <= 0, best->excesses[k] > -ACTIVE_MARGIN};
    tune->solved = true;
    return MSD_OK;
}

bool msd_tune_is_feasible(const msd_tune *tune)
{
    return tune->solved && tune->best.violation == 0;
}

double msd_tune_objective(const msd_tune *tune)
{
    return tune->solved ? tune->best.results[0] : NAN;
}

double msd_tune_value(const msd_tune *tune, size_t parameter)
{
    return tune->solved && parameter < (size_t)tune->scenario.range_count
               ? tune->best.values[parameter]
               : NAN;
}

const msd_constraint *msd_tune_constraint(const msd_tune *tune, size_t index)
{
    return tune->solved && index < (size_t)tune->constraint_count ? &tune->outcomes[index] : NULL;
}
