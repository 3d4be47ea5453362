/* A model of equations in motion: each angle is a rod on a pivot, and any other signal a block on a
 * rail. */
#include "base/number.h"
#include "format/schematic/drawing.h"

#include <math.h>

enum { MOST_GAUGES = 6, ROD = 110 };

static void draw_gauge(canvas *c, const definition *d, int name, double value, double scale,
                       double y)
{
    AUTO_FREE char *label = label_from(name_of(d, name), strlen(name_of(d, name)));
    const char *node = d->symbols[name].kind == NAME_OUTPUT ? NULL : name_of(d, name);
    if (isnan(scale)) {
        const spot bob = {ROD * sin(value), y + ROD * cos(value)};
        PATH(c, INK_DASHED, {0, y}, {0, y + ROD + 24});
        PATH(c, INK_ROD, {0, y}, bob);
        canvas_oval(c, INK_BOX, (spot){0, y}, 10, 10);
        canvas_oval(c, INK_BODY, bob, 40, 40)->grip = (grip){node, {0, y}, {PI / 2, -1}, true};
        canvas_words(c, bob, label);
        return;
    }
    PATH(c, INK_LINE, {-2.5 * TRAVEL, y + 20}, {2.5 * TRAVEL, y + 20});
    PATH(c, INK_DASHED, {0, y - 30}, {0, y + 30});
    canvas_box(c, INK_BODY, (spot){scale * value, y}, fmax(56, words_along(c, label) + 16), 40);
    c->strokes[c->stroke_count - 1].grip = (grip){node, {0, y}, {scale, 0}, false};
    canvas_words(c, (spot){scale * value, y}, label);
}

void draw_gauges(canvas *frames, const definition *d, film *f)
{
    AUTO_FREE bool *angles = NEW(bool, d->symbol_count);
    const name_list *shown = d->unknowns.count <= MOST_GAUGES ? &d->unknowns : &d->outputs;
    FOR_EACH (const statement, s, d->statements, d->statement_count)
        if (s->kind == STATEMENT_EQUATION || s->kind == STATEMENT_ENERGY)
            mark_angles(angles, NULL, d, s->value);
    double y = 0;
    FOR_EACH (const int, name, shown->names, FLINT_MIN(shown->count, MOST_GAUGES)) {
        const double travel = film_travel(f, &(expr){.kind = EXPR_NAME, .value = *name}),
                     room = angles[*name] ? ROD + 24 : 36;
        for (slong k = 0; k < f->count; k++)
            draw_gauge(&frames[k], d, *name, f->values[k * f->width + *name],
                       angles[*name] ? NAN
                       : travel > 0  ? 2 * TRAVEL / travel
                                     : 1,
                       y + room);
        y += 2 * room;
    }
}
