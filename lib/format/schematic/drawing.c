/* Chooses the view, and frames it. */
#include "format/schematic/drawing.h"

#include "base/limits.h"
#include "format/plot/plot.h"

#include <math.h>

static void clear_frames(msd_drawing *d)
{
    FOR_EACH (canvas, c, d->frames, d->frame_count)
        canvas_clear(c);
    memory_free(d->frames);
}

static bool has_elements(const definition *d)
{
    FOR_EACH (const statement, s, d->statements, d->statement_count)
        if (s->kind == STATEMENT_ELEMENT)
            return true;
    return false;
}

static bool has_points(const definition *d)
{
    FOR_EACH (const statement, s, d->statements, d->statement_count)
        if (s->geometry != AS_WRITTEN)
            return true;
    return false;
}

/* Whether it joins blocks in s to each other, or to a machine. */
static bool has_blocks(const definition *d)
{
    FOR_EACH (const statement, s, d->statements, d->unknowns.count > 1 ? d->statement_count : 0)
        if (s->value && expr_find(s->value, EXPR_S))
            return true;
    return false;
}

static void add_gravity(msd_drawing *d, heading line)
{
    const definition *model = d->model->definition;
    FOR_EACH (const statement, s, model->statements, model->statement_count) {
        if (s->kind != STATEMENT_GRAVITY || expr_literal(&model->src, s->value) == 0)
            continue;
        const spot way = canvas_place(&(canvas){.heading = line},
                                      (spot){model_heading(model) == UPWARDS ? -1 : 1, 0});
        AUTO_FREE char *label = label_of_gravity(&(labeller){.d = model}, s);
        symbol_gravity(d->frames, d->frame_count, label, way);
    }
}

static msd_status draw_network(msd_drawing *d, msd_error *error)
{
    static const heading headings[] = {[MSD_LAYOUT_SIDEWAYS] = TO_THE_RIGHT,
                                       [MSD_LAYOUT_UPRIGHT] = UPWARDS,
                                       [MSD_LAYOUT_HANGING] = DOWNWARDS,
                                       [MSD_LAYOUT_STOREYS] = UPWARDS};
    const definition *model = d->model->definition;
    network *n = &d->network;
    network_init(n, model, d->view == MSD_SCHEMATIC_WITH_VALUES ? &d->film.constants : NULL);
    n->heading = d->layout ? headings[d->layout] : n->heading;
    const bool may_be_bar =
        d->view != MSD_FREE_BODIES &&
        (d->layout ? d->layout == MSD_LAYOUT_UPRIGHT : n->heading != DOWNWARDS) &&
        n->place_count + n->part_count <= LIMIT_DRAWN_PARTS;
    const bool is_bar = may_be_bar && network_draw_bar(d->frames, n, &d->film);
    network_arrange(n);
    if (d->view == MSD_FREE_BODIES)
        return draw_free_bodies(d->frames, n, model, error);
    if (n->place_count + n->part_count + n->note_count > LIMIT_DRAWN_PARTS)
        return FAIL(error, MSD_LIMIT, "the picture is past the limit of %d parts",
                    LIMIT_DRAWN_PARTS);
    const double travel = network_travel(n, &d->film);
    if (n->place_count == 0 && d->frame_count > 1)
        draw_gauges(d->frames, model, &d->film);
    else if (d->layout == MSD_LAYOUT_STOREYS)
        TRY(network_draw_storeys(d->frames, n, &d->film, error));
    else if (!is_bar)
        network_draw(d->frames, n, &d->film, travel > 0 ? TRAVEL / travel : 0, NULL);
    add_gravity(d, is_bar ? UPWARDS : d->layout == MSD_LAYOUT_STOREYS ? TO_THE_RIGHT : n->heading);
    for (slong i = 0; i < n->note_count; i++)
        canvas_footnote(d->frames, d->frame_count, n->notes[i], true);
    return MSD_OK;
}

