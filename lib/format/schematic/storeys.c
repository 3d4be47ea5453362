/* A chain as a shear building: its floors stand on columns, and move sideways. */
#include "format/schematic/network.h"

enum { STOREY = 84, HALF_WIDTH = 90, SLAB = 28 };

static void draw_columns(canvas *c, spot foot, spot head)
{
    enum { STEPS = 8 };
    for (int side = -1; side <= 1; side += 2) {
        spot points[STEPS + 1];
        /* The cubic of a beam whose ends do not turn. */
        for (int i = 0; i <= STEPS; i++) {
            const double s = (double)i / STEPS;
            points[i] =
                (spot){foot.x + (head.x - foot.x) * s * s * (3 - 2 * s) + side * (HALF_WIDTH - 14),
                       foot.y + (head.y - foot.y) * s};
        }
        canvas_path(c, INK_ROD, points, STEPS + 1);
    }
}

static void draw_storey(canvas *c, const network *n, slong index, const pose *now, double scale,
                        bool with_loads)
{
    const place *p = &n->places[index];
    const spot centre = {scale * pose_value(now, p->position), -(double)(STOREY * index)};
    const double beside = HALF_WIDTH + 16 + (scale > 0 ? TRAVEL : 0);
    AUTO(text) below = {0};
    FOR_EACH (const part, q, n->parts, n->part_count)
        if (q->to == index || (q->from == index && q->to == GROUND && q->kind < PART_PUSH)) {
            text_printf(&below, "%s%s%s", below.length ? ", " : "", q->label,
                        q->to == GROUND ? " to ground" : "");
        } else if (q->from == index && q->kind >= PART_PUSH && with_loads) {
            const double near = centre.x - HALF_WIDTH, far = near - 56;
            canvas_arrow(c, INK_FORCE, (spot){q->kind == PART_PUSH ? far : near, centre.y},
                         (spot){q->kind == PART_PUSH ? near : far, centre.y});
            canvas_words(c, (spot){far - 8 - words_along(c, q->label) / 2, centre.y}, q->label);
        }
    if (index > 0) {
        draw_columns(c,
                     (spot){scale * pose_value(now, p[-1].position), centre.y + STOREY - SLAB / 2.},
                     (spot){centre.x, centre.y + SLAB / 2.});
        canvas_words(
            c, (spot){beside + words_along(c, text_string(&below)) / 2, centre.y + STOREY / 2.},
            text_string(&below));
    }
    if (p->kind == PLACE_WALL) {
        c->heading = DOWNWARDS;
        symbol_wall(c, (spot){centre.y - SLAB / 2., 0}, HALF_WIDTH + 20, 1);
        c->heading = TO_THE_RIGHT;
        return;
    }
    for (int k = -1; k <= 1 && p->kind == PLACE_DOTS; k++)
        canvas_dot(c, (spot){0, centre.y + 12 * k});
    if (p->kind == PLACE_DOTS)
        return;
    canvas_box(c, p->kind == PLACE_BLOCK ? INK_BODY : INK_BOX, centre, 2 * HALF_WIDTH, SLAB);
    if (p->kind == PLACE_BLOCK && p->name >= 0 && scale > 0)
        c->strokes[c->stroke_count - 1].grip = (grip){
            name_of(now->constants->model->definition, p->name), {0, centre.y}, {scale, 0}, false};
    canvas_words(c, centre, p->label);
    canvas_arrow(c, INK_THIN, (spot){beside, centre.y}, (spot){beside + 30, centre.y});
    canvas_words(c, (spot){beside + 38 + words_along(c, p->coordinate) / 2, centre.y},
                 p->coordinate);
}

msd_status network_draw_storeys(canvas *frames, const network *n, film *f, msd_error *error)
{
    FOR_EACH (const part, p, n->parts, n->part_count)
        if (p->to > p->from + 1 || p->turns)
            return FAIL(error, MSD_INVALID,
                        "storeys need a chain of masses, each joined only to the next");
    const double travel = network_travel(n, f);
    for (slong k = 0; k < f->count; k++) {
        const pose now = film_pose(f, k);
        if (travel > 0)
            PATH(&frames[k], INK_DASHED, {0, 0},
                 {0, -(double)(STOREY * n->place_count) + STOREY / 2.});
        for (slong i = 0; i < n->place_count; i++)
            draw_storey(&frames[k], n, i, &now, travel > 0 ? TRAVEL / travel : 0, !f->is_mode);
    }
    return MSD_OK;
}
