/* Free-body diagrams. A force has the same label on both of the bodies that it joins, and arrows
 * that oppose. */
#include "base/limits.h"
#include "base/number.h"
#include "format/schematic/drawing.h"

#include <math.h>

enum { MOST_BODIES = 12, ARROW = 56 };

typedef struct {
    char *label;
    bool forwards;
} pull;

typedef struct {
    const labeller *words;
    int name;
    text mass;
    pull *pulls;
    slong count;
} body;

/* A force that resists the motion of `from` against `to`, or else drives it. It takes over `law`.
 */
static void add_pull(body *b, char *law, const expr *from, const expr *to, bool resists)
{
    AUTO(math_pool) p = {0};
    const math *lever = math_subtract(&p, coefficient_formula(&p, b->words->d, from, b->name),
                                      coefficient_formula(&p, b->words->d, to, b->name));
    const bool negative = lever && lever->kind == MATH_NEGATION;
    AUTO_FREE char *size = lever ? label_of_formula(negative ? lever->left : lever) : NULL;
    text label = {0};
    if (size)
        text_printf(&label,
                    !strcmp(size, "1")                         ? "%.0s%s"
                    : strpbrk(size, "+/") || strstr(size, "−") ? "(%s) · %s"
                                                               : "%s · %s",
                    size, law);
    if (size)
        *APPEND(b->pulls, b->count) = (pull){text_release(&label), negative == resists};
    memory_free(law);
}

static bool pulls_along(const statement *gravity, int name)
{
    return !gravity->along || !gravity->along->first || expr_find_name(gravity->along, name);
}

static void add_mass(body *b, const statement *st, const statement *gravity)
{
    const definition *d = b->words->d;
    AUTO_FREE char *mass = label_of_law(b->words, st),
                   *size = gravity ? label_of_gravity(b->words, gravity) : NULL;
    text words = {0};
    if (is_signal(d, unwrapped(st->from))) {
        text_printf(&b->mass, "%s%s", b->mass.length ? " + " : "", mass);
    } else {
        AUTO_FREE char *position = label_of_expression(d, st->from);
        text_printf(&words, "%s (%s)''", mass, position);
        add_pull(b, text_release(&words), st->from, NULL, true);
    }
    if (gravity && st->element->has_weight && pulls_along(gravity, b->name) &&
        expr_literal(&d->src, gravity->value) != 0) {
        text_printf(&words, "%s %s", mass, size);
        add_pull(b, text_release(&words), st->from, NULL, model_heading(d) == UPWARDS);
    }
}

static void isolate(body *b)
{
    static const char *const spread[] = {[STATEMENT_RAYLEIGH] = "Rayleigh damping",
                                         [STATEMENT_MODAL] = "modal damping",
                                         [STATEMENT_STRUCTURAL] = "structural damping"};
    const definition *d = b->words->d;
    const expr own = {.kind = EXPR_NAME, .value = b->name};
    const statement *gravity = NULL;
    slong links = 0;
    FOR_EACH (const statement, st, d->statements, d->statement_count)
        gravity = st->kind == STATEMENT_GRAVITY ? st : gravity;
    FOR_EACH (const statement, st, d->statements, d->statement_count) {
        text words = {0};
        links += st->kind == STATEMENT_LINK;
        if (st->kind >= STATEMENT_RAYLEIGH && st->kind <= STATEMENT_STRUCTURAL && b->mass.length &&
            st[-1].offset != st->offset)
            add_pull(b, string_copy(spread[st->kind]), &own, NULL, true);
        if (st->kind == STATEMENT_ENERGY && expr_find_name(st->value, b->name)) {
            text_printf(&words, "from the energy on line %d", source_line(&d->src, st->offset));
            add_pull(b, text_release(&words), &own, NULL, true);
        }
        if (st->kind == STATEMENT_INIT || !st->from ||
            !(expr_find_name(st->from, b->name) || (st->to && expr_find_name(st->to, b->name))))
            continue;
        if (st->kind == STATEMENT_LINK)
            text_printf(&words, "F%ld", links);
        if (st->size)
            text_printf(&words, "the %s matrix", st->element->keyword);
        if (words.length)
            add_pull(b, label_of_text(&words), st->size ? &own : st->from, st->size ? NULL : st->to,
                     st->size);
        else if (st->element && !st->element->two_ended)
            add_mass(b, st, gravity);
        else if (st->element || st->kind == STATEMENT_FORCE)
            add_pull(b, label_of_law(b->words, st), st->from, st->to,
                     st->element && !law_is_reversed(st));
    }
}

static void add_equation(text *out, const body *b, const char *coordinate)
{
    text_printf(out,
                !b->mass.length               ? "0 ="
                : strstr(b->mass.data, " + ") ? "(%s) %s'' ="
                                              : "%s %s'' =",
                b->mass.data, coordinate);
    FOR_EACH (const pull, f, b->pulls, b->count) {
        int depth = 0;
        bool is_sum = !strncmp(f->label, "−", strlen("−"));
        for (const char *at = f->label; *at; at++) {
            depth += (*at == '(') - (*at == ')');
            is_sum |= depth == 0 && (*at == '+' || !strncmp(at, "−", strlen("−")));
        }
        text_printf(out, is_sum ? " %s(%s)" : " %s%s",
                    !f->forwards   ? "− "
                    : f > b->pulls ? "+ "
                                   : "",
                    f->label);
    }
}

