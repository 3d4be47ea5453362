/* The strongest frequencies in unevenly timed samples, by resampling and an FFT. */
#include "base/number.h"
#include "numeric/fft.h"
#include "study/fit/fit.h"

#include <math.h>

/* The power at bin k, of frequency 2 pi k/(2 span), for k below `size`. */
static double *power_spectrum(const double *times, const double *values, slong count, slong size)
{
    const double span = times[count - 1];
    double mean = 0, *power = NEW(double, size);
    for (slong i = 0, k = 0; k < size; k++) {
        double t = span * (double)k / (double)size;
        while (i + 2 < count && times[i + 1] <= t)
            i++;
        double share = times[i + 1] > times[i] ? (t - times[i]) / (times[i + 1] - times[i]) : 0;
        power[k] = values[i] + share * (values[i + 1] - values[i]);
        mean += power[k] / (double)size;
    }
    AUTO_FREE double complex *transform = NEW(double complex, 2 * size);
    for (slong k = 0; k < size; k++)
        transform[k] = power[k] - mean;
    fft(transform, 2 * (size_t)size);
    /* Weighted by frequency, so that a slow drift or a step does not hide a resonance. */
    for (slong k = 0; k < size; k++)
        power[k] = (double)k * pow(cabs(transform[k]), 2);
    return power;
}

slong spectrum_peaks(double *omega, slong most, const double *times, const double *values,
                     slong count)
{
    enum { MOST_POINTS = 1 << 17 };
    slong size = 16, found = 0;
    while (size < FLINT_MIN(count, MOST_POINTS))
        size *= 2;
    AUTO_FREE double *power = power_spectrum(times, values, count, size);
    while (found < most) {
        slong top = 0;
        for (slong k = 1; k < size; k++)
            top = power[k] > power[top] ? k : top;
        if (!(power[top] > 0))
            break;
        omega[found++] = PI * (double)top / times[count - 1];
        /* The next peak must be a different one, not this one's skirt. */
        for (slong k = FLINT_MAX(top - top / 4 - 2, 0); k < FLINT_MIN(top + top / 4 + 3, size); k++)
            power[k] = 0;
    }
    return found;
}
