#include "study/fit/transform.h"

#include "analysis/response/response.h"
#include "analysis/transfer/transfer.h"
#include "base/scope.h"
#include "base/tolerances.h"

enum { MOST_POINTS = 240, MOST_ROWS = 20000 };

static void forget_terms(transform *t)
{
    FOR_EACH (transform_term, part, t->terms, t->term_count) {
        ld_formula_clear(&part->num);
        ld_formula_clear(&part->den);
    }
    ld_formula_clear(&t->characteristic);
    t->characteristic = (ld_formula){0};
    t->term_count = 0;
}

static bool add_term(transform *t, const msd_system *system, slong channel_number, slong driver)
{
    AUTO(form) drivers = {0};
    LOCAL_RATFN(y, system_ring(system));
    if (driver < 0)
        drivers_add_loads(&drivers, y.ring, true);
    else
        form_push_si(&drivers, input_signal(t->fit->of_frequency ? (slong)t->fit->input : driver),
                     0, 1, y.ring);
    const size_t output = t->fit->of_frequency ? t->fit->responses[channel_number].output
                                               : t->fit->channels[channel_number].output;
    bool fits = !output_transform(&y, system, &drivers, output, NULL);
    if (fits && !ratfn_is_zero(&y)) {
        transform_term *part = APPEND(t->terms, t->term_count);
        *part = (transform_term){.channel = channel_number, .driver = driver};
        fits = ld_formula_init(&part->num, y.num, 0, y.ring) &&
               ld_formula_init(&part->den, y.den, 0, y.ring);
    }
    return fits;
}

static bool take_terms(transform *t, const msd_system *system)
{
    const ratfn *det;
    forget_terms(t);
    bool fits = system->size <= LD_MOST_DEGREE / 2 && system->hidden_count == 0 &&
                !system_determinant(&det, system, NULL) &&
                ld_formula_init(&t->characteristic, det->num, 0, det->ring);
    for (slong c = 0; c < t->channel_count; c++)
        for (slong driver = t->fit->of_frequency ? 0 : -1; driver < t->driver_count && fits;
             driver++)
            fits = add_term(t, system, c, driver);
    return fits;
}

static bool take_symbols(transform *t)
{
    enum { MOST_SYMBOLS = 16 };
    const msd_fit *fit = t->fit;
    AUTO_RELEASE(msd_model) *viscous = model_copy(fit->model, true);
    msd_system *system;
    fit_simplify(viscous, fit);
    if (fit->parameters.count > MOST_SYMBOLS ||
        system_build(
            &system, viscous,
            &(system_request){{BIND_KEPT_STRICTLY, .kept = fit->parameters}, .quiet = true}, NULL))
        return false;
    const ring *r = system_ring(system);
    for (slong k = 0; k < fit->parameters.count; k++)
        for (slong v = 1; v < r->count; v++)
            if (!strcmp(r->names[v], name_of(fit->model->definition, fit->parameters.names[k])))
                t->variables[k] = v;
    const bool fits = take_terms(t, system);
    msd_system_free(system);
    return fits;
}

static double complex ratio_at(const double *num, slong above, const double *den, slong below,
                               double complex s)
{
    double parts[2][2] = {{0, 0}, {0, 0}};
    for (int k = 0; k < 2; k++)
        for (slong i = k ? below : above; i >= 0; i--) {
            const double re = parts[k][0] * creal(s) - parts[k][1] * cimag(s) + (k ? den : num)[i];
            parts[k][1] = parts[k][0] * cimag(s) + parts[k][1] * creal(s);
            parts[k][0] = re;
        }
    const double scale = 1 / (parts[1][0] * parts[1][0] + parts[1][1] * parts[1][1]);
    return CMPLX((parts[0][0] * parts[1][0] + parts[0][1] * parts[1][1]) * scale,
                 (parts[0][1] * parts[1][0] - parts[0][0] * parts[1][1]) * scale);
}

bool transform_evaluate(transform *t, const double *values)
{
    long double symbols[LIMIT_FIT_PARAMETERS + 1];
    for (slong k = 0; k < t->fit->parameters.count; k++)
        symbols[t->variables[k]] = values[k];
    if (!t->in_symbols) {
        AUTO_RELEASE(msd_system) *system = NULL;
        const bool made = !fit_system(&system, t->fit, values, NULL) && take_terms(t, system);
        if (!made)
            return false;
    }
    ld_formula_substitute(&t->poles, &t->characteristic, symbols);
    memset(t->model, 0, (size_t)(t->channel_count * t->point_count) * sizeof *t->model);
    FOR_EACH (const transform_term, part, t->terms, t->term_count) {
        ld_poly above, below;
        double num[LD_MOST_DEGREE + 1], den[LD_MOST_DEGREE + 1];
        ld_formula_substitute(&above, &part->num, symbols);
        ld_formula_substitute(&below, &part->den, symbols);
        for (slong k = 0; k <= FLINT_MAX(above.degree, below.degree); k++) {
            num[k] = k <= above.degree ? (double)(above.a[k] / below.a[below.degree]) : 0;
            den[k] = k <= below.degree ? (double)(below.a[k] / below.a[below.degree]) : 0;
        }
        for (slong i = 0; i < t->point_count; i++) {
            const double complex gain =
                ratio_at(num, above.degree, den, below.degree, t->points[i]);
            const double complex u =
                part->driver < 0 ? 1 : t->inputs[part->driver * t->point_count + i];
            t->model[part->channel * t->point_count + i] +=
                CMPLX(creal(gain) * creal(u) - cimag(gain) * cimag(u),
                      creal(gain) * cimag(u) + cimag(gain) * creal(u));
        }
    }
    return true;
}

