/* The table of units, whose factors are exact. */
#ifndef SYNTAX_UNITS_H
#define SYNTAX_UNITS_H

#include "syntax/dimension.h"

/* In SI it is `factor` times a power of pi. */
typedef struct {
    fmpq_t factor;
    int pi_power;
    dimension of;
    int cycles;        /* its power of Hz, which is 1/s in size but counts cycles */
    int grams, pounds; /* its powers of g and lb, which may be masses or weights */
    bool as_weight;    /* g is standard gravity, and lb a force */
    bool customary;    /* it holds a US unit */
} exact_unit;

/* It starts as 1. */
void unit_init(exact_unit *u);
void unit_clear(exact_unit *u);
void unit_times(exact_unit *u, const exact_unit *v, int power);
double unit_size(const exact_unit *u);

bool unit_is_si(const exact_unit *u);

#define STANDARD_GRAVITY 9.80665

/* Whether a unit of that size in SI is g. */
static inline bool is_standard_gravity(double size)
{
    return (float)size == (float)STANDARD_GRAVITY;
}

/* Multiplies by a word such as "kN" or "Nm", with `power` on its last part and `sign` on the
 * whole. False if it is no unit. */
bool unit_times_word(exact_unit *u, const char *word, int power, int sign);

static inline bool unit_has_two_readings(const exact_unit *u)
{
    return u->grams || u->pounds;
}

void unit_read_as_weight(exact_unit *u, bool as_weight);

/* The reading to take where no dimension decides. In a model that is a mass, but for compounds
 * such as lb/in. In a signal it is a weight, but for compounds such as g mm. */
void unit_read_as_usual(exact_unit *u, bool of_signal);

#endif
