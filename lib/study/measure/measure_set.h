/* Measures a design at any values of the varied parameters: by formulas in those where error bounds
 * vouch for them, and otherwise by the same calls that the other tools make. */
#ifndef MSD_STUDY_MEASURE_MEASURE_SET_H
#define MSD_STUDY_MEASURE_MEASURE_SET_H

#include "algebra/longdouble_poly.h"
#include "study/measure/measure.h"
#include "study/measure/scenario.h"

enum { MOST_PROBES = 64, MOST_PLANNED_OUTPUTS = 4, TRACED_POLES = 40 };
enum { MOST_PAIRS = 60, MOST_FACTORS = 6, MOST_CONSTRAINTS = 24 };

/* One call in a measure. */
typedef struct {
    const measure *m;
    size_t output;
    const source *src;
    const expr *omega; /* of a gain */
    slong pair;        /* of poles, from 1; otherwise 0 */
} probe;

/* A measure as typed, in which each probe is a slot. */
typedef struct {
    source src;
    const expr *root;
    quantity quantity;
    double scale; /* which takes a limit into the unit of its measure */
} measure_formula;

typedef struct formula_plan formula_plan;

/* The probes of one output. Those of the poles go with the first. */
typedef struct {
    size_t output;
    unsigned wanted;    /* a bit for each measure_source */
    bool integrals;     /* a mean or an RMS is among them */
    formula_plan *plan; /* may be NULL */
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
    bool needs_poles;         /* besides any measure of them */
    bool needs_stability;     /* a verdict even on a model that is not linear, if one can be had */
    msd_system *symbolic;     /* may be NULL */
    bool exact, in_gravities; /* the last if a drive or a spectrum was given in g */
} measure_set;

void measure_set_clear(measure_set *g);

/* formula.c */
msd_status measure_set_add(measure_set *g, const char *typed, msd_error *error);

/* Adds a limit on the formula before it, in that one's unit: 5% is 5 for an overshoot. */
msd_status measure_set_add_limit(measure_set *g, const char *typed, msd_error *error);

/* Two measures with < or > between them. */
typedef struct {
    char *typed, *sides[2];
    int sign; /* 1 if the left is to be the smaller */
} inequality;

/* inequality.c: checks one, and appends it to a list of up to MOST_CONSTRAINTS. */
msd_status inequality_read(inequality *list, slong *count, const msd_scenario *s, const char *typed,
                           msd_error *error);
inequality inequality_copy(const inequality *q);
void inequality_clear(inequality *q);

/* Adds a formula for each side. */
msd_status measure_set_add_inequality(measure_set *g, const inequality *q, msd_error *error);

/* The probe that is the whole of a formula, or NULL. */
const probe *measure_set_lone_probe(const measure_set *g, slong formula);
unit_name measure_set_unit(const measure_set *g, slong formula);

/* `parameters` is by the model's names; see measure_set_parameters. */
double formula_value(const measure_set *g, const source *src, const expr *e,
                     const double *parameters, const double *probes);

/* A new array, or NULL if no formula needs it. */
double *measure_set_parameters(const measure_set *g, const long double *values);

/* Refuses what would fail at every point, and plans the quick way if there is one. */
msd_status measure_set_prepare(measure_set *g, msd_error *error);

/* The last point's roots, to start the next from. Zeroed, it starts from cold. */
typedef struct {
    ld_roots system, response, turns, factors[MOST_FACTORS];
} warm_start;

/* A design, and what has been found of it. */
typedef struct {
    const fmpq *exact;
    const long double *values;
    double *parameters;
    measured of_poles;
    double poles[2 * TRACED_POLES];
    slong pole_count;
    double complex pairs[MOST_PAIRS]; /* the upper pole of each, by rising modulus */
    slong pair_count;
    bool has_pairs;
    double probes[MOST_PROBES];
    bool done[MOST_PROBES], has_poles;
    bool is_trial; /* of a search: a simulated step may be cut short */
    bool has_simulated_step;
    bool ends_study; /* its failure is the question's, and not this design's */
} design;

/* These two in turn fill in a design that has its values. `memory` has MOST_QUICK_OUTPUTS items.
 * The second then gives each formula's value, which is NaN if it could not be had; with `results`
 * NULL it only lets go of the design. */
void measure_set_try_formulas(design *d, const measure_set *g, warm_start *memory);
msd_status measure_set_finish(double *results, design *d, const measure_set *g, msd_error *error);

/* design.c */
void design_add_pole(design *d, double re, double im, size_t multiplicity);
void design_add_pair(design *d, double re, double im);

/* Takes the probes of pairs of poles, once all of those are in. */
void design_take_pairs(design *d, const measure_set *g);

/* Takes the probes of a group that come from one source. */
void design_take(design *d, const measure_set *g, const probe_group *group, measure_source from,
                 const measured *values);
bool design_lacks(const design *d, const measure_set *g, const probe_group *group,
                  measure_source from);

/* measure_by_rebuild.c: the slow way, which builds the system, for whatever is not done yet. */
msd_status measure_by_rebuild(design *d, const measure_set *g, msd_error *error);

/* margins.c: the model opened at the scenario's loop, and the measures of that loop. */
msd_status scenario_open_loop(msd_system **loop, const msd_scenario *s, const msd_model *model,
                              msd_error *error);
msd_status measure_loop(design *d, const measure_set *g, const msd_model *model, msd_error *error);

/* measure_by_rebuild.c: a simulation of the scenario. */
msd_status scenario_simulation(msd_simulation **simulation, const msd_scenario *s,
                               const msd_system *system, msd_error *error);

/* measure_by_formula.c: NULL if the model does not lend itself to it. */
formula_plan *formula_plan_new(const measure_set *g, const probe_group *group);
void formula_plan_free(formula_plan *plan);

/* Does what the error bounds can vouch for. */
void measure_by_formula(design *d, const formula_plan *plan, warm_start *memory);

#endif
