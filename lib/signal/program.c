#include "signal/program.h"

#include "base/number.h"

#include <math.h>

/* The operands of an instruction follow it, up to `end`. */
struct instruction {
    expr_kind kind;
    function_name function;
    bool inverted;
    double value; /* of a number, or the latched sign of a switch's argument */
    slong end;
};

/* Taylor coefficients in t. */
typedef struct {
    double c[MOST_DERIVATIVES + 1];
} series;

typedef enum { USE_LATCHED, COMPARE, LATCH } switch_mode;

typedef struct {
    instruction *code;
    double t, impulse;
    slong order;
    switch_mode mode;
    bool moved;
} machine;

static void multiply(series *a, const series *b, slong order)
{
    for (slong n = order; n >= 0; n--) {
        double sum = 0;
        for (slong k = 0; k <= n; k++)
            sum += a->c[k] * b->c[n - k];
        a->c[n] = sum;
    }
}

static void divide(series *a, const series *b, slong order)
{
    for (slong n = 0; n <= order; n++) {
        for (slong k = 0; k < n; k++)
            a->c[n] -= a->c[k] * b->c[n - k];
        a->c[n] /= b->c[0];
    }
}

/* a = f(a), given f's Taylor coefficients at a's value. */
static void compose(series *a, const series *f, slong order)
{
    series change = *a;
    change.c[0] = 0;
    *a = (series){{f->c[order]}};
    for (slong k = order - 1; k >= 0; k--) {
        multiply(a, &change, order);
        a->c[0] = f->c[k];
    }
}

static void raise_to(series *a, double exponent, slong order)
{
    series f;
    double binomial = 1;
    for (slong k = 0; k <= order; k++) {
        f.c[k] = binomial == 0 ? 0 : binomial * pow(a->c[0], exponent - (double)k);
        binomial *= (exponent - (double)k) / (double)(k + 1);
    }
    compose(a, &f, order);
}

/* Coefficient k of a smooth function at x, given the earlier ones. */
static double coefficient(function_name function, double x, const series *f, slong k)
{
    double n = (double)k;
    if (function == CALL_EXP)
        return k ? f->c[k - 1] / n : exp(x);
    if (function == CALL_LOG)
        return k ? -pow(-x, -n) / n : log(x);
    if (function == CALL_TANH) {
        double square = 0;
        for (slong j = 0; j < k; j++)
            square += f->c[j] * f->c[k - 1 - j];
        return k ? ((k == 1) - square) / n : tanh(x);
    }
    if (k >= 2)
        return -f->c[k - 2] / (n * (n - 1));
    if (function == CALL_SIN)
        return k ? cos(x) : sin(x);
    return k ? -sin(x) : cos(x);
}

static void apply_smooth(series *a, function_name function, slong order)
{
    series f;
    for (slong k = 0; k <= order; k++)
        f.c[k] = coefficient(function, a->c[0], &f, k);
    compose(a, &f, order);
}

static bool is_switch(function_name function)
{
    return function == CALL_ABS || function == CALL_SIGN || function == CALL_STEP;
}

static void apply_switch(series *a, instruction *in, machine *m)
{
    double sign = m->mode == USE_LATCHED ? in->value : (a->c[0] > 0) - (a->c[0] < 0);
    if (in->function == CALL_STEP && sign == 0)
        sign = 1;
    m->moved |= sign != in->value;
    if (m->mode == LATCH)
        in->value = sign;
    if (in->function == CALL_ABS)
        multiply(a, &(series){{sign}}, m->order);
    else
        *a = (series){{in->function == CALL_STEP ? sign > 0 : sign}};
}

static void apply_call(series *a, instruction *in, machine *m)
{
    if (is_switch(in->function))
        apply_switch(a, in, m);
    else if (in->function == CALL_IMPULSE)
        *a = (series){{m->impulse}};
    else if (in->function == CALL_SQRT)
        raise_to(a, 0.5, m->order);
    else
        apply_smooth(a, in->function, m->order);
}

