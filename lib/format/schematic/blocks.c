/* The simulation diagram of a state-space form. States that each integrate the next make one row,
 * with their own feedback wired below it. Signals from other rows come in by name. */
#include "analysis/transfer/realisation.h"
#include "analysis/working.h"
#include "base/limits.h"
#include "format/schematic/drawing.h"

#include <math.h>

enum { PITCH = 44, RADIUS = 15, BLOCK = 48, WIRE = 36 };

typedef struct {
    canvas *c;
    const msd_state_space *ss;
    math_pool pool;
    char **names;  /* of the states, and then the inputs */
    slong *feeder; /* for each state, the one that it is the integral of, or -1 */
} sketcher;

static slong width_of(const msd_state_space *ss)
{
    return ss->size + ss->input_count;
}

/* NULL if the gain is zero, and "" if it is 1. */
static char *gain_label(sketcher *s, slong row, slong column)
{
    const ratfn *gain = &s->ss->block[row * width_of(s->ss) + column];
    if (ratfn_is_zero(gain))
        return NULL;
    return fmpz_mpoly_equal(gain->num, gain->den, gain->ring->ctx)
               ? string_copy("")
               : label_of_formula(value_formula(&s->pool, gain));
}

/* The column of a row's only entry, if that is 1; otherwise -1. */
static slong sole_source(const msd_state_space *ss, slong row)
{
    slong found = -1;
    for (slong j = 0; j < width_of(ss); j++) {
        const ratfn *gain = &ss->block[row * width_of(ss) + j];
        if (ratfn_is_zero(gain))
            continue;
        if (found >= 0 || !fmpz_mpoly_equal(gain->num, gain->den, gain->ring->ctx))
            return -1;
        found = j;
    }
    return found;
}

/* The state that integrates this one, or -1. */
static slong follower(const sketcher *s, slong state)
{
    for (slong i = 0; i < s->ss->size; i++)
        if (s->feeder[i] == state)
            return i;
    return -1;
}

static bool is_in_row(const sketcher *s, slong head, slong column)
{
    for (slong i = head; i >= 0 && head < s->ss->size; i = follower(s, i))
        if (i == column)
            return true;
    return false;
}

/* A wire from `from` to `to` on one level, through any gain. */
static void draw_gain(canvas *c, const char *gain, double from, double to, double v)
{
    const double middle = (from + to) / 2, way = to > from ? 1 : -1;
    const double half = *gain ? words_along(c, gain) / 2 + 10 : 0;
    PATH(c, INK_LINE, {middle + way * half, v}, {to, v});
    if (!*gain) {
        PATH(c, INK_LINE, {from, v}, {middle, v});
        return;
    }
    canvas_arrow(c, INK_LINE, (spot){from, v}, (spot){middle - way * half, v});
    canvas_box(c, INK_BOX, (spot){middle, v}, 2 * half, 30);
    canvas_words(c, (spot){middle, v}, gain);
}

static void enter_sum(canvas *c, spot from, double v)
{
    const double distance = hypot(from.x, from.y - v);
    canvas_arrow(c, INK_LINE, from,
                 (spot){from.x * RADIUS / distance, v + (from.y - v) * RADIUS / distance});
}

/* The sum is at u = 0. Returns its level; the terms start at `top`. */
static double draw_terms(sketcher *s, char *const *gains, slong row, double top, double *bottom)
{
    canvas *c = s->c;
    double widest = 0, count = 0, all = 0;
    for (slong j = 0; j < width_of(s->ss); j++)
        all += gains[j] != NULL;
    for (slong j = 0; j < width_of(s->ss); j++)
        if (gains[j] && !is_in_row(s, row, j)) {
            widest = fmax(widest, words_along(c, gains[j]));
            count++;
        }
    const double level = top + fmax(count - 1, 0) * PITCH / 2, right = -WIRE - 10 * count,
                 left = right - widest - 2 * WIRE;
    *bottom = top;
    for (slong j = width_of(s->ss) - 1; j >= 0; j--)
        if (gains[j] && !is_in_row(s, row, j)) {
            canvas_words(c, (spot){left - 8 - words_along(c, s->names[j]) / 2, top}, s->names[j]);
            draw_gain(c, gains[j], left, right, top);
            if (all > 1)
                enter_sum(c, (spot){right, top}, level);
            else
                PATH(c, INK_LINE, {right, level}, {RADIUS, level});
            *bottom = top;
            top += PITCH;
        }
    if (all > 1 || count == 0) {
        canvas_oval(c, INK_BOX, (spot){0, level}, 2 * RADIUS, 2 * RADIUS);
        canvas_words(c, (spot){0, level}, "Σ");
    }
    return level;
}

