/* FLINT's own printer is many times slower than the elimination whose result it prints. */
#include "algebra/print.h"

#include "algebra/monomial.h"
#include "base/memory.h"

const notation NOTATION_MODEL = {"*", "^", "", "(", ")", NULL, false};
const notation NOTATION_TEXTBOOK = {" ", "^", "", "(", ")", NULL, true};

/* A product sign and a name, padded so that a short one is copied in a single move. */
typedef struct {
    char bytes[16];
    size_t length; /* 0 if it has not been filled in, or does not fit */
} short_factor;

typedef struct {
    text *out;
    const fmpz_mpoly_struct *p;
    const ring *ring;
    const notation *notation;
    monomial_factor *factors;
    short_factor *shorts;
    ulong *shared; /* exponents taken out of the terms being printed */
    slong gravity; /* the variable that people write last, or -1 */
} printer;

static printer printer_new(text *out, const fmpz_mpoly_t p, const ring *r, const notation *n)
{
    slong gravity = n->for_people ? r->count - 1 : -1;
    while (gravity > 0 && strcmp(r->names[gravity], "g") != 0)
        gravity--;
    return (printer){out,
                     p,
                     r,
                     n,
                     NEW(monomial_factor, r->count),
                     NEW(short_factor, r->count),
                     NEW(ulong, r->count),
                     gravity > 0 ? gravity : -1};
}

static void printer_clear(printer *pr)
{
    FREE_ALL(pr->factors, pr->shorts, pr->shared);
}

static void add_any_power(printer *pr, slong variable, ulong exponent, bool started)
{
    const notation *n = pr->notation;
    const size_t start = pr->out->length;
    if (started)
        text_add(pr->out, n->times);
    text_add(pr->out, (n->names ? n->names : pr->ring->names)[variable]);
    short_factor *remembered = &pr->shorts[variable];
    if (started && pr->out->length - start < sizeof remembered->bytes)
        memcpy(remembered->bytes, pr->out->data + start,
               remembered->length = pr->out->length - start);
    if (exponent > 1)
        text_printf(pr->out, "%s%lu%s", n->power, exponent, n->power_end);
}

static inline void add_power(printer *pr, slong variable, ulong exponent, bool *started)
{
    const short_factor *known = &pr->shorts[variable];
    text *out = pr->out;
    if (exponent == 1 && *started && known->length &&
        out->length + sizeof known->bytes < out->capacity) {
        memcpy(out->data + out->length, known->bytes, sizeof known->bytes);
        out->length += known->length;
    } else if (exponent > 0) {
        add_any_power(pr, variable, exponent, *started);
        *started = true;
    }
}

static void add_sign(text *out, bool negative, bool first)
{
    if (first)
        text_add(out, negative ? "-" : "");
    else
        text_add_bytes(out, negative ? " - " : " + ", 3);
}

/* Terms `from` up to `to`, divided by `content` and by the shared powers. s goes last in each. */
static void print_term_range(printer *pr, slong from, slong to, const fmpz_t content, bool first)
{
    LOCAL(fmpz, c);
    const int content_sign = fmpz_sgn(content);
    for (slong i = from; i < to; i++) {
        const fmpz *own = pr->p->coeffs + i;
        add_sign(pr->out, (fmpz_sgn(own) < 0) != (content_sign < 0), first && i == from);
        bool started = *own != *content && fmpz_cmpabs(own, content) != 0;
        if (started) {
            fmpz_divexact(c, own, content);
            fmpz_abs(c, c);
            text_add_fmpz(pr->out, c);
        }
        slong count = monomial_factors(pr->factors, pr->p, i, pr->ring);
        slong has_s = count > 0 && pr->factors[0].variable == 0;
        for (slong k = has_s; k + 1 < count && pr->gravity >= 0; k++)
            if (pr->factors[k].variable == pr->gravity) {
                const monomial_factor gravity = pr->factors[k];
                pr->factors[k] = pr->factors[k + 1];
                pr->factors[k + 1] = gravity;
            }
        for (slong k = has_s; k < count + has_s; k++) {
            const monomial_factor *f = &pr->factors[k < count ? k : 0];
            add_power(pr, f->variable, f->exponent - pr->shared[f->variable], &started);
        }
        if (!started)
            text_add(pr->out, "1");
    }
}

static void find_shared(printer *pr, slong from, slong to)
{
    AUTO_FREE monomial_factor *common = NEW(monomial_factor, pr->ring->count);
    slong count = monomial_factors(common, pr->p, from, pr->ring);
    /* From the far end, where the terms are least like the first. s is the same in all. */
    for (slong i = to - 1; i > from && count > (common[0].variable == 0); i--) {
        slong kept = 0;
        for (slong k = 0; k < count; k++) {
            ulong here =
                fmpz_mpoly_get_term_var_exp_ui(pr->p, i, common[k].variable, pr->ring->ctx);
            common[k].exponent = FLINT_MIN(common[k].exponent, here);
            if (here)
                common[kept++] = common[k];
        }
        count = kept;
    }
    for (slong k = 0; k < count; k++)
        pr->shared[common[k].variable] = common[k].exponent;
}

