#include "base/text.h"

#include "base/memory.h"

#include <utf8proc.h>

#define STB_SPRINTF_STATIC
#define STB_SPRINTF_NOUNALIGNED
#define STB_SPRINTF_IMPLEMENTATION
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#include <locale.h>
#include <stb/stb_sprintf.h>
#include <stdlib.h>
#pragma GCC diagnostic pop

void text_clear(text *t)
{
    memory_free(t->data);
    *t = (text){0};
}

void text_truncate(text *t, size_t length)
{
    t->length = length;
    if (t->data)
        t->data[length] = '\0';
}

const char *text_string(const text *t)
{
    return t->data ? t->data : "";
}

char *text_release(text *t)
{
    char *string = t->data ? t->data : string_copy("");
    *t = (text){0};
    return string;
}

char *text_reserve(text *t, size_t more)
{
    if (!t->data || t->length + more + 1 > t->capacity) {
        t->capacity = t->length + t->length / 2 + more + 64;
        t->data = flint_realloc(t->data, t->capacity);
    }
    return t->data + t->length;
}

void text_add_bytes(text *t, const char *bytes, size_t length)
{
    memcpy(text_reserve(t, length), bytes, length);
    text_truncate(t, t->length + length);
}

void text_add(text *t, const char *string)
{
    text_add_bytes(t, string, strlen(string));
}

void text_repeat(text *t, char c, slong count)
{
    size_t length = (size_t)FLINT_MAX(count, 0);
    memset(text_reserve(t, length), c, length);
    text_truncate(t, t->length + length);
}

void text_add_fmpz(text *t, const fmpz_t value)
{
    char *digits = text_reserve(t, fmpz_sizeinbase(value, 10) + 2);
    t->length += strlen(fmpz_get_str(digits, 10, value));
}

static char *accept_chunk(const char *chunk, void *target, int length)
{
    (void)chunk;
    text *t = target;
    t->length += (size_t)length;
    return text_reserve(t, STB_SPRINTF_MIN);
}

void text_vprintf(text *t, const char *format, va_list arguments)
{
    stbsp_vsprintfcb(accept_chunk, t, text_reserve(t, STB_SPRINTF_MIN), format, arguments);
    text_truncate(t, t->length);
}

void text_printf(text *t, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(t, format, arguments);
    va_end(arguments);
}

double text_read_double(const char *string)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t before = uselocale(plain);
    double value = strtod(string, NULL);
    uselocale(before);
    if (plain)
        freelocale(plain);
    return value;
}

void text_add_double(text *t, double value)
{
    size_t start = t->length;
    for (int digits = 15; digits <= 17; digits++) {
        text_truncate(t, start);
        text_printf(t, "%.*g", digits, value);
        if (text_read_double(t->data + start) == value)
            break;
    }
}

slong text_width(const char *bytes, size_t length)
{
    slong width = 0;
    for (size_t i = 0; i < length;) {
        utf8proc_int32_t code = (unsigned char)bytes[i];
        utf8proc_ssize_t size = 1;
        if (code >= 0x80)
            size = utf8proc_iterate((const utf8proc_uint8_t *)bytes + i,
                                    (utf8proc_ssize_t)(length - i), &code);
        width += size > 1 ? utf8proc_charwidth(code) : 1;
        i += size > 0 ? (size_t)size : 1;
    }
    return width;
}
