#ifndef MSD_SIGNAL_SPECTRUM_H
#define MSD_SIGNAL_SPECTRUM_H

#include "log/lookup.h"
#include "model/quantity.h"
#include "signal/weighting.h"

#include <msd/spectrum.h>

struct msd_spectrum {
    char *formula;    /* NULL for a table */
    lookup table;     /* in rad/s */
    double low, high; /* the band */
    quantity density; /* what the table's header says */
    bool in_gravities;
    int derivative;
    const weighting *weighting; /* may be NULL */
};

msd_spectrum *spectrum_copy(const msd_spectrum *spectrum);

/* A spectrum with its values put in: a table, or level omega^power. */
typedef struct {
    const lookup *table;
    double level, power, low, high;
    int derivative;
    const weighting *weighting;
    bool in_gravities; /* it was given in g^2/Hz */
} density;

/* Its dimension must be that of the input squared, per Hz. */
msd_status density_init(density *d, const msd_spectrum *spectrum, const msd_model *model,
                        size_t input, msd_error *error);

/* That of the input itself, times any weighting's square: per Hz, at a frequency in rad/s within
 * the band. */
double density_at(const density *d, double omega);

/* A weighting is meant for an acceleration. */
void density_warn_of_weighting(const density *d, const msd_model *model, size_t output);

#endif
