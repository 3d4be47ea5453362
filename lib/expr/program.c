/* The recurrences: Griewank and Walther, Evaluating Derivatives, chapter 13. */
#include "expr/program.h"

#include <math.h>

static int degree_of(const program *p, const program_step *s)
{
    int degree = 0;
    if (s->kind == NODE_VARIABLE)
        return NOT_POLYNOMIAL;
    for (int i = s->first; i < s->first + s->count; i++)
        degree = FLINT_MAX(degree, program_degree(p, p->addends[i].of));
    if (s->kind == NODE_SUM || (s->kind == NODE_CALL && !function_get(s->index)->slope))
        return degree;
    degree = program_degree(p, s->a);
    if (s->kind == NODE_PRODUCT)
        return FLINT_MIN(degree + program_degree(p, s->b), NOT_POLYNOMIAL);
    if (s->kind == NODE_QUOTIENT)
        return program_degree(p, s->b) ? NOT_POLYNOMIAL : degree;
    return degree ? NOT_POLYNOMIAL : 0;
}

static void add_step(program *p, const graph *g, const graph_node *n, const int *rows,
                     const char *groups)
{
    const bool swapped = n->kind == NODE_PRODUCT && groups[n->b] >= STEPS_SOLUTION;
    program_step *s = APPEND(p->steps, p->step_count);
    *s = (program_step){n->kind,
                        rows[swapped ? n->b : n->a],
                        rows[swapped ? n->a : n->b],
                        (int)p->addend_count,
                        n->count,
                        0,
                        n->constant,
                        n->kind == NODE_CALL ? function_get(n->index)->value : NULL,
                        n->index,
                        .offset = n->offset};
    for (int solved = 0; solved <= (p->implicit.count > 0); solved++)
        FOR_EACH (const weighted_node, w, n->count ? g->addends + n->first : NULL, n->count)
            if ((groups[w->of] >= STEPS_SOLUTION) == solved) {
                *APPEND(p->addends, p->addend_count) = (weighted_node){w->weight, rows[w->of]};
                s->solved_count += solved;
            }
    s->degree = degree_of(p, s);
}

/* Each row's degree as a polynomial in the variables, which stops at SHARP_DEGREE. */
static void mark_sharp_steps(program *p)
{
    enum { SHARP_DEGREE = 8 };
    AUTO_FREE int *degrees = NEW(int, program_rows(p));
    for (slong row = 0; row < program_rows(p); row++) {
        program_step *s = program_step_at(p, row);
        int degree = !s || s->kind == NODE_SUM || s->kind == NODE_VARIABLE ? 1
                     : s->kind == NODE_PRODUCT ? degrees[s->a] + degrees[s->b]
                                               : SHARP_DEGREE;
        /* A root or a low power has no spike, and a guard watches its base. */
        if (s && s->kind == NODE_POWER && s->constant > 0)
            degree = (int)fmin(ceil(s->constant) * degrees[s->a], SHARP_DEGREE);
        for (int n = 0; s && s->kind == NODE_SUM && n < s->count; n++)
            degree = FLINT_MAX(degree, degrees[p->addends[s->first + n].of]);
        degrees[row] = FLINT_MIN(degree, SHARP_DEGREE);
        if (s)
            s->is_sharp =
                (s->kind == NODE_VARIABLE || (s->kind != NODE_SUM && degree >= SHARP_DEGREE)) &&
                (s - p->steps < p->group_ends[STEPS_BEFORE] ||
                 s - p->steps >= p->group_ends[STEPS_MATRIX]) &&
                !(s->kind == NODE_POWER && s->constant > 0 && s->constant < 2);
    }
}

static bool is_solution(const graph_node *n, const implicit_equations *e)
{
    return n->kind == NODE_VARIABLE && n->index >= e->first_variable &&
           n->index < e->first_variable + e->count;
}

static bool holds_solution(const graph *g, const graph_node *n, const char *groups)
{
    bool holds = n->kind > NODE_SUM && (groups[n->a] >= STEPS_SOLUTION ||
                                        (n->kind < NODE_POWER && groups[n->b] >= STEPS_SOLUTION));
    for (int i = 0; i < n->count; i++)
        holds |= groups[g->addends[n->first + i].of] >= STEPS_SOLUTION;
    return holds;
}

