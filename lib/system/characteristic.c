#include "system/characteristic.h"

#include "algebra/band_roots.h"
#include "algebra/coprime.h"
#include "algebra/determinant.h"
#include "system/irrational_rounding.h"
#include "system/statespace.h"

#include <math.h>

#define SPLIT_POLE 1e-10 /* poles this close may be one that was split */
#define NEAR_AXIS 1e-36  /* of the largest pole; 45 digits may move one this far */

void system_matrix(poly_matrix *p, const msd_system *system, slong border)
{
    poly_matrix_init(p, system->size + border, system_ring(system));
    for (slong row = 0; row < system->size; row++) {
        const form *f = &system->equations[row].laplace;
        for (slong k = 0; k < f->count; k++)
            if (f->terms[k].signal >= 0)
                poly_matrix_add(p, row, f->terms[k].signal, f->terms[k].coefficient.num);
    }
}

ratfn *system_matrix_with_cancelled(poly_matrix *p, slong *count, const msd_system *system)
{
    const ring *r = system_ring(system);
    slong size = system->size;
    *count = 0;
    FOR_EACH (const cancelled_block, block, system->cancelled, system->cancelled_count)
        size += block->row < 0;
    for (slong row = 0; row < system->size; row++)
        *count += system->equations[row].laplace.count;
    poly_matrix_init(p, size, r);
    ratfn *entries = ratfn_vec_new(*count, r), *entry = entries;
    for (slong row = 0; row < system->size; row++)
        FOR_EACH (const term, t, system->equations[row].laplace.terms,
                  system->equations[row].laplace.count) {
            ratfn_set(entry, &t->coefficient);
            FOR_EACH (const cancelled_block, block, system->cancelled, system->cancelled_count)
                if (block->row == row)
                    ratfn_mul(entry, entry, &block->factor);
            if (t->signal >= 0)
                poly_matrix_add(p, row, t->signal, entry->num);
            entry++;
        }
    FOR_EACH (const cancelled_block, block, system->cancelled, system->cancelled_count)
        if (block->row < 0 && size--)
            poly_matrix_add(p, size, size, block->factor.num);
    return entries;
}

msd_status system_determinant(const ratfn **det, const msd_system *system, msd_error *error)
{
    msd_system *cache = (msd_system *)system;
    msd_status status = MSD_OK;
    pthread_mutex_lock(&cache->lock);
    if (!cache->determinant.ring) {
        AUTO(poly_matrix) p;
        system_matrix(&p, system, 0);
        poly_matrix_arrange(&p);
        ratfn_init(&cache->determinant, system_ring(system));
        status = determinant(cache->determinant.num, &p, error);
        if (status)
            ratfn_clear(&cache->determinant);
    }
    pthread_mutex_unlock(&cache->lock);
    *det = &system->determinant;
    return status;
}

static msd_status make_determinant(ratfn *value, const msd_system *system, const void *data,
                                   msd_error *error)
{
    const ratfn *det;
    (void)data;
    TRY(system_determinant(&det, system, error));
    ratfn_set(value, det);
    FOR_EACH (const cancelled_block, block, system->cancelled, system->cancelled_count)
        ratfn_mul(value, value, &block->factor);
    /* With a Pade approximant, or the delay as a symbol, the hold's s is not a factor. */
    const slong holds = system->model->pade_order || system->delay_count ? 0 : system->hold_count;
    LOCAL_RATFN(power, value->ring);
    ratfn_set_power(&power, 0,
                    (ulong)FLINT_MIN(holds, poly_order_at_zero(value->num, value->ring)));
    ratfn_div(value, value, &power);
    return MSD_OK;
}

msd_status system_characteristic(const ratfn **p, const msd_system *system, msd_error *error)
{
    TRY(system_require_linear(system, error));
    TRY(system_determinant(p, system, error));
    if (!system_can_undo_rounding(system) && !system->cancelled_count && !system->hold_count)
        return MSD_OK;
    msd_system *cache = (msd_system *)system;
    pthread_mutex_lock(&cache->lock);
    const bool known = cache->characteristic.ring;
    pthread_mutex_unlock(&cache->lock);
    if (!known) {
        LOCAL_RATFN_COPY(found, *p);
        make_determinant(&found, system, NULL, NULL);
        const bool settled = system_can_undo_rounding(system) &&
                             system_undo_rounding(&found, system, make_determinant, NULL, true);
        pthread_mutex_lock(&cache->lock);
        if (!cache->characteristic.ring) {
            ratfn_swap(&cache->characteristic, &found);
            cache->settled = settled;
        }
        pthread_mutex_unlock(&cache->lock);
    }
    *p = &system->characteristic;
    return MSD_OK;
}

/* Rounding to 45 digits splits a double pole by the square root of that. */
static void warn_of_rounding(const msd_system *system)
{
    const root_set *poles = &system->poles;
    bool doubtful = false;
    for (slong i = 0; i < poles->count && system->rounded && !system->settled; i++) {
        const double complex p = root_to_complex(&poles->roots[i]);
        const double reach = SPLIT_POLE * cabs(p);
        if (p == 0 && system->approximate)
            continue;
        doubtful |=
            fabs(creal(p)) <=
                NEAR_AXIS * fmax(1, cabs(root_to_complex(&poles->roots[poles->count - 1]))) ||
            (cimag(p) > 0 && cimag(p) < reach) ||
            (i > 0 && cabs(p - root_to_complex(&poles->roots[i - 1])) < reach);
    }
    if (doubtful)
        model_warn(system->model, NOWHERE,
                   "a pole is so near the imaginary axis, or another pole, that the rounding of an "
                   "irrational value may have moved it; the result is sure only for the rounded "
                   "model");
}

static void guess_poles(root_estimates *guesses, const msd_system *system, slong degree)
{
    AUTO(poly_matrix) p;
    system_matrix(&p, system, 0);
    if (!estimates_add_band_roots(guesses, &p, degree))
        system_add_eigenvalues(guesses, system);
}

static msd_status find_poles(msd_system *system, const ratfn *characteristic, msd_error *error)
{
    /* With few distinct roots, the root finder starts from cold faster than LAPACK can seed it. */
    enum { WORTH_SEEDING = 9 };
    LOCAL(fmpz_poly, p);
    poly_to_dense(p, characteristic->num, 0, system_ring(system));
    root_estimates guesses = {0};

    if (system->size > 1 && !system->cancelled_count && !system->hold_count &&
        dense_distinct_roots(p) >= FLINT_MAX(WORTH_SEEDING, p->length / 8))
        guess_poles(&guesses, system, fmpz_poly_degree(p));
    system->poles.progress = system->model->progress;
    msd_status status = roots_find(&system->poles, p, NULL, &guesses, error);
    system->has_poles = !status;
    warn_of_rounding(system);
    memory_free(guesses.points);
    return status;
}

msd_status system_poles(const root_set **poles, const msd_system *system, msd_error *error)
{
    const ratfn *det;
    *poles = &system->poles;
    TRY(system_require_numbers(system, error));
    TRY(system_characteristic(&det, system, error));
    msd_system *cache = (msd_system *)system;
    pthread_mutex_lock(&cache->lock);
    msd_status status = cache->has_poles ? MSD_OK : find_poles(cache, det, error);
    pthread_mutex_unlock(&cache->lock);
    return status;
}
