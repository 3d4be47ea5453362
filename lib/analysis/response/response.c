/* Builds Y(s) and expands it in partial fractions, one part for each time at which a drive starts.
 */
#include "analysis/response/response.h"

#include "algebra/eigen.h"
#include "analysis/stability/poles.h"
#include "base/number.h"
#include "base/tolerances.h"
#include "system/irrational_rounding.h"

#include <math.h>
#include <stdlib.h>

#define ROUNDED_PHASE 1e-25 /* a phase this small comes from rounding an irrational */

/* How nearly two things must agree to be equal, if they are exact and if they were rounded. */
enum { EXACT_BITS = 500, ROUNDED_BITS = 120 };

msd_status part_transform(ratfn *y, const msd_system *system, const excitation *x, slong part,
                          size_t output, msd_start start, msd_error *error)
{
    TRY(system_require_init(system, error));
    if (start == MSD_FROM_EQUILIBRIUM)
        TRY(system_require_equilibrium(system, error));
    AUTO(form) drivers = {0};
    msd_status status = excitation_drivers(&drivers, x, part, error);
    if (part == 0)
        drivers_add_start(&drivers, system_ring(system), start);
    if (!status)
        status = output_transform(y, system, &drivers, output, error);
    return status;
}

msd_status expand_transform(partial_fractions *f, const ratfn *y, const msd_system *system,
                            msd_error *error)
{
    const root_set *known;
    TRY(system_poles(&known, system, error));
    LOCAL(fmpz_poly, num);
    LOCAL(fmpz_poly, den);
    transfer_dense(num, den, y);
    msd_status status = partial_init(f, num, den, known, system->model->progress, error);
    if (status)
        partial_clear(f);
    return status;
}

typedef struct {
    const msd_response *response;
    slong part;
} recipe;

static msd_status make_part(ratfn *y, const msd_system *twin, const void *data, msd_error *error)
{
    const recipe *how = data;
    const msd_response *r = how->response;
    AUTO(excitation) x;
    TRY(excitation_init(&x, twin, r->drive, error));
    if (x.delay_count != r->excitation.delay_count)
        TRY(FAIL(error, MSD_INVALID, "rounding has parted two times"));
    return part_transform(y, twin, &x, how->part, r->output, r->start, error);
}

static void join_part(msd_response *r, slong part)
{
    const ratfn *delay = &r->excitation.delays[part];
    LOCAL(fmpq, lapse);
    LOCAL(fmpq, before);
    ratfn_get_fmpq(lapse, delay);
    ratfn_get_fmpq(before, delay - 1);
    fmpq_sub(lapse, lapse, before);
    partial_init_sum(&r->parts[part].sum, response_stretch(r, part - 1), lapse, &r->parts[part].own,
                     r->exact ? EXACT_BITS : ROUNDED_BITS);
}

static msd_status add_part(msd_response *r, msd_error *error)
{
    const slong part = r->part_count;
    r->parts[part].delay = ratfn_get_double(&r->excitation.delays[part]);
    if (!(r->parts[part].delay < 1e300))
        return FAIL(error, MSD_LIMIT, "a delay is past the limit of 1e300");
    LOCAL_RATFN(y, system_ring(r->system));
    msd_status status =
        part_transform(&y, r->system, &r->excitation, part, r->output, r->start, error);
    if (!status && !r->exact)
        system_undo_rounding(&y, r->system, make_part, &(recipe){r, part}, false);
    if (!status)
        status = expand_transform(&r->parts[part].own, &y, r->system, error);
    TRY(status);
    if (r->part_count++ > 0)
        join_part(r, part);
    return MSD_OK;
}

bool response_residue_counts(const msd_response *r, const partial_fractions *f, slong pole, slong k,
                             const arb_t part)
{
    const root *p = &f->poles.roots[pole];
    const acb_struct *top = f->residues[pole] + p->multiplicity - 1;
    if (arb_contains_zero(part) || r->exact)
        return !arb_contains_zero(part);
    const double speed = cabs(root_to_complex(p));
    const double size = hypot(ball_to_double(acb_realref(top)), ball_to_double(acb_imagref(top))) /
                        (speed > 0 ? pow(speed, (double)(p->multiplicity - 1 - k)) : 1);
    return !(fabs(ball_to_double(part)) < IRRATIONAL_NOISE * size);
}

static double counted(const msd_response *r, const partial_fractions *f, slong pole, slong k,
                      const arb_t part)
{
    return response_residue_counts(r, f, pole, k, part) ? ball_to_double(part) : 0;
}

