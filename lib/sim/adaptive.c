/* The default method for a system that is not linear. Each stretch is one step of the hybrid. */
#include "sim/runner.h"

static void take_news(runner *r)
{
    const hybrid_news news = hybrid_take_news(r->hybrid);
    r->discontinuous |= news.discontinuous;
    r->loss += news.loss;
    r->counts.steps += news.steps;
    r->counts.events += news.events;
    runner_take_outputs(r->now.z, r, 0, false);
}

static msd_status prepare(runner *r, msd_error *error)
{
    hybrid_settings *wanted = hybrid_get_settings(r->hybrid);
    wanted->tolerance = r->tolerance;
    wanted->until = r->until;
    r->counts = (msd_counts){"adaptive", .guarantee = MSD_ESTIMATED};
    TRY(hybrid_start(r->hybrid, NULL, 0, error));
    take_news(r);
    return MSD_OK;
}

static double next_event(runner *r)
{
    const double end = fmax(hybrid_step_end(r->hybrid), r->t);
    r->resolved = 1e-9 * (end - r->t);
    return end;
}

static void peek(runner *r, double offset)
{
    runner_take_outputs(r->view.z, r, offset, true);
    for (slong i = 0; i < r->d.inputs; i++)
        r->view.z[r->d.places[i].first] = hybrid_read_driver(r->hybrid, i, offset);
}

static msd_status advance(runner *r, double to, double length, msd_error *error)
{
    (void)length;
    TRY(hybrid_advance(r->hybrid, to, false, error));
    r->t = to;
    take_news(r);
    return MSD_OK;
}

const stepping_method METHOD_ADAPTIVE = {"exact", prepare, next_event, peek, advance, NULL, false};
