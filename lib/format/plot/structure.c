/* Pole-zero maps and mode shapes. */
#include "analysis/modes/modes.h"
#include "analysis/stability/poles.h"
#include "base/number.h"
#include "format/plot/plot.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double left, right, top;
} extent;

static void add_roots(panel *p, extent *view, const root_list *roots)
{
    FOR_EACH (const msd_root, r, roots->items, roots->count) {
        panel_point(p, r->re, r->im);
        *view = (extent){fmin(view->left, r->re), fmax(view->right, r->re), fmax(view->top, r->im)};
        if (r->multiplicity > 1)
            text_printf(&p->settings, "set label '%zu' at %.15g,%.15g offset 1,0.7\n",
                        r->multiplicity, r->re, r->im);
    }
}

void panel_s_plane(panel *p, double left, double right, double top)
{
    enum { STEPS = 40 };
    const double reach = hypot(left, top), spacing = round_up_tidily(fmax(-left, top) / 4);
    text_printf(
        &p->settings,
        "unset grid\nset clip two\nset object rectangle from first 0, graph 0 to graph 1, graph 1 "
        "behind fs solid 0.1 noborder fc rgb '#d55e00'\nset xrange [%g:%g]\nset yrange [%g:%g]\n",
        left, right, -top, top);
    panel_mark(p, NULL, "with lines lc rgb '#d0d0d0'");
    for (int k = 1; k < 10; k += 2) {
        const double zeta = k / 10., sine = sqrt(1 - zeta * zeta),
                     edge = 0.93 * fmin(-left / zeta, top / sine);
        for (int side = -1; side <= 1; side++)
            panel_point(p, -reach * zeta * abs(side), reach * sine * side);
        panel_point(p, NAN, NAN);
        panel_label(p, -edge * zeta, edge * sine, "center font ',11' tc rgb '#666666'",
                    k == 5 ? "ζ = %g" : "%g", zeta);
    }
    for (int k = 1; k * spacing < reach; k++) {
        for (int i = 0; i <= STEPS; i++)
            panel_point(p, -k * spacing * sin(PI * i / STEPS), k * spacing * cos(PI * i / STEPS));
        panel_point(p, NAN, NAN);
        if (k * spacing < 0.95 * top)
            panel_label(p, 0, -k * spacing, "left offset 0.4,0 font ',11' tc rgb '#666666'",
                        "ωn = %g", k * spacing);
    }
}

static void draw_sampled_poles(msd_plot *plot, const msd_poles *poles)
{
    enum { SIDES = 180 };
    panel *p = plot_add_panel(plot, "real part of z", "imaginary part of z");
    panel_title(p, "Poles of the loop, sampled every %g s: %s", poles->period,
                msd_verdict_name(poles->verdict));
    panel_mark(p, "unit circle", "with lines dt 2 lc rgb '#444444'");
    for (int k = 0; k <= SIDES; k++)
        panel_point(p, cos(2 * PI * k / SIDES), sin(2 * PI * k / SIDES));
    extent view = {-1, 1, 1};
    panel_series(p, "pole", "with points pt 2 ps 1.6 lw 2 %s", plot_colour(0));
    add_roots(p, &view, &poles->poles);
    const double reach = 1.15 * fmax(fmax(-view.left, view.right), view.top);
    text_printf(
        &p->settings,
        "set size ratio -1\nset offsets 0, 0, 0, 0\nset xrange [%g:%g]\nset yrange [%g:%g]\n",
        -1.5 * reach, 1.5 * reach, -reach, reach);
    panel_rule(p, 'x', 0);
    panel_rule(p, 'y', 0);
}

