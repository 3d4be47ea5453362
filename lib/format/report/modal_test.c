#include "study/modal/modal_test.h"

#include "format/report/record.h"
#include "study/modal/mac.h"

#include <math.h>

#define NEARLY_REAL 0.8 /* a collinearity below which a real shape misleads */
#define POOR_FIT 0.2    /* of the data */

static const field MODE[] = {
    {MEMBER(msd_tested_mode, omega, FIELD_NUMBER), .heading = "omega (rad/s)", .width = 14},
    {offsetof(msd_tested_mode, omega), FIELD_HERTZ, .key = "hertz", .heading = "f (Hz)",
     .width = 12},
    {MEMBER(msd_tested_mode, zeta, FIELD_NUMBER), .heading = "zeta", .width = 12, .digits = 4},
    {MEMBER(msd_tested_mode, collinearity, FIELD_NUMBER), .heading = "collinearity", .width = 14,
     .digits = 3},
    {0}};

/* A table with numbered columns, a few at a time. */
static void start_columns(document *d, const char *corner, slong first, slong end)
{
    document_paragraph(d, 2);
    document_table(d);
    document_column(d, corner, -8, 0);
    for (slong k = first; k < end; k++)
        document_column(d, math_words(&d->pool, "mode %ld", k + 1)->text, 11, 4);
}

enum { ACROSS = 6 };

static void describe_test(document *d, const msd_modal_test *t, frequency_unit shown)
{
    document_heading(d, "Modes from %ld response%s at %ld frequencies", t->data.responses,
                     t->data.responses > 1 ? "s" : "", t->data.rows);
    records_table(d, RECORDS(MODE, t->modes, t->mode_count), shown);
    for (slong first = 0; first < t->mode_count && t->data.responses > 1; first += ACROSS) {
        start_columns(d, "shape", first, FLINT_MIN(first + ACROSS, t->mode_count));
        for (slong r = 0; r < t->data.responses; r++) {
            document_cell(d, math_words(&d->pool, "%s", t->nodes[r]));
            for (slong k = first; k < FLINT_MIN(first + ACROSS, t->mode_count); k++)
                document_number(d, t->modes[k].shape[r]);
        }
    }
    document_paragraph(d, 0);
    document_say(d, "The residual is %.2g%% of the data%s.", 100 * t->residual,
                 t->residual > POOR_FIT ? ", so do not rely on these modes" : "");
    if (t->held_count > t->mode_count)
        document_say(d, "These are the lowest of %ld that were found in the band.", t->held_count);
    for (slong k = 0; k < t->mode_count; k++)
        if (t->modes[k].collinearity < NEARLY_REAL)
            document_say(
                d, "In mode %ld the nodes are far from moving in step, so its real shape is rough.",
                k + 1);
}

static void add_test_csv(text *out, const msd_modal_test *t)
{
    for (slong k = -1; k < t->mode_count; k++) {
        record_csv(out, MODE, k < 0 ? NULL : &t->modes[k]);
        for (slong r = 0; r < t->data.responses; r++)
            if (k < 0)
                csv_words(out, t->nodes[r], ',');
            else
                csv_number(out, t->modes[k].shape[r], ',');
        csv_end_row(out);
    }
}

msd_status msd_report_modal_test(msd_report *report, const msd_modal_test *test, msd_error *error)
{
    TRY(report_begin(report, "a modal test", ALSO_CSV | ALSO_LATEX, true, error));
    for (slong r = 0; r < test->data.responses; r++)
        json_array_append_new(
            report_list(report, "nodes"),
            json_string(msd_string_is_utf8(test->nodes[r]) ? test->nodes[r] : "?"));
    FOR_EACH (const msd_tested_mode, mode, test->modes, test->mode_count) {
        json_t *item = record_json(MODE, mode);
        json_object_set_new(item, "shape",
                            json_numbers(mode->shape, (size_t)test->data.responses, 1));
        json_array_append_new(report_list(report, "modes"), item);
    }
    json_object_set_new(report->root, "modes_in_band", json_integer(test->held_count));
    json_object_set_new(report->root, "residual", json_number(test->residual));
    document d = {0};
    if (report->format == MSD_CSV)
        add_test_csv(&report->body, test);
    else
        describe_test(&d, test, report->frequencies);
    report_add(report, &d);
    return MSD_OK;
}

static void describe_pairs(document *d, const msd_mac *m, frequency_unit shown)
{
    const char *headings[] = {"given mode",
                              "model's",
                              "MAC",
                              inline_label(d, "given", frequency_unit_name(shown)),
                              inline_label(d, "model's", frequency_unit_name(shown)),
                              "off by (%)"};
    document_heading(d, "The model's mode that is most like each");
    document_table(d);
    for (int k = 0; k < COUNT_OF(headings); k++)
        document_column(d, headings[k], 10, k == 2 ? 3 : k == 5 ? 2 : 0);
    for (slong i = 0; i < m->rows; i++) {
        const double *row = m->values + i * m->columns;
        slong best = 0;
        for (slong j = 0; j < m->columns; j++)
            best = row[j] > row[best] || isnan(row[best]) ? j : best;
        const double cells[] = {(double)i + 1,
                                (double)best + 1,
                                row[best],
                                frequency_in(shown, m->given_omega[i]),
                                frequency_in(shown, m->own_omega[best]),
                                100 * (m->own_omega[best] / m->given_omega[i] - 1)};
        for (int k = 0; k < COUNT_OF(cells); k++)
            document_number(d, cells[k]);
    }
}

static void describe_mac(document *d, const msd_mac *m, frequency_unit shown)
{
    document_heading(d, "MAC over %ld nodes, with a column for each of the model's modes",
                     m->shared_nodes);
    for (slong first = 0; first < m->columns; first += ACROSS) {
        start_columns(d, "given", first, FLINT_MIN(first + ACROSS, m->columns));
        for (slong i = 0; i < m->rows; i++) {
            document_cell(d, math_words(&d->pool, "mode %ld", i + 1));
            for (slong j = first; j < FLINT_MIN(first + ACROSS, m->columns); j++)
                document_cell(d, math_words(&d->pool,
                                            isnan(m->values[i * m->columns + j]) ? "-" : "%.3f",
                                            m->values[i * m->columns + j]));
        }
    }
    describe_pairs(d, m, shown);
}

msd_status msd_report_mac(msd_report *report, const msd_mac *mac, msd_error *error)
{
    TRY(report_begin(report, "the MAC", ALSO_CSV | ALSO_LATEX,
                     mac->exact || report->format != MSD_JSON, error));
    document d = {0};
    for (slong i = 0; i < mac->rows && report->format == MSD_JSON; i++)
        json_array_append_new(
            report_list(report, "mac"),
            json_numbers(mac->values + i * mac->columns, (size_t)mac->columns, 1));
    for (slong k = -mac->columns; k < mac->rows * mac->columns && report->format == MSD_CSV; k++) {
        const char after = (k + 1) % mac->columns ? ',' : '\n';
        if (k < 0)
            text_printf(&report->body, "mode%ld%c", k + mac->columns + 1, after);
        else
            csv_number(&report->body, mac->values[k], after);
    }
    if (report->format != MSD_JSON && report->format != MSD_CSV)
        describe_mac(&d, mac, report->frequencies);
    report_add(report, &d);
    return MSD_OK;
}
