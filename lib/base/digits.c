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

/* The eight decimal digits of a value, one in each byte with the first lowest. Each step divides
 * all lanes of the word at once, by multiplying with a reciprocal. */
static inline uint64_t spread_digits(uint32_t value)
{
    const uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    const uint64_t hundreds = fours * 10486 >> 20 & 0x0000007f0000007f;
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = twos * 103 >> 10 & 0x000f000f000f000f;
    return tens | (twos - 10 * tens) << 8;
}

static inline void write_digits(char *out, uint64_t digits)
{
    digits |= 0x3030303030303030;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    digits = __builtin_bswap64(digits);
#endif
    memcpy(out, &digits, sizeof digits);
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

    const uint64_t front = spread_digits((uint32_t)(digits / 10000000)),
                   back = spread_digits((uint32_t)(digits % 10000000 * 10));
    const int shown = back ? 16 - __builtin_clzll(back) / 8 : 8 - __builtin_clzll(front) / 8;
    const bool scientific = exponent < -4;
    const int whole = scientific ? 1 : FLINT_MAX(exponent + 1, 0); /* digits before the point */
    if (whole == 0) {
        memset(out, '0', 8);
        out[1] = '.';
        out += 1 - exponent;
    }
    write_digits(out, front);
    write_digits(out + 8, back);
    if (whole > 0 && whole < shown) {
        out[whole] = '.';
        write_digits(out + whole + 1, whole < 8 ? front >> 8 * whole : back >> 8 * (whole - 8));
        if (whole < 8)
            write_digits(out + 9, back);
        out++;
    }
    out += FLINT_MAX(shown, whole);
    if (scientific) {
        *out++ = 'e';
        *out++ = '-';
        *out++ = (char)('0' + -exponent / 10);
        *out++ = (char)('0' + -exponent % 10);
    }
    *out++ = after;
    *out = '\0';
    t->length = (size_t)(out - t->data);
}
