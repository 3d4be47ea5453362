/* The default method for a system that is not linear. Each stretch is one step of the hybrid. */
#include "sim/runner.h"

static msd_status take_news(runner *r, msd_status status)
{
    const hybrid_news news = hybrid_take_news(r->hybrid);
    r->discontinuous |= news.discontinuous;
    r->loss += news.loss;
    r->counts.steps += news.steps;
    r->counts.events += news.events;
    hybrid_read_outputs(runner_outputs(r->now.z, r), NULL, r->hybrid, 0);
    if (r->settings.endless)
        hybrid_read_states(r->now.z, r->hybrid, 0);
    return status;
}

static msd_status restart(runner *r, const double *states, double t, msd_error *error)
{
    if (t < 0)
        return FAIL(error, MSD_INVALID, "this system's time cannot be before 0");
    r->settings.tolerance = r->tolerance;
    r->settings.until = r->settings.endless ? t + 1 : r->until;
    *hybrid_get_settings(r->hybrid) = r->settings;
    for (slong i = 0; i < r->live_inputs; i++)
        hybrid_set_driver(r->hybrid, i, t, r->input_sources[i].piece.c);
    r->t = t;
    return take_news(r, hybrid_start(r->hybrid, states, t, error));
}

static msd_status prepare(runner *r, msd_error *error)
{
    return restart(r, NULL, 0, error);
}

static double next_event(runner *r)
{
    /* A stretch this much shorter than the step is smooth by any test. */
    const double shortest_share = 1e-9;
    if (r->until > hybrid_get_settings(r->hybrid)->until)
        hybrid_set_end(r->hybrid, r->until);
    const double end = fmax(hybrid_step_end(r->hybrid), r->t);
    r->resolved = shortest_share * (end - r->t);
    return end;
}

static void peek(runner *r, double offset)
{
    double *outputs = runner_outputs(r->view.z, r);
    hybrid_read_outputs(outputs, r->views_only_outputs ? NULL : outputs + r->d.outputs, r->hybrid,
                        offset);
    for (slong i = 0; i < r->d.inputs && !r->views_only_outputs; i++)
        r->view.z[r->d.places[i].first] = hybrid_read_driver(r->hybrid, i, offset);
}

static msd_status advance(runner *r, double to, double length, msd_error *error)
{
    (void)length;
    TRY(take_news(r, hybrid_advance(r->hybrid, to, r->settings.endless, error)));
    r->t = to;
    return MSD_OK;
}

static msd_status set_input(runner *r, slong input, double value, msd_error *error)
{
    r->input_sources[input].piece.c[0] = value;
    return take_news(r, hybrid_set_input(r->hybrid, input, value, error));
}

const stepping_method METHOD_ADAPTIVE = {
    "adaptive", MSD_ESTIMATED,          prepare,           next_event, peek,
    advance,    .set_input = set_input, .restart = restart};
