/* Taylor arithmetic on a program. It goes one order at a time, since a function's coefficient of
 * each order needs only lower ones of its slope, which comes after it on the program. */
#include "base/number.h"
#include "signal/signal_program.h"

static bool holds_a_repeat_of(interval x, double angle)
{
    return ceil((x.low - angle) / (2 * PI)) <= floor((x.high - angle) / (2 * PI));
}

static interval function_range(const function_row *f, interval x)
{
    if (x.low == x.high)
        return interval_at(f->value(x.low));
    interval y = interval_between(f->value(x.low), f->value(x.high));
    if (!f->periodic || isnan(x.low + x.high))
        return f->periodic && x.low < x.high ? (interval){-1, 1} : y;
    return (interval){holds_a_repeat_of(x, f->crest + PI) ? -1 : y.low,
                      holds_a_repeat_of(x, f->crest) ? 1 : y.high};
}

static interval value_of(const instruction *in, const series *a, const series *b, interval t)
{
    switch (in->op) {
    case OP_LINE:
        return interval_between(in->value + in->slope * (t.low - in->origin),
                                in->value + in->slope * (t.high - in->origin));
    case OP_ADD:
        return interval_add(a->c[0], b->c[0]);
    case OP_SUBTRACT:
        return interval_subtract(a->c[0], b->c[0]);
    case OP_MULTIPLY:
        return a == b ? interval_square(a->c[0]) : interval_multiply(a->c[0], b->c[0]);
    case OP_DIVIDE:
        return interval_divide(a->c[0], b->c[0]);
    case OP_POWER:
        return interval_between(pow(a->c[0].low, in->value), pow(a->c[0].high, in->value));
    case OP_CALL:
        return function_range(function_get(in->function), a->c[0]);
    default:
        return interval_at(in->value);
    }
}

/* The sum of x[j] y[k - j] for j from `low` to `high`, and with `weighted` of j times those. */
static interval convolve(const series *x, const series *y, slong k, slong low, slong high,
                         bool weighted)
{
    interval sum = interval_at(0);
    for (slong j = low; j <= high; j++)
        sum = interval_add(
            sum, interval_scale(interval_multiply(x->c[j], y->c[k - j]), weighted ? (double)j : 1));
    return sum;
}

static interval coefficient(const series *results, const signal_program *tp, slong at, slong k)
{
    const instruction *in = &tp->code[at];
    const series *a = results + in->a, *b = results + in->b;
    const slong top_a = FLINT_MIN(tp->code[in->a].degree, k),
                top_b = FLINT_MIN(tp->code[in->b].degree, k);
    switch (in->op) {
    case OP_LINE:
        return interval_at(in->slope);
    case OP_ADD:
        return interval_add(a->c[k], b->c[k]);
    case OP_SUBTRACT:
        return interval_subtract(a->c[k], b->c[k]);
    case OP_MULTIPLY:
        return convolve(a, b, k, k - top_b, top_a, false);
    case OP_DIVIDE:
        return interval_divide(
            interval_subtract(a->c[k], convolve(b, results + at, k, 1, top_b, false)), b->c[0]);
    default:
        return interval_scale(convolve(a, b, k, 1, top_a, true), 1 / (double)k);
    }
}

void signal_program_expand(series *results, const signal_program *tp, slong first, slong end,
                           interval t, slong order)
{
    for (slong at = first; at < end; at++) {
        const instruction *in = &tp->code[at];
        results[at].c[0] = value_of(in, results + in->a, results + in->b, t);
    }
    for (slong k = 1; k <= order; k++)
        for (slong at = first; at < end; at++)
            if (k <= tp->code[at].degree)
                results[at].c[k] = coefficient(results, tp, at, k);
}
