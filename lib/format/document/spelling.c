#include "format/document/spelling.h"

#include "base/memory.h"

#include <utf8proc.h>

/* From U+03B1. A capital with no command of its own looks like a Latin letter. */
static const char *const GREEK[] = {
    "alpha", "beta",   "gamma",   "delta", "epsilon", "zeta",    "eta",  "theta", "iota",
    "kappa", "lambda", "mu",      "nu",    "xi",      "omicron", "pi",   "rho",   "varsigma",
    "sigma", "tau",    "upsilon", "phi",   "chi",     "psi",     "omega"};
static const char LATEX_CAPITALS[] = " gamma delta theta lambda xi pi sigma upsilon phi psi omega ";

static bool is_listed(const char *list, const char *word)
{
    AUTO(text) key = {0};
    text_printf(&key, " %s ", word);
    return strstr(list, key.data);
}

static bool is_plain(int code)
{
    return (code >= '0' && code <= '9') ||
           ((code | 0x20) >= 'a' && (code | 0x20) <= 'z' && code < 0x80);
}

static int next_code(const char **at)
{
    enum { REPLACEMENT = 0xfffd };
    utf8proc_int32_t code;
    const slong length = utf8proc_iterate((const utf8proc_uint8_t *)*at, -1, &code);
    *at += FLINT_MAX(length, 1);
    return length < 1 ? REPLACEMENT : code >= 0x2080 && code <= 0x2089 ? '0' + code - 0x2080 : code;
}

/* Text for a letter or a sign that TeX's own fonts can build; false for any other. */
static bool add_latex_text(text *out, int code)
{
    static const struct {
        int code;
        const char *latex;
    } signs[] = {{0xa0, "~"},         {0xb0, "$^\\circ$"},    {0xb1, "$\\pm$"},
                 {0xb2, "$^2$"},      {0xb3, "$^3$"},         {0xb5, "$\\mu$"},
                 {0xb7, "$\\cdot$"},  {0xd7, "$\\times$"},    {0xc6, "\\AE"},
                 {0xd8, "\\O"},       {0xdf, "\\ss"},         {0xe6, "\\ae"},
                 {0xf8, "\\o"},       {0x131, "\\i"},         {0x141, "\\L"},
                 {0x142, "\\l"},      {0x152, "\\OE"},        {0x153, "\\oe"},
                 {0x2013, "--"},      {0x2014, "---"},        {0x2018, "`"},
                 {0x2019, "'"},       {0x201c, "``"},         {0x201d, "''"},
                 {0x2026, "\\ldots"}, {0x2032, "$'$"},        {0x2192, "$\\to$"},
                 {0x2212, "$-$"},     {0x2248, "$\\approx$"}, {0x2264, "$\\le$"},
                 {0x2265, "$\\ge$"}},
      accents[] = {{0x300, "`"}, {0x301, "'"}, {0x302, "^"},  {0x303, "~"}, {0x304, "="},
                   {0x306, "u"}, {0x307, "."}, {0x308, "\""}, {0x30a, "r"}, {0x30b, "H"},
                   {0x30c, "v"}, {0x323, "d"}, {0x326, "c"},  {0x327, "c"}, {0x328, "c"}};
    for (int k = 0; k < COUNT_OF(signs); k++)
        if (signs[k].code == code) {
            text_printf(out, "{%s}", signs[k].latex);
            return true;
        }
    utf8proc_int32_t parts[4];
    if (utf8proc_decompose_char(code, parts, COUNT_OF(parts), UTF8PROC_DECOMPOSE, NULL) != 2 ||
        !is_plain(*parts))
        return false;
    for (int k = 0; k < COUNT_OF(accents); k++)
        if (accents[k].code == parts[1]) {
            text_printf(out, "{\\%s{%s%c}}", accents[k].latex,
                        *parts == 'i' && parts[1] < 0x320 ? "\\" : "", *parts);
            return true;
        }
    return false;
}

/* NULL unless it is a Greek letter. */
static const char *greek_name(int code, bool *capital)
{
    *capital = code < 0x3b1;
    int index = code - (*capital ? 0x391 : 0x3b1);
    return index >= 0 && index < COUNT_OF(GREEK) ? GREEK[index] : NULL;
}

