/* A growing string. Numbers are written the same way in every locale. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/flint.h"

#include <stdarg.h>

#ifdef __GNUC__
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#else
#define PRINTF_LIKE(string, first)
#endif

/* Start from {0}. */
typedef struct {
    char *data;
    size_t length, capacity;
} text;

void text_clear(text *t);
void text_truncate(text *t, size_t length);
const char *text_string(const text *t);

/* Hands the string to the caller and leaves `t` empty. */
char *text_release(text *t);

/* Makes room for `more` bytes and a terminator, and returns where they go. */
char *text_reserve(text *t, size_t more);

void text_add(text *t, const char *string);
void text_add_bytes(text *t, const char *bytes, size_t length);
void text_repeat(text *t, char c, slong count);
void text_add_fmpz(text *t, const fmpz_t value);
void text_printf(text *t, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(text *t, const char *format, va_list arguments);

/* strtod as in the C locale. */
double text_read_double(const char *string);

/* The fewest of 15, 16 or 17 digits that read back as `value`. */
void text_add_double(text *t, double value);

/* Terminal columns taken by UTF-8 text. */
slong text_width(const char *bytes, size_t length);

#endif
