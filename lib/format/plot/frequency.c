/* Bode and Nyquist diagrams. */
#include "analysis/frequency/frequency.h"
#include "analysis/stability/poles.h"
#include "base/number.h"
#include "format/plot/plot.h"
#include "signal/spectrum.h"

#include <math.h>

typedef struct {
    double omega, re, im, gain, phase;
} sample;

typedef struct {
    sample *items;
    slong count;
} curve;

static sample sample_at(const msd_frequency *f, double omega)
{
    sample s = {.omega = omega};
    msd_frequency_at(f, omega, &s.re, &s.im, &s.gain, &s.phase);
    return s;
}

/* Adds a sample, after enough others that the curve turns gently on the way to it. */
static void reach(curve *c, const msd_frequency *f, sample to, int halvings)
{
    const sample from = c->count ? c->items[c->count - 1] : to;
    if (halvings > 0 && c->count < 20000 &&
        (fabs(to.phase - from.phase) > 2 || fabs(log(to.gain / from.gain)) > 0.1)) {
        reach(c, f, sample_at(f, sqrt(from.omega) * sqrt(to.omega)), halvings - 1);
        reach(c, f, to, halvings - 1);
    } else {
        *APPEND(c->items, c->count) = to;
    }
}

/* The response's own grid, merged with an even one. */
static msd_status trace(curve *c, const msd_frequency *f, double from, double to, msd_error *error)
{
    enum { STEPS = 600 };
    const int halvings = f->method->guarantee == MSD_SEARCHED ? 0 : 5;
    if (!(from > 0 && from < to && isfinite(to)))
        return FAIL(error, MSD_INVALID, "a plot needs a range of positive frequencies");
    TRY(frequency_check_range(f, to, error));
    for (slong k = 0, own = 0; k <= STEPS; k++) {
        double omega = exp(log(from) + (log(to) - log(from)) * (double)k / STEPS);
        for (; own < f->grid_count && f->grid[own] < omega; own++)
            if (k > 0)
                reach(c, f, sample_at(f, f->grid[own]), halvings);
        reach(c, f, sample_at(f, omega), halvings);
    }
    return MSD_OK;
}

static void add_title(panel *p, const char *kind, const msd_frequency *f)
{
    const msd_transfer *t = f->transfer;
    const char *input = msd_system_input_name(t->system, (size_t)signal_input(t->signal));
    panel_title(p, "%s diagram of %s/%s%s%s", kind, msd_system_output_name(t->system, t->output),
                input ? input : "1", f->has_margins ? "; the closed loop is " : "",
                f->has_margins                         ? msd_verdict_name(f->closed_loop)
                : f->method->guarantee == MSD_SEARCHED ? " (not certified)"
                                                       : "");
}

/* A margin is a bar from the curve to 0 dB, or to the nearest -180 degrees. */
static void mark_margins(panel *p, frequency_unit shown, const msd_frequency *f, bool phase,
                         double from, double to)
{
    enum { MOST_MARKED = 4 };
    const int kind = phase ? MSD_PHASE_MARGIN : MSD_GAIN_MARGIN;
    const margin_list *list = &f->margins[kind];
    FOR_EACH (const margin_list, each, f->margins, f->has_margins ? 2 : 0)
        for (slong i = 0; i < FLINT_MIN(each->count, MOST_MARKED); i++)
            if (each->items[i].omega >= from && each->items[i].omega <= to)
                panel_rule(p, 'x', frequency_in(shown, each->items[i].omega));
    if (f->has_margins)
        panel_rule(p, 'y', phase ? -180 : 0);
    for (slong i = 0, marked = 0; i < list->count && marked < MOST_MARKED; i++) {
        if (list->items[i].omega < from || list->items[i].omega > to)
            continue;
        const sample s = sample_at(f, list->items[i].omega);
        const double x = frequency_in(shown, s.omega), y = phase ? s.phase : 20 * log10(s.gain);
        const double edge = phase ? y - remainder(y + 180, 360) : 0;
        AUTO(text) title = {0};
        text_printf(&title,
                    phase ? "phase margin %.3g° at %.3g %s" : "gain margin %.3g dB at %.3g %s",
                    phase ? list->items[i].margin : -y, x, frequency_unit_name(shown));
        panel_mark(p, title.data, "with linespoints pt 7 lw 3 %s", plot_colour(++marked));
        panel_point(p, x, y);
        panel_point(p, x, edge);
    }
}

/* Bode's straight lines: the gain, less how far each root's own factor is from its two asymptotes.
 */
