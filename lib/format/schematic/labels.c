#include "format/schematic/labels.h"

#include "analysis/working.h"
#include "base/number.h"
#include "format/document/spelling.h"
#include "format/schematic/drawing.h"
#include "format/schematic/pose.h"
#include "syntax/lexer.h"

#include <ctype.h>
#include <math.h>

char *label_from(const char *typed, size_t length)
{
    enum { LONGEST = 110 };
    AUTO(text) kept = {0};
    text out = {0};
    size_t end = FLINT_MIN(length, LONGEST);
    while (end < length && (typed[end] & 0xc0) == 0x80)
        end++;
    text_add_bytes(&kept, typed, end);
    text_add(&kept, end < length ? "…" : "");
    spell_for_picture(&out, kept.data);
    return text_release(&out);
}

char *label_of_text(text *t)
{
    char *label = label_from(text_string(t), t->length);
    text_clear(t);
    return label;
}

/* Long decimals are shown to six digits. */
char *label_of_formula(const math *m)
{
    enum { LONGEST_DECIMAL = 10 };
    AUTO_FREE char *spelt = math_string(m, &DIALECT_TEXTBOOK);
    text out = {0};
    for (const char *at = spelt; *at;) {
        const size_t length = FLINT_MAX(strspn(at, "0123456789."), 1), start = out.length;
        text_add_bytes(&out, at, length);
        if (length > LONGEST_DECIMAL && memchr(at, '.', length) && at[length] != 'e') {
            const double value = text_read_double(out.data + start);
            text_truncate(&out, start);
            text_printf(&out, "%.6g", value);
        }
        at += length;
    }
    return label_of_text(&out);
}

char *label_of_expression(const definition *d, const expr *e)
{
    AUTO(math_pool) pool = {0};
    return label_of_formula(expression_formula(&pool, &d->src, e));
}

static void add_formula(text *out, const definition *d, const expr *e)
{
    AUTO(math_pool) pool = {0};
    math_print(out, expression_formula(&pool, &d->src, e), &DIALECT_TEXTBOOK);
}

static void add_typed(text *out, const definition *d, int from, int to)
{
    while (from < to && isspace((unsigned char)d->src.text[from]))
        from++;
    while (from < to && isspace((unsigned char)d->src.text[to - 1]))
        to--;
    text_add_bytes(out, d->src.text + from, (size_t)FLINT_MAX(to - from, 0));
}

/* The offset of the first `word` in a statement from `start` on, or else its end. */
static int find_word(const definition *d, const char *word, int start)
{
    token t = token_at(&d->src, start);
    while (!token_ends_statement(t) && !token_is_keyword(&d->src, t, word))
        t = token_after(&d->src, t);
    return t.offset;
}

/* The offset after its keyword. */
static int value_start(const definition *d, const statement *s)
{
    token t = token_at(&d->src, s->offset);
    if (s->label && s->offset <= s->label->offset) {
        while (t.kind != ':' && !token_ends_statement(t))
            t = token_after(&d->src, t);
        t = token_after(&d->src, t);
    }
    if (token_is_keyword(&d->src, t, "body"))
        t = token_at(&d->src, find_word(d, "mass", t.offset));
    return token_end(t);
}

/* As typed, which keeps units and calls. In a loop or a part that would show an index or an
 * argument, and not its value. */
static void add_value(text *out, const definition *d, const statement *s, bool whole)
{
    const int start = value_start(d, s);
    const int end = FLINT_MIN(find_word(d,
                                        !s->element             ? "on"
                                        : s->element->two_ended ? "from"
                                                                : "at",
                                        start),
                              s->geometry ? find_word(d, "inertia", start) : s->end);
    if (s->value && (s->in_part || (!whole && statement_is_component(s)) ||
                     ((size_t)start >= d->src.length && end > start &&
                      memchr(d->src.text + start, '[', (size_t)(end - start)))))
        add_formula(out, d, s->value);
    else
        add_typed(out, d, start, end);
}

static const char *unit_of_value(const labeller *l, const statement *s)
{
    static const char *const units[][2] = {
        {"N/m", "N m/rad"}, {"N s/m", "N m s/rad"}, {"kg", "kg m^2"}, {"N", "N m"}};
    const bool is_force = !s->element || s->element->contact == CONTACT_FRICTION;
    return units[is_force              ? 3
                 : s->element->contact ? 0
                                       : s->element->order]
                [position_turns(l, s->from->kind == EXPR_GROUND && s->to ? s->to : s->from)];
}