static void list_terms(msd_response *r, const response_part *part)
{
    const partial_fractions *f = &part->own;
    for (slong i = 0; i < f->poles.count; i++) {
        const root *pole = &f->poles.roots[i];
        double complex p = root_to_complex(pole);
        for (slong k = 0; k < pole->multiplicity; k++) {
            acb_srcptr residue = f->residues[i] + k;
            msd_term t = {creal(p),
                          cimag(p),
                          counted(r, f, i, k, acb_realref(residue)),
                          counted(r, f, i, k, acb_imagref(residue)),
                          (size_t)k + 1,
                          part->delay};
            if (t.residue_re == 0 && t.residue_im == 0)
                continue;
            *APPEND(r->terms, r->term_count) = t;
            t.pole_im = -t.pole_im;
            t.residue_im = 0 - t.residue_im;
            if (!root_is_real(pole))
                *APPEND(r->terms, r->term_count) = t;
        }
    }
}

/* 2 Re(c exp(i w (t - d))) is 2 |c| sin(w t + arg(i c exp(-i w d))). */
static msd_oscillation oscillation_of(const msd_response *r, const acb_t pole, const acb_t residue)
{
    enum { PRECISION = 256 };
    LOCAL(fmpq, delay);
    LOCAL(acb, turn);
    LOCAL(arb, value);
    ratfn_get_fmpq(delay, &r->excitation.delays[r->part_count - 1]);
    arb_set_fmpq(value, delay, PRECISION);
    acb_mul_arb(turn, pole, value, PRECISION);
    acb_neg(turn, turn);
    acb_exp(turn, turn, PRECISION);
    acb_mul(turn, turn, residue, PRECISION);
    const double re = -ball_to_double(acb_imagref(turn)), im = ball_to_double(acb_realref(turn));
    const double size = hypot(re, im), phase = atan2(fabs(im) < ROUNDED_PHASE * size ? 0 : im, re);
    return (msd_oscillation){2 * size, 0 - ball_to_double(acb_realref(pole)),
                             ball_to_double(acb_imagref(pole)), phase / PI * 180};
}

static int by_omega(const void *left, const void *right)
{
    const msd_oscillation *a = left, *b = right;
    return a->omega != b->omega ? (a->omega > b->omega) - (a->omega < b->omega)
                                : (a->decay > b->decay) - (a->decay < b->decay);
}

static void find_oscillations(msd_response *r)
{
    const partial_fractions *f = response_stretch(r, r->part_count - 1);
    for (slong i = 0; i < f->poles.count; i++) {
        const root *pole = &f->poles.roots[i];
        if (pole->multiplicity == 1 && !root_is_real(pole) && !acb_contains_zero(f->residues[i]))
            *APPEND(r->oscillations, r->oscillation_count) =
                oscillation_of(r, pole->value, f->residues[i]);
    }
    if (r->oscillation_count)
        qsort(r->oscillations, (size_t)r->oscillation_count, sizeof *r->oscillations, by_omega);
}

/* What a stable system keeps of its drive's sines, unless something else grows beside them. */
static void find_steady_state(msd_response *r)
{
    const partial_fractions *f = response_stretch(r, r->part_count - 1);
    bool settles = polynomial_verdict(&r->system->poles) == MSD_STABLE;
    for (slong i = 0; i < f->poles.count; i++) {
        const root *pole = &f->poles.roots[i];
        for (slong k = root_side(pole) == 0; k < pole->multiplicity && root_side(pole) >= 0; k++)
            settles &= acb_contains_zero(f->residues[i] + k);
    }
    for (slong i = 0; i < f->poles.count && settles; i++) {
        const root *pole = &f->poles.roots[i];
        if (root_side(pole) == 0 && !root_is_real(pole) && !acb_contains_zero(f->residues[i])) {
            const msd_oscillation sine = oscillation_of(r, pole->value, f->residues[i]);
            *APPEND(r->steady, r->steady_count) =
                (msd_sinusoid){sine.omega, sine.amplitude, sine.phase};
        }
    }
}

static msd_status solve(msd_response *r, msd_error *error)
{
    TRY(excitation_init(&r->excitation, r->system, r->drive, error));
    r->exact = !r->system->rounded && !r->excitation.rounded;
    LOCAL_RATFN(before, system_ring(r->system));
    output_before(&before, r->system, r->output, r->start);
    ratfn_get_fmpq(r->initial, &before);
    r->parts = NEW(response_part, r->excitation.delay_count);
    while (r->part_count < r->excitation.delay_count) {
        TRY(add_part(r, error));
        list_terms(r, &r->parts[r->part_count - 1]);
    }
    find_steady_state(r);
    find_oscillations(r);
    return MSD_OK;
}

