/* A block diagram as the model wrote it. Each equation is solved for one signal, and is a sum and a
 * block. The way from the input to the output is the first row, with its feedback wired below it.
 */
#include "analysis/working.h"
#include "base/limits.h"
#include "format/schematic/drawing.h"

#include <math.h>

enum { MOST_SIGNALS = 12, RADIUS = 14, WIRE = 40, LEVEL = 62, NO_SIGNAL = FIRST_LAW };

typedef struct {
    canvas *c;
    const msd_system *system;
    math_pool pool;
    slong rows[MOST_SIGNALS];  /* for each unknown, the equation that gives it, or -1 */
    double taps[MOST_SIGNALS]; /* where each that is in the present row can be taken from; otherwise
                                  NaN */
    bool drawn[MOST_SIGNALS];
} flow;

static const ratfn *coefficient(const flow *f, slong row, signal_id signal)
{
    return form_find(&f->system->equations[row].laplace, signal, 0);
}

/* An augmenting path: Kuhn's matching. */
static bool match(flow *f, slong row, bool *tried)
{
    for (int pass = 0; pass < 2; pass++)
        for (slong j = 0; j < f->system->size; j++) {
            if (!coefficient(f, row, j) || tried[j] || (pass == 0 && f->rows[j] >= 0))
                continue;
            tried[j] = true;
            if (f->rows[j] < 0 || match(f, f->rows[j], tried)) {
                f->rows[j] = row;
                return true;
            }
        }
    return false;
}

/* A force balance gives its node, and an equation the first signal in it, where that is possible.
 */
static bool match_all(flow *f)
{
    const definition *d = system_definition(f->system);
    bool matched[MOST_SIGNALS] = {false}, whole = true;
    for (slong row = 0; row < f->system->size; row++)
        f->rows[row] = -1;
    for (slong row = 0; row < f->system->size; row++) {
        slong wanted = -1;
        FOR_EACH (const statement, s, d->statements,
                  row < d->unknowns.count && !system_is_node(f->system, row) ? d->statement_count
                                                                             : 0) {
            if (wanted >= 0)
                break;
            const expr *left =
                s->kind == STATEMENT_EQUATION && s->offset == f->system->equations[row].offset
                    ? first_signal(d, s->value)
                    : NULL;
            if (left && d->symbols[left->value].kind == NAME_VAR &&
                coefficient(f, row, d->symbols[left->value].index) &&
                f->rows[d->symbols[left->value].index] < 0)
                wanted = d->symbols[left->value].index;
        }
        wanted = wanted < 0 ? row : wanted;
        if ((matched[row] = f->rows[wanted] < 0 && coefficient(f, row, wanted)))
            f->rows[wanted] = row;
    }
    for (slong row = 0; row < f->system->size; row++)
        whole &= matched[row] || match(f, row, (bool[MOST_SIGNALS]){false});
    return whole;
}

static bool feeds(const flow *f, signal_id from, slong to)
{
    return from != to && coefficient(f, f->rows[to], from);
}

/* The shortest way to `end` from an input, through signals that are not drawn yet. Failing that,
 * one step. Returns its length, with the last first. */
static slong find_way(signal_id *way, const flow *f, slong end)
{
    slong queue[MOST_SIGNALS] = {end}, after[MOST_SIGNALS], count = 1, length = 0;
    bool seen[MOST_SIGNALS] = {false};
    seen[end] = true;
    for (slong k = 0; k < count; k++) {
        const slong at = queue[k];
        const form *terms = &f->system->equations[f->rows[at]].laplace;
        for (const term *t = terms->terms + terms->count; t-- > terms->terms;) {
            if (signal_input(t->signal) >= 0) {
                for (slong i = at; i != end; i = after[i])
                    length++;
                for (slong i = at, place_of = length; place_of >= 0; i = place_of-- ? after[i] : i)
                    way[place_of] = i;
                way[length + 1] = t->signal;
                return length + 2;
            }
            if (t->signal >= 0 && !seen[t->signal] && !f->drawn[t->signal]) {
                seen[t->signal] = true;
                after[t->signal] = at;
                queue[count++] = t->signal;
            }
        }
    }
    way[0] = end;
    way[1] = NO_SIGNAL;
    for (slong j = f->system->size - 1; j >= 0; j--)
        way[1] = feeds(f, j, end) ? j : way[1];
    return 2;
}

