/* Measured frequency responses beside their fits, and the MAC. */
#include "study/modal/modal_test.h"

#include "base/memory.h"
#include "base/number.h"
#include "format/plot/plot.h"
#include "study/modal/mac.h"

#include <math.h>

panel *draw_measured_response(msd_plot *plot, const char *title, const double *omega,
                              const double complex *data, const double complex *fitted, slong count,
                              bool with_phase)
{
    AUTO_FREE char *across = label_with_unit("frequency", frequency_unit_name(plot->frequencies));
    for (int phase = 0; phase <= with_phase; phase++) {
        panel *p = plot_add_panel(plot, across, phase ? "phase (degrees)" : "gain (dB)");
        p->joined = phase;
        if (!phase)
            panel_title(p, "%s", title);
        /* An analyser's even lines are shown evenly. */
        const bool is_even = omega[count / 2] > 0.4 * omega[count - 1];
        text_printf(&p->settings, "%sset autoscale xfix\n", is_even ? "" : "set logscale x\n");
        for (int is_fit = 0; is_fit < 2; is_fit++) {
            AUTO_FREE bucket *buckets = NEW(bucket, BUCKETS);
            double angle = 0;
            for (slong i = 0; i < count; i++) {
                const double complex value = is_fit ? fitted[i] : data[i];
                /* The data take the turn that the fit is on. */
                angle += remainder(carg(fitted[i]) - angle, 2 * PI);
                bucket_add(buckets, (size_t)i, (size_t)count,
                           frequency_in(plot->frequencies, omega[i]),
                           phase ? (angle + remainder(carg(value) - angle, 2 * PI)) * 180 / PI
                                 : 20 * log10(cabs(value)));
            }
            panel_series(p, is_fit ? "fit" : "data",
                         is_fit ? "with lines lw 1.5 %s" : "with points pt 7 ps 0.4 %s",
                         plot_colour(!is_fit));
            panel_buckets(p, buckets);
        }
    }
    return plot->panels[plot->panel_count - 1 - with_phase];
}

void msd_plot_modal_test(msd_plot *plot, const msd_modal_test *test)
{
    enum { MOST_WITH_PHASE = 3 };
    const response_data *data = &test->data;
    AUTO_FREE double *omega = NEW(double, data->rows);
    for (slong i = 0; i < data->rows; i++)
        omega[i] = data->omega[i] * test->top;
    for (slong r = 0; r < FLINT_MIN(data->responses, MOST_DRAWN_RESPONSES); r++) {
        AUTO(text) title = {0};
        text_printf(&title, "Fit of %s", test->nodes[r]);
        panel *p = draw_measured_response(plot, title.data, omega, data->values + r * data->rows,
                                          test->fit.values + r * data->rows, data->rows,
                                          data->responses <= MOST_WITH_PHASE);
        FOR_EACH (const msd_tested_mode, mode, test->modes, test->mode_count)
            panel_rule(p, 'x', frequency_in(plot->frequencies, mode->omega));
    }
}

void msd_plot_mac(msd_plot *plot, const msd_mac *mac)
{
    enum { MOST_MODES = 60, MOST_LABELLED = 12 };
    const slong rows = FLINT_MIN(mac->rows, MOST_MODES),
                columns = FLINT_MIN(mac->columns, MOST_MODES);
    panel *p = plot_add_panel(plot, "the model's mode", "the given mode");
    panel_title(p, "Modal assurance criterion over %ld nodes", mac->shared_nodes);
    text_printf(
        &p->settings,
        "unset grid\nset rmargin 14\nset colorbox\nset cbrange [0:1]\nset cblabel 'MAC'\n"
        "set palette defined (0 '#f7fbff', 1 '#6baed6', 2 '#08306b')\nset offsets 0, 0, 0, 0\n"
        "set xrange [0.5:%ld.5]\nset yrange [%ld.5:0.5]\nset xtics %ld scale 0\nset ytics %ld "
        "scale 0\n",
        columns, rows, 1 + (columns - 1) / 20, 1 + (rows - 1) / 20);
    panel_series(p, NULL, "using 1:2:(0.48):(0.48):3 with boxxyerror lc palette fs solid noborder");
    for (slong i = 0; i < rows; i++)
        for (slong j = 0; j < columns; j++) {
            const double value =
                isnan(mac->values[i * mac->columns + j]) ? 0 : mac->values[i * mac->columns + j];
            text_printf(panel_points(p), "%ld %ld %.6g\n", j + 1, i + 1, value);
            if (FLINT_MAX(rows, columns) <= MOST_LABELLED)
                text_printf(&p->settings, "set label '%.2f' at %ld,%ld center front tc rgb '%s'\n",
                            value, j + 1, i + 1, value > 0.6 ? "white" : "black");
        }
}