/* Returns where the next may start, along the line. */
static double draw_body(canvas *c, const body *b, const char *coordinate, double start)
{
    const bool turns = b->words->turns[b->name];
    const char *mass = text_string(&b->mass);
    double sides[2] = {0, 0}, longest[2] = {0, 0};
    FOR_EACH (const pull, f, b->pulls, b->count) {
        sides[f->forwards] += fmax(words_across(c, f->label), turns ? 28 : 0) + 16;
        longest[f->forwards] = fmax(longest[f->forwards], words_along(c, f->label) + ARROW + 10);
    }
    const double length = b->mass.length ? fmax(72, words_along(c, mass) + (turns ? 48 : 24)) : 0,
                 u = start + longest[0] + length / 2;
    const double half =
        fmax(fmax(sides[0], sides[1]), fmax(64, words_across(c, mass) + 16)) / 2 + 6;
    if (length == 0)
        PATH(c, INK_ROD, {u, -half}, {u, half});
    else if (turns)
        symbol_cylinder(c, (spot){u, 0}, length, half, NAN);
    else
        canvas_box(c, INK_BODY, (spot){u, 0}, length, 2 * half);
    canvas_words(c, (spot){u - 6 * turns, 0}, mass);
    if (turns) {
        canvas_curved_arrow(c, INK_THIN, (spot){u, -half - 22}, (spot){7, 15}, -0.3 * PI,
                            -1.7 * PI);
    } else {
        PATH(c, INK_THIN, {u, -half - 4}, {u, -half - 20});
        canvas_arrow(c, INK_THIN, (spot){u, -half - 14}, (spot){u + 30, -half - 14});
    }
    canvas_words(c,
                 (spot){u + 15 * !turns, -half - 24 - 20 * turns - words_across(c, coordinate) / 2},
                 coordinate);
    double next[2] = {-sides[0] / 2, -sides[1] / 2};
    FOR_EACH (const pull, f, b->pulls, b->count) {
        const double room = fmax(words_across(c, f->label), turns ? 28 : 0) + 16,
                     v = next[f->forwards] + room / 2;
        const double way = f->forwards ? 1 : -1, tip = length / 2 + ARROW;
        if (turns)
            canvas_curved_arrow(c, INK_FORCE, (spot){u + way * (tip - 20), v}, (spot){8, 17},
                                (-1 + 0.7 * way) * PI, (-1 - 0.7 * way) * PI);
        else
            canvas_arrow(c, INK_FORCE, (spot){u + way * length / 2, v}, (spot){u + way * tip, v});
        canvas_words(c, (spot){u + way * (tip + 10 + words_along(c, f->label) / 2), v}, f->label);
        next[f->forwards] += room;
    }
    return u + length / 2 + fmax(longest[1], 30) + 40;
}

msd_status draw_free_bodies(canvas *c, const network *n, const definition *d, msd_error *error)
{
    AUTO(labeller) words;
    labeller_init(&words, d, NULL);
    AUTO_FREE bool *done = NEW(bool, d->symbol_count);
    char *equations[MOST_BODIES];
    slong drawn = 0, pulls = 0, left = 0;
    double next = 0;
    c->heading = n->heading;
    /* First those of the schematic in its order, and then any inside its boxes. */
    for (slong i = 0; i < n->place_count + d->unknowns.count; i++) {
        body b = {&words, .name = i < n->place_count ? n->places[i].name
                                                     : d->unknowns.names[i - n->place_count]};
        if (b.name < 0 || done[b.name] || d->symbols[b.name].kind != NAME_NODE)
            continue;
        done[b.name] = true;
        if (drawn == MOST_BODIES || pulls > LIMIT_DRAWN_PARTS) {
            left++;
            continue;
        }
        isolate(&b);
        pulls += b.count;
        AUTO_FREE char *coordinate = label_from(name_of(d, b.name), strlen(name_of(d, b.name)));
        text equation = {0};
        add_equation(&equation, &b, coordinate);
        equations[drawn++] = text_release(&equation);
        next = draw_body(c, &b, coordinate, next);
        FOR_EACH (pull, f, b.pulls, b.count)
            memory_free(f->label);
        memory_free(b.pulls);
        text_clear(&b.mass);
    }
    for (slong i = 0; i < drawn; i++) {
        canvas_footnote(c, 1, equations[i], false);
        memory_free(equations[i]);
    }
    if (left)
        canvas_footnote(c, 1, "and so on, for the other masses", false);
    if (pulls > LIMIT_DRAWN_PARTS)
        return FAIL(error, MSD_LIMIT, "the picture is past the limit of %d parts",
                    LIMIT_DRAWN_PARTS);
    return drawn ? MSD_OK
                 : FAIL(error, MSD_INVALID,
                        "a free-body diagram needs a mass or an inertia at a node");
}
