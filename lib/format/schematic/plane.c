/* Draws points and bodies where they are. A point that hangs on angles is the end of a chain of
 * rods, one for each angle. */
#include "format/schematic/plane.h"

#include "base/number.h"

#include <math.h>

enum { BOB = 20, MOUNT = 84, MOST_RODS = 32, PULL = 56 };

static spot along(spot from, spot way, double distance)
{
    return (spot){from.x + distance * way.x, from.y + distance * way.y};
}

/* Clear of a line through `at` that runs that way. */
static void label_beside(canvas *c, spot at, spot way, double clearance, const char *label)
{
    canvas_words(c,
                 along(at, way,
                       clearance + fabs(way.x) * words_along(c, label) / 2 +
                           fabs(way.y) * LETTER_HEIGHT / 2),
                 label);
}

static void draw_pull(canvas *c, spot at, spot way, const char *label)
{
    canvas_arrow(c, INK_FORCE, along(at, way, BOB), along(at, way, BOB + PULL));
    label_beside(c, along(at, way, BOB + PULL), way, 6, label);
}

static spot way_between(spot from, spot to)
{
    const double length = fmax(hypot(to.x - from.x, to.y - from.y), 1e-9);
    return (spot){(to.x - from.x) / length, (to.y - from.y) / length};
}

/* The same force on each end. Its label is between them, or by each if they are far apart. */
static void draw_tension(canvas *c, spot from, spot to, const char *label)
{
    const spot way = way_between(from, to), side = {way.y, -way.x};
    const double distance = hypot(to.x - from.x, to.y - from.y),
                 length = fmin(BOB + PULL, 0.45 * distance);
    const bool far = distance > 3 * length;
    canvas_arrow(c, INK_FORCE, from, along(from, way, length));
    canvas_arrow(c, INK_FORCE, to, along(to, way, -length));
    label_beside(c, along(from, way, far ? length - 12 : distance / 2), side, 8, label);
    if (far)
        label_beside(c, along(to, way, 12 - length), side, 8, label);
}

static void draw_ground(canvas *c, spot at, spot way, double half)
{
    canvas_aim(c, at, along(at, way, 1));
    symbol_wall(c, (spot){0, 0}, half, 1);
    canvas_straighten(c);
}

static void draw_link(scene *s, const statement *st, spot from, spot to, bool to_ground)
{
    canvas *c = s->c;
    AUTO_FREE char *label =
        s->as_forces ? label_of_law(&s->words, st) : label_of_element(&s->words, st);
    const spot way = way_between(from, to);
    if (s->as_forces) {
        draw_tension(c, from, to, label);
        return;
    }
    const double length = canvas_aim(c, from, to),
                 half = st->element->order == 0 && !st->element->contact ? 0.3 * length : 32;
    const part_kind kind = st->element->contact ? PART_BOX : (part_kind)st->element->order;
    PATH(c, INK_LINE, {0, 0}, {length / 2 - half, 0});
    PATH(c, INK_LINE, {length / 2 + half, 0}, {length, 0});
    symbol_draw(c, &(part){kind, 0, 1, .label = "", .statement = st}, length / 2 - half,
                length / 2 + half, 0);
    canvas_straighten(c);
    if (to_ground)
        draw_ground(c, to, way, 16);
    if (statement_is_component(st))
        label_beside(c, to, way, 14, label);
    else
        label_beside(c, along(from, way, length / 2),
                     way.x < 0 ? (spot){-way.y, way.x} : (spot){way.y, -way.x}, 15, label);
}

