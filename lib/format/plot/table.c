/* Pictures of tables: curves, heat maps, root loci and phase portraits. */
#include "base/tolerances.h"
#include "format/plot/gather.h"

#include <math.h>

#define NARROW_RANGE 1e-4 /* six digits no longer tell its ticks apart */

static const char VERDICT_TICS[] = "tics ('stable' 0, 'marginal' 1, 'unstable' 2)\n";

/* Six digits would give every tick of a narrow range the same label. */
static void label_narrow_axis(panel *p, char axis, double first, double last)
{
    if (first != last && fabs(last - first) < NARROW_RANGE * fabs(first))
        text_printf(&p->settings, "set format %c '%%.15g'\nset %ctics %.17g, %.17g\n", axis, axis,
                    fmin(first, last), fabs(last - first) / 2);
}

static void find_extremes(double *low, double *high, const bucket *buckets)
{
    *low = INFINITY;
    *high = -INFINITY;
    FOR_EACH (const bucket, b, buckets, BUCKETS)
        if (b->used && fabs(b->y[0]) < 1e300) {
            *low = fmin(*low, b->y[0]);
            *high = fmax(*high, b->y[1]);
        }
}

/* gnuplot cannot choose a scale for a constant, or for no values at all. */
static void scale_if_flat(panel *p, double low, double high)
{
    double margin = low != 0 ? fabs(low) : 1;
    if (low == high)
        text_printf(&p->settings, "set yrange [%g:%g]\n", low - margin, high + margin);
    if (low > high)
        text_add(
            &p->settings,
            "set xrange [1:2]\nset yrange [0:1]\nset label 'no values' at graph 0.5,0.5 center\n");
}

/* Energies share a panel. So do many signals in time, where their unit is the same. */
static bool share_panel(const gathered *g, slong k, slong other)
{
    enum { MOST_APART = 6 };
    const table_column *c = &g->columns[k];
    if (other < g->first_value || other >= g->column_count || g->columns[other].role != c->role ||
        g->columns[g->axes[0]].role != COLUMN_TIME)
        return false;
    slong alike = 0;
    for (slong j = g->first_value; j < g->column_count; j++)
        alike += g->columns[j].role == c->role;
    return c->role == COLUMN_ENERGY ||
           (alike > MOST_APART && !strcmp(c->unit, g->columns[other].unit));
}

static void draw_curves(msd_plot *plot, const gathered *g, const msd_plot *whole)
{
    enum { MOST_KEYS = 28, COLOURS = 7 };
    const table_column *x = &g->columns[g->axes[0]];
    const slong keyed = (slong)stride_for((size_t)(g->column_count - g->first_value), MOST_KEYS);
    slong colour = 0;
    panel *p = NULL;
    for (slong k = g->first_value; k < g->column_count; k++) {
        const table_column *c = &g->columns[k];
        const bool follows = share_panel(g, k, k - 1), shared = follows || share_panel(g, k, k + 1);
        if (!p || !follows) {
            AUTO_FREE char *together =
                c->role == COLUMN_ENERGY
                    ? label_with_unit("energy", "J")
                    : label_with_unit(c->role == COLUMN_INPUT ? "inputs" : "outputs", c->unit);
            p = plot_add_panel(plot, x->name, shared ? together : c->name);
            text_printf(&p->settings, "set autoscale xfix\n%s",
                        x->logarithmic ? "set logscale x\n" : "");
            colour = c->role == COLUMN_INPUT;
        }
        double low, high;
        find_extremes(&low, &high, g->buckets + k * BUCKETS);
        if (!shared && x->logarithmic && low > 0 && high > 10 * low)
            text_add(&p->settings, "set logscale y\nset offsets 0, 0, 0, 0\n");
        if (!shared) {
            scale_if_flat(p, low, high);
            panel_mark_gaps(p, c->name, whole, low, high);
        }
        if (c->role == COLUMN_VERDICT)
            text_printf(&p->settings, "set yrange [-0.5:2.5]\nset y%s", VERDICT_TICS);
        panel_series(p, shared && (c->role != COLUMN_VALUE || colour % keyed == 0) ? c->name : NULL,
                     "with %s lw 2 %s%s",
                     c->role == COLUMN_VERDICT ? "points pt 7"
                     : g->row_count < 30       ? "linespoints pt 7"
                                               : "lines",
                     (const char *[]){"", "dt 2 ", "dt 3 ", "dt 4 "}[colour / COLOURS % 4],
                     plot_colour(colour));
        colour++;
        panel_buckets(p, g->buckets + k * BUCKETS);
    }
}

