/* Sets a schematic moving, with a simulation or with a mode. */
#include "base/limits.h"
#include "base/number.h"
#include "base/scope.h"
#include "format/schematic/drawing.h"
#include "system/system.h"

#include <math.h>
#include <msd/simulation.h>

enum { RESPONSE_FRAMES = 301, MODE_FRAMES = 33, FRAMES_TO_A_TICK = 5 };

RELEASER(msd_table, msd_table **, msd_table_free(*held))
RELEASER(msd_simulation, msd_simulation **, msd_simulation_free(*held))
RELEASER(msd_modes, msd_modes **, msd_modes_free(*held))

/* A linearised system moves about its equilibrium. Only a picture of points shows where that is. */
static msd_status rewind_film(msd_drawing *d, const msd_system *system, slong frames,
                              msd_error *error)
{
    const definition *model = d->model->definition;
    if (d->view != MSD_SCHEMATIC && d->view != MSD_SCHEMATIC_WITH_VALUES)
        return FAIL(error, MSD_INVALID, "only a schematic can be set moving");
    if (d->film.width > LIMIT_MOVING_NAMES)
        return FAIL(error, MSD_LIMIT, "a moving picture is past the limit of %d names",
                    LIMIT_MOVING_NAMES);
    film_rewind(&d->film, frames);
    for (slong i = 0; i < model->unknowns.count && system->tangent && model->has_geometry; i++)
        for (slong k = 0; k < frames && ratfn_is_constant(&system->tangent->unknowns[i]); k++)
            d->film.values[k * d->film.width + model->unknowns.names[i]] =
                ratfn_get_double(&system->tangent->unknowns[i]);
    return MSD_OK;
}

/* The first output against time, with a cursor and a clock. */
static void add_trace(msd_drawing *d, const double *values, double until)
{
    enum { HEIGHT = 70 };
    const definition *model = d->model->definition;
    const bounds b = frames_bounds(d->frames, d->frame_count);
    const double width = fmax(b.right - b.left - 40, 300), left = (b.left + b.right - width) / 2,
                 top = b.bottom + 50;
    double low = 0, high = 0;
    spot points[RESPONSE_FRAMES];
    for (slong k = 0; k < RESPONSE_FRAMES; k++) {
        low = fmin(low, values[k]);
        high = fmax(high, values[k]);
    }
    const double scale = high > low ? HEIGHT / (high - low) : 0;
    for (slong k = 0; k < RESPONSE_FRAMES; k++)
        points[k] = (spot){left + width * (double)k / (RESPONSE_FRAMES - 1),
                           top + scale * (high - values[k])};
    const char *output = name_of(model, *model->outputs.names);
    AUTO_FREE char *name = label_from(output, strlen(output));
    for (slong k = 0; k < RESPONSE_FRAMES; k++) {
        canvas *c = &d->frames[k];
        AUTO(text) clock = {0};
        text_printf(&clock, "t = %.*f s", (int)fmin(fmax(2 - floor(log10(until)), 0), 12),
                    until * (double)(k - k % FRAMES_TO_A_TICK) / (RESPONSE_FRAMES - 1));
        canvas_straighten(c);
        PATH(c, INK_THIN, {left, top + scale * high}, {left + width, top + scale * high});
        canvas_path(c, INK_TRACE, points, RESPONSE_FRAMES);
        PATH(c, INK_FORCE, {points[k].x, top - 4}, {points[k].x, top + HEIGHT + 4});
        canvas_words(c, (spot){left + words_along(c, name) / 2, top - 20}, name);
        canvas_words(c, (spot){left + width - 50, top - 20}, clock.data);
    }
}

/* `trace` may be NULL. */
static msd_status show(msd_drawing *d, const double *trace, double until, text *remark,
                       msd_error *error)
{
    const film *f = &d->film;
    bool moves = false, finite = true;
    for (slong i = 0; i < f->count * f->width; i++) {
        finite &= fabs(f->values[i]) < 1e300;
        moves |= f->values[i] != f->values[i % f->width] || (d->is_bare && i > 0);
    }
    if (!finite || !moves)
        return FAIL(error, MSD_INVALID,
                    finite ? "nothing moves; give the model a drive or an init"
                           : "the motion is not finite");
    TRY(drawing_draw(d, error));
    if (trace && !d->is_bare && d->model->definition->outputs.count)
        add_trace(d, trace, until);
    text_add(remark, f->is_true_size ? "" : "; not to scale");
    if (!d->is_bare)
        canvas_footnote(d->frames, d->frame_count, remark->data, false);
    canvas_title(d->frames, d->frame_count, d->title);
    return MSD_OK;
}

