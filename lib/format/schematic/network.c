/* From statements to places and parts. */
#include "format/schematic/network.h"

#include "analysis/working.h"
#include "syntax/lexer.h"

#include <jansson.h>

typedef struct {
    network *n;
    const definition *d;
    json_t *numbers; /* of the places, by their spelling */
    labeller words;
} network_builder;

void part_reverse(part *p)
{
    static const part_kind opposites[][2] = {{PART_STOP, PART_CATCH}, {PART_SPREAD, PART_SQUEEZE}};
    const part before = *p;
    for (int k = 0; k < 2 * COUNT_OF(opposites); k++)
        p->kind = before.kind == opposites[k / 2][k % 2] ? opposites[k / 2][1 - k % 2] : p->kind;
    p->from = before.to;
    p->to = before.from;
    p->label = before.other_label ? before.other_label : before.label;
    p->other_label = before.other_label ? before.label : NULL;
}

void part_clear(part *p)
{
    FREE_ALL(p->label, p->other_label);
}

static void add_note(network *n, char *words)
{
    *APPEND(n->notes, n->note_count) = words;
}

static void add_part(network *n, part p)
{
    if (p.from == p.to) {
        add_note(n, p.label);
        memory_free(p.other_label);
        return;
    }
    if (p.from == GROUND)
        part_reverse(&p);
    p.turns = n->places[p.from].turns;
    *APPEND(n->parts, n->part_count) = p;
}

/* If `e` is one signal times a ratio, gives that signal and the labels of the two sides of the
 * ratio. */
static const expr *split_ratio(char **labels, const definition *d, const expr *e)
{
    AUTO(math_pool) pool = {0};
    const math *sides[2] = {NULL, NULL};
    const expr *signal = NULL;
    e = expr_without_sign(unwrapped(e));
    for (const expr *factor = e->kind == EXPR_PRODUCT ? e->first : e; factor;
         factor = factor == e ? NULL : factor->next) {
        const expr *bare = expr_without_sign(factor);
        const bool divides = factor != e && factor->inverted;
        if (!first_signal(d, bare))
            sides[divides] =
                math_times(&pool, sides[divides], expression_formula(&pool, &d->src, bare));
        else if (signal || divides || !is_signal(d, bare))
            return NULL;
        else
            signal = bare;
    }
    for (int k = 0; k < 2 && signal; k++)
        labels[k] = label_of_formula(sides[k] ? sides[k] : math_integer(&pool, 1));
    return signal;
}

static slong place_of(network_builder *s, const expr *e);

/* Ties a place to each signal in `e`. */
static void tie(network_builder *s, slong lever, const expr *e)
{
    if (is_signal(s->d, e))
        add_part(s->n, (part){PART_TIE, lever, place_of(s, e), .label = string_copy("")});
    for (const expr *operand = e->first; operand; operand = operand->next)
        tie(s, lever, operand);
}

/* Joins a place that turns to the angle that `e` is a multiple of, if it is one. */
static bool add_gears(network_builder *s, slong driven, const expr *e)
{
    char *teeth[2];
    const expr *driver = position_turns(&s->words, e) ? split_ratio(teeth, s->d, e) : NULL;
    if (driver)
        add_part(s->n, (part){PART_GEARS, place_of(s, driver), driven, teeth[0],
                              .other_label = teeth[1]});
    return driver;
}

static slong place_of(network_builder *s, const expr *e)
{
    e = unwrapped(e);
    if (!first_signal(s->d, e) && (e->kind == EXPR_GROUND || e->class == CLASS_CONSTANT))
        return GROUND;
    AUTO(math_pool) pool = {0};
    AUTO_FREE char *spelt =
        math_string(expression_formula(&pool, &s->d->src, e), &DIALECT_TEXTBOOK);
    const json_t *known = json_object_get(s->numbers, spelt);
    const slong number = known ? (slong)json_integer_value(known) : s->n->place_count;
    if (known)
        return number;
    json_object_set_new(s->numbers, spelt, json_integer(number));
    place *p = APPEND(s->n->places, s->n->place_count);
    char *label = label_from(spelt, strlen(spelt));
    if (is_signal(s->d, e))
        *p = (place){s->d->symbols[e->value].kind == NAME_NODE ? PLACE_JOINT : PLACE_MOVED,
                     e->value,
                     label,
                     string_copy(""),
                     e,
                     s->words.turns[e->value]};
    else
        *p = (place){PLACE_LEVER, -1, string_copy(""), label, e, false};
    return number;
}

