/* What a model's text says: its names and statements. It never changes once it is checked. */
#ifndef MODEL_DEFINITION_H
#define MODEL_DEFINITION_H

#include "base/memory.h"
#include "model/elements.h"
#include "syntax/source.h"

typedef enum {
    NAME_UNUSED, /* such as the name of a function */
    NAME_PARAMETER,
    NAME_INPUT,
    NAME_NODE,
    NAME_VAR,
    NAME_OUTPUT,
    NAME_LABEL
} name_kind;

/* One for each of the source's names. */
typedef struct {
    name_kind kind;
    bool declared;
    bool in_coefficient; /* it occurs somewhere other than in a constant term */
    bool listed;         /* an `output` statement names it */
    bool in_drive;       /* a signal from outside the model uses it */
    int offset;
    slong index;      /* among the inputs or the unknowns; for a label, its statement */
    expr *expression; /* of a parameter or a named output; may be NULL */
} symbol;

typedef enum {
    STATEMENT_ELEMENT,
    STATEMENT_FORCE,
    STATEMENT_GRAVITY,
    STATEMENT_EQUATION,
    STATEMENT_INIT,
    STATEMENT_BARE /* becomes an equation when the model is elaborated */
} statement_kind;

/* `value` of an equation is its left side minus its right. An `init` has its name in `from`. */
typedef struct {
    statement_kind kind;
    int offset, order;
    expr *value, *from, *to;
    const element_row *element;
} statement;

typedef struct {
    int *names;
    slong count;
} name_list;

/* What is asked of a model from outside its text. */
typedef struct {
    char **parameters; /* names that drives use */
    slong parameter_count;
    char *loop_input, *loop_output; /* if not NULL, feedback is closed round these */
} additions;

typedef struct {
    owner_count owners;
    source src;
    symbol *symbols;
    slong symbol_count;
    statement *statements;
    slong statement_count;
    name_list inputs, unknowns, outputs, parameters;
    name_list defined; /* names with an expression, each after those that it uses */
    additions added;
    const expr *nonlinear; /* the first part that is, if any */
    const char *nonlinear_reason;
    const expr *bare;    /* a bare transfer function */
    bool characteristic; /* it was written as a characteristic equation */
} definition;

static inline const char *name_of(const definition *d, int name)
{
    return d->src.names[name];
}

const char *name_kind_phrase(name_kind kind);

/* Makes sure that every name of the source has its symbol. */
symbol *definition_symbol(definition *d, int name);

/* Offers every name whose kind has its bit in `kinds`. */
void definition_offer(const definition *d, suggestion *s, unsigned kinds);

/* NULL past the end. */
const char *listed_name(const definition *d, const name_list *list, size_t index);

/* Finds a name in a list of `what`, such as "input". */
msd_status find_listed(size_t *index, const definition *d, const name_list *list, const char *typed,
                       const char *what, msd_error *error);

/* A new name that no look-up finds, and a use of it. */
expr *definition_add_hidden(definition *d, const char *name, name_kind kind, int offset);
expr *definition_use(definition *d, int name, int offset);

/* Appends the equation left = right. It moves the statements. */
void definition_add_equation(definition *d, expr *left, expr *right, int offset);

/* The steps from text to a checked definition, each in the file of its name. Parsing finds the
 * statements; elaborating rewrites shorthand; resolving decides what each name is; and checking
 * classes each expression and holds it to the rules of its place. */
msd_status definition_parse(definition *d, msd_error *error);
msd_status definition_elaborate(definition *d, msd_error *error);
msd_status definition_resolve(definition *d, msd_error *error);
msd_status definition_check(definition *d, msd_error *error);

void definition_release(definition *d);

#endif
