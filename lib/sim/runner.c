#include "sim/runner.h"

#include "base/limits.h"

static const stepping_method *const METHODS[] = {[MSD_EXACT] = &METHOD_EXACT,
                                                 [MSD_EULER] = &METHOD_EULER,
                                                 [MSD_RK4] = &METHOD_RK4,
                                                 [MSD_TRAPEZOID] = &METHOD_TRAPEZOID};

const stepping_method *method_get(msd_method method)
{
    return (size_t)method < (size_t)COUNT_OF(METHODS) ? METHODS[method] : NULL;
}

msd_status msd_method_find(msd_method *method, const char *name, msd_error *error)
{
    for (int i = 0; i < COUNT_OF(METHODS); i++)
        if (!strcmp(name, METHODS[i]->name)) {
            *method = (msd_method)i;
            return MSD_OK;
        }
    return FAIL(error, MSD_INVALID, "there is no method '%s'; use exact, euler, rk4 or trapezoid",
                name);
}

static msd_status init_nonlinear(runner *r, const msd_system *system, msd_error *error)
{
    const bool fixed = r->method->growth != NULL;
    const slong inputs = system_driver_count(system);
    r->method = fixed ? r->method : &METHOD_ADAPTIVE;
    TRY(hybrid_new(&r->hybrid, system, fixed ? NULL : r->input_sources, false, error));
    slong *orders = NEW(slong, inputs);
    for (slong i = 0; i < inputs && fixed; i++)
        orders[i] = hybrid_driver_order(r->hybrid, i);
    dynamics_init_as_frame(&r->d, system, hybrid_state_count(r->hybrid), orders);
    memory_free(orders);
    propagator_init(&r->propagator, &r->d);
    return MSD_OK;
}

void runner_take_outputs(double *z, const runner *r, double offset, bool with_sizes)
{
    double *outputs = z + r->d.size - 2 * r->d.outputs;
    hybrid_read_outputs(outputs, with_sizes ? outputs + r->d.outputs : NULL, r->hybrid, offset);
}

msd_status runner_init(runner *r, const stepping_method *method, const msd_system *system,
                       input_source *input_sources, msd_error *error)
{
    *r = (runner){method, .input_sources = input_sources, .tolerance = 1e-9, .discontinuous = true};
    if (!msd_system_is_linear(system))
        return init_nonlinear(r, system, error);
    const slong inputs = system_driver_count(system);
    slong *degrees = NEW(slong, inputs);
    bool impulses = false;
    for (slong i = 0; i < inputs; i++) {
        degrees[i] = method->growth ? 0 : input_source_degree(&input_sources[i]);
        impulses |= input_sources[i].impulse_count > 0;
    }
    msd_status status = method->growth
                            ? dynamics_init(&r->d, system, degrees, error)
                            : dynamics_init_at_any_size(&r->d, system, degrees, impulses, error);
    memory_free(degrees);
    if (!status)
        propagator_init(&r->propagator, &r->d);
    return status;
}

msd_status runner_start(runner *r, msd_error *error)
{
    if (r->d.pencil)
        r->propagator.banded = banded_new(&r->d, r->tolerance);
    else if (r->dt > 0 && !r->hybrid)
        TRY(propagator_prepare(&r->propagator, r->dt, r->until, error));
    propagator_state_init(&r->now, &r->propagator);
    propagator_state_init(&r->view, &r->propagator);
    /* A polynomial's derivatives are less accurate than its values. */
    for (slong i = 0; i < r->d.inputs; i++)
        input_source_rewind(&r->input_sources[i], fmax(r->until, r->dt),
                            1e-6 * r->tolerance / pow(10, (double)r->d.places[i].order_shown));
    r->counts = (msd_counts){r->method->name, .guarantee = MSD_UNCHECKED};
    return r->method->prepare(r, error);
}

void runner_clear(runner *r)
{
    propagator_state_clear(&r->now, &r->propagator);
    propagator_state_clear(&r->view, &r->propagator);
    propagator_clear(&r->propagator);
    dynamics_clear(&r->d);
    hybrid_free(r->hybrid);
    memory_free(r->work);
    memory_free(r->implicit);
}

void runner_extend(runner *r, double until)
{
    r->until = until;
    if (r->hybrid)
        hybrid_set_end(r->hybrid, until);
}

double runner_row_time(const runner *r, double row)
{
    const double rate = round(1 / r->dt);
    return 1 / rate == r->dt ? row / rate : row * r->dt;
}

msd_status runner_fail_signal(const runner *r, slong input, double t, msd_error *error)
{
    return FAIL(error, MSD_INVALID, "the signal for '%s' is not finite at t = %g",
                system_driver_name(r->d.system, input), t);
}

msd_status runner_read_inputs(runner *r, msd_error *error)
{
    for (slong i = 0; i < r->d.inputs; i++) {
        double *values = r->now.z + r->d.places[i].first;
        input_source_read(values, &r->input_sources[i], r->t, r->d.places[i].order_shown);
        if (!isfinite(*values))
            return runner_fail_signal(r, i, r->t, error);
    }
    return MSD_OK;
}

msd_status runner_check_pace(const runner *r, double count, const char *what, msd_error *error)
{
    enum { FAIR_SAMPLE = 200000 };
    TRY(model_progress(r->d.system->model, "simulating", r->t / r->until, error));
    if (count < FAIR_SAMPLE || count * r->until <= LIMIT_PIECES * r->t)
        return MSD_OK;
    return FAIL(error, MSD_LIMIT,
                "by t = %g %s has changed so quickly that following it to t = %g would pass the "
                "limit of %d pieces",
                r->t, what, r->until, LIMIT_PIECES);
}
