/* The dimensions of a whole model. */
#ifndef MSD_MODEL_DIMENSIONS_H
#define MSD_MODEL_DIMENSIONS_H

#include "model/unit_inference.h"

/* Checks every statement. If `faults` is not NULL, it counts those that fail, and goes on. */
msd_status dimensions_follow(slong *faults, inference *in, const settings *set);

/* weights.c: reads each g and lb as a mass or as a weight, whichever fits the model. */
void dimensions_choose_readings(definition *d, const settings *set);

#endif