/* If the live nodes need the solution, this adds what finds it, and sorts them all into groups. */
static bool group_nodes(char *groups, bool *live, const graph *g, const implicit_equations *e)
{
    bool needed = false;
    for (slong k = 0; k < g->count && e->count; k++)
        needed |= live[k] && is_solution(&g->nodes[k], e);
    if (!needed)
        return false;
    AUTO_FREE node_id *entries = NEW(node_id, e->entry_count);
    for (slong k = 0; k < e->entry_count; k++)
        entries[k] = e->entries[k].value;
    AUTO_FREE bool *in_residual = graph_find_live(g, e->residuals, e->count, true);
    AUTO_FREE bool *in_matrix = graph_find_live(g, entries, e->entry_count, false);
    for (slong k = 0; k < g->count; k++) {
        const graph_node *n = &g->nodes[k];
        live[k] |= in_residual[k];
        groups[k] =
            (char)(is_solution(n, e)              ? STEPS_SOLUTION
                   : holds_solution(g, n, groups) ? (in_residual[k] ? STEPS_RESIDUAL : STEPS_AFTER)
                   : live[k]                      ? STEPS_BEFORE
                                                  : STEPS_MATRIX);
        live[k] |= in_matrix[k] || groups[k] == STEPS_SOLUTION;
    }
    return true;
}

static void take_equations(program *p, const implicit_equations *e, const int *rows)
{
    p->implicit.residuals = NEW(node_id, e->count);
    p->implicit.entries = memory_copy(e->entries, (size_t)e->entry_count, sizeof *e->entries);
    for (slong k = 0; k < e->count; k++)
        p->implicit.residuals[k] = rows[e->residuals[k]];
    FOR_EACH (linear_entry, entry, p->implicit.entries, e->entry_count)
        entry->value = rows[entry->value];
}

void program_init_implicit(program *p, const graph *g, const node_id *roots, slong count,
                           slong states, const implicit_equations *implicit)
{
    *p = (program){.states = states, .results = NEW(int, count)};
    AUTO_FREE bool *live = graph_find_live(g, roots, count, true);
    AUTO_FREE int *rows = NEW(int, 2 * g->count);
    AUTO_FREE char *groups = NEW(char, g->count);
    int *order = rows + g->count, steps = 0;
    if (group_nodes(groups, live, g, implicit))
        p->implicit = *implicit;
    for (slong k = 0; k < g->count; k++) {
        const graph_node *n = &g->nodes[k];
        if (!live[k] || n->kind != NODE_VARIABLE || groups[k] == STEPS_SOLUTION)
            continue;
        live[k] = false;
        rows[k] = n->index < states ? n->index : (int)(states + p->variable_count);
        if (n->index >= states)
            *APPEND(p->variables, p->variable_count) = n->index;
        else
            *APPEND(p->read_states, p->read_count) = n->index;
    }
    for (int group = 0; group < STEP_GROUPS; group++) {
        for (int k = 0; k < g->count && (group == STEPS_BEFORE || p->implicit.count); k++)
            if (live[k] && groups[k] == group) {
                rows[k] = (int)(states + p->variable_count) + steps;
                order[steps++] = k;
            }
        p->group_ends[group] = steps;
    }
    for (int k = 0; k < steps; k++)
        add_step(p, g, &g->nodes[order[k]], rows, groups);
    /* A sum of no addends still points into them. */
    p->addends = p->addends ? p->addends : NEW(weighted_node, 1);
    for (slong i = 0; i < count; i++)
        p->results[i] = rows[roots[i]];
    if (p->implicit.count)
        take_equations(p, implicit, rows);
    mark_sharp_steps(p);
    p->is_linear = p->implicit.count == 0;
    FOR_EACH (const program_step, s, p->steps, p->step_count)
        p->is_linear &= s->kind == NODE_SUM;
}

void program_init(program *p, const graph *g, const node_id *roots, slong count, slong states)
{
    program_init_implicit(p, g, roots, count, states, &(implicit_equations){0});
}

void program_clear(program *p)
{
    implicit_equations_clear(&p->implicit);
    FREE_ALL(p->read_states, p->variables, p->steps, p->addends, p->results);
}

/* The sum of x[j] y[k - j] for j from `low` to `high`. Two partial sums halve the wait for each. */
static inline double convolve(const double *x, const double *y, int k, int low, int high)
{
    double even = 0, odd = 0;
    int j = low;
    for (; j < high; j += 2) {
        even += x[j] * y[k - j];
        odd += x[j + 1] * y[k - j - 1];
    }
    return even + odd + (j == high ? x[j] * y[k - j] : 0);
}