/* Returns the level of the lowest loop. */
static double draw_integrators(sketcher *s, char *const *gains, slong head, double level)
{
    canvas *c = s->c;
    double u = RADIUS, low = level + 6, loops = 0, done = 0;
    for (slong i = head; i >= 0; i = follower(s, i))
        loops += gains[i] != NULL;
    for (slong i = head; i >= 0; i = follower(s, i)) {
        const double room = fmax(WIRE, words_along(c, s->names[i]) / 2 + 14);
        const double tap =
            fmax(u + WIRE + BLOCK + room, gains[i] ? words_along(c, gains[i]) + 3 * WIRE : 0);
        const double middle = tap - room - BLOCK / 2.;
        canvas_arrow(c, INK_LINE, (spot){u, level}, (spot){middle - BLOCK / 2., level});
        canvas_box(c, INK_BODY, (spot){middle, level}, BLOCK, 36);
        canvas_words(c, (spot){middle, level}, "1/s");
        canvas_words(c, (spot){tap, level - 16}, s->names[i]);
        u = tap + room - WIRE;
        PATH(c, INK_LINE, {middle + BLOCK / 2., level}, {u, level});
        if (!gains[i])
            continue;
        /* Inner loops come back further right, so that none cross. */
        const double back = 14 * ((loops - 1) / 2 - done++) * fmin(1, 4 / loops);
        low += PITCH;
        canvas_dot(c, (spot){tap, level});
        PATH(c, INK_LINE, {tap, level}, {tap, low});
        draw_gain(c, gains[i], tap, back, low);
        PATH(c, INK_LINE, {back, low}, {back, level + 34});
        enter_sum(c, (spot){back, level + 34}, level);
    }
    canvas_arrow(c, INK_LINE, (spot){u, level}, (spot){u + WIRE, level});
    return low;
}

/* Returns the top of the next. */
static double draw_row(sketcher *s, slong row, const char *output, double top)
{
    const slong width = width_of(s->ss);
    AUTO_FREE char **gains = NEW(char *, width);
    for (slong j = 0; j < width; j++)
        gains[j] = gain_label(s, row, j);
    double bottom;
    const double level = draw_terms(s, gains, row, top, &bottom);
    if (output) {
        canvas_arrow(s->c, INK_LINE, (spot){RADIUS, level}, (spot){RADIUS + WIRE, level});
        canvas_words(s->c, (spot){RADIUS + WIRE + 8 + words_along(s->c, output) / 2, level},
                     output);
    } else {
        bottom = fmax(bottom, draw_integrators(s, gains, row, level));
    }
    for (slong j = 0; j < width; j++)
        memory_free(gains[j]);
    return bottom + 1.6 * PITCH;
}

/* A state with no name of its own, or a long one, is numbered and explained below. */
static bool name_state(sketcher *s, slong i)
{
    s->names[i] = label_of_formula(s->ss->states[i]);
    if (!strchr(s->names[i], ' '))
        return true;
    memory_free(s->names[i]);
    s->names[i] = label_of_formula(math_words(&s->pool, "state %ld", i + 1));
    return false;
}

