/* The RMS response to a spectrum, by Gauss's rule on panels that shrink towards each resonance, so
 * that none is too sharp. A frequency is an anchor and an offset, which keeps its digits there. */
#include "analysis/frequency/random_rms.h"
#include "analysis/frequency/frequency.h"
#include "base/limits.h"
#include "base/number.h"
#include "base/tolerances.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define PANEL_ERROR 1e-10      /* allowed in each panel of the integral */
#define REDUCED_PANEL 1e-8     /* or of a reduced model, whose values have more rounding */
#define SMALL_PANEL 1e-3       /* of the total; a smaller panel is held to that size */
#define SHARPEST_FOLLOWED 1e-5 /* the least damping ratio that a search follows */

typedef struct {
    double omega, width;
} anchor;

typedef struct {
    const msd_frequency *f; /* or NULL, with a numerator in its place */
    const ld_poly *numerator;
    double rounding, weighted_rounding,
        weighted_total; /* of that: at the last point, and over all */
    density density;
    root_estimates poles, zeros;
    long double lead;
    anchor *anchors;
    slong anchor_count, evaluations;
    double total;
    double cutoff, fade; /* with delays: where the ripple is faded out, and over what width; or 0 */
} integral;

static long double squared_distances(const root_estimates *roots, double from, double offset)
{
    long double product = 1;
    FOR_EACH (const double complex, z, roots->points, roots->count) {
        const long double gap = ((long double)from - cimag(*z)) + offset;
        product *= gap * gap + (long double)creal(*z) * creal(*z);
    }
    return product;
}

/* A ripple that goes on for ever cannot be followed to infinity. Faded out by erfc over ten of its
 * radians, what it would have added is below exp(-25) of it. */
enum { FADE_RADIANS = 10, FADE_WIDTHS = 6 };

static double faded_square(integral *in, double omega)
{
    const double kept = erfc((omega - in->cutoff) / in->fade) / 2,
                 mean = delayed_mean_square(in->f->delayed, omega);
    double gain = 0;
    in->evaluations += 20;
    if (omega > in->cutoff + FADE_WIDTHS * in->fade)
        return mean;
    msd_frequency_at(in->f, omega, NULL, NULL, &gain, NULL);
    return mean + kept * (gain * gain - mean);
}

static double from_numerator(integral *in, double from, double offset)
{
    long double error;
    const ldcomplex above =
        ld_poly_value(&error, in->numerator, (ldcomplex){0, (long double)from + offset}, 0);
    const long double scale = in->lead / squared_distances(&in->poles, from, offset) *
                              density_at(&in->density, from + offset) / (2 * PI);
    in->rounding += (double)(scale * error * (3 * larger_part(above) + error));
    return (double)(scale * (above.re * above.re + above.im * above.im));
}

static double integrand(integral *in, double from, double offset)
{
    double gain = 0;
    in->evaluations++;
    if (in->numerator)
        return from_numerator(in, from, offset);
    if (in->fade > 0 && from + offset > in->cutoff - FADE_WIDTHS * in->fade)
        return faded_square(in, from + offset) * density_at(&in->density, from + offset) / (2 * PI);
    if (in->lead != 0)
        gain = (double)sqrtl(in->lead * squared_distances(&in->zeros, from, offset) /
                             squared_distances(&in->poles, from, offset));
    if (!isnormal(gain)) {
        msd_frequency_at(in->f, from + offset, NULL, NULL, &gain, NULL);
        in->evaluations += in->f && in->f->reduced ? 1 : 50;
    }
    return gain * gain * density_at(&in->density, from + offset) / (2 * PI);
}

static double gauss(integral *in, double from, double low, double high)
{
    static const double nodes[] = {0.1834346424956498, 0.525532409916329, 0.7966664774136267,
                                   0.9602898564975363};
    static const double weights[] = {0.362683783378362, 0.3137066458778873, 0.2223810344533745,
                                     0.1012285362903763};
    const double middle = (low + high) / 2, half = (high - low) / 2;
    double sum = in->rounding = 0;
    for (int k = 0; k < COUNT_OF(nodes); k++)
        sum += weights[k] * (integrand(in, from, middle - half * nodes[k]) +
                             integrand(in, from, middle + half * nodes[k]));
    in->weighted_rounding += in->rounding * weights[0] * fabs(half);
    in->weighted_total += sum * fabs(half);
    return sum * fabs(half);
}

