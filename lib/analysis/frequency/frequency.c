/* Values come from the exact polynomials in ball arithmetic. The roots choose the phase's branch
 * and the default grid. */
#include "analysis/frequency/frequency.h"

#include "algebra/horner.h"
#include "base/number.h"

#include <math.h>
#include <stdlib.h>

static const fmpz *lowest_term(const fmpz_poly_t p)
{
    const fmpz *c = p->coeffs;
    while (fmpz_is_zero(c))
        c++;
    return c;
}

double dc_gain(const fmpz_poly_t num, const fmpz_poly_t den)
{
    if (fmpz_poly_is_zero(num))
        return 0;
    if (fmpz_is_zero(den->coeffs))
        return fmpz_sgn(lowest_term(num)) * fmpz_sgn(lowest_term(den)) * (double)INFINITY;
    return ratio_to_double(num->coeffs, den->coeffs);
}

/* atan2l, but for the last digits, in a third of the time. */
static double angle_to(long double x, long double y)
{
    const long double size = fabsl(x) + fabsl(y);
    return atan2((double)(y / size), (double)(x / size));
}

/* The angle of the product of (1 - s/root), and of s for a root at 0, rising from omega = 0. With
 * `on_root`, omega is exactly one of them, which is then half-way through its swing. */
static double angle_of_roots(const turning_list *list, double omega, bool on_root)
{
    double sum = 0;
    FOR_EACH (const turning, r, list->items, list->count) {
        const long double along = (long double)r->re * r->re + (r->im - omega) * (r->im + omega);
        double angle;
        if (r->im == 0)
            angle = r->re == 0 ? PI / 2 : atan(-omega / r->re);
        else if (r->re != 0)
            angle = angle_to(along, -2.0L * omega * r->re);
        else
            angle = on_root && (double)r->im == omega ? PI / 2 : along < 0 ? PI : 0;
        sum += angle * (double)r->multiplicity;
    }
    return sum * (180 / PI);
}

static void list_turnings(turning_list *list, const root_set *set)
{
    FOR_EACH (const root, r, set->roots, set->count)
        *APPEND(list->items, list->count) =
            (turning){float_to_long_double(arb_midref(acb_imagref(r->value))),
                      creal(root_to_complex(r)), r->multiplicity};
}

static void deliver(double *result, double value)
{
    if (result)
        *result = value;
}

void msd_frequency_at(const msd_frequency *frequency, double omega, double *re, double *im,
                      double *gain, double *phase)
{
    const msd_frequency *f = frequency;
    memory_watch_thread();
    double complex value = CMPLX(NAN, NAN);
    double size = NAN, angle = NAN;
    if (omega >= 0 && isfinite(omega) && f->direct) {
        value = direct_at(&angle, f->direct, omega);
        angle *= 180 / PI;
        size = isnan(creal(value)) ? INFINITY : cabs(value);
    } else if (omega >= 0 && isfinite(omega) && f->delayed) {
        const waypoint at = delayed_at(f->delayed, omega);
        size = exp(at.log_gain);
        angle = at.phase / PI * 180;
        value = isfinite(size) ? size * cexp(I * at.phase) : value;
    } else if (omega >= 0 && isfinite(omega)) {
        acb_ptr work = _acb_vec_init(3), s = work, above = work + 1, below = work + 2;
        slong lost_bits = f->den->length;
        arb_set_d(acb_imagref(s), omega);
        horner_accurately(above, f->num, s, 90, &lost_bits);
        horner_accurately(below, f->den, s, 90, &lost_bits);
        if (!fmpz_poly_is_zero(f->num))
            angle = (fmpz_sgn(lowest_term(f->num)) != fmpz_sgn(lowest_term(f->den)) ? -180 : 0) +
                    angle_of_roots(&f->zero_turns, omega, acb_is_zero(above)) -
                    angle_of_roots(&f->pole_turns, omega, acb_is_zero(below));
        size = INFINITY;
        if (!acb_is_zero(below)) {
            acb_div(above, above, below, 128);
            value = CMPLX(ball_to_double(acb_realref(above)), ball_to_double(acb_imagref(above)));
            size = cabs(value);
        }
        if (!acb_is_zero(below) && !acb_is_zero(above)) {
            acb_get_mid(above, above);
            acb_arg(acb_realref(s), above, 80);
            double principal = ball_to_double(acb_realref(s)) / PI * 180;
            angle = principal + 360 * round((angle - principal) / 360);
        }
        _acb_vec_clear(work, 3);
    }
    deliver(re, creal(value));
    deliver(im, cimag(value));
    deliver(gain, size);
    deliver(phase, angle);
}

static void add_frequency(msd_frequency *f, double omega)
{
    if (omega > 0 && isfinite(omega))
        *APPEND(f->grid, f->grid_count) = omega;
}

