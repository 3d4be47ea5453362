/* The frequency weightings of ISO 2631-1:1997, annex A, for whole-body vibration. */
#ifndef MSD_SIGNAL_WEIGHTING_H
#define MSD_SIGNAL_WEIGHTING_H

/* In Hz. Each has the band limits, a transition from acceleration to velocity, and any step up. */
typedef struct {
    const char *name;
    double transition, step_from, step_to;
} weighting;

/* In any case; NULL if there is none. */
const weighting *weighting_find(const char *name);

/* The square of its gain. */
double weighting_power(const weighting *w, double omega);

#endif
