#include "analysis/frequency/frequency.h"
#include "base/limits.h"
#include "base/number.h"
#include "format/report/report.h"

#include <math.h>

enum { OMEGA, RE, IM, GAIN, PHASE, COLUMNS };

static json_t *json_margins(const margin_list *margins)
{
    json_t *list = json_array();
    FOR_EACH (const msd_margin, m, margins->items, margins->count)
        json_array_append_new(list, json_pack("{s:o, s:o}", "omega", json_number(m->omega),
                                              "margin", json_number(m->margin)));
    return list;
}

static void add_json(json_t *item, const msd_frequency *f, const double *rows, size_t count)
{
    static const char *const keys[COLUMNS] = {"omega", "re", "im", "gain", "phase"};
    const msd_gains *g = &f->gains;
    json_t *samples = json_object();
    for (int k = 0; k < COLUMNS; k++)
        json_object_set_new(samples, keys[k], json_numbers(rows + k, count, COLUMNS));
    json_object_set_new(item, "dc_gain", json_number(g->dc_gain));
    json_object_set_new(item, "peak",
                        json_pack("{s:o, s:o}", "gain", json_number(g->peak_gain), "omega",
                                  json_number(g->peak_omega)));
    json_object_set_new(item, "bandwidth", json_number(g->bandwidth));
    json_object_set_new(item, "samples", samples);
    if (f->has_margins)
        json_object_set_new(item, "margins",
                            json_pack("{s:o, s:o, s:o, s:s}", "gain_at_zero",
                                      json_number(msd_frequency_gain_margin_at_zero(f)), "gain",
                                      json_margins(&f->margins[MSD_GAIN_MARGIN]), "phase",
                                      json_margins(&f->margins[MSD_PHASE_MARGIN]), "closed_loop",
                                      msd_verdict_name(f->closed_loop)));
}

static void add_gain(text *out, const char *label, double gain)
{
    text_printf(out, "  %-14s", label);
    if (isinf(gain))
        text_add(out, "infinite");
    else
        text_printf(out, gain != 0 ? "%.6g (%.4g dB)" : "0", gain, 20 * log10(fabs(gain)));
}

static void add_frequency(text *out, const char *before, double omega)
{
    text_printf(out, "%s%.6g rad/s (%.6g Hz)\n", before, omega, omega / (2 * PI));
}

static void add_margins(text *out, const msd_frequency *f)
{
    text_printf(out, "\nUnder unit negative feedback, the closed loop is %s.\n%s\n",
                msd_verdict_name(f->closed_loop),
                f->closed_loop == MSD_STABLE
                    ? ""
                    : "The margins below are therefore not margins of safety.\n");
    for (int kind = MSD_GAIN_MARGIN; kind <= MSD_PHASE_MARGIN; kind++) {
        const margin_list *list = &f->margins[kind];
        const char *label = kind == MSD_GAIN_MARGIN ? "gain margin" : "phase margin";
        const double at_zero = kind == MSD_GAIN_MARGIN ? msd_frequency_gain_margin_at_zero(f) : NAN;
        if (!isnan(at_zero)) {
            add_gain(out, label, at_zero);
            text_add(out, " at zero frequency\n");
        } else if (list->count == 0)
            text_printf(out, "  %-14snone: there is no %s crossover\n", label,
                        kind == MSD_GAIN_MARGIN ? "phase" : "gain");
        FOR_EACH (const msd_margin, m, list->items, list->count) {
            if (kind == MSD_GAIN_MARGIN)
                add_gain(out, label, m->margin);
            else
                text_printf(out, "  %-14s%.6g degrees", label, m->margin);
            add_frequency(out, " at ", m->omega);
        }
    }
}

static void add_text(text *out, const msd_frequency *f, const double *rows, size_t count)
{
    const msd_gains *g = &f->gains;
    add_gain(out, "DC gain", g->dc_gain);
    text_add(out, "\n");
    add_gain(out, "peak gain", g->peak_gain);
    if (isfinite(g->peak_omega))
        add_frequency(out, " at ", g->peak_omega);
    else
        text_add(out, ", approached at high frequency\n");
    if (isnan(g->bandwidth))
        text_add(out, "  bandwidth     none\n");
    else
        add_frequency(out, "  bandwidth     ", g->bandwidth);
    if (!f->has_margins && polynomial_verdict(&f->poles) != MSD_STABLE)
        text_add(out, "\nIt is not stable, so a sinusoid does not settle to this response.\n");
    if (f->has_margins)
        add_margins(out, f);
    if (count)
        text_printf(out, "\n%15s%15s%15s%18s\n", "omega (rad/s)", "gain", "gain (dB)",
                    "phase (degrees)");
    for (const double *row = rows; row < rows + count * COLUMNS; row += COLUMNS) {
        layout_number(out, row[OMEGA], 15);
        layout_number(out, row[GAIN], 15);
        layout_number(out, 20 * log10(row[GAIN]), 15);
        layout_number(out, row[PHASE], 18);
        text_add(out, "\n");
    }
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
    TRY(report_begin(report, "a frequency response", ALSO_CSV, !t->system->rounded, error));
    report->count += (slong)count;
    double *rows = NEW(double, count *COLUMNS);
    for (size_t i = 0; i < count; i++) {
        double *row = rows + i * COLUMNS;
        msd_frequency_at(frequency, row[OMEGA] = omega[i], row + RE, row + IM, row + GAIN,
                         row + PHASE);
    }
    if (report->format == MSD_JSON) {
        add_json(report_pair(report, "responses", input, output), frequency, rows, count);
    } else if (report->format == MSD_TEXT) {
        text_printf(report_paragraph(report), "Frequency response of %s to %s:\n\n", output,
                    input ? input : "its start");
        add_text(&report->body, frequency, rows, count);
    } else {
        text_add(&report->body, report->body.length ? "" : "input,output,omega,re,im,gain,phase\n");
        for (size_t i = 0; i < count * COLUMNS; i++) {
            if (i % COLUMNS == 0)
                text_printf(&report->body, "%s,%s,", input ? input : "", output);
            csv_number(&report->body, rows[i], i % COLUMNS == PHASE ? '\n' : ',');
        }
    }
    memory_free(rows);
    return MSD_OK;
}
