#include "algebra/formula.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>
#include <stdlib.h>

void math_pool_clear(math_pool *p)
{
    for (slong i = 0; i < p->count; i++) {
        AUTO_FREE math *m = p->nodes[i];
        if (m->kind == MATH_POLY && !m->borrowed)
            fmpz_mpoly_clear(m->poly, m->ring->ctx);
        memory_free(m->text);
    }
    memory_free(p->nodes);
    *p = (math_pool){0};
}

/* Takes over the text. */
static math *node(math_pool *p, math_kind kind, char *words, const math *left, const math *right)
{
    math *m = NEW(math, 1);
    *m = (math){kind, words, left, right, .ring = NULL};
    return *APPEND(p->nodes, p->count) = m;
}

const math *math_name(math_pool *p, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text name = {0};
    text_vprintf(&name, format, arguments);
    va_end(arguments);
    return node(p, MATH_NAME, text_release(&name), NULL, NULL);
}

const char *math_inline(math_pool *p, const math *m)
{
    m = math_or_zero(p, m);
    text mark = {0};
    text_printf(&mark, "\1%ld\2", p->count);
    return node(p, MATH_GROUP, text_release(&mark), m, NULL)->text;
}

static const math *split_words(math_pool *p, const char *rest)
{
    text plain = {0};
    text_add_bytes(&plain, rest, strcspn(rest, "\1"));
    rest += plain.length;
    const math *inlined = NULL;
    char *end = NULL;
    const slong index = *rest ? strtol(rest + 1, &end, 10) : -1;
    if (index >= 0 && index < p->count && *end == '\2' && p->nodes[index]->kind == MATH_GROUP)
        inlined = p->nodes[index]->left;
    const math *more = *rest ? split_words(p, inlined ? end + 1 : rest + 1) : NULL;
    return node(p, MATH_WORDS, text_release(&plain), inlined, more);
}

const math *math_vwords(math_pool *p, const char *format, va_list arguments)
{
    AUTO(text) words = {0};
    text_vprintf(&words, format, arguments);
    return split_words(p, words.data);
}

const math *math_words(math_pool *p, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const math *m = math_vwords(p, format, arguments);
    va_end(arguments);
    return m;
}

static const math *signed_number(math_pool *p, text *digits, bool negative)
{
    const math *m = node(p, MATH_NUMBER, text_release(digits), NULL, NULL);
    return negative ? math_negate(p, m) : m;
}

const math *math_digits(math_pool *p, const char *digits, int length)
{
    text copy = {0};
    text_add_bytes(&copy, digits, (size_t)length);
    return signed_number(p, &copy, false);
}

const math *math_integer(math_pool *p, slong value)
{
    text digits = {0};
    text_printf(&digits, "%ld", FLINT_ABS(value));
    return signed_number(p, &digits, value < 0);
}

const math *math_decimal(math_pool *p, double value, int digits)
{
    text spelt = {0};
    if (digits)
        text_printf(&spelt, "%.*g", digits, fabs(value));
    else
        text_add_double(&spelt, fabs(value));
    return signed_number(p, &spelt, value < 0);
}

const math *math_ball(math_pool *p, const arb_t value, int digits)
{
    const double rounded = ball_to_double(value);
    if (arf_is_zero(arb_midref(value)) || (digits <= 15 && isnormal(rounded)))
        return math_decimal(p, rounded, digits);
    LOCAL(arb, size);
    arf_abs(arb_midref(size), arb_midref(value));
    char *spelt = arb_get_str(size, digits ? digits : 17, ARB_STR_NO_RADIUS);
    text copy = {0};
    /* Zeros that end a fraction say nothing. */
    size_t end = strcspn(spelt, "e"), kept = end;
    while (memchr(spelt, '.', kept) && strchr("0.", spelt[kept - 1]))
        kept--;
    text_printf(&copy, "%.*s%s", (int)kept, spelt, spelt + end);
    flint_free(spelt);
    return signed_number(p, &copy, arf_sgn(arb_midref(value)) < 0);
}

