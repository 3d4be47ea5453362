#include "analysis/frequency/frequency.h"
#include "base/limits.h"
#include "base/number.h"
#include "format/report/record.h"
#include "format/report/report.h"
#include "signal/spectrum.h"

#include <math.h>

typedef struct {
    double omega, re, im, gain, phase;
} sample;

static const field SAMPLE[] = {
    {MEMBER(sample, omega, FIELD_FREQUENCY), "", 15},
    {MEMBER(sample, re, FIELD_NUMBER)},
    {MEMBER(sample, im, FIELD_NUMBER)},
    {MEMBER(sample, gain, FIELD_NUMBER), "gain", 15},
    {offsetof(sample, gain), FIELD_DECIBELS, .key = NULL, "gain (dB)", 15},
    {MEMBER(sample, phase, FIELD_NUMBER), "phase (degrees)", 18},
    {0}};

static json_t *json_margins(const margin_list *margins)
{
    static const field fields[] = {
        {MEMBER(msd_margin, omega, FIELD_NUMBER)}, {MEMBER(msd_margin, margin, FIELD_NUMBER)}, {0}};
    return records_json(RECORDS(fields, margins->items, margins->count));
}

static void add_json_margins(json_t *item, const msd_frequency *f)
{
    json_object_set_new(item, "margins",
                        json_pack("{s:o, s:o, s:o, s:o, s:s}", "delay",
                                  json_number(msd_frequency_delay_margin(f)), "gain_at_zero",
                                  json_number(msd_frequency_gain_margin_at_zero(f)), "gain",
                                  json_margins(&f->margins[MSD_GAIN_MARGIN]), "phase",
                                  json_margins(&f->margins[MSD_PHASE_MARGIN]), "closed_loop",
                                  msd_verdict_name(f->closed_loop)));
}

static void add_json(json_t *item, const msd_frequency *f, records samples)
{
    const msd_gains *g = &f->gains;
    json_object_set_new(item, "dc_gain", json_number(g->dc_gain));
    json_object_set_new(item, "peak",
                        json_pack("{s:o, s:o}", "gain", json_number(g->peak_gain), "omega",
                                  json_number(g->peak_omega)));
    json_object_set_new(item, "bandwidth", json_number(g->bandwidth));
    json_object_set_new(item, "samples", records_json_columns(samples));
    json_object_set_new(item, "certified", json_boolean(f->method->guarantee == MSD_PROVED));
    if (f->reduced)
        json_object_set_new(item, "reduced_order", json_integer(f->reduced->model.modal.size));
    json_object_set_new(item, "searched_to", json_number(msd_frequency_searched_to(f)));
    if (f->has_margins)
        add_json_margins(item, f);
}

static const char *gain_words(document *d, double gain, const char *suffix)
{
    return math_words(&d->pool,
                      isinf(gain) ? "infinite"
                      : gain != 0 ? "%.6g%s (%.4g dB)"
                                  : "0",
                      gain, suffix, 20 * log10(fabs(gain)))
        ->text;
}

static const char *frequency_words(document *d, frequency_unit shown, double omega)
{
    const frequency_unit other = shown == IN_HERTZ ? IN_RADIANS : IN_HERTZ;
    return math_words(&d->pool, "%.6g %s (%.6g %s)", frequency_in(shown, omega),
                      frequency_unit_name(shown), frequency_in(other, omega),
                      frequency_unit_name(other))
        ->text;
}