static double refine(integral *in, double from, double low, double high, double whole, int depth)
{
    const double middle = (low + high) / 2, left = gauss(in, from, low, middle),
                 right = gauss(in, from, middle, high);
    const double allowed = in->f && in->f->reduced ? REDUCED_PANEL : PANEL_ERROR;
    if (!(fabs(left + right - whole) > allowed * (whole + SMALL_PANEL * in->total)) ||
        depth == 30 || in->evaluations > LIMIT_SPECTRUM_POINTS)
        return left + right;
    return refine(in, from, low, middle, left, depth + 1) +
           refine(in, from, middle, high, right, depth + 1);
}

static double add_panel(integral *in, double from, double low, double high)
{
    const double part = refine(in, from, low, high, gauss(in, from, low, high), 0);
    in->total += part;
    return part;
}

/* From an anchor to that far from it, in panels that double. */
static void add_slope(integral *in, const anchor *a, double reach)
{
    double near = 0, far = copysign(fmin(fmax(a->width, TINY), fabs(reach)), reach);
    while (near != reach) {
        add_panel(in, a->omega, near, far);
        near = far;
        far = 2 * fabs(far) < fabs(reach) ? 2 * far : reach;
    }
}

/* Towards zero or infinity, where the panels come to form a geometric series. False if it has no
 * sum. */
static bool add_tail(integral *in, double omega, double factor)
{
    double before = NAN, ratio_before = NAN;
    for (int count = 0; count < 400 && in->evaluations <= LIMIT_SPECTRUM_POINTS; count++) {
        const double part = add_panel(in, 0, omega, omega * factor), ratio = part / before;
        const double rest = part * ratio / (1 - ratio);
        omega *= factor;
        if (part == 0 || (count > 2 && ratio < 0.9 &&
                          rest * fabs(ratio - ratio_before) <
                              (in->lead != 0 ? SAME_VALUE : REAL_CHANGE) * in->total)) {
            in->total += part == 0 ? 0 : rest;
            return true;
        }
        if (count > (in->lead != 0 ? 12 : 3) && ratio > 0.9 && ratio_before > 0.9)
            return false;
        before = part;
        ratio_before = ratio;
    }
    return true;
}

static void add_anchor(integral *in, double omega)
{
    if (omega > 0 && isfinite(omega) && omega >= in->density.low && omega <= in->density.high)
        *APPEND(in->anchors, in->anchor_count) = (anchor){omega, omega / 2};
}

static int by_frequency(const void *left, const void *right)
{
    const anchor *a = left, *b = right;
    return (a->omega > b->omega) - (a->omega < b->omega);
}

/* With a delay in the denominator the poles are not known, but the walk found each peak. The ripple
 * is faded out above any pole that is sharp beside it. */
static void anchor_delayed(integral *in, const delayed_response *r)
{
    const double ripple = isinf(in->density.high) ? delayed_slowest_ripple(r) : 0;
    double last = r->den.count > 1 ? 2 * quasi_radius(&r->den) : 0;
    FOR_EACH (const waypoint, w, r->waypoints + 1, r->den.count > 1 ? r->count - 2 : 0)
        if (w->omega < last && w->log_gain >= w[-1].log_gain && w->log_gain > w[1].log_gain)
            *APPEND(in->poles.points, in->poles.count) =
                CMPLX(w->omega - w[1].omega - DBL_EPSILON * w->omega, w->omega);
    FOR_EACH (const double complex, p, in->poles.points, in->poles.count) {
        if (r->den.count > 1)
            add_anchor(in, cimag(*p));
        if (fabs(creal(*p)) * ripple < 3 * FADE_RADIANS)
            last = fmax(last, cimag(*p));
    }
    if (ripple == 0)
        return;
    in->fade = FADE_RADIANS / ripple;
    in->cutoff = fmax(last, in->density.low) + (FADE_WIDTHS + 3) * in->fade;
    for (int k = -FADE_WIDTHS; k <= FADE_WIDTHS; k += 2)
        add_anchor(in, in->cutoff + k * in->fade);
}

