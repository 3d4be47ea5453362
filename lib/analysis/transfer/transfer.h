/* Elimination: the transform of one output, as a ratio of two determinants. */
#ifndef ANALYSIS_TRANSFER_TRANSFER_H
#define ANALYSIS_TRANSFER_TRANSFER_H

#include "system/characteristic.h"

#include <msd/transfer.h>

struct msd_transfer {
    msd_system *system;
    ratfn value;
    slong signal; /* an input's, SIGNAL_LOAD or SIGNAL_INITIAL */
    size_t output;
};

msd_transfer *transfer_copy(const msd_transfer *transfer);

/* A result_maker: the same function as the transfer `like`, of this system and not settled. */
msd_status transfer_make(ratfn *value, const msd_system *system, const void *like,
                         msd_error *error);

/* P bordered by what drives it and by an output. The output is det(matrix)/(det(P) divisor). */
typedef struct {
    sparse matrix;
    ratfn *column;
    ratfn divisor;
} bordered;

/* `drivers` is a tidy form that holds the transform of each driving signal. */
void bordered_init(bordered *b, const msd_system *system, const form *drivers, size_t output);
void bordered_clear(bordered *b);

msd_status output_transform(ratfn *y, const msd_system *system, const form *drivers, size_t output,
                            msd_error *error);

/* Appends the transform of the constant loads, or with `initial` of the initial values too. */
void drivers_add_loads(form *drivers, const ring *r, bool initial);

msd_status system_has_equilibrium(bool *unique, const msd_system *system, msd_error *error);

/* `value` is set only if `*unique`. */
msd_status output_equilibrium(ratfn *value, bool *unique, const msd_system *system, size_t output,
                              msd_error *error);

/* For numeric transfer functions. The caller has initialised both. */
void transfer_dense(fmpz_poly_t num, fmpz_poly_t den, const ratfn *value);

#endif
