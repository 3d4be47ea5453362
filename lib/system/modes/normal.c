#include "system/modes/normal.h"

#include "base/number.h"
#include "base/threads.h"

#define GOOD_MODES 1e-9 /* an error that is not worth the slower method */

/* Exact elimination stays cheap while it makes few new entries. */
static bool suits_congruence(const structure *s)
{
    enum { ALWAYS = 10, IF_BANDED = 24, BANDED_ROW = 6, IF_LUMPED = 300, SPARSE_ROW = 4 };
    slong entries = 0;
    bool lumped = true;
    for (slong i = 0; i < s->size; i++) {
        lumped &= s->mass[i].count <= 1;
        entries += s->stiffness[i].count;
    }
    return s->size <= ALWAYS || (s->size <= IF_BANDED && entries <= BANDED_ROW * s->size) ||
           (lumped && s->size <= IF_LUMPED && entries <= SPARSE_ROW * s->size);
}

msd_status normal_modes_find(normal_modes *modes, const structure *s, msd_error *error)
{
    enum { DENSE_COPIES = 10 };
    TRY(memory_reserve(DENSE_COPIES * sizeof(double) * (double)(s->size * s->size), "the modes",
                       error));
    enum { WORTH_WAITING = 200 };
    *modes = (normal_modes){0};
    if (!suits_congruence(s))
        TRY(modes_by_cholesky(modes, s, error));
    if (modes->count && (modes->error < GOOD_MODES || s->size > WORTH_WAITING))
        return MSD_OK;
    normal_modes_clear(modes);
    return modes_by_congruence(modes, s, error);
}

void normal_modes_clear(normal_modes *modes)
{
    FREE_ALL(modes->omega, modes->shapes);
    *modes = (normal_modes){0};
}

typedef struct {
    double *out;
    const form *rows;
    const double *vectors;
    slong row_count, size, count;
} multiplication;

enum { ROWS_AT_ONCE = 64 }; /* their part of a vector then stays in the cache */

static void multiply_some_rows(void *state, slong block)
{
    const multiplication *m = state;
    const slong first = block * ROWS_AT_ONCE, end = FLINT_MIN(first + ROWS_AT_ONCE, m->row_count);
    AUTO_FREE long double *entries = NULL;
    slong entry_count = 0;
    for (slong i = first; i < end; i++)
        FOR_EACH (const term, t, m->rows[i].terms, m->rows[i].count)
            *APPEND(entries, entry_count) =
                ratio_to_long_double(t->coefficient.num->coeffs, t->coefficient.den->coeffs);
    for (slong k = 0; k < m->count && entries; k++) {
        const long double *entry = entries;
        for (slong i = first; i < end; i++) {
            long double sum = 0;
            FOR_EACH (const term, t, m->rows[i].terms, m->rows[i].count)
                sum += *entry++ * m->vectors[k * m->size + t->signal];
            m->out[k * m->row_count + i] += (double)sum;
        }
    }
}

void rows_multiply(double *out, const form *rows, slong row_count, const double *vectors,
                   slong size, slong count)
{
    enum { WORTH_THREADS = 200000 };
    work_on_each(multiply_some_rows, &(multiplication){out, rows, vectors, row_count, size, count},
                 (row_count + ROWS_AT_ONCE - 1) / ROWS_AT_ONCE, row_count * count > WORTH_THREADS);
}

static void read_entries(fmpq *entries, const structure *s, slong row, slong column)
{
    for (slong order = 0; order <= 2; order++) {
        const ratfn *entry = form_find(&structure_matrix(s, order)[row], column, 0);
        if (entry && !ratfn_is_zero(entry))
            fmpq_set_fmpz_frac(entries + order, entry->num->coeffs, entry->den->coeffs);
        else
            fmpq_zero(entries + order);
    }
}

/* Each place's entries in K, C and M are a vector, and all of those must lie in one plane. */
bool damping_is_rayleigh(const structure *s)
{
    enum { VECTORS = 3 };
    fmpq *first = _fmpq_vec_init(3L * VECTORS), *normal = first + 3, *entries = first + 6;
    LOCAL(fmpq, dot);
    bool has_damping = false;
    for (slong i = 0; i < 3 * s->size && fmpq_is_zero(dot); i++) {
        const form *row = &structure_matrix(s, i % 3)[i / 3];
        for (slong j = 0; j < row->count && fmpq_is_zero(dot); j++) {
            read_entries(entries, s, i / 3, row->terms[j].signal);
            has_damping |= !fmpq_is_zero(entries + 1);
            if (!fmpq_is_zero(normal) || !fmpq_is_zero(normal + 1) || !fmpq_is_zero(normal + 2))
                _fmpq_vec_dot(dot, normal, entries, 3);
            else if (fmpq_is_zero(first) && fmpq_is_zero(first + 1) && fmpq_is_zero(first + 2))
                read_entries(first, s, i / 3, row->terms[j].signal);
            else
                for (slong k = 0; k < 3; k++) {
                    fmpq_mul(normal + k, first + (k + 1) % 3, entries + (k + 2) % 3);
                    fmpq_submul(normal + k, first + (k + 2) % 3, entries + (k + 1) % 3);
                }
        }
    }
    const bool found = fmpq_is_zero(dot) && (!has_damping || !fmpq_is_zero(normal + 1));
    _fmpq_vec_clear(first, 3L * VECTORS);
    return found;
}