static void place_anchors(integral *in)
{
    const density *d = &in->density;
    add_anchor(in, d->low);
    add_anchor(in, d->high);
    if (d->weighting) {
        add_anchor(in, 1);
        add_anchor(in, 2 * PI * d->weighting->transition);
        add_anchor(in, 2000); /* with the first, it spans the weighting's own band */
    }
    for (slong i = 0; d->table && i < d->table->count; i++)
        add_anchor(in, d->table->x[i]);
    for (slong i = 0; i < in->poles.count + in->zeros.count; i++) {
        const double complex z =
            i < in->poles.count ? in->poles.points[i] : in->zeros.points[i - in->poles.count];
        add_anchor(in, cimag(z) > fabs(creal(z)) ? cimag(z) : cimag(z) < 0 ? 0 : cabs(z));
    }
    for (slong i = 0; in->f && in->f->direct && i < in->f->grid_count; i++)
        add_anchor(in, in->f->grid[i]);
    if (in->lead == 0 && in->f && in->f->delayed)
        anchor_delayed(in, in->f->delayed);
    if (in->anchor_count == 0) /* so the band has no end, and holds any frequency */
        *APPEND(in->anchors, in->anchor_count) = (anchor){1, 0.5};
    qsort(in->anchors, (size_t)in->anchor_count, sizeof *in->anchors, by_frequency);
    FOR_EACH (anchor, a, in->anchors, in->anchor_count)
        FOR_EACH (const double complex, p, in->poles.points, in->poles.count)
            a->width = fmin(a->width, cabs(*p - I * a->omega));
}

/* These two return why the result is not finite, or NULL. */
static const char *check_poles(const integral *in)
{
    const msd_frequency *f = in->f;
    const density *d = &in->density;
    if (f->verdict == MSD_UNSTABLE && (f->poles.count == 0 || roots_on_side(&f->poles, 1)))
        return "it is unstable, so its motion grows without bound";
    bool undamped = f->den->length == 0 && isinf(f->gains.peak_gain) && f->gains.peak_omega > 0 &&
                    f->gains.peak_omega >= d->low && f->gains.peak_omega < d->high;
    FOR_EACH (const double complex, p, in->poles.points, in->poles.count)
        undamped |= creal(*p) == 0 && cimag(*p) > 0 && cimag(*p) >= d->low && cimag(*p) <= d->high;
    return undamped ? "a mode with no damping lies in the band" : NULL;
}

static const char *integrate(integral *in)
{
    const density *d = &in->density;
    place_anchors(in);
    for (const anchor *a = in->anchors + 1; a < in->anchors + in->anchor_count; a++) {
        add_slope(in, a - 1, (a->omega - a[-1].omega) / 2);
        add_slope(in, a, (a[-1].omega - a->omega) / 2);
    }
    const anchor *first = in->anchors, *last = first + in->anchor_count - 1;
    if (d->low == 0)
        add_slope(in, first, -first->omega / 2);
    if (isinf(d->high))
        add_slope(in, last, last->omega);
    if (d->low == 0 && !add_tail(in, first->omega / 2, 0.5))
        return "its spectrum grows without bound towards zero frequency, so the band needs a lower "
               "end";
    if (isinf(d->high) && !add_tail(in, 2 * last->omega, 2))
        return "its spectrum does not fall away at high frequency, so the band needs an upper end";
    return NULL;
}