/* A sharp root gets points at equal steps of the angle that it adds, then out along its skirts. */
static void add_resonances(msd_frequency *f, const root_set *set)
{
    const int steps = set->count > 20 ? 3 : 12;
    for (slong i = 0; i < set->count; i++) {
        double complex r = root_to_complex(&set->roots[i]);
        double width = fabs(creal(r)), omega = cimag(r);
        if (width > 0.2 * omega || omega == 0)
            continue;
        for (int k = 1 - steps; k < steps && width > 0; k++)
            add_frequency(f, omega + width * tan(k * PI / (2 * steps)));
        for (int k = 1; k <= steps; k++) {
            double offset =
                0.05 * omega *
                pow(fmax(width, 1e-5 * omega) / (0.05 * omega), (double)k / (steps + 1));
            add_frequency(f, omega - offset);
            add_frequency(f, omega + offset);
        }
    }
}

static int by_value(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

/* Those from where the response first changes, to where it has fallen or turned a long way. */
static void add_waypoints(msd_frequency *f)
{
    const delayed_response *r = f->delayed;
    const double last =
        fmax(8 * PI / fmax(fabs(r->delay), 1e-300) * (r->delay != 0), quasi_radius(&r->den));
    FOR_EACH (const waypoint, w, r->waypoints, r->count)
        if (w->omega > 1e3 * r->waypoints[1].omega && (w->omega < 2 * last || r->num.count > 1))
            add_frequency(f, w->omega);
}

static void make_grid(msd_frequency *f)
{
    enum { PER_DECADE = 50 };
    add_frequency(f, f->gains.bandwidth);
    if (f->direct) {
        FOR_EACH (const station, at, f->direct->stations, f->direct->count)
            add_frequency(f, at->omega);
    }
    if (f->delayed)
        add_waypoints(f);
    for (int kind = 0; kind < 2; kind++)
        for (slong i = 0; i < f->margins[kind].count; i++)
            add_frequency(f, f->margins[kind].items[i].omega);
    double low = INFINITY, high = 0;
    for (slong i = 0; i < f->grid_count + f->poles.count + f->zeros.count; i++) {
        slong k = i - f->grid_count;
        double omega =
            k < 0 ? f->grid[i]
                  : cabs(root_to_complex(k < f->poles.count ? &f->poles.roots[k]
                                                            : &f->zeros.roots[k - f->poles.count]));
        low = omega > 0 ? fmin(low, omega) : low;
        high = fmax(high, omega);
    }
    const double margin = f->direct || f->delayed ? 0 : 0.7;
    int first = high > 0 ? (int)floor(log10(low) - margin) : -1;
    int last = high > 0 ? (int)ceil(log10(high) + margin) : 1;
    for (int k = first * PER_DECADE; k <= last * PER_DECADE; k++)
        add_frequency(f, pow(10, (double)k / PER_DECADE));
    if (isfinite(f->gains.peak_gain))
        add_frequency(f, f->gains.peak_omega);
    add_resonances(f, &f->poles);
    add_resonances(f, &f->zeros);
    qsort(f->grid, (size_t)f->grid_count, sizeof *f->grid, by_value);
    slong kept = 0;
    for (slong i = 0; i < f->grid_count; i++)
        if (kept == 0 || f->grid[i] > f->grid[kept - 1])
            f->grid[kept++] = f->grid[i];
    f->grid_count = kept;
}

msd_status msd_frequency_new(msd_frequency **frequency, const msd_transfer *transfer, bool margins,
                             msd_error *error)
{
    *frequency = NULL;
    TRY(system_require_numbers(transfer->system, error));
    msd_frequency *f = NEW(msd_frequency, 1);
    f->transfer = transfer_copy(transfer);
    f->has_margins = margins;
    f->closed_loop = MSD_UNSTABLE;
    fmpz_poly_init(f->num);
    fmpz_poly_init(f->den);
    transfer_dense(f->num, f->den, &transfer->value);
    f->gains.dc_gain = dc_gain(f->num, f->den);
    msd_status status = transfer_roots(&f->poles, &f->zeros, transfer, error);
    if (!status)
        status = frequency_solve_gains(f, error);
    if (!status && margins)
        status = frequency_solve_margins(f, error);
    if (status) {
        msd_frequency_free(f);
        return status;
    }
    list_turnings(&f->pole_turns, &f->poles);
    list_turnings(&f->zero_turns, &f->zeros);
    make_grid(f);
    *frequency = f;
    return MSD_OK;
}

bool msd_system_is_large(const msd_system *system)
{
    enum { MOST_UNKNOWNS = 250, MOST_COUPLED = 130 };
    return msd_system_is_linear(system) && system_is_large(system, MOST_UNKNOWNS, MOST_COUPLED);
}

msd_status msd_frequency_new_direct(msd_frequency **frequency, const msd_system *system,
                                    size_t input, size_t output, msd_error *error)
{
    *frequency = NULL;
    TRY(system_require_numbers(system, error));
    TRY(system_require_input(system, input, error));
    TRY(system_require_output(system, output, error));
    TRY(system_refuse_hidden(system, false, "a transfer function", error));
    msd_frequency *f = NEW(msd_frequency, 1);
    f->transfer = transfer_blank(system, input_signal((slong)input), output);
    f->closed_loop = MSD_UNSTABLE;
    f->direct = NEW(direct_response, 1);
    fmpz_poly_init(f->num);
    fmpz_poly_init(f->den);
    const msd_status status =
        direct_init(f->direct, &f->gains, system, (slong)input, (slong)output, error);
    if (status)
        msd_frequency_free(f);
    else
        make_grid(*frequency = f);
    return status;
}

msd_status msd_frequency_new_delayed(msd_frequency **frequency, const msd_system *system,
                                     size_t input, size_t output, bool margins, msd_error *error)
{
    *frequency = NULL;
    TRY(system_require_input(system, input, error));
    TRY(system_require_output(system, output, error));
    msd_frequency *f = NEW(msd_frequency, 1);
    f->transfer = transfer_blank(system, input_signal((slong)input), output);
    f->has_margins = margins;
    f->closed_loop = MSD_UNSTABLE;
    fmpz_poly_init(f->num);
    fmpz_poly_init(f->den);
    const msd_status status = frequency_solve_delayed(f, error);
    if (status)
        msd_frequency_free(f);
    else
        make_grid(*frequency = f);
    return status;
}

msd_verdict frequency_verdict(const msd_frequency *f)
{
    return f->delayed  ? f->delayed->verdict
           : f->direct ? f->direct->verdict
                       : polynomial_verdict(&f->poles);
}

/* If the gain does not end below 1, any delay at all turns some high frequency unstable. */
double msd_frequency_delay_margin(const msd_frequency *frequency)
{
    const msd_frequency *f = frequency;
    if (!f->has_margins || f->closed_loop != MSD_STABLE)
        return NAN;
    const slong excess = f->num->length - f->den->length;
    if (f->num->length ? excess > 0 || (excess == 0 && fmpz_cmpabs(fmpz_poly_lead(f->num),
                                                                   fmpz_poly_lead(f->den)) >= 0)
                       : f->delayed && f->delayed->waypoints[f->delayed->count - 1].log_gain >= 0)
        return 0;
    double least = INFINITY;
    FOR_EACH (const msd_margin, m, f->margins[MSD_PHASE_MARGIN].items,
              f->margins[MSD_PHASE_MARGIN].count)
        least = fmin(least, (m->margin < 0 ? m->margin + 360 : m->margin) * PI / 180 / m->omega);
    return least;
}

double msd_frequency_searched_to(const msd_frequency *frequency)
{
    const direct_response *r = frequency->direct;
    const delayed_response *late = frequency->delayed;
    if (late && !late->complete)
        return late->waypoints[late->count - 1].omega;
    return !r ? NAN : r->count ? r->stations[r->count - 1].omega : 0;
}

void msd_frequency_free(msd_frequency *frequency)
{
    if (!frequency)
        return;
    if (frequency->direct)
        direct_clear(frequency->direct);
    memory_free(frequency->direct);
    if (frequency->delayed)
        delayed_clear(frequency->delayed);
    memory_free(frequency->delayed);
    msd_transfer_free(frequency->transfer);
    fmpz_poly_clear(frequency->num);
    fmpz_poly_clear(frequency->den);
    roots_clear(&frequency->poles);
    roots_clear(&frequency->zeros);
    memory_free(frequency->grid);
    memory_free(frequency->pole_turns.items);
    memory_free(frequency->zero_turns.items);
    memory_free(frequency->margins[0].items);
    memory_free(frequency->margins[1].items);
    memory_free(frequency);
}

const msd_gains *msd_frequency_gains(const msd_frequency *frequency)
{
    return &frequency->gains;
}

size_t msd_frequency_grid_count(const msd_frequency *frequency)
{
    return (size_t)frequency->grid_count;
}

const double *msd_frequency_grid(const msd_frequency *frequency)
{
    return frequency->grid;
}

size_t msd_frequency_margin_count(const msd_frequency *frequency, msd_margin_kind kind)
{
    return (size_t)kind <= MSD_PHASE_MARGIN ? (size_t)frequency->margins[kind].count : 0;
}

const msd_margin *msd_frequency_margin(const msd_frequency *frequency, msd_margin_kind kind,
                                       size_t index)
{
    return index < msd_frequency_margin_count(frequency, kind)
               ? &frequency->margins[kind].items[index]
               : NULL;
}

msd_verdict msd_frequency_closed_loop(const msd_frequency *frequency)
{
    return frequency->closed_loop;
}

double msd_frequency_gain_margin_at_zero(const msd_frequency *frequency)
{
    const double gain = frequency->gains.dc_gain;
    return frequency->has_margins && gain < 0 && isfinite(gain) ? -1 / gain : NAN;
}
