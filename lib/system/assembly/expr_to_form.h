/* Evaluates an expression to a form, in which anything that is not linear is a law. */
#ifndef MSD_SYSTEM_ASSEMBLY_EXPR_TO_FORM_H
#define MSD_SYSTEM_ASSEMBLY_EXPR_TO_FORM_H

#include "system/system.h"

typedef struct {
    msd_system *system;
    const definition *d;
    evaluator ev;
    form *named;       /* by name index: each label's force, and each named output so far */
    const form *slots; /* what the slots of a formula stand for */
    ratfn
        *named_poles; /* by name index: the denominators of a named output's blocks; may be NULL */
} assembler;

/* Appends the terms of `e`. */
msd_status evaluate_linear(form *f, assembler *a, const expr *e);

/* Replaces `f` by a derivative of it. */
msd_status linear_differentiate(form *f, assembler *a, slong times);

/* assemble.c: tidies a complete expression, and checks its constant term. */
msd_status assembler_finish(form *f, assembler *a, int offset);

/* assemble.c: a form with s in a denominator becomes an unknown of its own, so that its states are
 * counted once however often it is used. */
msd_status assembler_give_states(form *f, assembler *a, int offset);

/* cancelled_poles.c: notes what the blocks in `e` lose in its value `f`, which is for that row of
 * the equations or -1. */
msd_status assembler_note_cancelled(assembler *a, const expr *e, const form *f, slong row);

/* cancelled_poles.c: keeps an output's blocks, for any equation that uses it. */
msd_status assembler_note_output(assembler *a, int name);

/* links.c: solves each link for one of its nodes, before anything acts on them. */
msd_status links_solve(assembler *a);

/* links.c: rewrites `f` with no tied node in it. */
void links_apply(form *f, const msd_system *system);

/* elements.c: adds `resistance` to the balance of each node in `position`. */
msd_status assembler_resist(assembler *a, const form *position, const form *resistance, int offset);

/* elements.c: a new element with a value of zero; and, once it is filled in, its effect. */
element *assembler_new_element(assembler *a, const element_row *kind, int offset);
msd_status assembler_apply_element(assembler *a, const element *el);

/* elements.c: from - to. */
msd_status assembler_stretch(form *f, assembler *a, const statement *s);

/* elements.c: the value of a statement, which must not be negative. */
msd_status assembler_value(ratfn *value, assembler *a, const statement *s);
msd_status assembler_add_elements(assembler *a);

/* damping.c: adds dampers for a statement of Rayleigh or modal damping. */
msd_status assembler_add_damping(assembler *a, const statement *s);

/* implicit_inputs.c: the hidden driver for a known function of t. */
msd_status hidden_load(slong *driver, assembler *a, const expr *load);

/* implicit_inputs.c: multiplies `f` by a constant that holds exp(-T*s), or divides by it if it is
 * inverted.
 */
msd_status hidden_delay(form *f, assembler *a, const expr *factor);

/* implicit_inputs.c: the same for delay(f, time). */
msd_status hidden_delay_by(form *f, assembler *a, const expr *time, int offset);

/* implicit_inputs.c: appends the signal of a term, late by that much, with a coefficient of 1 or an
 * approximant. */
msd_status hidden_late_signal(form *f, assembler *a, const term *t, const ratfn *delay, int offset);

/* Tidies `f`, checking the limits as it adds. */
msd_status linear_collect(form *f, evaluator *ev, int offset);

#endif
