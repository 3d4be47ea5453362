/* The exact method: the matrix exponential, along the polynomial pieces of the inputs. The rows
 * have no say in where those pieces end. */
#include "base/limits.h"
#include "sim/banded.h"
#include "sim/runner.h"

static void set_inputs(double *z, const runner *r, double offset)
{
    for (slong i = 0; i < r->d.inputs; i++) {
        const input_source *f = &r->input_sources[i];
        piece_read(z + r->d.places[i].first, &f->piece, input_source_degree(f),
                   (r->t - f->piece.from) + offset, r->d.places[i].degree);
    }
}

/* Enters the pieces, and takes the impulses, that begin by that time. */
static void enter_pieces(runner *r, double by)
{
    bool abrupt = by == 0;
    FOR_EACH (input_source, f, r->input_sources, r->d.inputs)
        while (f->piece.to <= by) {
            input_source_next_piece(f);
            abrupt |= f->piece.abrupt;
        }
    r->discontinuous |= abrupt;
    if (abrupt) {
        set_inputs(r->now.z, r, 0);
        r->propagator.method->jump(&r->now, &r->propagator, -1, 0);
    }
    for (slong i = 0; i < r->d.inputs; i++) {
        const double weight = input_source_take_impulses(&r->input_sources[i], by);
        if (weight != 0)
            r->propagator.method->jump(&r->now, &r->propagator, i, weight);
    }
}

static msd_status check_banded_pace(const runner *r, msd_error *error)
{

    const double steps = r->propagator.inner_steps;
    if (steps < BANDED_FAIR_SAMPLE || steps * r->until <= LIMIT_BANDED_STEPS * r->t)
        return MSD_OK;
    return FAIL(
        error, MSD_LIMIT,
        "by t = %g, following this large model's fastest ringing would pass the limit of %d "
        "steps; damp it, shorten the run, or allow a larger error",
        r->t, LIMIT_BANDED_STEPS);
}

static msd_status prepare(runner *r, msd_error *error)
{
    (void)error;
    r->resolved = 1 / r->d.norm;
    r->counts.method = r->propagator.method->name;
    enter_pieces(r, 0);
    return MSD_OK;
}

static double next_event(runner *r)
{
    double end = INFINITY;
    for (slong i = 0; i < r->d.inputs; i++)
        end = r->input_sources[i].piece.to < end ? r->input_sources[i].piece.to : end;
    return end;
}

bool runner_is_steady(const runner *r, double to)
{
    bool steady = r->method == &METHOD_EXACT && r->propagator.method == &EXPM_IN_DOUBLES;
    const double end = just_after(to);
    for (slong i = 0; i < r->d.inputs && steady; i++) {
        const drive_piece *p = &r->input_sources[i].piece;
        steady = input_source_degree(&r->input_sources[i]) == 0 && !p->broken && p->from < r->t &&
                 p->to > end;
    }
    return steady;
}

static void peek(runner *r, double offset)
{
    propagator_state_copy(&r->view, &r->now, &r->propagator);
    set_inputs(r->view.z, r, 0);
    r->propagator.method->advance(&r->view, &r->propagator, offset);
    set_inputs(r->view.z, r, offset);
}

static msd_status advance(runner *r, double to, double length, msd_error *error)
{
    /* A length may be too short to change the time. */
    for (bool first = true; r->t < to || (first && r->settings.endless); first = false) {
        const double event = next_event(r), end = just_after(event) < to ? event : to;
        for (slong i = 0; i < r->d.inputs; i++) {
            if (r->input_sources[i].piece.broken)
                return runner_fail_signal(r, i, r->t, error);
            TRY(runner_check_pace(r, r->input_sources[i].pieces_cut, "a signal", error));
        }
        set_inputs(r->now.z, r, 0);
        r->propagator.method->advance(&r->now, &r->propagator,
                                      first && end == to ? length : end - r->t);
        r->t = end;
        TRY(check_banded_pace(r, error));
        r->counts.steps =
            r->propagator.inner_steps > 0 ? (size_t)r->propagator.inner_steps : r->counts.steps + 1;
        enter_pieces(r, end < to ? end : just_after(to));
    }
    return MSD_OK;
}

static msd_status set_input(runner *r, slong input, double value, msd_error *error)
{
    (void)error;
    r->now.z[r->d.places[input].first] = r->input_sources[input].piece.c[0] = value;
    return MSD_OK;
}

static msd_status restart(runner *r, const double *states, double t, msd_error *error)
{
    (void)error;
    if (states) {
        memmove(r->now.z, states, (size_t)r->d.states * sizeof *states);
        propagator_state_adopt(&r->now, &r->propagator);
    } else {
        propagator_state_reset(&r->now, &r->propagator);
    }
    r->t = t;
    set_inputs(r->now.z, r, 0);
    return MSD_OK;
}

const stepping_method METHOD_EXACT = {
    "exact", MSD_ESTIMATED,          prepare,           next_event, peek,
    advance, .set_input = set_input, .restart = restart};
