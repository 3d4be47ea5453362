/* A sum of sines with random phases, after Shinozuka and Deodatis (1991). Each has the whole
 * variance of its own slice of the band, so a period has the spectrum's RMS exactly. */
#include "signal/road.h"

#include "base/number.h"
#include "numeric/fft.h"
#include "signal/spectrum.h"

#include <math.h>

enum { POINTS_PER_CYCLE = 20, LEAST_CYCLES = 64 }; /* of the highest frequency, and the lowest */

static void fill_lines(double complex *lines, size_t size, double step, const density *d,
                       uint64_t random)
{
    const double spacing = 2 * PI / ((double)size * step);
    for (size_t k = (size_t)round(d->low / spacing); ((double)k - 0.5) * spacing < d->high; k++) {
        const double omega = (double)k * spacing, low = fmax(omega - spacing / 2, d->low),
                     high = fmin(omega + spacing / 2, d->high);
        const double variance = fmax(d->level * (1 / low - 1 / high) / (2 * PI), 0);
        /* Straight lines between the points scale a sine by sinc^2. */
        const double half = omega * step / 2, drawn = pow(sin(half) / half, 2);
        lines[k] = sqrt(2 * variance) / drawn * cexp(2 * PI * I * random_uniform(&random));
    }
}

/* The first point from `from` on at which the profile has just changed sign. */
static size_t next_crossing(const double complex *heights, size_t size, size_t from)
{
    size_t k = from;
    while (k < from + size && creal(heights[k % size]) * creal(heights[(k + size - 1) % size]) > 0)
        k++;
    return k;
}

msd_status road_profile(lookup *profile, const char *road, road_settings asked,
                        const msd_model *model, size_t input, msd_error *error)
{
    const msd_spectrum spectrum = {(char *)road, .low = asked.low, .high = asked.high};
    density d;
    if (asked.high == 0)
        return FAIL(error, MSD_INVALID, "a road in time needs " HINT_BAND("a band of frequencies"));
    TRY(density_init(&d, &spectrum, model, input, error));
    const double step = 2 * PI / (POINTS_PER_CYCLE * d.high), usual = LEAST_CYCLES * 2 * PI / d.low;
    const double points = fmax(usual, asked.until) / step;
    if (points > LIMIT_ROAD_POINTS)
        return FAIL(
            error, MSD_LIMIT,
            "the road is past the limit of %d points; narrow its band, or end the run sooner",
            LIMIT_ROAD_POINTS);
    size_t size = 2;
    while ((double)size < points)
        size *= 2;
    TRY(memory_reserve(40 * (double)size, "the road", error));
    AUTO_FREE double complex *heights = NEW(double complex, size);
    uint64_t random = asked.seed;
    for (size_t k = 0; k < input; k++)
        random_next(&random);
    fill_lines(heights, size, step, &d, random_next(&random));
    fft(heights, size);
    /* It starts and ends where it crosses zero, so that the car meets no kerb. */
    const size_t first = next_crossing(heights, size, 0),
                 last = next_crossing(
                     heights, size,
                     first + 1 + (size_t)((isnan(asked.until) ? usual : asked.until) / step));
    profile->count = (slong)(last - first) + 2;
    profile->x = NEW(double, profile->count);
    profile->y = NEW(double, profile->count);
    for (slong i = 1; i < profile->count; i++) {
        profile->x[i] = (double)i * step;
        profile->y[i] = i + 1 < profile->count ? creal(heights[(first + (size_t)i - 1) % size]) : 0;
    }
    return MSD_OK;
}
