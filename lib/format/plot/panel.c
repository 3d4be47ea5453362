#include "format/plot/plot.h"

#include "base/memory.h"

#include <ctype.h>
#include <math.h>

/* In double quotes an octal escape is the one spelling that gnuplot never acts on. It would run
 * what is between backquotes, and expand what follows an @. */
void plot_quote(text *out, const char *string)
{
    text_add(out, "\"");
    bool escaped = false;
    for (const unsigned char *c = (const unsigned char *)string; *c; c++) {
        /* gnuplot would read a digit as part of the escape before it. */
        escaped = strchr("\"'`\\@#$;", *c) || (escaped && *c >= '0' && *c <= '9');
        text_printf(out, escaped ? "\\%03o" : "%c", *c < ' ' ? ' ' : *c);
    }
    text_add(out, "\"");
}

const char *plot_colour(slong index)
{
    static const char *const colours[] = {
        "lc rgb '#0072b2'", "lc rgb '#d55e00'", "lc rgb '#009e73'", "lc rgb '#cc79a7'",
        "lc rgb '#e69f00'", "lc rgb '#56b4e9'", "lc rgb '#000000'"};
    return colours[index % COUNT_OF(colours)];
}

/* Units and omega are spelt as in print. */
static void add_typeset(text *out, const char *label)
{
    AUTO(text) spelt = {0};
    for (const char *at = label; *at; at++)
        if (*at == '^' && (at[1] == '2' || at[1] == '3') && !isdigit((unsigned char)at[2]) &&
            at[2] != '.') {
            text_add(&spelt, *++at == '2' ? "²" : "³");
        } else if (!strncmp(at, "omega", 5) && (at == label || strchr(" (", at[-1])) &&
                   strchr(" )", at[5])) {
            text_add(&spelt, "ω");
            at += 4;
        } else {
            text_add_bytes(&spelt, at, 1);
        }
    plot_quote(out, text_string(&spelt));
}

static void set_label(panel *p, const char *which, const char *label)
{
    text_printf(&p->settings, "set %s ", which);
    add_typeset(&p->settings, label);
    text_add(&p->settings, " noenhanced\n");
}

void panel_label(panel *p, double x, double y, const char *placing, const char *format, ...)
{
    AUTO(text) words = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&words, format, arguments);
    va_end(arguments);
    if (!isfinite(x) || !isfinite(y))
        return;
    text_add(&p->settings, "set label ");
    add_typeset(&p->settings, words.data);
    text_printf(&p->settings, " at %.15g,%.15g %s front noenhanced\n", x, y, placing);
}

panel *plot_add_panel(msd_plot *plot, const char *x_label, const char *y_label)
{
    panel *p = NEW(panel, 1);
    p->case_number = plot->case_count;
    *APPEND(plot->panels, plot->panel_count) = p;
    p->x_label = string_copy(x_label);
    set_label(p, "xlabel", x_label);
    set_label(p, "ylabel", y_label);
    return p;
}

void panel_title(panel *p, const char *format, ...)
{
    AUTO(text) title = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&title, format, arguments);
    va_end(arguments);
    set_label(p, "title", title.data);
}

void panel_free(panel *p)
{
    FOR_EACH (plot_series, s, p->series, p->series_count) {
        text_clear(&s->points);
        FREE_ALL(s->title, s->style);
    }
    FREE_ALL(p->series, p->x_label);
    text_clear(&p->settings);
    memory_free(p);
}

plot_series *panel_series(panel *p, const char *title, const char *style, ...)
{
    text spelt = {0};
    va_list arguments;
    va_start(arguments, style);
    text_vprintf(&spelt, style, arguments);
    va_end(arguments);
    plot_series *s = APPEND(p->series, p->series_count);
    s->title = title ? string_copy(title) : NULL;
    s->style = text_release(&spelt);
    return s;
}

void panel_point(panel *p, double x, double y)
{
    if (fabs(x) < 1e300 && fabs(y) < 1e300)
        text_printf(panel_points(p), "%.15g %.10g\n", x, y);
    else
        text_add(panel_points(p), "\n");
}

void panel_rule(panel *p, char axis, double value)
{
    text_printf(&p->settings,
                axis == 'x' ? "set arrow from first %.15g, graph 0 to first %.15g, graph 1"
                            : "set arrow from graph 0, first %.15g to graph 1, first %.15g",
                value, value);
    text_add(&p->settings, " nohead dt 3 lc rgb '#444444'\n");
}

void bucket_add(bucket *buckets, size_t index, size_t total, double x, double y)
{
    bucket *b =
        &buckets[total <= BUCKETS ? index : (size_t)((double)index / (double)total * BUCKETS)];
    for (int k = 0; k < 2; k++)
        if (!b->used || isnan(b->y[k]) || (k ? y > b->y[k] : y < b->y[k])) {
            b->x[k] = x;
            b->y[k] = y;
        }
    b->used = true;
}

void panel_buckets(panel *p, const bucket *buckets)
{
    FOR_EACH (const bucket, b, buckets, BUCKETS) {
        int first = b->x[1] < b->x[0];
        if (b->used)
            panel_point(p, b->x[first], b->y[first]);
        if (b->used && b->x[0] != b->x[1])
            panel_point(p, b->x[!first], b->y[!first]);
    }
}

void msd_plot_set_hertz(msd_plot *plot, bool hertz)
{
    plot->frequencies = hertz ? IN_HERTZ : IN_RADIANS;
}
