#include "analysis/response/metrics.h"

#include "analysis/response/response.h"
#include "analysis/response/search.h"
#include "base/number.h"
#include "base/tolerances.h"

#include <float.h>
#include <math.h>

#define TRUSTED_NOISE 1e-11 /* of the motion; past it the sum is taken in balls */
#define NEGLIGIBLE 1e-20    /* of a size that is only needed roughly */

msd_metrics metrics_undefined(double initial, double final)
{
    return (msd_metrics){initial, final, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
}

static void solve_constant(msd_metrics *m, double change)
{
    m->peak = fabs(change);
    m->peak_time = m->settling_time = m->max_time = m->min_time = 0;
    m->max = m->min = m->final;
    if (change != 0)
        m->rise_time = m->overshoot = m->undershoot = 0;
}

/* Each search gets its own allowance of work, so that one hard search does not lose the rest. */
static double settle(searcher *s, bool *finished, double value)
{
    bool gave_up = searcher_gave_up(s);
    *finished &= !gave_up;
    s->work_left = SEARCH_ALLOWANCE;
    return gave_up ? NAN : value;
}

/* At t = 0 the value is known more exactly than as a distance from the final one. */
static void set_bound(msd_metrics *m, const transient *tr, int sign, double value, double time)
{
    if (sign > 0)
        m->max = time == 0 ? m->initial + tr->jump : value;
    else
        m->min = time == 0 ? m->initial + tr->jump : value;
    if (sign > 0)
        m->max_time = isnan(value) ? NAN : time;
    else
        m->min_time = isnan(value) ? NAN : time;
}

static void solve_extremes(msd_metrics *m, searcher *s, bool *finished, int sign, double size)
{
    double forward_time, backward_time;
    double beyond = settle(s, finished, search_extreme(&forward_time, s, sign, false));
    double backward = settle(s, finished, search_extreme(&backward_time, s, -sign, true));
    set_bound(m, s->stretches, sign, m->final + sign * beyond, isnan(beyond) ? NAN : forward_time);
    if (isnan(backward) || !isnan(backward_time)) {
        set_bound(m, s->stretches, -sign, m->initial - sign * backward,
                  isnan(backward) ? NAN : backward_time);
    } else {
        /* It jumps at t = 0, and never goes back as far as where it began. */
        double time, short_of = settle(s, finished, search_extreme(&time, s, -sign, false));
        set_bound(m, s->stretches, -sign, m->final - sign * short_of, isnan(short_of) ? NAN : time);
    }
    metrics_set_excursions(m, size, beyond, backward);
    if (isnan(backward) && s->stretch_count == 1 &&
        tail_bound(s->tr, 0, -sign) - size < size + beyond)
        backward = 0;
    if (isnan(beyond) || isnan(backward))
        return;
    m->peak = fmax(size + beyond, backward);
    m->peak_time = backward == size + beyond  ? fmin(forward_time, backward_time)
                   : backward > size + beyond ? backward_time
                                              : forward_time;
}

metrics_outcome transient_metrics(msd_metrics *m, const transient *stretches, slong count,
                                  double band)
{
    const transient *tr = stretches;
    *m = metrics_undefined(m->initial, m->final);
    if (count == 1 && tr->count == 0) {
        solve_constant(m, tr->change);
        return METRICS_SOLVED;
    }
    double noise = 0;
    for (slong k = 0; k < count; k++)
        noise += 8 * tr->error * tail_size(&stretches[k], 0);
    const double size = fabs(tr->change);
    const int sign = tr->change < 0 ? -1 : 1;
    if (!isfinite(noise))
        return METRICS_UNFINISHED;
    if (!tr->exact && size > 0 && noise > TRUSTED_NOISE * size)
        return METRICS_DOUBTFUL;

    searcher s;
    bool finished = true;
    searcher_init(&s, stretches, count);
    solve_extremes(m, &s, &finished, sign, size);
    if (!tr->exact && finished && (s.doubtful || noise > TRUSTED_NOISE * m->peak))
        return METRICS_DOUBTFUL;
    if (size > 0)
        m->rise_time = settle(&s, &finished,
                              search_first(&s, sign, (RISE_END - 1) * size) -
                                  search_first(&s, sign, (RISE_START - 1) * size));
    if (size > 0 || m->peak > 0)
        m->settling_time = settle(&s, &finished, search_last(&s, metrics_band(m, size, band)));
    if (s.doubtful && !tr->exact)
        return METRICS_DOUBTFUL;
    return finished ? METRICS_SOLVED : METRICS_UNFINISHED;
}

/* Whether the terms of a pole, from that power of t up, are all absent. */
static bool is_absent(const partial_fractions *f, slong pole, slong from)
{
    for (slong k = from; k < f->poles.roots[pole].multiplicity; k++)
        if (!acb_contains_zero(f->residues[pole] + k))
            return false;
    return true;
}

/* False if the response has no final value. */
static bool find_final(fmpq_t final, const partial_fractions *f)
{
    for (slong i = 0; i < f->poles.count; i++) {
        const root *pole = &f->poles.roots[i];
        const bool at_zero = acb_is_zero(pole->value);
        if (root_side(pole) >= 0 && !is_absent(f, i, at_zero))
            return false;
        if (at_zero && f->frozen)
            arf_get_fmpq(final, arb_midref(acb_realref(f->residues[i])));
        else if (at_zero)
            fmpq_set_fmpz_frac(final, f->num->coeffs, f->den->coeffs + 1);
    }
    return true;
}

/* Zero if they differ by no more than the rounding of an irrational value. */
static double difference(const fmpq_t a, const fmpq_t b, bool exact)
{
    LOCAL(fmpq, gap);
    fmpq_sub(gap, a, b);
    double value = rational_to_double(gap);
    return !exact && fabs(value) < IRRATIONAL_NOISE * fabs(rational_to_double(a)) ? 0 : value;
}

static void list_decays(transient *tr, const partial_fractions *f)
{
    for (slong i = 0; i < f->poles.count; i++) {
        const root *pole = &f->poles.roots[i];
        for (slong k = 0; k < pole->multiplicity && (tr->length > 0 || root_side(pole) < 0); k++) {
            acb_srcptr residue = f->residues[i] + k;
            double complex weight =
                ball_to_double(acb_realref(residue)) + ball_to_double(acb_imagref(residue)) * I;
            if (acb_contains_zero(residue) || weight == 0)
                continue;
            decay *d = APPEND(tr->terms, tr->count);
            decay_init(d, root_to_complex(pole), root_is_real(pole) ? weight : 2 * weight, k);
            d->index = i;
        }
    }
}

/* Before the last stretch the final value is not one of the terms, so it is taken off them. */
static void init_less_final(partial_fractions *f, partial_fractions *stretch, const fmpq_t final)
{
    LOCAL(fmpz_poly, num);
    LOCAL(fmpz_poly, den);
    LOCAL(fmpq, no_lapse);
    CLEARED_BY(partial_clear) partial_fractions level;
    fmpz_poly_set_fmpz(num, fmpq_numref(final));
    fmpz_poly_neg(num, num);
    fmpz_poly_set_coeff_fmpz(den, !fmpq_is_zero(final), fmpq_denref(final));
    partial_init(&level, num, den, NULL, NULL, NULL);
    partial_init_sum(f, stretch, no_lapse, &level, 120);
}

static double rough_size(const transient *tr, msd_response *r)
{
    double size = fabs(tr->change != 0 ? tr->change : tr->start), span = msd_response_span(r);
    FOR_EACH (const response_part, part, r->parts, r->part_count)
        for (int i = 0; i < 40 && tr->change == 0; i++)
            size = fmax(size,
                        fabs(response_value(r, part->delay + ldexp(span, -i), NEGLIGIBLE * size) -
                             r->metrics.final));
    return size;
}

static void solve_metrics(msd_response *r, fmpq_t final, double band)
{
    const slong count = r->part_count;
    const bool exact = r->exact && count == 1;
    AUTO_FREE transient *stretches = NEW(transient, count);
    AUTO_FREE partial_fractions *levelled = NEW(partial_fractions, count);
    r->metrics.final = rational_to_double(final);
    for (slong k = 0; k < count; k++) {
        partial_fractions *f = response_stretch(r, k);
        const response_part *part = &r->parts[k];
        stretches[k] = (transient){.from = part->delay,
                                   .start = difference(f->start, final, exact),
                                   .change = difference(final, r->initial, exact),
                                   .jump = difference(f->start, r->initial, exact),
                                   .error = DBL_EPSILON};
        if (k + 1 < count) {
            stretches[k].length = fmax(part[1].delay - part->delay, DBL_MIN);
            init_less_final(&levelled[k], f, final);
        }
        list_decays(&stretches[k], k + 1 < count ? &levelled[k] : f);
    }
    metrics_outcome outcome = transient_metrics(&r->metrics, stretches, count, band);
    if (outcome == METRICS_DOUBTFUL) {
        const double scale = rough_size(stretches, r);
        fmpq_sub(final, final, r->initial);
        for (slong k = 0; k < count; k++) {
            stretches[k].exact = k + 1 < count ? &levelled[k] : response_stretch(r, k);
            stretches[k].exact_change = final;
            stretches[k].scale = scale;
        }
        outcome = transient_metrics(&r->metrics, stretches, count, band);
    }
    if (outcome == METRICS_UNFINISHED)
        model_warn(r->system->model, NOWHERE,
                   "some metrics of '%s' are left out: proving them would pass the work limit, as "
                   "when several modes ring for millions of cycles",
                   msd_system_output_name(r->system, r->output));
    for (slong k = 0; k < count; k++) {
        memory_free(stretches[k].terms);
        if (k + 1 < count)
            partial_clear(&levelled[k]);
    }
}

msd_status check_band(double band, msd_error *error)
{
    if (!(band > 0 && band < 100))
        return FAIL(error, MSD_INVALID, "the settling band must be between 0 and 100 percent");
    return MSD_OK;
}

msd_status msd_response_metrics(const msd_metrics **metrics, msd_response *response, double band,
                                msd_error *error)
{
    TRY(check_band(band, error));
    *metrics = &response->metrics;
    if (response->band == band)
        return MSD_OK;
    response->band = band;
    response->metrics = metrics_undefined(rational_to_double(response->initial), NAN);
    LOCAL(fmpq, final);
    if (find_final(final, response_stretch(response, response->part_count - 1)))
        solve_metrics(response, final, band);
    return MSD_OK;
}
