#include "signal/weighting.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>
#include <strings.h>

#define HIGH_PASS 0.4
#define LOW_PASS 100.0
#define TRANSITION_Q 0.63
#define STEP_Q 0.91

const weighting *weighting_find(const char *name)
{
    static const weighting all[] = {{"Wk", 12.5, 2.37, 3.35}, {"Wd", 2, 1, 1}};
    FOR_EACH (const weighting, w, all, COUNT_OF(all))
        if (!strcasecmp(name, w->name))
            return w;
    return NULL;
}

/* |1 + s/(Q w) + (s/w)^2|^2, for the ratio of the frequency to w. */
static double section_power(double ratio, double q)
{
    return pow(1 - ratio * ratio, 2) + pow(ratio / q, 2);
}

double weighting_power(const weighting *w, double omega)
{
    const double f = omega / (2 * PI);
    const double band = 1 / ((1 + pow(HIGH_PASS / f, 4)) * (1 + pow(f / LOW_PASS, 4)));
    if (band == 0)
        return 0;
    return band * (1 + pow(f / w->transition, 2)) / section_power(f / w->transition, TRANSITION_Q) *
           section_power(f / w->step_from, STEP_Q) / section_power(f / w->step_to, STEP_Q) *
           pow(w->step_from / w->step_to, 4);
}
