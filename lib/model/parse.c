/* Parses statements, and records the names that they declare. */
#include "base/limits.h"
#include "model/definition.h"
#include "syntax/parser.h"

typedef struct {
    const char *word;
    name_kind declares;  /* for a list of names */
    statement_kind kind; /* otherwise */
    const char *first_place, *second_place;
    const element_row *element;
} keyword;

static const keyword KEYWORDS[] = {
    {"param", .declares = NAME_PARAMETER},     {"input", .declares = NAME_INPUT},
    {"node", .declares = NAME_NODE},           {"var", .declares = NAME_VAR},
    {"output", .declares = NAME_OUTPUT},       {"init", .kind = STATEMENT_INIT},
    {"gravity", .kind = STATEMENT_GRAVITY},    {"force", .kind = STATEMENT_FORCE, "on"},
    {"torque", .kind = STATEMENT_FORCE, "on"},
};

/* Those above, then one for each element. False past the end. */
static bool get_keyword(keyword *k, int index)
{
    const element_row *e = element_get(index - (int)COUNT_OF(KEYWORDS));
    if (index < COUNT_OF(KEYWORDS))
        *k = KEYWORDS[index];
    else if (e)
        *k = (keyword){e->keyword, .kind = STATEMENT_ELEMENT, e->two_ended ? "from" : "at",
                       e->two_ended ? "to" : NULL, e};
    return index < COUNT_OF(KEYWORDS) || e;
}

static bool ends_statement(token t)
{
    return t.kind == TOKEN_END || t.kind == TOKEN_BREAK;
}

static symbol *declare(parser *p, definition *d, const expr *name, name_kind kind)
{
    symbol *s = definition_symbol(d, name->value);
    if (s->declared) {
        msd_error earlier;
        source_locate(p->src, s->offset, &earlier);
        parser_fail(p, MSD_INVALID, name->offset, "'%s' is already declared as %s on line %d",
                    name_of(d, name->value), name_kind_phrase(s->kind), earlier.line);
    }
    s->kind = kind;
    s->declared = true;
    s->offset = name->offset;
    return s;
}

static void parse_declaration(parser *p, definition *d, name_kind kind)
{
    expr *name = parse_name(p, "a name");
    bool defined = (kind == NAME_PARAMETER || kind == NAME_OUTPUT) && parser_accept(p, '=');
    expr *value = defined ? parse_expression(p) : NULL;
    if (kind != NAME_OUTPUT || defined)
        declare(p, d, name, kind)->expression = value;
    if (kind == NAME_INPUT) {
        d->symbols[name->value].index = d->inputs.count;
        *APPEND(d->inputs.names, d->inputs.count) = name->value;
        if (d->inputs.count > LIMIT_INPUTS)
            parser_fail(p, MSD_LIMIT, name->offset, "inputs are past the limit of %d",
                        LIMIT_INPUTS);
    }
    if (kind != NAME_OUTPUT)
        return;
    symbol *s = definition_symbol(d, name->value);
    if (s->listed)
        parser_fail(p, MSD_INVALID, name->offset, "'%s' is already an output",
                    name_of(d, name->value));
    if (!defined && p->now.kind != ',' && p->now.kind != TOKEN_NAME && !ends_statement(p->now))
        parser_fail(p, MSD_INVALID, name->offset,
                    "an output that is an expression needs a name, as in: output v = x'");
    s->listed = true;
    if (!s->declared)
        s->offset = name->offset;
    *APPEND(d->outputs.names, d->outputs.count) = name->value;
}

static statement *add_statement(definition *d, statement_kind kind, int offset)
{
    statement *s = APPEND(d->statements, d->statement_count);
    s->kind = kind;
    s->offset = offset;
    return s;
}

/* The word that leads to a position is misspelt more often than it is left out. */
static expr *parse_place(parser *p, const keyword *k, const char *word)
{
    if (token_is_keyword(p->src, p->now, word)) {
        parser_advance(p);
    } else {
        text wanted = {0};
        text_printf(&wanted, "'%s', as in: %s VALUE %s POSITION%s", word, k->word, k->first_place,
                    k->second_place ? " to POSITION" : "");
        parser_expected(p, wanted.data);
        text_clear(&wanted);
    }
    return parse_expression(p);
}

static void parse_initial_value(parser *p, definition *d)
{
    statement *s = add_statement(d, STATEMENT_INIT, p->now.offset);
    s->value = parse_assignment(p, &s->from, &s->order);
}