/* Gives how to turn the last rod, if there is one. */
static grip draw_rods(scene *s, const point *p)
{
    name_list order = {0};
    grip turning = {0};
    for (int k = 0; k < AXES; k++)
        if (p->along[k])
            mark_angles(s->left_out, &order, s->d, p->along[k]);
    memset(s->left_out, 0, (size_t)s->d->symbol_count);
    spot end = spot_of(s, p, false);
    for (slong i = order.count - 1; i >= FLINT_MAX(order.count - MOST_RODS, 0); i--) {
        double *angle = s->now.values + order.names[i], kept = *angle, bearings[2] = {0, 0};
        s->left_out[order.names[i]] = true;
        s->now.left_out = s->left_out;
        const spot joint = spot_of(s, p, false);
        s->now.left_out = NULL;
        for (int k = 0; k < 2 && !turning.node; k++) {
            *angle = 0.1 * k;
            const spot way = way_between(joint, spot_of(s, p, false));
            bearings[k] = atan2(way.y, way.x);
            *angle = kept;
        }
        if (!turning.node)
            turning = (grip){name_of(s->d, order.names[i]),
                             joint,
                             {bearings[0], copysign(1, sin(bearings[1] - bearings[0]))},
                             true};
        text name = {0};
        text_printf(&name, "T%ld", ++s->tensions);
        AUTO_FREE char *tension = label_of_text(&name);
        if (s->as_forces)
            draw_tension(s->c, joint, end, tension);
        else
            PATH(s->c, INK_ROD, joint, end);
        AUTO_FREE char *own =
            label_from(name_of(s->d, order.names[i]), strlen(name_of(s->d, order.names[i])));
        const spot way = way_between(joint, end);
        label_beside(s->c, along(joint, way, 0.35 * hypot(end.x - joint.x, end.y - joint.y)),
                     (spot){way.y, -way.x}, 8, s->as_forces ? "" : own);
        if (meets_mass(s, p))
            break;
        if (i == 0) {
            PATH(s->c, INK_DASHED, joint, {joint.x, joint.y + 60});
            PATH(s->c, INK_BOX, joint, {joint.x - 10, joint.y - 16}, {joint.x + 10, joint.y - 16});
            draw_ground(s->c, (spot){joint.x, joint.y - 16}, (spot){0, -1}, 22);
        }
        canvas_oval(s->c, INK_BOX, end = joint, 9, 9);
    }
    memset(s->left_out, 0, (size_t)s->d->symbol_count);
    memory_free(order.names);
    return turning;
}

static void draw_cart(scene *s, const statement *mass, const point *p, int axis, const bounds *room)
{
    const int node = unwrapped(p->along[axis])->value;
    const spot at = spot_of(s, p, false), way = axis_way(s, axis, 1), side = {way.y, -way.x},
               rest = along(at, way, -s->scale * s->now.values[node]);
    const double reach = fmax(room->right - room->left, room->bottom - room->top) / 2 + 170;
    double lane = 0;
    FOR_EACH (const statement, st, s->d->statements, s->d->statement_count) {
        if (rail_under(s, st) != mass)
            continue;
        AUTO_FREE char *label = label_of_law(&s->words, st);
        if (st->element && s->as_forces)
            draw_pull(
                s->c, along(along(at, side, lane++ * 22), way, -18),
                axis_way(s, axis, st->to->kind == EXPR_GROUND || law_is_reversed(st) ? -1 : 1),
                label);
        else if (st->element)
            draw_link(s, st, along(along(at, side, lane * 50 - 12), way, -38),
                      along(along(rest, side, lane * 50 - 12), way, -reach), true);
        else
            draw_pull(s->c, along(at, way, 18), way, label);
        lane += st->element && !s->as_forces;
    }
    const double height = s->as_forces ? 22 * fmax(lane - 1, 0) : 50 * fmax(lane - 1, 0);
    canvas_aim(s->c, rest, along(rest, way, 1));
    PATH(s->c, INK_THIN, {-reach, 30}, {reach - 100, 30});
    AUTO_FREE char *name = label_from(name_of(s->d, node), strlen(name_of(s->d, node)));
    PATH(s->c, INK_THIN, {-60, 34}, {-60, 54});
    canvas_arrow(s->c, INK_THIN, (spot){-60, 46}, (spot){-30, 46});
    canvas_words(s->c, (spot){-68 - words_along(s->c, name) / 2, 46}, name);
    PATH(s->c, INK_DASHED, {0, 22}, {0, 44});
    canvas_box(s->c, INK_BODY, (spot){s->scale * s->now.values[node], -height / 2}, 76,
               56 + height);
    s->c->strokes[s->c->stroke_count - 1].grip =
        (grip){name_of(s->d, node), rest, {s->scale * way.x, s->scale * way.y}, false};
    canvas_straighten(s->c);
    if (s->as_forces)
        draw_pull(s->c, along(at, side, height + 8), side, "N");
}

