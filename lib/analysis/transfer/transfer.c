#include "analysis/transfer/transfer.h"

#include "algebra/determinant.h"
#include "algebra/print.h"
#include "base/threads.h"
#include "signal/excitation.h"
#include "system/irrational_rounding.h"

#include <math.h>

static void add_driving_terms(ratfn *sum, const form *row, const form *drivers)
{
    for (slong k = 0; k < row->count && row->terms[k].signal < 0; k++) {
        const ratfn *transform = form_find(drivers, row->terms[k].signal, 0);
        if (transform)
            ratfn_addmul(sum, &row->terms[k].coefficient, transform);
    }
}

void bordered_init(bordered *b, const msd_system *system, const form *drivers, size_t output)
{
    const ring *r = system_ring(system);
    const slong n = system->size;
    const relation *out = &system->outputs[output];
    b->column = ratfn_vec_new(n + 1, r);
    ratfn_init(&b->divisor, r);
    ratfn_set_si(&b->divisor, 1);
    for (slong row = 0; row <= n; row++) {
        add_driving_terms(&b->column[row],
                          row < n ? &system->equations[row].laplace : &out->laplace, drivers);
        if (!fmpz_mpoly_is_one(b->column[row].den, r->ctx))
            poly_lcm(b->divisor.num, b->divisor.num, b->column[row].den, r);
    }
    system_matrix(&b->matrix, system, 1);
    for (slong row = 0; row <= n; row++) {
        ratfn_mul(&b->column[row], &b->column[row], &b->divisor);
        poly_matrix_add(&b->matrix, row, n, b->column[row].num);
    }
    for (slong k = 0; k < out->laplace.count; k++) {
        const term *t = &out->laplace.terms[k];
        if (t->signal >= 0)
            poly_matrix_add(&b->matrix, n, t->signal, t->coefficient.num);
    }
    poly_matrix_arrange(&b->matrix);
    ratfn_mul(&b->divisor, &b->divisor, &out->multiplier);
}

void bordered_clear(bordered *b)
{
    ratfn_vec_free(b->column, b->matrix.size);
    ratfn_clear(&b->divisor);
    poly_matrix_clear(&b->matrix);
}

/* The two determinants of a ratio, which can be expanded side by side. */
typedef struct {
    const msd_system *system;
    const ratfn *below;
    const poly_matrix *bordered;
    fmpz_mpoly_struct *above;
    _Atomic msd_status statuses[2];
    msd_error *errors[2];
} determinant_pair;

static void expand_one(void *state, slong which)
{
    determinant_pair *d = state;
    if (which == 0)
        d->statuses[0] = system_determinant(&d->below, d->system, d->errors[0]);
    else if (!d->statuses[0])
        d->statuses[1] = determinant(d->above, d->bordered, d->errors[1]);
}

msd_status output_transform(ratfn *y, const msd_system *system, const form *drivers, size_t output,
                            msd_error *error)
{
    enum { THREADED_SYMBOLS = 24, THREADED_SIZE = 6 };
    AUTO(bordered) b;
    bordered_init(&b, system, drivers, output);
    msd_error second;
    determinant_pair d = {system, NULL, &b.matrix, y->num, {MSD_OK, MSD_OK}, {error, &second}};
    work_on_each(expand_one, &d, 2,
                 y->ring->count >= THREADED_SYMBOLS && system->size >= THREADED_SIZE);
    const msd_status status = d.statuses[0] ? d.statuses[0] : d.statuses[1];
    if (!status) {
        fmpz_mpoly_mul(y->den, d.below->num, b.divisor.num, y->ring->ctx);
        ratfn_reduce(y);
    } else if (error && !d.statuses[0]) {
        *error = second;
    }
    return status;
}

void drivers_add_loads(form *drivers, const ring *r, bool initial)
{
    form_push_si(drivers, SIGNAL_LOAD, 0, 1, r);
    ratfn_set_power(&drivers->terms[drivers->count - 1].coefficient, 0, -1);
    if (initial)
        form_push_si(drivers, SIGNAL_INITIAL, 0, 1, r);
    form_tidy(drivers);
}

void drivers_add_start(form *drivers, const ring *r, msd_start start)
{
    form_push_si(drivers, SIGNAL_INITIAL, 0, 1, r);
    form_tidy(drivers);
    if (start == MSD_FROM_INIT)
        drivers_add_loads(drivers, r, false);
}

