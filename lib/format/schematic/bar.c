/* A rigid bar that slides and tilts, with a column of parts under each of its points. */
#include "format/schematic/network.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_COLUMNS = 8, THICKNESS = 44, LEG = 22, OVERHANG = 36 };

typedef struct {
    network parts;
    slong top; /* the place that is on the bar */
    double arm, x;
} column;

typedef struct {
    const network *n;
    slong slide, tilt; /* places; the first is -1 for a bar on a pivot */
    slong *owners;     /* for each place, its column from 1, or 0 */
    column columns[MOST_COLUMNS];
    slong count;
} bar;

static bool add_column(bar *b, slong top)
{
    if (!b->owners[top] && b->count < MOST_COLUMNS) {
        b->columns[b->count].top = top;
        b->owners[top] = ++b->count;
    }
    return b->owners[top];
}

/* Every lever must be tied to the one disc, and to at most the one block. */
static bool find_points(bar *b)
{
    const network *n = b->n;
    FOR_EACH (const part, p, n->parts, n->part_count) {
        if (p->kind != PART_TIE)
            continue;
        slong *own = n->places[p->to].kind == PLACE_DISC ? &b->tilt : &b->slide;
        if ((*own >= 0 && *own != p->to) || n->places[p->from].kind != PLACE_LEVER ||
            (own == &b->slide && n->places[p->to].kind != PLACE_BLOCK) || !add_column(b, p->from))
            return false;
        *own = p->to;
    }
    FOR_EACH (const part, p, n->parts, b->tilt >= 0 ? n->part_count : 0) {
        if (p->kind != PART_TIE && (p->from == b->tilt || p->to == b->tilt) && p->kind < PART_PUSH)
            return false;
        if (p->kind != PART_TIE && b->slide >= 0 && (p->from == b->slide || p->to == b->slide) &&
            p->kind < PART_PUSH && !add_column(b, b->slide))
            return false;
    }
    return b->tilt >= 0;
}

static bool is_on_bar(const bar *b, const part *p)
{
    return p->kind == PART_TIE ||
           (p->kind >= PART_PUSH &&
            (p->from == b->tilt || p->from == b->slide ||
             b->columns[FLINT_MAX(b->owners[p->from], 1) - 1].top == p->from));
}

/* Every other place must hang from just one point. */
static bool share_places(bar *b)
{
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (const part, p, b->n->parts, b->n->part_count) {
            if (p->kind == PART_TIE || p->to == GROUND || b->owners[p->from] == b->owners[p->to])
                continue;
            if (b->owners[p->from] && b->owners[p->to])
                return false;
            b->owners[p->from] = b->owners[p->to] = b->owners[p->from] + b->owners[p->to];
            changed = true;
        }
    }
    for (slong i = 0; i < b->n->place_count; i++)
        if (!b->owners[i] && i != b->tilt && i != b->slide)
            return false;
    return true;
}

static bool fill_column(column *own, const bar *b)
{
    const network *n = b->n;
    network *copy = &own->parts;
    AUTO_FREE slong *numbers = NEW(slong, n->place_count);
    copy->heading = UPWARDS;
    for (slong k = 0; k <= n->place_count; k++) {
        /* The top comes last. */
        const slong i = k < n->place_count ? n->place_count - 1 - k : own->top;
        if (b->owners[i] != b->owners[own->top] || (i == own->top && k < n->place_count))
            continue;
        numbers[i] = copy->place_count;
        place *p = APPEND(copy->places, copy->place_count);
        *p = n->places[i];
        p->kind = i == own->top ? PLACE_LEVER : p->kind;
        p->coordinate = string_copy(i == own->top ? "" : p->coordinate);
        p->label = string_copy(p->label);
    }
    FOR_EACH (const part, p, n->parts, n->part_count)
        if (!is_on_bar(b, p) && b->owners[p->from] == b->owners[own->top]) {
            part *q = APPEND(copy->parts, copy->part_count);
            *q = *p;
            q->from = numbers[p->from];
            q->to = p->to == GROUND ? GROUND : numbers[p->to];
            q->label = string_copy(p->label);
            q->other_label = p->other_label ? string_copy(p->other_label) : NULL;
        }
    network_arrange(copy);
    return copy->places[copy->place_count - 1].position == n->places[own->top].position;
}

static int by_arm(const void *left, const void *right)
{
    const double a = ((const column *)left)->arm, b = ((const column *)right)->arm;
    return (a > b) - (a < b);
}

/* The bar is to scale, and long enough that its columns do not touch. Returns its pixels to a unit
 * of arm, or 0. */
static double spread_columns(bar *b, film *f)
{
    double reach = 0, scale = 0, right = 0;
    film still = *f;
    still.count = 1;
    FOR_EACH (column, own, b->columns, b->count) {
        AUTO(canvas) trial = {0};
        network_draw(&trial, &own->parts, &still, 0, &(spot){0, 0});
        const bounds room = canvas_bounds(&trial);
        if (own > b->columns)
            scale = fmax(scale, (right - room.left + 24) / (own->arm - own[-1].arm));
        right = room.right;
        reach = fmax(reach, fabs(own->arm));
    }
    scale = fmax(scale, 170 / reach);
    return scale * reach < 1500 ? scale : 0;
}

