/* A response in a ring whose atoms stand for all that is irrational. */
#ifndef ANALYSIS_EXACT_EXACT_H
#define ANALYSIS_EXACT_EXACT_H

#include "algebra/partial_fractions_exact.h"
#include "analysis/working.h"
#include "signal/excitation.h"

#include <msd/exact.h>

/* The signs that something can still have. */
enum { MAY_BE_NEGATIVE = 1, MAY_BE_ZERO = 2, MAY_BE_POSITIVE = 4 };

typedef struct {
    ratfn expression; /* an irreducible polynomial */
    unsigned signs;
} assumption;

/* What starts at one time. */
typedef struct {
    ratfn transform;
    fraction_list fractions;
    int *discriminants;    /* the sign for each fraction whose factor is quadratic */
    const math **inverses; /* of each fraction, in its own time */
} exact_part;

typedef struct {
    assumption *assumptions;
    slong assumption_count;
    text title; /* such as "underdamped"; may be empty */
    exact_part *parts;
    slong *definitions; /* the ring's variables for the atoms that it names */
    slong definition_count;
    const math **named; /* NAME = VALUE, for each of those and then for each long coefficient */
    slong named_count;
    const math *formula, *impulses; /* y(t) is their sum; the second may be NULL */
    msd_case shown;
} exact_case;

struct msd_exact_form {
    msd_system *system;
    atom_table *atoms;
    size_t output;
    msd_start start;
    excitation excitation;
    slong part_count;
    exact_case *cases; /* the first is the usual one */
    slong case_count;
    bool invertible; /* no factor is above the second degree; else there is one case, unsolved */
    const math **fractions;
    slong fraction_count;
    char **strings; /* those that the getters lend */
    slong string_count;
    const char **fraction_strings;
};

/* cases.c: splits the values of the symbols by where poles meet, and expands each case. */
msd_status exact_find_cases(msd_exact_form *x, const ratfn *transforms, msd_error *error);

/* cases.c: if p = 0 can be solved for that variable, with no division by what may vanish. */
bool solve_for(ratfn *value, const ratfn *p, slong variable, const atom_table *atoms);

/* inverse.c: writes a case's formulas. */
void exact_invert(msd_exact_form *x, exact_case *c);

/* Whether any parameter is still a symbol. */
bool exact_has_symbols(const msd_exact_form *x);

const char *assumption_relation(const assumption *a);

/* The factor of a part's delay in Y(s); NULL for the first. */
const math *exact_delay_factor(math_pool *p, const msd_exact_form *x, slong part);

/* A fraction as it is shown; NULL if it is zero. `beside` may be NULL. */
const math *exact_fraction_formula(math_pool *p, const msd_exact_form *x, const fraction *f,
                                   const math *beside);

/* "When b^2 < 4 k m (underdamped)" */
const math *exact_case_heading(math_pool *p, const exact_case *c);

/* steps.c */
msd_status working_add_response(working *w, const msd_exact_form *x, msd_error *error);

#endif
