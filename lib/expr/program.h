/* Part of a graph as a straight list of operations, run on Taylor series one order at a time. */
#ifndef MSD_EXPR_PROGRAM_H
#define MSD_EXPR_PROGRAM_H

#include "expr/graph.h"
#include "numeric/interval.h"

enum { MOST_ORDER = 23, BOUND_ORDER = 15, NOT_POLYNOMIAL = 1000 };

/* A workspace has one for each row of a program. */
typedef struct {
    double c[MOST_ORDER + 1];
} power_series;

typedef struct {
    node_kind kind;
    int a, b;         /* rows */
    int first, count; /* of its addends, which are of rows too */
    int solved_count; /* how many of those hold the solution of the implicit equations */
    double constant;  /* for a call that has no slope, the value at which its owner holds it */
    double (*function)(double);
    int index, offset; /* as in its node */
    int degree;        /* in the variables while those calls are held, or NOT_POLYNOMIAL */
    bool is_sharp;     /* it may hide a spike: it is no polynomial, or one of high degree */
} program_step;

/* Equations that are linear in some variables, and are solved in numbers at each order. */
typedef struct {
    slong count, entry_count;
    int first_variable;
    node_id *residuals;
    linear_entry *entries; /* of the matrix */
    double inverse_size;   /* at the values that the graph has */
} implicit_equations;

/* implicit.c: false unless they are linear, regular, and too coupled for formulas to be short. The
 * caller then renumbers the variables in the residuals. Clear them either way. */
bool implicit_equations_init(implicit_equations *e, graph *g, linear_problem *p,
                             int first_variable);
void implicit_equations_clear(implicit_equations *e);

/* With such equations, the steps come in these groups. */
typedef enum {
    STEPS_BEFORE, /* which do not hold the solution */
    STEPS_MATRIX, /* the same, but only their values are needed */
    STEPS_SOLUTION,
    STEPS_RESIDUAL, /* which are linear in it. The operands that hold it are `a`, or the last
                       addends */
    STEPS_AFTER,
    STEP_GROUPS
} step_group;

/* Its rows are the states, the other variables that it needs, and then its steps. */
typedef struct {
    slong states, variable_count, step_count, addend_count;
    int *variables;
    int *read_states; /* those that it needs */
    slong read_count;
    program_step *steps;
    weighted_node *addends;
    int *results; /* the row of each root */
    slong group_ends[STEP_GROUPS];
    bool is_linear;              /* every step is a sum */
    implicit_equations implicit; /* with rows for its nodes; of no count if there are none */
} program;

void program_init(program *p, const graph *g, const node_id *roots, slong count, slong states);
void program_init_implicit(program *p, const graph *g, const node_id *roots, slong count,
                           slong states, const implicit_equations *implicit);
void program_clear(program *p);

static inline slong program_rows(const program *p)
{
    return p->states + p->variable_count + p->step_count;
}
/* A workspace needs this many, since it keeps the inverse of the implicit equations' matrix. */
static inline slong program_room(const program *p)
{
    return program_rows(p) + p->implicit.count * (2 * p->implicit.count + 1) / MOST_ORDER +
           (p->implicit.count > 0);
}

/* NULL for a variable's row. */
static inline program_step *program_step_at(const program *p, slong row)
{
    return row < p->states + p->variable_count ? NULL
                                               : &p->steps[row - p->states - p->variable_count];
}

static inline int program_degree(const program *p, slong row)
{
    const program_step *s = program_step_at(p, row);
    return s ? s->degree : 1;
}

/* Taylor coefficients that bound those at every point of an interval. */
typedef struct {
    interval c[BOUND_ORDER + 1];
} interval_series;

/* bounds.c: fills in the steps among rows `first` up to `end`, given the earlier rows. The rows
 * start as zero, the variables are straight lines, and the graph was `as_written`. */
void program_bound(interval_series *rows, const program *p, slong first, slong end, slong order);

/* Fills in coefficient k of each step, given the lower ones and those of the variables. */
void program_run(power_series *rows, const program *p, int k);

/* The same for the sizes of their terms before they cancel, which tell a value from rounding. */
void program_run_sizes(power_series *sizes, const power_series *rows, const program *p, int k);
/* implicit.c: the parts of those two that find the solution, once the residuals are known without
 * it. */
void program_solve(power_series *rows, const program *p, int k);
void program_size_solution(power_series *sizes, const power_series *rows, const program *p, int k);
/* implicit.c: how many times larger the inverse is than when the program was made. */
double program_inverse_growth(const power_series *rows, const program *p);

/* Coefficient k of a sum. */
static inline double weighted_sum(const power_series *rows, const weighted_node *addends, int count,
                                  int k)
{
    double sum = 0;
    for (const weighted_node *w = addends; w < addends + count; w++)
        sum += w->weight * rows[w->of].c[k];
    return sum;
}

/* Even and odd terms are summed side by side, which halves the wait. */
static inline double series_at(const power_series *s, int degree, double x)
{
    if (degree < 2)
        return s->c[0] + x * (degree ? s->c[1] : 0);
    const double square = x * x, *c = s->c + (degree & ~1);
    double even = c[0], odd = degree % 2 ? c[1] : 0;
    for (c -= 2; c > s->c; c -= 2) {
        odd = odd * square + c[1];
        even = even * square + c[0];
    }
    return s->c[0] + x * (s->c[1] + x * (even + x * odd));
}

/* Its slope at x, for a degree of 1 or more. */
static inline double series_slope_at(const power_series *s, int degree, double x)
{
    double value = s->c[degree], slope = 0;
    for (int k = degree - 1; k >= 0; k--) {
        slope = slope * x + value;
        value = value * x + s->c[k];
    }
    return slope;
}

/* polynomial.c: that derivative at x. */
double series_derivative_at(const power_series *s, int degree, int order, double x);

/* polynomial.c: expands it about x instead of 0. */
void series_shift(power_series *s, int degree, double x);

/* polynomial.c: replaces values at degree + 1 points by the polynomial through them. */
void series_interpolate(power_series *s, const double *points, int degree);

/* polynomial.c: the first zero between 0 and `length` of one that starts positive, or infinity. A
 * bound on the curvature sets each stride, so that no dip is passed over, however brief. */
double series_first_zero(const double *c, int degree, double length);

#endif
