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
MSD_API void msd_spectrum_free(msd_spectrum *spectrum);

/* Makes it zero outside a band, in rad/s. It starts as 0 to infinity. */
MSD_API msd_status msd_spectrum_set_band(msd_spectrum *spectrum, double low, double high,
                                         msd_error *error);

/* The RMS of the output when the input has that spectrum. If that is not finite it is infinity, and
 * `*reason` says why; otherwise that is NULL. `reason` may be NULL, and the words last for ever. */
MSD_API msd_status msd_frequency_rms(double *rms, const char **reason,
                                     const msd_frequency *frequency, const msd_spectrum *spectrum,
                                     msd_error *error);

#endif
