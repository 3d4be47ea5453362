/* What a model's text says: its names and statements. It never changes once it is checked. */
#ifndef MODEL_DEFINITION_H
#define MODEL_DEFINITION_H

#include "base/memory.h"
#include "base/suggestion.h"
#include "model/elements.h"
#include "model/matrix.h"
#include "syntax/source.h"

typedef enum {
    NAME_UNUSED, /* such as the name of a function */
    NAME_PARAMETER,
    NAME_INPUT,
    NAME_NODE,
    NAME_VAR,
    NAME_OUTPUT,
    NAME_LABEL,
    NAME_POINT,
    NAME_BODY,
    NAME_USE /* the label of a part's use, or of an element with a value along each axis */
} name_kind;

/* What a value counts, which its dimension does not tell: see cycles.h. */
typedef struct {
    int cycles;    /* powers of Hz that no pi has turned into radians */
    int pis;       /* powers of pi that have turned nothing yet */
    int angles;    /* powers of rpm, rev or deg, which hold their own pi */
    int radians;   /* powers of any unit of angle */
    bool has_unit; /* in it, or in a parameter that it uses */
    bool has_root; /* or pi, as a frequency in rad/s so often has */
} cycle_count;

/* One for each of the source's names. */
typedef struct {
    name_kind kind;
    bool declared;
    bool in_coefficient; /* it occurs somewhere other than in a constant term */
    bool used;           /* in an expression */
    bool listed;         /* an `output` statement names it */
    bool is_forcing;     /* a var that is given as a function of t, and so is no result */
    bool in_drive;       /* a signal from outside the model uses it */
    bool shapes_model;   /* a loop or an index uses it, so it is always a number */
    bool unit_checked;   /* its dimension is held against something */
    bool has_dimension;
    dimension dimension;
    cycle_count counts;         /* of a parameter, as it stands */
    cycle_count defined_counts; /* the same before any value was set */
    int offset;
    int rank;         /* among the coordinates of a matrix, which share one offset */
    slong index;      /* among the inputs or the unknowns; for a label, its statement */
    expr *expression; /* of a parameter or a named output; may be NULL */
} symbol;

typedef enum {
    STATEMENT_ELEMENT,
    STATEMENT_FORCE,
    STATEMENT_GRAVITY,
    STATEMENT_EQUATION,
    STATEMENT_INIT,
    STATEMENT_LINK,
    STATEMENT_RAYLEIGH, /* damping of `value` times the elements of that `order` */
    STATEMENT_MODAL,    /* with several ratios, `value` is 1 and `clause` lists them */
    STATEMENT_STRUCTURAL,
    STATEMENT_ENERGY, /* V, Rayleigh's function or T, for an `order` of 0, 1 or 2 */
    /* These are gone once the model is elaborated. */
    STATEMENT_BARE,
    STATEMENT_MATRIX,      /* named `from`, with `size` rows and `order` columns */
    STATEMENT_DECLARATION, /* of the name `from`, with any `value` */
    STATEMENT_POINT,       /* named `from` */
    STATEMENT_BODY,        /* named `from`, with the mass `value` and the inertias `clause` */
    STATEMENT_USE,         /* of the part `order`, with the arguments `value` */
    STATEMENT_PART, /* named `from`, with the arguments `value`, of the next `order` statements */
    STATEMENT_LOOP  /* of `value` over `from` to `to`, for the next `order` statements */
} statement_kind;

/* What may follow the ends of an element, besides a contact's own clauses. */
typedef enum { EXTRA_LENGTH, EXTRA_LOSS, EXTRA_YIELD, EXTRA_HARDENING, EXTRAS } extra_kind;

/* How a statement came from one about points. */
typedef enum {
    AS_WRITTEN,
    ALONG_X, /* these three are one component of it */
    ALONG_Y,
    ALONG_Z,
    ALONG_LINE, /* `from` is the distance between its ends, and `to` the free length */
    OF_TENSOR   /* it is the matrix of a body's inertias */
} geometry_kind;

/* `value` of an equation is its left side minus its right. An `init` has its name in `from`,
 * and a matrix the sum of its coordinates. */