static void draw_diagram(sketcher *s)
{
    const msd_state_space *ss = s->ss;
    AUTO_FREE bool *named = NEW(bool, ss->size);
    for (slong i = 0; i < ss->size; i++) {
        named[i] = name_state(s, i);
        s->feeder[i] = -1;
    }
    for (slong j = 0; j < ss->input_count; j++)
        s->names[ss->size + j] = label_of_formula(
            math_name(&s->pool, "%s", msd_system_input_name(ss->system, ss->inputs[j])));
    for (slong i = 0; i < ss->size; i++) {
        const slong from = sole_source(ss, i);
        if (from >= 0 && from < ss->size && follower(s, from) < 0 && !is_in_row(s, i, from))
            s->feeder[i] = from;
    }
    double top = 0;
    for (slong i = 0; i < ss->size; i++)
        top = s->feeder[i] < 0 ? draw_row(s, i, NULL, top) : top;
    for (slong k = 0; k < ss->output_count; k++) {
        const slong from = sole_source(ss, ss->size + k);
        AUTO_FREE char *name = label_of_formula(
            math_name(&s->pool, "%s", msd_system_output_name(ss->system, ss->outputs[k])));
        if (from < 0 || strcmp(name, s->names[from]) != 0)
            top = draw_row(s, ss->size + k, name, top);
    }
    for (slong i = 0; i < ss->size; i++)
        if (!named[i]) {
            AUTO_FREE char *meaning = label_of_formula(
                math_equal(&s->pool, math_words(&s->pool, "%s", s->names[i]), ss->states[i]));
            canvas_footnote(s->c, 1, meaning, false);
        }
}

static bool has_loads(const msd_system *system)
{
    FOR_EACH (const relation, r, system->equations, system->size)
        FOR_EACH (const term, t, r->written.terms, r->written.count)
            if (t->signal == SIGNAL_LOAD ||
                signal_input(t->signal) >= (slong)msd_system_input_count(system))
                return true;
    return false;
}

/* Outputs that need a derivative of an input cannot be made from integrators. */
static msd_status realise(msd_state_space **ss, const msd_system *system, msd_error *error)
{
    const size_t inputs = msd_system_input_count(system), outputs = msd_system_output_count(system);
    AUTO_FREE size_t *all = NEW(size_t, inputs + outputs);
    for (size_t i = 0; i < inputs + outputs; i++)
        all[i] = i;
    msd_status status = msd_state_space_new(ss, system, all, inputs, all, outputs, error);
    if (status == MSD_INVALID && !system_definition(system)->bare)
        status = msd_state_space_new(ss, system, all, inputs, all, 0, error);
    return status;
}

msd_status draw_blocks(canvas *c, const msd_model *model, bool with_values, msd_error *error)
{
    msd_system *system;
    msd_state_space *ss = NULL;
    TRY(msd_system_new_symbolic(&system, model, with_values ? "" : NULL, error));
    msd_status status = system->size > LIMIT_DRAWN_STATES ? MSD_OK : realise(&ss, system, error);
    if (!status && (!ss || width_of(ss) + ss->output_count > LIMIT_DRAWN_STATES))
        status = FAIL(error, MSD_LIMIT, "a block diagram is past the limit of %d signals",
                      LIMIT_DRAWN_STATES);
    slong gains = 0;
    for (slong i = 0; !status && i < (ss->size + ss->output_count) * width_of(ss); i++)
        gains += !ratfn_is_zero(&ss->block[i]);
    if (gains > LIMIT_DRAWN_GAINS)
        status = FAIL(error, MSD_LIMIT, "a block diagram is past the limit of %d gains",
                      LIMIT_DRAWN_GAINS);
    if (!status) {
        sketcher s = {c, ss, .names = NEW(char *, width_of(ss)), .feeder = NEW(slong, ss->size)};
        draw_diagram(&s);
        if (ss->output_count == 0)
            canvas_footnote(c, 1, "Outputs are not shown: one needs the rate of an input.", false);
        if (has_loads(system))
            canvas_footnote(c, 1, "Loads that are not inputs are not shown.", false);
        for (slong j = 0; j < width_of(ss); j++)
            memory_free(s.names[j]);
        FREE_ALL(s.names, s.feeder);
        math_pool_clear(&s.pool);
    }
    msd_state_space_free(ss);
    msd_system_free(system);
    return status;
}