static void add_asymptotes(panel *p, frequency_unit shown, const msd_frequency *f, const curve *c)
{
    enum { MOST_ROOTS = 8 };
    msd_poles *roots;
    if (!f->has_margins || f->method->guarantee == MSD_SEARCHED ||
        f->transfer->system->size > MOST_ROOTS ||
        msd_poles_new_transfer(&roots, f->transfer, true, NULL))
        return;
    if (roots->period == 0 && roots->poles.count <= MOST_ROOTS) {
        panel_mark(p, "asymptotes", "with lines dt 2 lc rgb '#888888'");
        FOR_EACH (const sample, s, c->items, c->count) {
            double level = log10(s->gain);
            for (int sign = -1; sign <= 1; sign += 2) {
                const root_list *list = sign > 0 ? &roots->poles : &roots->zeros;
                FOR_EACH (const msd_root, r, list->items, list->count)
                    level +=
                        sign * (double)r->multiplicity *
                        log10(hypot(r->re, s->omega - r->im) / fmax(s->omega, hypot(r->re, r->im)));
            }
            panel_point(p, frequency_in(shown, s->omega), 20 * level);
        }
    }
    msd_poles_free(roots);
}

msd_status msd_plot_bode(msd_plot *plot, const msd_frequency *frequency, double from, double to,
                         msd_error *error)
{
    const msd_frequency *f = frequency;
    curve c = {0};
    TRY(trace(&c, f, from, to, error));
    const frequency_unit shown = plot->frequencies;
    const msd_transfer *t = f->transfer;
    const unit_name per =
        gain_unit_suffix(system_definition(t->system), signal_input(t->signal), t->output);
    AUTO_FREE char *across = label_with_unit("frequency", frequency_unit_name(shown));
    AUTO(text) gain = {0};
    text_printf(&gain, "gain (dB%s%s)", *per.text ? " re 1" : "", per.text);
    for (int phase = 0; phase < 2; phase++) {
        panel *p = plot_add_panel(plot, across, phase ? "phase (degrees)" : gain.data);
        text_printf(&p->settings, "set logscale x\nset xrange [%.15g:%.15g]\n",
                    frequency_in(shown, from), frequency_in(shown, to));
        panel_series(p, NULL, "with lines lw 2 %s", plot_colour(0));
        double low = INFINITY, high = -INFINITY;
        FOR_EACH (const sample, s, c.items, c.count) {
            panel_point(p, frequency_in(shown, s->omega), phase ? s->phase : 20 * log10(s->gain));
            low = fmin(low, s->phase);
            high = fmax(high, s->phase);
        }
        if (low > high)
            text_add(&p->settings, "set yrange [-1:1]\n");
        else if (phase)
            text_printf(&p->settings, "set ytics %g\n",
                        high - low > 200  ? 90 * ceil((high - low) / 720)
                        : high - low > 60 ? 45
                                          : 15);
        if (!phase) {
            add_title(p, "Bode", f);
            add_asymptotes(p, shown, f, &c);
        }
        p->joined = phase;
        mark_margins(p, shown, f, phase, from, to);
        if (!phase && isnormal(f->gains.peak_gain) && f->gains.peak_omega >= from &&
            f->gains.peak_omega <= to) {
            AUTO(text) title = {0};
            text_printf(&title, "peak %.4g%s at %.4g %s", f->gains.peak_gain, per.text,
                        frequency_in(shown, f->gains.peak_omega), frequency_unit_name(shown));
            panel_mark(p, title.data, "with points pt 7 ps 1.1 %s", plot_colour(3));
            panel_point(p, frequency_in(shown, f->gains.peak_omega),
                        20 * log10(f->gains.peak_gain));
        }
    }
    memory_free(c.items);
    return MSD_OK;
}

/* A curve that runs off to infinity, or a loop gain, is shown where it passes -1. */
static double view_radius(const msd_frequency *f, const curve *c)
{
    double largest = 0, crossing = 1;
    for (slong i = 0; i < c->count; i++)
        largest = fmax(largest, c->items[i].gain);
    for (slong i = 0; i < f->margins[MSD_GAIN_MARGIN].count; i++)
        crossing = fmax(crossing, fmin(1 / f->margins[MSD_GAIN_MARGIN].items[i].margin, 10));
    if (isinf(f->gains.peak_gain) || (f->has_margins && largest > 10))
        return fmin(fmax(1.1 * largest, 1.5), 1 + 1.5 * crossing);
    return largest > 0 ? 1.1 * fmax(largest, f->has_margins) : 1;
}

static void mark_crossovers(panel *p, frequency_unit shown, const msd_frequency *f, double radius)
{
    enum { SIDES = 90, MOST_MARKED = 2 };
    panel_mark(p, NULL, "with lines lc rgb '#999999'");
    for (int k = 0; k <= SIDES; k++)
        panel_point(p, cos(2 * PI * k / SIDES), sin(2 * PI * k / SIDES));
    panel_mark(p, NULL, "with points pt 7 ps 1.1 lc rgb '#000000'");
    for (int kind = 0; kind < 2; kind++)
        for (slong i = 0; i < FLINT_MIN(f->margins[kind].count, MOST_MARKED); i++) {
            const sample s = sample_at(f, f->margins[kind].items[i].omega);
            const bool phase = kind == MSD_PHASE_MARGIN;
            if (!(s.gain < radius))
                continue;
            panel_point(p, s.re, s.im);
            panel_label(p, s.re, s.im,
                        phase ? "left offset 0.8,-0.8 font ',11'"
                              : "left offset 0.3,1.3 font ',11'",
                        phase ? "phase margin %.3g° at %.3g %s" : "gain margin %.3g dB at %.3g %s",
                        phase ? f->margins[kind].items[i].margin : -20 * log10(s.gain),
                        frequency_in(shown, s.omega), frequency_unit_name(shown));
        }
}

