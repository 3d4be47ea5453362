/* The laws at one point of rest: their values, and how they change with the signals. */
#ifndef MSD_SYSTEM_ASSEMBLY_OPERATING_POINT_H
#define MSD_SYSTEM_ASSEMBLY_OPERATING_POINT_H

#include "system/assembly/nonlinear_laws.h"

typedef struct {
    assembler *a;
    slong size, input_count;
    slong law_count, sloped_count; /* the later laws only serve as slopes */
    form *slopes;                  /* two for each of the earlier */
    form *rows;                    /* the equations at rest */
    ratfn *numbers;                /* for each of the ring's variables */
    bool guessed;                  /* some of those stand in for values that are missing */
    bool in_numbers;               /* they replace the symbols */
    ratfn *unknowns, *inputs, *values;
    form *changes;
    signed char *sides; /* for each law: the side to take if it is right at its switch */
    bool *at_switch;
    bool *undefined; /* it has no value here, which matters only if that is used */
    bool rounded;
    bool saturated; /* some function is so far along a flat tail that its digits show no slope */
} rest_point;

/* Clear it even after a failure. */
msd_status point_init(rest_point *p, assembler *a);
void point_clear(rest_point *p);

/* Finds the laws' values and changes. `at_rest` leaves out derivatives, and takes delays as nil. */
void point_evaluate(rest_point *p, bool at_rest);

/* These give the number of a law in `f` that is undefined, or else -1. */
slong point_value(ratfn *value, const rest_point *p, const form *f);
slong point_change(form *change, const rest_point *p, const form *f, bool at_rest);

/* A value with numbers for its symbols. */
void point_number(ratfn *number, const rest_point *p, const ratfn *value);

/* equilibrium.c: moves the unknowns to the nearest equilibrium that it finds, in numbers. */
bool point_find_equilibrium(rest_point *p);

/* fold.c: at a fold the static stiffness is singular, but an equilibrium that was found to some
 * digits leaves a trace of it. This gives the term to add to one row to remove that, and returns
 * the row, or -1 at any other equilibrium. */
slong point_find_fold(form *correction, rest_point *p);

#endif
