/* Places stand in a row with a gap after each. A part between neighbours has a slot in their gap,
 * and so has a force, or a part with a small wall of its own. Any other runs in a lane past the
 * places between, so no two parts can overlap. */
#include "base/number.h"
#include "format/schematic/network.h"

#include <math.h>

enum { LEAD = 24, SPACING = 10, POINTER = 30 };

typedef struct {
    double u, length;
    double half;        /* of its breadth */
    double reach;       /* of labels in the gaps beside it, on the negative side */
    double riser;       /* the furthest lane that joins it */
    double drop;        /* of its shaft, after gears */
    double least, most; /* of its shifts */
} station;

typedef struct {
    double length, first, last, next; /* the last three are across */
    slong used;
    bool has_gears;
} opening;

typedef struct {
    canvas *c;
    const network *n;
    station *stations;
    opening *gaps; /* gap i is before place i */
    double *lines; /* of each part, across */
    bool hides_last;
} plan;

static bool is_in_lane(const part *p)
{
    return p->to > p->from + 1;
}

static slong gap_of(const part *p)
{
    return p->to == GROUND && (!part_is_force(p) || p->turns) ? p->from : p->from + 1;
}

/* A force is drawn close to its place, and its label is centred on it. */
static double room_along(const canvas *c, const part *p)
{
    return fmax(symbol_length(c, p) + 2 * LEAD, words_along(c, p->label) + LEAD) +
           (p->to == GROUND ? 2 * LEAD : 0);
}

static void fill_gaps(plan *l)
{
    const network *n = l->n;
    for (slong i = 0; i < n->part_count; i++) {
        const part *p = &n->parts[i];
        if (p->kind == PART_FLOOR)
            continue;
        opening *g = &l->gaps[gap_of(p)];
        g->length = fmax(g->length, room_along(l->c, p));
        if (is_in_lane(p))
            continue;
        g->last = l->lines[i] = g->next + symbol_before(l->c, p);
        g->first = g->used ? g->first : g->last;
        g->next = g->last + symbol_after(l->c, p) + SPACING;
        g->used++;
        g->has_gears |= p->kind == PART_GEARS;
    }
    for (slong i = 0; i < n->part_count; i++) {
        const part *p = &n->parts[i];
        const slong k = gap_of(p);
        if (p->kind == PART_FLOOR)
            l->stations[p->from].length = words_along(l->c, p->label);
        if (is_in_lane(p) || p->kind == PART_FLOOR)
            continue;
        l->lines[i] -= (l->gaps[k].first + l->gaps[k].last) / 2;
        for (slong j = FLINT_MAX(k - 1, 0); j <= FLINT_MIN(k, n->place_count - 1); j++) {
            station *s = &l->stations[j];
            s->reach = fmax(s->reach, symbol_before(l->c, p) - l->lines[i]);
            if (j == p->from || j == p->to)
                s->half = fmax(s->half, fabs(l->lines[i]));
        }
    }
}

static void size_places(plan *l)
{
    double u = 0;
    for (slong i = 0; i < l->n->place_count; i++) {
        const place *p = &l->n->places[i];
        station *s = &l->stations[i];
        const double along = words_along(l->c, p->label), across = words_across(l->c, p->label);
        if (p->kind == PLACE_BLOCK || p->kind == PLACE_DISC) {
            s->length = fmax(fmax(72, s->length), along + (p->kind == PLACE_DISC ? 48 : 24));
            s->half = fmax(fmax(s->half + 20, 36), across / 2 + 16);
        } else if (p->kind == PLACE_LEVER && !(l->hides_last && i == l->n->place_count - 1)) {
            s->length = along + 16;
            s->half = fmax(s->half + 14, across / 2 + 9);
        } else {
            s->length = p->kind == PLACE_DOTS ? 56 : p->kind == PLACE_MOVED ? 8 : 0;
            s->half += p->kind == PLACE_JOINT || p->kind == PLACE_LEVER ? 0 : 30;
        }
        const double names =
            words_along(l->c, p->coordinate) + (i ? words_along(l->c, p[-1].coordinate) : 0);
        l->gaps[i].length = fmax(
            l->gaps[i].length, names / 2 + 2 * LEAD + (i ? fmax(s[-1].most - s->least, 0) / 2 : 0));
        s->u = u + (i ? l->gaps[i].length : 0) + s->length / 2;
        u = s->u + s->length / 2;
    }
}

