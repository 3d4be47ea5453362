#include "sim/dynamics.h"

#include "algebra/eigen.h"
#include "base/limits.h"

#include "numeric/matrix_dense.h"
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
            if (t->order > LIMIT_INPUT_DERIVATIVES)
                return FAIL(error, MSD_LIMIT,
                            "an output needs derivative %ld of an input, past the limit of %d",
                            t->order, LIMIT_INPUT_DERIVATIVES);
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
    if (size > LIMIT_STATES && !d->pencil)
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
    for (slong i = 0; i < d->states && ss->rates; i++) {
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
    if (d->pencil)
        return MSD_OK;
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
    msd_status status = state_space_init(&ss, system, FOR_STEPPING, error);
    if (!status)
        status = place_inputs(d, &ss, degrees, error);
    if (!status)
        status = fill(d, &ss, error);
    state_space_clear(&ss);
    return status;
}

/* No output may need a derivative that the equations do not hold, and no block a start of its own.
 * A step can pass over an impulse in the motion, but not over the derivative of one. */
static bool suits_banded(const pencil *p, const msd_system *system, bool impulses)
{
    slong driven_order = 0, least_order = 1;
    for (slong i = 0; i < p->size; i++)
        least_order = FLINT_MIN(least_order, p->orders[i]);
    for (slong i = p->size; i < p->width; i++)
        driven_order = FLINT_MAX(driven_order, p->orders[i]);
    bool suits = p->degree == 2 && driven_order + impulses <= least_order + 1;
    for (slong k = 0; k < p->output_count * (p->degree + 1); k++) {
        const slong row = p->size + k / (p->degree + 1), order = k % (p->degree + 1);
        for (const pencil_entry *e = pencil_entries(p, row, order);
             e < pencil_entries(p, row, order + 1); e++)
            suits &= e->column >= p->size || order <= p->orders[e->column];
    }
    for (slong i = 0; i < system->size + system->output_count && system->start.count; i++) {
        const relation *rel =
            i < system->size ? &system->equations[i] : &system->outputs[i - system->size];
        FOR_EACH (const term, t, rel->written.terms, rel->written.count)
            suits &= t->signal < 0 || !ratfn_has_s(&t->coefficient);
    }
    return suits;
}

static void place_in_pencil(form *f, const pencil *p)
{
    FOR_EACH (term, t, f->terms, f->count)
        if (t->signal >= 0) {
            t->signal = t->order * p->width + p->places[t->signal];
            t->order = 0;
        }
}

static msd_status fill_banded(dynamics *d, const slong *degrees, msd_error *error)
{
    const pencil *p = d->pencil;
    slong size = d->system->size;
    form *rows = system_rows(d->system, true);
    state_space ss = {.outputs = output_forms(d->system, &rows, &size),
                      .state_count = BANDED_ORDERS * p->width + 1,
                      .output_count = p->output_count};
    form_vec_free(rows, size);
    for (slong k = 0; k < ss.output_count; k++) {
        form_tidy(&ss.outputs[k]);
        place_in_pencil(&ss.outputs[k], p);
    }
    form_append(&d->exact_start, &d->system->start, NULL, 0);
    place_in_pencil(&d->exact_start, p);
    d->norm = p->fastest;
    msd_status status = place_inputs(d, &ss, degrees, error);
    if (!status)
        status = fill(d, &ss, error);
    state_space_clear(&ss);
    return status;
}

msd_status dynamics_init_at_any_size(dynamics *d, const msd_system *system, const slong *degrees,
                                     bool impulses, msd_error *error)
{
    enum { MOST_DENSE = 400, MOST_COUPLED = 250 };
    if (system_require_numbers(system, NULL) || system->init_pending ||
        !system_is_large(system, MOST_DENSE, MOST_COUPLED))
        return dynamics_init(d, system, degrees, error);
    *d = (dynamics){.inputs = system_driver_count(system),
                    .system = system_share(system),
                    .pencil = NEW(pencil, 1)};
    pencil_init(d->pencil, system);
    if (suits_banded(d->pencil, system, impulses))
        return fill_banded(d, degrees, error);
    dynamics_clear(d);
    return dynamics_init(d, system, degrees, error);
}

void dynamics_init_as_frame(dynamics *d, const msd_system *system, slong states,
                            const slong *orders)
{
    *d = (dynamics){states, system_driver_count(system), system->output_count, .size = states,
                    .system = system_share(system)};
    d->places = NEW(input_place, d->inputs);
    for (slong i = 0; i < d->inputs; i++) {
        d->places[i] = (input_place){d->size, orders[i], orders[i]};
        d->size += orders[i] + 1;
    }
    d->readings = NEW(weighted_sum, d->outputs);
    for (slong k = 0; k < d->outputs; k++) {
        /* A pair of terms that cancel gives the reading its size. */
        const slong at = d->size + k;
        const weighted_term terms[] = {{at + d->outputs, 0.5}, {at + d->outputs, -0.5}, {at, 1}};
        d->readings[k] = (weighted_sum){memory_copy(terms, 3, sizeof *terms), 3};
    }
    d->size += 2 * d->outputs;
    d->rates = NEW(weighted_sum, d->size);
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
    if (d->pencil)
        pencil_clear(d->pencil);
    memory_free(d->pencil);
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

void dynamics_eigenvalues(root_estimates *s, const dynamics *d)
{
    if (d->pencil) {
        pencil_slowest_poles(s, d->pencil);
        return;
    }
    double *a = NEW(double, d->states * d->states);
    for (slong i = 0; i < d->states; i++)
        memcpy(a + i * d->states, d->matrix + i * d->size, (size_t)d->states * sizeof *a);
    estimates_add_eigenvalues(s, a, d->states);
    memory_free(a);
}
