/* How the columns of a sweep are spread, and how many of its designs pass. */
#ifndef MSD_DISTRIBUTION_H
#define MSD_DISTRIBUTION_H

#include <msd/table.h>

/* Over the cells that are not empty. `std` is the sample's, and percentiles are interpolated. */
typedef struct {
    const char *name;
    double mean, std, min, max, p5, p95;
    size_t count;
} msd_spread;

/* The share that pass, and Wilson's interval for it at 95%. */
typedef struct {
    double value, low, high;
} msd_yield;

MSD_API void msd_yield_find(msd_yield *yield, size_t passed, size_t count);

typedef struct msd_distribution msd_distribution;

/* Reads the rest of the table. Verdicts are left out. */
MSD_API msd_status msd_distribution_new(msd_distribution **distribution, msd_table *table,
                                        msd_error *error);
MSD_API void msd_distribution_free(msd_distribution *distribution);

/* NULL past the last. */
MSD_API const msd_spread *msd_distribution_spread(const msd_distribution *distribution,
                                                  size_t index);

/* NULL if the sweep has no constraint. */
MSD_API const msd_yield *msd_distribution_yield(const msd_distribution *distribution);

#endif
