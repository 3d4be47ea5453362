#include "signal/waveform.h"

#include "base/limits.h"
#include "base/number.h"

typedef struct {
    const signal_text *signal;
    const msd_system *system;
    msd_error *error;
    bool rounded;
} expander;

void waveform_init(waveform *w)
{
    *w = (waveform){0};
    fmpq_init(w->impulse);
}

static void wave_init(wave *v)
{
    fmpq_init(v->re);
    fmpq_init(v->im);
    fmpq_init(v->rate);
    fmpq_init(v->omega);
    v->power = 0;
}

static void wave_clear(wave *v)
{
    fmpq_clear(v->re);
    fmpq_clear(v->im);
    fmpq_clear(v->rate);
    fmpq_clear(v->omega);
}

void waveform_clear(waveform *w)
{
    for (slong i = 0; i < w->count; i++)
        wave_clear(&w->waves[i]);
    memory_free(w->waves);
    fmpq_clear(w->impulse);
}

/* Takes over `v`, and merges it with any wave of the same shape. */
static void add_wave(waveform *w, wave *v)
{
    for (slong i = 0; i < w->count; i++) {
        wave *other = &w->waves[i];
        if (other->power == v->power && fmpq_equal(other->rate, v->rate) &&
            fmpq_equal(other->omega, v->omega)) {
            fmpq_add(v->re, v->re, other->re);
            fmpq_add(v->im, v->im, other->im);
            wave_clear(other);
            *other = w->waves[--w->count];
            break;
        }
    }
    if (fmpq_is_zero(v->re) && fmpq_is_zero(v->im))
        wave_clear(v);
    else
        *APPEND(w->waves, w->count) = *v;
}

static void add_monomial(waveform *w, slong coefficient, slong power)
{
    wave v;
    wave_init(&v);
    fmpq_set_si(v.re, coefficient, 1);
    v.power = power;
    add_wave(w, &v);
}

static msd_status no_closed_form(const expander *x, const expr *e)
{
    return FAIL_AT(&x->signal->src, e->offset, x->error,
                   "this has no closed form here: use sums and products of powers of t, exp(a*t), "
                   "sin(w*t) and cos(w*t), or a multiple of impulse(t); msd-sim takes any signal");
}

static bool is_plain_number(const waveform *w)
{
    return fmpq_is_zero(w->impulse) &&
           (w->count == 0 || (w->count == 1 && w->waves->power == 0 &&
                              fmpq_is_zero(w->waves->rate) && fmpq_is_zero(w->waves->omega)));
}

static msd_status check_size(const waveform *w, const expander *x)
{
    for (slong i = 0; i < w->count; i++) {
        const wave *v = &w->waves[i];
        if (w->count > LIMIT_SIGNAL_TERMS || v->power > LIMIT_SIGNAL_TERMS)
            return FAIL(x->error, MSD_LIMIT,
                        "the signal is past the limit of %d terms or powers of t",
                        LIMIT_SIGNAL_TERMS);
        if (fmpq_height_bits(v->re) + fmpq_height_bits(v->im) + fmpq_height_bits(v->rate) +
                fmpq_height_bits(v->omega) >
            LIMIT_BITS)
            return FAIL(x->error, MSD_LIMIT,
                        "a number in the signal is past the limit of %d digits", LIMIT_DIGITS);
    }
    return MSD_OK;
}

