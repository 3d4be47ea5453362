#ifndef ANALYSIS_RESPONSE_RESPONSE_H
#define ANALYSIS_RESPONSE_RESPONSE_H

#include "algebra/partial.h"
#include "signal/waveform.h"

#include <msd/response.h>

struct msd_response {
    owner_count owners;
    msd_system *system;
    size_t output;
    msd_start start;
    waveform *inputs; /* one for each of the system's */
    slong only_input; /* -1 if none or several are driven */
    char *caption;    /* what drives it, for people */
    bool exact;

    bool expanded;
    partial_fractions fractions;
    fmpq_t initial;
    msd_term *terms;
    slong term_count;
    msd_metrics metrics;
    double band; /* of those metrics, in percent; 0 until they are solved */
};

/* Appends y(t) to that many digits, or with 0 to as many as read back exactly. */
void response_print_formula(text *out, const msd_response *response, int digits, const char *times,
                            const char *power);

#endif
