/* The stepping methods, interchangeable through one table. */
#ifndef SIM_METHODS_H
#define SIM_METHODS_H

#include "sim/runner.h"

#include <msd/simulation.h>

typedef struct {
    const char *name;
    /* Called once, with the fixed step. */
    msd_status (*prepare)(runner *r, double dt, msd_error *error);
    /* From the present, with the inputs read, to `to`, where it reads them again. */
    void (*advance)(runner *r, double to, double dt);
    /* The factor by which one step multiplies a mode, of pole times step. NULL if it is stable
     * wherever the system is. */
    double complex (*growth)(double complex z);
} stepping_method;

/* NULL if there is no such method. */
const stepping_method *method_get(msd_method method);

/* Warns, with a step that would do, if one makes a mode grow that should not. */
void method_check_stability(const stepping_method *method, const seeds *poles, double dt,
                            const msd_model *model);

#endif
