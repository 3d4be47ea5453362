#ifndef ANALYSIS_FREQUENCY_FREQUENCY_H
#define ANALYSIS_FREQUENCY_FREQUENCY_H

#include "analysis/frequency/direct.h"
#include "analysis/stability/poles.h"

#include <msd/frequency.h>

typedef struct {
    msd_margin *items;
    slong count;
} margin_list;

struct msd_frequency {
    msd_transfer *transfer;
    fmpz_poly_t num, den;
    root_set poles, zeros;
    msd_gains gains;
    double *grid;
    slong grid_count;
    bool has_margins;
    margin_list margins[2];
    msd_verdict closed_loop;
    direct_response *direct; /* if not NULL, there are no polynomials or roots */
};

double dc_gain(const fmpz_poly_t num, const fmpz_poly_t den);

/* These solve for their part of a frequency response whose roots are known: crossover.c. */
msd_status frequency_solve_gains(msd_frequency *f, msd_error *error);
msd_status frequency_solve_margins(msd_frequency *f, msd_error *error);

#endif