static void draw_body(canvas *c, const bar *b, const pose *now, double length, double scale,
                      bool with_loads)
{
    const network *n = b->n;
    const double rise = b->slide < 0 ? 0 : scale * pose_value(now, n->places[b->slide].position),
                 slope = scale * pose_value(now, n->places[b->tilt].position) / length;
    const double ends[] = {fmin(b->columns->x, 0) - OVERHANG,
                           fmax(b->columns[b->count - 1].x, 0) + OVERHANG};
    const double under[] = {-LEG - rise - slope * ends[0], -LEG - rise - slope * ends[1]},
                 middle = -LEG - rise - THICKNESS / 2.;
    AUTO(text) label = {0};
    canvas_straighten(c);
    FOR_EACH (const column, own, b->columns, b->count)
        if (own->parts.part_count)
            PATH(c, INK_LINE, {own->x, -rise - slope * own->x},
                 {own->x, -LEG - rise - slope * own->x});
    PATH(c, INK_BODY, {ends[0], under[0]}, {ends[1], under[1]}, {ends[1], under[1] - THICKNESS},
         {ends[0], under[0] - THICKNESS});
    if (b->slide >= 0 && scale > 0)
        c->strokes[c->stroke_count - 1].grip =
            (grip){name_of(now->constants->model->definition, n->places[b->slide].name),
                   {0, middle + rise},
                   {0, -scale},
                   false};
    text_printf(&label, "%s%s%s", b->slide < 0 ? "" : n->places[b->slide].label,
                b->slide < 0 ? "" : ", ", n->places[b->tilt].label);
    const double beside = (ends[1] > -ends[0] ? 1 : -1) * (words_along(c, label.data) / 2 + 14);
    canvas_words(c, (spot){beside, middle - slope * beside}, label.data);
    canvas_dot(c, (spot){0, middle});
    const double top = -LEG - THICKNESS - 12 - (scale > 0 ? TRAVEL / 2 : 0);
    canvas_curved_arrow(c, INK_THIN, (spot){0, top + 12}, (spot){44, 44}, -0.5, -1.3);
    canvas_words(c, (spot){46 + words_along(c, n->places[b->tilt].coordinate) / 2, top - 22},
                 n->places[b->tilt].coordinate);
    if (b->slide >= 0) {
        canvas_arrow(c, INK_THIN, (spot){0, top}, (spot){0, top - 34});
        canvas_words(c, (spot){-10 - words_along(c, n->places[b->slide].coordinate) / 2, top - 22},
                     n->places[b->slide].coordinate);
    } else {
        PATH(c, INK_BOX, {0, middle}, {12, 0}, {-12, 0});
        c->heading = DOWNWARDS;
        symbol_wall(c, (spot){0, 0}, 22, 1);
        c->heading = TO_THE_RIGHT;
    }
    double height = top - 50;
    FOR_EACH (const part, p, n->parts, with_loads ? n->part_count : 0) {
        if (p->kind == PART_TIE || !is_on_bar(b, p))
            continue;
        const double x = length * (p->from == b->tilt ? 0
                                                      : pose_slope(now, n->places[p->from].position,
                                                                   n->places[b->tilt].name));
        const double base = x == 0 ? height : -LEG - THICKNESS - rise - slope * x,
                     way = p->kind == PART_PUSH;
        if (p->from == b->tilt)
            canvas_curved_arrow(c, INK_FORCE, (spot){0, base - 10}, (spot){26, 26},
                                way > 0 ? 0 : -3.1, way > 0 ? -3.1 : 0);
        else
            canvas_arrow(c, INK_FORCE, (spot){x, base - 48 * (1 - way)},
                         (spot){x, base - 48 * way});
        canvas_words(c, (spot){x, base - 60}, p->label);
        height -= x == 0 ? 76 : 0;
    }
}

bool network_draw_bar(canvas *frames, const network *n, film *f)
{
    AUTO_FREE slong *owners = NEW(slong, n->place_count);
    bar b = {n, -1, -1, .owners = owners};
    const pose first = film_pose(f, 0);
    bool fits = find_points(&b) && share_places(&b);
    double travel = 0;
    FOR_EACH (column, own, b.columns, fits ? b.count : 0) {
        fits &= fill_column(own, &b) &&
                (b.slide < 0 ||
                 fabs(pose_slope(&first, n->places[own->top].position, n->places[b.slide].name) -
                      1) < 1e-9);
        own->arm = pose_slope(&first, n->places[own->top].position, n->places[b.tilt].name);
        travel = fmax(travel, network_travel(&own->parts, f));
    }
    qsort(b.columns, (size_t)b.count, sizeof *b.columns, by_arm);
    const double length = fits ? spread_columns(&b, f) : 0,
                 scale = travel > 0 ? TRAVEL / travel : 0;
    FOR_EACH (column, own, b.columns, length > 0 ? b.count : 0) {
        own->x = length * own->arm;
        if (own->parts.part_count)
            network_draw(frames, &own->parts, f, scale, &(spot){own->x, 0});
    }
    for (slong k = 0; k < f->count && length > 0; k++) {
        const pose now = film_pose(f, k);
        draw_body(&frames[k], &b, &now, length, scale, !f->is_mode);
    }
    FOR_EACH (column, own, b.columns, b.count)
        network_clear(&own->parts);
    return length > 0;
}
