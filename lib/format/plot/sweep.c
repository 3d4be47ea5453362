/* Histograms of a random sweep, and Campbell diagrams. */
#include "base/number.h"
#include "format/plot/gather.h"
#include "study/sweep/campbell.h"

#include <math.h>

static void draw_histogram(msd_plot *plot, const gathered *g, slong k)
{
    enum { MOST_BINS = 60 };
    const table_column *c = &g->columns[k];
    double low = INFINITY, high = -INFINITY, counts[2][MOST_BINS] = {{0}};
    const bool judged = g->columns[g->column_count - 1].role == COLUMN_PASS;
    for (slong i = 0; i < g->kept; i++)
        if (isfinite(g->rows[i * g->width + k])) {
            low = fmin(low, g->rows[i * g->width + k]);
            high = fmax(high, g->rows[i * g->width + k]);
        }
    if (low > high)
        return;
    const slong bins = (slong)fmin(fmax(2 * cbrt((double)g->kept), 5), MOST_BINS);
    const double width = high - low > SOLVE_ROUNDING * fabs(low)
                             ? (high - low) / (double)bins
                             : fmax(fabs(low) / 100, TINY_FACTOR);
    for (const double *row = g->rows; row < g->rows + g->kept * g->width; row += g->width)
        if (isfinite(row[k]))
            counts[judged && row[g->column_count - 1] == 0]
                  [FLINT_MIN((slong)((row[k] - low) / width), bins - 1)] += 100 / (double)g->kept;
    panel *p = plot_add_panel(plot, c->name, "share of samples (%)");
    double left = low - width, right = low + (double)(bins + 1) * width;
    for (int side = 0; side < 2; side++)
        if (c->has_limit[side] &&
            fabs(c->limits[side] - (low + high) / 2) < 3 * (double)bins * width) {
            text_printf(&p->settings,
                        "set arrow from first %.15g, graph 0 to first %.15g, graph 1 nohead dt 2 "
                        "lw 2 front\n"
                        "set label 'limit' at first %.15g, graph 0.93 %s front\n",
                        c->limits[side], c->limits[side], c->limits[side],
                        side ? "right offset -0.5" : "left offset 0.5");
            left = fmin(left, c->limits[side] - width);
            right = fmax(right, c->limits[side] + width);
        }
    text_printf(&p->settings,
                "set xrange [%.15g:%.15g]\nset xtics %.15g\nset yrange [0:*]\nset offsets 0, 0, "
                "graph 0.1, 0\nset boxwidth %.15g absolute\n",
                left, right, round_up_tidily((right - left) / 6), width);
    for (int fails = judged; fails >= 0; fails--) {
        panel_series(p,
                     !judged ? NULL
                     : fails ? "fail"
                             : "pass",
                     "with boxes fs %s %s", fails ? "pattern 4" : "solid 0.6", plot_colour(fails));
        for (slong i = 0; i < bins; i++)
            panel_point(p, low + ((double)i + 0.5) * width,
                        counts[0][i] + (fails ? counts[1][i] : 0));
    }
}

void draw_histograms(msd_plot *plot, const gathered *g)
{
    enum { MOST_PANELS = 12 };
    for (slong k = 0; k < g->column_count; k++)
        if (g->columns[k].role == COLUMN_VALUE ||
            (g->columns[k].is_drawn && g->column_count <= MOST_PANELS))
            draw_histogram(plot, g, k);
}

/* The speed is shown in rpm if the model defines it so. */
static double speed_scale(char **label, const msd_campbell *c)
{
    const msd_scenario *s = &c->sweep->scenario;
    const definition *d = s->model->definition;
    const bool in_rpm = c->radians == 1 && d->symbols[s->ranges->name].counts.angles > 0;
    *label = label_with_unit(name_of(d, s->ranges->name), in_rpm            ? "rpm"
                                                          : c->radians == 1 ? "rad/s"
                                                                            : "Hz");
    return in_rpm ? 30 / PI : 1;
}

void msd_plot_campbell(msd_plot *plot, const msd_campbell *campbell)
{
    enum { MOST_KEYS = 8 };
    const msd_campbell *c = campbell;
    const frequency_unit shown = plot->frequencies;
    AUTO_FREE char *across = NULL, *up = label_with_unit("frequency", frequency_unit_name(shown));
    AUTO_FREE double complex *curves = campbell_follow_modes(c);
    const double scale = speed_scale(&across, c), first = c->stations->speed,
                 last = c->stations[c->station_count - 1].speed;
    double top = 0, reach = 0;
    FOR_EACH (const double, order, c->orders, c->order_count)
        reach = fmax(reach, *order * c->radians * fmax(fabs(first), fabs(last)));
    panel *p = plot_add_panel(plot, across, up);
    panel_title(p, "Campbell diagram");
    for (slong k = 0; k < c->mode_count; k++) {
        AUTO(text) name = {0};
        text_printf(&name, "mode %ld", k + 1);
        /* Modes far above every order would flatten the rest. */
        if (k > 1 && cabs(curves[k]) > 2 * reach &&
            cabs(curves[(c->station_count - 1) * c->mode_count + k]) > 2 * reach)
            continue;
        panel_series(p, k < MOST_KEYS ? name.data : NULL, "with lines lw 2.5 %s", plot_colour(k));
        for (slong i = 0; i < c->station_count; i++) {
            panel_point(p, scale * c->stations[i].speed,
                        frequency_in(shown, cabs(curves[i * c->mode_count + k])));
            top = fmax(top, cabs(curves[i * c->mode_count + k]));
        }
    }
    top *= 1.1;
    FOR_EACH (const double, order, c->orders, c->order_count) {
        const double end = fabs(last) > fabs(first) ? last : first,
                     at = copysign(fmin(fabs(end), top / (*order * c->radians)), end) * 0.93;
        panel_mark(p, NULL, "with lines dt 2 lc rgb '#444444'");
        FOR_EACH (const station, s, c->stations, c->station_count)
            panel_point(p, scale * s->speed,
                        frequency_in(shown, *order * c->radians * fabs(s->speed)));
        text_printf(&p->settings, "set label '%g×' at %.15g,%.15g right offset -0.6,0.3 front\n",
                    *order, scale * at, frequency_in(shown, *order * c->radians * fabs(at)));
    }
    if (c->crossing_count)
        panel_series(p, "critical speed", "with points pt 6 ps 1.8 lw 2 lc rgb '#000000'");
    FOR_EACH (const msd_critical_speed, x, c->crossings, c->crossing_count)
        panel_point(p, scale * x->value, frequency_in(shown, x->omega));
    text_printf(&p->settings, "set autoscale xfix\nset offsets 0, 0, 0, 0\nset yrange [0:%.15g]\n",
                frequency_in(shown, top));
}
