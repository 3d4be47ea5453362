/* Pictures against time: a closed-form response, and a fit. */
#include "analysis/response/response.h"
#include "base/number.h"
#include "format/plot/plot.h"
#include "study/check/check.h"
#include "study/fit/fit.h"

#include <math.h>

static void add_curve(panel *p, const double *times, double until, const double *values,
                      size_t count)
{
    AUTO_FREE bucket *buckets = NEW(bucket, BUCKETS);
    for (size_t i = 0; i < count; i++)
        bucket_add(buckets, i, count, times ? times[i] : until * (double)i / (double)(count - 1),
                   values[i]);
    panel_buckets(p, buckets);
}

static panel *add_output_panel(msd_plot *plot, const char *label, const definition *d,
                               size_t output)
{
    AUTO_FREE char *with_unit = label_with_unit(label, output_unit_suffix(d, output).text);
    panel *p = plot_add_panel(plot, "time (s)", with_unit);
    return p;
}

static void mark_point(panel *p, const char *what, double t, double y, double until, bool above)
{
    panel_mark(p, NULL, "with points pt 7 ps 1.1 lc rgb '#000000'");
    panel_point(p, t, y);
    panel_label(p, t, y,
                t > 0.7 * until ? (above ? "right offset 0,1.1" : "right offset 0,-1.1")
                : above         ? "left offset 1,0.5"
                                : "left offset 1,-1.1",
                "%s at %.4g s", what, t);
}

static void add_dimension(panel *p, double x, double y, double to_x, double to_y)
{
    text_printf(&p->settings,
                "set arrow from %.15g,%.15g to %.15g,%.15g heads filled size screen 0.009,20 lc "
                "rgb '#444444' front\n",
                x, y, to_x, to_y);
}

static void mark_levels(panel *p, const msd_response *r, double until)
{
    const msd_metrics *m = &r->metrics;
    if (isnan(m->final))
        return;
    const double width =
        r->band / 100 * (isnan(m->overshoot) ? m->peak : fabs(m->final - m->initial));
    if (width > 0) {
        panel_mark(p, NULL, "with filledcurves closed fs solid 0.25 noborder %s", plot_colour(2));
        for (int corner = 0; corner < 4; corner++)
            panel_point(p, corner % 3 ? until : 0, m->final + (corner < 2 ? width : -width));
    }
    panel_mark(p, NULL, "with lines lt 2 dt 2 lc rgb '#444444'");
    panel_point(p, 0, m->final);
    panel_point(p, until, m->final);
    panel_label(p, until, m->final,
                m->final - m->min >= m->max - m->final ? "right offset -0.5,-2.3"
                                                       : "right offset -0.5,2.3",
                "final value %.4g, %g%% band", m->final, r->band);
}

/* The rise is from 10% to 90% of the change. */
static void mark_step(panel *p, const msd_response *r, const double *values, size_t count,
                      double until)
{
    const msd_metrics *m = &r->metrics;
    const double change = m->final - m->initial, extreme = change > 0 ? m->max : m->min,
                 when = change > 0 ? m->max_time : m->min_time;
    if (m->overshoot > 4 && when <= until) {
        add_dimension(p, when, m->final, when, extreme);
        panel_label(p, when, extreme, change > 0 ? "left offset 1,-0.7" : "left offset 1,0.7",
                    "overshoot %.3g%%", m->overshoot);
    }
    size_t k = 1;
    while (k < count && (values[k] - m->initial) / change < 0.1)
        k++;
    const double start = until * ((double)k - 0.5) / (double)(count - 1),
                 level = m->initial + 0.1 * change;
    if (m->rise_time > 0 && start + m->rise_time < 0.8 * until) {
        add_dimension(p, start, level, start + m->rise_time, level);
        panel_label(p, start + m->rise_time, level, "left offset 0.7,0", "rise time %.4g s",
                    m->rise_time);
    }
}

