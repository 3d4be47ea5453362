#include "syntax/source.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/number.h"

#include <math.h>

enum { BLOCK_SIZE = 256 };

static const char *skip_byte_order_mark(const char *bytes, size_t *length)
{
    const size_t mark = *length >= 3 && !memcmp(bytes, "\xef\xbb\xbf", 3) ? 3 : 0;
    *length -= mark;
    return bytes + mark;
}

static msd_status refuse_byte(const source *src, size_t offset, char byte, msd_error *error)
{
    return FAIL_AT(src, (int)offset, error,
                   "this is not UTF-8 text (byte 0x%02x); save the file as UTF-8",
                   (unsigned char)byte);
}

msd_status source_init(source *src, const char *bytes, size_t length, const char *file,
                       msd_error *error)
{
    *src = (source){0};
    if (length > LIMIT_MODEL_BYTES)
        return FAIL(error, MSD_LIMIT, "'%s' is past the size limit of %d MiB", file,
                    LIMIT_MODEL_BYTES >> 20);
    bytes = skip_byte_order_mark(bytes, &length);
    src->file = string_copy(file);
    src->length = utf8_valid_length(bytes, length);
    src->copied_length = src->capacity = src->length + 1;
    src->text = NEW(char, src->capacity);
    memcpy(src->text, bytes, src->length);
    return src->length < length ? refuse_byte(src, src->length, bytes[src->length], error) : MSD_OK;
}

void source_clear(source *src)
{
    for (slong i = 0; i < src->name_count; i++)
        memory_free(src->names[i]);
    for (slong i = 0; i < src->block_count; i++)
        memory_free(src->blocks[i]);
    FOR_EACH (written_unit, u, src->units, src->unit_count)
        unit_clear(&u->unit);
    FOR_EACH (text_copy, copy, src->copies, src->copy_count)
        memory_free(copy->file);
    FREE_ALL(src->units, src->tables, src->passes, src->copies, src->names, src->blocks,
             src->buckets, src->file, src->text);
}

/* The bucket that holds `name`, or the empty one where it would go. */
static int *bucket_of(const source *src, const char *name)
{
    ulong hash = 14695981039346656037U;
    for (const char *c = name; *c; c++)
        hash = (hash ^ (unsigned char)*c) * 1099511628211U;
    for (hash ^= hash >> 29;; hash++) {
        int *bucket = &src->buckets[hash & (ulong)(src->bucket_count - 1)];
        if (!*bucket || !strcmp(src->names[*bucket - 1], name))
            return bucket;
    }
}

int source_find(const source *src, const char *name)
{
    return src->buckets ? *bucket_of(src, name) - 1 : -1;
}

int source_add_hidden(source *src, const char *name)
{
    *APPEND(src->names, src->name_count) = string_copy(name);
    return (int)src->name_count - 1;
}

int source_intern(source *src, const char *name)
{
    if (2 * src->name_count >= src->bucket_count) {
        memory_free(src->buckets);
        src->bucket_count = FLINT_MAX(4 * src->bucket_count, 16);
        src->buckets = NEW(int, src->bucket_count);
        for (int i = 0; i < src->name_count; i++)
            *bucket_of(src, src->names[i]) = i + 1;
    }
    int *bucket = bucket_of(src, name);
    if (!*bucket)
        *bucket = source_add_hidden(src, name) + 1;
    return *bucket - 1;
}

expr *source_new_expr(source *src, expr_kind kind, int offset)
{
    if (!src->blocks || src->used_in_block == BLOCK_SIZE) {
        *APPEND(src->blocks, src->block_count) = NEW(expr, BLOCK_SIZE);
        src->used_in_block = 0;
    }
    expr *e = &src->blocks[src->block_count - 1][src->used_in_block++];
    e->kind = kind;
    e->offset = offset;
    return e;
}

const expr *expr_find(const expr *e, expr_kind kind)
{
    const expr *found = e->kind == kind ? e : NULL;
    for (const expr *operand = e->first; operand && !found; operand = operand->next)
        found = expr_find(operand, kind);
    return found;
}

const expr *expr_find_name(const expr *e, int name)
{
    const expr *found = e->kind == EXPR_NAME && e->value == name ? e : NULL;
    for (const expr *operand = e->first; operand && !found; operand = operand->next)
        found = expr_find_name(operand, name);
    return found;
}

void expr_become(expr *e, const expr *other)
{
    const expr place = *e;
    *e = *other;
    e->next = place.next;
    e->inverted = place.inverted;
}

