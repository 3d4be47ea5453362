#ifndef MSD_STUDY_SIMULATION_EVENTS_H
#define MSD_STUDY_SIMULATION_EVENTS_H

#include "system/system.h"

#include <msd/simulation.h>

struct msd_events {
    msd_system *system;
    char **names; /* of the contacts */
    msd_event *items;
    slong count;
    double until;
    bool overflowed;
};

#endif
