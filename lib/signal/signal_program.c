#include "signal/signal_program.h"

#include "base/limits.h"
#include "base/number.h"
#include "syntax/parser.h"

typedef struct {
    signal_program *sp;
    evaluator *ev;
    slong operations;
    msd_status status; /* the first failure sticks */
} compiler;

void signal_program_clear(signal_program *sp)
{
    FOR_EACH (track, t, sp->tracks, sp->track_count)
        lookup_clear(&t->rows);
    graph_clear(&sp->graph);
    program_clear(&sp->code);
    FREE_ALL(sp->lines, sp->tracks, sp->switches, sp->timed, sp->at);
    *sp = (signal_program){0};
}

/* Other functions of constants are left to the graph, where any power of them can be taken. */
static bool is_exact_constant(const expr *e)
{
    bool constant = e->kind != EXPR_T && (e->kind != EXPR_CALL || e->value == CALL_SQRT);
    for (const expr *operand = e->first; operand && constant; operand = operand->next)
        constant = is_exact_constant(operand);
    return constant;
}

static node_id compile_leaf(graph *g, const expr *e, void *data)
{
    compiler *c = data;
    if (!c->status && ++c->operations > LIMIT_EXPANSION)
        c->status = FAIL(c->ev->error, MSD_LIMIT, "the signal is past the limit of %d operations",
                         LIMIT_EXPANSION);
    if (c->status)
        return ZERO_NODE;
    if (is_exact_constant(e)) {
        LOCAL(fmpq, value);
        c->status = evaluate_number(value, c->ev, e);
        return graph_constant(g, rational_to_double(value));
    }
    if (e->kind == EXPR_CALL && e->value == CALL_FRACTION) {
        const node_id cycles = graph_from_expr(g, e->first, compile_leaf, c);
        return graph_mix(g, 1, cycles, -1, graph_call(g, CALL_FLOOR, cycles, e->offset));
    }
    if (e->kind != EXPR_CALL || e->value != CALL_TABLE)
        return e->kind == EXPR_T ? graph_variable(g, LINE_TIME, 0, false) : NO_NODE;
    const node_id argument = graph_from_expr(g, e->first, compile_leaf, c);
    track *t = APPEND(c->sp->tracks, c->sp->track_count);
    *t = (track){.argument = argument, .offset = e->offset};
    if (!c->status)
        c->status = lookup_init(&t->rows, &c->ev->src->tables[e->first->next->value], AGAINST_TIME,
                                c->ev->model, c->ev->error);
    return graph_variable(g, FIRST_TRACK + (int)c->sp->track_count - 1, 0, false);
}

/* u while it is within the limit, and otherwise the limit that it has passed. */
static node_id clamp(node_id *within, graph *g, node_id u, double limit)
{
    for (int side = 0; side < 2; side++)
        within[side] = graph_call(
            g, CALL_STEP, graph_sum(g, &(weighted_node){side ? 1 : -1, u}, 1, limit), NOWHERE);
    return graph_mix(g, 1, graph_product(g, graph_product(g, within[0], within[1]), u), limit,
                     graph_mix(g, 1, within[1], -1, within[0]));
}

static void classify_rows(signal_program *sp)
{
    const program *p = &sp->code;
    for (slong row = 0; row < program_rows(p); row++) {
        const program_step *s = program_step_at(p, row);
        bool timed = s ? s->kind != NODE_CALL && s->degree <= 1 : p->variables[row] == LINE_TIME;
        for (int i = 0; s && i < s->count; i++)
            timed &= sp->timed[p->addends[s->first + i].of];
        sp->timed[row] =
            timed && (!s || s->kind == NODE_SUM || (sp->timed[s->a] && sp->timed[s->b]));
        if (s && (step_calls(s, CALL_STEP) || step_calls(s, CALL_FLOOR)))
            *APPEND(sp->switches, sp->switch_count) = row;
    }
}

/* A table's times become those at which its argument reaches them. */
static msd_status time_track(track *t, const signal_program *sp, slong row, const evaluator *ev)
{
    double rate;
    signal_program_zero_of(&rate, sp, row);
    if (!sp->timed[row] || !(rate > 0))
        return FAIL_AT(ev->src, t->offset, ev->error,
                       "here a table is a log that runs forwards, as in table(@FILE, t - 2)");
    for (slong k = 0; k < t->rows.count; k++)
        t->rows.x[k] = (t->rows.x[k] - sp->at[row].c[0].low) / rate;
    return MSD_OK;
}

msd_status signal_program_init(signal_program *sp, const expr *signal, evaluator *ev, bool logged,
                               double delay, double limit)
{
    *sp = (signal_program){.graph.as_written = true};
    graph *g = &sp->graph;
    compiler c = {sp, .ev = ev};
    graph_reset(g);
    if (signal || logged)
        sp->root = signal ? graph_from_expr(g, signal, compile_leaf, &c)
                          : graph_variable(g, LINE_LOG, 0, false);
    TRY(c.status);
    if (delay > 0)
        sp->root = graph_product(
            g, graph_call(g, CALL_STEP, graph_variable(g, LINE_TIME, 0, false), NOWHERE), sp->root);
    node_id *roots = NEW(node_id, RESULT_TRACKS + sp->track_count);
    roots[RESULT_VALUE] = sp->root =
        isfinite(limit) ? clamp(roots + RESULT_WITHIN, g, sp->root, limit) : sp->root;
    for (slong k = 0; k < sp->track_count; k++)
        roots[RESULT_TRACKS + k] = sp->tracks[k].argument;
    program_init(&sp->code, g, roots, RESULT_TRACKS + sp->track_count, 0);
    memory_free(roots);
    const slong rows = program_rows(&sp->code);
    sp->lines = NEW(straight_line, FIRST_TRACK + sp->track_count);
    sp->timed = NEW(bool, rows);
    sp->at = NEW(interval_series, 2 * rows);
    sp->over = sp->at + rows;
    classify_rows(sp);
    sp->lines[LINE_TIME].slope = 1;
    for (slong k = 0; k < sp->track_count; k++)
        TRY(time_track(&sp->tracks[k], sp, sp->code.results[RESULT_TRACKS + k], ev));
    sp->lines[LINE_TIME].origin = delay;
    return MSD_OK;
}

void signal_program_expand(interval_series *rows, const signal_program *sp, slong first, slong end,
                           interval t, slong order)
{
    for (slong row = first; row < sp->code.variable_count; row++) {
        const straight_line *l = &sp->lines[sp->code.variables[row]];
        rows[row].c[0] = interval_between(l->value + l->slope * (t.low - l->origin),
                                          l->value + l->slope * (t.high - l->origin));
        rows[row].c[1] = interval_at(l->slope);
    }
    program_bound(rows, &sp->code, first, end, order);
}

double signal_program_zero_of(double *slope, const signal_program *sp, slong row)
{
    signal_program_expand(sp->at, sp, 0, row + 1, interval_at(0), 1);
    *slope = sp->at[row].c[1].low;
    return 0 - sp->at[row].c[0].low / *slope;
}