typedef struct {
    statement_kind kind;
    int offset, order;
    expr *value, *from, *to;
    expr *gap,
        *clause; /* of a contact; either may be NULL. A written matrix's clause lists its entries */
    expr *along; /* the sum of the names that gravity pulls along; empty for all. May be NULL */
    expr *extras[EXTRAS];
    geometry_kind geometry;
    const element_row *element;
    int size;                  /* the rows of a matrix; otherwise 0 */
    const file_matrix *matrix; /* NULL if it is written out */
    expr *label;
    name_kind declares;
    bool in_part;
    int end; /* the offset after it */
} statement;

/* Whether its value may hold signals, primes, s and t. */
static inline bool statement_takes_motion(const statement *s)
{
    return s->kind == STATEMENT_FORCE || s->kind == STATEMENT_EQUATION ||
           s->kind == STATEMENT_ENERGY;
}

static inline bool statement_is_component(const statement *s)
{
    return s->geometry >= ALONG_X && s->geometry <= ALONG_Z;
}

/* The places of its expressions, each of which may be NULL. The positions are last. */
enum { VALUE_PARTS = 3 + EXTRAS, STATEMENT_PARTS = VALUE_PARTS + 2 };
#define PARTS_OF(s)                                                                          \
    {                                                                                        \
        &(s)->value, &(s)->gap, &(s)->clause, (s)->extras, (s)->extras + 1, (s)->extras + 2, \
            (s)->extras + 3, &(s)->from, &(s)->to                                            \
    }

typedef struct {
    int *names;
    slong count;
} name_list;

/* What is asked of a model from outside its text. */
typedef struct {
    char **parameters; /* names that drives use */
    slong parameter_count;
    char **integrated; /* inputs that are given by a derivative, each with its primes */
    slong integrated_count;
    char *broken_at;                /* if not NULL, the loop is opened at this var */
    char *rate_of;                  /* if not NULL, its derivative is one more output */
    char *loop_input, *loop_output; /* if not NULL, feedback is closed round these */
    bool names_gravity;             /* a number for gravity becomes the parameter g */
    bool shows_unknowns;            /* every node and var is an output */
} additions;

/* A value that replaces one in the text: a parameter's, or with `order` >= 0 an initial one. */
typedef struct {
    int name, order;
    fmpq_t value;
    bool rounded;   /* to KEPT_DIGITS */
    char *spelling; /* of a rounded value, if it was typed */
    bool has_unit, has_dimension;
    dimension dimension;
    cycle_count counts;
    int offset, end; /* in a list of assignments */
} override;

enum { OVERRIDE_PARAMETER = -1 };

/* Overrides, and the source that their names belong to. */
typedef struct {
    const source *src;
    const override *items;
    slong count;
} settings;

/* The last for a parameter, or NULL. */
const override *settings_find(const settings *set, const char *name);

typedef struct {
    owner_count owners;
    source src;
    matrix_store *matrices;
    bool has_units;
    bool has_geometry;        /* points, bodies or energies */
    bool hyphens_subtract;    /* see define.c */
    name_list doubtful_units; /* of the source: each may be a product, and nothing checks it */
    symbol *symbols;
    slong symbol_count;
    statement *statements;
    slong statement_count;
    name_list inputs, unknowns, outputs, parameters;
    name_list defined; /* names with an expression, each after those that it uses */
    additions added;
    const expr *bare;    /* a bare transfer function */
    bool characteristic; /* it was written as a characteristic equation */
    bool polynomial;     /* the bare expression is one, whose roots stand for poles */
    bool transform;      /* it was written as Y(s) or X(s) */
} definition;

static inline const char *name_of(const definition *d, int name)
{
    return d->src.names[name];
}

const char *name_kind_phrase(name_kind kind);

/* Labelled matrices on the same coordinates share the union of their labels, which is a new array.
 */
bool statements_share_labels(const statement *s, const statement *other);
slong *definition_shared_labels(slong *count, const definition *d, const statement *s);

/* A new array with the unknown that each row of a statement's matrix acts on. */
slong *definition_matrix_unknowns(const definition *d, const statement *s);

/* Makes sure that every name of the source has its symbol. */
symbol *definition_symbol(definition *d, int name);

/* Offers every name whose kind has its bit in `kinds`. */
void definition_offer(const definition *d, suggestion *s, unsigned kinds);