static const char PALETTE[] =
    "set rmargin 14\nset colorbox\nset cbtics autofreq\nset palette maxcolors 0\n"
    "set palette defined (0 '#440154', 1 '#3b528b', 2 '#21918c', 3 '#5ec962', 4 '#fde725')\n";

static void set_colour_label(panel *p, const table_column *c)
{
    text_printf(&p->settings, "%sset cblabel ", PALETTE);
    plot_quote(&p->settings, c->name);
    text_add(&p->settings, " noenhanced\n");
}

/* A cell reaches half-way to its neighbours, on a grid that is even in the value or in its
 * logarithm. `side` is -1 or 1, and the grid's first two values give the step. */
static double cell_edge(const table_column *c, double value, int side, double first, double second)
{
    if (first == second)
        return value + side * (value != 0 ? fabs(value) : 1) / 2;
    return c->logarithmic ? value * pow(second / first, side / 2.)
                          : value + side * (second - first) / 2;
}

static void draw_heat_map(msd_plot *plot, const gathered *g, slong k)
{
    const table_column *c = &g->columns[k], *y = &g->columns[g->axes[1]];
    const slong across = (slong)stride_for(y->steps, stride_for(y->steps, MOST_CELLS));
    if (g->kept <= across)
        return;
    const double *first = g->rows, *last = first + (g->kept - 1) * g->width;
    const double *second[2] = {first + across * g->width, first + g->width};
    panel *p = plot_add_panel(plot, g->columns[g->axes[0]].name, y->name);
    set_colour_label(p, c);
    for (int i = 0; i < 2; i++) {
        const slong a = g->axes[i];
        text_printf(&p->settings, "%sset logscale %c\nset %crange [%.17g:%.17g]\n",
                    g->columns[a].logarithmic ? "" : "un", "xy"[i], "xy"[i],
                    cell_edge(&g->columns[a], first[a], -1, first[a], second[i][a]),
                    cell_edge(&g->columns[a], last[a], 1, first[a], second[i][a]));
        label_narrow_axis(p, "xy"[i], first[a], last[a]);
    }
    if (c->role == COLUMN_VERDICT)
        text_printf(&p->settings,
                    "set rmargin 17\nset cbrange [-0.5:2.5]\nset palette defined (0 '#56b4e9', "
                    "1 '#56b4e9', 1 '#f0e442', 2 '#f0e442', 2 '#d55e00', 3 '#d55e00')\nset cb%s",
                    VERDICT_TICS);
    panel_series(p, NULL, "using 1:2:3:4:5:6:7 with boxxyerror lc palette fs solid noborder");
    double low = INFINITY, high = -INFINITY;
    for (const double *row = first; row <= last; row += g->width) {
        if (!isfinite(row[k]))
            continue;
        low = fmin(low, row[k]);
        high = fmax(high, row[k]);
        text_printf(panel_points(p), "%.17g %.17g", row[g->axes[0]], row[g->axes[1]]);
        for (int edge = 0; edge < 4; edge++) {
            const slong a = g->axes[edge / 2];
            text_printf(panel_points(p), " %.17g",
                        cell_edge(&g->columns[a], row[a], edge % 2 ? 1 : -1, first[a],
                                  second[edge / 2][a]));
        }
        text_printf(panel_points(p), " %.17g\n", row[k]);
    }
    if (c->role != COLUMN_VERDICT && low <= high && high - low <= SOLVE_ROUNDING * fabs(low))
        text_printf(&p->settings, "set cbrange [%g:%g]\n", low - fabs(low) / 2 - (low == 0),
                    low + fabs(low) / 2 + (low == 0));
    if (low > high)
        text_add(&p->settings,
                 "set cbrange [0:1]\nset label 'no values' at graph 0.5,0.5 center\n");
}

