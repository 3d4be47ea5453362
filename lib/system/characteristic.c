#include "system/characteristic.h"

#include "algebra/coprime.h"
#include "algebra/determinant.h"
#include "system/statespace.h"

#include <math.h>

void system_matrix(sparse *p, const msd_system *system, slong border)
{
    sparse_init(p, system->size + border, system_ring(system));
    for (slong row = 0; row < system->size; row++) {
        const form *f = &system->equations[row].laplace;
        for (slong k = 0; k < f->count; k++)
            if (f->terms[k].signal >= 0)
                sparse_add(p, row, f->terms[k].signal, f->terms[k].coefficient.num);
    }
}

msd_status system_determinant(const ratfn **det, const msd_system *system, msd_error *error)
{
    msd_system *cache = (msd_system *)system;
    msd_status status = MSD_OK;
    pthread_mutex_lock(&cache->lock);
    if (!cache->determinant.ring) {
        sparse p;
        system_matrix(&p, system, 0);
        sparse_arrange(&p);
        ratfn_init(&cache->determinant, system_ring(system));
        status = determinant(cache->determinant.num, &p, error);
        if (status)
            ratfn_clear(&cache->determinant);
        sparse_clear(&p);
    }
    pthread_mutex_unlock(&cache->lock);
    *det = &system->determinant;
    return status;
}

static void warn_of_rounding(const msd_system *system)
{
    const root_set *poles = &system->poles;
    if (!system->rounded || poles->count == 0)
        return;
    double reach = 1e-36 * fmax(1, cabs(root_to_complex(&poles->roots[poles->count - 1])));
    for (slong i = 0; i < poles->count; i++)
        if (fabs(creal(root_to_complex(&poles->roots[i]))) <= reach) {
            model_warn(system->model, NOWHERE,
                       "a pole lies within the rounding of an irrational value from the imaginary "
                       "axis, so the verdict is sure only for the rounded model");
            return;
        }
}

static msd_status find_poles(msd_system *system, msd_error *error)
{
    /* With few distinct roots, the root finder starts from cold faster than LAPACK can seed it. */
    enum { WORTH_SEEDING = 9 };
    fmpz_poly_t p;
    fmpz_poly_init(p);
    poly_to_dense(p, system->determinant.num, 0, system_ring(system));
    seeds guesses = {0};
    state_space ss = {0};
    if (system->size > 1 && dense_distinct_roots(p) >= FLINT_MAX(WORTH_SEEDING, p->length / 8) &&
        state_space_init(&ss, system, false, NULL) == MSD_OK)
        state_space_eigenvalues(&guesses, &ss);
    state_space_clear(&ss);
    msd_status status = roots_find(&system->poles, p, NULL, &guesses, error);
    system->has_poles = !status;
    warn_of_rounding(system);
    memory_free(guesses.points);
    fmpz_poly_clear(p);
    return status;
}

msd_status system_poles(const root_set **poles, const msd_system *system, msd_error *error)
{
    const ratfn *det;
    *poles = &system->poles;
    TRY(system_require_numbers(system, error));
    TRY(system_determinant(&det, system, error));
    msd_system *cache = (msd_system *)system;
    pthread_mutex_lock(&cache->lock);
    msd_status status = cache->has_poles ? MSD_OK : find_poles(cache, error);
    pthread_mutex_unlock(&cache->lock);
    return status;
}
