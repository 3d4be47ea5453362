/* Measures a design at any values of the varied parameters: by formulas in those where error bounds
 * vouch for them, and otherwise by the same calls that the other tools make. */
#ifndef MSD_STUDY_MEASURE_GAUGE_H
#define MSD_STUDY_MEASURE_GAUGE_H

#include "algebra/quick.h"
#include "study/measure/measure.h"
#include "study/measure/scenario.h"

enum { MOST_PROBES = 64, MOST_QUICK_OUTPUTS = 4, TRACED_POLES = 40 };

/* One call in a measure. */
typedef struct {
    const measure *m;
    size_t output;
    const source *src;
    const expr *omega; /* of a gain */
} probe;

/* A measure as typed, in which each probe is a slot. */
typedef struct {
    source src;
    const expr *root;
    quantity quantity;
} measure_formula;

typedef struct quick_plan quick_plan;

/* The probes of one output. Those of the poles go with the first. */
typedef struct {
    size_t output;
    unsigned wanted;  /* a bit for each measure_source */
    bool integrals;   /* a mean or an RMS is among them */
    quick_plan *plan; /* may be NULL */
} probe_group;

/* Start from {.scenario = ...}, which it borrows. */
typedef struct {
    const msd_scenario *scenario;
    measure_formula **formulas;
    probe probes[MOST_PROBES];
    probe_group *groups;
    slong formula_count, probe_count, group_count;
    unsigned wanted;
    bool uses_parameters;
    bool needs_poles;     /* besides any measure of them */
    bool needs_stability; /* a verdict even on a model that is not linear, if one can be had */
    msd_system *symbolic; /* may be NULL */
    bool exact;
} gauge;

void gauge_clear(gauge *g);

/* formula.c */
msd_status gauge_add(gauge *g, const char *typed, msd_error *error);

/* Adds a limit on the formula before it, in that one's unit: 5% is 5 for an overshoot. */
msd_status gauge_add_limit(gauge *g, const char *typed, msd_error *error);

/* The probe that is the whole of a formula, or NULL. */
const probe *gauge_lone_probe(const gauge *g, slong formula);
unit_name gauge_unit(const gauge *g, slong formula);

/* `parameters` is by the model's names; see gauge_parameters. */
double formula_value(const gauge *g, const source *src, const expr *e, const double *parameters,
                     const double *probes);

/* A new array, or NULL if no formula needs it. */
double *gauge_parameters(const gauge *g, const long double *values);

/* Refuses what would fail at every point, and plans the quick way if there is one. */
msd_status gauge_prepare(gauge *g, msd_error *error);

/* The last point's roots, to start the next from. Zeroed, it starts from cold. */
typedef struct {
    quick_roots system, response, turns;
} quick_memory;

/* A design, and what has been found of it. */
typedef struct {
    const fmpq *exact;
    const long double *values;
    double *parameters;
    measured of_poles;
    double poles[2 * TRACED_POLES];
    slong pole_count;
    double probes[MOST_PROBES];
    bool done[MOST_PROBES], has_poles;
    bool ends_study; /* its failure is the question's, and not this design's */
} design;

/* These two in turn fill in a design that has its values. `memory` has MOST_QUICK_OUTPUTS items.
 * The second then gives each formula's value, which is NaN if it could not be had; with `results`
 * NULL it only lets go of the design. */
void gauge_measure_quickly(design *d, const gauge *g, quick_memory *memory);
msd_status gauge_finish(double *results, design *d, const gauge *g, msd_error *error);

/* design.c */
void design_add_pole(design *d, double re, double im);

/* Takes the probes of a group that come from one source. */
void design_take(design *d, const gauge *g, const probe_group *group, measure_source from,
                 const measured *values);
bool design_lacks(const design *d, const gauge *g, const probe_group *group, measure_source from);

/* exact.c: the slow way, which builds the system, for whatever is not done yet. */
msd_status measure_exactly(design *d, const gauge *g, msd_error *error);

/* exact.c: a simulation of the scenario. */
msd_status scenario_simulation(msd_simulation **simulation, const msd_scenario *s,
                               const msd_system *system, msd_error *error);

/* quick.c: NULL if the model does not lend itself to it. */
quick_plan *quick_plan_new(const gauge *g, const probe_group *group);
void quick_plan_free(quick_plan *plan);

/* Does what the error bounds can vouch for. */
void measure_quickly(design *d, const quick_plan *plan, quick_memory *memory);

#endif
