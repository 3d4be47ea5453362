/* Ozaki's splitting: the heads of the factors have so few bits, on a grid common to each row or
 * column, that BLAS multiplies them with no rounding. The rest is too small for rounding to hurt.
 * See Ozaki, Ogita, Oishi and Rump, Numer. Algorithms 59 (2012). */
#include "numeric/matrix_double_double.h"

#include "base/memory.h"
#include "numeric/matrix_dense.h"

#include <math.h>

void dd_matrix_init(dd_matrix *m, slong n)
{
    *m = (dd_matrix){n, NEW(double, n *n), NEW(double, n *n)};
}

void dd_matrix_clear(dd_matrix *m)
{
    FREE_ALL(m->high, m->low);
}

static void split(dd_matrix *parts, const dd_matrix *m, bool by_rows)
{
    const slong n = m->n;
    const int bits = (52 - (int)FLINT_BIT_COUNT((ulong)n)) / 2;
    AUTO_FREE double *shift = NEW(double, n);
    for (slong i = 0; i < n; i++)
        for (slong j = 0; j < n; j++) {
            double size = fabs(m->high[i * n + j]), *largest = &shift[by_rows ? i : j];
            *largest = size > *largest ? size : *largest;
        }
    for (slong k = 0; k < n; k++)
        shift[k] = isnormal(shift[k]) ? ldexp(1.5, ilogb(shift[k]) + 53 - bits) : 0;
    dd_matrix_init(parts, n);
    for (slong i = 0; i < n; i++)
        for (slong j = 0; j < n; j++) {
            double x = m->high[i * n + j], big = shift[by_rows ? i : j];
            volatile double rounded = x + big; /* must not be simplified away */
            parts->high[i * n + j] = rounded - big;
            parts->low[i * n + j] = (x - parts->high[i * n + j]) + m->low[i * n + j];
        }
}

static double sum_error(double a, double b, double sum)
{
    double part = sum - a;
    return (a - (sum - part)) + (b - part);
}

static void multiply_by_blas(dd_matrix *product, const dd_matrix *a, const dd_matrix *b)
{
    const slong n = a->n;
    AUTO(dd_matrix) left, right;
    split(&left, a, true);
    split(&right, b, false);
    matrix_multiply(product->high, left.high, right.high, n, false);
    matrix_multiply(product->low, left.high, right.low, n, false);
    matrix_multiply(product->low, left.low, b->high, n, true);
}

static void multiply_by_entries(dd_matrix *product, const dd_matrix *a, const dd_matrix *b)
{
    const slong n = a->n;
    for (slong i = 0; i < n; i++)
        for (slong k = 0; k < n; k++) {
            const double x = a->high[i * n + k], x_low = a->low[i * n + k];
            double *high = product->high + i * n, *low = product->low + i * n;
            for (slong j = 0; j < n && x != 0; j++) {
                const double y = b->high[k * n + j], term = x * y, sum = high[j] + term;
                low[j] += sum_error(high[j], term, sum) + fma(x, y, -term) +
                          (x * b->low[k * n + j] + x_low * y);
                high[j] = sum;
            }
        }
}

void dd_matrix_multiply_add(dd_matrix *result, const dd_matrix *a, const dd_matrix *b,
                            double weight, double divisor)
{
    const slong n = a->n;
    AUTO(dd_matrix) product;
    dd_matrix_init(&product, n);
    if (n <= DD_SMALL)
        multiply_by_entries(&product, a, b);
    else
        multiply_by_blas(&product, a, b);
    for (slong i = 0; i < n * n; i++) {
        if (product.high[i] == 0 && product.low[i] == 0 && a->high[i] == 0) {
            result->high[i] = result->low[i] = 0;
            continue;
        }
        double sum = product.high[i] + weight * a->high[i];
        double rest = sum_error(product.high[i], weight * a->high[i], sum) + product.low[i] +
                      weight * a->low[i];
        double high = (sum + rest) / divisor;
        /* Entries far from the diagonal would otherwise become subnormal, which is slow. */
        bool negligible = fabs(high) < DD_NEGLIGIBLE;
        result->low[i] = negligible ? 0 : (fma(-high, divisor, sum) + rest) / divisor;
        result->high[i] = negligible ? 0 : high;
    }
}
