/* Builds Y(s) and expands it in partial fractions. */
#include "analysis/response/response.h"

#include "algebra/eigen.h"
#include "algebra/size.h"
#include "analysis/transfer/transfer.h"
#include "base/number.h"
#include "system/settle.h"

#include <math.h>

/* c t^k exp(p t) and its conjugate transform to 2 k! Re(c (s - conj p)^(k+1)) / |s - p|^(2k+2). */
static void add_wave_transform(ratfn *sum, const wave *v)
{
    ratfn *work = ratfn_vec_new(6, sum->ring), *re = work, *im = work + 1, *shift = work + 2,
          *omega = work + 3, *den = work + 4, *held = work + 5;
    ratfn_set_fmpq(re, v->re);
    ratfn_set_fmpq(im, v->im);
    ratfn_set_fmpq(omega, v->omega);
    ratfn_set_fmpq(held, v->rate);
    ratfn_set_power(shift, 0, 1);
    ratfn_sub(shift, shift, held);
    for (slong k = 0; k <= v->power; k++) {
        ratfn_mul(held, re, omega);
        ratfn_mul(re, re, shift);
        ratfn_submul(re, im, omega);
        ratfn_addmul(held, im, shift);
        ratfn_set_si(im, k ? k : 1 + !ratfn_is_zero(omega));
        ratfn_mul(re, re, im);
        ratfn_mul(im, held, im);
    }
    ratfn_mul(den, shift, shift);
    ratfn_addmul(den, omega, omega);
    ratfn_pow(den, den, -v->power - 1);
    ratfn_addmul(sum, re, den);
    ratfn_vec_free(work, 6);
}

static msd_status add_input(form *drivers, msd_response *r, const input_drive *drive, slong input,
                            msd_error *error)
{
    if (isfinite(drive->limit) || (drive->entry && drive->entry->log))
        return FAIL(error, MSD_INVALID,
                    "a logged or clamped input has no closed form; use msd-sim");
    if (!drive->entry)
        return MSD_OK;
    waveform *w = &r->inputs[input];
    TRY(waveform_from_signal(w, drive->entry->signal, r->system, error));
    r->exact &= !w->rounded;
    form_push_si(drivers, input_signal(input), 0, 0, system_ring(r->system));
    ratfn *transform = &drivers->terms[drivers->count - 1].coefficient;
    ratfn_set_fmpq(transform, w->impulse);
    for (slong i = 0; i < w->count; i++) {
        const wave *v = &w->waves[i];
        double bits = 2. * (double)(fmpq_height_bits(v->rate) + fmpq_height_bits(v->omega));
        TRY(size_check(0, bits * (double)(v->power + 1), 0, transform->ring, error));
        if (fmpq_sgn(v->omega) >= 0)
            add_wave_transform(transform, v);
        TRY(size_check_ratfn(transform, error));
    }
    return MSD_OK;
}

static msd_status add_inputs(form *drivers, msd_response *r, const msd_drive *drive,
                             msd_error *error)
{
    input_drive *inputs;
    TRY(drive_match(&inputs, drive, r->system, error));
    text caption = {0};
    msd_status status = MSD_OK;
    for (size_t i = 0; i < msd_system_input_count(r->system) && !status; i++) {
        status = add_input(drivers, r, &inputs[i], (slong)i, error);
        if (status || !inputs[i].entry)
            continue;
        const char *name = msd_system_input_name(r->system, i);
        const char *signal = inputs[i].entry->signal->src.text;
        r->only_input = caption.length ? -1 : (slong)i;
        text_add(&caption, caption.length ? " and " : "");
        if (strcmp(signal, "1") != 0)
            text_printf(&caption, "%s = %s", name, signal);
        else
            text_printf(&caption, "a unit step in %s", name);
    }
    r->caption = text_release(&caption);
    memory_free(inputs);
    return status;
}

static double part_or_zero(const arb_t part)
{
    return arb_contains_zero(part) ? 0 : ball_to_double(part);
}