/* In mathematics. What has no letter in TeX's own fonts is shown by its number. */
static void add_latex_letter(text *out, int code)
{
    bool capital;
    const char *greek = greek_name(code, &capital);
    if (is_plain(code) || code == '_' || code == '.')
        text_printf(out, "%s%c", code == '_' ? "\\" : "", code);
    else if (code == 0x2202)
        text_add(out, "{\\partial}");
    else if (greek && (capital ? is_listed(LATEX_CAPITALS, greek) : strcmp(greek, "omicron") != 0))
        text_printf(out, "{\\%c%s}", *greek - (capital ? 0x20 : 0), greek + 1);
    else if (greek && capital)
        text_printf(out, "\\mathrm{%c}", "AB..EZH.IK.MN.O.P..T..X.."[code - 0x391]);
    else {
        text_add(out, "\\textit{");
        if (!add_latex_text(out, code))
            text_printf(out, "\\textup{[%04X]}", (unsigned)code);
        text_add(out, "}");
    }
}

static void add_latex_word(text *out, const char *at, const char *end)
{
    for (slong i = 0; i < COUNT_OF(GREEK); i++)
        if ((size_t)(end - at) == strlen(GREEK[i]) && (*at | 0x20) == *GREEK[i] &&
            !strncmp(at + 1, GREEK[i] + 1, (size_t)(end - at - 1)) &&
            strcmp(GREEK[i], "omicron") != 0 &&
            (*at == *GREEK[i] || (strcmp(GREEK[i], "varsigma") != 0 && end - at > 2))) {
            add_latex_letter(out, (*at == *GREEK[i] ? 0x3b1 : 0x391) + (int)i);
            return;
        }
    /* A change, as in ΔX. */
    if (end - at > 2 && (!strncmp(at, "Δ", 2) || !strncmp(at, "δ", 2) || !strncmp(at, "∂", 3))) {
        add_latex_letter(out, next_code(&at));
        add_latex_word(out, at, end);
        return;
    }
    const char *second = at;
    next_code(&second);
    bool upright = second < end && strspn(at, "0123456789") < (size_t)(end - at);
    text_add(out, upright ? "\\mathit{" : "");
    while (at < end)
        add_latex_letter(out, next_code(&at));
    text_add(out, upright ? "}" : "");
}

/* Digits at the end, or whatever follows an underscore, are a subscript. */
void spell_for_latex(text *out, const char *name)
{
    const char *dot = strchr(name, '.');
    if (dot && dot < name + strcspn(name, "'(")) {
        add_latex_word(out, name, dot + 1);
        spell_for_latex(out, dot + 1);
        return;
    }
    const char *end = name + strcspn(name, "'("), *split = end;
    while (split > name + 1 && split[-1] >= '0' && split[-1] <= '9')
        split--;
    const char *underscore = strchr(name + 1, '_'), *subscript = split;
    if (underscore && underscore + 1 < end) {
        split = underscore;
        subscript = underscore + 1;
    }
    add_latex_word(out, name, split);
    if (subscript < end) {
        text_add(out, "_{");
        add_latex_word(out, subscript, end);
        text_add(out, "}");
    }
    text_add(out, end);
}

void quote_for_latex(text *out, const char *words)
{
    enum { LONGEST_WORD = 24 };
    for (int run = 1; *words; run++) {
        const int code = next_code(&words);
        run = code == ' ' ? 0 : run;
        text_add(out, run && run % LONGEST_WORD == 0 ? "\\allowbreak{}" : "");
        if (code > '~') {
            if (add_latex_text(out, code))
                continue;
            text_add(out, "$");
            add_latex_letter(out, code);
            text_add(out, "$");
        } else if (code <= ' ') {
            text_add(out, " ");
        } else if (strchr("#$%&_", code)) {
            text_printf(out, "\\%c", code);
        } else if (strchr("\\{}^~<>|\"`[*", code)) {
            text_printf(out, "\\texttt{\\char%d}", code);
        } else {
            text_printf(out, "%c", code);
        }
    }
}

void quote_for_markup(text *out, const char *words)
{
    while (*words) {
        utf8proc_int32_t code;
        const slong length = utf8proc_iterate((const utf8proc_uint8_t *)words, -1, &code);
        if (length < 1 || code < ' ' || code == 0xfffe || code == 0xffff)
            text_add(out, " ");
        else if (code < 0x80 && strchr("<>&\"", code))
            text_printf(out, "&#%d;", code);
        else
            text_add_bytes(out, words, (size_t)length);
        words += FLINT_MAX(length, 1);
    }
}

