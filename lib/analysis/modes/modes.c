/* Exact congruences make the mass matrix diagonal, condense out the massless coordinates and
 * factor the stiffness as G G^T, which counts the rigid-body modes with no tolerance. The singular
 * values of M^(-1/2) G are then the frequencies. Jacobi's method finds each to a small relative
 * error, however stiff the model, which an eigensolver on M^-1 K would not. */
#include "analysis/modes/modes.h"

#include "analysis/modes/structure.h"
#include "base/number.h"

#include <lapacke.h>
#include <math.h>

typedef struct {
    structure s;
    form *full_mass; /* before any change of coordinates */
    form *damping;   /* after them, if some coordinates are massless */
    shear *shears;
    slong shear_count;
    slong *position; /* of each coordinate among those with mass, or -1 */
    double *root_mass;
    slong massive, elastic;
} solver;

static msd_status fail_unstable(msd_error *error)
{
    return FAIL(error, MSD_INVALID,
                "the stiffness is negative in some direction, so the model buckles instead of "
                "vibrating; see msd-poles");
}

static msd_status condense(solver *v, msd_error *error)
{
    structure *s = &v->s;
    for (slong i = 0; i < s->size; i++) {
        v->position[i] = s->mass[i].count ? v->massive++ : -1;
        if (v->position[i] < 0)
            continue;
        shear *sh = APPEND(v->shears, v->shear_count);
        shear_clear_pivot(sh, s->mass, i);
        shear_apply(s->stiffness, s->size, sh);
        v->root_mass[i] = sqrt(ratfn_get_double(&s->mass[i].terms->coefficient));
    }
    for (slong i = 0; i < s->size; i++) {
        if (v->position[i] >= 0 || s->stiffness[i].count == 0)
            continue;
        const ratfn *diagonal = form_find(&s->stiffness[i], i, 0);
        if (!diagonal || ratfn_sign(diagonal) < 0)
            return fail_unstable(error);
        shear_clear_pivot(APPEND(v->shears, v->shear_count), s->stiffness, i);
    }
    return MSD_OK;
}

/* A massless coordinate that no spring holds follows the dampers, as between two in series. */
static void condense_dampers(solver *v)
{
    const structure *s = &v->s;
    for (slong i = 0; i < s->size; i++)
        form_append(&v->damping[i], &s->damping[i], NULL, 0);
    for (slong j = 0; j < v->shear_count; j++)
        shear_apply(v->damping, s->size, &v->shears[j]);
    for (slong i = 0; i < s->size; i++)
        if (v->position[i] < 0 && s->stiffness[i].count == 0 && form_find(&v->damping[i], i, 0))
            shear_clear_pivot(APPEND(v->shears, v->shear_count), v->damping, i);
}

/* Whether a vibrating mode's dampers pull on a massless coordinate. That one then leaves the place
 * that the springs give it, and the undamped shape is not the true one. */
static bool dampers_move_massless(const solver *v, const double *u)
{
    for (slong i = 0; i < v->s.size; i++)
        for (slong k = 0; k < v->elastic && v->position[i] < 0; k++) {
            double pull = 0, size = 0;
            FOR_EACH (const term, t, v->damping[i].terms, v->damping[i].count) {
                if (v->position[t->signal] < 0)
                    continue;
                const double weight = ratfn_get_double(&t->coefficient) / v->root_mass[t->signal];
                pull += weight * u[k * v->massive + v->position[t->signal]];
                size += fabs(weight);
            }
            if (fabs(pull) > 1e-12 * size)
                return true;
        }
    return false;
}

/* The stiffest coordinate for its mass goes first, which keeps the factor well conditioned. */
static slong next_pivot(const solver *v, const double *stiffness)
{
    slong best = -1;
    for (slong i = 0; i < v->s.size; i++)
        if (v->position[i] >= 0 && v->s.stiffness[i].count &&
            (best < 0 || stiffness[i] > stiffness[best]))
            best = i;
    return best;
}

static double stiffness_for_mass(const solver *v, slong i)
{
    const ratfn *diagonal = v->position[i] < 0 ? NULL : form_find(&v->s.stiffness[i], i, 0);
    return diagonal ? ratfn_get_double(diagonal) / v->root_mass[i] / v->root_mass[i] : 0;
}

