/* A whole figure, and its script. */
#include "base/memory.h"
#include "format/plot/plot.h"

enum { MOST_PANELS = 24 };

msd_plot *msd_plot_new(void)
{
    return NEW(msd_plot, 1);
}

void msd_plot_free(msd_plot *plot)
{
    if (!plot)
        return;
    for (slong i = 0; i < plot->panel_count; i++) {
        text_clear(&plot->panels[i]->data);
        text_clear(&plot->panels[i]->settings);
        text_clear(&plot->panels[i]->series);
        memory_free(plot->panels[i]);
    }
    for (slong i = 0; i < plot->table_count; i++)
        gathered_free(plot->tables[i]);
    memory_free(plot->panels);
    memory_free(plot->tables);
    memory_free(plot);
}

static void add_terminal(text *out, msd_terminal terminal, slong rows, slong columns)
{
    const slong width = columns > 1 ? 700 * columns : 900, height = rows > 1 ? 360 * rows : 560;
    if (terminal == MSD_PNG)
        text_printf(out, "set terminal pngcairo size %ld,%ld font 'sans,11'\n", width, height);
    else if (terminal == MSD_SVG)
        text_printf(out, "set terminal svg size %ld,%ld font 'sans,13' background 'white'\n", width,
                    height);
    else if (terminal == MSD_PDF)
        text_printf(out, "set terminal pdfcairo size %g,%g font 'sans,11'\n", (double)width / 120,
                    (double)height / 120);
    else if (terminal == MSD_CHARACTERS)
        text_printf(out, "set terminal dumb nofeed size 79,%ld\n", rows * 24);
    else
        text_add(out, "# To see it: gnuplot --persist THIS-FILE\n");
    text_add(out, "set encoding utf8\n");
}

static void add_panel(text *out, const panel *p, msd_terminal terminal)
{
    text_printf(out, "\n%sEND\n", text_string(&p->data));
    text_add(out,
             "unset title; unset arrow; unset label; unset object; unset logscale; unset colorbox\n"
             "set autoscale; set offsets 0, 0, graph 0.05, "
             "graph 0.05; set size noratio\n"
             "set xtics autofreq; set ytics autofreq; set format '% g'\n"
             "set key below horizontal height 1 noenhanced\n");
    text_add(out, terminal == MSD_CHARACTERS ? "" : "set grid lt 1 lc rgb '#e4e4e4'\n");
    text_printf(out, "%splot %s\n", p->settings.data, text_string(&p->series));
}

msd_status msd_plot_script(char **script, const msd_plot *plot, msd_terminal terminal,
                           msd_error *error)
{
    *script = NULL;
    msd_plot *drawn = msd_plot_new();
    for (slong i = 0; i < plot->table_count; i++)
        gathered_draw(drawn, plot->tables[i]);
    const slong count = plot->panel_count + drawn->panel_count;
    const slong columns = count <= 4 || terminal == MSD_CHARACTERS ? 1 : count <= 12 ? 2 : 3;
    const slong rows = (count + columns - 1) / columns;
    if (count >= 1 && count <= MOST_PANELS) {
        text out = {0};
        add_terminal(&out, terminal, rows, columns);
        if (count > 1)
            text_printf(&out, "set multiplot layout %ld,%ld columnsfirst\n%s", rows, columns,
                        terminal == MSD_CHARACTERS ? "" : "set lmargin 12\n");
        for (slong i = 0; i < count; i++)
            add_panel(&out,
                      i < plot->panel_count ? plot->panels[i]
                                            : drawn->panels[i - plot->panel_count],
                      terminal);
        text_add(&out, count > 1 ? "unset multiplot\n" : "");
        *script = text_release(&out);
    }
    msd_plot_free(drawn);
    if (count == 0)
        return FAIL(error, MSD_INVALID, "there is nothing to plot");
    if (count > MOST_PANELS)
        return FAIL(error, MSD_LIMIT,
                    "%ld panels are past the limit of %d in a plot; " HINT_CHOOSE("draw fewer"),
                    count, MOST_PANELS);
    return MSD_OK;
}
