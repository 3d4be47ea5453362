/* Writes the inverse transform as real damped sinusoids. It has no division, because gnuplot
 * would divide whole numbers as integers. */
#include "analysis/response/response.h"

#include <math.h>

typedef struct {
    text *out;
    int digits;
    const char *times, *power;
} style;

static void add_number(const style *st, double value)
{
    if (st->digits)
        text_printf(st->out, "%.*g", st->digits, value);
    else
        text_add_double(st->out, value);
}

/* Appends a sign, then the size and a product sign unless the size is 1 and something follows. */
static void add_coefficient(const style *st, double value, bool first, bool followed)
{
    text_add(st->out, first ? (value < 0 ? "-" : "") : (value < 0 ? " - " : " + "));
    if (fabs(value) == 1 && followed)
        return;
    add_number(st, fabs(value));
    text_add(st->out, followed ? st->times : "");
}

static void add_function(const style *st, const char *name, double rate)
{
    text_printf(st->out, "%s(", name);
    add_coefficient(st, rate, true, true);
    text_add(st->out, "t)");
}

/* t^k exp(rate t), leaving out whichever is 1. */
static void add_envelope(const style *st, size_t k, double rate)
{
    text_add(st->out, k ? "t" : "");
    if (k > 1)
        text_printf(st->out, "%s%zu", st->power, k);
    text_add(st->out, k && rate != 0 ? st->times : "");
    if (rate != 0)
        add_function(st, "exp", rate);
}

static void add_sinusoid(const style *st, double cosine, double sine, double omega, bool first)
{
    if (cosine != 0) {
        add_coefficient(st, cosine, first, true);
        add_function(st, "cos", omega);
    }
    if (sine != 0) {
        add_coefficient(st, sine, first && cosine == 0, true);
        add_function(st, "sin", omega);
    }
}

static void add_term(const style *st, const msd_term *t, bool first)
{
    size_t k = t->power - 1;
    long double scale = t->pole_im != 0 ? 2 : 1;
    for (size_t j = 2; j <= k; j++)
        scale /= j;
    double cosine = (double)(scale * t->residue_re), sine = (double)(-scale * t->residue_im);
    bool enveloped = k > 0 || t->pole_re != 0;
    if (t->pole_im == 0 || (cosine == 0 && sine == 0)) {
        add_coefficient(st, cosine, first, enveloped);
        add_envelope(st, k, t->pole_re);
    } else if (!enveloped) {
        add_sinusoid(st, cosine, sine, t->pole_im, first);
    } else if (cosine == 0 || sine == 0) {
        add_coefficient(st, cosine + sine, first, true);
        add_envelope(st, k, t->pole_re);
        text_add(st->out, st->times);
        add_function(st, sine == 0 ? "cos" : "sin", t->pole_im);
    } else {
        double sign = copysign(1, cosine);
        add_coefficient(st, sign, first, true);
        add_envelope(st, k, t->pole_re);
        text_printf(st->out, "%s(", st->times);
        add_sinusoid(st, sign * cosine, sign * sine, t->pole_im, true);
        text_add(st->out, ")");
    }
}

void response_print_formula(text *out, const msd_response *response, int digits, const char *times,
                            const char *power)
{
    const style st = {out, digits, times, power};
    for (slong i = 0; i < response->term_count; i++)
        if (response->terms[i].pole_im >= 0)
            add_term(&st, &response->terms[i], i == 0);
    if (response->term_count == 0)
        text_add(out, "0");
}

char *msd_response_formula(const msd_response *response)
{
    text out = {0};
    response_print_formula(&out, response, 0, "*", "**");
    return text_release(&out);
}
