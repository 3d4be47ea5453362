#include "base/tolerances.h"
#include "study/simulation/simulation.h"

#include <float.h>

msd_status msd_simulation_new(msd_simulation **simulation, const msd_system *system,
                              const msd_drive *drive, msd_error *error)
{
    *simulation = NULL;
    if (msd_system_is_linear(system) && !system->has_only_parts)
        TRY(system_require_numbers(system, error));
    msd_system *suited;
    TRY(system_for_drive(&suited, system, drive, error));
    msd_simulation *s = *simulation = NEW(msd_simulation, 1);
    *s = (msd_simulation){
        suited, drive_copy(drive), MSD_EXACT, NAN, NAN, .tolerance = DEFAULT_TOLERANCE};
    return MSD_OK;
}

void msd_simulation_free(msd_simulation *simulation)
{
    if (!simulation)
        return;
    msd_system_free(simulation->system);
    msd_drive_free(simulation->drive);
    FREE_ALL(simulation->times, simulation->outputs.items, simulation->inputs.items, simulation);
}

msd_status msd_simulation_set_method(msd_simulation *simulation, msd_method method,
                                     msd_error *error)
{
    if (!method_get(method))
        return FAIL(error, MSD_INVALID, "there is no method number %d", (int)method);
    simulation->method = method;
    return MSD_OK;
}

msd_status msd_simulation_set_step(msd_simulation *simulation, double dt, msd_error *error)
{
    if (!(dt > 0) || !isnormal(dt))
        return FAIL(error, MSD_INVALID, "the time step must be positive and finite");
    simulation->dt = dt;
    return MSD_OK;
}

msd_status msd_simulation_set_end(msd_simulation *simulation, double until, msd_error *error)
{
    if (!(until >= 0) || !isfinite(until))
        return FAIL(error, MSD_INVALID, "the end time must be finite and not negative");
    simulation->until = until;
    return MSD_OK;
}

msd_status msd_simulation_set_tolerance(msd_simulation *simulation, double tolerance,
                                        msd_error *error)
{
    if (!(tolerance >= SOLVE_ROUNDING && tolerance <= 1))
        return FAIL(error, MSD_INVALID, "the tolerance must be from 1e-13 to 1");
    simulation->tolerance = tolerance;
    return MSD_OK;
}

msd_status msd_simulation_add_energy(msd_simulation *simulation, msd_error *error)
{
    TRY(system_require_energy(simulation->system, error));
    simulation->energy = true;
    return MSD_OK;
}

msd_status msd_simulation_show_output(msd_simulation *simulation, size_t output, msd_error *error)
{
    TRY(system_require_output(simulation->system, output, error));
    *APPEND(simulation->outputs.items, simulation->outputs.count) = output;
    return MSD_OK;
}

msd_status msd_simulation_show_input(msd_simulation *simulation, size_t input, msd_error *error)
{
    TRY(system_require_input(simulation->system, input, error));
    *APPEND(simulation->inputs.items, simulation->inputs.count) = input;
    return MSD_OK;
}

msd_status msd_simulation_set_times(msd_simulation *simulation, const double *times, size_t count,
                                    msd_error *error)
{
    if (count == 0)
        return FAIL(error, MSD_INVALID, "give one time or more");
    const double last = times[count - 1],
                 step = last > 0 ? last / (double)FLINT_MAX(count - 1, 1) : 1;
    bool even = true;
    for (size_t k = 0; k < count; k++) {
        if (!isfinite(times[k]) || !(k ? times[k] > times[k - 1] : times[k] >= 0))
            return FAIL(error, MSD_INVALID,
                        "times must be finite, start at 0 or later, and rise, but item %zu is %g",
                        k, times[k]);
        even &= fabs(times[k] - step * (double)k) <= 4 * DBL_EPSILON * times[k];
    }
    memory_free(simulation->times);
    simulation->times = even ? NULL : memory_copy(times, count, sizeof *times);
    simulation->time_count = count;
    simulation->dt = step;
    simulation->until = last;
    return MSD_OK;
}
