/* Chooses the view, and frames it. */
#include "format/schematic/drawing.h"

#include "format/plot/plot.h"

#include <math.h>

char *label_of_formula(const math *m)
{
    AUTO_FREE char *spelt = math_string(m, &DIALECT_TEXTBOOK);
    char *label = label_from(spelt, strlen(spelt));
    return label;
}

static void clear_frames(msd_drawing *d)
{
    FOR_EACH (canvas, c, d->frames, d->frame_count)
        canvas_clear(c);
    memory_free(d->frames);
}

/* Words round the picture are placed in the first frame, and stay there in the others. */
static void copy_surround(canvas *c, const canvas *first)
{
    c->heading = TO_THE_RIGHT;
    while (c->stroke_count < first->stroke_count) {
        const stroke *s = &first->strokes[c->stroke_count];
        canvas_path(c, s->ink, s->points, s->count);
    }
    while (c->caption_count < first->caption_count)
        canvas_words(c, first->captions[c->caption_count].centre,
                     first->captions[c->caption_count].words);
}

void drawing_set_frames(msd_drawing *d, const double *shifts, slong count, const char *remark)
{
    const network *n = &d->network;
    clear_frames(d);
    d->frames = NEW(canvas, d->frame_count = count);
    for (slong k = 0; k < count; k++)
        network_draw(&d->frames[k], n, shifts ? shifts + k * n->place_count : NULL);
    for (slong i = 0; i < n->note_count; i++)
        canvas_footnote(d->frames, n->notes[i], true);
    if (remark)
        canvas_footnote(d->frames, remark, false);
    canvas_title(d->frames, d->title);
    for (slong k = 1; k < count; k++)
        copy_surround(&d->frames[k], d->frames);
}

static bool has_elements(const definition *d)
{
    FOR_EACH (const statement, s, d->statements, d->statement_count)
        if (s->kind == STATEMENT_ELEMENT)
            return true;
    return false;
}

/* NULL if every element acts along the one line that a schematic has. */
static const statement *first_off_line(const definition *d)
{
    FOR_EACH (const statement, s, d->statements, d->statement_count)
        if (s->geometry != AS_WRITTEN)
            return s;
    return NULL;
}

static msd_status draw(msd_drawing *d, msd_view view, msd_error *error)
{
    const bool with_values = view == MSD_SCHEMATIC_WITH_VALUES;
    const statement *off_line = first_off_line(d->model->definition);
    if (off_line && view != MSD_BLOCKS)
        return FAIL_AT(&d->model->definition->src, off_line->offset, error,
                       "this moves in a plane or in space, and a picture of parts shows motion "
                       "along one line only");
    if (view == MSD_FREE_BODIES) {
        TRY(draw_free_bodies(d->frames, d->model, error));
    } else if (view == MSD_BLOCKS) {
        TRY(draw_blocks(d->frames, d->model, false, error));
    } else if (view != MSD_SCHEMATIC && !with_values) {
        return FAIL(error, MSD_INVALID, "there is no view number %d", (int)view);
    } else if (has_elements(d->model->definition) ||
               draw_blocks(d->frames, d->model, with_values, NULL)) {
        TRY(network_init(&d->network, d->model, with_values, error));
        drawing_set_frames(d, NULL, 1, NULL);
        return MSD_OK;
    }
    canvas_title(d->frames, d->title);
    return MSD_OK;
}

msd_status msd_drawing_new(msd_drawing **drawing, const msd_model *model, msd_view view,
                           const char *title, msd_error *error)
{
    return msd_drawing_new_turned(drawing, model, view, MSD_LAYOUT_NATURAL, title, error);
}

msd_status msd_drawing_new_turned(msd_drawing **drawing, const msd_model *model, msd_view view,
                                  msd_layout layout, const char *title, msd_error *error)
{
    (void)layout;
    msd_drawing *d = NEW(msd_drawing, 1);
    *d = (msd_drawing){model_copy(model, false), .title = string_copy(title ? title : ""),
                       .frames = NEW(canvas, 1), .frame_count = 1};
    const msd_status status = draw(d, view, error);
    if (status)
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
    const double margin = 14 + (d->frame_count > 1 ? 2 * MOST_SHIFT : 0);
    const bounds b = canvas_bounds(d->frames);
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
