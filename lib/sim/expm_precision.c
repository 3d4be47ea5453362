/* Chooses a propagator's digits, and steps in Arb where doubles are not enough. */
#include "base/number.h"
#include "numeric/matrix_dense.h"
#include "sim/expm_propagator.h"
#include "sim/exponential.h"
#include "sim/rounding_growth.h"

#include <float.h>
#include <math.h>

/* Doubles are kept while they lose fewer digits than this, which leaves room for many steps. */
#define HARMLESS_LOSS 1e4

enum { CHEAP_IN_ANY_PRECISION = 80, FIRST_PRECISION = 192, AGREED_BITS = 100 };

/* The power from which one matrix is quicker than the series. */
static slong first_worthwhile_power(const dynamics *d)
{
    return FLINT_MAX(ilogb((double)(d->size * d->size) / (double)(4 * d->rates.count + 1)), 0);
}

/* Fills the powers in doubles up to `step`, and goes on doubling to try them up to `horizon`. */
static msd_status fill_powers(propagator *f, rounding_growth *s, double step, double horizon,
                              msd_error *error)
{
    const slong n = f->d->size;
    exponential e;
    TRY(exponential_init(&e, &f->d->rates, step, FOR_DOUBLES, error));
    f->base = e.step;
    f->first_power = FLINT_MIN(first_worthwhile_power(f->d), e.doublings_left);
    AUTO_FREE double *matrix = NEW(double, n *n);
    bool finite = true;
    for (;; exponential_double(&e)) {
        exponential_get(matrix, &e);
        finite = finite && rounding_growth_add(s, matrix);
        double *kept = f->power_count < f->first_power
                           ? NULL
                           : memory_copy(matrix, (size_t)(n * n), sizeof *matrix);
        *APPEND(f->expm_powers, f->power_count) = kept;
        if (e.doublings_left == 0)
            break;
    }
    exponential_clear(&e);
    AUTO_FREE double *scratch = NEW(double, n *n);
    for (int k = 2; finite && ldexp(step, k - 1) <= fmin(horizon, DBL_MAX); k++) {
        matrix_double_step(matrix, scratch, n);
        finite = rounding_growth_add(s, matrix);
    }
    return MSD_OK;
}

static void take_inputs(const propagator_state *s, const dynamics *d)
{
    for (slong i = d->states; i < d->size; i++)
        arb_set_d(s->precise + i, s->z[i]);
}

static void round_states(propagator_state *s, const dynamics *d)
{
    for (slong i = 0; i < d->states; i++)
        s->z[i] = ball_to_double(s->precise + i);
}

static void advance(propagator_state *s, propagator *f, double dt)
{
    take_inputs(s, f->d);
    for (slong k; (k = propagator_next_power(f, &dt)) >= 0;) {
        while (f->power_count <= k) {
            arb_mat_struct *e = APPEND(f->arb_powers, f->power_count);
            arb_mat_init(e, f->d->size, f->d->size);
            arb_mat_set(e, e - 1);
            precise_double(e, &f->precise);
        }
        precise_apply(s->precise, f->arb_powers + k, f->precise.precision);
    }
    if (dt > 0)
        precise_advance(s->precise, &f->precise, dt);
    round_states(s, f->d);
}

static void jump(propagator_state *s, propagator *f, slong input, double weight)
{
    const dynamics *d = f->d;
    LOCAL(arf, size);
    arf_set_d(size, weight);
    for (slong i = 0; input >= 0 && i < d->states; i++)
        FOR_ROW (e, &d->rates, i)
            if (e->column == d->places[input].first)
                arf_addmul(arb_midref(s->precise + i),
                           arb_midref(f->precise.entries + (e - d->rates.entries)), size,
                           f->precise.precision, ARF_RND_DOWN);
    round_states(s, d);
}

static double read_output(const propagator_state *s, const propagator *f, slong output)
{
    LOCAL(arb, sum);
    take_inputs(s, f->d);
    arb_approx_dot(sum, NULL, 0, f->precise_readings[output], 1, s->precise, 1, f->d->size,
                   f->precise.precision);
    return ball_to_double(sum);
}

