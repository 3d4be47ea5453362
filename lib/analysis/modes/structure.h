/* The mass, damping and stiffness matrices of a model of elements, exactly. */
#ifndef ANALYSIS_MODES_STRUCTURE_H
#define ANALYSIS_MODES_STRUCTURE_H

#include "system/system.h"

/* Symmetric matrices, with one tidy form for each row. */
typedef struct {
    slong size;
    form *stiffness, *damping, *mass;
} structure;

/* Clear it even after a failure. */
msd_status structure_init(structure *s, const msd_system *system, msd_error *error);
void structure_clear(structure *s);

/* A change of coordinates that takes `multiples` of coordinate `pivot` off the others, so that
 * old[pivot] = new[pivot] - sum of multiples[j] * new[j]. */
typedef struct {
    slong pivot;
    form multiples;
} shear;

/* The shear that clears the rest of a pivot's row and column in `rows`, which it applies to them.
 */
void shear_clear_pivot(shear *sh, form *rows, slong pivot);

/* Applies it to another symmetric matrix. */
void shear_apply(form *rows, slong size, const shear *sh);

#endif
