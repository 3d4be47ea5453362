#ifndef MSD_STUDY_MODAL_MODAL_TEST_H
#define MSD_STUDY_MODAL_MODAL_TEST_H

#include "study/modal/vector_fit.h"

#include <msd/modal_test.h>

struct msd_modal_test {
    char **nodes; /* one for each response */
    response_data data;
    double top; /* the frequency that the data's are shares of */
    pole_fit fit;
    msd_tested_mode *modes;
    double *shapes;
    slong mode_count,
        held_count;  /* those given, and all that the band holds as far as was looked */
    double residual; /* its RMS, as a share of the data's */
};

#endif
