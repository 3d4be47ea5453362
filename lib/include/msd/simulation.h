/* Time stepping on the state-space form. No transfer function and no root enters its values. */
#ifndef MSD_SIMULATION_H
#define MSD_SIMULATION_H

#include <msd/drive.h>
#include <msd/response.h>
#include <msd/system.h>
#include <msd/table.h>

typedef enum {
    /* The matrix exponential, or if the system is not linear adaptive steps with events. Either
     * follows the drive however far apart the rows are. */
    MSD_EXACT,
    MSD_EULER,
    MSD_RK4,
    MSD_TRAPEZOID
} msd_method;

/* Looks up "exact", "euler", "rk4" or "trapezoid". */
MSD_API msd_status msd_method_find(msd_method *method, const char *name, msd_error *error);

/* The settings of a run. */
typedef struct msd_simulation msd_simulation;

/* For a numeric system. With `drive` NULL, or holding only limits, the first input gets a unit
 * step. The method starts as MSD_EXACT, and the step and end as suit the system and drive. */
MSD_API msd_status msd_simulation_new(msd_simulation **simulation, const msd_system *system,
                                      const msd_drive *drive, msd_error *error);
MSD_API void msd_simulation_free(msd_simulation *simulation);

MSD_API msd_status msd_simulation_set_method(msd_simulation *simulation, msd_method method,
                                             msd_error *error);
MSD_API msd_status msd_simulation_set_step(msd_simulation *simulation, double dt, msd_error *error);
MSD_API msd_status msd_simulation_set_end(msd_simulation *simulation, double until,
                                          msd_error *error);

/* Has the rows be at these times, which start at 0 or later and rise, in place of a step and an
 * end. Uneven ones need MSD_EXACT, and give no energies and no check. */
MSD_API msd_status msd_simulation_set_times(msd_simulation *simulation, const double *times,
                                            size_t count, msd_error *error);

/* The error that MSD_EXACT may make, as a fraction of each column's size. It starts as 1e-9. */
MSD_API msd_status msd_simulation_set_tolerance(msd_simulation *simulation, double tolerance,
                                                msd_error *error);

/* Adds the columns kinetic, potential, dissipated and work. The model must have elements, or be
 * equations of second order with symmetric mass and stiffness. */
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

/* Runs it, and compares its outputs with the drive's convolution with the partial fractions, or
 * if the system is not linear with a run by another method. The error is the worst output's, as a
 * fraction of that output's size. */
MSD_API msd_status msd_check_new_simulation(msd_check **check, const msd_simulation *simulation,
                                            msd_error *error);

/* When the two runs of a system that is not linear first differ by more than `tolerance`, to within
 * 1/256 of the run; NaN if they never do, or for any other check. */
MSD_API double msd_check_parting_time(const msd_check *check, double tolerance);

typedef enum {
    MSD_STICK,
    MSD_SLIP,
    MSD_CONTACT,
    MSD_FREE,
    MSD_IMPACT,
    MSD_YIELD,
    MSD_ELASTIC
} msd_contact_state;

/* "stick", "slip", "contact", "free", "impact", "yield" or "elastic"; NULL for any other value. */
MSD_API const char *msd_contact_state_name(msd_contact_state state);

typedef struct {
    double t;
    const char *element; /* its label, or else its place, as in "friction at 3:1" */
    msd_contact_state state;
} msd_event;

typedef struct msd_events msd_events;

/* Runs it, and lists what its frictions, stops and yielding springs do, in order of time. The state
 * at t = 0 is no event, and a slip that only reverses is one. It needs the method MSD_EXACT. */
MSD_API msd_status msd_events_new(msd_events **events, const msd_simulation *simulation,
                                  msd_error *error);
MSD_API void msd_events_free(msd_events *events);
MSD_API size_t msd_events_count(const msd_events *events);
MSD_API const msd_event *msd_events_get(const msd_events *events, size_t index);

/* Of the whole motion, not only the rows. `peak` is the largest absolute value, and `peak_time`
 * when that is first reached. Impulses are left out. */
typedef struct {
    double min, max, peak, peak_time, mean, rms, final;
} msd_statistics;

typedef struct msd_summary msd_summary;

/* Runs it, and summarises each column but t over the time from `from` to the end. */
MSD_API msd_status msd_summary_new(msd_summary **summary, const msd_simulation *simulation,
                                   double from, msd_error *error);
MSD_API void msd_summary_free(msd_summary *summary);
MSD_API size_t msd_summary_count(const msd_summary *summary);
MSD_API const char *msd_summary_name(const msd_summary *summary, size_t column);
MSD_API const msd_statistics *msd_summary_get(const msd_summary *summary, size_t column);

#endif