static msd_status find_rms(double *rms, const char **reason, const msd_frequency *frequency,
                           const msd_spectrum *spectrum, msd_error *error)
{
    if (frequency->period > 0)
        return FAIL(error, MSD_INVALID,
                    "samples fold a spectrum, so a sampled loop has no RMS here; put a delay of "
                    "half the period in place of each sample");
    integral in = {.f = frequency};
    TRY(density_init(&in.density, spectrum, frequency->transfer->system->model,
                     (size_t)signal_input(frequency->transfer->signal), error));
    density_warn_of_weighting(&in.density, frequency->transfer->system->model,
                              frequency->transfer->output);
    if (frequency->num->length) {
        in.lead = powl(
            ratio_to_long_double(fmpz_poly_lead(frequency->num), fmpz_poly_lead(frequency->den)),
            2);
        estimates_add_repeated_roots(&in.zeros, &frequency->zeros);
    }
    estimates_add_repeated_roots(&in.poles, &frequency->poles);
    /* The search has a grid round each resonance, as far as it went. */
    FOR_EACH (const double complex, p,
              frequency->direct ? frequency->direct->resonances.points : NULL,
              frequency->direct->resonances.count)
        if (creal(*p) < 0 && (cimag(*p) > msd_frequency_searched_to(frequency) ||
                              -creal(*p) < SHARPEST_FOLLOWED * cimag(*p)))
            *APPEND(in.poles.points, in.poles.count) = *p;
    FOR_EACH (const double complex, p, frequency->reduced ? frequency->reduced->model.poles : NULL,
              frequency->reduced->model.count)
        if (creal(*p) < 0 && isfinite(creal(*p)))
            *APPEND(in.poles.points, in.poles.count) = *p;
    const bool is_zero =
        frequency->method == &FREQUENCY_CERTIFIED && fmpz_poly_is_zero(frequency->num);
    const char *why = is_zero ? NULL : check_poles(&in);
    if (!why && !is_zero)
        why = integrate(&in);
    FREE_ALL(in.poles.points, in.zeros.points, in.anchors);
    if (!why && (in.evaluations > LIMIT_SPECTRUM_POINTS || !isfinite(in.total)))
        return FAIL(error, MSD_LIMIT,
                    "the RMS is past the limit of %d frequencies, or of a double; narrow the band",
                    LIMIT_SPECTRUM_POINTS);
    *rms = why ? INFINITY : sqrt(in.total);
    if (reason)
        *reason = why;
    return MSD_OK;
}

/* A large model is reduced for the spectrum's own band, since an integral takes so many values. */
msd_status msd_frequency_rms(double *rms, const char **reason, const msd_frequency *frequency,
                             const msd_spectrum *spectrum, msd_error *error)
{
    if (!frequency->reduced && !frequency->direct)
        return find_rms(rms, reason, frequency, spectrum, error);
    const msd_transfer *t = frequency->transfer;
    density band;
    msd_frequency *wider;
    TRY(density_init(&band, spectrum, t->system->model, (size_t)signal_input(t->signal), error));
    const msd_status reduced =
        frequency_new_by(&wider, &FREQUENCY_REDUCED, t->system, (size_t)signal_input(t->signal),
                         t->output, AS_INTEGRAND, band.high, error);
    if (reduced)
        return frequency->direct && reduced != MSD_CANCELLED
                   ? find_rms(rms, reason, frequency, spectrum, error)
                   : reduced;
    const msd_status status = find_rms(rms, reason, wider, spectrum, error);
    msd_frequency_free(wider);
    return status;
}

bool rms_from_poles(double *rms, const density *d, const ld_poly *numerator, long double lead,
                    const ld_roots *poles)
{
    /* Ten times below what a panel is refined to. */
    const double most_rounding = 1e-11;
    double complex points[LD_MOST_DEGREE];
    integral in = {.numerator = numerator,
                   .density = *d,
                   .poles = {points, poles->count},
                   .lead = 1 / (lead * lead)};
    for (slong i = 0; i < poles->count; i++) {
        points[i] = CMPLX((double)poles->z[i].re, (double)poles->z[i].im);
        if (creal(points[i]) >= 0)
            return false;
    }
    const bool finite = !integrate(&in);
    memory_free(in.anchors);
    *rms = sqrt(in.total);
    return finite && isnormal(in.total) && in.evaluations <= LIMIT_SPECTRUM_POINTS &&
           in.weighted_rounding <= most_rounding * in.weighted_total;
}