static void add_margins(document *d, frequency_unit shown, const msd_frequency *f)
{
    document_paragraph(d, 0);
    document_say(d, "Under unit negative feedback, the closed loop is %s.",
                 msd_verdict_name(f->closed_loop));
    if (f->closed_loop != MSD_STABLE)
        document_say(d, "The margins below are therefore not margins of safety.");
    document_paragraph(d, 2);
    const margin_list *gain = &f->margins[MSD_GAIN_MARGIN], *phase = &f->margins[MSD_PHASE_MARGIN];
    const double at_zero = msd_frequency_gain_margin_at_zero(f);
    if (!isnan(at_zero))
        document_fact(d, "gain margin", "%s at zero frequency", gain_words(d, at_zero, ""));
    else if (gain->count == 0)
        document_fact(d, "gain margin", "none: there is no phase crossover");
    FOR_EACH (const msd_margin, m, gain->items, gain->count)
        document_fact(d, "gain margin", "%s at %s", gain_words(d, m->margin, ""),
                      frequency_words(d, shown, m->omega));
    if (phase->count == 0)
        document_fact(d, "phase margin", "none: there is no gain crossover");
    FOR_EACH (const msd_margin, m, phase->items, phase->count)
        document_fact(d, "phase margin", "%.6g degrees at %s", m->margin,
                      frequency_words(d, shown, m->omega));
    if (isfinite(msd_frequency_delay_margin(f)))
        document_fact(d, "delay margin", f->period > 0 ? "about %.3g s" : "%.6g s",
                      msd_frequency_delay_margin(f));
}

static void describe(document *d, frequency_unit shown, const msd_frequency *f)
{
    const msd_gains *g = &f->gains;
    document_paragraph(d, 2);
    const msd_transfer *t = f->transfer;
    const unit_name per =
        gain_unit_suffix(system_definition(t->system), signal_input(t->signal), t->output);
    d->label_width = 14;
    document_fact(d, "DC gain", "%s", gain_words(d, g->dc_gain, per.text));
    if (isfinite(g->peak_omega))
        document_fact(d, "peak gain", "%s at %s", gain_words(d, g->peak_gain, per.text),
                      frequency_words(d, shown, g->peak_omega));
    else
        document_fact(d, "peak gain", "%s, approached at high frequency",
                      gain_words(d, g->peak_gain, per.text));
    document_fact(d, "bandwidth", "%s",
                  isnan(g->bandwidth) ? "none" : frequency_words(d, shown, g->bandwidth));
    document_paragraph(d, 0);
    if (f->reduced)
        document_say(
            d,
            "These are for frequencies up to %s. The model is large, so they come from a reduced "
            "one of %ld coordinates, whose error is estimated and was checked by direct solutions.",
            frequency_words(d, shown, f->searched_to), f->reduced->model.modal.size);
    else if (f->period > 0)
        document_say(d,
                     "This is from sample to sample, every %.6g s, with the input held between "
                     "them. It ends at the Nyquist frequency, %s.",
                     f->period, frequency_words(d, shown, msd_frequency_highest(f)));
    else if (f->method->guarantee == MSD_SEARCHED)
        document_say(d,
                     "These are not certified. The model is large, so it was solved at each "
                     "frequency, and at every sharp pole. "
                     "The bandwidth and the turns of the phase come from a search up to %s%s.",
                     frequency_words(d, shown, msd_frequency_searched_to(f)),
                     f->direct->complete ? "" : ", which is below its fastest modes");
    else if (!isnan(f->searched_to))
        document_say(d, "The response was followed up to %s, and above that only round its poles.",
                     frequency_words(d, shown, msd_frequency_searched_to(f)));
    if (f->has_margins)
        add_margins(d, shown, f);
    else if (f->verdict != MSD_STABLE)
        document_say(d, "It is not stable, so a sinusoid does not settle to this response.");
}