void msd_plot_poles(msd_plot *plot, const msd_poles *poles)
{
    if (poles->period > 0) {
        draw_sampled_poles(plot, poles);
        return;
    }
    panel *p = plot_add_panel(plot, "real part (1/s)", "imaginary part (rad/s)");
    const msd_transfer *t = poles->transfer;
    const char *input =
        t ? msd_system_input_name(t->system, (size_t)signal_input(t->signal)) : NULL;
    if (t)
        panel_title(p, "%s of %s/%s: %s", poles->with_zeros ? "Poles and zeros" : "Poles",
                    msd_system_output_name(t->system, t->output), input ? input : "1",
                    msd_verdict_name(poles->verdict));
    else
        panel_title(p, "Poles of the system: %s", msd_verdict_name(poles->verdict));
    text_add(&p->settings, "set offsets 0, 0, 0, 0\n");
    extent view = {0, 0, 0};
    panel_series(p, "pole", "with points pt 2 ps 1.6 lw 2 %s", plot_colour(0));
    add_roots(p, &view, &poles->poles);
    if (poles->zeros.count)
        panel_series(p, "zero", "with points pt 6 ps 1.6 lw 2 %s", plot_colour(1));
    add_roots(p, &view, &poles->zeros);
    /* Equal scales keep the angles of the damping ratios true. */
    const double size =
        view.top > 0 || view.right > view.left ? fmax((view.right - view.left) / 2.4, view.top) : 1;
    const double right = view.right + 0.7 * size;
    text_add(&p->settings, "set size ratio -1\n");
    panel_s_plane(p, right - 3.4 * size, right, 1.2 * size);
    panel_rule(p, 'x', 0);
    panel_rule(p, 'y', 0);
}

/* Whether the nodes are masses of one kind, each joined only to the next. The first may be
 * `grounded`. */
static bool is_chain(bool *grounded, const msd_system *system)
{
    bool chain = system->element_count > 0, weighs[2] = {false, false};
    FOR_EACH (const element, el, system->elements, system->element_count) {
        slong low = WORD_MAX, high = -1, count = 0;
        FOR_EACH (const term, t, el->stretch.terms, el->stretch.count)
            if (t->signal >= 0) {
                low = FLINT_MIN(low, t->signal);
                high = FLINT_MAX(high, t->signal);
                count++;
            }
        weighs[el->kind->has_weight] |= !el->kind->two_ended;
        /* Damping has no say in an undamped shape. */
        chain &= el->kind->order == 1 || (!el->of_matrix && (count == 0 || high - low <= 1));
        *grounded |= el->kind->two_ended && count == 1 && low == 0;
    }
    return chain && !(weighs[0] && weighs[1]);
}

void msd_plot_modes(msd_plot *plot, const msd_modes *modes)
{
    enum { MOST_MODES = 6, MOST_LABELS = 10 };
    const slong n = modes_shown_count(modes), stride = (n + MOST_LABELS - 1) / MOST_LABELS;
    bool grounded = false;
    const bool joined = is_chain(&grounded, modes->system) || modes->shown;
    grounded &= joined && !modes->shown;
    for (slong k = 0; k < FLINT_MIN(modes->count, MOST_MODES); k++) {
        const msd_mode *mode = &modes->items[k];
        panel *p = plot_add_panel(plot, "node", "shape");
        if (!mode->is_rigid)
            panel_title(p, "Mode %ld: %.4g %s, period %.4g s", k + 1,
                        frequency_in(plot->frequencies, mode->omega),
                        frequency_unit_name(plot->frequencies), mode->period);
        else
            panel_title(p, "Mode %ld: rigid body", k + 1);
        double largest = 0;
        text_printf(&p->settings, "set xtics noenhanced (%s",
                    grounded && n < MOST_LABELS ? "'base' 0, " : "");
        for (slong i = 0; i < n; i += stride) {
            plot_quote(&p->settings, msd_modes_node_name(modes, modes_shown_node(modes, i)));
            text_printf(&p->settings, " %ld%s", i + 1, i + stride < n ? ", " : ")\n");
        }
        panel_rule(p, 'y', 0);
        if (joined)
            panel_series(p, NULL, "with linespoints pt 7 ps %g lw 2 %s", n > 40 ? 0.3 : 1.2,
                         plot_colour(k));
        else
            panel_series(p, NULL, "with impulses lw %ld %s", FLINT_MAX(FLINT_MIN(160 / n, 20), 1),
                         plot_colour(k));
        if (grounded)
            panel_point(p, 0, 0);
        AUTO_FREE bucket *buckets = NEW(bucket, BUCKETS);
        for (slong i = 0; i < n; i++) {
            const double entry = mode->shape[modes_shown_node(modes, i)];
            bucket_add(buckets, (size_t)i, (size_t)n, (double)i + 1, entry);
            largest = fmax(largest, fabs(entry));
        }
        panel_buckets(p, buckets);
        text_printf(&p->settings, "set xrange [%g:%ld.5]\nset yrange [%g:%g]\n", 0.5 - grounded, n,
                    -1.15 * largest, 1.15 * largest);
    }
}
