/* A road of ISO 8608 in time. */
#ifndef MSD_SIGNAL_ROAD_H
#define MSD_SIGNAL_ROAD_H

#include "log/lookup.h"
#include "signal/drive.h"

/* Its heights, to be joined by straight lines. They start at zero, and each input has its own. */
msd_status road_profile(lookup *profile, const char *road, road_settings asked,
                        const msd_model *model, size_t input, msd_error *error);

#endif
