/* The cross-check, where the two roads from the system meet again. The step doubles up from one
 * that resolves the fastest mode, and a few steps of each length are compared, so that a stiff
 * system's fast terms are tested as well as its slow ones. */
#include "study/check/check.h"

#include "analysis/response/response.h"
#include "base/number.h"
#include "sim/autonomous.h"
#include "sim/exponential.h"

#include <math.h>

enum { LEAST_PRECISION = 256, EARLY_STEPS = 3 };

typedef struct {
    double t;
    long double y;
} reading;

typedef struct {
    reading *items;
    slong count;
    double state_size; /* the most that the output's terms add up to before they cancel */
} trace;

static void run_steps(trace *out, const autonomous *a, const exponential *e, slong steps)
{
    const slong precision = FLINT_MAX(e->rates.precision, LEAST_PRECISION);
    arb_ptr state = precise_vector(&a->start, a->size, precision),
            output = precise_vector(&a->output, a->size, precision);
    arb_t y;
    arb_init(y);
    for (slong k = 0; k <= steps; k++) {
        arb_approx_dot(y, NULL, 0, output, 1, state, 1, a->size, precision);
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

static msd_status simulate(trace *out, const autonomous *a, double until, slong *precision,
                           msd_error *error)
{
    exponential e;
    TRY(exponential_init(&e, a->rates, a->size, until / CHECK_STEPS, *precision, error));
    *precision = e.rates.precision;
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

static bool traces_agree(const trace *a, const trace *b)
{
    long double size = 0, gap = 0;
    for (slong k = 1; k <= CHECK_STEPS && a->count && b->count; k++) {
        size = fmaxl(size, fabsl(b->items[b->count - k].y));
        gap += fabsl(a->items[a->count - k].y - b->items[b->count - k].y);
    }
    return a->count && isfinite(gap) && gap <= 1e-10L * size;
}

/* A difference that is only rounding goes away with more digits, and a real one stays. */
static msd_status step_and_compare(msd_check *check, const autonomous *a, msd_response *response,
                                   msd_error *error)
{
    trace stepped = {0}, before = {0};
    msd_status status = MSD_OK;
    for (slong precision = 0;; precision = precision ? 2 * precision : 128 + 2 * a->size) {
        memory_free(before.items);
        before = stepped;
        stepped = (trace){0};
        if ((status = simulate(&stepped, a, check->until, &precision, error)))
            break;
        check->max_error = compare(&stepped, response);
        if (check->max_error < 1e-11 || traces_agree(&before, &stepped))
            break;
    }
    for (slong k = 0; k <= CHECK_STEPS && !status; k++)
        check->simulated[k] = (double)stepped.items[stepped.count - 1 - CHECK_STEPS + k].y;
    memory_free(before.items);
    memory_free(stepped.items);
    return status;
}

msd_status msd_check_new(msd_check **check, msd_response *response, double until, msd_error *error)
{
    *check = NULL;
    if (!(until > 1e-300) || !isfinite(until))
        return FAIL(error, MSD_INVALID, "the check needs a positive, finite span of time");
    autonomous a;
    msd_check *made = NEW(msd_check, 1);
    made->until = until;
    msd_status status = autonomous_init(&a, response->system, response->inputs, response->output,
                                        response->start == MSD_FROM_INIT, error);
    if (!status)
        status = step_and_compare(made, &a, response, error);
    if (!status && !impulses_agree(&a, response->fractions.quotient))
        made->max_error = INFINITY;
    if (status)
        msd_check_free(made);
    *check = status ? NULL : made;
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
