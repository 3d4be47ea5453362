/* Standard errors. */
#include "base/tolerances.h"
#include "study/fit/fit.h"

#include <float.h>
#include <lapacke.h>

#define DIFFERENCE_STEP 1e-6 /* it balances truncation against the simulation's error */
#define NO_EFFECT 1e-16      /* of the data's sum of squares */
#define SMALL_PART 1e-3      /* of a null direction; less leaves a parameter determined */
#define RIDGE 1e-4           /* keeps the normal equations regular */

/* Central differences are good to about 1e-9 here, so a smaller singular value than this is zero.
 */
#define NULL_DIRECTION 1e-6

/* Writes the Jacobian with unit columns, and in `scale` the change of each parameter that moves
 * the residuals by 1. A parameter with no effect gets a zero column. */
static void scaled_jacobian(double *jacobian, double *scale, msd_fit *fit, const double *values)
{
    const slong m = fit->row_count * fit->channel_count;
    double *behind = NEW(double, m), data = 0;
    FOR_EACH (const channel, ch, fit->channels, fit->channel_count)
        data += pow(ch->spread * ch->weight, 2) * (double)fit->row_count;
    for (slong k = 0; k < fit->parameters.count; k++) {
        double *column = jacobian + k * m, size = 0,
               step = DIFFERENCE_STEP * fit_natural_step(fit, values, k);
        /* A value near zero says nothing of its scale, so the step grows until it has an effect. */
        for (int attempt = 0; attempt < 8 && size < NO_EFFECT * data; attempt++) {
            candidate up, down;
            memcpy(up.values, values, sizeof up.values);
            memcpy(down.values, values, sizeof down.values);
            up.values[k] += step;
            down.values[k] -= fit->roles[k] == FIT_POSITIVE && step > fabs(values[k]) ? 0 : step;
            if (!fit_residuals(column, fit, up.values, fit->row_count) ||
                !fit_residuals(behind, fit, down.values, fit->row_count))
                break;
            size = 0;
            for (slong i = 0; i < m; i++) {
                column[i] -= behind[i];
                size += column[i] * column[i];
            }
            scale[k] = (up.values[k] - down.values[k]) / sqrt(size);
            step *= 100;
        }
        for (slong i = 0; i < m; i++)
            column[i] = size >= NO_EFFECT * data ? column[i] / sqrt(size) : 0;
    }
    memory_free(behind);
}

typedef struct {
    slong m, n;
    double *left; /* the singular vectors in the space of the residuals, by columns */
    double *right, singular[LIMIT_FIT_PARAMETERS], scale[LIMIT_FIT_PARAMETERS];
} sensitivity_basis;

static sensitivity_basis find_basis(msd_fit *fit, const double *values)
{
    sensitivity_basis b = {fit->row_count * fit->channel_count, .n = fit->parameters.count};
    double spare[LIMIT_FIT_PARAMETERS];
    b.left = NEW(double, (b.m + b.n) * b.n);
    b.right = b.left + b.m * b.n;
    scaled_jacobian(b.left, b.scale, fit, values);
    if (LAPACKE_dgesvd(LAPACK_COL_MAJOR, 'O', 'A', (lapack_int)b.m, (lapack_int)b.n, b.left,
                       (lapack_int)b.m, b.singular, NULL, 1, b.right, (lapack_int)b.n, spare) != 0)
        memset(b.singular, 0, sizeof b.singular);
    return b;
}

/* How a parameter moves with each coordinate along the singular vectors. False if it has a share in
 * a direction that the residuals do not see. */
static bool find_moves(double *moves, const sensitivity_basis *b, slong k)
{
    bool seen = b->singular[0] > NULL_DIRECTION;
    for (slong j = 0; j < b->n; j++) {
        const double part = b->right[k * b->n + j];
        moves[j] = b->singular[j] > NULL_DIRECTION ? b->scale[k] * part / b->singular[j] : 0;
        seen &= b->singular[j] > NULL_DIRECTION || fabs(part) <= SMALL_PART;
    }
    return seen;
}

bool fit_is_degenerate(msd_fit *fit, const double *values)
{
    sensitivity_basis b = find_basis(fit, values);
    memory_free(b.left);
    return !(b.singular[b.n - 1] > NULL_DIRECTION);
}