static void add_number(text *out, const labeller *l, const statement *s)
{
    if (!l->values || !s->value || s->value->class != CLASS_CONSTANT ||
        !expr_find(s->value, EXPR_NAME) || expr_find(s->value, EXPR_S) ||
        find_numberless(l->values->values, s->value))
        return;
    LOCAL(fmpq, exact);
    if (evaluate_number(exact, l->values, s->value))
        return;
    const unit_name own =
        s->value->kind == EXPR_NAME ? definition_unit(l->d, s->value->value) : (unit_name){""};
    const expr *signal = first_signal(l->d, s->from);
    const char *spelt = *own.text || !signal || !*definition_unit(l->d, signal->value).text
                            ? own.text
                            : unit_of_value(l, s);
    double value = rational_to_double(exact);
    int prefix = 0;
    for (; *spelt == 'N' && fabs(value) >= 1000 && prefix < 3; prefix++)
        value /= 1000;
    text_printf(out, " = %.6g %s%s", value, (const char *[]){"", "k", "M", "G"}[prefix], spelt);
}

static void mark_turning(labeller *l, const expr *e)
{
    const expr *signal = e ? only_signal(l->d, e) : NULL;
    if (signal)
        l->turns[signal->value] = true;
}

bool position_turns(const labeller *l, const expr *e)
{
    const expr *signal = e ? only_signal(l->d, e) : NULL;
    return signal && l->turns[signal->value];
}

/* An angle has an inertia or a torque at it, or has no mass and is joined straight to one that has.
 */
void labeller_init(labeller *l, const definition *d, evaluator *values)
{
    enum { PASSES = 3 };
    *l = (labeller){d, values, NEW(bool, d->symbol_count)};
    for (int pass = 0; pass < PASSES; pass++) {
        FOR_EACH (const statement, s, d->statements, d->statement_count) {
            if (s->element && s->element->two_ended && s->to && !s->size && !s->geometry) {
                if (is_signal(d, unwrapped(s->from)) && is_signal(d, unwrapped(s->to)) &&
                    position_turns(l, s->from) != position_turns(l, s->to))
                    mark_turning(l, position_turns(l, s->from) ? s->to : s->from);
            } else if (s->element ? !s->element->two_ended && !s->element->has_weight
                                  : s->kind == STATEMENT_FORCE &&
                                        token_is_keyword(&d->src, token_at(&d->src, s->offset),
                                                         "torque")) {
                mark_turning(l, s->from);
            }
        }
        FOR_EACH (const statement, s, d->statements, d->statement_count)
            if (s->element && s->element->has_weight && is_signal(d, unwrapped(s->from)))
                l->turns[unwrapped(s->from)->value] = false;
    }
}

void labeller_clear(labeller *l)
{
    memory_free(l->turns);
}

static void add_own_name(text *out, const definition *d, const statement *s)
{
    if (s->label && s->label->kind == EXPR_NAME) {
        const char *name = name_of(d, s->label->value);
        text_add_bytes(out, name, strlen(name) - 2 * (size_t)statement_is_component(s));
        text_add(out, ": ");
    }
}

char *label_of_element(const labeller *l, const statement *s)
{
    text out = {0};
    add_own_name(&out, l->d, s);
    add_value(&out, l->d, s, true);
    if (!statement_is_component(s) || (s->element && !s->element->two_ended))
        add_number(&out, l, s);
    if (s->element && s->element->contact && (s->gap || s->clause) && !s->in_part) {
        text_add(&out, ", ");
        add_typed(&out, l->d,
                  FLINT_MIN(find_word(l->d, "gap", s->offset),
                            find_word(l->d, s->element->clause, s->offset)),
                  s->end);
    }
    return label_of_text(&out);
}

/* With `name` below 0, the derivative of that order; otherwise the coefficient of that name. */
static const math *derived(math_pool *p, const definition *d, const expr *e, int name, int order)
{
    const math *m = NULL;
    const expr *moving = NULL;
    if (!first_signal(d, e) || (name >= 0 && !expr_find_name(e, name)))
        return NULL;
    if (e->kind == EXPR_NAME)
        return name >= 0 ? math_integer(p, 1)
                         : math_name(p, "%s%.*s", name_of(d, e->value), order, "''");
    for (const expr *operand = e->first; operand && e->kind == EXPR_SUM; operand = operand->next)
        m = (operand->inverted ? math_subtract : math_add)(p, m,
                                                           derived(p, d, operand, name, order));
    if (e->kind == EXPR_SUM)
        return m;
    bool linear = e->kind == EXPR_PRODUCT;
    for (const expr *operand = e->first; operand && linear; operand = operand->next)
        if (first_signal(d, operand)) {
            linear = !moving && !operand->inverted;
            moving = operand;
        }
    for (const expr *operand = e->first; operand && linear; operand = operand->next)
        m = (operand->inverted ? math_over : math_times)(
            p, m,
            operand == moving ? derived(p, d, operand, name, order)
                              : expression_formula(p, &d->src, operand));
    if (linear)
        return m ? m : math_integer(p, 1);
    const char *whole = math_inline(p, expression_formula(p, &d->src, e));
    return name >= 0 ? math_words(p, "∂(%s)/∂%s", whole, name_of(d, name))
                     : math_words(p, "(%s)%.*s", whole, order, "''");
}

