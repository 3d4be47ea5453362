#include "sim/stepper.h"

#include <math.h>

static msd_status restart_hybrid(msd_stepper *s, const double *state, double time, msd_error *error)
{
    *hybrid_get_settings(s->hybrid) = (hybrid_settings){1e-9, time + 1, .endless = true};
    const msd_status status = hybrid_start(s->hybrid, state, time, error);
    hybrid_read_outputs(s->outputs, NULL, s->hybrid, 0);
    return status;
}

static msd_status open_hybrid(msd_stepper *s, const msd_system *system, msd_error *error)
{
    const system_request request = {
        .binding.mode = BIND_NUMBERS, .laws = ANY_LAWS_WITH_LIVE_INPUTS, .quiet = true};
    TRY(system_build(&s->system, system->model, &request, error));
    input_drive *drives;
    TRY(drive_match(&drives, NULL, s->system, error));
    msd_status status = MSD_OK;
    for (slong i = 0; i < system_driver_count(s->system) && !status; i++)
        status = input_source_init(APPEND(s->input_sources, s->input_source_count), &drives[i],
                                   false, s->system, i, error);
    memory_free(drives);
    TRY(status);
    TRY(hybrid_new(&s->hybrid, s->system, s->input_sources, true, error));
    s->outputs = NEW(double, s->system->output_count);
    return restart_hybrid(s, NULL, 0, error);
}

static msd_status open_propagator(msd_stepper *s, const msd_system *system, msd_error *error)
{
    s->system = system_share(system);
    TRY(dynamics_init(&s->d, system, NULL, error));
    propagator_init(&s->propagator, &s->d);
    propagator_state_init(&s->state, &s->propagator);
    return MSD_OK;
}

msd_status msd_stepper_new(msd_stepper **stepper, const msd_system *system, msd_error *error)
{
    msd_stepper *s = NEW(msd_stepper, 1);
    const bool plain = msd_system_is_linear(system) && system->hidden_count == 0;
    const msd_status status =
        plain ? open_propagator(s, system, error) : open_hybrid(s, system, error);
    if (status)
        msd_stepper_free(s);
    *stepper = status ? NULL : s;
    return status;
}

void msd_stepper_free(msd_stepper *stepper)
{
    if (!stepper)
        return;
    propagator_state_clear(&stepper->state, &stepper->propagator);
    propagator_clear(&stepper->propagator);
    dynamics_clear(&stepper->d);
    hybrid_free(stepper->hybrid);
    FOR_EACH (input_source, f, stepper->input_sources, stepper->input_source_count)
        input_source_clear(f);
    memory_free(stepper->input_sources);
    memory_free(stepper->outputs);
    msd_system_free(stepper->system);

    memory_free(stepper);
}

msd_status msd_stepper_set_input(msd_stepper *stepper, size_t input, double value, msd_error *error)
{
    TRY(system_require_input(stepper->system, input, error));
    if (!isfinite(value))
        return FAIL(error, MSD_INVALID, "an input must be finite");
    if (stepper->hybrid) {
        const msd_status status = hybrid_set_input(stepper->hybrid, (slong)input, value, error);
        hybrid_read_outputs(stepper->outputs, NULL, stepper->hybrid, 0);
        return status;
    }
    stepper->state.z[stepper->d.places[input].first] = value;
    return MSD_OK;
}

/* There is no telling how long the run will be, so the digits are chosen for a long one. */
static msd_status prepare(msd_stepper *s, double dt, msd_error *error)
{
    const dynamics *d = &s->d;
    TRY(propagator_prepare(&s->propagator, dt, 1e6 * (d->norm > 0 ? fmax(dt, 1 / d->norm) : dt),
                           error));
    s->prepared = true;
    if (s->moved) {
        propagator_state_adopt(&s->state, &s->propagator);
        return MSD_OK;
    }
    propagator_state start;
    propagator_state_init(&start, &s->propagator);
    memcpy(start.z, s->state.z, (size_t)d->size * sizeof *start.z);
    propagator_state_clear(&s->state, &s->propagator);
    s->state = start;
    return MSD_OK;
}

msd_status msd_stepper_advance(msd_stepper *stepper, double dt, msd_error *error)
{
    if (!(dt >= 0) || !isfinite(dt))
        return FAIL(error, MSD_INVALID, "a time step must be finite and not negative");
    if (stepper->state.precise)
        memory_watch_thread();
    const double step = dt - stepper->time_error, later = stepper->time + step;
    if (stepper->hybrid) {
        const msd_status status = hybrid_advance(stepper->hybrid, later, true, error);
        hybrid_read_outputs(stepper->outputs, NULL, stepper->hybrid, 0);
        TRY(status);
    } else {
        if (dt > 0 && !stepper->prepared)
            TRY(prepare(stepper, dt, error));
        propagator_advance(&stepper->state, &stepper->propagator, dt);
    }
    stepper->time_error = (later - stepper->time) - step;
    stepper->time = later;
    return MSD_OK;
}

double msd_stepper_output(const msd_stepper *stepper, size_t output)
{
    if (output >= msd_system_output_count(stepper->system))
        return NAN;
    return stepper->hybrid ? stepper->outputs[output]
                           : propagator_read(&stepper->state, &stepper->propagator, (slong)output);
}

double msd_stepper_time(const msd_stepper *stepper)
{
    return stepper->time;
}

void msd_stepper_reset(msd_stepper *stepper)
{
    for (size_t i = 0; i < msd_system_input_count(stepper->system) && stepper->hybrid; i++)
        hybrid_set_driver(stepper->hybrid, (slong)i, 0, (double[LIMIT_INPUT_DERIVATIVES + 1]){0});
    if (stepper->hybrid)
        restart_hybrid(stepper, NULL, 0, NULL);
    else
        propagator_state_reset(&stepper->state, &stepper->propagator);
    stepper->moved = false;
    stepper->time = stepper->time_error = 0;
}

size_t msd_stepper_state_count(const msd_stepper *stepper)
{
    return (size_t)(stepper->hybrid ? hybrid_state_count(stepper->hybrid) : stepper->d.states);
}

void msd_stepper_get_state(const msd_stepper *stepper, double *state)
{
    if (stepper->hybrid)
        hybrid_read_states(state, stepper->hybrid, 0);
    for (slong i = 0; i < stepper->d.states; i++)
        state[i] = stepper->state.z[i];
}

msd_status msd_stepper_set_state(msd_stepper *stepper, const double *state, double time,
                                 msd_error *error)
{
    bool finite = isfinite(time);
    for (size_t i = 0; i < msd_stepper_state_count(stepper); i++)
        finite &= isfinite(state[i]) != 0;
    if (!finite)
        return FAIL(error, MSD_INVALID, "a state and its time must be finite");
    for (slong i = 0; i < stepper->d.states; i++)
        stepper->state.z[i] = state[i];
    if (stepper->hybrid && time < 0)
        return FAIL(error, MSD_INVALID, "this system's time cannot be before 0");
    if (stepper->hybrid)
        TRY(restart_hybrid(stepper, state, time, error));
    else
        propagator_state_adopt(&stepper->state, &stepper->propagator);
    stepper->moved = true;
    stepper->time = time;
    stepper->time_error = 0;
    return MSD_OK;
}