void output_before(ratfn *value, const msd_system *system, size_t output, msd_start start)
{
    const relation *own = &system->outputs[output];
    const ratfn *offset = form_find(&own->written, SIGNAL_LOAD, 0);
    ratfn_set(value, &own->before);
    if (offset && start == MSD_FROM_EQUILIBRIUM)
        ratfn_sub(value, value, offset);
}

msd_transfer *transfer_blank(const msd_system *system, slong signal, size_t output)
{
    msd_transfer *t = NEW(msd_transfer, 1);
    *t = (msd_transfer){system_share(system), .signal = signal, .output = output};
    ratfn_init(&t->value, system_ring(system));
    return t;
}

msd_transfer *transfer_copy(const msd_transfer *transfer)
{
    msd_transfer *copy = transfer_blank(transfer->system, transfer->signal, transfer->output);
    ratfn_set(&copy->value, &transfer->value);
    return copy;
}

msd_status transfer_require_continuous(const msd_transfer *t, msd_error *error)
{
    if (t->sampling.period.ring || signal_input(t->signal) < 0)
        return FAIL(error, MSD_INVALID, "this needs a transfer function in s, from an input");
    return MSD_OK;
}

static msd_status add_all_loads(form *drivers, const msd_system *system, msd_error *error)
{
    AUTO(excitation) x;
    msd_status status = excitation_init(&x, system, NULL, error);
    if (!status && x.delay_count > 1)
        status =
            FAIL(error, MSD_INVALID,
                 "a load that starts late has no rational transform; msd-step gives its response");
    if (!status)
        status = excitation_drivers(drivers, &x, 0, error);
    drivers_add_loads(drivers, system_ring(system), false);
    return status;
}

msd_status transfer_make(ratfn *value, const msd_system *system, const void *like, msd_error *error)
{
    const msd_transfer *t = like;
    AUTO(form) drivers = {0};
    msd_status status = MSD_OK;
    if (t->signal == SIGNAL_LOAD)
        status = add_all_loads(&drivers, system, error);
    else
        form_push_si(&drivers, t->signal, 0, 1, system_ring(system));
    if (!status)
        status = output_transform(value, system, &drivers, t->output, error);
    return status;
}

msd_status transfer_new(msd_transfer **transfer, const msd_system *system, slong signal,
                        size_t output, msd_error *error)
{
    *transfer = NULL;
    TRY(system_require_linear(system, error));
    TRY(system_require_output(system, output, error));
    msd_transfer *t = transfer_blank(system, signal, output);
    msd_status status = transfer_make(&t->value, system, t, error);
    if (!status && system->binding.atoms && !system->binding.derives_atoms)
        atoms_reduce(&t->value, system->binding.atoms);
    if (!status && system_can_undo_rounding(system))
        system_undo_rounding(&t->value, system, transfer_make, t, false);
    if (status)
        msd_transfer_free(t);
    else
        *transfer = t;
    return status;
}

msd_status msd_transfer_new(msd_transfer **transfer, const msd_system *system, size_t input,
                            size_t output, msd_error *error)
{
    *transfer = NULL;
    TRY(system_require_input(system, input, error));
    TRY(system_refuse_hidden(system, false, "a transfer function", error));
    return transfer_new(transfer, system, input_signal((slong)input), output, error);
}

msd_status msd_transfer_new_load(msd_transfer **transfer, const msd_system *system, size_t output,
                                 msd_error *error)
{
    return transfer_new(transfer, system, SIGNAL_LOAD, output, error);
}

/* The same system again, in a ring that also has x(0), x'(0)... */
static msd_status with_initial_symbols(msd_system **wider, const msd_system *system,
                                       msd_error *error)
{
    slong *orders = system_prime_orders(system), count = 0;
    AUTO_FREE char **names = NULL;
    for (slong j = 0; j < system->size; j++)
        for (slong d = 0; d < orders[j]; d++) {
            text name = {0};
            system_print_signal(&name, system, j);
            text_repeat(&name, '\'', d);
            text_add(&name, "(0)");
            *APPEND(names, count) = text_release(&name);
        }
    system_request request = {{system->mode, system->kept, (const char *const *)names, count,
                               system->binding.atoms != NULL, false},
                              .initial_symbol_counts = orders,
                              .quiet = true};
    msd_status status = system_build(wider, system->model, &request, error);
    for (slong i = 0; i < count; i++)
        memory_free(names[i]);
    memory_free(orders);
    return status;
}

