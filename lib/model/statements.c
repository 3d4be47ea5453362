/* Parses statements, and records the names that they declare. */
#include "base/limits.h"
#include "model/definition.h"
#include "syntax/parser.h"

typedef struct {
    const char *word;
    name_kind declares;  /* for a list of names */
    statement_kind kind; /* otherwise */
    const char *first_place, *second_place;
} keyword;

static const keyword KEYWORDS[] = {
    {"param", .declares = NAME_PARAMETER},
    {"input", .declares = NAME_INPUT},
    {"node", .declares = NAME_NODE},
    {"var", .declares = NAME_VAR},
    {"output", .declares = NAME_OUTPUT},
    {"init", .kind = STATEMENT_INIT},
    {"gravity", .kind = STATEMENT_GRAVITY},
    {"mass", .kind = STATEMENT_MASS, "at"},
    {"inertia", .kind = STATEMENT_INERTIA, "at"},
    {"spring", .kind = STATEMENT_SPRING, "from", "to"},
    {"damper", .kind = STATEMENT_DAMPER, "from", "to"},
    {"inerter", .kind = STATEMENT_INERTER, "from", "to"},
    {"force", .kind = STATEMENT_FORCE, "on"},
    {"torque", .kind = STATEMENT_FORCE, "on"},
};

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

static void parse_keyword_statement(parser *p, definition *d, const keyword *k)
{
    int offset = p->now.offset;
    parser_advance(p);
    if (k->declares || k->kind == STATEMENT_INIT) {
        do {
            if (k->declares) {
                parse_declaration(p, d, k->declares);
            } else {
                statement *s = add_statement(d, STATEMENT_INIT, p->now.offset);
                s->value = parse_assignment(p, &s->from, &s->order);
            }
        } while (parser_accept(p, ','));
        if (!ends_statement(p->now))
            parser_expected(p, "a comma or the end of the statement");
        return;
    }
    statement *s = add_statement(d, k->kind, offset);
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

static const keyword *find_keyword(const parser *p)
{
    for (slong i = 0; i < COUNT_OF(KEYWORDS); i++)
        if (token_is_keyword(p->src, p->now, KEYWORDS[i].word))
            return starts_keyword_statement(p, &KEYWORDS[i]) ? &KEYWORDS[i] : NULL;
    return NULL;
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
    for (slong i = 0; i < COUNT_OF(KEYWORDS); i++) {
        suggestion_offer(&near, KEYWORDS[i].word);
        if (!near.best && !strncmp(near.word, KEYWORDS[i].word, 4))
            near.best = KEYWORDS[i].word;
    }
    if (near.best || has_place)
        parser_fail(p, MSD_INVALID, p->now.offset, "'%s' is not a keyword%s", near.word,
                    near.best ? suggestion_phrase(&near)
                              : "; the elements are mass, inertia, spring, damper, inerter, force "
                                "and torque");
}

static void parse_equation(parser *p, definition *d)
{
    refuse_unknown_keyword(p);
    statement *s = add_statement(d, STATEMENT_BARE, p->now.offset);
    s->value = parse_expression(p);
    if (!parser_accept(p, '='))
        return;
    expr *left = s->value;
    left->next = parse_expression(p);
    left->next->inverted = true;
    s->kind = STATEMENT_EQUATION;
    s->value = source_new_expr(p->src, EXPR_SUM, s->offset);
    s->value->first = left;
}

static void parse_statement(parser *p, definition *d)
{
    const expr *label = NULL;
    if (p->now.kind == TOKEN_NAME && token_after(p->src, p->now).kind == ':') {
        label = parse_name(p, "a label");
        declare(p, d, label, NAME_LABEL)->index = d->statement_count;
        parser_advance(p);
    }
    const keyword *k = find_keyword(p);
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
