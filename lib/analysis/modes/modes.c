/* What a user reads off the modes: shapes by node, damping ratios and participation. */
#include "analysis/modes/modes.h"

#include "base/number.h"
#include "system/modes/normal.h"

#include <cblas.h>
#include <math.h>

static double dot(const double *a, const double *b, slong n)
{
    return cblas_ddot((int)n, a, 1, b, 1);
}

/* Gives every node its entry, and turns each shape so that its largest is positive. */
static void spread_shapes(msd_modes *m, normal_modes *found, const structure *s)
{
    const slong n = m->node_count;
    for (slong i = 0; i < n; i++)
        FOR_EACH (const term, t, s->follows[i].terms, s->follows[i].count)
            cblas_daxpy((int)m->count, ratfn_get_double(&t->coefficient), found->shapes + t->signal,
                        (int)s->size, m->shapes + i, (int)n);
    for (slong k = 0; k < m->count; k++) {
        double *shape = m->shapes + k * n, largest = 0;
        /* Of entries that tie to within rounding, the first decides. */
        for (slong i = 0; i < n; i++)
            largest = fabs(shape[i]) > fabs(largest) * (1 + 1e-10) ? shape[i] : largest;
        for (slong i = 0; i < n && largest < 0; i++)
            shape[i] = 0 - shape[i];
        if (largest < 0)
            cblas_dscal((int)s->size, -1, found->shapes + k * s->size, 1);
    }
}

/* The forces of a unit acceleration of every node that has a `mass`, or in equations of every
 * unknown. Returns the mass that this moves. Where links forbid that motion, each mass is pushed.
 */
static double find_inertia(double *inertia, const msd_system *system, const structure *s)
{
    double *equal = NEW(double, s->size);
    bool linked = false;
    for (slong i = 0; i < s->unknown_count; i++)
        linked |= system->equations[i].tied && s->follows[i].count;
    for (slong i = 0; i < s->size; i++)
        equal[i] = !system_is_node(system, s->unknown[i]);
    FOR_EACH (const element, el, system->elements, system->element_count) {
        const form *pushed = linked ? element_motion(el) : &el->stretch;
        FOR_EACH (const term, t, pushed->terms, el->kind->has_weight ? pushed->count : 0) {
            if (!system_is_node(system, t->signal) || (!linked && pushed->count > 1))
                continue;
            const slong i = s->follows[t->signal].terms->signal;
            if (linked)
                inertia[i] += ratfn_get_double(&el->value) * ratfn_get_double(&t->coefficient);
            else
                equal[i] = 1;
        }
    }
    rows_multiply(inertia, s->mass, equal, s->size, 1);
    const double total = dot(equal, inertia, s->size);
    memory_free(equal);
    return total;
}

static bool couples(const double *modal, slong count, double error)
{
    double most = 0;
    for (slong k = 0; k < count; k++)
        most = fmax(most, fabs(modal[k * count + k]));
    for (slong k = 0; k < count; k++)
        for (slong j = 0; j < k; j++)
            if (fabs(modal[k * count + j]) >
                1e-9 * sqrt(fabs(modal[j * count + j] * modal[k * count + k])) +
                    (1e-13 + 10 * error) * most)
                return true;
    return false;
}

static void describe(msd_modes *m, const normal_modes *found, const structure *s)
{
    const slong n = s->size, count = m->count;
    double *inertia = NEW(double, n), *damped = NEW(double, count *n),
           *modal = NEW(double, count *count);
    m->total_mass = find_inertia(inertia, m->system, s);
    rows_multiply(damped, s->damping, found->shapes, n, count);
    memory_check_room_for_blas();
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)count, (int)count, (int)n, 1,
                found->shapes, (int)n, damped, (int)n, 0, modal, (int)count);
    for (slong k = 0; k < count; k++) {
        const double w = found->omega[k], share = dot(found->shapes + k * n, inertia, n);
        m->items[k] = (msd_mode){w,
                                 2 * PI / w,
                                 w > 0 ? modal[k * count + k] / (2 * w) : NAN,
                                 share * share,
                                 m->shapes + k * m->node_count,
                                 share};
    }
    m->coupled = found->pulls_massless || s->uneven_damping || couples(modal, count, found->error);
    m->error = fmax(found->error, 1e-14);
    memory_free(modal);
    memory_free(inertia);
    memory_free(damped);
}

static void warn(const msd_model *model, const normal_modes *found, const structure *s)
{
    if (found->pulls_massless)
        model_warn(model, NOWHERE,
                   "a damper pulls on a massless node, so the undamped modes may be far from "
                   "the true ones, which are the poles");
    if (s->uneven_damping)
        model_warn(
            model, NOWHERE,
            "the terms in velocity are not symmetric, as gyroscopic ones are, so the undamped "
            "modes may be far from the true ones, which are the poles");
    if (found->error > 1e-6)
        model_warn(model, NOWHERE,
                   "the frequencies lie so far apart that each may be wrong by %.0e of itself",
                   found->error);
}

msd_status msd_modes_new(msd_modes **modes, const msd_system *system, msd_error *error)
{
    *modes = NULL;
    TRY(system_require_numbers(system, error));
    structure s;
    normal_modes found = {0};
    msd_status status = structure_init(&s, system, error);
    if (!status)
        status = normal_modes_find(&found, &s, error);
    if (!status) {
        msd_modes *m = *modes = NEW(msd_modes, 1);
        *m = (msd_modes){system_share(system), NEW(msd_mode, found.count),
                         NEW(double, found.count *s.unknown_count), .count = found.count,
                         .node_count = s.unknown_count};
        spread_shapes(m, &found, &s);
        describe(m, &found, &s);
        warn(system->model, &found, &s);
    }
    normal_modes_clear(&found);
    structure_clear(&s);
    return status;
}

void msd_modes_free(msd_modes *modes)
{
    if (!modes)
        return;
    msd_system_free(modes->system);
    memory_free(modes->items);
    memory_free(modes->shapes);
    memory_free(modes);
}

size_t msd_modes_count(const msd_modes *modes)
{
    return (size_t)modes->count;
}

const msd_mode *msd_modes_get(const msd_modes *modes, size_t index)
{
    return index < msd_modes_count(modes) ? &modes->items[index] : NULL;
}

size_t msd_modes_node_count(const msd_modes *modes)
{
    return (size_t)modes->node_count;
}

const char *msd_modes_node_name(const msd_modes *modes, size_t node)
{
    const definition *d = system_definition(modes->system);
    return node < msd_modes_node_count(modes) ? name_of(d, d->unknowns.names[node]) : NULL;
}

bool msd_modes_are_coupled(const msd_modes *modes)
{
    return modes->coupled;
}

double msd_modes_error(const msd_modes *modes)
{
    return modes->error;
}
