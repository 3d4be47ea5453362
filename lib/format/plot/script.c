/* A whole figure, and its script. */
#include "base/memory.h"
#include "format/plot/plot.h"

#include <math.h>

enum { MOST_PANELS = 24, MOST_KEYS_BELOW = 8 };

msd_plot *msd_plot_new(void)
{
    return NEW(msd_plot, 1);
}

void msd_plot_free(msd_plot *plot)
{
    if (!plot)
        return;
    for (slong i = 0; i < plot->panel_count; i++)
        panel_free(plot->panels[i]);
    for (slong i = 0; i < plot->table_count; i++)
        gathered_free(plot->tables[i]);
    for (slong i = 0; i < plot->case_count; i++)
        memory_free(plot->cases[i]);
    FOR_EACH (gap_mark, gap, plot->gaps, plot->gap_count)
        memory_free(gap->label);
    text_clear(&plot->event_marks);
    FREE_ALL(plot->gaps, plot->panels, plot->tables, plot->cases, plot->title, plot);
}

void msd_plot_set_title(msd_plot *plot, const char *title)
{
    memory_free(plot->title);
    plot->title = title ? string_copy(title) : NULL;
}

msd_status plot_check_size(size_t width, size_t height, msd_error *error)
{
    if (FLINT_MIN(width, height) < 100 || FLINT_MAX(width, height) > 10000)
        return FAIL(error, MSD_INVALID, "a picture must be from 100 to 10000 pixels each way");
    return MSD_OK;
}

msd_status msd_plot_set_size(msd_plot *plot, size_t width, size_t height, msd_error *error)
{
    TRY(plot_check_size(width, height, error));
    plot->width = (slong)width;
    plot->height = (slong)height;
    return MSD_OK;
}

msd_status msd_plot_set_range(msd_plot *plot, char axis, double low, double high, msd_error *error)
{
    if ((axis != 'x' && axis != 'y') || !(low < high) || !(high - low < 1e300))
        return FAIL(error, MSD_INVALID,
                    "a plot's range needs two finite ends, with the lower first");
    plot->ranges[axis == 'y'][0] = low;
    plot->ranges[axis == 'y'][1] = high;
    return MSD_OK;
}

/* Letters are large enough to read when the usual size is shown at half a page's width. */
static void add_terminal(text *out, const msd_plot *plot, msd_terminal terminal, slong rows,
                         slong columns)
{
    const slong width = plot->width ? plot->width : columns > 1 ? 760 * columns : 900;
    const slong height = plot->height ? plot->height : rows > 1 ? 240 + 280 * rows : 600;
    const slong points =
        FLINT_MAX(7, FLINT_MIN(15, FLINT_MIN(width / columns / 45, height / rows / 22)));
    if (terminal == MSD_PNG)
        text_printf(out, "set terminal pngcairo size %ld,%ld font 'sans,%ld'\n", width, height,
                    points);
    else if (terminal == MSD_SVG)
        text_printf(out, "set terminal svg size %ld,%ld font 'sans,%ld' background 'white'\n",
                    width, height, points * 4 / 3);
    else if (terminal == MSD_PDF)
        text_printf(out, "set terminal pdfcairo size %g,%g font 'sans,%ld'\n", (double)width / 120,
                    (double)height / 120, points);
    else if (terminal == MSD_CHARACTERS)
        text_printf(out, "set terminal dumb nofeed size 79,%ld\n", rows * 24);
    else
        text_add(out, "# To see it: gnuplot --persist THIS-FILE\n");
    text_add(out, "set encoding utf8\n");
}

static bool same_keys(const panel *p, const panel *other)
{
    AUTO(text) keys = {0};
    AUTO(text) others = {0};
    for (int k = 0; k < 2; k++)
        FOR_EACH (const plot_series, s, (k ? other : p)->series, (k ? other : p)->series_count)
            if (s->title)
                text_printf(k ? &others : &keys, "%s%s", s->title, s->style);
    return !strcmp(text_string(&keys), text_string(&others));
}

