#include "analysis/stability/locus.h"

#include "base/number.h"
#include "format/plot/plot.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double left, right, top;
} extent;

static void add_pair(panel *p, extent *view, double complex z)
{
    panel_point(p, creal(z), cimag(z));
    if (cimag(z) != 0)
        panel_point(p, creal(z), -cimag(z));
    *view = (extent){fmin(view->left, creal(z)), fmax(view->right, creal(z)),
                     fmax(view->top, cimag(z))};
}

static void add_roots(panel *p, extent *view, const root_set *roots, const char *title, int mark,
                      double reach)
{
    if (roots->count)
        panel_mark(p, title, "with points pt %d ps 1.6 lw 2 lc rgb '#000000'", mark);
    FOR_EACH (const root, r, roots->roots, roots->count)
        if (cabs(root_to_complex(r)) <= reach)
            add_pair(p, view, root_to_complex(r));
}

static void add_features(panel *p, extent *view, const locus_points *list, const char *title,
                         int mark, double reach)
{
    if (list->count)
        panel_mark(p, title, "with points pt %d ps 1.1 lc rgb '#000000'", mark);
    FOR_EACH (const msd_locus_point, point, list->items, list->count) {
        if (point->im < 0 || hypot(point->re, point->im) > reach)
            continue;
        add_pair(p, view, CMPLX(point->re, point->im));
        text_printf(&p->settings, "set label '%.4g' at %.15g,%.15g right offset -0.7,0.8 front\n",
                    point->gain, point->re, point->im);
    }
}

static void add_asymptotes(panel *p, const msd_locus *l, double length)
{
    if (l->angle_count > 1)
        panel_mark(p, "asymptote", "with lines dt 2 lc rgb '#888888'");
    for (slong i = 0; i < l->angle_count && l->angle_count > 1; i++) {
        const double angle = l->angles[i] * PI / 180;
        panel_point(p, msd_locus_centre(l), 0);
        panel_point(p, msd_locus_centre(l) + length * cos(angle), length * sin(angle));
        panel_point(p, NAN, NAN);
    }
}

void msd_plot_locus(msd_plot *plot, const msd_locus *locus)
{
    panel *p = plot_add_panel(plot, "real part (1/s)", "imaginary part (rad/s)");
    p->keeps_view = true;
    locus_paths paths;
    /* The crossings matter most, so what is far beyond them is left out. */
    double crossing = 0, reach = INFINITY;
    FOR_EACH (const msd_locus_point, point, locus->features[MSD_CROSSING].items,
              locus->features[MSD_CROSSING].count)
        crossing = fmax(crossing, point->im);
    double closest = crossing > 0 ? 2 * crossing : INFINITY;
    for (int k = 0; k < 2; k++)
        if (plot->ranges[k][0] < plot->ranges[k][1])
            closest = fmin(closest, plot->ranges[k][1] - plot->ranges[k][0]);
    locus_trace(&paths, locus, closest);
    if (crossing > 0 && paths.reach > 12 * crossing)
        paths.reach = reach = 2 * crossing;
    panel_title(p, "Root locus%s; the numbers are values of %s",
                isinf(reach) ? "" : " near its crossings", system_ring(locus->system)->names[1]);
    add_asymptotes(p, locus, 10 * paths.reach);
    extent view = {0, 0, 0};
    for (slong j = 0; j < paths.branches; j++) {
        panel_series(p, NULL, "with lines lw 2 %s", plot_colour(j % 6));
        for (slong i = 0; i < paths.rows; i++) {
            const double complex z = paths.points[i * paths.branches + j];
            /* A branch that passes through infinity comes back from the other side. */
            if (i && cabs(z - paths.points[(i - 1) * paths.branches + j]) > 20 * paths.reach &&
                cabs(z) > paths.reach)
                panel_point(p, NAN, NAN);
            panel_point(p, creal(z), cimag(z));
            if (cabs(z) <= paths.reach)
                view.top = fmax(view.top, cimag(z));
        }
    }
    add_roots(p, &view, &locus->starts, "start", 2, reach);
    add_roots(p, &view, &locus->ends, "end", 6, reach);
    add_roots(p, &view, &locus->fixed, "fixed pole", 3, reach);
    add_features(p, &view, &locus->features[MSD_BREAKAWAY], "breakaway", 5, reach);
    add_features(p, &view, &locus->features[MSD_CROSSING], "crossing", 7, reach);
    if (!isnan(locus->zeta)) {
        AUTO(text) title = {0};
        text_printf(&title, "damping ratio %g", locus->zeta);
        panel_mark(p, title.data, "with lines dt 3 lw 1.5 lc rgb '#444444'");
        for (int side = -1; side <= 1; side++)
            panel_point(p, -10 * paths.reach * locus->zeta * abs(side),
                        10 * paths.reach * sqrt(1 - locus->zeta * locus->zeta) * side);
        add_features(p, &view, &locus->features[MSD_AT_ZETA], NULL, 9, reach);
    }
    const double margin = paths.reach / 3, width = view.right - view.left + 2 * margin;
    const double height = fmax(view.top + margin, width / 3);
    text_printf(&p->settings, "set xrange [%g:%g]\nset yrange [%g:%g]\nset clip two\n",
                view.left - margin, view.right + margin, -height, height);
    panel_rule(p, 'x', 0);
    panel_rule(p, 'y', 0);
    memory_free(paths.points);
}