/* A pole that stays far to the left of all the others would squeeze them against the axis. Returns
 * the real part to cut the view at, or 0 for none. */
static double left_cut(const gathered *g)
{
    double second_furthest = 0, nearest_of_furthest = -INFINITY;
    for (slong i = 0; i < g->kept; i++) {
        const double *row = g->rows + i * g->width;
        double furthest = INFINITY;
        for (const double *pole = row + g->column_count; pole < row + g->width && !isnan(*pole);
             pole += 2) {
            second_furthest = fmin(second_furthest, fmax(*pole, furthest));
            furthest = fmin(furthest, *pole);
        }
        if (isfinite(furthest))
            nearest_of_furthest = fmax(nearest_of_furthest, furthest);
    }
    return nearest_of_furthest < 10 * second_furthest ? 1.2 * second_furthest : 0;
}

static void draw_locus(msd_plot *plot, const gathered *g)
{
    const table_column *c = &g->columns[g->axes[0]];
    panel *p = plot_add_panel(plot, "real part (1/s)", "imaginary part (rad/s)");
    const double cut = left_cut(g);
    panel_title(p, "Poles as %s varies%s", c->name,
                cut < 0 ? " (one far to the left is not shown)" : "");
    set_colour_label(p, c);
    text_printf(&p->settings,
                "set offsets graph 0.05, graph 0.05, graph 0.05, graph 0.05\nset autoscale "
                "cbfix\nset xrange [*<0:0<*]\n%s",
                c->logarithmic && g->kept && g->rows[g->axes[0]] > 0 ? "set logscale cb\n" : "");
    panel_rule(p, 'x', 0);
    panel_series(p, NULL, "using 1:2:3 with points pt 7 ps 0.6 lc palette");
    for (slong i = 0; i < g->kept; i++) {
        const double *row = g->rows + i * g->width;
        for (const double *pole = row + g->column_count; pole < row + g->width && !isnan(*pole);
             pole += 2)
            if (cut == 0 || *pole >= cut)
                text_printf(panel_points(p), "%.9g %.9g %.9g\n", pole[0], pole[1], row[g->axes[0]]);
    }
}

/* Rows that were thinned are too far apart to join. */
static void draw_phase(msd_plot *plot, const gathered *g)
{
    panel *p = plot_add_panel(plot, g->columns[g->axes[0]].name, g->columns[g->axes[1]].name);
    text_add(&p->settings, "set offsets graph 0.05, graph 0.05, graph 0.05, graph 0.05\n");
    panel_series(p, NULL, "with %s %s", g->row_count > MOST_PHASE_ROWS ? "dots" : "lines lw 1.5",
                 plot_colour(0));
    for (slong i = 0; i < g->kept; i += 2)
        panel_point(p, g->rows[i], g->rows[i + 1]);
    for (int last = 0; last < 2 && g->kept; last++) {
        panel_series(p, last ? "end" : "start", "with points pt %d ps 1.2 %s", last ? 5 : 7,
                     plot_colour(1 + last));
        panel_point(p, g->rows[last * (g->kept - 2)], g->rows[last * (g->kept - 2) + 1]);
    }
}

void gathered_draw(msd_plot *plot, const gathered *g, const msd_plot *whole)
{
    const slong first = plot->panel_count;
    if (g->kind == PHASE)
        draw_phase(plot, g);
    if (g->kind == HISTOGRAMS)
        draw_histograms(plot, g);
    if (g->kind == CURVES)
        draw_curves(plot, g, whole);
    if (g->kind == LOCUS)
        draw_locus(plot, g);
    for (slong k = g->first_value; k < g->column_count && g->kind == HEAT_MAP; k++)
        draw_heat_map(plot, g, k);
    for (slong i = first; i < plot->panel_count; i++)
        plot->panels[i]->case_number = g->case_number;
}
