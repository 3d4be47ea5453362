#include "sim/dynamics.h"

#include "algebra/eigen.h"
#include "base/limits.h"

#include "sim/dense.h"
#include "sim/exponential.h"

#include <math.h>

/* Rewrites a form with indices into z. An impulse is over once t > 0, and is left out. */
static void place_terms(form *placed, const dynamics *d, const form *f)
{
    FOR_EACH (const term, t, f->terms, f->count) {
        if (t->signal >= 0)
            form_push(placed, t->signal, 0, &t->coefficient);
        else if (signal_input(t->signal) >= 0)
            form_push(placed, d->places[signal_input(t->signal)].first + t->order, 0,
                      &t->coefficient);
        else if (t->signal == SIGNAL_LOAD && t->order == 0)
            form_push(placed, d->states, 0, &t->coefficient);
    }
}

static weighted_sum *sums_new(const form *forms, slong count)
{
    weighted_sum *sums = NEW(weighted_sum, count);
    for (slong i = 0; i < count; i++)
        FOR_EACH (const term, t, forms[i].terms, forms[i].count)
            *APPEND(sums[i].weights, sums[i].count) =
                (weighted_term){t->signal, ratfn_get_double(&t->coefficient)};
    return sums;
}

static msd_status place_inputs(dynamics *d, const state_space *ss, const slong *degrees,
                               msd_error *error)
{
    d->places = NEW(input_place, d->inputs);
    FOR_EACH (const form, f, ss->outputs, ss->output_count)
        FOR_EACH (const term, t, f->terms, f->count) {
            if (signal_input(t->signal) < 0)
                continue;
            if (t->order > MOST_DERIVATIVES)
                return FAIL(error, MSD_LIMIT,
                            "an output needs derivative %ld of an input, past the limit of %d",
                            t->order, MOST_DERIVATIVES);
            input_place *place = &d->places[signal_input(t->signal)];
            place->order_shown = FLINT_MAX(place->order_shown, t->order);
        }
    slong size = ss->state_count + 1;
    for (slong i = 0; i < d->inputs; i++) {
        input_place *place = &d->places[i];
        place->first = size;
        place->degree = FLINT_MAX(degrees ? degrees[i] : 0, place->order_shown);
        d->depth = FLINT_MAX(d->depth, place->degree + 1);
        size += place->degree + 1;
    }
    if (size > LIMIT_STATES)
        return FAIL(error, MSD_LIMIT,
                    "states and inputs are past the limit of %d for time stepping", LIMIT_STATES);
    d->states = ss->state_count;
    d->outputs = ss->output_count;
    d->size = size;
    return MSD_OK;
}

static msd_status fill(dynamics *d, const state_space *ss, msd_error *error)
{
    const ring *r = system_ring(d->system);
    d->exact_rates = NEW(form, d->size);
    d->exact_readings = NEW(form, d->outputs);
    for (slong i = 0; i < d->states; i++) {
        const ratfn *start = form_find(&ss->rates[i], SIGNAL_INITIAL, 0);
        if (start)
            form_push(&d->exact_start, i, 0, start);
        place_terms(&d->exact_rates[i], d, &ss->rates[i]);
    }
    form_push_si(&d->exact_start, d->states, 0, 1, r);
    FOR_EACH (const input_place, place, d->places, d->inputs)
        for (slong at = place->first; at < place->first + place->degree; at++)
            form_push_si(&d->exact_rates[at], at + 1, 0, 1, r);
    for (slong i = 0; i < d->outputs; i++)
        place_terms(&d->exact_readings[i], d, &ss->outputs[i]);
    d->rates = sums_new(d->exact_rates, d->size);
    d->readings = sums_new(d->exact_readings, d->outputs);
    TRY(rates_to_doubles(&d->matrix, d->exact_rates, d->size, error));
    d->scale = NEW(double, d->states);
    d->norm = matrix_balanced_norm(d->scale, d->matrix, d->size, d->states);
    return MSD_OK;
}

msd_status dynamics_init(dynamics *d, const msd_system *system, const slong *degrees,
                         msd_error *error)
{
    *d = (dynamics){.inputs = system_driver_count(system), .system = system_share(system)};
    TRY(system_require_numbers(system, error));
    TRY(system_require_init(system, error));
    state_space ss;
    msd_status status = state_space_init(&ss, system, true, error);
    if (!status)
        status = place_inputs(d, &ss, degrees, error);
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
    memory_free(d->places);
    memory_free(d->scale);
    form_vec_free(d->exact_readings, d->outputs);
    form_clear(&d->exact_start);
    msd_system_free(d->system);
    *d = (dynamics){0};
}

double weighted_size(const weighted_sum *sum, const double *z)
{
    double size = 0;
    for (slong k = 0; k < sum->count; k++)
        size += fabs(sum->weights[k].value * z[sum->weights[k].index]);
    return size;
}

void dynamics_eigenvalues(seeds *s, const dynamics *d)
{
    double *a = NEW(double, d->states * d->states);
    for (slong i = 0; i < d->states; i++)
        memcpy(a + i * d->states, d->matrix + i * d->size, (size_t)d->states * sizeof *a);
    seeds_add_eigenvalues(s, a, d->states);
    memory_free(a);
}
