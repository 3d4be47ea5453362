#include "study/measure/measure.h"

#include <stddef.h>

#define STEP(name) #name, FROM_STEP, offsetof(measured, step.name)
#define MOTION(name) #name, FROM_MOTION, offsetof(measured, motion.name)

static const measure MEASURES[] = {
    {"verdict", FROM_POLES, offsetof(measured, verdict), NULL},
    {"max_real", FROM_POLES, offsetof(measured, max_real), "1/s"},
    {"min_zeta", FROM_POLES, offsetof(measured, min_zeta), NULL},
    {"dc_gain", FROM_DC_GAIN, offsetof(measured, dc_gain), NULL},
    {"peak_gain", FROM_FREQUENCY, offsetof(measured, peak_gain), NULL},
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

msd_status measure_find(const measure **found, const char *name, msd_error *error)
{
    suggestion near = {.word = name};
    for (const measure *m = MEASURES; m < MEASURES + COUNT_OF(MEASURES); m++) {
        if (m->source == FROM_MOTION)
            continue;
        suggestion_offer(&near, m->name);
        if (!strcmp(name, m->name)) {
            *found = m;
            return MSD_OK;
        }
    }
    return FAIL(error, MSD_INVALID, "there is no measure '%s'%s", name,
                near.best
                    ? suggestion_phrase(&near)
                    : "; use verdict, max_real, min_zeta, dc_gain, peak_gain, or a step metric "
                      "such as overshoot");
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
