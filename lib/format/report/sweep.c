/* What a sweep comes to: the spread of its columns, or its critical speeds. */
#include "format/report/record.h"
#include "study/sweep/campbell.h"
#include "study/sweep/distribution.h"

#define STATISTIC(name)                                                                    \
    {                                                                                      \
        MEMBER(msd_spread, name, FIELD_NUMBER), .heading = #name, .width = 10, .digits = 5 \
    }

static const field SPREAD[] = {
    {offsetof(msd_spread, name), FIELD_WORDS, .key = "column", .heading = "", .width = -10},
    STATISTIC(mean),
    STATISTIC(std),
    STATISTIC(min),
    STATISTIC(p5),
    STATISTIC(p95),
    STATISTIC(max),
    {MEMBER(msd_spread, count, FIELD_COUNT)},
    {0}};

static const field YIELD[] = {{MEMBER(msd_yield, value, FIELD_NUMBER)},
                              {MEMBER(msd_yield, low, FIELD_NUMBER)},
                              {MEMBER(msd_yield, high, FIELD_NUMBER)},
                              {0}};

static msd_spread in_unit(document *d, msd_spread s, const char *unit_text, double size)
{
    return (msd_spread){inline_label(d, s.name, unit_text),
                        s.mean / size,
                        s.std / size,
                        s.min / size,
                        s.max / size,
                        s.p5 / size,
                        s.p95 / size,
                        s.count};
}

static void describe_spreads(document *d, const msd_distribution *all, frequency_unit shown)
{
    AUTO_FREE msd_spread *rows = NULL;
    slong count = 0;
    document_heading(d, all->is_random ? "Over %zu samples" : "Over %zu points", all->rows);
    for (slong k = 0; k < all->names->column_count; k++) {
        const table_column *c = &all->names->columns[k];
        const bool is_frequency = c->role == COLUMN_VALUE && !strcmp(c->unit, "rad/s");
        *APPEND(rows, count) = is_frequency
                                   ? in_unit(d, all->spreads[k], frequency_unit_name(shown),
                                             1 / frequency_in(shown, 1))
                                   : in_unit(d, all->spreads[k], c->unit, 1);
        if (column_in_gravities(all->names, k))
            *APPEND(rows, count) = in_unit(d, all->spreads[k], "g", STANDARD_GRAVITY);
    }
    records_table(d, RECORDS(SPREAD, rows, count), shown);
    document_paragraph(d, 0);
    FOR_EACH (const msd_spread, s, all->spreads, all->names->column_count)
        if (s->count < all->rows)
            document_say(d, "%s has no value in %zu of them, which are left out of its row.",
                         s->name, all->rows - s->count);
    if (all->has_yield && all->is_random)
        document_say(
            d, "The yield is %.4g%%: %zu pass. At 95%% confidence it is from %.4g%% to %.4g%%.",
            100 * all->yield.value, all->passed, 100 * all->yield.low, 100 * all->yield.high);
    else if (all->has_yield)
        document_say(d, "%zu of them pass, which is %.4g%%.", all->passed, 100 * all->yield.value);
}

msd_status msd_report_distribution(msd_report *report, const msd_distribution *distribution,
                                   msd_error *error)
{
    const msd_yield *y = msd_distribution_yield(distribution);
    TRY(report_begin(report, "a summary", ALSO_CSV | ALSO_LATEX,
                     distribution->names->exact || report->format != MSD_JSON, error));
    json_t *columns = json_object();
    if (report->format == MSD_CSV)
        record_csv(&report->body, SPREAD, NULL);
    FOR_EACH (const msd_spread, s, distribution->spreads, distribution->names->column_count) {
        json_object_set_new(columns, s->name, record_json(SPREAD + 1, s));
        if (report->format != MSD_CSV)
            continue;
        csv_end_row(&report->body);
        csv_words(&report->body, s->name, ',');
        record_csv(&report->body, SPREAD + 1, s);
    }
    if (y && report->format == MSD_CSV) {
        csv_end_row(&report->body);
        text_printf(&report->body, "pass,%.15g,,,,,,%zu,", y->value, distribution->rows);
    }
    json_object_set_new(report->root, "summary", columns);
    if (y)
        json_object_set_new(report->root, "yield", record_json(YIELD, y));
    document d = {0};
    if (report->format == MSD_CSV)
        csv_end_row(&report->body);
    else
        describe_spreads(&d, distribution, report->frequencies);
    report_add(report, &d);
    return MSD_OK;
}

static const field CROSSING[] = {{MEMBER(msd_critical_speed, order, FIELD_NUMBER)},
                                 {MEMBER(msd_critical_speed, mode, FIELD_COUNT)},
                                 {MEMBER(msd_critical_speed, value, FIELD_NUMBER)},
                                 {MEMBER(msd_critical_speed, omega, FIELD_NUMBER)},
                                 {MEMBER(msd_critical_speed, zeta, FIELD_NUMBER)},
                                 {0}};

static void describe_crossings(document *d, const msd_campbell *c, frequency_unit shown)
{
    const msd_scenario *s = &c->sweep->scenario;
    const char *name = name_of(s->model->definition, s->ranges->name);
    if (c->crossing_count == 0) {
        document_say(d, "The search found no critical speed in this range.");
        return;
    }
    document_heading(d, "Critical speeds, from a search");
    document_table(d);
    const char *headings[] = {"order",
                              "mode",
                              inline_label(d, name, c->radians == 1 ? "rad/s" : "Hz"),
                              inline_label(d, name, "rpm"),
                              frequency_heading(shown),
                              "zeta"};
    for (int k = 0; k < COUNT_OF(headings); k++)
        document_column(d, headings[k], k < 2 ? 6 : 14, 0);
    FOR_EACH (const msd_critical_speed, x, c->crossings, c->crossing_count) {
        const double cells[] = {x->order,
                                (double)x->mode,
                                x->value,
                                x->value * c->radians * 30 / PI,
                                frequency_in(shown, x->omega),
                                x->zeta};
        for (int k = 0; k < COUNT_OF(cells); k++)
            document_number(d, cells[k]);
    }
}

msd_status msd_report_campbell(msd_report *report, const msd_campbell *campbell, msd_error *error)
{
    const records all = RECORDS(CROSSING, campbell->crossings, campbell->crossing_count);
    TRY(report_begin(report, "critical speeds", ALSO_CSV | ALSO_LATEX,
                     campbell->exact || report->format != MSD_JSON, error));
    json_object_set_new(report->root, "crossings", records_json(all));
    document d = {0};
    if (report->format == MSD_CSV)
        records_csv(&report->body, all, "", "");
    else
        describe_crossings(&d, campbell, report->frequencies);
    report_add(report, &d);
    return MSD_OK;
}
