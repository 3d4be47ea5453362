#include "signal/signal_program.h"

#include "base/limits.h"
#include "base/number.h"
#include "syntax/parser.h"

typedef struct {
    signal_program *signal_program;
    const signal_text *signal;
    const msd_system *system;
    source formulas; /* holds the slopes of functions */
    msd_error *error;
    msd_status status; /* the first failure sticks */
} compiler;

void signal_program_clear(signal_program *tp)
{
    FOR_EACH (track, t, tp->tracks, tp->track_count)
        lookup_clear(&t->rows);
    memory_free(tp->tracks);
    memory_free(tp->code);
    *tp = (signal_program){0};
}

static slong degree_of(operation op, const instruction *a, const instruction *b)
{
    if (op == OP_ADD || op == OP_SUBTRACT)
        return FLINT_MAX(a->degree, b->degree);
    if (op == OP_MULTIPLY)
        return FLINT_MIN(a->degree + b->degree, NOT_POLYNOMIAL);
    if (op == OP_DIVIDE)
        return b->degree ? NOT_POLYNOMIAL : a->degree;
    if (op == OP_POWER || op == OP_CALL)
        return a->degree ? NOT_POLYNOMIAL : 0;
    return op == OP_LINE;
}

slong signal_program_push(signal_program *tp, operation op, slong a, slong b)
{
    instruction *in = APPEND(tp->code, tp->length);
    *in = (instruction){op, .a = a, .b = b, .degree = degree_of(op, tp->code + a, tp->code + b)};
    in->timed = op != OP_STEP && op != OP_IMPULSE && in->degree <= 1 && tp->code[a].timed &&
                tp->code[b].timed;
    tp->switch_count += op == OP_STEP;
    return tp->length - 1;
}

slong signal_program_constant(signal_program *tp, double value)
{
    slong at = signal_program_push(tp, OP_CONSTANT, 0, 0);
    tp->code[at].value = value;
    tp->code[at].timed = true;
    return at;
}

slong signal_program_time(signal_program *tp)
{
    const slong at = signal_program_push(tp, OP_LINE, 0, 0);
    tp->code[at].slope = 1;
    tp->code[at].timed = true;
    return at;
}

static slong compile(compiler *c, const expr *e);

static slong push_call(compiler *c, int function, slong argument)
{
    signal_program *tp = c->signal_program;
    /* sin and cos are each other's slopes. */
    for (slong at = argument + 1; at < tp->length; at++)
        if (tp->code[at].op == OP_CALL && tp->code[at].function == function &&
            tp->code[at].a == argument)
            return at;
    const slong at = signal_program_push(tp, OP_CALL, argument, argument);
    tp->code[at].function = function;
    expr slots[] = {{.kind = EXPR_SLOT, .value = (int)argument},
                    {.kind = EXPR_SLOT, .value = (int)at}};
    expr *const arguments[] = {slots, slots + 1};
    const slong slope =
        compile(c, formula_expand(&c->formulas, function_get(function)->slope, arguments, 0));
    tp->code[at].b = slope;
    return at;
}

static slong push_whole_power(signal_program *tp, slong base, slong exponent)
{
    if (exponent <= 1)
        return exponent ? base : signal_program_constant(tp, 1);
    const slong half = push_whole_power(tp, base, exponent / 2);
    const slong square = signal_program_push(tp, OP_MULTIPLY, half, half);
    return exponent % 2 ? signal_program_push(tp, OP_MULTIPLY, square, base) : square;
}

static slong push_power(signal_program *tp, slong base, double exponent)
{
    if (exponent == floor(exponent) && fabs(exponent) < 1e15) {
        slong power = push_whole_power(tp, base, (slong)fabs(exponent));
        return exponent < 0
                   ? signal_program_push(tp, OP_DIVIDE, signal_program_constant(tp, 1), power)
                   : power;
    }
    const slong at = signal_program_push(tp, OP_POWER, base, base);
    tp->code[at].value = exponent;
    /* Lower powers, unlike a quotient, have a value where the base is zero. */
    const slong lower = exponent > 0 && exponent < SIGNAL_ORDER
                            ? push_power(tp, base, exponent - 1)
                            : signal_program_push(tp, OP_DIVIDE, at, base);
    const slong slope =
        signal_program_push(tp, OP_MULTIPLY, signal_program_constant(tp, exponent), lower);
    tp->code[at].b = slope;
    return at;
}

