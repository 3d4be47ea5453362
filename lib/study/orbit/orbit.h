#ifndef MSD_STUDY_ORBIT_ORBIT_H
#define MSD_STUDY_ORBIT_ORBIT_H

#include "system/system.h"

#include <msd/orbit.h>

typedef struct {
    msd_orbit *orbits; /* for each output in turn, `count` of them */
    bool *starts;      /* which do not follow the one before */
    slong count;
} orbit_list;

struct msd_orbits {
    msd_system *system;
    size_t input;
    double amplitude;
    orbit_list curve, chosen;
    bool has_chosen;
};

static inline const msd_orbit *orbits_of(const orbit_list *list, size_t output)
{
    return list->orbits + (slong)output * list->count;
}

#endif
