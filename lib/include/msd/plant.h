/* One mass on a spring and a damper, m x'' + c x' + k x = F, that can be retuned as it runs. */
#ifndef MSD_PLANT_H
#define MSD_PLANT_H

#include <msd/base.h>

typedef struct {
    double time, position, velocity;
    double force;     /* as applied, after the limit */
    double net_force; /* F - k x - c x' */
    bool clamped;     /* the force asked for is past the limit */
} msd_plant_state;

typedef struct msd_plant msd_plant;

/* At rest at x = 0, with k = 20 N/m, c = 1 N s/m, m = 1 kg and a force limit of 100 N. */
MSD_API msd_plant *msd_plant_new(void);
MSD_API void msd_plant_free(msd_plant *plant);

/* Position and velocity carry over. Each value must be finite and not negative, and the mass must
 * be positive. The limit may be infinite; it applies at once to the force last asked for. */
MSD_API msd_status msd_plant_set_stiffness(msd_plant *plant, double k, msd_error *error);
MSD_API msd_status msd_plant_set_damping(msd_plant *plant, double c, msd_error *error);
MSD_API msd_status msd_plant_set_mass(msd_plant *plant, double m, msd_error *error);
MSD_API msd_status msd_plant_set_force_limit(msd_plant *plant, double limit, msd_error *error);

MSD_API double msd_plant_stiffness(const msd_plant *plant);
MSD_API double msd_plant_damping(const msd_plant *plant);
MSD_API double msd_plant_mass(const msd_plant *plant);
MSD_API double msd_plant_force_limit(const msd_plant *plant);

/* A finite force, which holds until the next. */
MSD_API msd_status msd_plant_set_force(msd_plant *plant, double force, msd_error *error);

/* As msd_stepper_advance. */
MSD_API msd_status msd_plant_advance(msd_plant *plant, double dt, msd_error *error);

/* Puts the mass at rest at x = 0, and time and force at zero. The tuning and the limit stay. */
MSD_API void msd_plant_reset(msd_plant *plant);

/* Stays current as the plant changes. */
MSD_API const msd_plant_state *msd_plant_get_state(const msd_plant *plant);

#endif
