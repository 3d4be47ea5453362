#include "numeric/fft.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>

void fft(double complex *x, size_t size)
{
    AUTO_FREE double complex *turns = NEW(double complex, size / 2);
    for (size_t k = 0; k < size / 2; k++)
        turns[k] = cexp(-2 * PI * I * (double)k / (double)size);
    for (size_t i = 1, reversed = 0; i < size; i++) {
        size_t bit = size / 2;
        for (; reversed & bit; bit /= 2)
            reversed ^= bit;
        reversed |= bit;
        const double complex kept = x[i];
        if (i < reversed) {
            x[i] = x[reversed];
            x[reversed] = kept;
        }
    }
    for (size_t half = 1; half < size; half *= 2)
        for (size_t start = 0, stride = size / half / 2; start < size; start += 2 * half)
            for (size_t k = 0; k < half; k++) {
                const double complex odd = x[start + half + k] * turns[k * stride];
                x[start + half + k] = x[start + k] - odd;
                x[start + k] += odd;
            }
}
