/* Works out the dimension of an expression, and checks it across sums and inside functions. */
#ifndef MSD_MODEL_UNIT_INFERENCE_H
#define MSD_MODEL_UNIT_INFERENCE_H

#include "model/definition.h"

typedef enum {
    FITS_ANYTHING, /* it holds a plain value, which may be in any SI unit */
    IMPLIED,       /* by s, t and signals alone */
    STATED         /* by a unit */
} certainty;

/* A dimension, times that of the signal `base` if that is not known yet. */
typedef struct {
    certainty how;
    dimension of;
    int base;
    bool scaled; /* by a whole number, which beside a unit is a pure one */
} measure_of;

enum { NO_BASE = -1 };

typedef struct {
    const definition *d;
    const source *src; /* of the expression, which need not be the model's */
    msd_error *error;
    measure_of *names; /* a signal starts as its own base */
    bool *followed;    /* by name: the units in its definition are checked */
    bool *checked;     /* by unit of `src` */
    bool strict; /* signals are held to each other even where no unit is stated, as in a position */
    bool numbers_are_pure;   /* no plain number carries a unit, but for 9.81 */
    const measure_of *slots; /* what the slots of a measure are in; may be NULL */
} inference;

/* Names start with the dimensions that the definition has for them. */
void inference_init(inference *in, const definition *d, const source *src, msd_error *error);
void inference_clear(inference *in);

static inline measure_of stated(dimension of)
{
    return (measure_of){STATED, of, NO_BASE, false};
}

msd_status infer(measure_of *m, inference *in, const expr *e);

/* The same of from - to, where `to` may be NULL. */
msd_status infer_stretch(measure_of *m, inference *in, const expr *from, const expr *to);

/* With what has been learnt of its base put in. */
measure_of inference_resolve(inference *in, measure_of m);

/* Learns a base's dimension from the other side. False if the two differ. */
bool inference_unify(inference *in, measure_of a, measure_of b);

/* Notes that the units in `e` have been held against something. */
void inference_note_checked(inference *in, const expr *e);

/* Fails with "WHAT must be in ..., but this is in ...". `other` may name a second choice. */
msd_status inference_refuse(const inference *in, const expr *e, const char *what, dimension wanted,
                            const char *other, dimension found);

/* Holds a value to a dimension, if it states one. */
msd_status inference_require(inference *in, const expr *e, const char *what, measure_of wanted);

/* Whether it is a plain 386.4 or 32.2, where no plain number may carry a unit. */
bool inference_is_customary_gravity(const inference *in, const expr *e);

/* Whether a unit that is not checked could be a product of parameters that lacks its *. */
bool inference_doubts(const inference *in, slong unit);

/* Fails for such a unit, with both readings. */
msd_status unit_refuse_doubtful(const source *src, slong unit, msd_error *error);

#endif