static void list_terms(msd_response *r)
{
    const partial_fractions *f = &r->fractions;
    for (slong i = 0; i < f->poles.count; i++) {
        const root *pole = &f->poles.roots[i];
        double complex p = root_to_complex(pole);
        for (slong k = 0; k < pole->multiplicity; k++) {
            acb_srcptr residue = f->residues[i] + k;
            msd_term t = {creal(p), cimag(p), part_or_zero(acb_realref(residue)),
                          part_or_zero(acb_imagref(residue)), (size_t)k + 1};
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

static msd_status add_start(form *drivers, msd_response *r, msd_error *error)
{
    if (r->start == MSD_FROM_INIT) {
        drivers_add_loads(drivers, system_ring(r->system), true);
        ratfn_get_fmpq(r->initial, &r->system->outputs[r->output].before);
        return system_require_init(r->system, error);
    }
    bool unique;
    form_tidy(drivers);
    TRY(system_has_equilibrium(&unique, r->system, error));
    if (!unique)
        return FAIL(error, MSD_INVALID,
                    "the model has no single equilibrium to deviate from: it has a pole at s = 0");
    return MSD_OK;
}

static msd_response *response_blank(const msd_system *system, size_t output, msd_start start)
{
    msd_response *r = NEW(msd_response, 1);
    *r = (msd_response){
        0,  system_share(system),     output, start, NEW(waveform, msd_system_input_count(system)),
        -1, .exact = !system->rounded};
    fmpq_init(r->initial);
    for (size_t i = 0; i < msd_system_input_count(system); i++)
        waveform_init(&r->inputs[i]);
    return r;
}

typedef struct {
    const msd_response *response;
    const msd_drive *drive;
} recipe;

static msd_status make_transform(ratfn *y, const msd_system *twin, const void *data,
                                 msd_error *error)
{
    const recipe *how = data;
    msd_response *r = response_blank(twin, how->response->output, how->response->start);
    form drivers = {0};
    msd_status status = add_inputs(&drivers, r, how->drive, error);
    if (!status)
        status = add_start(&drivers, r, error);
    if (!status)
        status = output_transform(y, twin, &drivers, r->output, error);
    form_clear(&drivers);
    msd_response_free(r);
    return status;
}

static msd_status expand(msd_response *r, const msd_drive *drive, const form *drivers,
                         msd_error *error)
{
    const root_set *known;
    TRY(system_poles(&known, r->system, error));
    ratfn y;
    fmpz_poly_t num, den;
    ratfn_init(&y, system_ring(r->system));
    fmpz_poly_init(num);
    fmpz_poly_init(den);
    msd_status status = output_transform(&y, r->system, drivers, r->output, error);
    if (!status) {
        if (!r->exact)
            system_settle(&y, r->system, make_transform, &(recipe){r, drive}, false);
        transfer_dense(num, den, &y);
        status = partial_init(&r->fractions, num, den, known, error);
        r->expanded = true;
    }
    if (!status)
        list_terms(r);
    ratfn_clear(&y);
    fmpz_poly_clear(num);
    fmpz_poly_clear(den);
    return status;
}

msd_status msd_response_new(msd_response **response, const msd_system *system,
                            const msd_drive *drive, size_t output, msd_start start,
                            msd_error *error)
{
    *response = NULL;
    TRY(system_require_numbers(system, error));
    TRY(system_require_output(system, output, error));
    msd_response *r = response_blank(system, output, start);
    form drivers = {0};
    msd_status status = add_inputs(&drivers, r, drive, error);
    if (!status)
        status = add_start(&drivers, r, error);
    if (!status)
        status = expand(r, drive, &drivers, error);
    form_clear(&drivers);
    if (status)
        msd_response_free(r);
    else
        *response = r;
    return status;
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

void msd_response_free(msd_response *response)
{
    if (!response || !owners_drop(&response->owners))
        return;
    for (size_t i = 0; i < msd_system_input_count(response->system); i++)
        waveform_clear(&response->inputs[i]);
    if (response->expanded)
        partial_clear(&response->fractions);
    fmpq_clear(response->initial);
    memory_free(response->inputs);
    memory_free(response->caption);
    memory_free(response->terms);
    msd_system_free(response->system);
    memory_free(response);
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
    return (size_t)response->fractions.quotient->length;
}

double msd_response_impulse(const msd_response *response, size_t order)
{
    const fmpq_poly_struct *q = response->fractions.quotient;
    return order < (size_t)q->length ? ratio_to_double(q->coeffs + order, q->den) : NAN;
}

double msd_response_span(const msd_response *response)
{
    const root_set *set = &response->fractions.poles;
    seeds poles = {0};
    seeds_add_roots(&poles, set);
    for (slong i = 0; i < set->count; i++)
        for (slong k = 1; k < set->roots[i].multiplicity; k++)
            *APPEND(poles.points, poles.count) = root_to_complex(&set->roots[i]);
    double span = transient_span(&poles);
    memory_free(poles.points);
    return span;
}

double msd_response_at(msd_response *response, double t)
{
    return t >= 0 && isfinite(t) ? partial_value(&response->fractions, t, 0) : NAN;
}