/* Returns the time of the last row through `end`. With no `trace`, nothing is kept. */
static msd_status read_rows(double *trace, double *end, msd_drawing *d, msd_table *table,
                            msd_error *error)
{
    const definition *model = d->model->definition;
    const size_t count = msd_table_column_count(table);
    AUTO_FREE int *names = NEW(int, count);
    for (size_t i = 1; i < count; i++)
        names[i] = source_find(&model->src, msd_table_column_name(table, i));
    const double *row;
    msd_status status = MSD_OK;
    for (slong k = 0; !(status = msd_table_next(&row, table, error)) && row; k++) {
        *end = row[0];
        for (size_t i = 1; i < count && trace && k < RESPONSE_FRAMES; i++) {
            if (names[i] >= 0)
                d->film.values[k * d->film.width + names[i]] += row[i];
            if (model->outputs.count && names[i] == *model->outputs.names)
                trace[k] = row[i];
        }
    }
    return status;
}

/* With no end time, a first run finds the one that a simulation chooses. */
static msd_status simulate(double *trace, double *until, msd_drawing *d, msd_simulation *simulation,
                           msd_error *error)
{
    for (int pass = isnan(*until) ? 0 : 1; pass < 2; pass++) {
        AUTO_RELEASE(msd_table) *table = NULL;
        if (pass) {
            TRY(msd_simulation_set_end(simulation, *until, error));
            TRY(msd_simulation_set_step(simulation, *until / (RESPONSE_FRAMES - 1), error));
        }
        TRY(msd_simulation_run(&table, simulation, error));
        TRY(read_rows(pass ? trace : NULL, until, d, table, error));
    }
    return MSD_OK;
}

/* In real time if that is from 6 to 30 s, and otherwise slower or faster by a round factor. */
static double playing_time(text *remark, double until)
{
    const double factor = until < 6    ? round_up_tidily(6 / until)
                          : until > 30 ? round_up_tidily(until / 30)
                                       : 1;
    text_printf(remark, factor == 1 ? "in real time" : "%g times %s", factor,
                until < 6 ? "slower" : "faster");
    return until < 6 ? until * factor : until / factor;
}

msd_status msd_drawing_animate(msd_drawing *drawing, const msd_drive *drive, double until,
                               msd_error *error)
{
    AUTO_RELEASE(msd_model) *model = model_copy(drawing->model, false);
    additions added = model_additions(model);
    added.shows_unknowns = true;
    AUTO_RELEASE(msd_system) *system = NULL;
    AUTO_RELEASE(msd_simulation) *simulation = NULL;
    double trace[RESPONSE_FRAMES] = {0};
    TRY(model_redefine(model, added, error));
    TRY(msd_system_new(&system, model, error));
    TRY(msd_simulation_new(&simulation, system, drive, error));
    TRY(rewind_film(drawing, system, RESPONSE_FRAMES, error));
    TRY(simulate(trace, &until, drawing, simulation, error));
    AUTO(text) remark = {0};
    drawing->film.is_mode = false;
    drawing->seconds = playing_time(&remark, until);
    return show(drawing, trace, until, &remark, error);
}

msd_status msd_drawing_animate_mode(msd_drawing *drawing, size_t mode, msd_error *error)
{
    AUTO_RELEASE(msd_system) *system = NULL;
    AUTO_RELEASE(msd_modes) *modes = NULL;
    TRY(msd_system_new(&system, drawing->model, error));
    TRY(msd_modes_new(&modes, system, error));
    if (mode >= msd_modes_count(modes))
        return FAIL(error, MSD_INVALID, "there is no such mode; the model has %zu",
                    msd_modes_count(modes));
    TRY(rewind_film(drawing, system, MODE_FRAMES, error));
    const msd_mode *own = msd_modes_get(modes, mode);
    double largest = 0;
    for (size_t node = 0; node < msd_modes_node_count(modes); node++)
        largest = fmax(largest, fabs(own->shape[node]));
    /* An amplitude at which angles are still small. */
    for (size_t node = 0; node < msd_modes_node_count(modes); node++) {
        const int name =
            source_find(&drawing->model->definition->src, msd_modes_node_name(modes, node));
        for (slong k = 0; k < MODE_FRAMES && name >= 0; k++)
            drawing->film.values[k * drawing->film.width + name] +=
                0.2 * own->shape[node] / largest * sin(2 * PI * (double)k / (MODE_FRAMES - 1));
    }
    AUTO(text) remark = {0};
    text_printf(&remark, "mode %zu, at %.4g rad/s", mode + 1, own->omega);
    drawing->film.is_mode = true;
    drawing->seconds = 2;
    return show(drawing, NULL, 0, &remark, error);
}
