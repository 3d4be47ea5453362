/* A closed-form response, with its metrics, samples and cross-check. */
#include "analysis/response/response.h"
#include "base/limits.h"
#include "base/number.h"
#include "format/report/exact.h"
#include "format/report/record.h"
#include "format/report/report.h"
#include "study/check/check.h"
#include "study/measure/measure.h"

#include <math.h>

static json_t *json_impulses(const fmpq_poly_t weights)
{
    json_t *list = json_array();
    for (slong k = 0; k < weights->length; k++)
        json_array_append_new(list,
                              json_number(ratio_to_double(weights->coeffs + k, weights->den)));
    return list;
}

static void add_json(json_t *item, msd_response *r, const msd_metrics *m)
{
    json_t *terms = json_array(), *late = json_array(), *metrics = json_object();
    static const field sinusoid[] = {{MEMBER(msd_sinusoid, omega, FIELD_NUMBER)},
                                     {MEMBER(msd_sinusoid, amplitude, FIELD_NUMBER)},
                                     {MEMBER(msd_sinusoid, phase, FIELD_NUMBER)},
                                     {0}};
    FOR_EACH (const msd_term, t, r->terms, r->term_count)
        json_array_append_new(
            terms, json_pack("{s:[o,o], s:I, s:[o,o], s:o}", "pole", json_number(t->pole_re),
                             json_number(t->pole_im), "power", (json_int_t)t->power, "residue",
                             json_number(t->residue_re), json_number(t->residue_im), "delay",
                             json_number(t->delay)));
    for (const response_part *part = r->parts + 1; part < r->parts + r->part_count; part++)
        if (part->own.quotient->length)
            json_array_append_new(late, json_pack("{s:o, s:o}", "delay", json_number(part->delay),
                                                  "weights", json_impulses(part->own.quotient)));
    for (const measure *k = NULL; (k = measure_next(k, FROM_STEP));)
        json_object_set_new(metrics, k->name,
                            json_number(measure_value(k, &(measured){.step = *m})));
    char *formula = msd_response_formula(r);
    json_object_set_new(item, "formula", json_string(formula));
    msd_string_free(formula);
    json_object_set_new(item, "terms", terms);
    json_object_set_new(item, "impulses", json_impulses(r->parts->own.quotient));
    json_object_set_new(item, "late_impulses", late);
    json_object_set_new(item, "steady",
                        records_json(RECORDS(sinusoid, r->steady, r->steady_count)));
    static const field oscillation[] = {{MEMBER(msd_oscillation, amplitude, FIELD_NUMBER)},
                                        {MEMBER(msd_oscillation, decay, FIELD_NUMBER)},
                                        {MEMBER(msd_oscillation, omega, FIELD_NUMBER)},
                                        {MEMBER(msd_oscillation, phase, FIELD_NUMBER)},
                                        {0}};
    json_object_set_new(item, "sinusoids",
                        records_json(RECORDS(oscillation, r->oscillations, r->oscillation_count)));
    json_object_set_new(item, "metrics", metrics);
}

static void add_metric(document *d, const char *label, double value, const char *suffix)
{
    if (!isnan(value))
        document_fact(d, label, "%s%s", inline_number(d, value), suffix);
}

static void add_bound(document *d, const char *label, double value, const char *origin, double time)
{
    if (!isnan(time))
        document_fact(d, label, "%s%s at %s = %s s", inline_number(d, value), origin,
                      inline_name(d, "t"), inline_number(d, time));
    else if (!isnan(value))
        document_fact(d, label, "%s%s, approached but never reached", inline_number(d, value),
                      origin);
}

