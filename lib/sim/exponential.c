/* Scaling and squaring: Moler and Van Loan, SIAM Review 45 (2003). */
#include "sim/exponential.h"

#include "base/memory.h"
#include "base/number.h"
#include "numeric/matrix_dense.h"

#include <float.h>
#include <math.h>

enum { LARGEST_PRECISE = 64, SERIES_TERMS = 15 };

msd_status rates_to_doubles(double **matrix, const sparse_matrix *rates, msd_error *error)
{
    FOR_EACH (const sparse_entry, e, rates->entries, rates->count)
        if (!(fabs(e->value) <= 1e300))
            return FAIL(error, MSD_LIMIT,
                        "a coefficient is past the limit of 1e300 for time stepping");
    *matrix = NEW(double, rates->rows * rates->rows);
    for (slong i = 0; i < rates->rows; i++)
        sparse_scatter(*matrix + i * rates->rows, rates, i);
    return MSD_OK;
}

static void start_double_double(exponential *e, const sparse_matrix *rates)
{
    AUTO(dd_matrix) x;
    LOCAL(arb, entry);
    LOCAL(arb, high);
    dd_matrix_init(&x, e->n);
    dd_matrix_init(&e->in_pairs, e->n);
    for (slong i = 0; i < e->n; i++)
        FOR_ROW (t, rates, i) {
            arb_set_d(high, e->step * (e->scale[t->column] / e->scale[i]));
            arb_set_fmpq(entry, sparse_exact(rates, t), 128);
            arb_mul(entry, entry, high, 128);
            arb_set_d(high, x.high[i * e->n + t->column] = ball_to_double(entry));
            arb_sub(entry, entry, high, 128);
            x.low[i * e->n + t->column] = ball_to_double(entry);
        }
    /* The far end of a chain of n states first moves in term n, and ten more give it a double's
     * digits. */
    for (slong k = FLINT_MAX(SERIES_TERMS, e->n <= DD_SMALL ? e->n + 10 : 0); k >= 1; k--)
        dd_matrix_multiply_add(&e->in_pairs, &x, &e->in_pairs, 1, (double)k);
}

/* Whether a product of one entry for each state is far from what double-doubles drop. */
static bool is_moderate(const exponential *e, const sparse_matrix *rates)
{
    const double least = pow(1e30 * DD_NEGLIGIBLE, 1.0 / (double)e->n);
    bool moderate = true;
    for (slong i = 0; i < e->n; i++)
        FOR_ROW (t, rates, i)
            moderate &= fabs(t->value) * e->step * (e->scale[t->column] / e->scale[i]) > least;
    return moderate;
}

msd_status exponential_init(exponential *e, const sparse_matrix *rates, double last_step,
                            slong precision, msd_error *error)
{
    const slong n = rates->rows;
    if (precision > 0)
        TRY(precise_check_work(rates, precision, error));
    double *m;
    TRY(rates_to_doubles(&m, rates, error));
    *e = (exponential){n, .step = last_step, .scale = NEW(double, n)};
    double norm = matrix_balanced_norm(e->scale, m, n, n);
    memory_free(m);
    for (; norm * e->step > 1. / 16; e->doublings_left++)
        e->step /= 2;
    /* Each doubling may cost a bit, and each state three. */
    const slong needed = DBL_MANT_DIG + e->doublings_left + 3 * n;
    const bool pairs_do = precision == FOR_DOUBLES && n <= DD_SMALL && needed <= DD_SMALL_BITS &&
                          is_moderate(e, rates);
    if (precision <= 0 && n <= LARGEST_PRECISE && !pairs_do)
        precision = needed + DBL_MANT_DIG;
    if (precision > 0) {
        precise_init(&e->rates, rates, precision);
        precise_start(e->precise, &e->rates, e->step);
    } else {
        start_double_double(e, rates);
    }
    return MSD_OK;
}

void exponential_clear(exponential *e)
{
    if (e->rates.precision)
        arb_mat_clear(e->precise);
    precise_clear(&e->rates);
    dd_matrix_clear(&e->in_pairs);
    memory_free(e->scale);
}

void exponential_double(exponential *e)
{
    if (e->rates.precision)
        precise_double(e->precise, &e->rates);
    else
        dd_matrix_multiply_add(&e->in_pairs, &e->in_pairs, &e->in_pairs, 2, 1);
    e->step *= 2;
    e->doublings_left--;
}

static void apply_double_double(arb_ptr state, const exponential *e)
{
    const slong n = e->n;
    AUTO_FREE long double *x = NEW(long double, n);
    for (slong i = 0; i < n; i++)
        x[i] = float_to_long_double(arb_midref(state + i)) / e->scale[i];
    for (slong i = 0; i < n; i++) {
        long double sum = 0;
        for (slong j = 0; j < n; j++)
            sum += ((long double)e->in_pairs.high[i * n + j] + e->in_pairs.low[i * n + j]) * x[j];
        float_from_long_double(arb_midref(state + i), (x[i] + sum) * e->scale[i]);
    }
}

void exponential_apply(arb_ptr state, const exponential *e)
{
    if (e->rates.precision)
        precise_apply(state, e->precise, e->rates.precision);
    else
        apply_double_double(state, e);
}

void exponential_get(double *matrix, const exponential *e)
{
    for (slong i = 0; i < e->n; i++)
        for (slong j = 0; j < e->n; j++)
            matrix[i * e->n + j] =
                e->rates.precision ? ball_to_double(arb_mat_entry(e->precise, i, j))
                                   : e->in_pairs.high[i * e->n + j] * (e->scale[i] / e->scale[j]);
}