const math *math_poly(math_pool *p, const fmpz_mpoly_t poly, const ring *r)
{
    math *m = node(p, MATH_POLY, NULL, NULL, NULL);
    m->ring = r;
    fmpz_mpoly_init(m->poly, r->ctx);
    fmpz_mpoly_set(m->poly, poly, r->ctx);
    return m;
}

static const math *borrowed_poly(math_pool *p, const fmpz_mpoly_t poly, const ring *r)
{
    math *m = node(p, MATH_POLY, NULL, NULL, NULL);
    m->ring = r;
    m->borrowed = true;
    *m->poly = *poly;
    return m;
}

static bool is_one(const math *m)
{
    return !m || (m->kind == MATH_NUMBER && !strcmp(m->text, "1")) ||
           (m->kind == MATH_POLY && fmpz_mpoly_is_one(m->poly, m->ring->ctx));
}

bool poly_needs_decimals(const fmpz_mpoly_t poly, const ring *r)
{
    return r->rounded && FLINT_ABS(fmpz_mpoly_max_bits(poly)) > 60;
}

bool ratfn_needs_decimals(const ratfn *f)
{
    return poly_needs_decimals(f->num, f->ring) || poly_needs_decimals(f->den, f->ring);
}

const math *math_in_decimals(math_pool *p, const fmpz_mpoly_t poly, const ring *r,
                             const fmpz_t divisor, int digits)
{
    const math *sum = NULL;
    LOCAL(arb, value);
    LOCAL_POLY(monomial, r);
    for (slong i = 0; i < poly->length; i++) {
        arb_fmpz_div_fmpz(value, poly->coeffs + i, divisor, 128);
        fmpz_mpoly_get_term_monomial(monomial, poly, i, r->ctx);
        sum =
            math_add(p, sum, math_times(p, math_ball(p, value, digits), math_poly(p, monomial, r)));
    }
    return math_or_zero(p, sum);
}

const math *math_poly_to_scale(math_pool *p, const fmpz_mpoly_t poly, const ring *r)
{
    if (!poly_needs_decimals(poly, r))
        return math_poly(p, poly, r);
    LOCAL(fmpz, size);
    fmpz_abs(size, poly->coeffs);
    return math_in_decimals(p, poly, r, size, FULL_DIGITS);
}

static const math *decimal_fraction(math_pool *p, const ratfn *f)
{
    return math_over(p, math_in_decimals(p, f->num, f->ring, f->den->coeffs, FULL_DIGITS),
                     math_in_decimals(p, f->den, f->ring, f->den->coeffs, FULL_DIGITS));
}

typedef const math *poly_maker(math_pool *p, const fmpz_mpoly_t poly, const ring *r);

static const math *fraction_by(poly_maker *make, math_pool *p, const ratfn *f)
{
    if (ratfn_needs_decimals(f))
        return decimal_fraction(p, f);
    const math *above = make(p, f->num, f->ring);
    return fmpz_mpoly_is_one(f->den, f->ring->ctx)
               ? above
               : node(p, MATH_QUOTIENT, NULL, above, make(p, f->den, f->ring));
}

const math *math_fraction(math_pool *p, const ratfn *f)
{
    return fraction_by(math_poly, p, f);
}

const math *math_borrowed_fraction(math_pool *p, const ratfn *f)
{
    return fraction_by(borrowed_poly, p, f);
}

/* 1 - a T, not -T a + 1. */
static const math *positive_first(math_pool *p, const fmpz_mpoly_t poly, const ring *r)
{
    if (poly->length == 0 || fmpz_sgn(poly->coeffs) > 0)
        return math_poly(p, poly, r);
    LOCAL_POLY(part, r);
    const math *m = NULL;
    if (poly_plain_sign(poly) || poly_degree(poly, r) > 0) {
        fmpz_mpoly_neg(part, poly, r->ctx);
        m = math_negate(p, math_poly(p, part, r));
    } else {
        const math *sides = math_comparison(p, poly, r, "=");
        m = sides->left;
        for (slong i = 0; i < sides->right->poly->length; i++) {
            fmpz_mpoly_get_term(part, sides->right->poly, i, r->ctx);
            m = math_subtract(p, m, math_poly(p, part, r));
        }
    }
    return m;
}