msd_status msd_report_frequency(msd_report *report, const msd_frequency *frequency,
                                const double *omega, size_t count, msd_error *error)
{
    const msd_transfer *t = frequency->transfer;
    const char *input = msd_system_input_name(t->system, (size_t)signal_input(t->signal));
    const char *output = msd_system_output_name(t->system, t->output);
    if ((double)report->count + (double)count > LIMIT_HELD_SAMPLES)
        return FAIL(error, MSD_LIMIT, "samples in a report are past the limit of %d",
                    LIMIT_HELD_SAMPLES);
    for (size_t i = 0; i < count; i++)
        if (!(omega[i] >= 0) || !isfinite(omega[i]))
            return FAIL(error, MSD_INVALID,
                        "a frequency must be finite and not negative, and %g is not", omega[i]);
    for (size_t i = 0; i < count; i++)
        TRY(frequency_check_range(frequency, omega[i], error));
    if (frequency->method->guarantee == MSD_SEARCHED && report->format == MSD_CSV)
        model_warn(
            t->system->model, NOWHERE,
            "the model is large, so this response is not certified, and its phase is followed "
            "only up to %g rad/s; for a proof, " HINT_CERTIFY("use its transfer function"),
            msd_frequency_searched_to(frequency));
    TRY(report_begin(report, "a frequency response", ALSO_CSV | ALSO_LATEX, !t->system->rounded,
                     error));
    report->count += (slong)count;
    AUTO_FREE sample *rows = NEW(sample, count);
    const records samples = RECORDS(SAMPLE, rows, count);
    for (sample *s = rows; s < rows + count; s++)
        msd_frequency_at(frequency, s->omega = omega[s - rows], &s->re, &s->im, &s->gain,
                         &s->phase);
    document d = {0};
    if (report->format == MSD_JSON) {
        add_json(report_pair(report, "responses", input, output), frequency, samples);
    } else if (report->format == MSD_CSV) {
        records_csv(&report->body, samples, report->body.length ? NULL : "input,output,",
                    math_words(&d.pool, "%s,%s,", input ? input : "", output)->text);
    } else {
        document_heading(&d, "Frequency response of %s to %s", output, input ? input : "its start");
        describe(&d, report->frequencies, frequency);
        document_paragraph(&d, 0);
        if (count)
            records_table(&d, samples, report->frequencies);
    }
    report_add(report, &d);
    return MSD_OK;
}

msd_status msd_report_margins(msd_report *report, const msd_frequency *loop, msd_error *error)
{
    if (!loop->has_margins)
        return FAIL(error, MSD_INVALID, "this frequency response was made without margins");
    TRY(report_begin(report, "margins", ALSO_CSV | ALSO_LATEX, !loop->transfer->system->rounded,
                     error));
    json_t *list = report_list(report, "responses");
    add_json_margins(json_array_get(list, json_array_size(list) - 1), loop);
    document d = {.label_width = 14};
    add_margins(&d, report->frequencies, loop);
    report_add(report, &d);
    return MSD_OK;
}

msd_status msd_report_rms(msd_report *report, const msd_frequency *frequency,
                          const msd_spectrum *spectrum, msd_error *error)
{
    const msd_transfer *t = frequency->transfer;
    const definition *model = system_definition(t->system);
    double rms;
    const char *reason;
    TRY(report_begin(report, "an RMS", ALSO_NOTHING, !t->system->rounded, error));
    TRY(msd_frequency_rms(&rms, &reason, frequency, spectrum, error));
    json_t *list = report_list(report, "responses"),
           *item = json_array_get(list, json_array_size(list) - 1);
    json_object_set_new(item, "rms", json_number(rms));
    json_object_set_new(item, "rms_reason", reason ? json_string(reason) : json_null());
    if (reason && report->format == MSD_JSON)
        model_warn(t->system->model, NOWHERE, "the RMS of '%s' is not finite: %s",
                   msd_system_output_name(t->system, t->output), reason);
    document d = {.indent = 2, .label_width = 14};
    const unit_name own = definition_unit(model, model->outputs.names[t->output]);
    density given;
    TRY(density_init(&given, spectrum, t->system->model, (size_t)signal_input(t->signal), error));
    const char *label = inline_label(&d, "RMS", given.weighting ? given.weighting->name : "");
    if (given.weighting)
        json_object_set_new(item, "weighting", json_string(given.weighting->name));
    if (reason)
        document_fact(&d, label, "not finite: %s", reason);
    else if (given.in_gravities && !strcmp(own.text, "m/s^2"))
        document_fact(&d, label, "%.6g %s (%.6g g)", rms, own.text, rms / STANDARD_GRAVITY);
    else
        document_fact(&d, label, "%.6g%s%s", rms, *own.text ? " " : "", own.text);
    report_add(report, &d);
    return MSD_OK;
}
