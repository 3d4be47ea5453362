#include "study/measure/summary.h"

#include "format/report/report.h"
#include "study/measure/measure.h"

static void add_json(json_t *top, const msd_summary *s)
{
    json_t *columns = json_object();
    for (size_t k = 0; k < msd_summary_count(s); k++) {
        json_t *item = json_object();
        for (const measure *m = NULL; (m = measure_next(m, FROM_MOTION));)
            json_object_set_new(
                item, m->name, json_number(measure_value(m, &(measured){.motion = s->columns[k]})));
        json_object_set_new(columns, msd_summary_name(s, k), item);
    }
    json_object_set_new(top, "summary", columns);
}

static void add_csv(text *out, const msd_summary *s)
{
    text_add(out, "column");
    for (const measure *m = NULL; (m = measure_next(m, FROM_MOTION));)
        text_printf(out, ",%s", m->name);
    text_add(out, "\n");
    for (size_t k = 0; k < msd_summary_count(s); k++) {
        text_printf(out, "%s,", msd_summary_name(s, k));
        for (const measure *m = NULL; (m = measure_next(m, FROM_MOTION));)
            csv_number(out, measure_value(m, &(measured){.motion = s->columns[k]}),
                       measure_next(m, FROM_MOTION) ? ',' : '\n');
    }
}

/* Scripts pick the rows of text by name, so only a typeset row says that it is in seconds. */
static void describe(document *d, const msd_summary *s, bool typeset)
{
    const size_t across = s->names->in_gravities ? 2 : 4;
    document_heading(d, "From t = %g to %g s%s", s->from, s->until,
                     s->rings_down ? ", with the extremes and any limit after that" : "");
    for (size_t first = 0; first < msd_summary_count(s); first += across) {
        const size_t end = FLINT_MIN(first + across, msd_summary_count(s));
        document_paragraph(d, 2);
        document_table(d);
        document_column(d, "", -12, 0);
        for (size_t k = first; k < end; k++) {
            document_column(d, inline_label(d, msd_summary_name(s, k), s->names->columns[k].unit),
                            16, 0);
            if (column_in_gravities(s->names, (slong)k))
                document_column(d, inline_label(d, msd_summary_name(s, k), "g"), 12, 0);
        }
        for (const measure *m = NULL; (m = measure_next(m, FROM_MOTION));) {
            document_cell(
                d, math_words(&d->pool, typeset && m->unit ? "%s (%s)" : "%s", m->name, m->unit));
            for (size_t k = first; k < end; k++) {
                const double value = measure_value(m, &(measured){.motion = s->columns[k]});
                document_number(d, value);
                if (column_in_gravities(s->names, (slong)k))
                    document_number(d, m->unit ? value : value / STANDARD_GRAVITY);
            }
        }
    }
}

msd_status msd_report_summary(msd_report *report, const msd_summary *summary, msd_error *error)
{
    TRY(report_begin(report, "a summary", ALSO_CSV | ALSO_LATEX,
                     summary->names->exact || report->format != MSD_JSON, error));
    document d = {0};
    if (report->format == MSD_JSON)
        add_json(report->root, summary);
    else if (report->format == MSD_CSV)
        add_csv(&report->body, summary);
    else
        describe(&d, summary, report->format != MSD_TEXT);
    report_add(report, &d);
    return MSD_OK;
}