static void spend_on_nodes(slong *budget, const expr *e)
{
    --*budget;
    for (const expr *operand = e->first; operand && *budget >= 0; operand = operand->next)
        spend_on_nodes(budget, operand);
}

bool expr_is_larger_than(const expr *e, slong most)
{
    spend_on_nodes(&most, e);
    return most < 0;
}

bool expr_is_whole(int *value, const source *src, const expr *e)
{
    if (e->kind == EXPR_SUM && !e->first->next) {
        const bool whole = expr_is_whole(value, src, e->first);
        *value *= e->first->inverted ? -1 : 1;
        return whole;
    }
    const bool digits = e->kind == EXPR_NUMBER && e->value < 5 &&
                        strspn(src->text + e->offset, "0123456789") == (size_t)e->value;
    const bool whole = digits || e->kind == EXPR_INTEGER;
    *value = whole ? (int)expr_literal(src, e) : 0;
    return whole;
}

double expr_literal(const source *src, const expr *e)
{
    if (e->kind != EXPR_NUMBER)
        return e->kind == EXPR_INTEGER ? (double)e->value : NAN;
    LOCAL(fmpq, exact);
    const bool fits = rational_from_decimal(exact, src->text + e->offset, (size_t)e->value);
    return fits ? rational_to_double(exact) : NAN;
}

expr *source_new_operation(source *src, expr_kind kind, expr *first, expr *second)
{
    expr *e = source_new_expr(src, kind, first->offset);
    e->first = first;
    first->next = second;
    return e;
}

expr *source_new_integer(source *src, int value, int offset)
{
    expr *e = source_new_expr(src, EXPR_INTEGER, offset);
    e->value = value;
    return e;
}

/* Returns where the bytes go. */
static char *add_copy(source *src, text_copy *copy, size_t length)
{
    if (src->copied_length + length >= src->capacity) {
        src->capacity = 2 * (src->copied_length + length);
        src->text = flint_realloc(src->text, src->capacity);
    }
    copy->start = (int)src->copied_length;
    src->copied_length += length + 1;
    src->text[src->copied_length - 1] = '\0';
    *APPEND(src->copies, src->copy_count) = *copy;
    return src->text + copy->start;
}

int source_copy_text(source *src, text_copy copy, int end)
{
    const size_t length = (size_t)(end - copy.origin);
    char *room = add_copy(src, &copy, length);
    memcpy(room, src->text + copy.origin, length);
    return copy.start - copy.origin;
}

msd_status source_include(int *start, source *src, const char *bytes, size_t length,
                          const char *file, int anchor, msd_error *error)
{
    if (src->copied_length + length > LIMIT_MODEL_BYTES) {
        error_set(error, MSD_LIMIT, "with its includes, the model is past the size limit of %d MiB",
                  LIMIT_MODEL_BYTES >> 20);
        source_locate(src, anchor, error);
        return MSD_LIMIT;
    }
    bytes = skip_byte_order_mark(bytes, &length);
    const size_t valid = utf8_valid_length(bytes, length);
    text_copy copy = {0, *start = (int)src->copied_length, anchor, -1, string_copy(file)};
    memcpy(add_copy(src, &copy, valid), bytes, valid);
    return valid < length ? refuse_byte(src, (size_t)*start + valid, bytes[valid], error) : MSD_OK;
}

