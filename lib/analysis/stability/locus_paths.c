/* Follows the branches of a locus. The gain's steps shrink until no pole in view moves far, and
 * land on every breakaway and crossing, so the nearest pole is the same branch. */
#include "analysis/stability/locus.h"
#include "base/number.h"
#include "base/tolerances.h"

#include <math.h>

#define ARRIVED 1e-3     /* of the picture, which is about a pixel */
#define FIRST_STEP 1e-6  /* of the natural size of the gain */
#define LEAST_STEP 1e-60 /* the same; branches leave a multiple pole very quickly */

enum { MOST_TRIALS = 4000 };

static double reach_of(const msd_locus *l)
{
    const root_set *sets[] = {&l->starts, &l->ends, &l->fixed};
    double reach = 0;
    for (int k = 0; k < 3; k++)
        FOR_EACH (const root, r, sets[k]->roots, sets[k]->count)
            reach = fmax(reach, cabs(root_to_complex(r)));
    FOR_EACH (const locus_points, list, l->features, COUNT_OF(l->features))
        FOR_EACH (const msd_locus_point, p, list->items, list->count)
            reach = fmax(reach, hypot(p->re, p->im));
    return reach > 0 ? reach : 1;
}

static void roots_at(root_estimates *found, const msd_locus *l, double gain,
                     const root_estimates *guesses)
{
    LOCAL(fmpq, exact);
    LOCAL(fmpz_poly, p);
    CLEARED_BY(roots_clear) root_set set = {0};
    rational_from_double(exact, gain);
    fmpz_poly_scalar_mul_fmpz(p, l->poles, fmpq_denref(exact));
    fmpz_poly_scalar_addmul_fmpz(p, l->zeros, fmpq_numref(exact));
    roots_find(&set, p, NULL, guesses, NULL);
    found->count = 0;
    estimates_add_repeated_roots(found, &set);
}

/* As a share of the smallest view that shows it. Beyond the whole picture it is as on a sphere, so
 * that a pole far out may move a long way. */
static double distance(double complex a, double complex b, double reach, double closest)
{
    return cabs(a - b) / fmin(reach, fmax(closest, fmin(cabs(a), cabs(b)))) /
           sqrt((1 + pow(cabs(a) / (3 * reach), 4)) * (1 + pow(cabs(b) / (3 * reach), 4)));
}

/* Puts `next` in the order of `last`, the nearest pairs first. Returns the longest move. */
static double match(double complex *next, const double complex *last, slong n, double reach,
                    double closest)
{
    AUTO_FREE bool *done = NEW(bool, n);
    double longest = 0;
    for (slong left = n; left > 0; left--) {
        slong from = -1, to = -1;
        for (slong i = 0; i < n * n; i++)
            if (!done[i / n] && !done[i % n] &&
                (from < 0 || cabs(last[i / n] - next[i % n]) < cabs(last[from] - next[to]))) {
                from = i / n;
                to = i % n;
            }
        const double complex held = next[from];
        next[from] = next[to];
        next[to] = held;
        done[from] = true;
        longest = fmax(longest, distance(last[from], next[from], reach, closest));
    }
    return longest;
}

static double next_stop(const msd_locus *l, double gain)
{
    double stop = INFINITY;
    FOR_EACH (const locus_points, list, l->features, COUNT_OF(l->features))
        FOR_EACH (const msd_locus_point, p, list->items, list->count)
            stop = p->gain > gain ? fmin(stop, p->gain) : stop;
    return stop;
}

/* Each pole is at a zero, or out of sight. */
static bool has_arrived(const msd_locus *l, const root_estimates *poles, double reach,
                        double closest)
{
    for (slong i = 0; i < poles->count; i++) {
        const double complex p = CMPLX(creal(poles->points[i]), fabs(cimag(poles->points[i])));
        bool arrived = l->poles->length > l->zeros->length && cabs(p) > 6 * reach;
        FOR_EACH (const root, r, l->ends.roots, l->ends.count)
            arrived |= cabs(p - root_to_complex(r)) < ARRIVED * fmin(reach, fmax(closest, cabs(p)));
        if (!arrived)
            return false;
    }
    return true;
}

void locus_trace(locus_paths *paths, const msd_locus *l, double closest)
{
    const slong n = FLINT_MAX(l->poles->length, l->zeros->length) - 1;
    *paths = (locus_paths){.branches = n, .reach = reach_of(l)};
    /* A gain so small that the poles have hardly left their starts. */
    const double scale = fabs(ratio_to_double(fmpz_poly_lead(l->poles), fmpz_poly_lead(l->zeros))) *
                         pow(paths->reach, (double)(l->poles->length - l->zeros->length));
    double gain = l->poles->length > n ? 0 : SAME_VALUE * scale, step = FIRST_STEP * scale;
    root_estimates last = {0}, next = {0};
    slong count = 0;
    for (slong trial = 0; trial < MOST_TRIALS && isfinite(gain + step); trial++) {
        const double tried = trial ? fmin(gain + step, next_stop(l, gain)) : gain;
        roots_at(&next, l, tried, &last);
        const double move = next.count != n ? INFINITY
                            : last.count ? match(next.points, last.points, n, paths->reach, closest)
                                         : 0;
        if (move > 0.02 && step > REAL_CHANGE * gain + LEAST_STEP * scale) {
            step = (tried - gain) / 3;
            continue;
        }
        step *= move < 0.008 ? 2 : 1;
        gain = tried;
        if (next.count != n)
            continue;
        for (slong i = 0; i < n; i++)
            *APPEND(paths->points, count) = next.points[i];
        const root_estimates held = last;
        last = next;
        next = held;
        if (isinf(next_stop(l, gain)) && has_arrived(l, &last, paths->reach, closest))
            break;
    }
    paths->rows = count / n;
    FREE_ALL(last.points, next.points);
}
