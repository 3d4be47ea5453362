/* The cross-check, where the two roads from the system meet again. The step doubles up from one
 * that resolves the fastest mode, and a few steps of each length are compared, so that a stiff
 * system's fast terms are tested as well as its slow ones. */
#include "study/check/check.h"

#include "analysis/response/response.h"
#include "base/number.h"
#include "sim/autonomous.h"
#include "sim/exponential.h"

#include <math.h>

enum { PRECISION = 256, EARLY_STEPS = 3 };

typedef struct {
    double t;
    long double y;
} reading;

typedef struct {
    reading *items;
    slong count;
    double state_size; /* the most that the output's terms add up to before they cancel */
} trace;

static arb_ptr vector_from_form(const form *f, slong size)
{
    arb_ptr v = _arb_vec_init(size);
    FOR_EACH (const term, t, f->terms, f->count)
        arb_fmpz_div_fmpz(v + t->signal, t->coefficient.num->coeffs, t->coefficient.den->coeffs,
                          PRECISION);
    return v;
}

static void run_steps(trace *out, const autonomous *a, const exponential *e, slong steps)
{
    arb_ptr state = vector_from_form(&a->start, a->size),
            output = vector_from_form(&a->output, a->size);
    arb_t y;
    arb_init(y);
    for (slong k = 0; k <= steps; k++) {
        arb_approx_dot(y, NULL, 0, output, 1, state, 1, a->size, PRECISION);
        *APPEND(out->items, out->count) =
            (reading){e->step * (double)k, float_to_long_double(arb_midref(y))};
        for (slong i = 0; i < a->size; i++)
            out->state_size = fmax(out->state_size, fabs(ball_to_double(state + i)));
        if (k < steps)
            exponential_apply(state, e);
    }
    arb_clear(y);
    _arb_vec_clear(state, a->size);
    _arb_vec_clear(output, a->size);
}

static msd_status simulate(trace *out, const autonomous *a, double until, msd_error *error)
{
    exponential e;
    TRY(exponential_init(&e, a->rates, a->size, until / CHECK_STEPS, error));
    for (; e.doublings_left > 0; exponential_double(&e))
        run_steps(out, a, &e, EARLY_STEPS);
    run_steps(out, a, &e, CHECK_STEPS);
    exponential_clear(&e);
    return MSD_OK;
}

/* Both roads give the weights of impulses exactly, so they must be equal. */
static bool impulses_agree(const autonomous *a, const fmpq_poly_t quotient)
{
    fmpq_poly_t stepped;
    fmpq_t c;
    fmpq_poly_init(stepped);
    fmpq_init(c);
    FOR_EACH (const term, t, a->impulses.terms, a->impulses.count) {
        ratfn_get_fmpq(c, &t->coefficient);
        fmpq_poly_set_coeff_fmpq(stepped, t->signal, c);
    }
    bool agree = fmpq_poly_equal(stepped, quotient);
    fmpq_poly_clear(stepped);
    fmpq_clear(c);
    return agree;
}

static double compare(const trace *stepped, msd_response *response)
{
    double size = 0, worst = 0, simulated_size = 0;
    for (slong i = 0; i < stepped->count; i++)
        simulated_size = fmax(simulated_size, (double)fabsl(stepped->items[i].y));
    for (slong i = 0; i < stepped->count; i++) {
        const reading *r = &stepped->items[i];
        double y = partial_value(&response->fractions, r->t, 1e-18 * fmin(simulated_size, 1e300));
        double gap = (double)fabsl(y - r->y);
        if (!isfinite(gap))
            return INFINITY;
        size = fmax(size, fabs(y));
        worst = fmax(worst, gap);
    }
    /* A response that is zero throughout has no size, so the states lend theirs. */
    return worst > 0 ? worst / (response->term_count ? size : stepped->state_size) : 0;
}

msd_status msd_check_new(msd_check **check, msd_response *response, double until, msd_error *error)
{
    *check = NULL;
    if (!(until > 1e-300) || !isfinite(until))
        return FAIL(error, MSD_INVALID, "the check needs a positive, finite span of time");
    autonomous a;
    trace stepped = {0};
    msd_status status = autonomous_init(&a, response->system, response->inputs, response->output,
                                        response->start == MSD_FROM_INIT, error);
    if (!status)
        status = simulate(&stepped, &a, until, error);
    if (!status) {
        msd_check *c = *check = NEW(msd_check, 1);
        c->until = until;
        c->max_error = impulses_agree(&a, response->fractions.quotient)
                           ? compare(&stepped, response)
                           : INFINITY;
        for (slong k = 0; k <= CHECK_STEPS; k++)
            c->simulated[k] = (double)stepped.items[stepped.count - 1 - CHECK_STEPS + k].y;
    }
    memory_free(stepped.items);
    autonomous_clear(&a);
    return status;
}

void msd_check_free(msd_check *check)
{
    memory_free(check);
}

double msd_check_max_error(const msd_check *check)
{
    return check->max_error;
}
