/* What is not linear, as single operations on linear forms. Each law is a signal of its own, which
 * drives the equations as an input does, so they stay linear. An operand holds only earlier laws,
 * and no s. */
#ifndef MSD_SYSTEM_LAW_H
#define MSD_SYSTEM_LAW_H

#include "log/lookup.h"
#include "model/elements.h"
#include "syntax/functions.h"
#include "system/linear_form.h"

typedef enum {
    LAW_COPY,     /* a; with an `index` of KEPT_POSITIVE, the square of a distance */
    LAW_PRODUCT,  /* a b */
    LAW_QUOTIENT, /* a/b */
    LAW_POWER,    /* a^b, for a constant b */
    LAW_CALL,     /* function `index` of a */
    LAW_TABLE,    /* table `index` at a */
    LAW_SLOPE,    /* the slope of the law `index`, which is a table */
    LAW_SIGN,     /* of a, or a value between -1 and 1 that keeps a at zero */
    LAW_CORNER,   /* the sign of a, where the motion cannot slide along it */
    LAW_LEVEL,    /* 1 while the operand of the law `index` stays at zero of its own accord */
    LAW_FRICTION, /* of contact `index`, which slides at the speed a */
    LAW_RIGID,    /* the force of contact `index`, which keeps a from falling below zero */
    LAW_YIELD, /* the plastic part of the stretch a of contact `index`, which stays within b of it
                */
    LAW_LOSS,  /* i a, which has a meaning only at a positive frequency */
    LAW_DELAY, /* a, late by the constant b */
    LAW_SAMPLE /* a, at the last multiple of the constant b */
} law_kind;

/* From FIRST_WRITTEN_CALL on, the index of a copy tells which call it stands for. */
enum { KEPT_POSITIVE = 1, FIRST_WRITTEN_CALL };

typedef struct {
    int function, count;
    form arguments[MOST_ARGUMENTS];
} written_call;

typedef struct {
    law_kind kind;
    int offset;
    slong index;
    form a, b;
} law;

/* A friction, a stop, or what yielding takes from a spring. Its force acts as a spring's does. */
typedef struct {
    const element_row *kind;
    int offset, label; /* the label's name, or -1 */
    ratfn value, clause, gap;
    form stretch, force;
    form depth;   /* how far an elastic stop is pressed in */
    form engaged; /* 1 or -1 while such a stop pushes */
    slong law;    /* of friction, a rigid stop or yielding */
} contact;

/* Start from {0}. */
typedef struct {
    law *laws;
    slong count;
    slong *buckets, bucket_count; /* an open hash table of the laws, from 1 */
    contact *contacts;
    slong contact_count;
    written_call *calls;
    slong call_count;
    lookup *tables; /* by the source's files; read when first used */
    slong table_count;
    form probed; /* each derivative of an unknown that a law holds; they follow the outputs */
} law_set;

void law_set_clear(law_set *set);

/* The number of a law equal to `wanted`, which is added if there is none. It takes over the
 * operands, which are tidy. */
slong law_set_add(law_set *set, law wanted);

static inline bool law_is_switch(const law *l)
{
    return l->kind == LAW_SIGN || l->kind == LAW_CORNER || l->kind == LAW_TABLE ||
           l->kind == LAW_FRICTION || l->kind == LAW_RIGID || l->kind == LAW_YIELD;
}

/* Whether its value comes from the past. */
static inline bool law_has_memory(const law *l)
{
    return l->kind == LAW_DELAY || l->kind == LAW_SAMPLE;
}
/* Whether it is linear, and commutes with a derivative. */
static inline bool law_is_filter(const law *l)
{
    return l->kind == LAW_DELAY || l->kind == LAW_LOSS;
}

/* Whether a derivative of it is one more order of its signal, and does not follow the chain rule.
 */
static inline bool law_keeps_primes(const law *l)
{
    return law_has_memory(l) || l->kind == LAW_LOSS || l->kind == LAW_YIELD;
}

/* The value of a constant form, in a numeric system. */
double constant_of(const form *f);

/* A word for one that has no formula of its own. */
const char *law_name(const law *l);

#endif
