#include "sim/dynamics.h"

#include "algebra/eigen.h"
#include "base/limits.h"
#include "signal/program.h"
#include "sim/dense.h"
#include "sim/exponential.h"

/* Where a term's signal sits in z; -1 for an impulse, which is over once t > 0. */
static slong index_of(const dynamics *d, const term *t)
{
    if (t->signal >= 0)
        return t->signal;
    if (signal_input(t->signal) >= 0)
        return input_index(d, signal_input(t->signal), t->order);
    return t->signal == SIGNAL_LOAD && t->order == 0 ? d->states : -1;
}

static void fill_sum(weighted_sum *sum, const dynamics *d, const form *f)
{
    FOR_EACH (const term, t, f->terms, f->count)
        if (index_of(d, t) >= 0)
            *APPEND(sum->weights, sum->count) =
                (weight){index_of(d, t), ratfn_get_double(&t->coefficient)};
}

static msd_status fill(dynamics *d, const state_space *ss, msd_error *error)
{
    d->input_order = 1;
    FOR_EACH (const form, f, ss->outputs, ss->output_count)
        FOR_EACH (const term, t, f->terms, f->count)
            if (signal_input(t->signal) >= 0)
                d->input_order = FLINT_MAX(d->input_order, t->order);
    if (d->input_order > MOST_DERIVATIVES)
        return FAIL(error, MSD_LIMIT,
                    "an output needs derivative %ld of an input, past the limit of %d",
                    d->input_order, MOST_DERIVATIVES);
    d->states = ss->state_count;
    if (input_index(d, 0, 2) > LIMIT_STATES)
        return FAIL(error, MSD_LIMIT,
                    "states and inputs are past the limit of %d for time stepping", LIMIT_STATES);
    d->outputs = ss->output_count;
    d->size = input_index(d, 0, 2);
    d->length = input_index(d, 0, d->input_order + 1);
    d->exact_rates = NEW(form, d->size);
    d->rates = NEW(weighted_sum, d->size);
    d->readings = NEW(weighted_sum, d->outputs);
    d->start = NEW(double, d->states);
    for (slong i = 0; i < d->states; i++)
        FOR_EACH (const term, t, ss->rates[i].terms, ss->rates[i].count) {
            if (t->signal == SIGNAL_INITIAL)
                d->start[i] = ratfn_get_double(&t->coefficient);
            else
                form_push(&d->exact_rates[i], index_of(d, t), 0, &t->coefficient);
        }
    for (slong i = 0; i < d->inputs; i++)
        form_push_si(&d->exact_rates[input_index(d, i, 0)], input_index(d, i, 1), 0, 1,
                     system_ring(d->system));
    for (slong i = 0; i < d->size; i++)
        fill_sum(&d->rates[i], d, &d->exact_rates[i]);
    FOR_EACH (const form, output, ss->outputs, ss->output_count)
        fill_sum(&d->readings[output - ss->outputs], d, output);
    TRY(rates_to_doubles(&d->matrix, d->exact_rates, d->size, error));
    d->norm = matrix_balanced_norm(NULL, d->matrix, d->size, d->states);
    return MSD_OK;
}

msd_status dynamics_init(dynamics *d, const msd_system *system, msd_error *error)
{
    *d =
        (dynamics){.inputs = (slong)msd_system_input_count(system), .system = system_share(system)};
    TRY(system_require_init(system, error));
    state_space ss;
    msd_status status = state_space_init(&ss, system, true, error);
    if (!status)
        status = fill(d, &ss, error);
    state_space_clear(&ss);
    return status;
}

static void sums_free(weighted_sum *sums, slong count)
{
    for (slong i = 0; i < count; i++)
        memory_free(sums[i].weights);
    memory_free(sums);
}

void dynamics_clear(dynamics *d)
{
    form_vec_free(d->exact_rates, d->size);
    sums_free(d->rates, d->size);
    sums_free(d->readings, d->outputs);
    memory_free(d->matrix);
    memory_free(d->start);
    msd_system_free(d->system);
    *d = (dynamics){0};
}

void dynamics_reset(double *z, const dynamics *d)
{
    for (slong i = 0; i < d->length; i++)
        z[i] = i < d->states ? d->start[i] : i == d->states;
}

void dynamics_eigenvalues(seeds *s, const dynamics *d)
{
    double *a = NEW(double, d->states * d->states);
    for (slong i = 0; i < d->states; i++)
        memcpy(a + i * d->states, d->matrix + i * d->size, (size_t)d->states * sizeof *a);
    seeds_add_eigenvalues(s, a, d->states);
    memory_free(a);
}
