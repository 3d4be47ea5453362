#include "algebra/minors.h"

#include "algebra/monomial.h"
#include "algebra/size.h"
#include "base/limits.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* A step whose target is known only as a set of columns. */
typedef struct {
    minor_step step;
    ulong *columns;
    slong words;
} candidate;

static bool holds(const ulong *set, slong column)
{
    return set[column / FLINT_BITS] >> (column % FLINT_BITS) & 1;
}

static int by_columns(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    int order = mpn_cmp(a->columns, b->columns, a->words);
    return order ? order : (int)(a->step.entry - b->step.entry);
}

/* The sign of moving `column` past the greater ones in the set. */
static int insertion_sign(const ulong *set, slong words, slong column)
{
    slong w = column / FLINT_BITS;
    ulong above = set[w] >> (column % FLINT_BITS);
    ulong count = mpn_popcount(&above, 1);
    if (w + 1 < words)
        count += mpn_popcount(set + w + 1, words - w - 1);
    return count % 2 ? -1 : 1;
}

/* Whether taking entry `taken` leaves unused a column that no later row can reach. */
static bool strands_a_column(const poly_matrix *m, const ulong *set, slong taken,
                             const slong *last_row)
{
    slong row = m->entries[taken].row;
    for (slong e = m->first[row]; e < m->first[row + 1]; e++) {
        slong column = m->entries[e].column;
        if (e != taken && last_row[column] == row && !holds(set, column))
            return true;
    }
    return false;
}

static void drop_dead_ends(minor_graph *g)
{
    AUTO_FREE bool *needed = NEW(bool, g->minor_count);
    needed[g->minor_count - 1] = true;
    for (slong i = g->step_count - 1; i >= 0; i--)
        needed[g->steps[i].from] |= needed[g->steps[i].to];
    slong kept = 0;
    for (slong i = 0; i < g->step_count; i++)
        if (needed[g->steps[i].to])
            g->steps[kept++] = g->steps[i];
    g->step_count = kept;
}

bool minor_graph_init(minor_graph *g, const poly_matrix *m, slong most_steps)
{
    const slong words = m->size / FLINT_BITS + 1;
    slong *last_row = NEW(slong, m->size), level_count = 1;
    for (slong e = 0; e < m->count; e++)
        last_row[m->entries[e].column] = m->entries[e].row;
    ulong *level = NEW(ulong, words);
    *g = (minor_graph){.minor_count = 1};

    bool fits = true;
    for (slong row = 0; row < m->size && fits; row++) {
        candidate *found = NULL;
        slong count = 0;
        for (slong i = 0; i < level_count && fits; i++) {
            const ulong *set = level + i * words;
            for (slong e = m->first[row]; e < m->first[row + 1]; e++) {
                slong column = m->entries[e].column;
                if (holds(set, column) || strands_a_column(m, set, e, last_row))
                    continue;
                int sign = insertion_sign(set, words, column) * (row == 0 ? m->sign : 1);
                ulong *wider = memory_copy(set, (size_t)words, sizeof *set);
                wider[column / FLINT_BITS] |= UWORD(1) << (column % FLINT_BITS);
                *APPEND(found, count) =
                    (candidate){{g->minor_count - level_count + i, 0, e, row, sign}, wider, words};
            }
            fits = g->step_count + count <= most_steps;
        }
        if (count)
            qsort(found, (size_t)count, sizeof *found, by_columns);
        memory_free(level);
        level = NEW(ulong, count * words);
        level_count = 0;
        for (slong i = 0; i < count; i++) {
            if (i == 0 || mpn_cmp(found[i].columns, level + (level_count - 1) * words, words)) {
                memcpy(level + level_count++ * words, found[i].columns, words * sizeof *level);
                g->minor_count++;
            }
            found[i].step.to = g->minor_count - 1;
            *APPEND(g->steps, g->step_count) = found[i].step;
            memory_free(found[i].columns);
        }
        memory_free(found);
    }
    FREE_ALL(level, last_row);
    if (level_count == 0)
        g->minor_count++;
    if (fits)
        drop_dead_ends(g);
    else
        minor_graph_clear(g);
    return fits;
}

void minor_graph_clear(minor_graph *g)
{
    memory_free(g->steps);
    *g = (minor_graph){0};
}

slong *minor_graph_readers(const minor_graph *g)
{
    slong *readers = NEW(slong, g->minor_count);
    for (slong i = 0; i < g->step_count; i++)
        readers[g->steps[i].from]++;
    return readers;
}

/* How many different first symbols, unseen in earlier rows, the terms of `p` have. Terms with
 * none count once together. */