/* NULL for an offset in the text as written. */
static const text_copy *copy_at(const source *src, int offset)
{
    slong low = 0, high = src->copy_count;
    while (low < high) {
        const slong middle = (low + high) / 2;
        if (src->copies[middle].start <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &src->copies[low - 1] : NULL;
}

const loop_pass *source_use_at(const source *src, int offset)
{
    const text_copy *copy = copy_at(src, offset);
    const loop_pass *use = NULL;
    for (int k = copy && !copy->file ? copy->pass : -1; k >= 0; k = src->passes[k].outer)
        use = src->passes[k].use == NOWHERE ? use : &src->passes[k];
    return use;
}

bool source_is_repeated(const source *src, int offset)
{
    const text_copy *copy = copy_at(src, offset);
    return copy && !copy->file;
}

static int depth_of(const source *src, int offset)
{
    const text_copy *copy = copy_at(src, offset);
    return copy ? 1 + depth_of(src, copy->anchor) : 0;
}

int source_compare(const source *src, int left, int right)
{
    const text_copy *a = copy_at(src, left), *b = copy_at(src, right);
    if (a == b)
        return left - right;
    const int deeper = depth_of(src, left) - depth_of(src, right);
    const int gap = source_compare(src, a && deeper >= 0 ? a->anchor : left,
                                   b && deeper <= 0 ? b->anchor : right);
    return gap ? gap : left - right;
}

int source_line(const source *src, int offset)
{
    msd_error place = {0};
    source_locate(src, offset, &place);
    return place.line;
}

typedef struct {
    const text_copy *included; /* NULL in the model's own text */
    const char *file;
    int offset, line_start, line, column;
} written_place;

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

static written_place find_written(const source *src, int offset)
{
    const text_copy *copy = copy_at(src, offset);
    offset -= copy ? copy->start - copy->origin : 0;
    copy = copy_at(src, offset);
    written_place at = {copy, copy ? copy->file : src->file, offset, copy ? copy->start : 0, 1, 1};
    const char *t = src->text;
    for (int i = at.line_start; i < offset; i++) {
        at.column += !continues_character(t[i]);
        if (t[i] == '\n' || (t[i] == '\r' && t[i + 1] != '\n')) {
            at.line++;
            at.column = 1;
            at.line_start = i + 1;
        }
    }
    return at;
}

/* Those of the loops up to the nearest part, whose pass is returned. */
static int add_indices(text *out, const source *src, int pass)
{
    if (pass < 0 || src->passes[pass].use != NOWHERE)
        return pass;
    const loop_pass *p = &src->passes[pass];
    const int part = add_indices(out, src, p->outer);
    text_printf(out, "%s%s = %d", p->outer != part ? ", " : " (where ", src->names[p->name],
                p->value);
    return part;
}

/* Says how the text came to be reached, from the inside out, as far as there is room. */
static void add_route(msd_error *error, const source *src, int offset)
{
    enum { MOST_STEPS = 4 };
    for (int count = 0; count < MOST_STEPS && copy_at(src, offset); count++) {
        AUTO(text) words = {0};
        const int part = add_indices(&words, src, copy_at(src, offset)->pass);
        const text_copy *included = find_written(src, offset).included;
        text_add(&words, words.length ? ")" : "");
        offset = part >= 0 ? src->passes[part].use : included ? included->anchor : 0;
        const written_place from = find_written(src, offset);
        if (part >= 0)
            text_printf(&words, " (in the part %s, which %s:%d uses as '%s')",
                        src->names[src->passes[part].value], from.file, from.line,
                        src->names[src->passes[part].name]);
        else if (included)
            text_printf(&words, " (included by %s:%d)", from.file, from.line);
        const size_t used = strlen(error->message);
        if (used + words.length < sizeof error->message)
            memcpy(error->message + used, words.data, words.length + 1);
    }
}

void source_locate(const source *src, int offset, msd_error *error)
{
    enum { BEFORE = 60, SHOWN = 76 };
    if (!error || offset == NOWHERE)
        return;
    if (!error->line)
        add_route(error, src, offset);
    const written_place at = find_written(src, offset);
    error_place(error, at.file, at.line);
    error->column = at.column;

    const char *t = src->text;
    int start = at.line_start, length = 0;
    for (int skip = at.column - 1 - BEFORE; skip > 0 || continues_character(t[start]); start++)
        skip -= !continues_character(t[start]);
    for (int shown = 0; t[start + length] && !strchr("\r\n", t[start + length]); length++) {
        char c = t[start + length];
        if (!continues_character(c) && shown++ == SHOWN)
            break;
        error->excerpt[length] = (char)((unsigned char)c < ' ' ? ' ' : c);
    }
    error->excerpt[length] = '\0';
    error->caret = (int)text_width(t + start, (size_t)(at.offset - start));
}

bool expr_is_straight_in_t(const expr *e)
{
    int timed = 0;
    bool straight = e->kind == EXPR_SUM || e->kind == EXPR_PRODUCT;
    for (const expr *operand = e->first; operand && straight; operand = operand->next)
        if (expr_find(operand, EXPR_T)) {
            timed++;
            straight = expr_is_straight_in_t(operand) &&
                       (e->kind == EXPR_SUM || (!operand->inverted && timed == 1));
        }
    return e->kind == EXPR_T || (straight && timed > 0);
}

expr *expr_alias(source *src, const expr *e)
{
    expr *alias = source_new_expr(src, e->kind, e->offset);
    expr_become(alias, e);
    return alias;
}