/* Each takes the nearest lane that is free along its whole length. */
static void fill_lanes(plan *l)
{
    const network *n = l->n;
    double start = 0, before = 0, after = 0;
    for (slong i = 0; i < n->place_count; i++)
        start = fmax(start, l->stations[i].half);
    for (slong i = 0; i < n->part_count; i++)
        if (is_in_lane(&n->parts[i])) {
            before = fmax(before, symbol_before(l->c, &n->parts[i]));
            after = fmax(after, symbol_after(l->c, &n->parts[i]));
        } else {
            const part *p = &n->parts[i];
            start = fmax(start, p->kind == PART_FLOOR
                                    ? l->stations[p->from].half + 2 * LETTER_HEIGHT + 4
                                    : l->lines[i] + symbol_after(l->c, p) + 4);
        }
    /* Gears move the rest of the line to another shaft, unless something else passes them. */
    for (slong i = 1; i < n->place_count && before == 0; i++)
        l->stations[i].drop = l->stations[i - 1].drop +
                              (l->gaps[i].has_gears && l->gaps[i].used == 1 ? SHAFT_DROP : 0);
    slong *free_from = NEW(slong, n->part_count);
    for (slong from = 0; from < n->place_count; from++)
        for (slong i = 0; i < n->part_count; i++) {
            const part *p = &n->parts[i];
            if (p->from != from || !is_in_lane(p))
                continue;
            slong lane = 0;
            while (free_from[lane] > from)
                lane++;
            free_from[lane] = p->to;
            l->lines[i] = start + (double)(lane + 1) * (before + after + SPACING) - after;
            l->stations[from].riser = fmax(l->stations[from].riser, l->lines[i]);
            l->stations[p->to].riser = fmax(l->stations[p->to].riser, l->lines[i]);
        }
    memory_free(free_from);
}

static double face(const plan *l, slong index, double v)
{
    const station *s = &l->stations[index];
    if (fabs(v) > s->half)
        return 0;
    return s->length / 2 -
           (l->n->places[index].kind == PLACE_DISC ? 9 * (1 - sqrt(1 - pow(v / s->half, 2))) : 0);
}

static void draw_floor(canvas *c, const part *p, const station *s)
{
    const double v = s->drop + s->half, from = s->u - s->length / 2 + s->least,
                 length = s->length + s->most - s->least;
    PATH(c, INK_LINE, {from, v}, {from + length, v});
    for (int i = 1; i <= (int)(length / 9); i++)
        PATH(c, INK_THIN, {from + 9 * i, v}, {from + 9 * i - 9, v + 9});
    canvas_words(c, (spot){s->u, v + 22}, p->label);
}

