/* Frequencies to sample at, within a range. */
#include "analysis/frequency/frequency.h"
#include "base/number.h"

#include <math.h>

/* A delay's phase falls without end, and would flatten all else on its axis. So the range stops
 * after one turn of it, or beyond whatever else there is to see. */
static double highest_of_interest(const msd_frequency *f)
{
    const delayed_response *r = f->delayed;
    const double top = f->grid[f->grid_count - 1];
    if (!r || r->delay == 0)
        return top;
    const margin_list *gain = &f->margins[MSD_GAIN_MARGIN], *phase = &f->margins[MSD_PHASE_MARGIN];
    msd_margin least = {0, INFINITY};
    FOR_EACH (const msd_margin, m, gain->items, gain->count)
        least = m->margin < least.margin * (1 - 1e-12) ? *m : least;
    double last = fmax(quasi_radius(&r->num), quasi_radius(&r->den));
    last = fmax(last, fmax(least.omega, phase->count ? phase->items[phase->count - 1].omega : 0));
    last = fmax(last, fmax(f->gains.bandwidth, f->gains.peak_omega));
    return fmin(top, fmax(2 * last, 2 * PI / fabs(r->delay)));
}

void msd_frequency_choose_range(double *from, double *to, const msd_frequency *frequency)
{
    const double low = isnan(*from) ? frequency->grid[0] : *from;
    if (isnan(*to))
        *to = fmax(highest_of_interest(frequency), 10 * low);
    if (isnan(*from))
        *from = fmin(low, *to / 10);
}

size_t msd_frequency_grid_between(double *omega, const msd_frequency *frequency, double from,
                                  double to)
{
    size_t count = 0;
    omega[count++] = from;
    FOR_EACH (const double, w, frequency->grid, frequency->grid_count)
        if (*w > from && *w < to)
            omega[count++] = *w;
    omega[count++] = to;
    return count;
}

void msd_frequency_space_evenly(double *omega, size_t count, double from, double to)
{
    for (size_t i = 0; i < count; i++)
        omega[i] = i == 0           ? from
                   : i + 1 == count ? to
                                    : pow(10, log10(from) + (log10(to) - log10(from)) * (double)i /
                                                                (double)(count - 1));
}
