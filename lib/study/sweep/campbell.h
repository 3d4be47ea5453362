#ifndef MSD_STUDY_SWEEP_CAMPBELL_H
#define MSD_STUDY_SWEEP_CAMPBELL_H

#include "study/sweep/sweep.h"

/* The upper pole of each pair at one speed, by rising modulus. */
typedef struct {
    double speed;
    double complex pairs[MOST_PAIRS];
    slong count;
} station;

struct msd_campbell {
    msd_sweep *sweep;
    double *orders;
    slong order_count;
    double radians; /* per unit of the parameter, which may count cycles */
    station *stations;
    slong station_count, mode_count;
    msd_critical_speed *crossings;
    slong crossing_count;
    bool exact;
};

/* A new array with a row of `mode_count` for each station, in which each column follows one mode
 * through any crossing. It is NaN where that mode does not oscillate. */
double complex *campbell_follow_modes(const msd_campbell *c);

#endif
