/* Random vibration. A spectrum is a one-sided density, per Hz. */
#ifndef MSD_SPECTRUM_H
#define MSD_SPECTRUM_H

#include <msd/drive.h>
#include <msd/frequency.h>

typedef struct msd_spectrum msd_spectrum;

/* A constant, or "road(CLASS, SPEED)" of ISO 8608 with CLASS from A to H. Either may use the
 * parameters of the model that it is applied to, and any fault in that is reported then. */
MSD_API msd_spectrum *msd_spectrum_new(const char *formula);

/* From columns of Hz and density: straight on log axes, and zero outside. The model says whether
 * units are converted. */
MSD_API msd_status msd_spectrum_new_table(msd_spectrum **spectrum, const msd_log *log,
                                          const msd_model *model, msd_error *error);
/* The same for one of several densities, by header or by number from 1. */
MSD_API msd_status msd_spectrum_new_column(msd_spectrum **spectrum, const msd_log *log,
                                           const char *column, const msd_model *model,
                                           msd_error *error);
MSD_API void msd_spectrum_free(msd_spectrum *spectrum);

/* Makes it zero outside a band, in rad/s. It starts as 0 to infinity. */
MSD_API msd_status msd_spectrum_set_band(msd_spectrum *spectrum, double low, double high,
                                         msd_error *error);

/* Makes it that of the input's first or second derivative, such as a base's acceleration. */
MSD_API msd_status msd_spectrum_set_derivative(msd_spectrum *spectrum, size_t order,
                                               msd_error *error);

/* Has the response to it weighted by "Wk" or "Wd" of ISO 2631-1. */
MSD_API msd_status msd_spectrum_set_weighting(msd_spectrum *spectrum, const char *name,
                                              msd_error *error);

/* The number of an input that is named with up to two primes, and how many those are. */
MSD_API msd_status msd_model_find_input(size_t *input, size_t *order, const msd_model *model,
                                        const char *name, msd_error *error);

/* The RMS of the output when the input has that spectrum. If that is not finite it is infinity, and
 * `*reason` says why; otherwise that is NULL. `reason` may be NULL, and the words last for ever. */
MSD_API msd_status msd_frequency_rms(double *rms, const char **reason,
                                     const msd_frequency *frequency, const msd_spectrum *spectrum,
                                     msd_error *error);

#endif
