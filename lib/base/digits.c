/* Products of whole words scale a double to 15 digits and a fraction. Only a value of an unusual
 * size is left to printf. */
#include "base/digits.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { DIGITS = 15, MOST_FIVES = 27, ROOM = 32 };

#define FOUR_POWERS(first) \
    UWORD(1) * (first), UWORD(5) * (first), UWORD(25) * (first), UWORD(125) * (first)
static const ulong POWERS_OF_FIVE[MOST_FIVES + 1] = {FOUR_POWERS(1),
                                                     FOUR_POWERS(625),
                                                     FOUR_POWERS(390625),
                                                     FOUR_POWERS(244140625),
                                                     FOUR_POWERS(152587890625),
                                                     FOUR_POWERS(95367431640625),
                                                     FOUR_POWERS(59604644775390625)};

/* The whole number nearest to bits 2^twos 10^tens. */
static inline ulong scale_by_ten(ulong bits, int twos, int tens)
{
    for (int step; (step = FLINT_MIN(tens, MOST_FIVES)) > 0; tens -= step) {
        const int length = (step * 2378 >> 10) + 1; /* of 5^step, in bits */
        ulong high, low;
        umul_ppmm(high, low, bits, POWERS_OF_FIVE[step] << (FLINT_BITS - length));
        (void)low;
        bits = high;
        twos += length + step;
    }
    return ((bits >> (-twos - 1)) + 1) / 2;
}

/* size = digits 10^(exponent - 14), or 0 is returned. */
static inline ulong round_to_digits(int *exponent, double size)
{
    if (!(size >= 1e-39 && size < 1e14))
        return 0;
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    const int twos = (int)(bits >> 52) - 1023;
    /* twos log10(2), rounded down, is the exponent or one less. */
    for (*exponent = ((twos * 78913 + (64 << 18)) >> 18) - 64;; ++*exponent) {
        const ulong digits =
            scale_by_ten(bits << 11 | UWORD(1) << 63, twos - 63, DIGITS - 1 - *exponent);
        if (digits < 1000000000000000)
            return digits;
    }
}

static inline void write_two(char *out, uint32_t value)
{
#define DECADE(tens) \
    tens "0" tens "1" tens "2" tens "3" tens "4" tens "5" tens "6" tens "7" tens "8" tens "9"
    static const char pairs[] = DECADE("0") DECADE("1") DECADE("2") DECADE("3") DECADE("4")
        DECADE("5") DECADE("6") DECADE("7") DECADE("8") DECADE("9");
    memcpy(out, pairs + 2 * (size_t)value, 2);
}

static inline void write_eight(char *out, uint32_t value)
{
    const uint32_t high = value / 10000, low = value % 10000;
    write_two(out, high / 100);
    write_two(out + 2, high % 100);
    write_two(out + 4, low / 100);
    write_two(out + 6, low % 100);
}

void text_add_15_digits(text *t, double value, char after)
{
    int exponent = 0;
    const ulong digits = round_to_digits(&exponent, fabs(value));
    if (!digits) {
        text_printf(t, "%.15g%c", value, after);
        return;
    }
    char *out = t->length + ROOM < t->capacity ? t->data + t->length : text_reserve(t, ROOM);
    *out = '-';
    out += value < 0;

    /* The digits are written one place too far right, and those before the point move back. */
    const bool scientific = exponent < -4;
    const int zeros = scientific || exponent >= 0 ? 0 : -exponent;
    memset(out, '0', 4);
    write_eight(out + zeros, (uint32_t)(digits / 100000000));
    write_eight(out + zeros + 8, (uint32_t)(digits % 100000000));
    char moved = '.';
    for (int k = FLINT_MAX(exponent, 0) + 1; k >= 0; k--) {
        const char here = out[k];
        out[k] = moved;
        moved = here;
    }
    out += zeros + DIGITS + 1;
    while (out[-1] == '0')
        out--;
    out -= out[-1] == '.';
    if (scientific) {
        *out++ = 'e';
        *out++ = '-';
        write_two(out, (uint32_t)-exponent);
        out += 2;
    }
    *out++ = after;
    *out = '\0';
    t->length = (size_t)(out - t->data);
}