static void draw_part(const plan *l, slong index, const double *shifts)
{
    canvas *c = l->c;
    const part *p = &l->n->parts[index];
    const station *s = &l->stations[p->from];
    const double line = l->lines[index], v = line + s->drop, half = symbol_length(c, p) / 2,
                 own = shifts[p->from];
    const double near = fmax(half + LEAD, (words_along(c, p->label) + LEAD) / 2);
    double start = s->u + face(l, p->from, line) + own, end, left, right;
    if (p->kind == PART_FLOOR) {
        c->part = index;
        draw_floor(c, p, s);
        return;
    }
    if (part_is_force(p)) {
        /* A torque comes in along the shaft from the other side. */
        const double way = p->turns ? -1 : 1, middle = s->u + way * (s->length / 2 + near) + own;
        start = s->u + way * face(l, p->from, line) + own;
        c->part = NO_PART;
        PATH(c, p->turns || p->kind == PART_ADDED ? INK_LINE : INK_FORCE, {start, v},
             {middle - way * half, v});
        c->part = index;
        symbol_draw(c, p, middle - half, middle + half, v);
        return;
    }
    if (p->to == GROUND) {
        start = s->u - s->length / 2 - 2 * near;
        end = s->u - face(l, p->from, line) + own;
        left = start + near - half;
        right = start + near + half + own;
    } else {
        const double middle = s->u + s->length / 2 + l->gaps[p->from + 1].length / 2;
        end = l->stations[p->to].u - face(l, p->to, line) + shifts[p->to];
        left = middle - half + own;
        right = middle + half + shifts[p->to];
    }
    const ink wire = p->kind == PART_TIE ? INK_DASHED : INK_LINE;
    c->part = NO_PART;
    PATH(c, wire, {start, v}, {left, v});
    const double last = p->to == GROUND ? v : line + l->stations[p->to].drop;
    PATH(c, wire, {right, v + (p->kind == PART_GEARS ? SHAFT_DROP : 0)}, {right, last},
         {end, last});
    for (int k = 0; k < 2 && is_in_lane(p); k++)
        canvas_dot(c, (spot){k ? end : start, v});
    c->part = index;
    if (p->to == GROUND)
        symbol_wall(c, (spot){start, v}, SYMBOL_HALF + 3, -1);
    symbol_draw(c, p, left, right, v);
}

/* The arrow stays where the place is at rest. */
static void draw_coordinate(canvas *c, const place *p, const station *s)
{
    const bool sheltered = s->length / 2 >= fmax(POINTER, words_along(c, p->coordinate) / 2 + 15);
    const double v = s->drop - (sheltered ? s->half : fmax(s->half, s->reach)) - 14;
    if (p->turns) {
        canvas_curved_arrow(c, INK_THIN, (spot){s->u, v - 10}, (spot){7, 15}, -0.3 * PI, -1.7 * PI);
        canvas_words(c, (spot){s->u, v - 32 - words_across(c, p->coordinate) / 2}, p->coordinate);
        return;
    }
    PATH(c, INK_THIN, {s->u, s->drop - s->half - 4}, {s->u, v - 6});
    canvas_arrow(c, INK_THIN, (spot){s->u, v}, (spot){s->u + POINTER, v});
    canvas_words(c, (spot){s->u + POINTER / 2., v - 10 - words_across(c, p->coordinate) / 2},
                 p->coordinate);
}

static void draw_place(const plan *l, slong index, double shift, double angle)
{
    canvas *c = l->c;
    const place *p = &l->n->places[index];
    const station *s = &l->stations[index];
    const spot centre = {s->u + shift, s->drop};
    c->part = NO_PART;
    if (s->riser > 0)
        PATH(c, INK_LINE, {centre.x, s->half}, {centre.x, s->riser});
    if (*p->coordinate)
        draw_coordinate(c, p, s);
    if (s->most > s->least)
        PATH(c, INK_DASHED, {s->u, s->drop - s->half - 4}, {s->u, s->drop + s->half + 12});
    c->part = l->n->part_count + index;
    const bool hidden = l->hides_last && index == l->n->place_count - 1;
    if (p->kind == PLACE_WALL) {
        symbol_wall(c, centre, s->half, index ? 1 : -1);
    } else if (p->kind == PLACE_DISC) {
        symbol_cylinder(c, centre, s->length, s->half, angle);
    } else if (p->kind == PLACE_JOINT || hidden) {
        PATH(c, INK_LINE, {centre.x, centre.y - s->half}, {centre.x, centre.y + s->half});
        canvas_dot(c, centre);
    } else if (p->kind == PLACE_DOTS) {
        for (int k = -1; k <= 1; k++)
            canvas_dot(c, (spot){centre.x + 13 * k, centre.y});
    } else {
        canvas_box(c, p->kind == PLACE_BLOCK ? INK_BODY : INK_BOX, centre, s->length, 2 * s->half);
    }
    canvas_words(c, (spot){centre.x - (p->kind == PLACE_DISC ? 6 : 0), centre.y},
                 hidden ? "" : p->label);
}