static void add_group(printer *pr, slong from, slong to)
{
    LOCAL(fmpz, content);
    _fmpz_vec_content(content, pr->p->coeffs + from, to - from);
    find_shared(pr, from, to);
    bool bare = fmpz_is_one(content);
    for (slong v = 0; v < pr->ring->count; v++)
        bare &= pr->shared[v] == 0;
    if (bare) {
        print_term_range(pr, from, to, content, from == 0);
    } else {
        bool negative = fmpz_sgn(pr->p->coeffs + from) < 0, started = true;
        add_sign(pr->out, negative, from == 0);
        if (!fmpz_is_one(content)) {
            text_add_fmpz(pr->out, content);
            text_add(pr->out, pr->notation->times);
        }
        if (negative)
            fmpz_neg(content, content);
        text_add(pr->out, pr->notation->open);
        print_term_range(pr, from, to, content, true);
        text_add(pr->out, pr->notation->close);
        for (slong v = 1; v <= pr->ring->count; v++) {
            slong variable = v < pr->ring->count ? v : 0;
            add_power(pr, variable, pr->shared[variable], &started);
            pr->shared[variable] = 0;
        }
    }
}

/* The first term whose power of s is at most `power`. */
static slong first_term_up_to(const fmpz_mpoly_t p, slong power, const ring *r)
{
    slong low = 0, high = p->length;
    while (low < high) {
        slong middle = (low + high) / 2;
        if (fmpz_mpoly_get_term_var_exp_si(p, middle, 0, r->ctx) > power)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void print(text *out, const fmpz_mpoly_t p, const ring *r, const notation *n, bool grouped)
{
    AUTO(printer) pr = printer_new(out, p, r, n);
    const fmpz one = 1;
    if (p->length == 0)
        text_add(out, "0");
    for (slong from = 0, to; from < p->length; from = to) {
        slong power = fmpz_mpoly_get_term_var_exp_si(p, from, 0, r->ctx);
        to = grouped ? first_term_up_to(p, power - 1, r) : p->length;
        if (grouped && to - from > 1)
            add_group(&pr, from, to);
        else
            print_term_range(&pr, from, to, &one, from == 0);
    }
}

void print_poly(text *out, const fmpz_mpoly_t p, const ring *r, const notation *n)
{
    print(out, p, r, n, false);
}

void print_poly_grouped(text *out, const fmpz_mpoly_t p, const ring *r, const notation *n)
{
    print(out, p, r, n, true);
}

void print_coefficient(text *out, const fmpz_mpoly_t p, slong power, const ring *r,
                       const notation *n)
{
    AUTO(printer) pr = printer_new(out, p, r, n);
    const fmpz one = 1;
    slong from = first_term_up_to(p, power, r), to = first_term_up_to(p, power - 1, r);
    pr.shared[0] = (ulong)power;
    if (from == to)
        text_add(out, "0");
    print_term_range(&pr, from, to, &one, true);
}

/* Whether it has a sum outside all parentheses, or with `product` also a product. */
static bool needs_parentheses(const char *string, const notation *n, bool product)
{
    for (int depth = 0; *string; string++) {
        depth += (*string == '(') - (*string == ')');
        if (depth == 0 && (!strncmp(string, " + ", 3) || !strncmp(string, " - ", 3) ||
                           (product && !strncmp(string, n->times, strlen(n->times)))))
            return true;
    }
    return false;
}

static void print_operand(text *out, const fmpz_mpoly_t p, const ring *r, const notation *n,
                          bool divisor)
{
    AUTO(text) inner = {0};
    print_poly_grouped(&inner, p, r, n);
    bool wrap = needs_parentheses(text_string(&inner), n, divisor);
    text_printf(out, "%s%s%s", wrap ? n->open : "", inner.data, wrap ? n->close : "");
}

void print_ratfn(text *out, const ratfn *f, const notation *n)
{
    if (fmpz_mpoly_is_one(f->den, f->ring->ctx)) {
        print_poly_grouped(out, f->num, f->ring, n);
        return;
    }
    print_operand(out, f->num, f->ring, n, false);
    text_add(out, "/");
    print_operand(out, f->den, f->ring, n, true);
}

void print_summand(text *out, bool first, const ratfn *f, const char *name, const notation *n)
{
    LOCAL_RATFN_COPY(size, f);
    add_sign(out, ratfn_sign(f) < 0, first);
    if (ratfn_sign(f) < 0)
        ratfn_neg(&size, f);
    if (!ratfn_is_one(&size) || !*name) {
        if (fmpz_mpoly_is_one(f->den, f->ring->ctx)) {
            print_operand(out, size.num, f->ring, n, false);
        } else {
            text_add(out, *name ? n->open : "");
            print_ratfn(out, &size, n);
            text_add(out, *name ? n->close : "");
        }
        text_add(out, *name ? n->times : "");
    }
    text_add(out, name);
}

char *ratfn_string(const ratfn *f)
{
    text out = {0};
    print_ratfn(&out, f, &NOTATION_MODEL);
    return text_release(&out);
}