/* A monomial times a sum of symbols is common, and FLINT is slow to find that it has no more
 * factors. */
static bool find_factors(fmpz_mpoly_factor_t found, const fmpz_mpoly_t poly, const ring *r)
{
    LOCAL_POLY(content, r);
    LOCAL_POLY(rest, r);
    fmpz_mpoly_term_content(content, poly, r->ctx);
    if (fmpz_mpoly_total_degree_si(poly, r->ctx) != fmpz_mpoly_total_degree_si(content, r->ctx) + 1)
        return fmpz_mpoly_factor(found, poly, r->ctx);
    if (fmpz_sgn(poly->coeffs) < 0)
        fmpz_mpoly_neg(content, content, r->ctx);
    fmpz_set(found->constant, content->coeffs);
    for (slong v = 0; v < r->count; v++) {
        const slong power = fmpz_mpoly_get_term_var_exp_si(content, 0, v, r->ctx);
        if (power == 0)
            continue;
        fmpz_mpoly_gen(rest, v, r->ctx);
        fmpz_mpoly_factor_append_ui(found, rest, (ulong)power, r->ctx);
    }
    fmpz_mpoly_divides(rest, poly, content, r->ctx);
    fmpz_mpoly_factor_append_ui(found, rest, 1, r->ctx);
    return true;
}

static const math *shorter_in_factors(math_pool *p, const fmpz_mpoly_t poly, const ring *r,
                                      const math *plain)
{
    enum { MOST_TERMS = 30 };
    if (!p->factors || poly->length < 3 || poly->length > MOST_TERMS || poly_degree(poly, r) > 0)
        return plain;
    fmpz_mpoly_factor_t found;
    fmpz_mpoly_factor_init(found, r->ctx);
    LOCAL_POLY(number, r);
    const math *m = plain;
    if (find_factors(found, poly, r)) {
        /* A minus goes into a factor that has terms of both signs. */
        for (slong i = 0; i < found->num && fmpz_sgn(found->constant) < 0; i++)
            if (fmpz_is_odd(found->exp + i) && !poly_plain_sign(found->poly + i)) {
                fmpz_neg(found->constant, found->constant);
                fmpz_mpoly_neg(found->poly + i, found->poly + i, r->ctx);
            }
        fmpz_mpoly_set_fmpz(number, found->constant, r->ctx);
        m = positive_first(p, number, r);
        for (slong i = 0; i < found->num; i++)
            m = math_times(
                p, m,
                math_power(p, positive_first(p, found->poly + i, r), fmpz_get_si(found->exp + i)));
    }
    fmpz_mpoly_factor_clear(found, r->ctx);
    return math_length(m) < math_length(plain) ? m : plain;
}

const math *math_ratio(math_pool *p, const ratfn *f)
{
    return math_scaled_within(p, f, NULL);
}

const math *math_scaled(math_pool *p, const ratfn *f, const math *m)
{
    return ratfn_is_zero(f) ? NULL : math_times(p, math_ratio(p, f), m);
}

const math *math_scaled_within(math_pool *p, const ratfn *f, const math *m)
{
    enum { MOST_REORDERED = 64 };
    if (f->num->length > MOST_REORDERED || ratfn_needs_decimals(f))
        return math_times(p, math_fraction(p, f), m);
    const math *above = shorter_in_factors(p, f->num, f->ring, positive_first(p, f->num, f->ring));
    return math_over(p, math_times(p, above, m),
                     shorter_in_factors(p, f->den, f->ring, math_poly(p, f->den, f->ring)));
}

const math *math_negate(math_pool *p, const math *a)
{
    if (!a)
        return NULL;
    return a->kind == MATH_NEGATION ? a->left : node(p, MATH_NEGATION, NULL, a, NULL);
}

const math *math_add(math_pool *p, const math *a, const math *b)
{
    if (a && b && b->kind == MATH_SUM)
        return math_add(p, math_add(p, a, b->left), b->right);
    return !a ? b : !b ? a : node(p, MATH_SUM, NULL, a, b);
}