static slong compile_power(compiler *c, const expr *e)
{
    const slong base = compile(c, e->first), exponent = compile(c, e->first->next);
    if (c->signal_program->code[exponent].op == OP_CONSTANT)
        return push_power(c->signal_program, base, c->signal_program->code[exponent].value);
    expr slots[] = {{.kind = EXPR_SLOT, .value = (int)base},
                    {.kind = EXPR_SLOT, .value = (int)exponent}};
    expr *const arguments[] = {slots, slots + 1};
    return compile(c, formula_expand(&c->formulas, "exp(b*log(a))", arguments, 0));
}

/* The table's times become those at which its argument reaches them. */
static slong push_track(compiler *c, const expr *e, slong argument)
{
    signal_program *tp = c->signal_program;
    const source *src = c->signal->src;
    series *results = NEW(series, tp->length);
    signal_program_expand(results, tp, 0, tp->length, interval_at(0), 1);
    const double start = results[argument].c[0].low, rate = results[argument].c[1].low;
    memory_free(results);
    track *t = APPEND(tp->tracks, tp->track_count);
    if (!c->status && (!tp->code[argument].timed || !(rate > 0)))
        c->status = FAIL_AT(src, e->offset, c->error,
                            "here a table is a log that runs forwards, as in table(@FILE, t - 2)");
    if (!c->status)
        c->status = lookup_init(&t->rows, &src->tables[e->first->next->value], true,
                                c->system->model, c->error);
    for (slong k = 0; k < t->rows.count; k++)
        t->rows.x[k] = (t->rows.x[k] - start) / rate;
    t->at = signal_program_push(tp, OP_LINE, 0, 0);
    tp->code[t->at].timed = false;
    return t->at;
}

static slong compile_call(compiler *c, const expr *e)
{
    const slong argument = compile(c, e->first);
    if (e->value == CALL_TABLE)
        return push_track(c, e, argument);
    if (function_get(e->value)->slope)
        return push_call(c, e->value, argument);
    const slong at = signal_program_push(
        c->signal_program, e->value == CALL_STEP ? OP_STEP : OP_IMPULSE, argument, argument);
    c->signal_program->code[at].offset = e->offset;
    return at;
}

static slong compile_list(compiler *c, const expr *e)
{
    const bool sum = e->kind == EXPR_SUM;
    const operation plain = sum ? OP_ADD : OP_MULTIPLY, inverse = sum ? OP_SUBTRACT : OP_DIVIDE;
    const expr *operand = e->first;
    slong result =
        operand->inverted ? signal_program_constant(c->signal_program, !sum) : compile(c, operand);
    for (operand = operand->inverted ? operand : operand->next; operand; operand = operand->next)
        result = signal_program_push(c->signal_program, operand->inverted ? inverse : plain, result,
                                     compile(c, operand));
    return result;
}

/* Other functions of constants are left to the program, where any power of them can be taken. */
static bool is_exact_constant(const expr *e)
{
    bool constant = e->kind != EXPR_T && e->kind != EXPR_SLOT &&
                    (e->kind != EXPR_CALL || e->value == CALL_SQRT);
    for (const expr *operand = e->first; operand && constant; operand = operand->next)
        constant = is_exact_constant(operand);
    return constant;
}

static slong compile_constant(compiler *c, const expr *e)
{
    fmpq_t value;
    evaluator ev = signal_evaluator(c->signal, c->system, c->error);
    fmpq_init(value);
    c->status = evaluate_number(value, &ev, e);
    const slong at = signal_program_constant(c->signal_program, rational_to_double(value));
    fmpq_clear(value);
    return at;
}

static slong compile(compiler *c, const expr *e)
{
    if (!c->status && c->signal_program->length > LIMIT_EXPANSION)
        c->status = FAIL(c->error, MSD_LIMIT, "the signal is past the limit of %d operations",
                         LIMIT_EXPANSION);
    if (c->status)
        return signal_program_constant(c->signal_program, 0);
    if (e->kind == EXPR_SLOT)
        return e->value;
    if (is_exact_constant(e))
        return compile_constant(c, e);
    if (e->kind == EXPR_T)
        return signal_program_time(c->signal_program);
    if (e->kind == EXPR_CALL)
        return compile_call(c, e);
    return e->kind == EXPR_POWER ? compile_power(c, e) : compile_list(c, e);
}

msd_status signal_program_compile(slong *result, signal_program *tp, const signal_text *signal,
                                  const msd_system *system, msd_error *error)
{
    compiler c = {tp, signal, system, .error = error};
    *result = compile(&c, signal->root);
    source_clear(&c.formulas);
    return c.status;
}