msd_status msd_response_new(msd_response **response, const msd_system *system,
                            const msd_drive *drive, size_t output, msd_start start,
                            msd_error *error)
{
    *response = NULL;
    TRY(system_require_output(system, output, error));
    AUTO_RELEASE(msd_system) *suited = NULL;
    TRY(system_for_drive(&suited, system, drive, error));
    system = suited;
    msd_system *own = NULL;
    if (msd_system_has_delay(system) && !msd_system_is_linear(system))
        TRY(system_build(&own, system->model, &(system_request){.laws = DELAYS_BY_COPYING}, error));
    else
        TRY(system_require_numbers(system, error));
    msd_response *r = NEW(msd_response, 1);
    *r = (msd_response){.system = own ? own : system_share(system),
                        .output = output,
                        .start = start,
                        .drive = drive_copy(drive)};
    fmpq_init(r->initial);
    msd_status status = solve(r, error);
    if (status)
        msd_response_free(r);
    else
        *response = r;
    return status;
}

void msd_response_free(msd_response *response)
{
    if (!response || !owners_drop(&response->owners))
        return;
    for (slong i = 0; i < response->part_count; i++) {
        partial_clear(&response->parts[i].own);
        if (i > 0)
            partial_clear(&response->parts[i].sum);
    }
    excitation_clear(&response->excitation);
    msd_drive_free(response->drive);
    fmpq_clear(response->initial);
    FREE_ALL(response->parts, response->terms, response->steady, response->oscillations);
    msd_system_free(response->system);
    memory_free(response);
}

msd_status msd_response_new_step(msd_response **response, const msd_system *system, size_t input,
                                 size_t output, msd_start start, msd_error *error)
{
    *response = NULL;
    TRY(system_require_input(system, input, error));
    msd_drive *step = drive_new_step(msd_system_input_name(system, input));
    msd_status status = msd_response_new(response, system, step, output, start, error);
    msd_drive_free(step);
    return status;
}

size_t msd_response_term_count(const msd_response *response)
{
    return (size_t)response->term_count;
}

const msd_term *msd_response_term(const msd_response *response, size_t index)
{
    return index < msd_response_term_count(response) ? &response->terms[index] : NULL;
}

size_t msd_response_impulse_count(const msd_response *response)
{
    return (size_t)response->parts->own.quotient->length;
}

double msd_response_impulse(const msd_response *response, size_t order)
{
    const fmpq_poly_struct *q = response->parts->own.quotient;
    return order < (size_t)q->length ? ratio_to_double(q->coeffs + order, q->den) : NAN;
}

size_t msd_response_steady_count(const msd_response *response)
{
    return (size_t)response->steady_count;
}

const msd_sinusoid *msd_response_steady(const msd_response *response, size_t index)
{
    return index < msd_response_steady_count(response) ? &response->steady[index] : NULL;
}

size_t msd_response_oscillation_count(const msd_response *response)
{
    return (size_t)response->oscillation_count;
}

const msd_oscillation *msd_response_oscillation(const msd_response *response, size_t index)
{
    return index < msd_response_oscillation_count(response) ? &response->oscillations[index] : NULL;
}

double msd_response_span(const msd_response *response)
{
    const partial_fractions *f = response_stretch(response, response->part_count - 1);
    const double last = response->parts[response->part_count - 1].delay;
    root_set lasting = {0};
    for (slong i = 0; i < f->poles.count; i++)
        if (!acb_is_zero(f->residues[i] + f->poles.roots[i].multiplicity - 1))
            *APPEND(lasting.roots, lasting.count) = f->poles.roots[i];
    root_estimates poles = {0};
    estimates_add_repeated_roots(&poles, &lasting);
    const double span = last > 0 && poles.count == 0 ? 0 : transient_span(&poles);
    FREE_ALL(poles.points, lasting.roots);
    return last > 0 ? round_up_tidily(last + fmax(span, last / 4)) : span;
}

double response_value(msd_response *r, double t, double negligible)
{
    slong part = r->part_count - 1;
    while (part > 0 && r->parts[part].delay > t)
        part--;
    return partial_value(response_stretch(r, part), t - r->parts[part].delay, negligible);
}

double msd_response_at(msd_response *response, double t)
{
    return t >= 0 && isfinite(t) ? response_value(response, t, 0) : NAN;
}