static char *signal_label(flow *f, signal_id signal)
{
    const definition *d = system_definition(f->system);
    if (signal >= d->unknowns.count)
        return label_of_formula(math_name(&f->pool, "force%ld", signal - d->unknowns.count + 1));
    return signal == NO_SIGNAL ? string_copy("0")
           : signal == SIGNAL_LOAD
               ? string_copy("1")
               : label_of_formula(
                     signal_formula(&f->pool, &(signal_style){.system = f->system}, signal, 0));
}

/* A gain as its numerator over its denominator. Returns its width, and draws it from `left` unless
 * `c` is NULL. */
static double draw_block(flow *f, canvas *c, const math *gain, spot left)
{
    const math *size = gain->kind == MATH_NEGATION ? gain->left : gain;
    const bool stacked = size->kind == MATH_QUOTIENT;
    AUTO_FREE char *above = label_of_formula(!stacked       ? gain
                                             : size == gain ? size->left
                                                            : math_negate(&f->pool, size->left)),
                   *below = stacked ? label_of_formula(size->right) : string_copy("");
    const double width = !stacked && !strcmp(above, "1")
                             ? 0
                             : fmax(words_along(f->c, above), words_along(f->c, below)) + 24,
                 middle = left.x + width / 2;
    if (c && width > 0) {
        canvas_box(c, INK_BODY, (spot){middle, left.y}, width, stacked ? 54 : 36);
        canvas_words(c, (spot){middle, left.y - 12 * stacked}, above);
        canvas_words(c, (spot){middle, left.y + 13}, below);
        if (stacked)
            PATH(c, INK_THIN, {left.x + 8, left.y}, {left.x + width - 8, left.y});
    }
    return width;
}

static const math *ratio_of(flow *f, const ratfn *above, const ratfn *below, bool negated)
{
    LOCAL_RATFN(ratio, above->ring);
    ratfn_div(&ratio, above, below);
    if (negated)
        ratfn_neg(&ratio, &ratio);
    return value_formula(&f->pool, &ratio);
}

static bool is_side_term(const term *t, slong own, signal_id main)
{
    return t->signal != own && t->signal != main && t->signal != SIGNAL_INITIAL;
}

/* Draws the sum and the block that make `own`, from `x` on. Returns where they end. */
static double draw_stage(flow *f, slong own, signal_id main, double *sum, double x, double y)
{
    const form *terms = &f->system->equations[f->rows[own]].laplace;
    const ratfn *first = main == NO_SIGNAL ? NULL : coefficient(f, f->rows[own], main);
    *sum = NAN;
    FOR_EACH (const term, t, terms->terms, terms->count)
        *sum = is_side_term(t, own, main) ? x + WIRE + RADIUS : *sum;
    if (!isnan(*sum)) {
        canvas_arrow(f->c, INK_LINE, (spot){x, y}, (spot){*sum - RADIUS, y});
        canvas_oval(f->c, INK_BOX, (spot){*sum, y}, 2 * RADIUS, 2 * RADIUS);
        canvas_words(f->c, (spot){*sum, y}, "Σ");
        x = *sum + RADIUS;
    }
    LOCAL_RATFN(one, system_ring(f->system));
    ratfn_set_si(&one, 1);
    const double width = draw_block(
        f, f->c, ratio_of(f, first ? first : &one, coefficient(f, f->rows[own], own), true),
        (spot){x + WIRE, y});
    if (width > 0)
        canvas_arrow(f->c, INK_LINE, (spot){x, y}, (spot){x + WIRE, y});
    x += width > 0 ? WIRE + width : 0;
    AUTO_FREE char *name = signal_label(f, own);
    const double room = words_along(f->c, name) / 2 + 12;
    f->taps[own] = x + room;
    PATH(f->c, INK_LINE, {x, y}, {x + room, y});
    canvas_words(f->c, (spot){x + room, y - 16}, name);
    return x + room;
}