msd_status msd_transfer_new_initial(msd_transfer **transfer, const msd_system *system,
                                    size_t output, msd_error *error)
{
    *transfer = NULL;
    TRY(system_require_init(system, error));
    if (system->mode == BIND_NUMBERS)
        return transfer_new(transfer, system, SIGNAL_INITIAL, output, error);
    msd_system *wider;
    TRY(with_initial_symbols(&wider, system, error));
    msd_status status = transfer_new(transfer, wider, SIGNAL_INITIAL, output, error);
    msd_system_free(wider);
    return status;
}

void msd_transfer_free(msd_transfer *transfer)
{
    if (!transfer)
        return;
    ratfn_clear(&transfer->value);
    ratfn_clear(&transfer->sampling.period);
    msd_system_free(transfer->system);
    memory_free(transfer);
}

static const fmpz_mpoly_struct *part_of(const msd_transfer *transfer, msd_part part)
{
    return part == MSD_NUMERATOR ? transfer->value.num : transfer->value.den;
}

size_t msd_transfer_degree(const msd_transfer *transfer, msd_part part)
{
    return (size_t)FLINT_MAX(poly_degree(part_of(transfer, part), transfer->value.ring), 0);
}

char *msd_transfer_coefficient(const msd_transfer *transfer, msd_part part, size_t power)
{
    if (power > msd_transfer_degree(transfer, part))
        return NULL;
    text out = {0};
    print_coefficient(&out, part_of(transfer, part), (slong)power, transfer->value.ring,
                      &NOTATION_MODEL);
    return text_release(&out);
}

double msd_transfer_coefficient_value(const msd_transfer *transfer, msd_part part, size_t power)
{
    if (power > msd_transfer_degree(transfer, part))
        return NAN;
    LOCAL_RATFN(c, transfer->value.ring);
    poly_coefficient(c.num, part_of(transfer, part), (slong)power, c.ring);
    return ratfn_is_constant(&c) ? ratfn_get_double(&c) : NAN;
}

msd_status system_has_equilibrium(bool *unique, const msd_system *system, msd_error *error)
{
    TRY(system_require_linear(system, error));
    const ratfn *det;
    TRY(system_characteristic(&det, system, error));
    slong at_zero = poly_order_at_zero(det->num, det->ring);
    FOR_EACH (const cancelled_block, block, system->cancelled, system->cancelled_count)
        at_zero -= poly_order_at_zero(block->factor.num, det->ring);
    *unique = at_zero <= 0;
    return MSD_OK;
}

msd_status system_require_equilibrium(const msd_system *system, msd_error *error)
{
    bool unique;
    TRY(system_has_equilibrium(&unique, system, error));
    if (!unique)
        return FAIL(error, MSD_INVALID,
                    "the model has no single equilibrium to deviate from: it has a pole at s = 0");
    return MSD_OK;
}

msd_status output_equilibrium(ratfn *value, bool *unique, const msd_system *system, size_t output,
                              msd_error *error)
{
    TRY(system_require_output(system, output, error));
    TRY(system_has_equilibrium(unique, system, error));
    if (!*unique)
        return MSD_OK;
    AUTO(form) drivers = {0};
    LOCAL_RATFN(gain, system_ring(system));
    form_push_si(&drivers, SIGNAL_LOAD, 0, 1, gain.ring);
    msd_status status = output_transform(&gain, system, &drivers, output, error);
    /* An output that integrates can rest at any value. */
    poly_coefficient(value->num, system->outputs[output].multiplier.num, 0, gain.ring);
    *unique = !status && value->num->length && ratfn_at_zero(value, &gain);
    return status;
}

msd_status msd_system_equilibrium(char **formula, const msd_system *system, size_t output,
                                  msd_error *error)
{
    bool unique = false;
    LOCAL_RATFN(value, system_ring(system));
    msd_status status = output_equilibrium(&value, &unique, system, output, error);
    *formula = !status && unique ? ratfn_string(&value) : NULL;
    return status;
}

void transfer_dense(fmpz_poly_t num, fmpz_poly_t den, const ratfn *value)
{
    poly_to_dense(num, value->num, 0, value->ring);
    poly_to_dense(den, value->den, 0, value->ring);
}

bool transfer_has_only_poles_of(const msd_transfer *transfer, const ratfn *det)
{
    LOCAL_RATFN(rest, det->ring);
    ratfn_set_poly(&rest, transfer->value.den);
    ratfn_div(&rest, &rest, det);
    return poly_degree(rest.num, rest.ring) == 0;
}
