/* The words in pictures. Each call gives a new string, as spell_for_picture writes it. */
#ifndef FORMAT_SCHEMATIC_LABELS_H
#define FORMAT_SCHEMATIC_LABELS_H

#include "algebra/formula.h"
#include "model/scalar.h"

/* It is cut short if it is long. */
char *label_from(const char *typed, size_t length);
char *label_of_text(text *t); /* and clears it */
char *label_of_formula(const math *m);
char *label_of_expression(const definition *d, const expr *e);

typedef struct {
    const definition *d;
    evaluator *values; /* NULL unless numbers are wanted */
    bool *turns;       /* by name: whether it is an angle */
} labeller;

void labeller_init(labeller *l, const definition *d, evaluator *values);
void labeller_clear(labeller *l);

/* Whether every signal in a position is an angle. */
bool position_turns(const labeller *l, const expr *e);

/* The value of an element or a force, with its label, its gap and the like. */
char *label_of_element(const labeller *l, const statement *s);
/* Whether an element's force is written for its ends the other way round, as k x is for a spring
 * from the ground. */
static inline bool law_is_reversed(const statement *s)
{
    return s->element && s->to && s->from->kind == EXPR_GROUND &&
           s->element->contact != CONTACT_STOP && s->element->contact != CONTACT_RIGID;
}

/* The force of an element, which pushes `to` forwards and `from` back. For a mass, its inertia. */
char *label_of_law(const labeller *l, const statement *s);
/* The name of the point that a mass is at; "" if it has none. */
char *label_of_point(const labeller *l, const statement *s);
/* The whole statement. */
char *label_of_statement(const labeller *l, const statement *s);
/* The acceleration of gravity, without its sign. */
char *label_of_gravity(const labeller *l, const statement *s);

/* The coefficient of a name in a linear position. NULL is 0. */
const math *coefficient_formula(math_pool *p, const definition *d, const expr *e, int name);

#endif
