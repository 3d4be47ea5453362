/* A nonlinear system's state-space form in doubles:
 *
 *     x' = A x + B sources + C laws
 *
 * Sources are what is known of time alone while a step is taken: drivers, delayed and sampled
 * values, and time itself. */
#ifndef MSD_SIM_HYBRID_MACHINE_H
#define MSD_SIM_HYBRID_MACHINE_H

#include "system/system.h"

enum { SOURCE_DEPTH = 16 }; /* a source and its derivatives */

typedef enum { PART_STATE, PART_SOURCE, PART_LAW, PART_PROBE } part_kind;

typedef struct {
    double weight;
    part_kind kind;
    int index, order;
} blend_part;

/* A linear form. */
typedef struct {
    blend_part *parts;
    slong count;
    double constant;
} blend;

typedef struct {
    blend a, b;
    int slot;  /* among the sources, or -1 */
    int latch; /* among the switches, or -1 */
} machine_law;

typedef struct {
    msd_system *system;
    slong states, output_count, probe_count, law_count;
    blend *rates, *outputs;
    const blend *probes; /* the derivatives of unknowns that laws hold; some of the outputs */
    blend *engaged;      /* for each contact */
    double *start;
    machine_law *laws;
    slong drivers, slot_count;        /* the slots start with the drivers, time and a frequency */
    int *switched, *delays, *samples; /* numbers of laws */
    slong switch_count, delay_count, sample_count;
    int *shown_orders; /* of each slot, the highest derivative anywhere */
    int *felt_orders;  /* and the highest that the rates or the laws hold */
} machine;

/* Clear it even after a failure. */
msd_status machine_init(machine *m, const msd_system *system, msd_error *error);
void machine_clear(machine *m);

static inline int time_slot(const machine *m)
{
    return (int)m->drivers;
}

static inline int frequency_slot(const machine *m)
{
    return (int)m->drivers + 1;
}

/* Variables are the states, and then the derivatives of each source. */
static inline int source_variable(const machine *m, int slot, int order)
{
    return (int)m->states + slot * SOURCE_DEPTH + order;
}

static inline const law *machine_switch(const machine *m, slong k)
{
    return &m->system->laws.laws[m->switched[k]];
}

static inline const contact *machine_contact(const machine *m, const law *l)
{
    return &m->system->laws.contacts[l->index];
}

#endif
