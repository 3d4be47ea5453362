#include "format/schematic/plane.h"

#include <math.h>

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

int body_node(const scene *s, const expr *coordinate, const char *member)
{
    const char *name = name_of(s->d, coordinate->value), *dot = strrchr(name, '.');
    AUTO(text) whole = {0};
    text_printf(&whole, "%.*s.%s", dot ? (int)(dot - name) : 0, name, member);
    return source_find(&s->d->src, whole.data);
}

point point_of_statement(const scene *s, const statement *first, bool far_end)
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

void point_arm(double *arm, const scene *s, const point *p)
{
    for (int k = 0; k < AXES; k++)
        arm[k] = p->body ? pose_slope(&s->now, p->along[(k + 1) % AXES],
                                      body_node(s, p->body, (const char *[]){"rz", "rx", "ry"}[k]))
                         : 0;
}

spot scene_project(const scene *s, const double *x)
{
    return s->in_space ? (spot){s->scale * (x[0] + 0.45 * x[1]), -s->scale * (x[2] + 0.35 * x[1])}
                       : (spot){s->scale * x[0], -s->scale * x[1]};
}

spot spot_of(const scene *s, const point *p, bool at_rest)
{
    double x[AXES];
    point_arm(x, s, p);
    for (int k = 0; k < AXES && !(at_rest && p->body); k++)
        x[k] += pose_value(&s->now, p->along[k]);
    return scene_project(s, x);
}

spot axis_way(const scene *s, int axis, double sign)
{
    const spot way = scene_project(s, (double[]){axis == 0, axis == 1, axis == 2});
    return (spot){sign * way.x / hypot(way.x, way.y), sign * way.y / hypot(way.x, way.y)};
}

bool point_is_fixed(const scene *s, const point *p)
{
    bool fixed = true;
    for (int k = 0; k < AXES; k++)
        fixed &= !p->along[k] || !first_signal(s->d, p->along[k]);
    return fixed;
}

bool same_point(const scene *s, const point *a, const point *b)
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

bool is_point_mass(const statement *st)
{
    return st->element && st->element->has_weight && statement_is_component(st);
}

bool starts_statement(const scene *s, const statement *st)
{
    return st == s->d->statements || st[-1].offset != st->offset;
}

bool meets_mass(const scene *s, const point *p)
{
    FOR_EACH (const statement, st, s->d->statements, s->d->statement_count) {
        const point other = is_point_mass(st) && starts_statement(s, st)
                                ? point_of_statement(s, st, false)
                                : (point){{NULL}, NULL};
        if (!point_is_fixed(s, &other) && same_point(s, p, &other))
            return true;
    }
    return false;
}

int rail_of(const scene *s, const point *p)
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

const statement *rail_under(const scene *s, const statement *st)
{
    const expr *end = st->to && st->from->kind == EXPR_GROUND ? st->to : st->from;
    if (st->geometry || st->size ||
        !(st->kind == STATEMENT_FORCE ||
          (st->element && st->to && (st->to->kind == EXPR_GROUND || end == st->to))) ||
        !is_signal(s->d, unwrapped(end)))
        return NULL;
    FOR_EACH (const statement, mass, s->d->statements, s->d->statement_count) {
        const point p = is_point_mass(mass) && starts_statement(s, mass)
                            ? point_of_statement(s, mass, false)
                            : (point){{NULL}, NULL};
        const int axis = rail_of(s, &p);
        if (axis >= 0 && unwrapped(p.along[axis])->value == unwrapped(end)->value)
            return mass;
    }
    return NULL;
}

const statement *scene_gravity(const scene *s, spot *way)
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

bool is_placed_in_scene(const statement *st)
{
    return st->geometry && st->geometry != OF_TENSOR && st->kind != STATEMENT_GRAVITY;
}

bounds scene_room(scene *s, film *f, bool at_rest)
{
    bounds b = {0, 0, 0, 0};
    s->scale = 1;
    for (slong k = 0; k < f->count; k++) {
        s->now = film_pose(f, k);
        FOR_EACH (const statement, st, s->d->statements, s->d->statement_count)
            for (int end = 0; end < 2 && is_placed_in_scene(st) && starts_statement(s, st); end++) {
                const point p = point_of_statement(s, st, end);
                const spot at = spot_of(s, &p, at_rest);
                b = (bounds){fmin(b.left, at.x), fmin(b.top, at.y), fmax(b.right, at.x),
                             fmax(b.bottom, at.y)};
            }
    }
    return b;
}

void scene_magnify(scene *s, film *f)
{
    const bounds room = scene_room(s, f, true);
    double travel = 0;
    bool of_bodies = false;
    s->scale = SCENE_SIZE / fmax(fmax(room.right - room.left, room.bottom - room.top), 1e-30);
    FOR_EACH (const statement, st, s->d->statements, s->d->statement_count) {
        of_bodies |= st->geometry == OF_TENSOR;
        double low = INFINITY, high = -INFINITY;
        for (slong k = 0; k < f->count && is_placed_in_scene(st); k++) {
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