msd_status drawing_draw(msd_drawing *d, msd_error *error)
{
    const definition *model = d->model->definition;
    const bool with_values = d->view == MSD_SCHEMATIC_WITH_VALUES;
    clear_frames(d);
    network_clear(&d->network);
    d->frames = NEW(canvas, d->frame_count = d->film.count);
    if (d->view == MSD_BLOCKS)
        return has_blocks(model) && !draw_flow(d->frames, d->model, false, NULL)
                   ? MSD_OK
                   : draw_blocks(d->frames, d->model, false, error);
    if (has_points(model) && model->statement_count > LIMIT_DRAWN_PARTS)
        return FAIL(error, MSD_LIMIT, "the picture is past the limit of %d parts",
                    LIMIT_DRAWN_PARTS);
    if (has_points(model)) {
        draw_plane(d->frames, model, &d->film, d->view);
        return MSD_OK;
    }
    if (!has_elements(model) && d->view != MSD_FREE_BODIES && d->frame_count == 1 &&
        (!draw_flow(d->frames, d->model, with_values, NULL) ||
         !draw_blocks(d->frames, d->model, with_values, NULL)))
        return MSD_OK;
    return draw_network(d, error);
}

msd_status msd_layout_find(msd_layout *layout, const char *name, msd_error *error)
{
    static const char *const names[] = {"sideways", "upright", "hanging", "storeys"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (!strcmp(name, names[i])) {
            *layout = (msd_layout)(MSD_LAYOUT_SIDEWAYS + i);
            return MSD_OK;
        }
    return FAIL(error, MSD_INVALID,
                "there is no layout '%s'; use sideways, upright, hanging or storeys", name);
}

void msd_drawing_set_bare(msd_drawing *drawing, bool bare)
{
    drawing->is_bare = bare;
}

msd_status msd_drawing_new(msd_drawing **drawing, const msd_model *model, msd_view view,
                           const char *title, msd_error *error)
{
    return msd_drawing_new_turned(drawing, model, view, MSD_LAYOUT_NATURAL, title, error);
}

msd_status msd_drawing_new_turned(msd_drawing **drawing, const msd_model *model, msd_view view,
                                  msd_layout layout, const char *title, msd_error *error)
{
    *drawing = NULL;
    if ((unsigned)view > MSD_BLOCKS || (unsigned)layout > MSD_LAYOUT_STOREYS)
        return FAIL(error, MSD_INVALID, "there is no view number %d with a layout number %d",
                    (int)view, (int)layout);
    msd_drawing *d = NEW(msd_drawing, 1);
    *d = (msd_drawing){model_copy(model, false), view, layout,
                       .title = string_copy(title ? title : "")};
    msd_status status = film_init(&d->film, d->model, error);
    if (!status)
        status = drawing_draw(d, error);
    if (!status)
        canvas_title(d->frames, 1, d->title);
    else
        msd_drawing_free(d);
    *drawing = status ? NULL : d;
    return status;
}

void msd_drawing_free(msd_drawing *drawing)
{
    if (!drawing)
        return;
    clear_frames(drawing);
    network_clear(&drawing->network);
    film_clear(&drawing->film);
    msd_model_free(drawing->model);
    FREE_ALL(drawing->title, drawing);
}

msd_status msd_drawing_set_size(msd_drawing *drawing, size_t width, size_t height, msd_error *error)
{
    TRY(plot_check_size(width, height, error));
    drawing->width = (double)width;
    drawing->height = (double)height;
    return MSD_OK;
}

/* Returns the scale. With no size asked for, it is `usual` unless the picture would be huge. */
static double choose_view(bounds *view, const msd_drawing *d, double usual)
{
    const double margin = 14;
    const bounds b = frames_bounds(d->frames, d->frame_count);
    spot size = {b.right - b.left + 2 * margin, b.bottom - b.top + 2 * margin};
    const double scale = d->width > 0 ? fmin(d->width / size.x, d->height / size.y)
                                      : fmin(usual, 10000 / fmax(size.x, size.y));
    if (d->width > 0)
        size = (spot){d->width / scale, d->height / scale};
    *view = (bounds){(b.left + b.right - size.x) / 2, (b.top + b.bottom - size.y) / 2,
                     (b.left + b.right + size.x) / 2, (b.top + b.bottom + size.y) / 2};
    return scale;
}

char *msd_drawing_svg(const msd_drawing *drawing)
{
    text out = {0};
    bounds view;
    const double scale = choose_view(&view, drawing, 1);
    canvas_write_svg(&out, drawing->frames, drawing->frame_count, drawing->seconds, view, scale);
    return text_release(&out);
}

char *msd_drawing_script(const msd_drawing *drawing, msd_terminal terminal)
{
    text out = {0};
    bounds view;
    const double scale = choose_view(&view, drawing, terminal == MSD_PNG ? 1.5 : 1);
    canvas_write_script(&out, drawing->frames, view, scale, terminal);
    return text_release(&out);
}