/* Writes the columns of M^(-1/2) G. */
static msd_status factor_stiffness(double *g, solver *v, msd_error *error)
{
    double *stiffness = NEW(double, v->s.size);
    for (slong i = 0; i < v->s.size; i++)
        stiffness[i] = stiffness_for_mass(v, i);
    slong i;
    while ((i = next_pivot(v, stiffness)) >= 0 && stiffness[i] > 0) {
        double *column = g + v->elastic++ * v->massive,
               scale = sqrt(stiffness[i]) * v->root_mass[i];
        shear sh;
        shear_clear_pivot(&sh, v->s.stiffness, i);
        form_clear(&v->s.stiffness[i]);
        column[v->position[i]] = sqrt(stiffness[i]);
        FOR_EACH (const term, t, sh.multiples.terms, sh.multiples.count) {
            column[v->position[t->signal]] =
                ratfn_get_double(&t->coefficient) * scale / v->root_mass[t->signal];
            stiffness[t->signal] = stiffness_for_mass(v, t->signal);
        }
        form_clear(&sh.multiples);
    }
    memory_free(stiffness);
    return i >= 0 ? fail_unstable(error) : MSD_OK;
}

/* Gives all the left singular vectors, and the singular values in falling order. */
static msd_status decompose(double *u, double *omega, double *g, slong m, slong r, msd_error *error)
{
    for (slong i = 0; i < m * r; i++)
        if (!isfinite(g[i]))
            return FAIL(error, MSD_LIMIT,
                        "a mass or stiffness is outside the limit of 1e-300 to 1e300");
    for (slong i = 0; i < m && r == 0; i++)
        u[i * m + i] = 1;
    if (r == 0)
        return MSD_OK;
    double stat[7], *right = NEW(double, r *r);
    lapack_int istat[3];
    memory_check_room_for_blas();
    lapack_int info = LAPACKE_dgejsv(LAPACK_COL_MAJOR, 'F', 'F', 'V', 'N', 'N', 'N', (lapack_int)m,
                                     (lapack_int)r, g, (lapack_int)m, omega, u, (lapack_int)m,
                                     right, (lapack_int)r, stat, istat);
    memory_free(right);
    if (info != 0)
        return FAIL(error, MSD_LIMIT,
                    "the modes did not converge within LAPACK's limit (dgejsv: %d)", (int)info);
    for (slong k = 0; k < r; k++)
        omega[k] *= stat[0] / stat[1];
    return MSD_OK;
}

/* out = rows times each of `count` vectors. */
static void multiply(double *out, const form *rows, const double *vectors, slong n, slong count)
{
    for (slong i = 0; i < n; i++)
        FOR_EACH (const term, t, rows[i].terms, rows[i].count) {
            double entry = ratfn_get_double(&t->coefficient);
            for (slong k = 0; k < count; k++)
                out[k * n + i] += entry * vectors[k * n + t->signal];
        }
}

