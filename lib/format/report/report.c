#include "format/report/report.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/number.h"
#include "format/export/code.h"

#include <math.h>

static const char *const FORMAT_NAMES[] = {"text", "json", "csv", "latex", "octave", "python"};

msd_status msd_format_find(msd_format *format, const char *name, msd_error *error)
{
    suggestion near = {.word = name};
    for (int i = 0; i < COUNT_OF(FORMAT_NAMES); i++) {
        suggestion_offer(&near, FORMAT_NAMES[i]);
        if (!strcmp(name, FORMAT_NAMES[i])) {
            *format = (msd_format)i;
            return MSD_OK;
        }
    }
    return FAIL(error, MSD_INVALID, "there is no format '%s'%s", name, suggestion_phrase(&near));
}

msd_report *msd_report_new(msd_format format)
{
    msd_report *report = NEW(msd_report, 1);
    *report = (msd_report){format, .root = json_object(), .exact = true};
    json_object_set_new(report->root, "exact", json_true());
    return report;
}

void msd_report_free(msd_report *report)
{
    if (!report)
        return;
    text_clear(&report->body);
    text_clear(&report->prologue);
    json_decref(report->root);
    memory_free(report);
}

msd_status report_begin(msd_report *report, const char *what, unsigned also, bool exact,
                        msd_error *error)
{
    if ((size_t)report->format > MSD_PYTHON)
        return FAIL(error, MSD_INVALID, "there is no format number %d", (int)report->format);
    if (report->format > MSD_JSON && !(also >> report->format & 1))
        return FAIL(error, MSD_INVALID, "there is no %s format for %s; use text or json",
                    FORMAT_NAMES[report->format], what);
    report->exact &= exact;
    json_object_set_new(report->root, "exact", json_boolean(report->exact));
    return MSD_OK;
}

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
        const double value = number_read(w->number.data);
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

msd_status msd_report_write(const msd_report *report, FILE *stream, msd_error *error)
{
    text before = {0}, after = {0};
    if (report->format == MSD_JSON) {
        if (!json_write(stream, report->root, JSON_INDENT(2)))
            return fail_io(error, "write the result", NULL);
        text_add(&after, "\n");
    } else if (report->format > MSD_CSV) {
        code_frame(&before, &after, report);
    } else if (report->format == MSD_TEXT && !report->exact) {
        text_add(
            &after,
            "\nAn irrational value was rounded to 45 digits; this describes the rounded model.\n");
    }
    text body = report->body;
    msd_status status = stream_drain(stream, &before, error);
    if (!status && fwrite(text_string(&body), 1, body.length, stream) != body.length)
        status = fail_io(error, "write the result", NULL);
    if (!status)
        status = stream_drain(stream, &after, error);
    text_clear(&before);
    text_clear(&after);
    return status;
}

text *report_paragraph(msd_report *report)
{
    if (report->body.length)
        text_add(&report->body, "\n");
    return &report->body;
}

json_t *report_list(msd_report *report, const char *key)
{
    if (!json_object_get(report->root, key))
        json_object_set_new(report->root, key, json_array());
    return json_object_get(report->root, key);
}

json_t *report_pair(msd_report *report, const char *key, const char *input, const char *output)
{
    json_t *item = json_pack("{s:s?, s:s}", "input", input, "output", output);
    json_array_append_new(report_list(report, key), item);
    return item;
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

void csv_number(text *out, double value, char separator)
{
    if (isnan(value))
        text_add_bytes(out, &separator, 1);
    else
        text_printf(out, "%.15g%c", value + 0.0, separator);
}