const math *math_subtract(math_pool *p, const math *a, const math *b)
{
    return math_add(p, a, math_negate(p, b));
}

const math *math_times(math_pool *p, const math *a, const math *b)
{
    if (a && a->kind == MATH_NEGATION)
        return math_negate(p, math_times(p, a->left, b));
    if (b && b->kind == MATH_NEGATION)
        return math_negate(p, math_times(p, a, b->left));
    if (is_one(a) || is_one(b))
        return is_one(b) && a ? a : b;
    return node(p, MATH_PRODUCT, NULL, a, b);
}

const math *math_over(math_pool *p, const math *a, const math *b)
{
    if (a && a->kind == MATH_NEGATION)
        return math_negate(p, math_over(p, a->left, b));
    return is_one(b) ? a : node(p, MATH_QUOTIENT, NULL, a ? a : math_integer(p, 1), b);
}

const math *math_raise(math_pool *p, const math *a, const math *exponent)
{
    return node(p, MATH_POWER, NULL, a, exponent);
}

const math *math_power(math_pool *p, const math *a, slong exponent)
{
    if (exponent == 0 || exponent == 1 || is_one(a))
        return exponent ? a : NULL;
    return math_raise(p, a, math_integer(p, exponent));
}

const math *math_call(math_pool *p, const char *function, const math *argument)
{
    return node(p, MATH_CALL, string_copy(function), math_or_zero(p, argument), NULL);
}

const math *math_call2(math_pool *p, const char *function, const math *first, const math *second)
{
    return node(p, MATH_CALL, string_copy(function), math_or_zero(p, first),
                math_or_zero(p, second));
}

const math *math_apply(math_pool *p, const math *signal, const math *argument)
{
    return node(p, MATH_APPLY, NULL, signal, argument);
}

const math *math_impulse(math_pool *p, slong primes, const math *time)
{
    text name = {0};
    text_add(&name, "impulse");
    text_repeat(&name, '\'', primes);
    return node(p, MATH_CALL, text_release(&name), time, NULL);
}

const math *math_imaginary(math_pool *p, const math *number)
{
    const bool negative = number->kind == MATH_NEGATION;
    text digits = {0};
    text_printf(&digits, "%si", (negative ? number->left : number)->text);
    return signed_number(p, &digits, negative);
}

const math *math_group(math_pool *p, const math *a)
{
    return node(p, MATH_GROUP, NULL, math_or_zero(p, a), NULL);
}

const math *math_or_zero(math_pool *p, const math *a)
{
    return a ? a : math_integer(p, 0);
}

const math *math_relation(math_pool *p, const math *a, const char *sign, const math *b)
{
    return node(p, MATH_RELATION, string_copy(sign), math_or_zero(p, a), math_or_zero(p, b));
}

const math *math_equal(math_pool *p, const math *a, const math *b)
{
    return math_relation(p, a, "=", b);
}

const math *math_comparison(math_pool *p, const fmpz_mpoly_t poly, const ring *r, const char *sign)
{
    fmpz_mpoly_t sides[2], one;
    fmpz_mpoly_init(sides[0], r->ctx);
    fmpz_mpoly_init(sides[1], r->ctx);
    fmpz_mpoly_init(one, r->ctx);
    for (slong i = 0; i < poly->length; i++) {
        fmpz_mpoly_get_term(one, poly, i, r->ctx);
        if (fmpz_sgn(one->coeffs) > 0)
            fmpz_mpoly_add(sides[0], sides[0], one, r->ctx);
        else
            fmpz_mpoly_sub(sides[1], sides[1], one, r->ctx);
    }
    const math *shown[2];
    for (int i = 0; i < 2; i++)
        shown[i] =
            poly_needs_decimals(poly, r)
                ? math_in_decimals(p, sides[i], r, sides[!sides[0]->length]->coeffs, FULL_DIGITS)
                : math_poly(p, sides[i], r);
    const math *m = math_relation(p, shown[0], sign, shown[1]);
    fmpz_mpoly_clear(sides[0], r->ctx);
    fmpz_mpoly_clear(sides[1], r->ctx);
    fmpz_mpoly_clear(one, r->ctx);
    return m;
}
