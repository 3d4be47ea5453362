#ifndef ANALYSIS_FREQUENCY_FREQUENCY_H
#define ANALYSIS_FREQUENCY_FREQUENCY_H

#include "analysis/frequency/delayed.h"
#include "analysis/frequency/direct.h"
#include "analysis/stability/poles.h"

#include <msd/frequency.h>

typedef struct {
    msd_margin *items;
    slong count;
} margin_list;

/* A root in plain numbers, for the turn that it gives the phase. */
typedef struct {
    long double im;
    double re;
    slong multiplicity;
} turning;

typedef struct {
    turning *items;
    slong count;
} turning_list;

struct msd_frequency {
    msd_transfer *transfer;
    fmpz_poly_t num, den;
    root_set poles, zeros;
    turning_list pole_turns, zero_turns;
    msd_gains gains;
    double *grid;
    slong grid_count;
    bool has_margins;
    margin_list margins[2];
    msd_verdict closed_loop;
    delayed_response *delayed; /* if not NULL, the polynomials and roots are at most the gain's */
    direct_response *direct;   /* if not NULL, there are no polynomials or roots */
};

double dc_gain(const fmpz_poly_t num, const fmpz_poly_t den);

/* These solve for their part of a frequency response whose roots are known: crossover.c. */
msd_status frequency_solve_gains(msd_frequency *f, msd_error *error);
msd_status frequency_solve_margins(msd_frequency *f, msd_error *error);

/* crossover.c: feedback cannot move a pole that the transfer function `loop` does not show. This
 * makes a closed loop's verdict no better than that of such poles. */
msd_status count_hidden_poles(msd_verdict *verdict, const msd_transfer *loop, msd_error *error);

/* delayed.c: all of that, for the transfer function that `f` names, of a system with delays. */
msd_status frequency_solve_delayed(msd_frequency *f, msd_error *error);

/* Of its poles; for a large model, of the system's. */
msd_verdict frequency_verdict(const msd_frequency *f);

#endif
