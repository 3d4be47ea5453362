/* Results as the tools write them. A report collects some, and writes them as one document. */
#ifndef MSD_REPORT_H
#define MSD_REPORT_H

#include <msd/design.h>
#include <msd/distribution.h>
#include <msd/equations.h>
#include <msd/exact.h>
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
#include <msd/statespace.h>
#include <msd/sweep.h>
#include <msd/table.h>
#include <msd/tune.h>

/* Every result has text and JSON. Each call below names any other format that it has, and fails
 * for the rest. Whatever has LaTeX has HTML too. */
typedef enum {
    MSD_TEXT,
    MSD_JSON,
    MSD_CSV,
    MSD_LATEX,
    MSD_OCTAVE,
    MSD_PYTHON,
    MSD_HTML,
    MSD_C,
    MSD_MODEL_TEXT
} msd_format;

/* Looks up a format by its name in lower case. That of MSD_MODEL_TEXT is "msd". */
MSD_API msd_status msd_format_find(msd_format *format, const char *name, msd_error *error);

typedef struct msd_report msd_report;

MSD_API msd_report *msd_report_new(msd_format format);
MSD_API void msd_report_free(msd_report *report);

/* Has text and LaTeX give frequencies in Hz from now on. Other formats stay in rad/s. */
MSD_API void msd_report_set_hertz(msd_report *report, bool hertz);

/* The first is the title of the page, and each later one starts a section. These two are plain
 * words, and are left out of all but text, LaTeX and HTML, as are the parameters' values. */
MSD_API void msd_report_title(msd_report *report, const char *words);
MSD_API void msd_report_remark(msd_report *report, const char *words);
MSD_API msd_status msd_report_parameters(msd_report *report, const msd_model *model,
                                         msd_error *error);

/* For HTML, `figure` is an SVG document. For LaTeX it is the name of a PDF file, in letters, digits
 * and - _ . / alone. Other formats fail. */
MSD_API msd_status msd_report_figure(msd_report *report, const char *figure,
                                     const char *description, msd_error *error);

/* Writes the document and flushes the stream. */
MSD_API msd_status msd_report_write(const msd_report *report, FILE *stream, msd_error *error);

/* The same as a string. The second has only what was reported, to go inside another page. */
MSD_API char *msd_report_string(const msd_report *report);
MSD_API char *msd_report_fragment(const msd_report *report);

/* Also LaTeX, Octave and Python. */
MSD_API msd_status msd_report_transfer(msd_report *report, const msd_transfer *transfer,
                                       msd_error *error);

/* Its gain and phase in symbols. In JSON they join its frequency response, if that was reported
 * last. Also LaTeX. */
MSD_API msd_status msd_report_polar_formulas(msd_report *report, const msd_transfer *transfer,
                                             msd_error *error);
/* Taken as a loop gain: its type, its error constants, and where the closed loop is stable its
 * steady errors. Also LaTeX. */
MSD_API msd_status msd_report_steady_errors(msd_report *report, const msd_transfer *loop,
                                            msd_error *error);

/* An output's responses to initial values and to loads, and its equilibrium. Also LaTeX, Octave
 * and Python. */
MSD_API msd_status msd_report_unforced(msd_report *report, const msd_system *system, size_t output,
                                       msd_error *error);

/* The natural frequency, period and damping ratio as formulas, if the system is of second order;
 * otherwise nothing. Also LaTeX, Octave and Python. */
MSD_API msd_status msd_report_second_order(msd_report *report, const msd_system *system,
                                           msd_error *error);

/* An output's value in static equilibrium. Also LaTeX, Octave and Python. */
MSD_API msd_status msd_report_equilibrium(msd_report *report, const msd_system *system,
                                          size_t output, msd_error *error);

/* Makes any later working and unforced responses those of the change from static equilibrium, so
 * that the constant loads drop out. Fails if there is no single equilibrium. */
MSD_API msd_status msd_report_about_equilibrium(msd_report *report, const msd_system *system,
                                                msd_error *error);

/* Also LaTeX, Octave and Python. */
MSD_API msd_status msd_report_state_space(msd_report *report, const msd_state_space *ss,
                                          msd_error *error);

/* A numeric form in discrete time as C99 that needs no library, in a report whose format is MSD_C.
 * It defines NAME_state, NAME_reset and NAME_step. */
MSD_API msd_status msd_report_c_source(msd_report *report, const msd_state_space *ss,
                                       const char *name, msd_error *error);

/* The ranks, the hidden modes, and any gains with their poles; with `explain`, the working too.
 * Also LaTeX, and as MSD_MODEL_TEXT the model with its controller and observer. */
MSD_API msd_status msd_report_design(msd_report *report, const msd_design *design, bool explain,
                                     msd_error *error);

/* exp(A t), for a form in continuous time. Also LaTeX. */
MSD_API msd_status msd_report_transition(msd_report *report, const msd_state_space *ss,
                                         msd_error *error);

/* The energies of a model of elements, and after its working their balance too. Also LaTeX. */
MSD_API msd_status msd_report_energy(msd_report *report, const msd_system *system,
                                     msd_error *error);

/* With `explain`, T, V and each derivative in Lagrange's equations come first. Also LaTeX. */
MSD_API msd_status msd_report_equations(msd_report *report, const msd_equations *equations,
                                        bool explain, msd_error *error);

/* Newton's law, the equations of motion, their transforms, and the elimination. Also LaTeX. */
MSD_API msd_status msd_report_working(msd_report *report, const msd_system *system,
                                      msd_error *error);

/* A transfer function, not expanded and not reduced, as a list of short definitions. */
MSD_API msd_status msd_report_nested(msd_report *report, const msd_system *system, size_t input,
                                     size_t output, msd_error *error);

