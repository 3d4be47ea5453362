/* Frequencies to sample at, within a range. */
#include "analysis/frequency/frequency.h"

#include <math.h>

void msd_frequency_choose_range(double *from, double *to, const msd_frequency *frequency)
{
    const double low = isnan(*from) ? frequency->grid[0] : *from;
    if (isnan(*to))
        *to = fmax(frequency->grid[frequency->grid_count - 1], 10 * low);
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
