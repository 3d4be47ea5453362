/* A text being parsed, with its names and expression trees. */
#ifndef SYNTAX_SOURCE_H
#define SYNTAX_SOURCE_H

#include "base/error.h"
#include "syntax/functions.h"
#include "syntax/units.h"

typedef enum {
    EXPR_NUMBER,  /* value: the length of its digits */
    EXPR_INTEGER, /* value: itself; from a function's definition */
    EXPR_SLOT,    /* value: a number that whoever evaluates it gives a meaning to */
    EXPR_NAME,    /* value: its index among the source's names */
    EXPR_INDEXED, /* value: the name before the brackets; the operands are its indices */
    EXPR_UNIT,    /* value: its index among the source's units; any operand is its power of pi */
    EXPR_S,
    EXPR_T,
    EXPR_PI,
    EXPR_GROUND,
    EXPR_SUM,
    EXPR_PRODUCT,
    EXPR_POWER,
    EXPR_PRIME, /* value: how many primes */
    EXPR_CALL,  /* value: a row of the table of functions. A table's second operand is its file */
    /* These are gone once a model is elaborated. */
    EXPR_TUPLE,      /* (x, y) */
    EXPR_BODY_POINT, /* B(a, b, c): the operands are the name and the three distances */
    EXPR_COMPONENT   /* value: the axis of its operand, from 0 */
} expr_kind;

typedef enum {
    CLASS_CONSTANT, /* in numbers, parameters and s */
    CLASS_TIMED,    /* a known function of t */
    CLASS_LINEAR,   /* in the signals, with constant coefficients */
    CLASS_NONLINEAR
} expr_class;

/* Sums and products hold a list of operands, so that depth grows only with nesting. */
typedef struct expr {
    struct expr *first, *next;
    int offset, value;
    expr_kind kind;
    bool inverted;  /* subtracted, or a divisor */
    char mark;      /* 's' or 't' for a name written X(s) or x(t) */
    bool is_corner; /* a step at which the expression round it does not jump */
    /* Of a call that was written out: 1 more than its function, and on the sums that hold its
     * arguments, 1 more than their number. */
    unsigned char written_call, argument;
    bool is_distance;  /* a root that is the distance between two points, which must not meet */
    bool is_member;    /* the .y of a[i].y, as the last operand of that */
    bool is_folded;    /* the time within a period, which stands for t inside periodic() */
    bool looks_called; /* a name whose next factor is in parentheses, with no * before them */
    /* These two are set when a model is checked. */
    bool has_delay; /* a constant that holds exp(-T*s) */
    expr_class class;
} expr;

static inline bool expr_has_signal(const expr *e)
{
    return e->class == CLASS_LINEAR || e->class == CLASS_NONLINEAR;
}

typedef struct {
    exact_unit unit;
    int offset, length;
    bool bare;         /* it has no brackets */
    bool may_subtract; /* it is kg-m or the like, which could be a mass less m */
} written_unit;

/* One pass through a loop or a part. `outer` is the pass that it is inside, or -1. */
typedef struct {
    int outer;
    int name, value; /* the counter and its value, or the label and the name of the part */
    int use;         /* the offset at which the part is used; NOWHERE for a loop */
} loop_pass;

/* A statement in a loop or a part is copied to the end of the text for each pass, so that an offset
 * tells which pass it is in. `anchor` is where the outermost loop or use starts. An included file
 * is put there too; it is its own origin, and its anchor is the `include`. */
typedef struct {
    int start, origin, anchor, pass;
    char *file; /* NULL unless it is one */
} text_copy;

/* The file of a table, whose bytes belong to a store that outlasts the source. */
typedef struct {
    const char *path;
    const text *contents;
} table_file;

typedef struct {
    char *file, *text;
    table_file *tables;
    slong table_count;
    bool is_definition; /* of a function, so it may call the internal ones */
    bool has_points;    /* it holds a tuple, a point of a body or a component */
    size_t length;      /* as written */
    size_t copied_length, capacity;
    loop_pass *passes;
    text_copy *copies;
    written_unit *units;
    slong pass_count, copy_count, unit_count;
    char **names;
    slong name_count;
    int *buckets; /* an open hash table of indices, from 1 */
    slong bucket_count;
    expr **blocks;
    slong block_count, used_in_block;
} source;

/* Copies the text, and refuses one that is too long or not UTF-8. Clear it even after a failure. */
msd_status source_init(source *src, const char *bytes, size_t length, const char *file,
                       msd_error *error);
void source_clear(source *src);

/* The index of a name, or -1. */
int source_find(const source *src, const char *name);
int source_intern(source *src, const char *name);

/* Adds a name that no look-up finds, so it cannot clash with the user's. */
int source_add_hidden(source *src, const char *name);

expr *source_new_expr(source *src, expr_kind kind, int offset);

/* The first node of that kind at or below `e`, or NULL. */
const expr *expr_find(const expr *e, expr_kind kind);

/* The first use of that name, or NULL. */
const expr *expr_find_name(const expr *e, int name);
/* What a leading minus is on, or else `e`. */
static inline expr *expr_without_sign(const expr *e)
{
    return e->kind == EXPR_SUM && e->first && !e->first->next ? e->first : (expr *)e;
}
/* Makes `e` the same as `other`, with which it shares operands, and leaves it in its list. */
void expr_become(expr *e, const expr *other);
/* Whether it has more nodes than that, counting shared parts once for each use. */
bool expr_is_larger_than(const expr *e, slong most);

/* Whether it is a whole number up to 9999 as written, perhaps with a minus. */
bool expr_is_whole(int *value, const source *src, const expr *e);

/* The value of a number as written, in doubles; NaN for anything else. */
double expr_literal(const source *src, const expr *e);

/* A new node over one operand or two. `second` may be NULL. */
expr *source_new_operation(source *src, expr_kind kind, expr *first, expr *second);
expr *source_new_integer(source *src, int value, int offset);
/* A new node that shares its operands with `e`, and is in no list. */
expr *expr_alias(source *src, const expr *e);

/* Whether it is t, scaled or shifted by anything with no t in it. */
bool expr_is_straight_in_t(const expr *e);

enum { NOWHERE = -1 };

/* Appends a copy of the text from `copy.origin` to `end`, and returns how far it has moved. */
int source_copy_text(source *src, text_copy copy, int end);
/* Appends a file that is included at `anchor`, and gives the offset at which it starts. */
msd_status source_include(int *start, source *src, const char *bytes, size_t length,
                          const char *file, int anchor, msd_error *error);
/* Whether an offset is in a pass through a loop or a part. */
bool source_is_repeated(const source *src, int offset);

/* The outermost use of a part that an offset is in, or NULL. */
const loop_pass *source_use_at(const source *src, int offset);

/* Orders two offsets as they would stand if the loops were written out. */
int source_compare(const source *src, int left, int right);

int source_line(const source *src, int offset);

/* Adds the file, line, column and excerpt for a byte offset, and the loops, parts and includes that
 * led there, unless the offset is NOWHERE. */
void source_locate(const source *src, int offset, msd_error *error);

#define FAIL_AT(src, offset, error, ...) \
    (error_set(error, MSD_INVALID, __VA_ARGS__), source_locate(src, offset, error), MSD_INVALID)

#endif
