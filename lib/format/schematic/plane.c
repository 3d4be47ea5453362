/* Points and bodies, where they are. A point that hangs on angles is the end of a chain of rods,
 * one for each angle. */
#include "base/number.h"
#include "format/schematic/drawing.h"

#include <math.h>

enum { AXES = 3, SIZE = 340, BOB = 20, MOUNT = 84, MOST_RODS = 32, PULL = 56 };

typedef struct {
    const expr *along[AXES]; /* each may be NULL */
    const expr *body;        /* a coordinate of the body that it is on, or NULL */
} point;

typedef struct {
    canvas *c;
    const definition *d;
    labeller words;
    pose now;
    bool *left_out;
    grip *grips; /* by statement */
    bool in_space, as_forces;
    double scale;
    slong tensions; /* the rods so far */
} scene;

void mark_angles(bool *angles, name_list *order, const definition *d, const expr *e)
{
    const expr *angle = e->kind == EXPR_CALL && function_get(e->value)->periodic ? e->first : NULL;
    FOR_EACH (const int, name, d->unknowns.names, angle ? d->unknowns.count : 0)
        if (!angles[*name] && expr_find_name(angle, *name)) {
            angles[*name] = true;
            if (order)
                *APPEND(order->names, order->count) = *name;
        }
    for (const expr *operand = e->first; operand && !angle; operand = operand->next)
        mark_angles(angles, order, d, operand);
}

/* The node that is its body's `member`, such as "rx". */
static int body_node(const scene *s, const expr *coordinate, const char *member)
{
    const char *name = name_of(s->d, coordinate->value), *dot = strrchr(name, '.');
    AUTO(text) whole = {0};
    text_printf(&whole, "%.*s.%s", dot ? (int)(dot - name) : 0, name, member);
    return source_find(&s->d->src, whole.data);
}

/* One end of the statements that are the components of one. */
static point point_of(const scene *s, const statement *first, bool far_end)
{
    point p = {{NULL}, NULL};
    if (first->geometry == ALONG_LINE) {
        const expr *square = first->from->first->first;
        for (int k = 0; k < AXES && square; k++, square = square->next)
            p.along[k] = far_end ? square->first->first->next : square->first->first;
        return p;
    }
    for (const statement *st = first; st < s->d->statements + s->d->statement_count &&
                                      st->offset == first->offset && statement_is_component(st);
         st++) {
        const expr *e = p.along[st->geometry - ALONG_X] = far_end ? st->to : st->from,
                   *node = e ? first_signal(s->d, e) : NULL;
        p.body = node && s->d->symbols[node->value].rank && body_node(s, node, "rx") >= 0 ? node
                                                                                          : p.body;
    }
    return p;
}

/* A point of a body is written as its motion, and its arm shows in how that depends on the angles.
 */
static void find_arm(double *arm, const scene *s, const point *p)
{
    for (int k = 0; k < AXES; k++)
        arm[k] = p->body ? pose_slope(&s->now, p->along[(k + 1) % AXES],
                                      body_node(s, p->body, (const char *[]){"rz", "rx", "ry"}[k]))
                         : 0;
}

static spot project(const scene *s, const double *x)
{
    return s->in_space ? (spot){s->scale * (x[0] + 0.45 * x[1]), -s->scale * (x[2] + 0.35 * x[1])}
                       : (spot){s->scale * x[0], -s->scale * x[1]};
}

static spot spot_of(const scene *s, const point *p, bool at_rest)
{
    double x[AXES];
    find_arm(x, s, p);
    for (int k = 0; k < AXES && !(at_rest && p->body); k++)
        x[k] += pose_value(&s->now, p->along[k]);
    return project(s, x);
}

static spot axis_way(const scene *s, int axis, double sign)
{
    const spot way = project(s, (double[]){axis == 0, axis == 1, axis == 2});
    return (spot){sign * way.x / hypot(way.x, way.y), sign * way.y / hypot(way.x, way.y)};
}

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