/* sum += a * b */
static msd_status add_product(waveform *sum, const waveform *a, const waveform *b,
                              const expander *x, const expr *e)
{
    if ((!fmpq_is_zero(a->impulse) && !is_plain_number(b)) ||
        (!fmpq_is_zero(b->impulse) && !is_plain_number(a)))
        return no_closed_form(x, e);
    if (b->count)
        fmpq_addmul(sum->impulse, a->impulse, b->waves->re);
    if (a->count)
        fmpq_addmul(sum->impulse, b->impulse, a->waves->re);
    for (slong i = 0; i < a->count; i++) {
        for (slong j = 0; j < b->count; j++) {
            const wave *p = &a->waves[i], *q = &b->waves[j];
            wave v;
            wave_init(&v);
            fmpq_mul(v.re, p->re, q->re);
            fmpq_submul(v.re, p->im, q->im);
            fmpq_mul(v.im, p->re, q->im);
            fmpq_addmul(v.im, p->im, q->re);
            fmpq_add(v.rate, p->rate, q->rate);
            fmpq_add(v.omega, p->omega, q->omega);
            v.power = p->power + q->power;
            add_wave(sum, &v);
        }
        TRY(check_size(sum, x));
    }
    return MSD_OK;
}

static msd_status multiply(waveform *w, const waveform *factor, const expander *x, const expr *e)
{
    waveform product;
    waveform_init(&product);
    msd_status status = add_product(&product, w, factor, x, e);
    waveform_clear(w);
    *w = product;
    return status;
}

/* Only a single real exponential has a reciprocal of the same kind. */
static msd_status invert(waveform *w, const expander *x, const expr *e)
{
    if (w->count == 0 && fmpq_is_zero(w->impulse))
        return FAIL_AT(&x->signal->src, e->offset, x->error, "division by zero");
    if (w->count != 1 || w->waves->power || !fmpq_is_zero(w->impulse))
        return no_closed_form(x, e);
    fmpq_inv(w->waves->re, w->waves->re);
    fmpq_neg(w->waves->rate, w->waves->rate);
    return MSD_OK;
}

/* Replaces a rational by a function of it, rounded unless the argument is zero. */
static void apply_rounded(fmpq_t value, void (*function)(arb_t, const arb_t, slong), expander *x)
{
    arb_t ball;
    arb_init(ball);
    slong bits = 4 * KEPT_DIGITS + (slong)fmpq_height_bits(value);
    x->rounded |= !fmpq_is_zero(value);
    arb_set_fmpq(ball, value, bits);
    function(ball, ball, bits);
    arf_get_fmpq(value, arb_midref(ball));
    if (!arb_is_exact(ball))
        rounding_apply(value, x->system->model->rounding);
    arb_clear(ball);
}

/* exp, sin or cos of slope*t + phase. */
static void add_exponential(waveform *w, int f, const fmpq_t slope, const fmpq_t phase, expander *x)
{
    for (int sign = 1; sign >= (f == CALL_EXP ? 1 : -1); sign -= 2) {
        wave v;
        wave_init(&v);
        fmpq_set(v.re, phase);
        if (f == CALL_EXP) {
            apply_rounded(v.re, arb_exp, x);
            fmpq_set(v.rate, slope);
        } else {
            /* cos is the real part of exp(i angle), and sin that of -i exp(i angle). */
            fmpq_set(v.im, phase);
            apply_rounded(v.re, f == CALL_COS ? arb_cos : arb_sin, x);
            apply_rounded(v.im, f == CALL_COS ? arb_sin : arb_cos, x);
            fmpq_mul_si(v.im, v.im, f == CALL_COS ? sign : -sign);
            fmpq_div_2exp(v.re, v.re, 1);
            fmpq_div_2exp(v.im, v.im, 1);
            fmpq_mul_si(v.omega, slope, sign);
        }
        add_wave(w, &v);
    }
}