static void parse_keyword_statement(parser *p, definition *d, const keyword *k)
{
    int offset = p->now.offset;
    parser_advance(p);
    if (k->declares || k->kind == STATEMENT_INIT) {
        do {
            if (k->declares)
                parse_declaration(p, d, k->declares);
            else
                parse_initial_value(p, d);
        } while (parser_accept(p, ','));
        if (!ends_statement(p->now))
            parser_expected(p, "a comma or the end of the statement");
        return;
    }
    statement *s = add_statement(d, k->kind, offset);
    s->element = k->element;
    p->awaited = k->first_place;
    s->value = parse_expression(p);
    p->awaited = k->second_place;
    if (k->first_place)
        s->from = parse_place(p, k, k->first_place);
    p->awaited = NULL;
    if (k->second_place)
        s->to = parse_place(p, k, k->second_place);
}

/* A keyword counts only where an equation could not start with a name spelt the same. */
static bool starts_keyword_statement(const parser *p, const keyword *k)
{
    token next = token_after(p->src, p->now);
    if (next.kind == TOKEN_NAME || next.kind == TOKEN_NUMBER || ends_statement(next))
        return true;
    if (k->declares || k->kind == STATEMENT_INIT)
        return false;
    for (token t = next; !ends_statement(t); t = token_after(p->src, t))
        if (t.kind == '=' || token_is_preposition(p->src, t))
            return t.kind != '=';
    return k->kind == STATEMENT_GRAVITY &&
           (next.kind == '(' || next.kind == '-' || next.kind == '+');
}

static bool find_keyword(keyword *k, const parser *p)
{
    for (int i = 0; get_keyword(k, i); i++)
        if (token_is_keyword(p->src, p->now, k->word))
            return starts_keyword_statement(p, k);
    return false;
}

/* Catches `sprign k from ...` before it is reported as an implied product. */
static void refuse_unknown_keyword(parser *p)
{
    token next = token_after(p->src, p->now);
    bool has_place = false;
    for (token t = next; !ends_statement(t) && t.kind != '='; t = token_after(p->src, t))
        has_place |= token_is_preposition(p->src, t);
    if (p->now.kind != TOKEN_NAME ||
        (!has_place && next.kind != TOKEN_NAME && next.kind != TOKEN_NUMBER))
        return;
    name_normalise(&p->name, p->src->text + p->now.offset, (size_t)p->now.length);
    suggestion near = {.word = p->name.data};
    text elements = {0};
    keyword k;
    for (int i = 0; get_keyword(&k, i); i++) {
        suggestion_offer(&near, k.word);
        if (!near.best && !strncmp(near.word, k.word, 4))
            near.best = k.word;
        if (k.element)
            text_printf(&elements, "%s%s, ", elements.length ? "" : "; the elements are ", k.word);
    }
    text_add(&elements, "force and torque");
    if (near.best || has_place)
        parser_fail(p, MSD_INVALID, p->now.offset, "'%s' is not a keyword%s", near.word,
                    near.best ? suggestion_phrase(&near) : elements.data);
    text_clear(&elements);
}

/* A book lists initial values after an equation, or by themselves. */
static void parse_equation(parser *p, definition *d)
{
    if (parser_sees_initial_value(p)) {
        parse_initial_value(p, d);
    } else {
        refuse_unknown_keyword(p);
        const int offset = p->now.offset;
        expr *left = parse_expression(p);
        if (parser_accept(p, '='))
            definition_add_equation(d, left, parse_expression(p), offset);
        else
            add_statement(d, STATEMENT_BARE, offset)->value = left;
    }
    while (p->now.kind == ',') {
        parser ahead = *p;
        parser_advance(&ahead);
        if (!parser_sees_initial_value(&ahead))
            return;
        parser_advance(p);
        parse_initial_value(p, d);
    }
}

static void parse_statement(parser *p, definition *d)
{
    const expr *label = NULL;
    if (p->now.kind == TOKEN_NAME && token_after(p->src, p->now).kind == ':') {
        label = parse_name(p, "a label");
        declare(p, d, label, NAME_LABEL)->index = d->statement_count;
        parser_advance(p);
    }
    keyword found;
    const keyword *k = find_keyword(&found, p) ? &found : NULL;
    if (label && !k)
        refuse_unknown_keyword(p);
    if (label && !(k && k->second_place))
        parser_fail(p, MSD_INVALID, label->offset,
                    "only a spring, a damper or an inerter can have a label");
    if (k)
        parse_keyword_statement(p, d, k);
    else
        parse_equation(p, d);
    if (!ends_statement(p->now))
        parser_expected(p, "the end of the statement");
}

msd_status definition_parse(definition *d, msd_error *error)
{
    parser p;
    parser_init(&p, &d->src, error);
    while (p.now.kind != TOKEN_END)
        if (!parser_accept(&p, TOKEN_BREAK))
            parse_statement(&p, d);
    return parser_clear(&p);
}
