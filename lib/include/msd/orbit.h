/* The periodic motion of a smooth system under the drive A sin(omega t), followed in frequency
 * through its folds. Branches that do not join the main one, and motions of a longer period than
 * the drive's, are not found. */
#ifndef MSD_ORBIT_H
#define MSD_ORBIT_H

#include <msd/system.h>

typedef struct {
    double omega;
    double amplitude; /* half of peak to peak */
    bool stable;
    bool fold; /* the curve turns back here, so that a sweep in frequency jumps */
} msd_orbit;

typedef struct msd_orbits msd_orbits;

/* For a numeric system with no friction, rigid stop, step, delay, sample or load in t. It lists the
 * orbits from `from` to `to` in the order followed; either may be NaN, to suit the system. */
MSD_API msd_status msd_orbits_new(msd_orbits **orbits, const msd_system *system, size_t input,
                                  double amplitude, double from, double to, msd_error *error);

/* The same, but listing each orbit at these frequencies, by rising frequency and then amplitude. */
MSD_API msd_status msd_orbits_new_at(msd_orbits **orbits, const msd_system *system, size_t input,
                                     double amplitude, const double *omega, size_t count,
                                     msd_error *error);
MSD_API void msd_orbits_free(msd_orbits *orbits);

MSD_API size_t msd_orbits_count(const msd_orbits *orbits);
MSD_API const msd_orbit *msd_orbits_get(const msd_orbits *orbits, size_t output, size_t index);

#endif
