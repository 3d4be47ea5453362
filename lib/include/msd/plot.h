/* Figures as self-contained gnuplot scripts. Each call adds panels to one figure. */
#ifndef MSD_PLOT_H
#define MSD_PLOT_H

#include <msd/design.h>
#include <msd/fit.h>
#include <msd/frequency.h>
#include <msd/harmonics.h>
#include <msd/modal_test.h>
#include <msd/modes.h>
#include <msd/orbit.h>
#include <msd/response.h>
#include <msd/simulation.h>
#include <msd/spectrum.h>
#include <msd/stability.h>
#include <msd/sweep.h>
#include <msd/table.h>
#include <msd/tune.h>

typedef enum {
    MSD_ANY_TERMINAL, /* whichever gnuplot is set to */
    MSD_PNG,
    MSD_SVG,
    MSD_PDF,
    MSD_CHARACTERS
} msd_terminal;

typedef struct msd_plot msd_plot;

MSD_API msd_plot *msd_plot_new(void);
MSD_API void msd_plot_free(msd_plot *plot);

/* Has what is drawn from now on give frequencies in Hz. The complex plane stays in rad/s. */
MSD_API void msd_plot_set_hertz(msd_plot *plot, bool hertz);

/* `title` is plain text, or NULL for none. A size is from 100 to 10,000 pixels each way. */
MSD_API void msd_plot_set_title(msd_plot *plot, const char *title);
MSD_API msd_status msd_plot_set_size(msd_plot *plot, size_t width, size_t height, msd_error *error);

/* Fixes what the panels show along the axis 'x' or 'y'. A Bode diagram's phase keeps its own
 * height. */
MSD_API msd_status msd_plot_set_range(msd_plot *plot, char axis, double low, double high,
                                      msd_error *error);

/* Marks the first few events on the curves against time that come from a table. */
MSD_API void msd_plot_events(msd_plot *plot, const msd_events *events);

/* To compare cases, call this before drawing each in the same way. Their curves are laid over one
 * another, without their marks, and the key has these names. */
MSD_API void msd_plot_begin_case(msd_plot *plot, const char *name);

/* The script names no file: gnuplot writes the picture to its standard output. Fails if there is
 * nothing to draw, or there are more than 24 panels. */
MSD_API msd_status msd_plot_script(char **script, const msd_plot *plot, msd_terminal terminal,
                                   msd_error *error);

/* Poles, and any zeros, in the complex plane. */
MSD_API void msd_plot_poles(msd_plot *plot, const msd_poles *poles);

/* Each branch from its start to its end, with asymptotes, breakaways and crossings. */
MSD_API void msd_plot_locus(msd_plot *plot, const msd_locus *locus);

/* The response up to `until`, marked with its metrics for a band in percent. `check`, if it is not
 * NULL, adds the simulated points. */
MSD_API msd_status msd_plot_response(msd_plot *plot, msd_response *response, double until,
                                     double band, const msd_check *check, msd_error *error);

/* Their amplitudes, and their sum beside the simulated motion. `until` may be NaN, to suit both. */
MSD_API msd_status msd_plot_harmonics(msd_plot *plot, const msd_harmonics *harmonics, double until,
                                      msd_error *error);

/* These draw between two frequencies, on the response's own grid and more. */
MSD_API msd_status msd_plot_bode(msd_plot *plot, const msd_frequency *frequency, double from,
                                 double to, msd_error *error);
MSD_API msd_status msd_plot_nyquist(msd_plot *plot, const msd_frequency *frequency, double from,
                                    double to, msd_error *error);

/* The output's spectrum when the input has this one. */
MSD_API msd_status msd_plot_spectrum(msd_plot *plot, const msd_frequency *frequency,
                                     const msd_spectrum *spectrum, double from, double to,
                                     msd_error *error);

/* What a solved tuning measures, in time or in frequency, before and after. */
MSD_API msd_status msd_plot_tune(msd_plot *plot, const msd_tune *tune, msd_error *error);

/* A numeric design's poles, and its free motion from a first state of 1, before and after. */
MSD_API msd_status msd_plot_design(msd_plot *plot, const msd_design *design, msd_error *error);

/* The amplitude of one output against frequency, dashed where it is unstable, with its jumps. */
MSD_API msd_status msd_plot_orbits(msd_plot *plot, const msd_orbits *orbits, size_t output,
                                   msd_error *error);

/* The shapes of the six slowest modes. */
MSD_API void msd_plot_modes(msd_plot *plot, const msd_modes *modes);

/* Data, fit and residual of a solved fit. */
MSD_API void msd_plot_fit(msd_plot *plot, const msd_fit *fit);

/* Each response and its fit, of up to twelve. */
MSD_API void msd_plot_modal_test(msd_plot *plot, const msd_modal_test *test);
MSD_API void msd_plot_mac(msd_plot *plot, const msd_mac *mac);

/* Each curve follows one mode, and is numbered by its place at the first speed. */
MSD_API void msd_plot_campbell(msd_plot *plot, const msd_campbell *campbell);

/* Draws the rows that are read from the table from now on: curves, histograms of a random sweep, a
 * heat map of a sweep over two parameters, or a locus of traced poles. Read no row once the plot is
 * freed. */
MSD_API msd_status msd_plot_table(msd_plot *plot, msd_table *table, msd_error *error);

/* The same, but draws one column against another, as in a phase portrait. */
MSD_API msd_status msd_plot_phase(msd_plot *plot, msd_table *table, const char *across,
                                  const char *up, msd_error *error);

#endif