msd_status msd_plot_response(msd_plot *plot, msd_response *response, double until, double band,
                             const msd_check *check, msd_error *error)
{
    const msd_metrics *metrics;
    TRY(msd_response_metrics(&metrics, response, band, error));
    /* Enough samples to catch the extremes of fast ringing, which the buckets then keep. */
    double fastest = 0;
    for (slong i = 0; i < response->term_count; i++)
        fastest = fmax(fastest, response->terms[i].pole_im);
    size_t count =
        (size_t)fmin(fmax(8 * fastest * until, 1000), 2e7 / (double)(response->term_count + 100));
    AUTO_FREE double *values = NEW(double, count);
    TRY(msd_response_sample(values, response, until, count, 0, count, error));

    const char *name = msd_system_output_name(response->system, response->output);
    panel *p = add_output_panel(plot, name, system_definition(response->system), response->output);
    panel_title(p, "%s of %s%s%s%s", *response->excitation.caption ? "Response" : "Free response",
                name, *response->excitation.caption ? " to " : "", response->excitation.caption,
                msd_response_impulse_count(response) ? " (impulse at t = 0 not shown)" : "");
    /* The labels need room above and below the curve. */
    text_printf(&p->settings, "set xrange [0:%.15g]\nset offsets 0, 0, graph 0.16, graph 0.12\n",
                until);
    mark_levels(p, response, until);
    mark_step(p, response, values, count, until);
    panel_series(p, check ? "closed form" : NULL, "with lines lt 1 lw 2 %s", plot_colour(0));
    add_curve(p, NULL, until, values, count);
    if (check)
        panel_mark(p, "simulation", "with points pt 6 ps 0.9 %s", plot_colour(1));
    for (int k = 0; check && k <= CHECK_STEPS; k += 8)
        panel_point(p, check->until * k / CHECK_STEPS, check->simulated[k]);
    if (metrics->peak_time <= until)
        mark_point(p, "peak", metrics->peak_time, msd_response_at(response, metrics->peak_time),
                   until, true);
    if (metrics->settling_time <= until)
        mark_point(p, "settled", metrics->settling_time,
                   msd_response_at(response, metrics->settling_time), until,
                   metrics->peak_time < metrics->settling_time / 2);

    return MSD_OK;
}

static void draw_response_fit(msd_plot *plot, const msd_fit *fit, const fitted_response *r)
{
    const definition *d = fit->model->definition;
    AUTO_FREE double complex *values = NEW(double complex, 2 * fit->row_count);
    AUTO(text) title = {0};
    for (slong i = 0; i < 2 * fit->row_count; i++)
        values[i] = fit_response_at(fit, r, i % fit->row_count, i >= fit->row_count);
    text_printf(&title, "Fit of %s/%s%s", listed_name(d, &d->outputs, r->output),
                listed_name(d, &d->inputs, fit->input), fit->converged ? "" : " (not converged)");
    draw_measured_response(plot, title.data, fit->times, values, values + fit->row_count,
                           fit->row_count, r->has_phase);
}

void msd_plot_fit(msd_plot *plot, const msd_fit *fit)
{
    if (fit->estimates && fit->of_frequency) {
        FOR_EACH (const fitted_response, r, fit->responses,
                  FLINT_MIN(fit->response_count, MOST_DRAWN_RESPONSES))
            draw_response_fit(plot, fit, r);
        return;
    }
    const definition *d = fit->model->definition;
    const size_t rows = (size_t)fit->row_count;
    for (slong c = 0; fit->estimates && c < fit->channel_count; c++) {
        const channel *ch = &fit->channels[c];
        const char *name = listed_name(d, &d->outputs, ch->output);
        panel *p = add_output_panel(plot, name, d, ch->output);
        panel_title(p, "Fit of %s%s", name, fit->converged ? "" : " (not converged)");
        panel_series(p, "data", "with points pt 7 ps 0.4 %s", plot_colour(1));
        add_curve(p, fit->times, 0, ch->measured, rows);
        panel_series(p, "fit", "with lines lw 1.5 %s", plot_colour(0));
        add_curve(p, fit->times, 0, ch->fitted, rows);

        AUTO_FREE double *residual = NEW(double, rows);
        for (size_t i = 0; i < rows; i++)
            residual[i] = ch->measured[i] - ch->fitted[i];
        p = add_output_panel(plot, "residual (data - fit)", d, ch->output);
        p->joined = true;
        panel_rule(p, 'y', 0);
        panel_series(p, NULL, "with points pt 7 ps 0.4 %s", plot_colour(1));
        add_curve(p, fit->times, 0, residual, rows);
    }
}
