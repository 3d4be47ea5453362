#include "sim/stepper.h"

#include <math.h>

msd_status msd_stepper_new(msd_stepper **stepper, const msd_system *system, msd_error *error)
{
    *stepper = NULL;
    TRY(system_refuse_hidden(system, true, "a stepper", error));
    msd_stepper *s = NEW(msd_stepper, 1);
    msd_status status = dynamics_init(&s->d, system, NULL, error);
    if (status) {
        msd_stepper_free(s);
        return status;
    }
    flow_init(&s->flow, &s->d);
    flow_state_init(&s->state, &s->flow);
    *stepper = s;
    return MSD_OK;
}

void msd_stepper_free(msd_stepper *stepper)
{
    if (!stepper)
        return;
    flow_state_clear(&stepper->state, &stepper->flow);
    flow_clear(&stepper->flow);
    dynamics_clear(&stepper->d);

    memory_free(stepper);
}

msd_status msd_stepper_set_input(msd_stepper *stepper, size_t input, double value, msd_error *error)
{
    TRY(system_require_input(stepper->d.system, input, error));
    if (!isfinite(value))
        return FAIL(error, MSD_INVALID, "an input must be finite");
    stepper->state.z[stepper->d.places[input].first] = value;
    return MSD_OK;
}

/* There is no telling how long the run will be, so the digits are chosen for a long one. */
static msd_status prepare(msd_stepper *s, double dt, msd_error *error)
{
    const dynamics *d = &s->d;
    TRY(flow_prepare(&s->flow, dt, 1e6 * (d->norm > 0 ? fmax(dt, 1 / d->norm) : dt), error));
    s->prepared = true;
    if (s->moved) {
        flow_state_adopt(&s->state, &s->flow);
        return MSD_OK;
    }
    flow_state start;
    flow_state_init(&start, &s->flow);
    memcpy(start.z, s->state.z, (size_t)d->size * sizeof *start.z);
    flow_state_clear(&s->state, &s->flow);
    s->state = start;
    return MSD_OK;
}

msd_status msd_stepper_advance(msd_stepper *stepper, double dt, msd_error *error)
{
    if (!(dt >= 0) || !isfinite(dt))
        return FAIL(error, MSD_INVALID, "a time step must be finite and not negative");
    if (stepper->state.precise)
        memory_watch_thread();
    if (dt > 0 && !stepper->prepared)
        TRY(prepare(stepper, dt, error));
    flow_advance(&stepper->state, &stepper->flow, dt);
    double step = dt - stepper->time_error, later = stepper->time + step;
    stepper->time_error = (later - stepper->time) - step;
    stepper->time = later;
    return MSD_OK;
}

double msd_stepper_output(const msd_stepper *stepper, size_t output)
{
    return output < (size_t)stepper->d.outputs
               ? flow_read(&stepper->state, &stepper->flow, (slong)output)
               : NAN;
}

double msd_stepper_time(const msd_stepper *stepper)
{
    return stepper->time;
}

void msd_stepper_reset(msd_stepper *stepper)
{
    flow_state_reset(&stepper->state, &stepper->flow);
    stepper->moved = false;
    stepper->time = stepper->time_error = 0;
}

size_t msd_stepper_state_count(const msd_stepper *stepper)
{
    return (size_t)stepper->d.states;
}

void msd_stepper_get_state(const msd_stepper *stepper, double *state)
{
    for (slong i = 0; i < stepper->d.states; i++)
        state[i] = stepper->state.z[i];
}

msd_status msd_stepper_set_state(msd_stepper *stepper, const double *state, double time,
                                 msd_error *error)
{
    bool finite = isfinite(time);
    for (slong i = 0; i < stepper->d.states; i++)
        finite &= isfinite(state[i]) != 0;
    if (!finite)
        return FAIL(error, MSD_INVALID, "a state and its time must be finite");
    for (slong i = 0; i < stepper->d.states; i++)
        stepper->state.z[i] = state[i];
    flow_state_adopt(&stepper->state, &stepper->flow);
    stepper->moved = true;
    stepper->time = time;
    stepper->time_error = 0;
    return MSD_OK;
}