double network_travel(const network *n, film *f)
{
    double travel = 0;
    FOR_EACH (const place, p, n->places, n->place_count)
        travel = p->turns ? travel : fmax(travel, film_travel(f, p->position));
    return travel;
}

/* Angles are true unless they would be too small to see, or too quick for the frames. */
static double angle_scale(const network *n, film *f)
{
    double travel = 0;
    FOR_EACH (const place, p, n->places, n->place_count)
        travel = p->turns ? fmax(travel, film_travel(f, p->position)) : travel;
    return travel > 0 ? fmin(fmax(travel, 1.5), 0.1 * (double)f->count) / travel : 0;
}

/* Gives a row of shifts for each frame, and makes room for them in the parts. */
static double *find_shifts(network *n, station *stations, film *f, double scale)
{
    double *all = NEW(double, f->count * n->place_count);
    for (slong k = 0; k < f->count && f->count > 1; k++) {
        const pose now = film_pose(f, k);
        double *shifts = all + k * n->place_count;
        for (slong i = 0; i < n->place_count; i++) {
            shifts[i] = n->places[i].turns ? 0 : scale * pose_value(&now, n->places[i].position);
            stations[i].least = fmin(stations[i].least, shifts[i]);
            stations[i].most = fmax(stations[i].most, shifts[i]);
        }
        FOR_EACH (part, p, n->parts, n->part_count) {
            const double opening_now = part_is_force(p)  ? 0
                                       : p->to == GROUND ? shifts[p->from]
                                                         : shifts[p->to] - shifts[p->from];
            p->opens = fmax(k ? p->opens : 0, opening_now);
            p->closes = fmax(k ? p->closes : 0, -opening_now);
            p->gap = p->statement ? scale * pose_value(&now, p->statement->gap) : 0;
        }
    }
    return all;
}

void network_draw(canvas *frames, network *n, film *f, double scale, const spot *anchor)
{
    plan l = {frames,
              n,
              NEW(station, n->place_count),
              NEW(opening, n->place_count + 1),
              NEW(double, n->part_count),
              anchor != NULL};
    AUTO_FREE double *all = find_shifts(n, l.stations, f, scale);
    const double turning = angle_scale(n, f);
    frames->heading = n->heading;
    FOR_EACH (part, p, n->parts, n->heading == TO_THE_RIGHT ? 0 : n->part_count)
        words_wrap(p->label);
    fill_gaps(&l);
    size_places(&l);
    fill_lanes(&l);
    for (slong k = 0; k < f->count; k++) {
        const double *shifts = all + k * n->place_count;
        const pose now = film_pose(f, k);
        canvas *c = l.c = &frames[k];
        canvas_straighten(c);
        c->heading = n->heading;
        const spot end =
            anchor ? canvas_place(c, (spot){l.stations[n->place_count - 1].u, 0}) : c->origin;
        c->origin = anchor ? (spot){anchor->x - end.x, anchor->y - end.y} : end;
        for (slong i = 0; i < n->place_count; i++) {
            const place *p = &n->places[i];
            draw_place(&l, i, shifts[i],
                       f->count > 1 ? turning * pose_value(&now, p->position) : NAN);
            const spot rest = canvas_place(c, (spot){l.stations[i].u, 0}),
                       one = canvas_place(c, (spot){l.stations[i].u + scale, 0});
            if (p->kind == PLACE_BLOCK && p->name >= 0 && scale > 0)
                c->strokes[c->stroke_count - 1].grip =
                    (grip){name_of(f->constants.model->definition, p->name),
                           rest,
                           {one.x - rest.x, one.y - rest.y},
                           false};
        }
        /* A mode is free of loads. */
        for (slong i = 0; i < n->part_count; i++)
            if (!f->is_mode || n->parts[i].kind < PART_PUSH)
                draw_part(&l, i, shifts);
        c->part = NO_PART;
    }
    FREE_ALL(l.stations, l.gaps, l.lines);
}
