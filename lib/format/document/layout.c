#include "format/document/layout.h"

#include "base/memory.h"

#include <ctype.h>
#include <math.h>
#include <stdint.h>

static slong width_of(const char *string)
{
    return text_width(string, strlen(string));
}

/* How many bytes fill `room` columns, or all of them. */
static size_t bytes_within(const char *rest, slong room)
{
    size_t length = strnlen(rest, (size_t)FLINT_MAX(room, 0)), counted = 0;
    /* Millions of terms may pass through here, so ASCII is passed over a word at a time. */
    for (uint64_t word; counted + sizeof word <= length; counted += sizeof word) {
        memcpy(&word, rest + counted, sizeof word);
        if (word & 0x8080808080808080)
            break;
    }
    for (size_t extra = 1; extra > 0; length += strnlen(rest + length, extra)) {
        for (extra = 0; counted < length; counted++)
            extra += (rest[counted] & 0xc0) == 0x80;
    }
    return length;
}

/* The length of a start of `rest` that fits and ends at a break. In a formula, that is before the
 * last of the least deeply nested signs beyond the first quarter of the line, a relation if it can,
 * or after a parenthesis that is much less deep. Failing that, a space will do, and failing that
 * the line runs over, or a number is cut. */
static size_t fitting_length(const char *rest, slong room, bool at_signs)
{
    const size_t most = bytes_within(rest, room);
    if (!rest[most])
        return most;
    const bool nested = memchr(rest, '(', most) || memchr(rest, ')', most);
    size_t best = 0, space = 0;
    int depth = 0, best_rank = 0;
    for (size_t i = most; i > 1 && !(best && (!nested || i < PAGE_WIDTH / 4)); i--) {
        depth += (rest[i] == ')') - (rest[i] == '(');
        if (rest[i] != ' ')
            continue;
        space = space ? space : i;
        const char *next = rest + i + 1;
        const bool sum = (*next == '+' || *next == '-') && next[1] == ' ';
        const bool relation =
            (*next == '=' && next[1] == ' ') || (*next == '-' && !strncmp(next, "-> ", 3));
        const int rank = 2 * depth + (relation ? 0 : sum ? 1 : 4);
        if (at_signs && (relation || sum || rest[i - 1] == ')') && (!best || rank < best_rank)) {
            best = i;
            best_rank = rank;
        }
    }
    return best ? best : space ? space : most + 1 + strcspn(rest + most + 1, " ");
}

/* Where to cut a number that runs over its line, with room for a backslash; or 0. */
static size_t number_cut(const char *line, size_t length, slong room)
{
    if (room < 2 || length <= (size_t)room || text_width(line, FLINT_MIN(length, 400)) <= room)
        return 0;
    size_t cut = (size_t)room - 1;
    while (cut > 0 && !(isdigit((unsigned char)line[cut - 1]) && isdigit((unsigned char)line[cut])))
        cut--;
    return cut;
}

/* Only a formula for people may have a number cut. Prose may be pasted, and source is read by TeX.
 */
typedef enum { AS_PROSE, AS_FORMULA, AS_SOURCE } wrapping;

static void add_wrapped(text *out, const char *rest, slong column, slong indent, wrapping how)
{
    for (;;) {
        size_t length = fitting_length(rest, PAGE_WIDTH - column, how != AS_PROSE);
        const size_t cut = how == AS_FORMULA ? number_cut(rest, length, PAGE_WIDTH - column) : 0;
        text_add_bytes(out, rest, cut ? cut : length);
        text_add(out, cut ? "\\\n" : "\n");
        if (!cut && !rest[length])
            return;
        rest += cut ? cut : length + 1;
        text_repeat(out, ' ', column = indent);
    }
}

void layout_formula(text *out, const char *lead, const char *formula)
{
    text_add(out, lead);
    add_wrapped(out, formula, width_of(lead), FLINT_MIN(FLINT_MAX(width_of(lead), 4), 24),
                AS_FORMULA);
}

void layout_source(text *out, const char *source)
{
    add_wrapped(out, source, 0, 4, AS_SOURCE);
}

void layout_prose(text *out, const char *lead, const char *prose)
{
    const size_t start = out->length;
    text_add(out, lead);
    add_wrapped(out, prose, width_of(lead), width_of(lead), AS_PROSE);
    for (char *hard = out->data + start; (hard = strchr(hard, HARD_SPACE));)
        *hard = ' ';
}

void layout_fraction(text *out, const char *lead, const char *above, const char *below)
{
    /* Room for millions of terms at once, so that they are not moved as the text grows. */
    text_reserve(out, (strlen(above) + strlen(below)) / 8 * 10);
    const slong top = text_width(above, strnlen(above, 400)),
                bottom = text_width(below, strnlen(below, 400));
    slong indent = width_of(lead), bar = FLINT_MAX(top, bottom);
    /* A wide fraction goes below its lead, where there is more room. */
    if (indent + bar > PAGE_WIDTH) {
        text_add_bytes(out, lead, strlen(lead) - 1);
        text_add(out, "\n");
        lead = "    ";
        indent = 4;
        bar = FLINT_MIN(bar, PAGE_WIDTH - indent);
    }
    for (int part = 0; part < 2; part++) {
        slong column = indent + FLINT_MAX(bar - (part ? bottom : top), 0) / 2;
        text_repeat(out, ' ', column);
        add_wrapped(out, part ? below : above, column, indent, AS_FORMULA);
        if (part == 0) {
            text_add(out, lead);
            text_repeat(out, '-', bar);
            text_add(out, "\n");
        }
    }
}

void layout_number(text *out, double value, int width)
{
    if (isfinite(value))
        text_printf(out, " %*.6g", width - 1, value + 0.0);
    else
        text_printf(out, " %*s", width - 1, isnan(value) ? "-" : value > 0 ? "inf" : "-inf");
}

void layout_cell(text *out, const char *string, slong width)
{
    text_add(out, string);
    text_repeat(out, ' ', FLINT_MAX(width - width_of(string), 1));
}
