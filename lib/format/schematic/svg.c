/* A canvas as SVG. Motion is by the format's own animation, which needs no script. */
#include "format/document/spelling.h"
#include "format/schematic/canvas.h"

#include <math.h>
#include <stdlib.h>

/* A reel has so many numbers that printf would take most of its time. */
static void add_tenths(text *out, char before, double value)
{
    char digits[32], *at = digits + sizeof digits;
    const long tenths = lround(10 * fmin(fmax(value, -1e9), 1e9));
    long rest = labs(tenths);
    *--at = (char)('0' + rest % 10);
    *--at = '.';
    do
        *--at = (char)('0' + (rest /= 10) % 10);
    while (rest >= 10);
    if (tenths < 0)
        *--at = '-';
    if (before)
        *--at = before;
    text_add_bytes(out, at, (size_t)(digits + sizeof digits - at));
}

static void add_points(text *out, const canvas *c, slong index)
{
    const stroke *s = &c->strokes[index];
    for (slong i = 0; i < s->count; i++) {
        add_tenths(out, i ? ' ' : 0, s->points[i].x);
        add_tenths(out, ',', s->points[i].y);
    }
}

static void add_colour(text *out, const canvas *c, slong index)
{
    text_add(out, ink_get(c->strokes[index].ink)->colour);
}

static void add_width(text *out, const canvas *c, slong index)
{
    add_tenths(out, 0, ink_get(c->strokes[index].ink)->width);
}

static void add_x(text *out, const canvas *c, slong index)
{
    add_tenths(out, 0, c->captions[index].centre.x);
}

/* That of the baseline. */
static void add_y(text *out, const canvas *c, slong index)
{
    add_tenths(out, 0, c->captions[index].centre.y + 0.33 * LETTER_HEIGHT);
}

typedef struct {
    const canvas *frames;
    slong count;
    double seconds;
} reel;

static void animate(text *out, const reel *f, const char *attribute, slong index,
                    void (*add)(text *, const canvas *, slong))
{
    AUTO(text) values = {0};
    add(&values, f->frames, index);
    const size_t first = values.length;
    bool moves = false;
    for (slong k = 1; k < f->count; k++) {
        text_add(&values, ";");
        const size_t start = values.length;
        add(&values, &f->frames[k], index);
        moves |=
            values.length - start != first || strncmp(values.data, values.data + start, first) != 0;
    }
    if (moves)
        text_printf(out,
                    "<animate attributeName=\"%s\" dur=\"%gs\" repeatCount=\"indefinite\" "
                    "values=\"%s\"/>",
                    attribute, f->seconds, values.data);
}

static void add_words(text *out, const char *words)
{
    AUTO(text) piece = {0};
    const char *start = words;
    for (bool low = false; *words; low = !low) {
        const size_t length = strcspn(words, (char[]){low ? SUBSCRIPT_END : SUBSCRIPT_START, 0});
        text_truncate(&piece, 0);
        text_add_bytes(&piece, words, length);
        text_add(out, low             ? "<tspan font-size=\"12\" dy=\"4\">"
                      : words > start ? "<tspan dy=\"-4\">"
                                      : "");
        quote_for_markup(out, text_string(&piece));
        text_add(out, low || words > start ? "</tspan>" : "");
        words += length + (words[length] != 0);
    }
}

/* Words that change, as a clock's do, are written once for each run of frames that has them. */
static void add_caption(text *out, const reel *f, slong index)
{
    for (slong first = 0, next; first < f->count; first = next) {
        const char *words = f->frames[first].captions[index].words;
        for (next = first;
             next < f->count && !strcmp(words, f->frames[next].captions[index].words);)
            next++;
        text_add(out, first ? "<text opacity=\"0\" x=\"" : "<text x=\"");
        add_x(out, f->frames, index);
        text_add(out, "\" y=\"");
        add_y(out, f->frames, index);
        text_add(out, "\">");
        add_words(out, words);
        if (next - first < f->count) {
            text_printf(out,
                        "<animate attributeName=\"opacity\" dur=\"%gs\" repeatCount=\"indefinite\" "
                        "calcMode=\"discrete\" values=\"0;1;0\" keyTimes=\"0;%.4f;%.4f\"/>",
                        f->seconds, (double)first / (double)f->count,
                        (double)next / (double)f->count);
        } else {
            animate(out, f, "x", index, add_x);
            animate(out, f, "y", index, add_y);
        }
        text_add(out, "</text>\n");
    }
}

static void add_grip(text *out, const grip *g)
{
    text_add(out, " data-node=\"");
    quote_for_markup(out, g->node);
    text_printf(out, "\" data-%s=\"%g %g %g %g\"", g->turns ? "turns" : "slides", g->centre.x,
                g->centre.y, g->step.x, g->step.y);
}

void canvas_write_svg(text *out, const canvas *frames, slong count, double seconds, bounds view,
                      double scale)
{
    const reel f = {frames, count, seconds};
    const double width = view.right - view.left, height = view.bottom - view.top;
    text_printf(out,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
                "viewBox=\"%.1f %.1f %.1f %.1f\" font-family=\"sans-serif\" font-size=\"%d\" "
                "text-anchor=\"middle\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\n"
                "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"white\"/>\n",
                scale * width, scale * height, view.left, view.top, width, height, LETTER_HEIGHT,
                view.left, view.top, width, height);
    for (slong i = 0; i < frames->stroke_count; i++) {
        const ink_row *pen = ink_get(frames->strokes[i].ink);
        const char *fill = frames->strokes[i].solid ? pen->colour : pen->fill;
        const char *tag = fill ? "polygon" : "polyline";
        text_printf(out, "<%s fill=\"%s\" stroke=\"%s\" stroke-width=\"%g\"%s points=\"", tag,
                    fill ? fill : "none", pen->colour, pen->width,
                    pen->dashed ? " stroke-dasharray=\"5 5\"" : "");
        add_points(out, frames, i);
        text_add(out, "\"");
        if (frames->strokes[i].grip.node)
            add_grip(out, &frames->strokes[i].grip);
        text_add(out, ">");
        animate(out, &f, "points", i, add_points);
        animate(out, &f, "stroke", i, add_colour);
        animate(out, &f, "stroke-width", i, add_width);
        text_printf(out, "</%s>\n", tag);
    }
    for (slong i = 0; i < frames->caption_count; i++)
        add_caption(out, &f, i);
    text_add(out, "</svg>\n");
}