const math *coefficient_formula(math_pool *p, const definition *d, const expr *e, int name)
{
    return e ? derived(p, d, e, name, 0) : NULL;
}

static const math *stretch_formula(math_pool *p, const definition *d, const statement *s, int order)
{
    if (s->geometry == ALONG_LINE)
        return math_name(p, "%s%.*s", "Δl", order, "''");
    if (law_is_reversed(s))
        return order ? derived(p, d, s->to, -1, order) : expression_formula(p, &d->src, s->to);
    if (order == 0)
        return math_subtract(
            p, s->from->kind == EXPR_GROUND ? NULL : expression_formula(p, &d->src, s->from),
            !s->to || s->to->kind == EXPR_GROUND ? NULL : expression_formula(p, &d->src, s->to));
    return math_subtract(p, derived(p, d, s->from, -1, order),
                         s->to ? derived(p, d, s->to, -1, order) : NULL);
}

char *label_of_law(const labeller *l, const statement *s)
{
    const definition *d = l->d;
    const element_row *e = s->element;
    AUTO(math_pool) p = {0};
    AUTO(text) value = {0};
    text out = {0};
    add_value(&value, d, s, false);
    const bool enclose =
        e && s->value && (unwrapped(s->value)->kind == EXPR_SUM || expr_find(s->value, EXPR_UNIT));
    text_printf(&out, enclose ? "(%s) " : "%s ", text_string(&value));
    if (!e || !e->two_ended)
        return label_of_text(&out);
    const math *stretch = math_or_zero(&p, stretch_formula(&p, d, s,
                                                           e->contact == CONTACT_FRICTION ? 1
                                                           : e->contact                   ? 0
                                                                        : e->order));
    const math *gap = s->gap ? expression_formula(&p, &d->src, s->gap) : NULL;
    if (s->gap && expr_find(s->gap, EXPR_UNIT) && !expr_find(s->gap, EXPR_NAME))
        gap = math_name(&p, "gap");
    if (e->contact == CONTACT_RIGID) {
        text_truncate(&out, 0);
        add_own_name(&out, d, s);
    }
    math_print_alone(&out,
                     e->contact == CONTACT_FRICTION ? math_call(&p, "sign", stretch)
                     : e->contact == CONTACT_STOP   ? math_call2(&p, "max", math_integer(&p, 0),
                                                                 math_subtract(&p, stretch, gap))
                     : e->contact == CONTACT_BACKLASH
                         ? math_call2(&p, "deadzone", stretch, math_or_zero(&p, gap))
                     : e->contact == CONTACT_RIGID ? math_name(&p, "contact")
                                                   : stretch,
                     &DIALECT_TEXTBOOK);
    text_add(&out, s->extras[EXTRA_YIELD]                      ? " until it yields"
                   : s->extras[EXTRA_LOSS]                     ? " with its loss"
                   : !s->clause || e->contact == CONTACT_RIGID ? ""
                   : e->contact == CONTACT_FRICTION            ? " once it slips"
                                                               : " with its damping");
    return label_of_text(&out);
}

char *label_of_point(const labeller *l, const statement *s)
{
    const source *src = &l->d->src;
    const token word = token_at(src, find_word(l->d, "at", s->offset));
    const token name = token_ends_statement(word) ? word : token_after(src, word);
    const bool alone = name.kind == TOKEN_NAME && token_ends_statement(token_after(src, name));
    return label_from(src->text + name.offset, alone ? (size_t)name.length : 0);
}

char *label_of_statement(const labeller *l, const statement *s)
{
    text out = {0};
    /* An equation that was made from shorthand was never typed. */
    if (s->kind == STATEMENT_EQUATION && s->end == 0) {
        add_formula(&out, l->d, s->value->first);
        text_add(&out, " = ");
        add_formula(&out, l->d, s->value->first->next);
    } else if (s->kind == STATEMENT_LINK) {
        add_formula(&out, l->d, s->from);
        text_add(&out, " = ");
        add_formula(&out, l->d, s->to);
    } else {
        add_typed(&out, l->d, s->offset, s->end);
    }
    return label_of_text(&out);
}

char *label_of_gravity(const labeller *l, const statement *s)
{
    const expr *size = expr_without_sign(s->value);
    return expr_find(size, EXPR_NAME)
               ? label_of_expression(l->d, size)
               : string_copy(source_find(&l->d->src, "g") < 0 ? "g" : "gravity");
}