/* A box through the points at which anything acts on it. */
static void draw_body(scene *s, const point *centre)
{
    double low[AXES] = {0}, high[AXES] = {0}, arm[AXES], turn[AXES], size = 0;
    FOR_EACH (const statement, st, s->d->statements, s->d->statement_count)
        for (int end = 0;
             end < 2 && statement_is_component(st) && st->from && starts_statement(s, st); end++) {
            const point p = point_of_statement(s, st, end);
            point_arm(arm, s, &p);
            for (int k = 0;
                 k < AXES && p.body && body_node(s, p.body, "x") == body_node(s, centre->body, "x");
                 k++) {
                high[k] = -(low[k] = fmin(low[k], -fabs(arm[k])));
                size = fmax(size, high[k]);
            }
        }
    spot corners[8];
    for (int k = 0; k < AXES; k++)
        turn[k] = s->now.values[body_node(s, centre->body, (const char *[]){"rx", "ry", "rz"}[k])];
    for (int i = 0; i < 8; i++) {
        double x[AXES];
        for (int k = 0; k < AXES; k++)
            arm[k] = (i >> k & 1 ? 1 : -1) * fmax(high[k], size > 0 ? size / 4 : 40 / s->scale);
        for (int k = 0; k < AXES; k++)
            x[k] = arm[k] + pose_value(&s->now, centre->along[k]) +
                   turn[(k + 1) % AXES] * arm[(k + 2) % AXES] -
                   turn[(k + 2) % AXES] * arm[(k + 1) % AXES];
        corners[i] = scene_project(s, x);
    }
    PATH(s->c, INK_BODY, corners[0], corners[1], corners[5], corners[4]);
    PATH(s->c, INK_BODY, corners[4], corners[5], corners[7], corners[6]);
    PATH(s->c, INK_BODY, corners[1], corners[3], corners[7], corners[5]);
}

/* Bodies are the first layer, rods the second, and points the third. */
static void draw_mass(scene *s, const statement *st, const bounds *room, int layer)
{
    const point p = point_of_statement(s, st, false);
    const spot at = spot_of(s, &p, false);
    const int axis = rail_of(s, &p);
    AUTO_FREE char *label = label_of_element(&s->words, st);
    spot down;
    const statement *gravity = s->as_forces ? scene_gravity(s, &down) : NULL;
    if (layer == 0 && p.body)
        draw_body(s, &p);
    else if (layer == 0 && axis >= 0)
        draw_cart(s, st, &p, axis, room);
    if (layer == 1 && !p.body)
        s->grips[st - s->d->statements] = draw_rods(s, &p);
    if (layer < 2)
        return;
    const grip turning = s->grips[st - s->d->statements];
    if (!p.body && axis < 0)
        canvas_oval(s->c, INK_BODY, at, 2 * BOB, 2 * BOB)->grip = turning;
    else
        canvas_dot(s->c, at);
    if (!p.body && axis < 0 && words_along(s->c, label) < 2 * BOB)
        canvas_words(s->c, at, label);
    else
        label_beside(s->c, at, p.body || axis >= 0 ? (spot){0, -1} : (spot){1, 0},
                     p.body || axis >= 0 ? 8 : BOB + 6, label);
    AUTO_FREE char *name = label_of_point(&s->words, st);
    if (!p.body && axis < 0)
        label_beside(s->c, at, (spot){-1, 0}, BOB + 6, name);
    if (gravity) {
        AUTO_FREE char *mass = label_of_law(&s->words, st),
                       *size = label_of_gravity(&s->words, gravity);
        AUTO(text) weight = {0};
        text_printf(&weight, "%s %s", mass, size);
        draw_pull(s->c, (spot){at.x - (axis >= 0 ? 26 : 0), at.y}, down, weight.data);
    }
}

/* 1 if two mounts join the same points the same way round, -1 if the other way, and else 0. */
static int join_alike(const scene *s, const statement *a, const statement *b)
{
    if (!statement_is_component(b) || !b->element || !b->element->two_ended)
        return 0;
    while (!starts_statement(s, b))
        b--;
    for (int swap = 0; swap < 2; swap++) {
        bool same = true;
        for (int end = 0; end < 2; end++) {
            const point p = point_of_statement(s, a, end),
                        q = point_of_statement(s, b, end != swap);
            same &= same_point(s, &p, &q);
        }
        if (same)
            return swap ? -1 : 1;
    }
    return 0;
}

/* A mount's force has an arrow along each axis, and their laws go below. Elements that join the
 * same points share them. */
static void draw_mount_forces(scene *s, const statement *st)
{
    const statement *const end = s->d->statements + s->d->statement_count;
    for (const statement *earlier = s->d->statements; earlier < st; earlier++)
        if (join_alike(s, st, earlier))
            return;
    const int own_sign = law_is_reversed(st) ? -1 : 1;
    s->mounts++;
    for (int axis = 0; axis < AXES; axis++) {
        text name = {0}, law = {0};
        text_printf(&name, "%c%ld", "XYZ"[axis], s -> mounts);
        AUTO_FREE char *label = label_of_text(&name);
        for (const statement *other = st; other < end; other++) {
            const int way = (int)other->geometry == ALONG_X + axis ? join_alike(s, st, other) : 0;
            if (!way || expr_literal(&s->d->src, other->value) == 0)
                continue;
            AUTO_FREE char *own = label_of_law(&s->words, other);
            const bool adds = way * own_sign == (law_is_reversed(other) ? -1 : 1);
            if (!law.length)
                text_printf(&law, "%s = %s%s", label, adds ? "" : "−", own);
            else
                text_printf(&law, " %s %s", adds ? "+" : "−", own);
        }
        if (!law.length)
            continue;
        *APPEND(s->laws, s->law_count) = text_release(&law);
        for (int far = 0; far < 2; far++) {
            const point p = point_of_statement(s, st, far);
            const spot way = axis_way(s, axis, far ? own_sign : -own_sign);
            if (!p.body && !meets_mass(s, &p))
                continue;
            const spot start = along(spot_of(s, &p, false), way, p.body ? 0 : BOB),
                       tip = along(start, way, PULL);
            canvas_arrow(s->c, INK_FORCE, start, tip);
            /* Above the arrow, which may lie along an edge of the body. */
            label_beside(s->c, tip, way.x == 0 ? way : (spot){copysign(0.6, way.x), -0.8}, 6,
                         label);
        }
    }
}