static void make_room(transform *t)
{
    t->inputs = NEW(double complex, (t->driver_count + 2 * t->channel_count) * t->point_count);
    t->outputs = t->inputs + t->driver_count * t->point_count;
    t->model = t->outputs + t->channel_count * t->point_count;
    t->weights = NEW(double, t->channel_count * t->point_count);
}

/* By the trapezoid rule, until the rest has faded. */
static double complex transform_of_samples(const double *times, const double *values, slong count,
                                           double complex s)
{
    double complex sum = 0, factor = 1, turn = 1;
    double step = 0;
    for (slong i = 0; i + 1 < count && creal(s) * times[i] < 12; i++) {
        if (fabs(times[i + 1] - times[i] - step) > REAL_CHANGE * step) {
            step = times[i + 1] - times[i];
            turn = cexp(-s * step);
        }
        sum += factor * (values[i] + turn * values[i + 1]) * step / 2;
        factor *= turn;
    }
    return sum;
}

/* Straight lines between samples, or holding them, take something off the high frequencies. */
static void transform_input(transform *t, slong driver, slong rows, double step)
{
    input_source *f = &t->fit->input_sources[driver];
    AUTO_FREE double *values = NEW(double, rows);
    input_source_rewind(f, 1, LAST_DIGITS);
    for (slong i = 0; i < rows; i++) {
        input_source_latch(f, t->fit->times[i]);
        input_source_read(&values[i], f, t->fit->times[i], 0);
    }
    for (slong i = 0; i < t->point_count; i++) {
        const double complex half = t->points[i] * step / 2, smoothing = csinh(half) / half;
        double complex *u = &t->inputs[driver * t->point_count + i];
        *u = transform_of_samples(t->fit->times, values, rows, t->points[i]);
        if (f->count)
            *u = f->hold ? (*u + values[0] * step / 2) * smoothing * cexp(-half)
                         : *u * smoothing * smoothing;
        FOR_EACH (const impulse, blow, f->impulses, f->impulse_count)
            *u += blow->weight * cexp(-t->points[i] * blow->time);
    }
}

static void transform_log(transform *t)
{
    const msd_fit *fit = t->fit;
    const slong rows = FLINT_MIN(fit->row_count, MOST_ROWS);
    const double span = fit->times[rows - 1], step = span / (double)(rows - 1);
    double omega = 0;
    while (omega < 2 / step && t->point_count < MOST_POINTS) {
        const double decay = fmax(5 / span, omega / 50);
        *APPEND(t->points, t->point_count) = CMPLX(decay, omega);
        omega += decay;
    }
    t->channel_count = fit->channel_count;
    t->driver_count = fit->input_source_count;
    make_room(t);
    for (slong driver = 0; driver < t->driver_count; driver++)
        transform_input(t, driver, rows, step);
    for (slong k = 0; k < t->channel_count * t->point_count; k++) {
        const channel *ch = &fit->channels[k / t->point_count];
        const double complex s = t->points[k % t->point_count];
        t->outputs[k] = transform_of_samples(fit->times, ch->measured, rows, s) +
                        ch->measured[rows - 1] * cexp(-s * span) / s;
        t->weights[k] = ch->weight * sqrt(creal(s));
    }
}

static void thin_response(transform *t)
{
    const msd_fit *fit = t->fit;
    const slong stride = (fit->row_count - 1) / (2L * MOST_POINTS) + 1;
    for (slong i = 0; i < fit->row_count; i += stride)
        *APPEND(t->points, t->point_count) = I * fit->times[i];
    t->channel_count = fit->response_count;
    t->driver_count = 1;
    make_room(t);
    for (slong k = 0; k < t->channel_count * t->point_count; k++) {
        const fitted_response *r = &fit->responses[k / t->point_count];
        const slong i = k % t->point_count;
        const double complex value = fit_response_at(fit, r, i * stride, false);
        t->inputs[i] = 1;
        t->outputs[k] = fit->by_sizes ? cabs(value) : value;
        t->weights[k] = fit->channels[r->first_channel].weight * r->row_weights[i * stride];
    }
}

bool transform_init(transform *t, msd_fit *fit, const double *values)
{
    *t = (transform){.fit = fit};
    if (fit->of_frequency)
        thin_response(t);
    else
        transform_log(t);
    t->in_symbols = take_symbols(t);
    return 2 * t->channel_count * t->point_count > fit->parameters.count &&
           transform_evaluate(t, values);
}

void transform_clear(transform *t)
{
    forget_terms(t);
    FREE_ALL(t->terms, t->points, t->inputs, t->weights);
}
