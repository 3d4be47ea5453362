#include "format/report/report.h"

#include "base/digits.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/number.h"
#include "format/document/html.h"
#include "format/report/export.h"

#include <math.h>

static const char *const FORMAT_NAMES[] = {"text",   "json", "csv", "latex", "octave",
                                           "python", "html", "c",   "msd"};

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
    *report = (msd_report){format, .root = json_object(), .exact = true, .tells_rounding = true,
                           .spellings = json_object()};
    json_object_set_new(report->root, "exact", json_true());
    return report;
}

void msd_report_free(msd_report *report)
{
    if (!report)
        return;
    text_clear(&report->body);
    text_clear(&report->prologue);
    text_clear(&report->title);
    json_decref(report->root);
    json_decref(report->spellings);
    memory_free(report);
}

void msd_report_set_hertz(msd_report *report, bool hertz)
{
    report->frequencies = hertz ? IN_HERTZ : IN_RADIANS;
}

msd_status report_begin(msd_report *report, const char *what, unsigned also, bool exact,
                        msd_error *error)
{
    if ((size_t)report->format >= (size_t)COUNT_OF(FORMAT_NAMES))
        return FAIL(error, MSD_INVALID, "there is no format number %d", (int)report->format);
    if (!((also | 1 << MSD_TEXT | 1 << MSD_JSON) >> report->format & 1))
        return FAIL(error, MSD_INVALID, "there is no %s format for %s; use text or json",
                    FORMAT_NAMES[report->format], what);
    report->exact &= exact;
    /* A design has its exact gains under this key. */
    if (!json_is_object(json_object_get(report->root, "exact")))
        json_object_set_new(report->root, "exact", json_boolean(report->exact));
    return MSD_OK;
}

static void add_frame(text *before, text *after, const msd_report *report)
{
    if (report_is_code(report))
        code_frame(before, report);
    if (report->format == MSD_LATEX)
        latex_frame(before, after);
    if (report->format == MSD_HTML)
        html_frame(before, after, text_string(&report->title));
}

static const char *rounding_note(const msd_report *report)
{
    return !report->exact && report->tells_rounding &&
                   (report->format == MSD_TEXT || ALSO_LATEX >> report->format & 1)
               ? "\nAn irrational value was rounded, except where it is written out.\n"
               : "";
}

msd_status msd_report_write(const msd_report *report, FILE *stream, msd_error *error)
{
    AUTO(text) before = {0}, after = {0};
    if (report->format == MSD_JSON && !json_write(stream, report->root, JSON_INDENT(2)))
        return fail_io(error, "write the result", NULL);
    text_add(&after, report->format == MSD_JSON ? "\n" : rounding_note(report));
    add_frame(&before, &after, report);
    TRY(stream_drain(stream, &before, error));
    if (fwrite(text_string(&report->body), 1, report->body.length, stream) != report->body.length)
        return fail_io(error, "write the result", NULL);
    return stream_drain(stream, &after, error);
}

char *msd_report_string(const msd_report *report)
{
    text out = {0};
    AUTO(text) after = {0};
    if (report->format == MSD_JSON)
        return msd_report_fragment(report);
    add_frame(&out, &after, report);
    text_add(&out, text_string(&report->body));
    text_add(&out, rounding_note(report));
    text_add(&out, text_string(&after));
    return text_release(&out);
}

static int add_piece(const char *bytes, size_t length, void *out)
{
    text_add_bytes(out, bytes, length);
    return 0;
}

char *msd_report_fragment(const msd_report *report)
{
    text out = {0};
    if (report->format == MSD_JSON)
        json_dump_callback(report->root, add_piece, &out, JSON_COMPACT);
    else
        text_add(&out, text_string(&report->body));
    return text_release(&out);
}

void report_add(msd_report *report, document *d)
{
    if (d->count)
        d->blocks->after_gap = true;
    if (report->format == MSD_LATEX)
        document_write_latex(&report->body, d, report->spellings);
    else if (report->format == MSD_HTML)
        document_write_html(&report->body, d, report->spellings);
    else if (report->format == MSD_TEXT)
        document_write_text(&report->body, d);
    document_clear(d);
}

const math *report_transform(math_pool *p, const msd_report *report, const msd_system *system,
                             const char *name)
{
    return report->worked || ALSO_LATEX >> report->format & 1
               ? transform_of(p, system, name)
               : math_apply(p, math_name(p, "%s", name), math_name(p, "s"));
}

const char *inline_name(document *d, const char *name)
{
    return math_inline(&d->pool, math_name(&d->pool, "%s", name));
}

const char *inline_number(document *d, double value)
{
    return math_inline(&d->pool, math_decimal(&d->pool, value, 6));
}

const char *inline_frequency(document *d, const msd_report *report, double omega)
{
    const char *number = inline_number(d, frequency_in(report->frequencies, omega));
    return math_inline(
        &d->pool, math_words(&d->pool, "%s %s", number, frequency_unit_name(report->frequencies)));
}

const char *inline_label(document *d, const char *name, const char *unit_text)
{
    AUTO_FREE char *label = label_with_unit(name, unit_text);
    const char *kept = math_words(&d->pool, "%s", label)->text;
    return kept;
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

void csv_number(text *out, double value, char separator)
{
    if (isnan(value))
        text_printf(out, "%c", separator);
    else
        text_add_15_digits(out, value + 0.0, separator);
}

msd_status report_require_plain_symbols(const msd_report *report, const msd_system *system,
                                        msd_error *error)
{
    const atom_table *atoms = report_is_code(report) ? system->binding.atoms : NULL;
    for (slong i = 0; atoms && i < atoms->count; i++)
        if (!atoms->items[i].numeric)
            return FAIL(error, MSD_INVALID,
                        "generated code needs a name for %s; define a param for it",
                        atoms->ring->names[atoms->ring->count - MOST_ATOMS + i]);
    return MSD_OK;
}