static void draw_connection(scene *s, const statement *st)
{
    const point from = point_of_statement(s, st, false), to = point_of_statement(s, st, true);
    if (st->kind == STATEMENT_FORCE) {
        for (const statement *own = st;
             own < s->d->statements + s->d->statement_count && own->offset == st->offset; own++) {
            AUTO_FREE char *label = label_of_law(&s->words, own);
            const spot way = axis_way(s, (int)own->geometry - ALONG_X, 1),
                       at = spot_of(s, &from, false);
            if (expr_literal(&s->d->src, own->value) != 0)
                draw_pull(s->c, along(at, way, from.body ? -BOB : 0), way, label);
        }
        return;
    }
    if (s->as_forces && statement_is_component(st)) {
        draw_mount_forces(s, st);
        return;
    }
    const bool backwards = point_is_fixed(s, &from);
    const point *moving = backwards ? &to : &from, *other = backwards ? &from : &to;
    const bool is_mount = st->geometry != ALONG_LINE && point_is_fixed(s, other);
    spot foot = spot_of(s, is_mount && moving->body ? moving : other, true);
    foot.y += is_mount ? MOUNT : 0;
    draw_link(s, st, spot_of(s, moving, false), foot, point_is_fixed(s, other));
}

void draw_plane(canvas *frames, const definition *d, film *f, msd_view view)
{
    AUTO_FREE bool *left_out = NEW(bool, d->symbol_count);
    AUTO_FREE grip *grips = NEW(grip, d->statement_count);
    scene s = {.d = d, .grips = grips, .left_out = left_out, .as_forces = view == MSD_FREE_BODIES};
    labeller_init(&s.words, d, view == MSD_SCHEMATIC_WITH_VALUES ? &f->constants : NULL);
    FOR_EACH (const statement, st, d->statements, d->statement_count)
        s.in_space |= st->geometry == ALONG_Z;
    scene_magnify(&s, f);
    bounds room = scene_room(&s, f, true);
    const double size = fmax(room.right - room.left, room.bottom - room.top);
    s.scale = size > 0 ? SCENE_SIZE * (s.in_space ? 1.3 : 1) / size : SCENE_SIZE;
    room = (bounds){room.left * s.scale, room.top * s.scale, room.right * s.scale,
                    room.bottom * s.scale};
    for (slong k = 0; k < f->count; k++)
        for (int layer = 0; layer < 3; layer++) {
            s.c = &frames[k];
            s.now = film_pose(f, k);
            FOR_EACH (const statement, st, d->statements, d->statement_count)
                if (is_point_mass(st) && starts_statement(&s, st))
                    draw_mass(&s, st, &room, layer);
                else if (is_placed_in_scene(st) && !is_point_mass(st) && starts_statement(&s, st) &&
                         layer == 1 && (st->element || !f->is_mode))
                    draw_connection(&s, st);
        }
    spot down;
    const statement *gravity = s.as_forces ? NULL : scene_gravity(&s, &down);
    AUTO_FREE char *label = gravity ? label_of_gravity(&s.words, gravity) : NULL;
    if (gravity)
        symbol_gravity(frames, f->count, label, down);
    FOR_EACH (char *, law, s.laws, s.law_count) {
        canvas_footnote(frames, f->count, *law, false);
        memory_free(*law);
    }
    memory_free(s.laws);
    FOR_EACH (const statement, st, d->statements, d->statement_count)
        if (!st->geometry && st->kind != STATEMENT_INIT && st->end > st->offset &&
            starts_statement(&s, st) && !rail_under(&s, st)) {
            AUTO_FREE char *note = label_of_statement(&s.words, st);
            canvas_footnote(frames, f->count, note, true);
        }
    labeller_clear(&s.words);
}
