#include "study/measure/measure_set.h"

static double squared_modulus(double complex z)
{
    return creal(z) * creal(z) + cimag(z) * cimag(z);
}

void design_add_pair(design *d, double re, double im)
{
    slong at = d->pair_count;
    d->pair_count += at < MOST_PAIRS;
    for (; at > 0 && squared_modulus(d->pairs[at - 1]) > re * re + im * im; at--)
        if (at < MOST_PAIRS)
            d->pairs[at] = d->pairs[at - 1];
    if (at < MOST_PAIRS)
        d->pairs[at] = CMPLX(re, im);
}

void design_take_pairs(design *d, const measure_set *g)
{
    d->has_pairs = true;
    for (slong k = 0; k < g->probe_count; k++) {
        const slong pair = g->probes[k].pair;
        if (!pair)
            continue;
        const double complex pole = pair <= d->pair_count ? d->pairs[pair - 1] : NAN;
        const double size = cabs(pole);
        d->probes[k] = g->probes[k].m->offset == offsetof(measured, frequency)
                           ? size
                           : (0 - creal(pole)) / size;
        d->done[k] = true;
    }
}

void design_add_pole(design *d, double re, double im, size_t multiplicity)
{
    for (size_t k = 0; k < multiplicity && im > 0 && !d->has_pairs; k++)
        design_add_pair(d, re, im);
    measured_add_pole(&d->of_poles, re, im);
    if (d->pole_count < TRACED_POLES) {
        d->poles[2 * d->pole_count] = re;
        d->poles[2 * d->pole_count++ + 1] = im;
    }
}

static bool belongs(const probe *p, const probe_group *group, measure_source from)
{
    return p->m->source == from &&
           (!group || from == FROM_POLES || is_of_loop(from) || p->output == group->output);
}

void design_take(design *d, const measure_set *g, const probe_group *group, measure_source from,
                 const measured *values)
{
    for (slong k = 0; k < g->probe_count; k++)
        if (belongs(&g->probes[k], group, from)) {
            d->probes[k] = measure_value(g->probes[k].m, values);
            d->done[k] = true;
        }
    if (from == FROM_POLES)
        design_take_pairs(d, g);
}

bool design_lacks(const design *d, const measure_set *g, const probe_group *group,
                  measure_source from)
{
    bool lacks = false;
    for (slong k = 0; k < g->probe_count; k++)
        lacks |= !d->done[k] && belongs(&g->probes[k], group, from);
    return lacks;
}
