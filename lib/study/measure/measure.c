#include "study/measure/measure.h"

#include <stddef.h>

#define STEP(name) #name, FROM_STEP, offsetof(measured, step.name)
#define MOTION(name) #name, FROM_MOTION, offsetof(measured, motion.name)

static const measure MEASURES[] = {
    {"verdict", FROM_POLES, offsetof(measured, verdict), NULL},
    {"max_real", FROM_POLES, offsetof(measured, max_real), "1/s"},
    {"min_zeta", FROM_POLES, offsetof(measured, min_zeta), NULL},
    {"frequency", FROM_POLES, offsetof(measured, frequency), "rad/s"},
    {"zeta", FROM_POLES, offsetof(measured, zeta), NULL},
    {"dc_gain", FROM_DC_GAIN, offsetof(measured, dc_gain), NULL},
    {"peak_gain", FROM_FREQUENCY, offsetof(measured, peak_gain), NULL},
    {"gain", FROM_GAIN, offsetof(measured, gain), NULL},
    {"random_rms", FROM_SPECTRUM, offsetof(measured, random_rms), NULL},
    {"bandwidth", FROM_BANDWIDTH, offsetof(measured, bandwidth), "rad/s"},
    {"phase_margin", FROM_MARGINS, offsetof(measured, phase_margin), "deg"},
    {"crossover", FROM_MARGINS, offsetof(measured, crossover), "rad/s"},
    {"gain_margin", FROM_MARGINS, offsetof(measured, gain_margin), ""},
    {"delay_margin", FROM_MARGINS, offsetof(measured, delay_margin), "s"},
    {"peak_sensitivity", FROM_SENSITIVITY, offsetof(measured, peak_sensitivity), ""},
    {STEP(initial), NULL},
    {STEP(final), NULL},
    {STEP(peak), NULL},
    {STEP(peak_time), "s"},
    {STEP(rise_time), "s"},
    {STEP(settling_time), "s"},
    {STEP(overshoot), "%"},
    {STEP(undershoot), "%"},
    {STEP(max), NULL},
    {STEP(max_time), "s"},
    {STEP(min), NULL},
    {STEP(min_time), "s"},
    {MOTION(min), NULL},
    {MOTION(max), NULL},
    {MOTION(peak), NULL},
    {MOTION(peak_time), "s"},
    {MOTION(mean), NULL},
    {MOTION(rms), NULL},
    {MOTION(final), NULL},
};

const measure *measure_next(const measure *m, measure_source wanted)
{
    for (m = m ? m + 1 : MEASURES; m < MEASURES + COUNT_OF(MEASURES); m++)
        if (m->source == wanted)
            return m;
    return NULL;
}

const measure *measure_find(const char *name, bool driven)
{
    const measure *found = NULL;
    for (const measure *m = MEASURES; m < MEASURES + COUNT_OF(MEASURES); m++)
        if (!strcmp(name, m->name) && (!found || driven))
            found = m;
    return found;
}

void measure_offer_names(suggestion *s)
{
    for (const measure *m = MEASURES; m < MEASURES + COUNT_OF(MEASURES); m++)
        suggestion_offer(s, m->name);
}

double measure_value(const measure *m, const measured *values)
{
    double value;
    memcpy(&value, (const char *)values + m->offset, sizeof value);
    return value;
}

void measured_reset(measured *values)
{
    const double none = NAN;
    for (slong k = 0; k < COUNT_OF(MEASURES); k++)
        memcpy((char *)values + MEASURES[k].offset, &none, sizeof none);
}

void measured_add_pole(measured *values, double re, double im)
{
    values->max_real = fmax(values->max_real, re);
    values->min_zeta = fmin(values->min_zeta, (0 - re) / hypot(re, im));
}
