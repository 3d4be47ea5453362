/* Formulas as MathML. The shared printer first decides the parentheses, and writes a flat form in
 * which [x] is a name, "f" a function, F{a}{b} a fraction and R{a} a root. Browsers do not break a
 * formula, so each term outside all braces is an element of its own. */
#include "base/memory.h"
#include "format/document/html.h"
#include "format/document/spelling.h"

#include <ctype.h>
#include <stdlib.h>

/* Lengths as plain text. */
enum { SHORT = 36, WIDEST_IN_FRACTION = 100 };

/* In the flat form, parentheses that hold a fraction. */
#define TALL_OPEN "\x0e"
#define TALL_CLOSE "\x0f"

typedef struct {
    dialect dialect;
    json_t *spellings; /* for each look of a name, the first that had it */
    bool flat;         /* fractions take a slash */
} marker;

/* Of two names that would look alike, as k1 and k_1 do, the later gets a star. */
static void mark_name(text *out, const char *name, const dialect *d)
{
    json_t *spellings = ((const marker *)d)->spellings;
    const int stem = (int)strcspn(name, "'(");
    AUTO(text) look = {0};
    for (int i = 0; i < stem; i++)
        text_add_bytes(&look, name + i, name[i] != '_' || !isdigit((unsigned char)name[i + 1]));
    if (!json_object_get(spellings, text_string(&look)))
        json_object_set_new(spellings, text_string(&look), json_integer(stem));
    const bool later = json_integer_value(json_object_get(spellings, text_string(&look))) != stem;
    text_printf(out, "[%.*s]%s%s", stem, name, later ? "∗" : "", name + stem);
}

static void mark_braced(text *out, const char *before, const math *m, const marker *k)
{
    text_printf(out, "%s{", before);
    math_print(out, m, &k->dialect);
    text_add(out, "}");
}

static bool mark_special(text *out, const math *m, const dialect *d)
{
    const marker *k = (const marker *)d;
    if (m->kind == MATH_QUOTIENT && !k->flat &&
        FLINT_MAX(math_length(m->left), math_length(m->right)) <= WIDEST_IN_FRACTION) {
        mark_braced(out, "F", m->left, k);
        mark_braced(out, "", m->right, k);
    } else if (m->kind == MATH_POWER && m->left->kind == MATH_QUOTIENT) {
        text_add(out, "(");
        math_print(out, m->left, d);
        mark_braced(out, ")^", m->right, k);
    } else if (m->kind != MATH_CALL) {
        return false;
    } else if (!strcmp(m->text, "sqrt") && math_length(m->left) <= WIDEST_IN_FRACTION) {
        mark_braced(out, "R", m->left, k);
    } else if (!strcmp(m->text, "exp") && math_length(m->left) <= SHORT) {
        mark_braced(out, "[e]^", m->left, &(marker){k->dialect, k->spellings, true});
    } else {
        const bool impulse = !strncmp(m->text, "impulse", 7);
        text_printf(out, impulse ? "[delta]%s" : "\"%s\"", m->text + (impulse ? 7 : 0));
        math_print_arguments(out, m, d);
    }
    return true;
}

static void add_letters(text *out, const char *start, size_t length)
{
    AUTO(text) word = {0}, spelt = {0};
    text_add_bytes(&word, start, length);
    const bool digits = strspn(word.data, "0123456789") == length;
    spell_for_picture(&spelt, word.data);
    text_add(out, digits ? "<mn>" : "<mi>");
    quote_for_markup(out, spelt.data);
    text_add(out, digits ? "</mn>" : "</mi>");
}

/* Digits at the end, or whatever follows an underscore, are a subscript. */
static void add_name(text *out, const char *name, size_t length)
{
    const char *underscore = length > 2 ? memchr(name + 1, '_', length - 2) : NULL;
    size_t stem = length;
    while (!underscore && stem > 1 && isdigit((unsigned char)name[stem - 1]))
        stem--;
    if (underscore)
        stem = (size_t)(underscore - name);
    const size_t start = stem + (underscore != NULL);
    text_add(out, stem < length ? "<msub>" : "");
    add_letters(out, name, stem);
    if (stem < length)
        add_letters(out, name + start, length - start);
    text_add(out, stem < length ? "</msub>" : "");
}

static const char *add_number(text *out, const char *at)
{
    const int length = (int)strspn(at, "0123456789.");
    char *rest = (char *)at + length;
    text_printf(out, "<mn>%.*s</mn>", length, at);
    if (*rest == 'e')
        text_printf(out, "<mo>×</mo><msup><mn>10</mn><mn>%ld</mn></msup>",
                    strtol(rest + 1, &rest, 10));
    return rest;
}

static const char *add_row(text *out, const char *at, const char *term_break);