static void clear(propagator *f)
{
    for (slong k = 0; k < f->power_count; k++)
        arb_mat_clear(f->arb_powers + k);
    for (slong k = 0; k < f->d->outputs; k++)
        _arb_vec_clear(f->precise_readings[k], f->d->size);
    precise_clear(&f->precise);
    FREE_ALL(f->precise_readings, f->arb_powers);
}

const propagator_method EXPM_IN_ARB = {"exponential", false, advance, jump, read_output, clear};

/* Fills a propagator with precise powers. Its base is that of `like`. */
static void fill_precisely(propagator *f, const propagator *like, slong precision)
{
    const dynamics *d = like->d;
    propagator_init(f, d);
    f->method = &EXPM_IN_ARB;
    f->base = like->base;
    f->state_loss = like->state_loss;
    precise_init(&f->precise, &d->rates, precision);
    precise_start(APPEND(f->arb_powers, f->power_count), &f->precise, f->base);
    f->precise_readings = NEW(arb_ptr, d->outputs);
    for (slong k = 0; k < d->outputs; k++)
        f->precise_readings[k] = precise_vector(&d->readings, k, d->size, precision);
}

/* Whether two precisions give the same trial motion, at times that double up to `horizon`. */
static bool propagators_agree(propagator *pair, const double *start, double horizon)
{
    const dynamics *d = pair->d;
    propagator_state states[2];
    for (int k = 0; k < 2; k++) {
        propagator_state_init(&states[k], &pair[k]);
        memcpy(states[k].z, start, (size_t)d->size * sizeof *start);
        propagator_state_adopt(&states[k], &pair[k]);
    }
    LOCAL(arb, gap);
    double size = 0, worst = 0;
    for (int doublings = 0;
         ldexp(pair->base, doublings) <= horizon && worst <= size && size < 1e150; doublings++) {
        for (int k = 0; k < 2; k++)
            advance(&states[k], &pair[k], ldexp(pair->base, doublings));
        for (slong i = 0; i < d->states; i++) {
            arb_sub(gap, states[0].precise + i, states[1].precise + i, 64);
            arb_mul_2exp_si(gap, gap, AGREED_BITS);
            size = fmax(size, fabs(states[1].z[i]) / d->scale[i]);
            worst = fmax(worst, fabs(ball_to_double(gap)) / d->scale[i]);
        }
    }
    for (int k = 0; k < 2; k++)
        propagator_state_clear(&states[k], &pair[k]);
    return worst <= size && isfinite(worst);
}

static msd_status raise_precision(propagator *f, const double *start, double horizon,
                                  msd_error *error)
{
    const dynamics *d = f->d;
    propagator pair[2] = {{0}};
    msd_status status = MSD_OK;
    bool agreed = false;
    for (slong precision = FIRST_PRECISION; !agreed; precision += 64 * (precision / 128)) {
        if ((status = precise_check_work(&d->rates, precision, error)))
            break;
        propagator_clear(&pair[0]);
        pair[0] = pair[1];
        fill_precisely(&pair[1], f, precision);
        agreed = pair[0].d && propagators_agree(pair, start, horizon);
    }
    if (agreed) {
        propagator_clear(f);
        *f = pair[0];
    } else {
        propagator_clear(&pair[0]);
    }
    propagator_clear(&pair[1]);
    return status;
}

msd_status propagator_prepare(propagator *f, double step, double horizon, msd_error *error)
{
    const dynamics *d = f->d;
    const bool cheap = d->size <= CHEAP_IN_ANY_PRECISION;
    propagator made;
    rounding_growth s;
    propagator_init(&made, d);
    rounding_growth_init(&s, d);
    msd_status status = fill_powers(&made, &s, step, horizon, error);
    made.state_loss = s.state_loss;
    const double output_loss = rounding_growth_of_outputs(&s);
    const bool needs_digits =
        cheap ? fmax(s.state_loss, output_loss) > HARMLESS_LOSS : s.state_loss > TOLERABLE_LOSS;
    if (!status && needs_digits)
        status = raise_precision(&made, s.start, fmax(horizon, step), error);
    else if (!status && output_loss > 10 * TOLERABLE_LOSS)
        model_warn(d->model->system->model, NOWHERE,
                   "an output is a small difference of large motions, and may lose %.0f of its 16 "
                   "digits",
                   log10(output_loss));
    rounding_growth_clear(&s);
    propagator_clear(status ? &made : f);
    if (!status)
        *f = made;
    return status;
}
