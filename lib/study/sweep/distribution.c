#include "study/sweep/distribution.h"

#include "base/limits.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

static int by_size(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double percentile(const double *sorted, size_t count, double share)
{
    const double place = share * (double)(count - 1), part = place - floor(place),
                 *below = sorted + (size_t)place;
    return part == 0 || below[0] == below[1] ? *below : below[0] + part * (below[1] - below[0]);
}

/* It sorts the values, and leaves out those that are NaN. */
static msd_spread spread_of(const char *name, double *values, size_t total)
{
    size_t count = 0;
    long double sum = 0, squares = 0;
    for (size_t i = 0; i < total; i++)
        if (!isnan(values[i]))
            sum += values[count++] = values[i];
    if (count == 0)
        return (msd_spread){name, NAN, NAN, NAN, NAN, NAN, NAN, 0};
    const double mean = (double)(sum / count);
    for (size_t i = 0; i < count; i++)
        squares += (long double)(values[i] - mean) * (values[i] - mean);
    qsort(values, count, sizeof *values, by_size);
    return (msd_spread){name,
                        mean,
                        (double)sqrtl(squares / (long double)(count - 1)),
                        values[0],
                        values[count - 1],
                        percentile(values, count, 0.05),
                        percentile(values, count, 0.95),
                        count};
}

/* Wilson, Journal of the American Statistical Association 22 (1927). */
void msd_yield_find(msd_yield *yield, size_t passed, size_t count)
{
    const double z = 1.959963984540054, n = (double)count, p = (double)passed / n;
    const double middle = (p + z * z / (2 * n)) / (1 + z * z / n),
                 half = z * sqrt(p * (1 - p) / n + z * z / (4 * n * n)) / (1 + z * z / n);
    *yield = (msd_yield){p, passed ? middle - half : 0, passed < count ? middle + half : 1};
}

static msd_status summarise(msd_distribution *d, msd_table *table, msd_error *error)
{
    const size_t width = (size_t)table->column_count,
                 rows = d->rows = table->row_count - table->next_row;
    if (table->is_shard || rows == 0)
        return FAIL(error, MSD_INVALID, "a summary needs the whole sweep, and not a shard");
    if (rows > LIMIT_SUMMARY_CELLS / width)
        return FAIL(error, MSD_LIMIT, "the cells of a summary are past the limit of %d",
                    LIMIT_SUMMARY_CELLS);
    TRY(memory_reserve((double)((width + 1) * rows * sizeof(double)), "the summary", error));
    AUTO_FREE double *values = NEW(double, width *rows);
    for (size_t i = 0; i < rows; i++) {
        const double *row;
        TRY(msd_table_next(&row, table, error));
        for (size_t k = 0; k < width; k++)
            values[k * rows + i] = row[k];
    }
    d->spreads = NEW(msd_spread, width);
    for (size_t k = 0; k < width; k++) {
        const table_column *c = &table->columns[k];
        d->is_random |= c->is_drawn;
        d->has_yield |= c->role == COLUMN_PASS;
        for (size_t i = 0; i < rows && c->role == COLUMN_PASS; i++)
            d->passed += values[k * rows + i] == 1;
        if (c->role == COLUMN_PASS || c->role == COLUMN_VERDICT)
            continue;
        table_column *named = table_add_column(d->names, c->name, c->role);
        column_set_unit(named, c->unit);
        d->spreads[d->names->column_count - 1] = spread_of(named->name, values + k * rows, rows);
    }
    msd_yield_find(&d->yield, d->passed, rows);
    return MSD_OK;
}

msd_status msd_distribution_new(msd_distribution **distribution, msd_table *table, msd_error *error)
{
    msd_distribution *d = NEW(msd_distribution, 1);
    d->names = NEW(msd_table, 1);
    *d->names = (msd_table){.exact = table->exact, .in_gravities = table->in_gravities};
    const msd_status status = summarise(d, table, error);
    if (status)
        msd_distribution_free(d);
    *distribution = status ? NULL : d;
    return status;
}

void msd_distribution_free(msd_distribution *distribution)
{
    if (!distribution)
        return;
    msd_table_free(distribution->names);
    FREE_ALL(distribution->spreads, distribution);
}

const msd_spread *msd_distribution_spread(const msd_distribution *distribution, size_t index)
{
    return index < (size_t)distribution->names->column_count ? &distribution->spreads[index] : NULL;
}

const msd_yield *msd_distribution_yield(const msd_distribution *distribution)
{
    return distribution->has_yield ? &distribution->yield : NULL;
}
