/* The energy balance of a run. Work and dissipation are integrals of quadratic forms in z, which
 * are taken exactly along each step. */
#ifndef SIM_LEDGER_H
#define SIM_LEDGER_H

#include "sim/flow.h"

/* z^T matrix[kind] z is that kind's gain over `step`, for dissipation and work. */
typedef struct {
    double step, *matrix[2];
} step_integrals;

typedef struct {
    const flow *flow;
    double energy[4]; /* by energy_kind */
    double *last_inputs;
    step_integrals favoured, other;
    bool warned;
} ledger;

/* The flow's system was built with energy outputs. Starts from the values before t = 0. */
void ledger_init(ledger *l, const flow *f);
void ledger_clear(ledger *l);

/* Moves at once to z at time t. What that stores is work done by whatever made the jump. */
void ledger_jump(ledger *l, const double *z, double t);

/* Accounts for a step of dt from `from`, which arrives at `to`. */
void ledger_step(ledger *l, const double *from, const double *to, double dt);

#endif