static series run(machine *m, slong at)
{
    instruction *in = &m->code[at];
    if (in->kind == EXPR_NUMBER || in->kind == EXPR_T)
        return in->kind == EXPR_T ? (series){{m->t, 1}} : (series){{in->value}};
    series a = {{in->kind == EXPR_PRODUCT}};
    for (slong next = at + 1; next < in->end; next = m->code[next].end) {
        series b = run(m, next);
        bool inverted = m->code[next].inverted;
        if (in->kind == EXPR_SUM) {
            for (slong k = 0; k <= m->order; k++)
                a.c[k] += inverted ? -b.c[k] : b.c[k];
        } else if (in->kind == EXPR_PRODUCT && next > at + 1 && a.c[0] == 0 && !isfinite(b.c[0])) {
            continue; /* as in step(t - 1)*sqrt(t - 1) before it switches on */
        } else if (in->kind == EXPR_PRODUCT) {
            (inverted ? divide : multiply)(&a, &b, m->order);
        } else if (next == at + 1) {
            a = b;
        } else if (m->code[next].kind == EXPR_NUMBER) {
            raise_to(&a, b.c[0], m->order);
        } else {
            apply_smooth(&a, CALL_LOG, m->order);
            multiply(&a, &b, m->order);
            apply_smooth(&a, CALL_EXP, m->order);
        }
    }
    if (in->kind == EXPR_CALL)
        apply_call(&a, in, m);
    return a;
}

static msd_status compile(program *p, const signal_text *signal, const expr *e,
                          const msd_system *system, msd_error *error)
{
    slong at = p->length;
    *APPEND(p->code, p->length) = (instruction){e->kind, .inverted = e->inverted};
    msd_status status = MSD_OK;
    if (signal_is_constant(e)) {
        fmpq_t value;
        bool rounded = false;
        fmpq_init(value);
        status = signal_constant(value, &rounded, signal, e, system, error);
        p->code[at].kind = EXPR_NUMBER;
        p->code[at].value = rational_to_double(value);
        fmpq_clear(value);
    } else {
        if (e->kind == EXPR_CALL) {
            p->code[at].function = (function_name)e->value;
            p->switch_count += is_switch(p->code[at].function);
        }
        for (const expr *operand = e->first; operand && !status; operand = operand->next)
            status = compile(p, signal, operand, system, error);
    }
    p->code[at].end = p->length;
    return status;
}

/* How many impulses are multiplied together in `e`; 2 also for one inside a function. */
static int impulse_degree(const expr *e)
{
    if (e->kind == EXPR_CALL && e->value == CALL_IMPULSE)
        return 1;
    int degree = 0;
    for (const expr *operand = e->first; operand && degree < 2; operand = operand->next) {
        int here = impulse_degree(operand);
        if (e->kind == EXPR_SUM)
            degree = FLINT_MAX(degree, here);
        else
            degree += e->kind == EXPR_PRODUCT && !operand->inverted ? here : 2 * here;
    }
    return degree;
}

msd_status program_init(program *p, const signal_text *signal, const msd_system *system,
                        msd_error *error)
{
    *p = (program){0};
    int degree = impulse_degree(signal->root);
    if (degree > 1)
        return FAIL_AT(&signal->src, signal->root->offset, error,
                       "impulse(t) can only be scaled and added");
    TRY(compile(p, signal, signal->root, system, error));
    machine with = {p->code, .impulse = 1, .mode = LATCH}, without = {p->code, .mode = LATCH};
    if (degree)
        p->impulse = run(&with, 0).c[0] - run(&without, 0).c[0];
    return MSD_OK;
}

void program_clear(program *p)
{
    memory_free(p->code);
    *p = (program){0};
}

bool program_is_constant(const program *p)
{
    return p->code->kind == EXPR_NUMBER;
}

bool program_switches(program *p, double t, bool latch)
{
    machine m = {p->code, t, .mode = latch ? LATCH : COMPARE};
    if (p->switch_count)
        run(&m, 0);
    return m.moved;
}

void program_run(double *derivatives, const program *p, double t, slong order)
{
    machine m = {p->code, t, .order = order};
    series result = run(&m, 0);
    double factorial = 1;
    for (slong k = 0; k <= order; k++) {
        derivatives[k] = result.c[k] * factorial;
        factorial *= (double)(k + 1);
    }
}
