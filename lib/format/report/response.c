/* A closed-form response, with its metrics, samples and cross-check. */
#include "analysis/response/response.h"
#include "analysis/response/metrics.h"
#include "base/limits.h"
#include "format/report/report.h"
#include "study/check/check.h"
#include "study/measure/measure.h"

#include <math.h>

static void add_json(msd_report *report, const msd_response *r, const msd_metrics *m)
{
    json_t *item =
        report_pair(report, "responses", msd_system_input_name(r->system, (size_t)r->only_input),
                    msd_system_output_name(r->system, r->output));
    json_t *terms = json_array(), *impulses = json_array(), *metrics = json_object();
    FOR_EACH (const msd_term, t, r->terms, r->term_count)
        json_array_append_new(
            terms, json_pack("{s:[o,o], s:I, s:[o,o]}", "pole", json_number(t->pole_re),
                             json_number(t->pole_im), "power", (json_int_t)t->power, "residue",
                             json_number(t->residue_re), json_number(t->residue_im)));
    for (size_t k = 0; k < msd_response_impulse_count(r); k++)
        json_array_append_new(impulses, json_number(msd_response_impulse(r, k)));
    for (const measure *k = NULL; (k = measure_next(k, FROM_STEP));)
        json_object_set_new(metrics, k->name,
                            json_number(measure_value(k, &(measured){.step = *m})));
    text formula = {0};
    response_print_formula(&formula, r, 0, "*", "**");
    json_object_set_new(item, "formula", json_from_text(&formula));
    json_object_set_new(item, "terms", terms);
    json_object_set_new(item, "impulses", impulses);
    json_object_set_new(item, "metrics", metrics);
}

/* The polynomial part of Y(s), or with `in_time` the impulses that it stands for. */
static void add_impulses(text *out, const msd_response *r, bool in_time)
{
    for (size_t k = msd_response_impulse_count(r); k-- > 0;) {
        double w = msd_response_impulse(r, k);
        if (w == 0)
            continue;
        text_printf(out, "%s%.6g", out->length ? (w < 0 ? " - " : " + ") : (w < 0 ? "-" : ""),
                    fabs(w));
        if (in_time) {
            text_add(out, " impulse");
            text_repeat(out, '\'', (slong)k);
            text_add(out, "(t)");
        } else if (k > 0) {
            text_printf(out, k > 1 ? " s^%zu" : " s", k);
        }
    }
}

static void add_fraction(text *out, const msd_term *t, bool first)
{
    bool both = t->residue_re != 0 && t->residue_im != 0;
    double sign = both ? 1 : copysign(1, t->residue_re + t->residue_im);
    text_printf(out, "%s%s", first ? (sign < 0 ? "-" : "") : (sign < 0 ? "- " : "+ "),
                both ? "(" : "");
    layout_complex(out, sign * t->residue_re, t->residue_im, sign * t->residue_im < 0 ? "-" : "+",
                   6);
    text_add(out, both ? ")/" : "/");
    bool origin = t->pole_re == 0 && t->pole_im == 0;
    text_add(out, origin ? "s" : "(s");
    if (t->pole_re != 0)
        text_printf(out, " %s %.6g", t->pole_re < 0 ? "+" : "-", fabs(t->pole_re));
    if (t->pole_im != 0)
        text_printf(out, " %s %.6gi", t->pole_im < 0 ? "+" : "-", fabs(t->pole_im));
    text_add(out, origin ? "" : ")");
    if (t->power > 1)
        text_printf(out, "^%zu", t->power);
    text_add(out, "\n");
}

static void add_closed_form(text *out, const msd_response *r, const char *name)
{
    text line = {0}, lead = {0};
    text_printf(&lead, "  %s(s) = ", name);
    add_impulses(&line, r, false);
    bool first = line.length == 0 && r->term_count > 0;
    if (first)
        text_add(out, lead.data);
    else
        layout_formula(out, lead.data, line.length ? line.data : "0");
    FOR_EACH (const msd_term, t, r->terms, r->term_count) {
        text_repeat(out, ' ', first ? 0 : text_width(lead.data, lead.length) - 2);
        add_fraction(out, t, first);
        first = false;
    }

    text terms = {0};
    text_truncate(&line, 0);
    add_impulses(&line, r, true);
    response_print_formula(&terms, r, 6, " ", "^");
    bool negative = terms.data[0] == '-';
    if (line.length == 0)
        text_add(&line, terms.data);
    else if (r->term_count)
        text_printf(&line, " %s %s", negative ? "-" : "+", terms.data + negative);
    text_truncate(&lead, 0);
    text_printf(&lead, "  %s(t) = ", name);
    text_add(out, "\n");
    layout_formula(out, lead.data, line.data);
    text_clear(&terms);
    text_clear(&line);
    text_clear(&lead);
}

static void add_metric(text *out, const char *label, double value, const char *unit)
{
    if (!isnan(value))
        text_printf(out, "  %-15s%.6g%s", label, value + 0.0, unit);
}