static void add_code(text *out, int code)
{
    utf8proc_uint8_t bytes[4];
    text_add_bytes(out, (const char *)bytes, (size_t)utf8proc_encode_char(code, bytes));
}

/* Returns what follows the name. */
static const char *add_pictured_name(text *out, const char *name)
{
    size_t length = 0;
    while (is_plain(name[length] & 0xff))
        length++;
    size_t stem = length;
    while (name[stem - 1] >= '0' && name[stem - 1] <= '9')
        stem--;
    slong letter = 0;
    while (letter < COUNT_OF(GREEK) &&
           (strlen(GREEK[letter]) != stem || strncmp(name, GREEK[letter], stem) != 0))
        letter++;
    /* Beside ms, the unsprung mass mu is an m with a suffix. */
    if (letter < COUNT_OF(GREEK) && strcmp(GREEK[letter], "mu") != 0)
        add_code(out, 0x3b1 + (int)letter);
    else
        text_add_bytes(out, name, stem);
    for (; stem < length; stem++)
        add_code(out, 0x2080 + name[stem] - '0');
    if (name[length] == '_' && is_plain(name[length + 1] & 0xff)) {
        text_printf(out, "%c", SUBSCRIPT_START);
        for (length++; is_plain(name[length] & 0xff) || name[length] == '_'; length++)
            text_add_bytes(out, name + length, 1);
        text_printf(out, "%c", SUBSCRIPT_END);
    }
    return name + length;
}

void spell_for_picture(text *out, const char *typed)
{
    const size_t start = out->length;
    for (bool spaced = false; *typed;) {
        const size_t blank = strspn(typed, " \t\r\n*"), digits = strspn(typed, "0123456789.");
        const bool product = memchr(typed, '*', blank) != NULL;
        if (blank) {
            typed += blank;
            spaced = !(product && *typed >= '0' && *typed <= '9');
            text_add(out, spaced ? "" : "·");
            continue;
        }
        text_add(out, spaced && out->length > start ? " " : "");
        spaced = false;
        if (digits) {
            const size_t length = digits + (typed[digits] == 'e' || typed[digits] == 'E');
            text_add_bytes(out, typed, length);
            typed += length;
        } else if (*typed == '@') {
            const size_t length = strcspn(typed, " ,)");
            text_add_bytes(out, typed, length);
            typed += length;
        } else if (is_plain(*typed & 0xff)) {
            typed = add_pictured_name(out, typed);
        } else if (*typed == '^' && (typed[1] == '2' || typed[1] == '3') &&
                   !strspn(typed + 2, "0123456789.")) {
            text_add(out, typed[1] == '2' ? "²" : "³");
            typed += 2;
        } else if (*typed == '-') {
            text_add(out, "−");
            typed++;
        } else {
            text_add_bytes(out, typed++, 1);
        }
    }
}

void spell_as_identifier(text *out, const char *name)
{
    while (*name) {
        bool capital;
        int code = next_code(&name);
        const char *greek = greek_name(code, &capital);
        if (is_plain(code) || code == '_')
            text_printf(out, "%c", code);
        else if (greek)
            text_printf(out, "%c%s", *greek - (capital ? 0x20 : 0), greek + 1);
        else if (code == '\'' || code == '(' || code == '.')
            text_add(out, code == '\'' ? "_dot" : "_");
        else if (code != ')')
            text_printf(out, "u%04X", (unsigned)code);
    }
}

void spell_for_program(text *out, const char *name)
{
    static const char reserved[] =
        " False None True and as assert async await break case catch class classdef continue "
        "control"
        " def del do elif else elseif end end_try_catch end_unwind_protect endarguments endclassdef"
        " endenumeration endevents endfor endfunction endif endmethods endparfor endproperties "
        "endspmd"
        " e eps i j I J Inf inf NaN nan NA realmax realmin true false endswitch endwhile except "
        "exist error finally float for from function global globals if"
        " import in is lambda math nonlocal not or otherwise parfor pass persistent pkg print raise"
        " return spmd sqrt ss switch tf try until unwind_protect unwind_protect_cleanup while with "
        "yield zeros ";
    const size_t start = out->length;
    text_add(out, *name == '_' ? "p" : "");
    spell_as_identifier(out, name);
    if (is_listed(reserved, out->data + start))
        text_add(out, "_");
}