/* A multiple of an angle that leads to another angle is the far side of gears. */
static void join_levers(network_builder *s)
{
    network *n = s->n;
    for (slong i = 0; i < n->place_count; i++) {
        if (n->places[i].name >= 0)
            continue;
        bool turns = false;
        FOR_EACH (const part, p, n->parts, n->part_count)
            turns |= p->to != GROUND && (p->from == i || p->to == i) &&
                     n->places[p->from + p->to - i].turns;
        if (turns && n->places[i].kind == PLACE_LEVER && add_gears(s, i, n->places[i].position)) {
            place *p = &n->places[i];
            *p = (place){PLACE_JOINT, -1, p->label, p->coordinate, p->position, true};
        } else {
            tie(s, i, n->places[i].position);
        }
    }
    FOR_EACH (part, p, n->parts, n->part_count)
        p->turns = n->places[p->from].turns && (p->to == GROUND || n->places[p->to].turns);
}

static void add_body(network_builder *s, const statement *st)
{
    const slong at = place_of(s, st->from);
    if (at == GROUND) {
        add_note(s->n, label_of_statement(&s->words, st));
        return;
    }
    place *p = &s->n->places[at];
    AUTO_FREE char *own = label_of_element(&s->words, st);
    text label = {0};
    text_printf(&label, "%s%s%s", p->label,
                !*p->label               ? ""
                : p->kind == PLACE_LEVER ? ": "
                                         : " + ",
                own);
    p->kind = st->element->has_weight ? PLACE_BLOCK : PLACE_DISC;
    p->turns = p->kind == PLACE_DISC;
    memory_free(p->label);
    p->label = text_release(&label);
}

static void connect(network_builder *s, const statement *st, part_kind kind, const expr *from,
                    const expr *to)
{
    const slong first = place_of(s, from);
    add_part(s->n, (part){kind, first, to ? place_of(s, to) : GROUND,
                          label_of_element(&s->words, st), .statement = st});
}

/* One between two places is an actuator. One on a plain sum of places acts on each. */
static void add_force(network_builder *s, const statement *st)
{
    const expr *first = st->from->kind == EXPR_SUM ? st->from->first : NULL;
    bool plain = first != NULL;
    for (const expr *e = first; e; e = e->next)
        plain &= is_signal(s->d, e);
    if (!plain)
        connect(s, st, PART_PUSH, st->from, NULL);
    else if (first->next && !first->next->next && first->inverted != first->next->inverted)
        connect(s, st, first->inverted ? PART_SPREAD : PART_SQUEEZE, first, first->next);
    else
        for (const expr *e = first; e; e = e->next)
            connect(s, st, e->inverted ? PART_PULL : PART_PUSH, e, NULL);
}

static void add_link(network_builder *s, const statement *st)
{
    const expr *left = first_signal(s->d, st->from), *right = first_signal(s->d, st->to);
    const slong from = left ? place_of(s, left) : GROUND, to = right ? place_of(s, right) : GROUND;
    const bool plain = left == unwrapped(st->from) && only_signal(s->d, st->to) &&
                       st->to->class == CLASS_LINEAR && from != to;
    const int angles = position_turns(&s->words, st->from) + position_turns(&s->words, st->to);
    if (!plain || angles < 2 || !add_gears(s, from, st->to))
        add_part(s->n, (part){plain && angles == 1 ? PART_RACK : PART_BOX, from, to,
                              .label = label_of_statement(&s->words, st)});
}

static void add_statement(network_builder *s, const statement *st)
{
    static const part_kind contacts[] = {[CONTACT_FRICTION] = PART_FRICTION,
                                         [CONTACT_STOP] = PART_STOP,
                                         [CONTACT_BACKLASH] = PART_BACKLASH,
                                         [CONTACT_RIGID] = PART_STOP};
    const element_row *e = st->kind == STATEMENT_ELEMENT && !st->size ? st->element : NULL;
    if (e && e->two_ended)
        connect(s, st, e->contact ? contacts[e->contact] : (part_kind)e->order, st->from, st->to);
    else if (e)
        add_body(s, st);
    else if (st->kind == STATEMENT_FORCE)
        add_force(s, st);
    else if (st->kind == STATEMENT_LINK)
        add_link(s, st);
    else if ((st->kind == STATEMENT_EQUATION && st->end == 0) ||
             (st->kind != STATEMENT_INIT && st->kind != STATEMENT_GRAVITY && st->end > st->offset &&
              !(st > s->d->statements && st[-1].offset == st->offset)))
        add_note(s->n, label_of_statement(&s->words, st));
}

