/* The exact method: the matrix exponential, along the polynomial pieces of the inputs. The rows
 * have no say in where those pieces end. */
#include "base/limits.h"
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
    if (r->propagator.banded)
        set_inputs(r->now.z, r, 0);
    if (r->propagator.banded && abrupt)
        banded_apply_jump(r->now.z, r->propagator.banded, -1, 0);
    for (slong i = 0; i < r->d.inputs; i++) {
        const double weight = input_source_take_impulses(&r->input_sources[i], by);
        if (weight != 0)
            propagator_kick(&r->now, &r->propagator, i, weight);
    }
}

static msd_status check_banded_pace(const runner *r, msd_error *error)
{

    const double steps = r->propagator.banded ? banded_step_count(r->propagator.banded) : 0;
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
    r->counts =
        (msd_counts){r->propagator.banded ? "banded" : "exponential", .guarantee = MSD_ESTIMATED};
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

static void peek(runner *r, double offset)
{
    propagator_state_copy(&r->view, &r->now, &r->propagator);
    set_inputs(r->view.z, r, 0);
    propagator_advance(&r->view, &r->propagator, offset);
    set_inputs(r->view.z, r, offset);
}

static msd_status advance(runner *r, double to, double length, msd_error *error)
{
    for (const double start = r->t; r->t < to;) {
        const double event = next_event(r), end = just_after(event) < to ? event : to;
        for (slong i = 0; i < r->d.inputs; i++) {
            if (r->input_sources[i].piece.broken)
                return runner_fail_signal(r, i, r->t, error);
            TRY(runner_check_pace(r, r->input_sources[i].pieces_cut, "a signal", error));
        }
        set_inputs(r->now.z, r, 0);
        propagator_advance(&r->now, &r->propagator,
                           r->t == start && end == to ? length : end - r->t);
        r->t = end;
        TRY(check_banded_pace(r, error));
        r->counts.steps = r->propagator.banded ? (size_t)banded_step_count(r->propagator.banded)
                                               : r->counts.steps + 1;
        enter_pieces(r, end < to ? end : just_after(to));
    }
    return MSD_OK;
}

const stepping_method METHOD_EXACT = {"exact", prepare, next_event, peek, advance, NULL, false};