static void add_free_vibrations(document *d, const msd_response *r)
{
    enum { MOST_SHOWN = 4 };
    math_pool *p = &d->pool;
    const math *t = math_name(p, "t");
    if (*r->excitation.caption || r->oscillation_count > MOST_SHOWN)
        return;
    FOR_EACH (const msd_oscillation, s, r->oscillations, r->oscillation_count) {
        const math *envelope =
            s->decay != 0 ? math_call(p, "exp", math_times(p, math_decimal(p, -s->decay, 6), t))
                          : NULL;
        const math *angle =
            math_add(p, math_times(p, math_decimal(p, s->omega, 6), t),
                     s->phase != 0 ? math_decimal(p, s->phase * PI / 180, 6) : NULL);
        document_fact(
            d, "vibration", "%s, a phase of %s degrees",
            math_inline(p, math_times(p, math_times(p, math_decimal(p, s->amplitude, 6), envelope),
                                      math_call(p, "sin", angle))),
            inline_number(d, s->phase));
    }
}

static void add_metrics(document *d, const msd_response *r, const msd_metrics *m, double band)
{
    math_pool *p = &d->pool;
    document_paragraph(d, 2);
    d->label_width = 15;
    const unit_name own = output_unit_suffix(system_definition(r->system), r->output);
    add_free_vibrations(d, r);
    /* Otherwise an extreme at t = 0 would seem to contradict it. */
    const bool jumps =
        (m->max_time == 0 && m->max != m->initial) || (m->min_time == 0 && m->min != m->initial);
    add_metric(d, "initial value", m->initial,
               math_words(p, "%s%s", own.text, jumps ? ", just before a jump at t = 0" : "")->text);
    add_metric(d, "final value", m->final, own.text);
    FOR_EACH (const msd_sinusoid, s, r->steady, r->steady_count) {
        const math *angle =
            math_add(p, math_times(p, math_decimal(p, s->omega, 6), math_name(p, "t")),
                     s->phase != 0 ? math_decimal(p, s->phase * PI / 180, 6) : NULL);
        document_fact(d, "steady sine", "%s, a phase of %s degrees",
                      math_inline(p, math_times(p, math_decimal(p, s->amplitude, 6),
                                                math_call(p, "sin", angle))),
                      inline_number(d, s->phase));
    }
    if (isnan(m->final))
        document_say(d, "There is no final value, so there are no other metrics.");
    if (m->initial != 0 || m->min < 0 || m->final < 0) {
        add_bound(d, "max", m->max, own.text, m->max_time);
        add_bound(d, "min", m->min, own.text, m->min_time);
    }
    add_bound(
        d, "peak", m->peak,
        math_words(p, "%s%s", own.text, m->initial != 0 ? " from the initial value" : "")->text,
        m->peak_time);
    add_metric(d, "rise time", m->rise_time, " s (10% to 90%)");
    add_metric(d, "settling time", m->settling_time, math_words(p, " s (%g%% band)", band)->text);
    add_metric(d, "overshoot", m->overshoot, "%");
    add_metric(d, "undershoot", m->undershoot, "%");
}

/* What a numeric response and an exact one both say of themselves. */
typedef struct {
    const msd_system *system;
    size_t output;
    msd_start start;
    const excitation *excitation;
} subject;

/* The constant loads act too, and a heading that left them out would credit the drive with them. */
static const char *loads_in_words(const msd_system *system, bool after_drive)
{
    bool weight = false, other = false;
    FOR_EACH (const applied_force, f, system->forces, system->force_count)
        if (form_find(&f->value, SIGNAL_LOAD, 0)) {
            weight |= f->is_weight;
            other |= !f->is_weight;
        }
    FOR_EACH (const relation, equation, system->equations, weight ? 0 : system->size)
        other |= form_find(&equation->written, SIGNAL_LOAD, 0) != NULL;
    if (other)
        return after_drive ? " and the constant loads" : ", under the constant loads";
    return !weight ? "" : after_drive ? " and its weight" : ", under its weight";
}

