#ifndef MSD_SIGNAL_SPECTRUM_H
#define MSD_SIGNAL_SPECTRUM_H

#include "log/lookup.h"

#include <msd/spectrum.h>

struct msd_spectrum {
    char *formula;    /* NULL for a table */
    lookup table;     /* in rad/s */
    double low, high; /* the band */
};

msd_spectrum *spectrum_copy(const msd_spectrum *spectrum);

/* A spectrum with its values put in: a table, or level omega^power. */
typedef struct {
    const lookup *table;
    double level, power, low, high;
} density;

msd_status density_init(density *d, const msd_spectrum *spectrum, const msd_model *model,
                        msd_error *error);

/* Per Hz, at a frequency in rad/s within the band. */
double density_at(const density *d, double omega);

#endif