static msd_status expand_call(waveform *w, const waveform *argument, expander *x, const expr *e)
{
    enum { LARGEST_EXPONENT = 700 };
    fmpq *line = _fmpq_vec_init(2);
    bool straight = fmpq_is_zero(argument->impulse);
    for (slong i = 0; i < argument->count && straight; i++) {
        const wave *v = &argument->waves[i];
        straight = v->power <= 1 && fmpq_is_zero(v->rate) && fmpq_is_zero(v->omega);
        if (straight)
            fmpq_set(line + v->power, v->re);
    }
    double phase = rational_to_double(line);
    msd_status status = MSD_OK;
    if (straight && e->value == CALL_IMPULSE && fmpq_is_zero(line) && fmpq_is_one(line + 1))
        fmpq_one(w->impulse);
    else if (straight && e->value == CALL_STEP && fmpq_sgn(line) >= 0 && fmpq_sgn(line + 1) >= 0)
        add_monomial(w, 1, 0);
    else if (straight && e->value == CALL_EXP &&
             (phase > LARGEST_EXPONENT || phase < -LARGEST_EXPONENT))
        status = FAIL(x->error, MSD_LIMIT, "a constant in exp() is past the limit of %d",
                      LARGEST_EXPONENT);
    else if (straight && (e->value == CALL_EXP || e->value == CALL_SIN || e->value == CALL_COS))
        add_exponential(w, e->value, line + 1, line, x);
    else
        status = no_closed_form(x, e);
    _fmpq_vec_clear(line, 2);
    return status;
}

static msd_status expand_power(waveform *w, waveform *base, expander *x, const expr *e)
{
    const expr *above = e->first->next;
    if (!signal_is_constant(above))
        return no_closed_form(x, e);
    fmpq_t exponent;
    fmpq_init(exponent);
    msd_status status =
        signal_constant(exponent, &x->rounded, x->signal, above, x->system, x->error);
    double n = rational_to_double(exponent);
    if (!status && !fmpz_is_one(fmpq_denref(exponent)))
        status = no_closed_form(x, e);
    fmpq_clear(exponent);
    TRY(status);
    if (n > LIMIT_SIGNAL_TERMS || n < -LIMIT_SIGNAL_TERMS)
        return FAIL(x->error, MSD_LIMIT, "a power in the signal is past the limit of %d",
                    LIMIT_SIGNAL_TERMS);
    if (n < 0)
        TRY(invert(base, x, e));
    add_monomial(w, 1, 0);
    for (slong i = FLINT_ABS((slong)n); i > 0; i--)
        TRY(multiply(w, base, x, e));
    return MSD_OK;
}

/* Folds one expanded operand into the value of `e`. */
static msd_status combine(waveform *w, waveform *part, expander *x, const expr *e,
                          const expr *operand)
{
    if (e->kind == EXPR_CALL)
        return expand_call(w, part, x, e);
    if (e->kind == EXPR_POWER)
        return expand_power(w, part, x, e);
    if (e->kind == EXPR_PRODUCT) {
        if (operand->inverted)
            TRY(invert(part, x, operand));
        return multiply(w, part, x, operand);
    }
    waveform sign;
    waveform_init(&sign);
    add_monomial(&sign, operand->inverted ? -1 : 1, 0);
    msd_status status = add_product(w, part, &sign, x, operand);
    waveform_clear(&sign);
    return status;
}

static msd_status expand(waveform *w, expander *x, const expr *e)
{
    msd_status status = MSD_OK;
    if (signal_is_constant(e)) {
        wave v;
        wave_init(&v);
        status = signal_constant(v.re, &x->rounded, x->signal, e, x->system, x->error);
        add_wave(w, &v);
        return status;
    }
    if (e->kind == EXPR_T || e->kind == EXPR_PRODUCT)
        add_monomial(w, 1, e->kind == EXPR_T);
    for (const expr *operand = e->first; operand && !status;
         operand = e->kind == EXPR_POWER ? NULL : operand->next) {
        waveform part;
        waveform_init(&part);
        status = expand(&part, x, operand);
        if (!status)
            status = combine(w, &part, x, e, operand);
        waveform_clear(&part);
    }
    return status;
}

msd_status waveform_from_signal(waveform *w, const signal_text *signal, const msd_system *system,
                                msd_error *error)
{
    expander x = {signal, system, error, false};
    msd_status status = expand(w, &x, signal->root);
    w->rounded = x.rounded;
    return status;
}