/* NULL past the end. */
const char *listed_name(const definition *d, const name_list *list, size_t index);

/* Finds a name in a list of `what`, such as "input". */
msd_status find_listed(size_t *index, const definition *d, const name_list *list, const char *typed,
                       const char *what, msd_error *error);

/* An input, or with primes that derivative of one, whose `order` is 0 once it is an input itself.
 */
msd_status find_primed_input(size_t *index, int *order, const definition *d, const char *typed,
                             msd_error *error);

/* A new name that no look-up finds, and a use of it. */
expr *definition_add_hidden(definition *d, const char *name, name_kind kind, int offset);
expr *definition_use(definition *d, int name, int offset);
/* The index of the name NAME.MEMBER. */
int definition_member(definition *d, int name, const char *member);

/* Appends the equation left = right. It moves the statements. */
void definition_add_equation(definition *d, expr *left, expr *right, int offset);

/* The steps from text to a checked definition, each in the file of its name. Parsing finds the
 * statements; unrolling runs the loops and declares names; elaborating rewrites shorthand;
 * resolving decides what each name is; checking classes each expression and holds it to the rules
 * of its place; slips are names that read as something else; and the last step follows units
 * through the model. */
msd_status definition_parse(definition *d, msd_error *error);
msd_status definition_unroll(definition *d, const settings *set, msd_error *error);
msd_status definition_elaborate(definition *d, const settings *set, msd_error *error);
msd_status definition_resolve(definition *d, msd_error *error);
msd_status definition_check(definition *d, msd_error *error);
msd_status definition_slips(definition *d, const settings *set, msd_error *error);
msd_status definition_dimensions(definition *d, const settings *set, msd_error *error);

/* All of them. It takes over `added`, and shares `matrices`. */
msd_status definition_new(definition **made, const char *bytes, size_t length, const char *name,
                          additions added, const settings *set, matrix_store *matrices,
                          msd_error *error);

/* points.c: statements about points become one for each axis, or one along a line. Once names are
 * resolved, each of the last kind gets its free length. */
msd_status definition_expand_points(definition *d, msd_error *error);
void definition_add_free_lengths(definition *d);
/* bodies.c: declares a body's nodes, and appends its mass and inertia. */
msd_status definition_add_body(definition *d, const statement *body, msd_error *error);

/* The other parts of elaborating. state_matrices.c: A, B, C and D become equations. notation.c:
 * dx/dt, ẋ and e^t. named_formulas.c: forcings and blocks take the place of their names. */
msd_status definition_expand_state_matrices(definition *d, msd_error *error);
msd_status definition_read_notation(definition *d, const settings *set, msd_error *error);
msd_status definition_substitute_formulas(bool *any, definition *d, msd_error *error);
/* A new array, by name: whether a declaration, a prime or a mass makes it a signal. */
bool *definition_find_signals(definition *d);
/* Adds a declared name that look-ups find, and gives a use of it. */
msd_status definition_add_name(expr **use, definition *d, const char *name, name_kind kind,
                               int offset, msd_error *error);
/* A new array of the whole expressions, with NULL after the last. */
expr **definition_expressions(const definition *d);
/* Calls `visit` on each of those. */
void definition_visit(definition *d, void (*visit)(definition *, expr *));

/* conjugates.c: multiplies out factors that are conjugate in an undeclared i or j. */
msd_status definition_join_conjugates(definition *d, const settings *set, msd_error *error);

/* slips.c: refuses a new name in a drive that looks like a function or a lost product. */
msd_status signal_refuse_slips(const definition *d, const source *src, const expr *e,
                               msd_error *error);

/* rewire.c: the part of resolving that closes or opens a loop, and adds a rate. */
msd_status definition_rewire(definition *d, msd_error *error);

/* Fails if the name is declared already. */
msd_status definition_declare(definition *d, const expr *name, name_kind kind, msd_error *error);

/* For a parameter that a loop or an index uses, where it would have to be a symbol. */
msd_status definition_fail_shape(const definition *d, int name, msd_error *error);

/* The SI unit of a name; "" if that is not known. */
unit_name definition_unit(const definition *d, int name);

void definition_release(definition *d);

#endif