typedef struct {
    const char *label; /* the names inside the part start with this and a dot */
    const expr *ends[2];
    int count; /* 3 for more than two */
} terminals;

static void find_terminals(terminals *t, const definition *d, const expr *e)
{
    const size_t length = strlen(t->label);
    bool is_new = e->kind == EXPR_GROUND ||
                  (is_signal(d, e) && (strncmp(name_of(d, e->value), t->label, length) != 0 ||
                                       name_of(d, e->value)[length] != '.'));
    for (int k = 0; k < FLINT_MIN(t->count, 2); k++)
        is_new &=
            t->ends[k]->kind != e->kind || (e->kind == EXPR_NAME && t->ends[k]->value != e->value);
    if (is_new && t->count < 2)
        t->ends[t->count] = e;
    t->count += is_new && t->count < 3;
    for (const expr *operand = e->first; operand; operand = operand->next)
        find_terminals(t, d, operand);
}

/* The use of a part is one box, unless it has more than two ends. Returns the statement after it.
 */
static const statement *add_use(network_builder *s, const statement *first, const loop_pass *use)
{
    const definition *d = s->d;
    terminals t = {use->name >= 0 ? name_of(d, use->name) : "", {NULL, NULL}, 0};
    const statement *next = first;
    for (; next < d->statements + d->statement_count && source_use_at(&d->src, next->offset) == use;
         next++)
        for (int k = 0; k < 2 && next->kind != STATEMENT_INIT; k++)
            if (k ? next->to : next->from)
                find_terminals(&t, d, k ? next->to : next->from);
    if (t.count > 2) {
        FOR_EACH (const statement, st, first, next - first)
            add_statement(s, st);
        return next;
    }
    token last = token_at(&d->src, use->use);
    while (!token_ends_statement(last))
        last = token_after(&d->src, last);
    const slong from = t.count ? place_of(s, t.ends[0]) : GROUND;
    add_part(s->n,
             (part){t.count == 1 ? PART_ADDED : PART_BOX, from,
                    t.count == 2 ? place_of(s, t.ends[1]) : GROUND,
                    .label = label_from(d->src.text + use->use, (size_t)(last.offset - use->use))});
    return next;
}

heading model_heading(const definition *d)
{
    FOR_EACH (const statement, st, d->statements, d->statement_count)
        if (st->kind == STATEMENT_GRAVITY)
            return (st->value->kind == EXPR_SUM && st->value->first->inverted) ||
                           expr_literal(&d->src, st->value) == 0
                       ? UPWARDS
                       : DOWNWARDS;
    return TO_THE_RIGHT;
}

/* A named output that feeds back, such as a controller's, is part of the machine. */
static void note_used_outputs(network_builder *s)
{
    const definition *d = s->d;
    FOR_EACH (const int, name, d->outputs.names, d->outputs.count) {
        const symbol *output = &d->symbols[*name];
        if (output->kind != NAME_OUTPUT || !output->used)
            continue;
        const char *typed = d->src.text + output->offset;
        size_t length = 0;
        for (int depth = 0; !strchr(depth ? ";\n#" : ";\n#,", typed[length]); length++)
            depth += (typed[length] == '(') - (typed[length] == ')');
        add_note(s->n, label_from(typed, length));
    }
}

void network_init(network *n, const definition *d, evaluator *numbers)
{
    *n = (network){.heading = model_heading(d)};
    network_builder s = {n, d, .numbers = json_object()};
    labeller_init(&s.words, d, numbers);
    for (const statement *st = d->statements; st < d->statements + d->statement_count;) {
        const loop_pass *use = st->in_part ? source_use_at(&d->src, st->offset) : NULL;
        if (use)
            st = add_use(&s, st, use);
        else
            add_statement(&s, st++);
    }
    join_levers(&s);
    note_used_outputs(&s);
    json_decref(s.numbers);
    labeller_clear(&s.words);
}

void network_clear(network *n)
{
    FOR_EACH (place, p, n->places, n->place_count) {
        FREE_ALL(p->coordinate, p->label);
    }
    FOR_EACH (part, p, n->parts, n->part_count)
        part_clear(p);
    for (slong i = 0; i < n->note_count; i++)
        memory_free(n->notes[i]);
    FREE_ALL(n->places, n->parts, n->notes);
    *n = (network){0};
}
