/* A canvas as a gnuplot script, for every kind of picture but SVG. */
#include "format/document/spelling.h"
#include "format/plot/plot.h"
#include "format/schematic/canvas.h"

#include <math.h>

static void add_terminal(text *out, msd_terminal terminal, double width, double height,
                         double scale)
{
    if (terminal == MSD_PNG)
        text_printf(out,
                    "set terminal pngcairo size %.0f,%.0f font 'sans,12' fontscale %g linewidth %g "
                    "rounded\n",
                    scale * width, scale * height, scale, scale);
    else if (terminal == MSD_SVG)
        text_printf(out, "set terminal svg size %.0f,%.0f font 'sans,%g' background 'white'\n",
                    scale * width, scale * height, scale * LETTER_HEIGHT);
    else if (terminal == MSD_PDF)
        text_printf(out,
                    "set terminal pdfcairo size %g,%g font 'sans,12' fontscale %g linewidth %g "
                    "rounded\n",
                    scale * width / 96, scale * height / 96, 0.75 * scale, 1.5 * scale);
    else
        text_add(out, "# To see it: gnuplot --persist THIS-FILE\nset size ratio -1\n");
}

/* Objects are painted in order, so an open line is one too, which goes out and back. */
static void add_stroke(text *out, const stroke *s)
{
    const ink_row *pen = ink_get(s->ink);
    const char *fill = s->solid ? pen->colour : pen->fill;
    for (slong i = 1; i < s->count && pen->dashed; i++)
        text_printf(out, "set arrow from %.1f,%.1f to %.1f,%.1f nohead lw %g lc rgb '%s' dt 2\n",
                    s->points[i - 1].x, s->points[i - 1].y, s->points[i].x, s->points[i].y,
                    pen->width, pen->colour);
    if (pen->dashed)
        return;
    text_add(out, "set object polygon from");
    for (slong i = 0; i < (fill ? s->count : 2 * s->count - 2); i++) {
        const spot p = s->points[i < s->count ? i : 2 * s->count - 2 - i];
        text_printf(out, " %.1f,%.1f to", p.x, p.y);
    }
    text_printf(out, " %.1f,%.1f lw %g fc rgb '%s' fs %s border lc rgb '%s'\n", s->points->x,
                s->points->y, pen->width, fill ? fill : pen->colour, fill ? "solid" : "empty",
                pen->colour);
}

/* Only words with a subscript are enhanced, and in those all else that is special is escaped. */
static void add_label(text *out, const caption *w)
{
    const bool enhanced = strchr(w->words, SUBSCRIPT_START) != NULL;
    AUTO(text) words = {0};
    for (const char *at = w->words; *at; at++)
        if (*at == SUBSCRIPT_START || *at == SUBSCRIPT_END)
            text_add(&words, *at == SUBSCRIPT_START ? "_{" : "}");
        else
            text_printf(&words, enhanced && strchr("^_@&{}~\\", *at) ? "\\%c" : "%c", *at);
    text_add(out, "set label ");
    plot_quote(out, words.data);
    text_printf(out, " at %.1f,%.1f center front%s\n", w->centre.x, w->centre.y,
                enhanced ? "" : " noenhanced");
}

static void print_characters(text *out, const canvas *c)
{
    AUTO(text) lines = {0};
    canvas_write_characters(&lines, c);
    text_add(out, "set encoding utf8\nset print '-'\n");
    for (char *line = lines.data, *end; line && (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        text_add(out, "print ");
        plot_quote(out, line);
        text_add(out, "\n");
    }
}

void canvas_write_script(text *out, const canvas *c, bounds view, double scale,
                         msd_terminal terminal)
{
    if (terminal == MSD_CHARACTERS) {
        print_characters(out, c);
        return;
    }
    add_terminal(out, terminal, view.right - view.left, view.bottom - view.top, scale);
    text_printf(out,
                "set encoding utf8\nunset border; unset tics; unset key; set margins 0, 0, 0, 0\n"
                "set xrange [%.1f:%.1f]; set yrange [%.1f:%.1f]\n",
                view.left, view.right, view.bottom, view.top);
    FOR_EACH (const stroke, s, c->strokes, c->stroke_count)
        add_stroke(out, s);
    FOR_EACH (const caption, w, c->captions, c->caption_count)
        add_label(out, w);
    text_add(out, "plot NaN\n");
}
