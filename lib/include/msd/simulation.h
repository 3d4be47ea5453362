/* Time stepping on the state-space form. It uses no transfer function and no root. */
#ifndef MSD_SIMULATION_H
#define MSD_SIMULATION_H

#include <msd/drive.h>
#include <msd/system.h>
#include <msd/table.h>

typedef enum {
    MSD_EXACT, /* the matrix exponential, with inputs straight between samples and split at jumps */
    MSD_EULER,
    MSD_RK4,
    MSD_TRAPEZOID
} msd_method;

/* Looks up "exact", "euler", "rk4" or "trapezoid". */
MSD_API msd_status msd_method_find(msd_method *method, const char *name, msd_error *error);

/* The settings of a run. */
typedef struct msd_simulation msd_simulation;

/* For a numeric system. With `drive` NULL, or holding only limits, the first input gets a unit
 * step. The method starts as MSD_EXACT, and the step and end as suit the system. */
MSD_API msd_status msd_simulation_new(msd_simulation **simulation, const msd_system *system,
                                      const msd_drive *drive, msd_error *error);
MSD_API void msd_simulation_free(msd_simulation *simulation);

MSD_API msd_status msd_simulation_set_method(msd_simulation *simulation, msd_method method,
                                             msd_error *error);
MSD_API msd_status msd_simulation_set_step(msd_simulation *simulation, double dt, msd_error *error);
MSD_API msd_status msd_simulation_set_end(msd_simulation *simulation, double until,
                                          msd_error *error);

/* Adds the columns kinetic, potential, dissipated and work. The model must have elements. */
MSD_API msd_status msd_simulation_add_energy(msd_simulation *simulation, msd_error *error);

/* Keeps to the outputs, or the inputs, chosen this way. With none chosen, all are shown. */
MSD_API msd_status msd_simulation_show_output(msd_simulation *simulation, size_t output,
                                              msd_error *error);
MSD_API msd_status msd_simulation_show_input(msd_simulation *simulation, size_t input,
                                             msd_error *error);

/* Columns are t, the outputs, the inputs as applied, and any energies. Rows are at t = 0, dt,
 * 2 dt... up to the end. */
MSD_API msd_status msd_simulation_run(msd_table **table, const msd_simulation *simulation,
                                      msd_error *error);

#endif