/* The same force on each end, with its label between them. */
static void draw_tension(canvas *c, spot from, spot to, const char *label)
{
    const spot way = way_between(from, to);
    const double length = fmin(BOB + PULL, 0.45 * hypot(to.x - from.x, to.y - from.y));
    canvas_arrow(c, INK_FORCE, from, along(from, way, length));
    canvas_arrow(c, INK_FORCE, to, along(to, way, -length));
    label_beside(c, (spot){(from.x + to.x) / 2, (from.y + to.y) / 2}, (spot){way.y, -way.x}, 8,
                 label);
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
    AUTO_FREE char *label = s->as_forces && !statement_is_component(st)
                                ? label_of_law(&s->words, st)
                                : label_of_element(&s->words, st);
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

static bool is_fixed(const scene *s, const point *p)
{
    bool fixed = true;
    for (int k = 0; k < AXES; k++)
        fixed &= !p->along[k] || !first_signal(s->d, p->along[k]);
    return fixed;
}

static bool same_point(const scene *s, const point *a, const point *b)
{
    AUTO_FREE double *values =
        memory_copy(s->now.values, (size_t)s->d->symbol_count, sizeof *values);
    FOR_EACH (const int, name, s->d->unknowns.names, s->d->unknowns.count)
        values[*name] = sin(*name + 1.0);
    const pose whole = {s->now.constants, values, NULL},
               cut = {s->now.constants, values, s->left_out};
    double gap = 0;
    for (int k = 0; k < AXES; k++)
        gap += fabs(pose_value(&cut, a->along[k]) - pose_value(&whole, b->along[k]));
    return gap < 1e-9;
}

static bool is_mass(const statement *st)
{
    return st->element && st->element->has_weight && statement_is_component(st);
}

static bool starts_statement(const scene *s, const statement *st)
{
    return st == s->d->statements || st[-1].offset != st->offset;
}

/* Whether a point, less the rods that are left out, is another mass, which draws its own. */
static bool meets_mass(const scene *s, const point *p)
{
    FOR_EACH (const statement, st, s->d->statements, s->d->statement_count) {
        const point other =
            is_mass(st) && starts_statement(s, st) ? point_of(s, st, false) : (point){{NULL}, NULL};
        if (!is_fixed(s, &other) && same_point(s, p, &other))
            return true;
    }
    return false;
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
        double *angle = s->now.values + order.names[i], kept = *angle, bearings[2];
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

/* The axis of a mass that moves along one alone, with a node of its own; otherwise -1. */
static int rail_of(const scene *s, const point *p)
{
    int axis = -1;
    for (int k = 0; k < AXES; k++)
        if (p->along[k] && first_signal(s->d, p->along[k])) {
            if (axis >= 0 || !is_signal(s->d, unwrapped(p->along[k])))
                return -1;
            axis = k;
        }
    return axis;
}

/* The mass on a rail that an element or a force along one line acts on, from the ground; or NULL.
 */
static const statement *rail_under(const scene *s, const statement *st)
{
    const expr *end = st->to && st->from->kind == EXPR_GROUND ? st->to : st->from;
    if (st->geometry || st->size ||
        !(st->kind == STATEMENT_FORCE ||
          (st->element && st->to && (st->to->kind == EXPR_GROUND || end == st->to))) ||
        !is_signal(s->d, unwrapped(end)))
        return NULL;
    FOR_EACH (const statement, mass, s->d->statements, s->d->statement_count) {
        const point p = is_mass(mass) && starts_statement(s, mass) ? point_of(s, mass, false)
                                                                   : (point){{NULL}, NULL};
        const int axis = rail_of(s, &p);
        if (axis >= 0 && unwrapped(p.along[axis])->value == unwrapped(end)->value)
            return mass;
    }
    return NULL;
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
            const point p = point_of(s, st, end);
            find_arm(arm, s, &p);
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
        corners[i] = project(s, x);
    }
    PATH(s->c, INK_BODY, corners[0], corners[1], corners[5], corners[4]);
    PATH(s->c, INK_BODY, corners[4], corners[5], corners[7], corners[6]);
    PATH(s->c, INK_BODY, corners[1], corners[3], corners[7], corners[5]);
}

static const statement *find_gravity(const scene *s, spot *way)
{
    FOR_EACH (const statement, st, s->d->statements, s->d->statement_count)
        if (st->kind == STATEMENT_GRAVITY && statement_is_component(st) &&
            pose_value(&s->now, st->value) != 0) {
            *way = axis_way(s, (int)st->geometry - ALONG_X,
                            copysign(1, pose_value(&s->now, st->value)));
            return st;
        }
    return NULL;
}

/* Bodies are the first layer, rods the second, and points the third. */
static void draw_mass(scene *s, const statement *st, const bounds *room, int layer)
{
    const point p = point_of(s, st, false);
    const spot at = spot_of(s, &p, false);
    const int axis = rail_of(s, &p);
    AUTO_FREE char *label = label_of_element(&s->words, st);
    spot down;
    const statement *gravity = s->as_forces ? find_gravity(s, &down) : NULL;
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

static void draw_connection(scene *s, const statement *st)
{
    const point from = point_of(s, st, false), to = point_of(s, st, true);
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
    const bool backwards = is_fixed(s, &from);
    const point *moving = backwards ? &to : &from, *other = backwards ? &from : &to;
    const bool is_mount = st->geometry != ALONG_LINE && is_fixed(s, other);
    spot foot = spot_of(s, is_mount && moving->body ? moving : other, true);
    foot.y += is_mount ? MOUNT : 0;
    draw_link(s, st, spot_of(s, moving, false), foot, is_fixed(s, other));
}

static bool is_placed(const statement *st)
{
    return st->geometry && st->geometry != OF_TENSOR && st->kind != STATEMENT_GRAVITY;
}

/* That of every point in every frame, at a scale of 1. */
static bounds find_room(scene *s, film *f, bool at_rest)
{
    bounds b = {0, 0, 0, 0};
    s->scale = 1;
    for (slong k = 0; k < f->count; k++) {
        s->now = film_pose(f, k);
        FOR_EACH (const statement, st, s->d->statements, s->d->statement_count)
            for (int end = 0; end < 2 && is_placed(st) && starts_statement(s, st); end++) {
                const point p = point_of(s, st, end);
                const spot at = spot_of(s, &p, at_rest);
                b = (bounds){fmin(b.left, at.x), fmin(b.top, at.y), fmax(b.right, at.x),
                             fmax(b.bottom, at.y)};
            }
    }
    return b;
}

/* Scales the film so that the largest motion can be seen, if it is too small or is of bodies. */
static void magnify(scene *s, film *f)
{
    const bounds room = find_room(s, f, true);
    double travel = 0;
    bool of_bodies = false;
    s->scale = SIZE / fmax(fmax(room.right - room.left, room.bottom - room.top), 1e-30);
    FOR_EACH (const statement, st, s->d->statements, s->d->statement_count) {
        of_bodies |= st->geometry == OF_TENSOR;
        double low = INFINITY, high = -INFINITY;
        for (slong k = 0; k < f->count && is_placed(st); k++) {
            const pose now = film_pose(f, k);
            low = fmin(low, pose_value(&now, st->from));
            high = fmax(high, pose_value(&now, st->from));
        }
        travel = fmax(travel, s->scale * (high - low));
    }
    const double factor = travel > 0 && (of_bodies || f->is_mode || travel < TRAVEL / 8.)
                              ? TRAVEL / travel / (1 + of_bodies)
                              : 1;
    FOR_EACH (const int, name, s->d->unknowns.names, f->count > 1 ? s->d->unknowns.count : 0) {
        const double start = f->is_mode  ? f->values[*name]
                             : of_bodies ? 0
                                         : f->values[(f->count - 1) * f->width + *name];
        for (slong k = 0; k < f->count; k++)
            f->values[k * f->width + *name] +=
                (factor - 1) * (f->values[k * f->width + *name] - start);
    }
    f->is_true_size = factor == 1;
}

void draw_plane(canvas *frames, const definition *d, film *f, msd_view view)
{
    AUTO_FREE bool *left_out = NEW(bool, d->symbol_count);
    AUTO_FREE grip *grips = NEW(grip, d->statement_count);
    scene s = {.d = d, .grips = grips, .left_out = left_out, .as_forces = view == MSD_FREE_BODIES};
    labeller_init(&s.words, d, view == MSD_SCHEMATIC_WITH_VALUES ? &f->constants : NULL);
    FOR_EACH (const statement, st, d->statements, d->statement_count)
        s.in_space |= st->geometry == ALONG_Z;
    magnify(&s, f);
    bounds room = find_room(&s, f, true);
    const double size = fmax(room.right - room.left, room.bottom - room.top);
    s.scale = size > 0 ? SIZE * (s.in_space ? 1.3 : 1) / size : SIZE;
    room = (bounds){room.left * s.scale, room.top * s.scale, room.right * s.scale,
                    room.bottom * s.scale};
    for (slong k = 0; k < f->count; k++)
        for (int layer = 0; layer < 3; layer++) {
            s.c = &frames[k];
            s.now = film_pose(f, k);
            FOR_EACH (const statement, st, d->statements, d->statement_count)
                if (is_mass(st) && starts_statement(&s, st))
                    draw_mass(&s, st, &room, layer);
                else if (is_placed(st) && !is_mass(st) && starts_statement(&s, st) && layer == 1 &&
                         (st->element || !f->is_mode))
                    draw_connection(&s, st);
        }
    spot down;
    const statement *gravity = s.as_forces ? NULL : find_gravity(&s, &down);
    AUTO_FREE char *label = gravity ? label_of_gravity(&s.words, gravity) : NULL;
    if (gravity)
        symbol_gravity(frames, f->count, label, down);
    FOR_EACH (const statement, st, d->statements, d->statement_count)
        if (!st->geometry && st->kind != STATEMENT_INIT && st->end > st->offset &&
            starts_statement(&s, st) && !rail_under(&s, st)) {
            AUTO_FREE char *note = label_of_statement(&s.words, st);
            canvas_footnote(frames, f->count, note, true);
        }
    labeller_clear(&s.words);
}
