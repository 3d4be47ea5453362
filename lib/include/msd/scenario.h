/* How a design is measured. A sweep and a tuning each own one.
 *
 * A measure is an expression in parameters and these, each bare or of an output, as in peak(x):
 *   verdict, max_real, min_zeta   of the system's poles
 *   frequency(N), zeta(N)         of its Nth pair of complex poles, by rising modulus
 *   dc_gain, peak_gain, bandwidth and gain(OUTPUT, FREQUENCY)
 *   phase_margin, crossover, gain_margin, delay_margin, peak_sensitivity
 *                                 of the loop; NaN unless it is stable
 *   a member of msd_metrics       for a unit step, or for the drive if there is one
 *   a member of msd_statistics    which under a drive replace the metrics of the same name
 *   random_rms                    under the spectra, which are taken as independent
 */
#ifndef MSD_SCENARIO_H
#define MSD_SCENARIO_H

#include <msd/response.h>
#include <msd/spectrum.h>

typedef struct msd_scenario msd_scenario;

/* Gains and steps are from this input, and a bare measure is of this output. They start as the
 * first. */
MSD_API msd_status msd_scenario_set_input(msd_scenario *scenario, const char *input,
                                          msd_error *error);
MSD_API msd_status msd_scenario_set_output(msd_scenario *scenario, const char *output,
                                           msd_error *error);

/* Margins are those of the loop through this var. Without it they are those of the loop that
 * msd_model_close_loop made. */
MSD_API msd_status msd_scenario_set_loop(msd_scenario *scenario, const char *var, msd_error *error);

/* As for msd_response_new and msd_response_metrics. They start as MSD_FROM_INIT and 2. */
MSD_API void msd_scenario_set_start(msd_scenario *scenario, msd_start start);
MSD_API msd_status msd_scenario_set_band(msd_scenario *scenario, double band, msd_error *error);

/* Has a plain frequency in gain() be in Hz. It must come before the measures. */
MSD_API void msd_scenario_set_hertz(msd_scenario *scenario, bool hertz);

/* As for msd_simulation_new, msd_simulation_set_end and msd_summary_new. */
MSD_API void msd_scenario_set_drive(msd_scenario *scenario, const msd_drive *drive);
MSD_API msd_status msd_scenario_set_end(msd_scenario *scenario, double until, msd_error *error);
MSD_API msd_status msd_scenario_set_from(msd_scenario *scenario, double from, msd_error *error);

/* `input` may be NULL for the first, or have primes as a drive's may. */
MSD_API msd_status msd_scenario_add_spectrum(msd_scenario *scenario, const char *input,
                                             const msd_spectrum *spectrum, msd_error *error);

#endif