static double fresh_choices(const fmpz_mpoly_t p, const slong *first_row, slong row, const ring *r)
{
    AUTO_FREE monomial_factor *factors = NEW(monomial_factor, r->count);
    AUTO_FREE bool *counted = NEW(bool, r->count);
    double choices = 0;
    for (slong i = 0; i < p->length; i++) {
        slong count = monomial_factors(factors, p, i, r), fresh = 0;
        for (slong k = 0; k < count && !fresh; k++)
            if (first_row[factors[k].variable] == row)
                fresh = factors[k].variable;
        choices += !counted[fresh];
        counted[fresh] = true;
    }
    return choices;
}

/* growth[row] estimates the factor by which that row and the later ones multiply the number of
 * terms: symbols that are new to a row give terms that cannot combine with any so far. */
static double *estimate_growth(const minor_graph *g, const poly_matrix *m)
{
    const ring *r = m->ring;
    double *growth = NEW(double, m->size + 1);
    AUTO_FREE slong *first_row = NEW(slong, r->count);
    AUTO_FREE monomial_factor *factors = NEW(monomial_factor, r->count);
    AUTO_FREE bool *used = NEW(bool, m->count);
    for (slong i = 0; i < g->step_count; i++)
        used[g->steps[i].entry] = true;
    for (slong e = m->count - 1; e >= 0; e--)
        for (slong i = 0; i < m->entries[e].value->length; i++)
            for (slong k = monomial_factors(factors, m->entries[e].value, i, r); k-- > 0;)
                first_row[factors[k].variable] = m->entries[e].row;
    growth[m->size] = 1;
    for (slong row = m->size - 1; row >= 0; row--) {
        double most = 1;
        for (slong e = m->first[row]; e < m->first[row + 1]; e++)
            if (used[e])
                most = fmax(most, fresh_choices(m->entries[e].value, first_row, row, r));
        growth[row] = most * growth[row + 1];
    }
    return growth;
}

/* The estimate can be high by a little in each row. So it refuses at once only what is hopeless,
 * and otherwise waits for a large minor and allows a factor of two. */
static double predicted_terms(slong terms_now, double growth)
{
    double estimate = (double)terms_now * growth;
    return estimate > 1e15 || terms_now > 20000 ? estimate / 2 : 0;
}

msd_status minors_expand(fmpz_mpoly_t det, const minor_graph *g, const poly_matrix *m,
                         msd_error *error)
{
    const ring *r = m->ring;
    enum { MANY_TERMS = 100000 };
    slong *readers = minor_graph_readers(g), held_terms = 0;
    AUTO_FREE double *growth = estimate_growth(g, m);
    AUTO_FREE fmpz_mpoly_struct *minor = NEW(fmpz_mpoly_struct, g->minor_count);
    for (slong i = 0; i < g->minor_count; i++)
        fmpz_mpoly_init(minor + i, r->ctx);
    LOCAL_POLY(factor, r);
    LOCAL_POLY(product, r);
    fmpz_mpoly_one(minor, r->ctx);

    msd_status status = MSD_OK;
    for (slong i = 0; i < g->step_count && !status; i++) {
        const minor_step *step = &g->steps[i];
        const poly_matrix_entry *entry = &m->entries[step->entry];
        fmpz_mpoly_struct *to = minor + step->to, *from = minor + step->from;
        status = size_check(0, 0, predicted_terms(from->length, growth[entry->row]), r, error);
        if (!status && (double)from->length * (double)entry->value->length > 50. * LIMIT_TERMS)
            status = size_check_product(from, entry->value, r, error);
        if (!status && held_terms > MANY_TERMS)
            status = progress_report(r->progress, "eliminating", NAN, error);
        if (status)
            break;
        fmpz_mpoly_scalar_mul_si(factor, entry->value, step->sign, r->ctx);
        fmpz_mpoly_mul_johnson(product, factor, from, r->ctx);
        held_terms -= to->length;
        if (to->length)
            fmpz_mpoly_add(to, to, product, r->ctx);
        else
            fmpz_mpoly_swap(to, product, r->ctx);
        held_terms += to->length;
        if (--readers[step->from] == 0) {
            held_terms -= from->length;
            fmpz_mpoly_clear(from, r->ctx);
            fmpz_mpoly_init(from, r->ctx);
        }
        /* Terms may yet cancel, so the work in hand gets three times the room of the result. */
        status = size_check(0, (double)FLINT_ABS(fmpz_mpoly_max_bits(to)), (double)held_terms / 3,
                            r, error);
    }
    fmpz_mpoly_swap(det, minor + g->minor_count - 1, r->ctx);
    if (!status)
        status = size_check((double)poly_degree(det, r), 0, (double)det->length, r, error);

    for (slong i = 0; i < g->minor_count; i++)
        fmpz_mpoly_clear(minor + i, r->ctx);
    memory_free(readers);
    return status;
}