static void describe(document *d, const msd_report *report, const subject *s, msd_response *r,
                     const msd_exact_form *x)
{
    math_pool *p = &d->pool;
    const char *name = msd_system_output_name(s->system, s->output),
               *caption = s->excitation->caption;
    const math *transform = report_transform(p, report, s->system, name);
    const math *in_time = math_apply(p, math_name(p, "%s", name), math_name(p, "t"));
    document_heading(d, "%s of %s%s%s%s", *caption ? "Response" : "Free response",
                     inline_name(d, name), *caption ? " to " : "", caption,
                     s->start == MSD_FROM_EQUILIBRIUM ? ", as the change from equilibrium"
                                                      : loads_in_words(s->system, *caption));
    const math *exact = x ? describe_exact_form(d, x, transform, in_time) : NULL;
    const math *decimal = r ? response_formula(p, r, true) : NULL;
    if (!r || (exact && math_reads_the_same(exact, decimal)))
        return;
    if (x)
        document_heading(d, exact_has_symbols(x) ? "With the model's values" : "In decimals");
    document_paragraph(d, 2);
    document_line(d, NULL, math_equal(p, transform, response_fractions(p, r)))->style =
        TERM_BY_TERM;
    document_paragraph(d, 2);
    document_line(d, NULL, math_equal(p, in_time, decimal));
}

msd_status msd_report_exact_response(msd_report *report, const msd_exact_form *exact,
                                     msd_response *response, double band, msd_error *error)
{
    const msd_metrics *metrics = NULL;
    if (!exact && !response)
        return FAIL(error, MSD_INVALID, "a report needs a response or an exact form");
    TRY(report_begin(report, "a closed form", ALSO_LATEX, !response || response->exact, error));
    TRY(response ? msd_response_metrics(&metrics, response, band, error) : MSD_OK);
    const subject s =
        response
            ? (subject){response->system, response->output, response->start, &response->excitation}
            : (subject){exact->system, exact->output, exact->start, &exact->excitation};
    if (report->format == MSD_JSON) {
        json_t *item = report_pair(
            report, "responses", msd_system_input_name(s.system, (size_t)s.excitation->only_input),
            msd_system_output_name(s.system, s.output));
        if (exact)
            json_object_set_new(item, "exact_form", json_exact_form(exact));
        if (response)
            add_json(item, response, metrics);
        return MSD_OK;
    }
    document d = {0};
    describe(&d, report, &s, response, exact);
    if (response)
        add_metrics(&d, response, metrics, band);
    report_add(report, &d);
    return MSD_OK;
}

msd_status msd_report_response(msd_report *report, msd_response *response, double band,
                               msd_error *error)
{
    msd_exact_form *exact = report->format == MSD_JSON ? NULL : msd_response_short_form(response);
    const msd_status status = msd_report_exact_response(report, exact, response, band, error);
    msd_exact_form_free(exact);
    return status;
}

static msd_status last_response(json_t **item, msd_report *report, msd_error *error)
{
    TRY(report_begin(report, "a closed form", ALSO_LATEX, true, error));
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
    }
    document d = {0};
    document_table(&d);
    document_column(&d, "t", 20, 10);
    document_column(&d, msd_table_column_name(samples, 1), 20, 10);
    msd_status status;
    for (const double *row; !(status = msd_table_next(&row, samples, error)) && row;)
        for (int k = 0; k < 2; k++)
            if (item)
                json_array_append_new(columns[k], json_number(row[k]));
            else
                document_number(&d, row[k]);
    report_add(report, &d);
    return status;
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
    const double parting = msd_check_parting_time(check, tolerance);
    if (item && check->by_steps)
        json_object_set_new(json_object_get(item, "check"), "parts_at", json_number(parting));
    document d = {.indent = 2};
    document_say(&d,
                 "Cross-check %s: up to t = %g s, %s differs by %.0e of the "
                 "response's size (tolerance %g).",
                 passed ? "passed" : "FAILED", check->until,
                 check->by_steps        ? "another method"
                 : check->of_simulation ? "convolution"
                                        : "time stepping",
                 check->max_error, tolerance);
    if (!isnan(parting))
        document_say(&d,
                     "The two agree until t = %.3g s. After that the motion is too sensitive to "
                     "follow so closely, as in chaos, or the steps are too coarse.",
                     parting);
    report_add(report, &d);
    return MSD_OK;
}