msd_status msd_plot_nyquist(msd_plot *plot, const msd_frequency *frequency, double from, double to,
                            msd_error *error)
{
    curve c = {0};
    TRY(trace(&c, frequency, from, to, error));
    const double radius = view_radius(frequency, &c);
    double rightmost = 1;
    FOR_EACH (const sample, s, c.items, c.count)
        rightmost = s->gain < radius ? fmax(rightmost, s->re) : rightmost;
    const double left =
        -1.6 * radius - (frequency->has_margins ? fmax(radius - rightmost, 0) / 2 : 0);
    panel *p = plot_add_panel(plot, "real part", "imaginary part");
    add_title(p, "Nyquist", frequency);
    p->keeps_view = true;
    text_printf(
        &p->settings,
        "set size ratio -1\nset offsets 0, 0, 0, 0\nset xrange [%g:%g]\nset yrange [%g:%g]\n", left,
        left + 3.2 * radius, -radius, radius);
    if (frequency->has_margins)
        mark_crossovers(p, plot->frequencies, frequency, radius);
    panel_rule(p, 'x', 0);
    panel_rule(p, 'y', 0);
    for (int sign = 1; sign >= -1; sign -= 2) {
        panel_series(p, sign > 0 ? "positive frequencies" : "negative frequencies",
                     "with lines %s %s", sign > 0 ? "lw 2" : "dt 2", plot_colour(0));
        FOR_EACH (const sample, s, c.items, c.count) {
            /* Across a pole on the axis the curve goes round at infinity, not through the middle.
             */
            if (s > c.items && fabs(s->phase - s[-1].phase) > 170 && s->gain > radius)
                panel_point(p, NAN, NAN);
            panel_point(p, s->re, sign * s->im);
        }
    }
    /* One arrow, on the longest step in view, shows the way of rising frequency. */
    const sample *longest = NULL;
    double length = 0;
    for (const sample *s = c.items + 1; s < c.items + c.count; s++)
        if (fmax(s->gain, s[-1].gain) < 0.95 * radius &&
            hypot(s->re - s[-1].re, s->im - s[-1].im) > length) {
            length = hypot(s->re - s[-1].re, s->im - s[-1].im);
            longest = s;
        }
    if (longest)
        text_printf(&p->settings,
                    "set arrow from %g,%g to %g,%g head filled size screen 0.02,20 fixed %s\n",
                    longest[-1].re, longest[-1].im, longest->re, longest->im, plot_colour(0));
    if (radius > 0.7) {
        panel_mark(p, "-1", "with points pt 1 ps 2 lw 2 %s", plot_colour(1));
        panel_point(p, -1, 0);
    }
    memory_free(c.items);
    return MSD_OK;
}

msd_status msd_plot_spectrum(msd_plot *plot, const msd_frequency *frequency,
                             const msd_spectrum *spectrum, double from, double to, msd_error *error)
{
    const msd_transfer *t = frequency->transfer;
    const definition *model = system_definition(t->system);
    density d;
    double rms;
    curve c = {0};
    TRY(density_init(&d, spectrum, t->system->model, (size_t)signal_input(t->signal), error));
    TRY(msd_frequency_rms(&rms, NULL, frequency, spectrum, error));
    TRY(trace(&c, frequency, d.low > 0 ? d.low : fmin(from, d.high / 10),
              isinf(d.high) ? fmax(to, 10 * d.low) : d.high, error));
    unit_name own = definition_unit(model, model->outputs.names[t->output]);
    const double size = d.in_gravities && !strcmp(own.text, "m/s^2") ? STANDARD_GRAVITY : 1;
    own = size == 1 ? own : (unit_name){"g"};
    AUTO_FREE char *across = label_with_unit("frequency", frequency_unit_name(plot->frequencies));
    AUTO(text) up = {0};
    if (d.weighting)
        text_printf(&up, "%s-weighted ", d.weighting->name);
    text_printf(&up, *own.text ? "density ((%s)^2/Hz)" : "density (per Hz)%s", own.text);
    panel *p = plot_add_panel(plot, across, up.data);
    panel_title(
        p, isinf(rms) ? "Spectrum of %s; its RMS is not finite" : "Spectrum of %s; RMS %.4g %s",
        msd_system_output_name(t->system, t->output), rms / size, own.text);
    text_add(&p->settings, "set logscale xy\nset autoscale xfix\nset offsets 0, 0, 0, 0\n");
    panel_series(p, NULL, "with lines lw 2 %s", plot_colour(0));
    FOR_EACH (const sample, s, c.items, c.count) {
        const double value = pow(s->gain / size, 2) * density_at(&d, s->omega);
        panel_point(p, frequency_in(plot->frequencies, s->omega), value > 0 ? value : NAN);
    }
    memory_free(c.items);
    return MSD_OK;
}
