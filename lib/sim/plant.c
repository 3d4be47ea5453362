/* The plant is an ordinary model on an ordinary stepper. Retuning it builds a new stepper and
 * hands over the state, which for this model is position and velocity whatever the tuning. */
#include "sim/stepper.h"

#include <math.h>
#include <msd/plant.h>

static const char MODEL[] = "param m, c, k; input F; m*x'' + c*x' + k*x = F; output x, v = x'";

typedef struct {
    double m, c, k;
} tuning;

struct msd_plant {
    msd_model *model;
    msd_stepper *stepper;
    tuning tuning;
    double limit, request;
    msd_plant_state state;
};

static void refresh(msd_plant *p)
{
    msd_plant_state *s = &p->state;
    s->force = fmin(fmax(p->request, -p->limit), p->limit);
    s->clamped = s->force != p->request;
    msd_stepper_set_input(p->stepper, 0, s->force, NULL);
    s->time = msd_stepper_time(p->stepper);
    s->position = msd_stepper_output(p->stepper, 0);
    s->velocity = msd_stepper_output(p->stepper, 1);
    s->net_force = s->force - p->tuning.k * s->position - p->tuning.c * s->velocity;
}

static msd_status retune(msd_plant *p, tuning t, msd_error *error)
{
    if (!(t.m > 0))
        return FAIL(error, MSD_INVALID, "the mass must be positive");
    if (t.c < 0 || t.k < 0)
        return FAIL(error, MSD_INVALID, "stiffness and damping cannot be negative");
    TRY(msd_model_set_value(p->model, "m", t.m, error));
    TRY(msd_model_set_value(p->model, "c", t.c, error));
    TRY(msd_model_set_value(p->model, "k", t.k, error));
    msd_system *system;
    msd_stepper *stepper;
    TRY(msd_system_new(&system, p->model, error));
    msd_status status = msd_stepper_new(&stepper, system, error);
    msd_system_free(system);
    TRY(status);
    if (p->stepper) {
        const double state[] = {p->state.position, p->state.velocity};
        msd_stepper_set_state(stepper, state, p->state.time, NULL);
        stepper->time_error = p->stepper->time_error;
    }
    msd_stepper_free(p->stepper);
    p->stepper = stepper;
    p->tuning = t;
    refresh(p);
    return MSD_OK;
}

msd_plant *msd_plant_new(void)
{
    msd_plant *p = NEW(msd_plant, 1);
    p->limit = 100;
    msd_model_parse(&p->model, MODEL, "<plant>", NULL);
    retune(p, (tuning){.m = 1, .c = 1, .k = 20}, NULL);
    return p;
}

void msd_plant_free(msd_plant *plant)
{
    if (!plant)
        return;
    msd_stepper_free(plant->stepper);
    msd_model_free(plant->model);
    memory_free(plant);
}

msd_status msd_plant_set_stiffness(msd_plant *plant, double k, msd_error *error)
{
    return retune(plant, (tuning){plant->tuning.m, plant->tuning.c, k}, error);
}

msd_status msd_plant_set_damping(msd_plant *plant, double c, msd_error *error)
{
    return retune(plant, (tuning){plant->tuning.m, c, plant->tuning.k}, error);
}

msd_status msd_plant_set_mass(msd_plant *plant, double m, msd_error *error)
{
    return retune(plant, (tuning){m, plant->tuning.c, plant->tuning.k}, error);
}

msd_status msd_plant_set_force_limit(msd_plant *plant, double limit, msd_error *error)
{
    if (!(limit >= 0))
        return FAIL(error, MSD_INVALID, "the force limit must be zero or more");
    plant->limit = limit;
    refresh(plant);
    return MSD_OK;
}

double msd_plant_stiffness(const msd_plant *plant)
{
    return plant->tuning.k;
}

double msd_plant_damping(const msd_plant *plant)
{
    return plant->tuning.c;
}

double msd_plant_mass(const msd_plant *plant)
{
    return plant->tuning.m;
}

double msd_plant_force_limit(const msd_plant *plant)
{
    return plant->limit;
}

msd_status msd_plant_set_force(msd_plant *plant, double force, msd_error *error)
{
    if (!isfinite(force))
        return FAIL(error, MSD_INVALID, "the force must be finite");
    plant->request = force;
    refresh(plant);
    return MSD_OK;
}

msd_status msd_plant_advance(msd_plant *plant, double dt, msd_error *error)
{
    TRY(msd_stepper_advance(plant->stepper, dt, error));
    refresh(plant);
    return MSD_OK;
}

void msd_plant_reset(msd_plant *plant)
{
    msd_stepper_reset(plant->stepper);
    plant->request = 0;
    refresh(plant);
}

const msd_plant_state *msd_plant_get_state(const msd_plant *plant)
{
    return &plant->state;
}