static void add_bound(text *out, const char *label, double value, double time)
{
    add_metric(out, label, value, "");
    if (!isnan(time))
        text_printf(out, " at t = %.6g s\n", time);
    else if (!isnan(value))
        text_add(out, ", approached but never reached\n");
}

static void add_metrics(text *out, const msd_metrics *m, double band)
{
    text_add(out, "\n");
    add_metric(out, "initial value", m->initial, "\n");
    add_metric(out, "final value", m->final, "\n");
    if (isnan(m->final))
        text_add(out, "  There is no final value, so there are no other metrics.\n");
    if (m->initial != 0 || m->min < 0 || m->final < 0) {
        add_bound(out, "max", m->max, m->max_time);
        add_bound(out, "min", m->min, m->min_time);
    }
    add_metric(out, "peak", m->peak, m->initial != 0 ? " from the initial value" : "");
    if (!isnan(m->peak_time))
        text_printf(out, " at t = %.6g s\n", m->peak_time);
    else if (!isnan(m->peak))
        text_add(out, ", approached but never reached\n");
    add_metric(out, "rise time", m->rise_time, " s (10% to 90%)\n");
    add_metric(out, "settling time", m->settling_time, " s");
    if (!isnan(m->settling_time))
        text_printf(out, " (%g%% band)\n", band);
    add_metric(out, "overshoot", m->overshoot, "%\n");
    add_metric(out, "undershoot", m->undershoot, "%\n");
}

msd_status msd_report_response(msd_report *report, msd_response *response, double band,
                               msd_error *error)
{
    const msd_metrics *metrics;
    TRY(report_begin(report, "a closed form", ALSO_NOTHING, response->exact, error));
    TRY(msd_response_metrics(&metrics, response, band, error));
    if (report->format == MSD_JSON) {
        add_json(report, response, metrics);
        return MSD_OK;
    }
    const char *name = msd_system_output_name(response->system, response->output);
    text *out = report_paragraph(report);
    layout_prose(out, "", "%s of %s%s%s%s:", *response->caption ? "Response" : "Free response",
                 name, *response->caption ? " to " : "", response->caption,
                 response->start == MSD_FROM_EQUILIBRIUM ? ", as the change from equilibrium" : "");
    text_add(out, "\n");
    add_closed_form(out, response, name);
    add_metrics(out, metrics, band);
    return MSD_OK;
}

static msd_status last_response(json_t **item, msd_report *report, msd_error *error)
{
    TRY(report_begin(report, "a closed form", ALSO_NOTHING, true, error));
    json_t *list = json_object_get(report->root, "responses");
    *item = json_array_get(list, json_array_size(list) - 1);
    if (report->format == MSD_JSON && !*item)
        return FAIL(error, MSD_INVALID, "report a response before its samples or its check");
    return MSD_OK;
}

msd_status msd_report_samples(msd_report *report, msd_table *samples, msd_error *error)
{
    json_t *item;
    TRY(last_response(&item, report, error));
    if (msd_table_column_count(samples) != 2)
        return FAIL(error, MSD_INVALID, "the samples must be those of one response");
    if ((double)report->count + (double)msd_table_row_count(samples) > LIMIT_HELD_SAMPLES)
        return FAIL(error, MSD_LIMIT,
                    "samples in a report are past the limit of %d; CSV streams any number",
                    LIMIT_HELD_SAMPLES);
    report->count += (slong)msd_table_row_count(samples);
    json_t *columns[2] = {NULL, NULL};
    if (item) {
        columns[0] = json_array();
        columns[1] = json_array();
        json_object_set_new(item, "samples",
                            json_pack("{s:o, s:o}", "t", columns[0], "y", columns[1]));
    } else {
        text_printf(report_paragraph(report), "  %18s  %18s\n", "t",
                    msd_table_column_name(samples, 1));
    }
    for (const double *row;;) {
        TRY(msd_table_next(&row, samples, error));
        if (!row)
            return MSD_OK;
        for (int k = 0; k < 2 && item; k++)
            json_array_append_new(columns[k], json_number(row[k]));
        if (!item)
            text_printf(&report->body, "  %18.10g  %18.10g\n", row[0], row[1]);
    }
}

msd_status msd_report_check(msd_report *report, const msd_check *check, double tolerance,
                            msd_error *error)
{
    json_t *item = report->format == MSD_JSON ? report->root : NULL;
    if (!check->of_simulation)
        TRY(last_response(&item, report, error));
    bool passed = check->max_error <= tolerance;
    if (item)
        json_object_set_new(
            item, "check",
            json_pack("{s:o, s:b}", "max_error", json_number(check->max_error), "passed", passed));
    else if (report->format != MSD_CSV)
        layout_prose(report_paragraph(report), "  ",
                     "Cross-check %s: up to t = %g s, %s differs by %.0e of the "
                     "response's size (tolerance %g).",
                     passed ? "passed" : "FAILED", check->until,
                     check->of_simulation ? "convolution" : "time stepping", check->max_error,
                     tolerance);
    return MSD_OK;
}
