#include "format/report/json.h"

#include <math.h>
#include <string.h>

typedef struct {
    FILE *stream;
    bool in_string;
    text number;
} json_writer;

/* Jansson spells every real with 17 digits. It passes each on whole, as it does each quote. */
static int write_token(const char *token, size_t length, void *data)
{
    json_writer *w = data;
    w->in_string ^= length == 1 && *token == '"';
    if (!w->in_string && length > 15 && strchr("-0123456789", *token) &&
        memchr(token, '.', length)) {
        text_truncate(&w->number, 0);
        text_add_bytes(&w->number, token, length);
        const double value = text_read_double(w->number.data);
        text_truncate(&w->number, 0);
        text_add_double(&w->number, value);
        text_add(&w->number, strpbrk(w->number.data, ".e") ? "" : ".0");
        token = w->number.data;
        length = w->number.length;
    }
    return fwrite(token, 1, length, w->stream) == length ? 0 : -1;
}

bool json_write(FILE *stream, const json_t *value, size_t flags)
{
    json_writer w = {.stream = stream};
    const bool written = json_dump_callback(value, write_token, &w, flags) == 0;
    text_clear(&w.number);
    return written;
}

json_t *json_number(double value)
{
    return isfinite(value) ? json_real(value + 0.0) : json_null();
}

json_t *json_numbers(const double *values, size_t count, size_t stride)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_number(values[i * stride]));
    return list;
}

json_t *json_from_text(text *t)
{
    json_t *string = json_stringn_nocheck(text_string(t), t->length);
    text_clear(t);
    return string;
}

json_t *json_formula(const math *m)
{
    if (!m)
        return json_null();
    text formula = {0};
    math_print(&formula, m, &DIALECT_MODEL);
    return json_from_text(&formula);
}

json_t *json_formulas(const math *const *entries, slong count)
{
    json_t *list = json_array();
    for (slong i = 0; i < count; i++)
        json_array_append_new(list, json_formula(entries[i]));
    return list;
}

json_t *json_matrix(const math *const *entries, slong rows, slong columns)
{
    json_t *list = json_array();
    for (slong i = 0; i < rows; i++)
        json_array_append_new(list, json_formulas(entries + i * columns, columns));
    return list;
}
