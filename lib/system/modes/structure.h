/* The mass, damping and stiffness matrices of a model, exactly. */
#ifndef SYSTEM_MODES_STRUCTURE_H
#define SYSTEM_MODES_STRUCTURE_H

#include "system/system.h"

/* Symmetric matrices, with one tidy form for each row. Their coordinates are the unknowns that
 * follow no others. */
typedef struct {
    slong size, unknown_count;
    form *stiffness, *damping, *mass;
    slong *unknown;      /* of each coordinate */
    form *follows;       /* each unknown, in the coordinates */
    bool uneven_damping; /* it was not symmetric, and this is its symmetric part */
} structure;

/* Of the elements and forces, or if there are vars of the equations. Clear it even after a
 * failure. */
msd_status structure_init(structure *s, const msd_system *system, msd_error *error);

/* Of the elements alone, with any vars held still. */
void structure_init_elements(structure *s, const msd_system *system);
void structure_clear(structure *s);

static inline form *structure_matrix(const structure *s, slong order)
{
    return order == 0 ? s->stiffness : order == 1 ? s->damping : s->mass;
}

/* equations.c: fills an empty structure by unknown, in which each follows itself or its link. */
msd_status structure_fill_from_equations(structure *s, const msd_system *system, msd_error *error);

#endif
