/* A nonlinear system's state-space form in doubles:
 *
 *     x' = A x + B sources + C laws
 *
 * Sources are what is known of time alone while a step is taken: drivers, delayed and sampled
 * values, and time itself. */
#ifndef MSD_SIM_HYBRID_NONLINEAR_STATE_SPACE_H
#define MSD_SIM_HYBRID_NONLINEAR_STATE_SPACE_H

#include "system/system.h"

enum { SOURCE_DEPTH = 16 }; /* a source and its derivatives */

typedef enum { PART_STATE, PART_SOURCE, PART_LAW, PART_PROBE } part_kind;

typedef struct {
    double weight;
    part_kind kind;
    int index, order;
} sparse_row_entry;

/* A linear form. */
typedef struct {
    sparse_row_entry *parts;
    slong count;
    double constant;
} sparse_row;

typedef struct {
    sparse_row a, b;
    int slot;         /* among the sources, or -1 */
    int switch_index; /* among the switches, or -1 */
} nonlinear_law;

typedef struct {
    msd_system *system;
    slong states, output_count, probe_count, law_count;
    sparse_row *rates, *outputs;
    const sparse_row *probes; /* the derivatives of unknowns that laws hold; some of the outputs */
    sparse_row *engaged;      /* for each contact */
    double *start;
    nonlinear_law *laws;
    slong drivers, slot_count;        /* the slots start with the drivers, time and a frequency */
    int *switched, *delays, *samples; /* numbers of laws */
    slong switch_count, delay_count, sample_count;
    int *shown_orders; /* of each slot, the highest derivative anywhere */
    int *felt_orders;  /* and the highest that the rates or the laws hold */
} nonlinear_state_space;

/* Clear it even after a failure. */
msd_status nonlinear_state_space_init(nonlinear_state_space *m, const msd_system *system,
                                      msd_error *error);
void nonlinear_state_space_clear(nonlinear_state_space *m);

static inline int time_slot(const nonlinear_state_space *m)
{
    return (int)m->drivers;
}

static inline int frequency_slot(const nonlinear_state_space *m)
{
    return (int)m->drivers + 1;
}

/* Variables are the states, and then the derivatives of each source. */
static inline int source_variable(const nonlinear_state_space *m, int slot, int order)
{
    return (int)m->states + slot * SOURCE_DEPTH + order;
}

static inline const law *law_of_switch(const nonlinear_state_space *m, slong k)
{
    return &m->system->laws.laws[m->switched[k]];
}

static inline const contact *contact_of_switch(const nonlinear_state_space *m, const law *l)
{
    return &m->system->laws.contacts[l->index];
}

#endif