/* Each comes back from further on in the row, or else in by name. Returns the lowest level used. */
static double draw_side_terms(flow *f, slong own, signal_id main, spot sum, double low)
{
    const form *terms = &f->system->equations[f->rows[own]].laplace;
    LOCAL_RATFN(one, system_ring(f->system));
    ratfn_set_si(&one, 1);
    int count = 0;
    FOR_EACH (const term, t, terms->terms, terms->count) {
        if (!is_side_term(t, own, main))
            continue;
        const math *gain =
            ratio_of(f, &t->coefficient,
                     main == NO_SIGNAL ? &one : coefficient(f, f->rows[own], main), false);
        const bool negative = gain->kind == MATH_NEGATION;
        gain = negative ? gain->left : gain;
        const double width = draw_block(f, NULL, gain, sum),
                     tap = t->signal >= 0 ? f->taps[t->signal] : NAN;
        const double x = sum.x + (count % 2 ? 1 : -1) * 16 * ceil(count / 2.);
        const bool wired = tap > x + width + WIRE;
        low += LEVEL;
        PATH(f->c, INK_LINE, {wired ? tap : x + width + 2 * WIRE, low}, {x, low}, {x, sum.y + 36});
        canvas_arrow(f->c, INK_LINE, (spot){x, sum.y + 36},
                     (spot){sum.x + (x - sum.x) / 3, sum.y + RADIUS});
        canvas_words(f->c, (spot){x - 9, sum.y + 40}, negative ? "−" : "+");
        draw_block(f, f->c, gain, (spot){wired ? (x + tap - width) / 2 : x + WIRE, low});
        AUTO_FREE char *name = signal_label(f, t->signal);
        if (wired) {
            PATH(f->c, INK_LINE, {tap, sum.y}, {tap, low});
            canvas_dot(f->c, (spot){tap, sum.y});
        } else {
            canvas_words(f->c, (spot){x + width + 2 * WIRE + 8 + words_along(f->c, name) / 2, low},
                         name);
        }
        count++;
    }
    return low;
}

/* Returns the level of the next. */
static double draw_row(flow *f, slong end, double y)
{
    signal_id way[MOST_SIGNALS + 1];
    double sums[MOST_SIGNALS], x = 0, low = y + 10;
    const slong count = find_way(way, f, end);
    AUTO_FREE char *first = signal_label(f, way[count - 1]);
    canvas_words(f->c, (spot){-8 - words_along(f->c, first) / 2, y}, first);
    for (slong j = 0; j < f->system->size; j++)
        f->taps[j] = NAN;
    for (slong k = count - 2; k >= 0; k--) {
        x = draw_stage(f, way[k], way[k + 1], &sums[k], x, y);
        f->drawn[way[k]] = true;
    }
    canvas_arrow(f->c, INK_LINE, (spot){x, y}, (spot){x + WIRE, y});
    for (slong k = 0; k < count - 1; k++)
        low = draw_side_terms(f, way[k], way[k + 1], (spot){sums[k], y}, low);
    return low + 1.5 * LEVEL;
}

msd_status draw_flow(canvas *c, const msd_model *model, bool with_values, msd_error *error)
{
    if (msd_model_unknown_count(model) > MOST_SIGNALS)
        return FAIL(error, MSD_LIMIT, "a diagram of blocks is past the limit of %d signals",
                    MOST_SIGNALS);
    msd_system *system;
    TRY(msd_system_new_symbolic(&system, model, with_values ? "" : NULL, error));
    flow f = {c, system, .pool.factors = true};
    const definition *d = model->definition;
    const bool fits =
        system->size > 0 && system->size <= MOST_SIGNALS && !system->hidden_count && match_all(&f);
    double y = 0;
    for (slong k = 0; fits && k < d->outputs.count + system->size; k++) {
        const symbol *output =
            k < d->outputs.count ? &d->symbols[d->outputs.names[d->outputs.count - 1 - k]] : NULL;
        const slong end = !output ? k - d->outputs.count
                          : output->kind == NAME_NODE || output->kind == NAME_VAR ? output->index
                                                                                  : -1;
        y = end >= 0 && !f.drawn[end] ? draw_row(&f, end, y) : y;
    }
    math_pool_clear(&f.pool);
    msd_system_free(system);
    return fits ? MSD_OK : FAIL(error, MSD_INVALID, "these equations cannot be drawn as blocks");
}