/* The variance of the sum of influence times residual, if the residual is noise with its own
 * correlations, out to a lag that Bartlett's window fades. */
static double correlated_variance(const double *influence, const double *residuals, slong rows)
{
    const slong lags = FLINT_MIN(rows / 4, 20000000 / rows);
    double variance = 0;
    for (slong lag = 0; lag <= lags; lag++) {
        double own = 0, shared = 0;
        for (slong i = lag; i < rows; i++) {
            own += influence[i] * influence[i - lag];
            shared += residuals[i] * residuals[i - lag];
        }
        variance +=
            (lag ? 2 : 1) * (1 - (double)lag / (double)(lags + 1)) * own * shared / (double)rows;
    }
    return variance;
}

/* The change of the coordinates that one half of the log alone would ask for. */
static void fit_half(double *change, const sensitivity_basis *b, const double *residuals,
                     slong rows, int half)
{
    double *normal = NEW(double, b->n * b->n), singular[LIMIT_FIT_PARAMETERS];
    lapack_int rank;
    for (slong j = 0; j < b->n; j++) {
        change[j] = 0;
        for (slong i = 0; i < b->m; i++) {
            if ((2 * (i % rows) >= rows) != half)
                continue;
            change[j] += b->left[j * b->m + i] * residuals[i];
            for (slong k = 0; k < b->n; k++)
                normal[j * b->n + k] += b->left[j * b->m + i] * b->left[k * b->m + i];
        }
    }
    /* What a half barely sees is left as the whole log has it. */
    for (slong j = 0; j < b->n; j++)
        normal[j * b->n + j] += RIDGE;
    const bool failed = LAPACKE_dgelss(LAPACK_COL_MAJOR, (lapack_int)b->n, (lapack_int)b->n, 1,
                                       normal, (lapack_int)b->n, change, (lapack_int)b->n, singular,
                                       SAME_VALUE, &rank) != 0;
    /* Then nothing bounds the disagreement, or the standard errors. */
    for (slong j = 0; j < b->n && failed; j++)
        change[j] = DBL_MAX * (2 * half - 1);
    memory_free(normal);
}

/* A pattern may be noise that is correlated, or a model that is wrong, which shows as a
 * disagreement between the two halves of the log. The larger allowance is taken. */
static double allow_for_pattern(const sensitivity_basis *b, const double *moves,
                                const double *halves, const double *residuals, slong rows)
{
    double *influence = NEW(double, b->m), variance = 0, gap = 0;
    for (slong j = 0; j < b->n; j++) {
        gap += moves[j] * (halves[j] - halves[b->n + j]);
        for (slong i = 0; i < b->m; i++)
            influence[i] += moves[j] * b->left[j * b->m + i];
    }
    for (slong first = 0; first < b->m; first += rows)
        variance += correlated_variance(influence + first, residuals + first, rows);
    memory_free(influence);
    return fmax(sqrt(fmax(variance, 0)), fabs(gap) / 2);
}

void fit_estimate(msd_fit *fit, const candidate *best, const double *residuals)
{
    sensitivity_basis b = find_basis(fit, best->values);
    double moves[LIMIT_FIT_PARAMETERS], halves[2 * LIMIT_FIT_PARAMETERS];
    for (int half = 0; half < 2 && fit->patterned; half++)
        fit_half(halves + half * b.n, &b, residuals, fit->row_count, half);
    fit->estimates = NEW(msd_estimate, b.n);
    for (slong k = 0; k < b.n; k++) {
        const bool seen = find_moves(moves, &b, k);
        double size = 0;
        for (slong j = 0; j < b.n; j++)
            size = hypot(size, moves[j]);
        size *= sqrt(best->cost * (double)b.m / (double)(b.m - b.n));
        if (fit->patterned)
            size = fmax(size, allow_for_pattern(&b, moves, halves, residuals, fit->row_count));
        size = fmax(size, fit->doubt[k]);
        fit->estimates[k] =
            (msd_estimate){name_of(fit->model->definition, fit->parameters.names[k]),
                           best->values[k], seen ? size : NAN};
    }
    memory_free(b.left);
}