/* The same from 1 to k, with each term times (rate j - fall). */
static inline double convolve_weighted(const double *x, const double *y, int k, double rate,
                                       double fall)
{
    double sum = 0, weight = -fall;
    for (int j = 1; j <= k; j++) {
        weight += rate;
        sum += weight * x[j] * y[k - j];
    }
    return sum;
}

/* Coefficient k has only just been stored, and a load of it with its neighbour would stall. */
static inline double product_term(const double *x, const double *y, int k)
{
    if (k == 0)
        return x[0] * y[0];
    if (x != y)
        return convolve(x, y, k, 1, k - 1) + (x[0] * y[k] + x[k] * y[0]);
    return 2 * (convolve(x, x, k, 1, (k - 1) / 2) + x[0] * x[k]) +
           (k % 2 ? 0 : x[k / 2] * x[k / 2]);
}

static inline double power_term(const double *a, const double *own, double exponent, int k)
{
    if (k > 0)
        return convolve_weighted(a, own, k, exponent + 1, k) / (k * (a[0] < 0 ? 0 : a[0]));
    return exponent == 0.5 ? sqrt(a[0] < 0 ? 0 : a[0]) : pow(a[0] < 0 ? 0 : a[0], exponent);
}

static void run_steps(power_series *rows, const program *p, slong first, slong end, int k)
{
    power_series *own = rows + p->states + p->variable_count + first;
    for (slong i = first; i < end; i++, own++) {
        const program_step *s = &p->steps[i];
        const double *a = rows[s->a].c, *b = rows[s->b].c;
        double result = 0;
        if (s->kind == NODE_SUM)
            result = weighted_sum(rows, p->addends + s->first, s->count, k) + (k ? 0 : s->constant);
        else if (s->kind == NODE_PRODUCT)
            result = product_term(a, b, k);
        else if (s->kind == NODE_CALL)
            result = k ? convolve_weighted(a, b, k, 1.0 / k, 0) : s->function(a[0]);
        else if (s->kind == NODE_QUOTIENT)
            result = (a[k] - convolve(b, own->c, k, 1, k)) / b[0];
        else if (s->kind == NODE_POWER)
            result = power_term(a, own->c, s->constant, k);
        own->c[k] = result;
    }
}

/* The same where every step is a sum. */
static inline void run_sums(power_series *rows, const program *p, int k)
{
    power_series *own = rows + p->states + p->variable_count;
    const weighted_node *addends = p->addends;
    for (const program_step *s = p->steps, *end = s + p->step_count; s < end; addends += s++->count)
        own++->c[k] = weighted_sum(rows, addends, s->count, k) + (k ? 0 : s->constant);
}

void program_run(power_series *rows, const program *p, int k)
{
    if (p->is_linear) {
        if (p->step_count)
            run_sums(rows, p, k);
        return;
    }
    run_steps(rows, p, 0, p->group_ends[k ? STEPS_BEFORE : STEPS_MATRIX], k);
    if (p->implicit.count == 0)
        return;
    run_steps(rows, p, p->group_ends[STEPS_MATRIX], p->group_ends[STEPS_RESIDUAL], k);
    program_solve(rows, p, k);
    run_steps(rows, p, p->group_ends[STEPS_RESIDUAL], p->step_count, k);
}

void program_run_sizes(power_series *sizes, const power_series *rows, const program *p, int k)
{
    for (slong i = 0, row = p->states + p->variable_count; i < p->step_count; i++, row++) {
        const program_step *s = &p->steps[i];
        const double *a = sizes[s->a].c, *b = sizes[s->b].c, value = fabs(rows[row].c[k]);
        double size = 0;
        if (s->kind == NODE_SUM) {
            size = k ? 0 : fabs(s->constant);
            for (int n = s->first; n < s->first + s->count; n++)
                size += fabs(p->addends[n].weight) * sizes[p->addends[n].of].c[k];
        } else if (s->kind == NODE_PRODUCT) {
            for (int j = 0; j <= k; j++)
                size += a[j] * fabs(rows[s->b].c[k - j]) + b[j] * fabs(rows[s->a].c[k - j]);
        } else if (s->kind == NODE_QUOTIENT) {
            size = (a[k] + fabs(rows[row].c[0]) * b[k]) / fabs(rows[s->b].c[0]);
        } else if (s->kind == NODE_CALL) {
            size = a[k] * fabs(rows[s->b].c[0]);
        }
        sizes[row].c[k] = isfinite(size) && size > value ? size : value;
        if (p->implicit.count && i + 1 == p->group_ends[STEPS_RESIDUAL])
            program_size_solution(sizes, rows, p, k);
    }
}
