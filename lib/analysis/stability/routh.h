/* The Routh table of a polynomial, in numbers or symbols. */
#ifndef ANALYSIS_STABILITY_ROUTH_H
#define ANALYSIS_STABILITY_ROUTH_H

#include "system/system.h"

typedef enum { ROUTH_REGULAR, ROUTH_ZERO_PIVOT, ROUTH_ZERO_ROW } routh_case;

/* Row i is that of s^(degree - i), and has (degree - i)/2 + 1 entries. */
typedef struct {
    slong degree, width;
    ratfn *entries; /* by rows, each `width` long */
    routh_case *cases;
    slong sign_changes; /* -1 if the first column holds symbols */
    ring with_epsilon;  /* of the entries, in a table by the books' rules */
} routh_table;

/* `by_the_book` puts a small positive epsilon for a zero pivot, which can miscount when there are
 * roots on the axis too. Clear it even after a failure. */
msd_status routh_init(routh_table *t, const ratfn *polynomial, bool by_the_book, msd_error *error);

/* The polynomial of a row, such as the auxiliary one above a row of zeros. */
void routh_row_polynomial(ratfn *p, const routh_table *t, slong row);

void routh_clear(routh_table *t);

/* The characteristic polynomial with no common number in it and its first term positive. Fails if
 * it is too large for a Routh table or Hurwitz conditions. */
msd_status small_characteristic(ratfn *p, const msd_system *system, msd_error *error);

#endif