/* Also CSV and LaTeX. */
MSD_API msd_status msd_report_poles(msd_report *report, const msd_poles *poles, msd_error *error);

/* If the system is marginal and this transfer function unstable, says so in one sentence of text or
 * LaTeX, and returns true. */
MSD_API bool msd_report_differing_verdicts(msd_report *report, const msd_poles *of_system,
                                           const msd_poles *of_transfer);

/* These five have LaTeX too. */
MSD_API msd_status msd_report_general_verdict(msd_report *report,
                                              const msd_general_verdict *general, msd_error *error);
MSD_API msd_status msd_report_locus(msd_report *report, const msd_locus *locus, msd_error *error);
MSD_API msd_status msd_report_routh(msd_report *report, const msd_system *system, msd_error *error);
MSD_API msd_status msd_report_conditions(msd_report *report, const msd_conditions *conditions,
                                         msd_error *error);
MSD_API msd_status msd_report_range(msd_report *report, const msd_range *range, msd_error *error);

/* The closed form, and the metrics for a band in percent. Text and LaTeX add the exact form if it
 * is short. */
MSD_API msd_status msd_report_response(msd_report *report, msd_response *response, double band,
                                       msd_error *error);

/* The same with this exact form. Either it or the response may be NULL. */
MSD_API msd_status msd_report_exact_response(msd_report *report, const msd_exact_form *exact,
                                             msd_response *response, double band, msd_error *error);

/* From Y(s) to y(t), step by step. Also LaTeX. */
MSD_API msd_status msd_report_response_working(msd_report *report, const msd_exact_form *exact,
                                               msd_error *error);

/* These two add to the response reported last. The table must come from that response alone. The
 * check of a simulation stands by itself. */
MSD_API msd_status msd_report_samples(msd_report *report, msd_table *samples, msd_error *error);
MSD_API msd_status msd_report_check(msd_report *report, const msd_check *check, double tolerance,
                                    msd_error *error);

/* With samples at `count` frequencies, which may be none. Also LaTeX, and CSV of the samples alone.
 */
MSD_API msd_status msd_report_frequency(msd_report *report, const msd_frequency *frequency,
                                        const double *omega, size_t count, msd_error *error);

/* Adds the RMS under a spectrum to that response, which must be the one reported last. */
MSD_API msd_status msd_report_rms(msd_report *report, const msd_frequency *frequency,
                                  const msd_spectrum *spectrum, msd_error *error);

/* Adds the margins of `loop` to the last frequency response, as when that is of the closed loop. */
MSD_API msd_status msd_report_margins(msd_report *report, const msd_frequency *loop,
                                      msd_error *error);

/* Also CSV and LaTeX. */
MSD_API msd_status msd_report_modes(msd_report *report, const msd_modes *modes, msd_error *error);

/* Also LaTeX. In JSON it adds to any modes reported before. */
MSD_API msd_status msd_report_mode_formulas(msd_report *report, const msd_mode_formulas *formulas,
                                            msd_error *error);

/* The determinant, the amplitude ratios, the modal equations and the free motion. Either of the two
 * may be NULL. Also LaTeX. */
MSD_API msd_status msd_report_modal_working(msd_report *report, const msd_modes *modes,
                                            const msd_mode_formulas *formulas, msd_error *error);
/* As msd_modes_estimate. Also LaTeX. */
MSD_API msd_status msd_report_estimates(msd_report *report, const msd_modes *modes,
                                        const double *trial, size_t count, msd_error *error);
/* These two have LaTeX too. */
MSD_API msd_status msd_report_harmonics(msd_report *report, const msd_harmonics *harmonics,
                                        msd_error *error);
MSD_API msd_status msd_report_decrement(msd_report *report, const msd_decrement *decrement,
                                        msd_error *error);

MSD_API msd_status msd_report_fit(msd_report *report, const msd_fit *fit, msd_error *error);

/* These four have CSV and LaTeX too. */
MSD_API msd_status msd_report_modal_test(msd_report *report, const msd_modal_test *test,
                                         msd_error *error);
MSD_API msd_status msd_report_mac(msd_report *report, const msd_mac *mac, msd_error *error);
MSD_API msd_status msd_report_distribution(msd_report *report, const msd_distribution *distribution,
                                           msd_error *error);
MSD_API msd_status msd_report_campbell(msd_report *report, const msd_campbell *campbell,
                                       msd_error *error);

/* Of a tuning that has been solved. */
MSD_API msd_status msd_report_tune(msd_report *report, const msd_tune *tune, msd_error *error);

/* Also CSV and LaTeX. */
MSD_API msd_status msd_report_summary(msd_report *report, const msd_summary *summary,
                                      msd_error *error);

/* Also CSV. */
MSD_API msd_status msd_report_events(msd_report *report, const msd_events *events,
                                     msd_error *error);

/* For one output. Also CSV. */
MSD_API msd_status msd_report_orbits(msd_report *report, const msd_orbits *orbits, size_t output,
                                     msd_error *error);

/* For a linearised system, puts its equilibrium at the top of the report, or next if that has a
 * title; for any other, nothing. Also LaTeX. */
MSD_API msd_status msd_report_operating_point(msd_report *report, const msd_system *system,
                                              msd_error *error);

/* Writes the rest of a table as text, CSV or JSON. Text and CSV stream; JSON goes by columns, so
 * it passes through a temporary file. Another thread may do the writing, so do not hold the
 * stream's lock. */
MSD_API msd_status msd_table_write(msd_table *table, FILE *stream, msd_format format,
                                   msd_error *error);

/* The same in a report's format, with the report after the rows, or in JSON beside them. */
MSD_API msd_status msd_report_write_table(const msd_report *report, msd_table *table, FILE *stream,
                                          msd_error *error);

#endif
