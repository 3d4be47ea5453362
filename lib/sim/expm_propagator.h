/* Advances z' = M z by any length of time, with no truncation error.
 *
 * A length is made up of steps that double from a short base, each with its own matrix, and a
 * remainder taken by Taylor's series. All is in doubles unless the system is found to magnify
 * rounding, when it is in as many digits as that needs. */
#ifndef MSD_SIM_EXPM_PROPAGATOR_H
#define MSD_SIM_EXPM_PROPAGATOR_H

#include "sim/dynamics.h"
#include "sim/expm_arb.h"

typedef struct propagator propagator;

/* With precise states, `z` holds them rounded. The inputs are always taken from `z`. */
typedef struct {
    double *z;
    arb_ptr precise;
} propagator_state;

typedef struct {
    const char *name;
    bool rounds; /* an output carries the rounding of its terms in doubles */
    /* Advances the states. The inputs in `z` must be set again afterwards. */
    void (*advance)(propagator_state *s, propagator *f, double dt);
    /* Takes in any jump in the inputs, and an impulse on one of them, which is -1 for none. */
    void (*jump)(propagator_state *s, propagator *f, slong input, double weight);
    double (*read)(const propagator_state *s, const propagator *f, slong output);
    void (*clear)(propagator *f);
} propagator_method;

struct propagator {
    const propagator_method *method;
    const dynamics *d;
    double base;
    slong first_power, power_count; /* below the first, the series is quicker than a matrix */
    double usual_step; /* the last that was one whole power, which rows ask for again and again */
    slong usual_power;
    double *scratch;
    double state_loss;  /* how far the states magnify rounding */
    double inner_steps; /* of a method that chooses its own; infinite once one has failed */

    /* Each method uses its own of these. Power k is exp(M base 2^k) - I. */
    double **expm_powers;
    precise_rates precise;
    arb_mat_struct *arb_powers;
    arb_ptr *precise_readings;
    struct banded *banded;
};

/* expm_propagator.c and expm_precision.c */
extern const propagator_method EXPM_IN_DOUBLES, EXPM_IN_ARB;

/* For the methods: the number of the longest power within `*dt`, which it shortens; -1 if none is.
 */
slong propagator_next_power(const propagator *f, double *dt);
double propagator_read_doubles(const propagator_state *s, const propagator *f, slong output);

/* It can be used at once, in plain doubles with no check on them. */
void propagator_init(propagator *f, const dynamics *d);
void propagator_clear(propagator *f);

/* Makes `step` one of the powers, each right to rounding, and chooses the digits that a run up to
 * `horizon` needs. States made before this must be adopted. */
msd_status propagator_prepare(propagator *f, double step, double horizon, msd_error *error);

/* Takes `count` of the usual steps in doubles, with the inputs steady, and after each writes those
 * outputs to a row. False, with nothing done, if `dt` is not the usual step or the model is large.
 */
bool propagator_repeat(double *rows, slong stride, slong count, propagator_state *s,
                       const propagator *f, double dt, const size_t *outputs, slong output_count);

/* A new state is at the start, with the inputs at zero. */
void propagator_state_init(propagator_state *s, const propagator *f);
void propagator_state_clear(propagator_state *s, const propagator *f);
void propagator_state_reset(propagator_state *s, const propagator *f);
void propagator_state_copy(propagator_state *s, const propagator_state *other, const propagator *f);

/* Takes the states as they stand in `z`. */
void propagator_state_adopt(propagator_state *s, const propagator *f);

#endif
