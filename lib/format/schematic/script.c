/* A canvas as a gnuplot script, for every kind of picture but SVG. */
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
    else if (terminal == MSD_CHARACTERS)
        text_printf(out, "set terminal dumb nofeed size %.0f,%.0f\n",
                    fmax(fmin(width / 5, 79), width / 11), height / 10 + 1);
    else
        text_add(out, "# To see it: gnuplot --persist THIS-FILE\nset size ratio -1\n");
}

/* Characters can show only outlines, and gnuplot gives arrows the best of them. */
static void add_stroke(text *out, const stroke *s, bool characters)
{
    const ink_row *pen = ink_get(s->ink);
    const char *fill = s->solid ? pen->colour : pen->fill;
    if (s->solid && characters) {
        const double dx = s->points[0].x - (s->points[1].x + s->points[2].x) / 2,
                     dy = s->points[0].y - (s->points[1].y + s->points[2].y) / 2;
        text_printf(out, "set label '%c' at %.1f,%.1f center front\n",
                    s->count > 3 ? 'o' : "<>^v"[fabs(dx) > fabs(dy) ? dx > 0 : 2 + (dy > 0)],
                    s -> points -> x, s -> points -> y);
        return;
    }
    if (fill && !characters) {
        text_add(out, "set object polygon from");
        FOR_EACH (const spot, p, s->points, s->count)
            text_printf(out, " %.1f,%.1f to", p->x, p->y);
        text_printf(out, " %.1f,%.1f fc rgb '%s' fs solid noborder\n", s->points->x, s->points->y,
                    fill);
    }
    for (slong i = fill ? 0 : 1; i < s->count; i++) {
        const spot from = s->points[(i + s->count - 1) % s->count], to = s->points[i];
        text_printf(out, "set arrow from %.1f,%.1f to %.1f,%.1f nohead lw %g lc rgb '%s'%s\n",
                    from.x, from.y, to.x, to.y, pen->width, pen->colour,
                    pen->dashed ? " dt 2" : "");
    }
}

void canvas_write_script(text *out, const canvas *c, bounds view, double scale,
                         msd_terminal terminal)
{
    add_terminal(out, terminal, view.right - view.left, view.bottom - view.top, scale);
    text_printf(out,
                "set encoding utf8\nunset border; unset tics; unset key; set margins 0, 0, 0, 0\n"
                "set xrange [%.1f:%.1f]; set yrange [%.1f:%.1f]\n",
                view.left, view.right, view.bottom, view.top);
    FOR_EACH (const stroke, s, c->strokes, c->stroke_count)
        add_stroke(out, s, terminal == MSD_CHARACTERS);
    FOR_EACH (const caption, w, c->captions, c->caption_count) {
        text_add(out, "set label ");
        plot_quote(out, w->words);
        text_printf(out, " at %.1f,%.1f center front noenhanced\n", w->centre.x, w->centre.y);
    }
    text_add(out, "plot NaN\n");
}
