#include "sim/runner.h"

#include <math.h>

msd_status runner_init(runner *r, const msd_system *system, feed *feeds, msd_error *error)
{
    *r = (runner){.feeds = feeds};
    TRY(dynamics_init(&r->d, system, error));
    const dynamics *d = &r->d;
    flow_init(&r->flow, d);
    r->z = NEW(double, d->length);
    r->before = NEW(double, d->length);
    r->work = NEW(double, 3 * d->length);
    dynamics_reset(r->z, d);
    for (slong k = 0; k < d->inputs; k++)
        for (slong i = 0; i < d->states; i++)
            r->z[i] += d->matrix[i * d->size + input_index(d, k, 0)] * feeds[k].program.impulse;
    return MSD_OK;
}

void runner_clear(runner *r)
{
    flow_clear(&r->flow);
    dynamics_clear(&r->d);
    memory_free(r->z);
    memory_free(r->before);
    memory_free(r->work);
    memory_free(r->implicit);
}

void runner_read_inputs(runner *r, double dt)
{
    const dynamics *d = &r->d;
    for (slong i = 0; i < d->inputs; i++) {
        double derivatives[MOST_DERIVATIVES + 1];
        feed_enter(&r->feeds[i], just_past(r->t, dt));
        feed_read(derivatives, &r->feeds[i], r->t, d->input_order);
        for (slong order = 0; order <= d->input_order; order++)
            r->z[input_index(d, i, order)] = derivatives[order];
    }
}

void runner_aim(runner *r, double to, double dt)
{
    const dynamics *d = &r->d;
    for (slong i = 0; i < d->inputs; i++) {
        double end;
        feed_read(&end, &r->feeds[i], to, 0);
        r->z[input_index(d, i, 1)] = (end - r->z[input_index(d, i, 0)]) / dt;
    }
    if (r->ledger) {
        ledger_jump(r->ledger, r->z, r->t);
        memcpy(r->before, r->z, (size_t)d->length * sizeof *r->z);
    }
}

void runner_advance(runner *r, double to, double dt)
{
    const double start = r->t, last = just_past(to, -dt);
    while (r->t < to) {
        double end = to, inside = just_past(r->t, dt);
        for (slong i = 0; i < r->d.inputs && inside < last; i++) {
            double own = feed_piece_end(&r->feeds[i], inside, last);
            end = own < end ? own : end;
        }
        double length = r->t == start && end == to ? dt : end - r->t;
        runner_aim(r, end, length);
        flow_advance(r->z, &r->flow, length);
        if (r->ledger)
            ledger_step(r->ledger, r->before, r->z, length);
        r->t = end;
        runner_read_inputs(r, dt);
    }
}
