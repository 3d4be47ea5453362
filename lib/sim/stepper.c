#include "sim/stepper.h"

#include <math.h>

msd_status msd_stepper_new(msd_stepper **stepper, const msd_system *system, msd_error *error)
{
    *stepper = NULL;
    msd_stepper *s = NEW(msd_stepper, 1);
    msd_status status = dynamics_init(&s->d, system, error);
    if (status) {
        msd_stepper_free(s);
        return status;
    }
    flow_init(&s->flow, &s->d);
    s->z = NEW(double, s->d.length);
    msd_stepper_reset(s);
    *stepper = s;
    return MSD_OK;
}

void msd_stepper_free(msd_stepper *stepper)
{
    if (!stepper)
        return;
    flow_clear(&stepper->flow);
    dynamics_clear(&stepper->d);
    memory_free(stepper->z);
    memory_free(stepper);
}

msd_status msd_stepper_set_input(msd_stepper *stepper, size_t input, double value, msd_error *error)
{
    TRY(system_require_input(stepper->d.system, input, error));
    if (!isfinite(value))
        return FAIL(error, MSD_INVALID, "an input must be finite");
    stepper->z[input_index(&stepper->d, (slong)input, 0)] = value;
    return MSD_OK;
}

msd_status msd_stepper_advance(msd_stepper *stepper, double dt, msd_error *error)
{
    if (!(dt >= 0) || !isfinite(dt))
        return FAIL(error, MSD_INVALID, "a time step must be finite and not negative");
    if (dt > 0 && !stepper->flow.favoured)
        TRY(flow_favour(&stepper->flow, dt, error));
    flow_advance(stepper->z, &stepper->flow, dt);
    double step = dt - stepper->time_error, later = stepper->time + step;
    stepper->time_error = (later - stepper->time) - step;
    stepper->time = later;
    return MSD_OK;
}

double msd_stepper_output(const msd_stepper *stepper, size_t output)
{
    return output < (size_t)stepper->d.outputs ? weighted(&stepper->d.readings[output], stepper->z)
                                               : NAN;
}

double msd_stepper_time(const msd_stepper *stepper)
{
    return stepper->time;
}

void msd_stepper_reset(msd_stepper *stepper)
{
    dynamics_reset(stepper->z, &stepper->d);
    stepper->time = stepper->time_error = 0;
}
