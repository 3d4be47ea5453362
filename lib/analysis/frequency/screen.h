/* Narrows down where the peak and the bandwidth can be, from the poles and zeros alone. At a high
 * order that is far quicker than finding every root of their polynomials. */
#ifndef ANALYSIS_FREQUENCY_SCREEN_H
#define ANALYSIS_FREQUENCY_SCREEN_H

#include "analysis/frequency/frequency.h"

/* Values of omega^2, between which lies exactly one point of the kind that was sought. */
typedef struct {
    double low, high;
} bracket;

typedef struct {
    bracket *items;
    slong count;
} bracket_list;

typedef enum { SEEK_PEAK, SEEK_BANDWIDTH } sought;

/* Every turning point that may be the highest, or the first crossing of half power. False if its
 * bounds cannot decide. The caller frees the items. */
bool frequency_screen(bracket_list *found, const msd_frequency *f, sought what);

#endif