/* What it would only repeat of the panel `below`, which may be NULL, is left to that one. */
static void add_panel(text *out, const msd_plot *plot, const panel *p, const panel *below,
                      slong number, msd_terminal terminal, const char *title)
{
    slong keys = 0;
    for (slong i = 0; i < p->series_count; i++) {
        text_printf(out, "\n$data_%ld_%ld << END\n%sEND\n", number, i + 1,
                    text_string(&p->series[i].points));
        keys += p->series[i].title != NULL;
    }
    text_add(out,
             "unset title; unset arrow; unset label; unset object; unset logscale; unset colorbox\n"
             "set autoscale; set offsets 0, 0, graph 0.05, graph 0.05; set size noratio\n"
             "set xtics autofreq; set ytics autofreq; set format '% g'\n");
    if (keys > MOST_KEYS_BELOW && terminal != MSD_CHARACTERS)
        text_add(out, "set key outside right top vertical samplen 2 font ',11' noenhanced\n"
                      "set rmargin -1\n");
    else
        text_printf(out, "set key below horizontal height 1 samplen 2 font '' noenhanced\n%s",
                    terminal == MSD_CHARACTERS ? "" : "set rmargin 4\n");
    text_add(out, terminal == MSD_CHARACTERS ? "" : "set grid lt 1 lc rgb '#e4e4e4'\n");
    text_add(out, p->settings.data);
    if (below && p->x_label && below->x_label && !strcmp(p->x_label, below->x_label))
        text_add(out, "unset xlabel\n");
    if (below && same_keys(p, below))
        text_add(out, "unset key\n");
    text_add(out, text_string(&plot->event_marks));
    for (int k = 0; k < 2 - p->joined; k++)
        if (plot->ranges[k][0] < plot->ranges[k][1])
            text_printf(out,
                        "set offsets 0, 0, 0, 0\nset size noratio\nset %crange [%.15g:%.15g]\n",
                        "xy"[k], plot -> ranges[k][0], plot -> ranges[k][1]);
    if (title) {
        text_add(out, "set title ");
        plot_quote(out, title);
        text_add(out, " noenhanced\n");
    }
    for (slong i = 0; i < p->series_count; i++) {
        const plot_series *s = &p->series[i];
        text_printf(out, "%s$data_%ld_%ld %s %s", i ? ", \\\n     " : "plot ", number, i + 1,
                    s->style, s->title ? "title " : "notitle");
        if (s->title)
            plot_quote(out, s->title);
    }
    text_add(out, "\n");
}

/* Panels fill columns, and one that is joined to the one before stays under it. */
static void add_figure(text *out, const msd_plot *plot, panel *const *panels, slong count,
                       msd_terminal terminal)
{
    const slong group = count > 1 && panels[1]->joined ? 2 : 1;
    const slong columns = count <= 4 / group || terminal == MSD_CHARACTERS  ? 1
                          : count <= 12 && count != 3 * group * (group - 1) ? 2
                                                                            : 3;
    const slong rows = (count + group * columns - 1) / (group * columns) * group;
    add_terminal(out, plot, terminal, rows, columns);
    if (count > 1) {
        text_printf(out, "set multiplot layout %ld,%ld columnsfirst", rows, columns);
        if (plot->title) {
            text_add(out, " title ");
            plot_quote(out, plot->title);
            text_add(out, " noenhanced");
        }
        text_add(out, terminal == MSD_CHARACTERS ? "\n" : "\nset lmargin 12\n");
    }
    for (slong i = 0; i < count; i++)
        add_panel(out, plot, panels[i], i + 1 < count && (i + 1) % rows ? panels[i + 1] : NULL,
                  i + 1, terminal, count == 1 ? plot->title : NULL);
    text_add(out, count > 1 ? "unset multiplot\n" : "");
}

/* gnuplot copies "&#x" and "]]>" into SVG as they are, which XML does not allow. The first of
 * those habits is the way to mend both. They occur only within what plot_quote wrote. */
static void escape_for_svg(text *script)
{
    text out = {0};
    for (const char *c = text_string(script); *c; c++)
        if (!strncmp(c, "&\\043x", 6) || (*c == '>' && out.length >= 2 && !strncmp(c - 2, "]]", 2)))
            text_printf(&out, "&\\043x%X;", (unsigned)*c);
        else
            text_add_bytes(&out, c, 1);
    text_clear(script);
    *script = out;
}

msd_status msd_plot_script(char **script, const msd_plot *plot, msd_terminal terminal,
                           msd_error *error)
{
    msd_plot *drawn = msd_plot_new(), *merged = msd_plot_new();
    for (slong i = 0; i < plot->table_count; i++)
        gathered_draw(drawn, plot->tables[i], plot);
    slong count = plot->panel_count + drawn->panel_count;
    AUTO_FREE panel **all = NEW(panel *, count);
    for (slong i = 0; i < count; i++)
        all[i] = i < plot->panel_count ? plot->panels[i] : drawn->panels[i - plot->panel_count];
    if (plot->case_count && count <= MOST_PANELS * plot->case_count) {
        plot_merge_cases(merged, all, count, plot);
        count = merged->panel_count;
    }
    text out = {0};
    if (count >= 1 && count <= MOST_PANELS)
        add_figure(&out, plot, merged->panels ? merged->panels : all, count, terminal);
    if (terminal == MSD_SVG)
        escape_for_svg(&out);
    const char *logarithmic = NULL;
    for (int k = 0; k < 2 && out.data; k++)
        if (plot->ranges[k][0] < plot->ranges[k][1] && plot->ranges[k][0] <= 0 &&
            (strstr(out.data, k ? "\nset logscale y" : "\nset logscale x") ||
             strstr(out.data, "\nset logscale xy")))
            logarithmic = k ? "y" : "x";
    if (logarithmic)
        text_clear(&out);
    *script = out.data;
    msd_plot_free(merged);
    msd_plot_free(drawn);
    if (logarithmic)
        return FAIL(error, MSD_INVALID,
                    "this plot's %s axis is logarithmic, so its range must be above 0",
                    logarithmic);
    if (count == 0)
        return FAIL(error, MSD_INVALID, "there is nothing to plot");
    if (count > MOST_PANELS)
        return FAIL(error, MSD_LIMIT,
                    "%ld panels are past the limit of %d in a plot; " HINT_CHOOSE("draw fewer"),
                    count, MOST_PANELS);
    return MSD_OK;
}