static double dot(const double *a, const double *b, slong n)
{
    double sum = 0;
    for (slong i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

static void recover_shapes(msd_modes *m, const solver *v, const double *u)
{
    const slong n = m->node_count;
    for (slong k = 0; k < m->count; k++)
        for (slong i = 0; i < n; i++)
            if (v->position[i] >= 0)
                m->shapes[k * n + i] =
                    u[(m->count - 1 - k) * m->count + v->position[i]] / v->root_mass[i];
    for (slong j = v->shear_count - 1; j >= 0; j--) {
        const shear *sh = &v->shears[j];
        FOR_EACH (const term, t, sh->multiples.terms, sh->multiples.count) {
            double multiple = ratfn_get_double(&t->coefficient);
            for (slong k = 0; k < m->count; k++)
                m->shapes[k * n + sh->pivot] -= multiple * m->shapes[k * n + t->signal];
        }
    }
    for (slong k = 0; k < m->count; k++) {
        double *shape = m->shapes + k * n, largest = 0;
        /* Of entries that tie to within rounding, the first decides. */
        for (slong i = 0; i < n; i++)
            largest = fabs(shape[i]) > fabs(largest) * (1 + 1e-10) ? shape[i] : largest;
        for (slong i = 0; i < n; i++)
            shape[i] = largest < 0 ? 0 - shape[i] : shape[i];
    }
}

static void describe(msd_modes *m, const solver *v, const double *omega)
{
    const slong n = m->node_count;
    double *equal = NEW(double, 2 * n), *inertia = equal + n, *damped = NEW(double, m->count *n);
    FOR_EACH (const element, el, m->system->elements, m->system->element_count)
        for (slong k = 0; k < el->stretch.count && el->statement->element->has_weight; k++)
            if (el->stretch.terms[k].signal >= 0 && el->stretch.count == 1)
                equal[el->stretch.terms[k].signal] = 1;
    multiply(inertia, v->full_mass, equal, n, 1);
    multiply(damped, v->s.damping, m->shapes, n, m->count);
    m->total_mass = dot(equal, inertia, n);
    double *modal = NEW(double, m->count), most = 0;
    for (slong k = 0; k < m->count; k++) {
        const double *shape = m->shapes + k * n;
        double w = omega[m->count - 1 - k], participation = dot(shape, inertia, n);
        modal[k] = dot(shape, damped + k * n, n);
        most = fmax(most, fabs(modal[k]));
        m->items[k] = (msd_mode){w, 2 * PI / w, w > 0 ? modal[k] / (2 * w) : NAN,
                                 participation * participation, shape};
    }
    for (slong k = 0; k < m->count && most > 0 && !m->coupled; k++)
        for (slong j = 0; j < k; j++)
            m->coupled |= fabs(dot(m->shapes + j * n, damped + k * n, n)) >
                          1e-9 * sqrt(fabs(modal[j] * modal[k])) + 1e-13 * most;
    memory_free(modal);
    memory_free(equal);
    memory_free(damped);
}

static msd_status solve(msd_modes *m, solver *v, msd_error *error)
{
    for (slong i = 0; i < v->s.size; i++)
        form_append(&v->full_mass[i], &v->s.mass[i], NULL, 0);
    TRY(condense(v, error));
    if (v->massive == 0)
        return FAIL(error, MSD_INVALID, "the model has no mass that can move, so it has no modes");
    if (v->massive < v->s.size)
        condense_dampers(v);
    m->count = v->massive;
    double *g = NEW(double, m->count * m->count), *u = NEW(double, m->count * m->count);
    double *omega = NEW(double, m->count);
    msd_status status = factor_stiffness(g, v, error);
    if (!status)
        status = decompose(u, omega, g, m->count, v->elastic, error);
    if (!status) {
        m->items = NEW(msd_mode, m->count);
        m->shapes = NEW(double, m->count * m->node_count);
        recover_shapes(m, v, u);
        m->coupled = dampers_move_massless(v, u);
        if (m->coupled)
            model_warn(m->system->model, NOWHERE,
                       "a damper pulls on a massless node, so the undamped modes may be far from "
                       "the true ones, which are the poles");
        describe(m, v, omega);
    }
    memory_free(g);
    memory_free(u);
    memory_free(omega);
    return status;
}

msd_status msd_modes_new(msd_modes **modes, const msd_system *system, msd_error *error)
{
    *modes = NULL;
    TRY(system_require_numbers(system, error));
    const slong n = system_definition(system)->unknowns.count;
    msd_modes *m = NEW(msd_modes, 1);
    m->system = system_share(system);
    m->node_count = n;
    solver v = {.full_mass = NEW(form, n),
                .damping = NEW(form, n),
                .position = NEW(slong, n),
                .root_mass = NEW(double, n)};
    msd_status status = structure_init(&v.s, system, error);
    if (!status)
        status = solve(m, &v, error);
    for (slong j = 0; j < v.shear_count; j++)
        form_clear(&v.shears[j].multiples);
    memory_free(v.shears);
    memory_free(v.position);
    memory_free(v.root_mass);
    form_vec_free(v.full_mass, n);
    form_vec_free(v.damping, n);
    structure_clear(&v.s);
    if (status)
        msd_modes_free(m);
    *modes = status ? NULL : m;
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