static const char *add_braced(text *out, const char *at)
{
    text_add(out, "<mrow>");
    at = add_row(out, at + 1, "");
    text_add(out, "</mrow>");
    return at + (*at == '}');
}

static const char *add_token(text *out, const char *at)
{
    static const char *const signs[][2] = {
        {" + ", "<mo form=\"infix\">+</mo>"},
        {" - ", "<mo form=\"infix\">−</mo>"},
        {" = ", "<mo form=\"infix\">=</mo>"},
        {" != ", "<mo form=\"infix\">≠</mo>"},
        {" -> ", "<mo form=\"infix\">⟶</mo>"},
        {" < ", "<mo form=\"infix\">&lt;</mo>"},
        {" > ", "<mo form=\"infix\">&gt;</mo>"},
        {"-", "<mo form=\"prefix\">−</mo>"},
        {"(", "<mo stretchy=\"false\">(</mo>"},
        {")", "<mo stretchy=\"false\">)</mo>"},
        {TALL_OPEN, "<mo minsize=\"2em\" maxsize=\"2em\">(</mo>"},
        {TALL_CLOSE, "<mo minsize=\"2em\" maxsize=\"2em\">)</mo>"},
        {"/", "<mi mathvariant=\"normal\">/</mi>"},
        {"'", "<mo lspace=\"0\" rspace=\"0\">′</mo>"},
        {"inf", "<mn>∞</mn>"},
        {" ", "<mspace width=\"0.25em\"/>"}};
    for (slong i = 0; i < COUNT_OF(signs); i++)
        if (!strncmp(at, signs[i][0], strlen(signs[i][0]))) {
            text_add(out, signs[i][1]);
            return at + strlen(signs[i][0]);
        }
    if (*at == '[' || *at == '"') {
        const size_t length = strcspn(at + 1, "]\"");
        if (*at == '[')
            add_name(out, at + 1, length);
        else
            add_letters(out, at + 1, length);
        return at + 1 + length + (at[1 + length] != '\0');
    }
    if ((*at == 'F' || *at == 'R') && at[1] == '{') {
        text_add(out, *at == 'F' ? "<mfrac>" : "<msqrt>");
        const char *rest = add_braced(out, at + 1);
        rest = *at == 'F' ? add_braced(out, rest) : rest;
        text_add(out, *at == 'F' ? "</mfrac>" : "</msqrt>");
        return rest;
    }
    if (isdigit((unsigned char)*at) || *at == '.')
        return add_number(out, at);
    if (*at == '*') {
        const bool before_number =
            isdigit((unsigned char)at[1]) || (at[1] == 'F' && isdigit((unsigned char)at[-1]));
        text_add(out, before_number ? "<mo>⋅</mo>" : "<mspace width=\"0.17em\"/>");
        return at + 1;
    }
    size_t length = 1;
    while ((at[length] & 0xc0) == 0x80)
        length++;
    add_letters(out, at, length);
    return at + length;
}

static const char *add_row(text *out, const char *at, const char *term_break)
{
    AUTO(text) token = {0};
    while (*at && *at != '}') {
        text_add(out, *at == ' ' && at[1] && strchr("+-=", at[1]) ? term_break : "");
        text_truncate(&token, 0);
        at = add_token(&token, at);
        const bool raised = at[0] == '^' && at[1] == '{';
        text_printf(out, raised ? "<msup><mrow>%s</mrow>" : "%s", token.data);
        if (raised) {
            at = add_braced(out, at + 1);
            text_add(out, "</msup>");
        }
    }
    return at;
}

/* A pair may be on two lines, so the browser cannot size it by what it holds. */
static void mark_tall_parentheses(char *flat)
{
    AUTO_FREE char **open = NULL;
    slong depth = 0, tall = 0; /* that many of the open ones hold a fraction */
    for (char *at = flat; *at; at++) {
        if (*at == '(') {
            open = memory_extend(open, (size_t)depth, sizeof *open);
            open[depth++] = at;
        } else if (*at == ')' && depth > 0 && --depth < tall) {
            *open[tall = depth] = *TALL_OPEN;
            *at = *TALL_CLOSE;
        } else if (at[0] == 'F' && at[1] == '{') {
            tall = depth;
        }
    }
}

void mathml_print(text *out, const math *m, bool small, bool breakable, json_t *spellings)
{
    const marker k = {
        {{"*", "^{", "}", "(", ")", NULL, true}, mark_name, NULL, mark_special}, spellings, small};
    AUTO(text) flat = {0};
    math_print(&flat, m, &k.dialect);
    if (flat.length)
        mark_tall_parentheses(flat.data);
    add_row(out, text_string(&flat), breakable ? "</math><wbr><math displaystyle=\"true\">" : "");
}
