/* Pairs of poles are added one at a time, where the misfit is worst, for as long as each explains
 * more than noise would. Those in the band that stand out of their responses are the modes. */
#include "study/modal/modal_test.h"

#include "base/number.h"
#include "base/tolerances.h"
#include "log/responses.h"

#include <math.h>
#include <stdlib.h>

#define LEAST_NOISE_SHARE 1e-3 /* of a response; weights are no sharper than this makes them */
#define LEAST_MISFIT 1e-10     /* of a weighted row; below it, what is left is rounding */
#define LEAST_PEAK 0.02        /* of a response, for a pair of poles to count as a mode in it */
#define MOST_ZETA 0.9

static int by_size(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* One over the noise near each row, which is the median of fourth differences round it. */
static void find_weights(double *weights, const double complex *h, slong rows)
{
    enum { WINDOW = 31 };
    const slong count = rows - 4, width = FLINT_MIN(WINDOW, count);
    AUTO_FREE double *roughness = NEW(double, count);
    double largest = 0, near[WINDOW];
    for (slong i = 0; i < count; i++)
        roughness[i] =
            cabs(h[i] - 4 * h[i + 1] + 6 * h[i + 2] - 4 * h[i + 3] + h[i + 4]) / sqrt(70);
    for (slong i = 0; i < rows; i++)
        largest = fmax(largest, cabs(h[i]));
    for (slong i = 0; i < rows; i++) {
        memcpy(near, roughness + FLINT_MAX(FLINT_MIN(i - 2 - width / 2, count - width), 0),
               (size_t)width * sizeof *near);
        qsort(near, (size_t)width, sizeof *near, by_size);
        const double noise =
            fmax(near[width / 2], LEAST_NOISE_SHARE * fmax(cabs(h[i]), SAME_VALUE * largest));
        weights[i] = noise > 0 ? 1 / noise : 0;
    }
}

/* Of a universal file's two names, the first that tells the records apart. */
static char *node_name(const response_list *list, const logged_response *r)
{
    for (int other = 0; other < 2; other++) {
        bool distinct = true;
        FOR_EACH (const logged_response, a, list->items, list->count) {
            const char *name = other ? a->other_name : a->name;
            distinct &=
                *name && (list->log->places < 0 || other || !strchr(name, ' ') || !*a->other_name);
            FOR_EACH (const logged_response, b, list->items, a - list->items)
                distinct &= strcmp(name, other ? b->other_name : b->name) != 0;
        }
        if (distinct)
            return string_copy(other ? r->other_name : r->name);
    }
    text name = {0};
    text_printf(&name, "%s%ld", *r->name ? r->name : "y", r - list->items + 1);
    return text_release(&name);
}

static msd_status add_response(msd_modal_test *test, const response_list *list,
                               const logged_response *r, const response_request *request,
                               const msd_model *like, msd_error *error)
{
    enum { LEAST_ROWS = 10 };
    response_data *data = &test->data;
    AUTO(measured_response) m;
    TRY(measured_response_init(&m, list, r, request, like, error));
    if (!m.has_phase)
        return FAIL(error, MSD_INVALID, "a modal test needs the phase, and column %ld has none",
                    r->columns[PART_MAGNITUDE] + 1);
    if (m.count < LEAST_ROWS)
        return FAIL(error, MSD_INVALID, "%ld rows are too few for a modal test", m.count);
    if (data->responses == 0) {
        TRY(memory_reserve(100 * (double)m.count * (double)(list->count + LIMIT_TESTED_MODES),
                           "the modal test", error));
        *data = (response_data){memory_copy(m.omega, (size_t)m.count, sizeof *m.omega),
                                NEW(double, m.count * list->count),
                                NEW(double complex, m.count * list->count), m.count, 0};
        test->nodes = NEW(char *, list->count);
    }
    if (!share_frequencies(&m, &(measured_response){data->omega, .count = data->rows}))
        return FAIL(error, MSD_INVALID, "the responses in '%s' are at different frequencies",
                    list->log->file);
    memcpy(data->values + data->responses * m.count, m.values, (size_t)m.count * sizeof *m.values);
    find_weights(data->weights + data->responses * m.count, m.values, m.count);
    test->nodes[data->responses++] = node_name(list, r);
    return MSD_OK;
}

static msd_status load(msd_modal_test *test, const msd_log *log, const char *const *outputs,
                       size_t output_count, const response_request *request, const msd_model *like,
                       msd_error *error)
{
    AUTO(response_list) list = {0};
    if (!log->of_frequencies && (log->own_times || log_likely_time(log) != NO_COLUMN))
        return FAIL(error, MSD_INVALID,
                    "a modal test needs frequency responses, and '%s' is a record in time",
                    log->file);
    TRY(response_list_init(&list, log, NULL, error));
    AUTO_FREE bool *chosen = NEW(bool, list.count);
    for (size_t k = 0; outputs && k < output_count; k++) {
        bool found = false;
        for (slong i = 0; i < list.count; i++)
            if (response_is_named(&list.items[i], outputs[k]))
                found = chosen[i] = true;
        if (!found)
            return log_fail_missing(log, outputs[k], "", error);
    }
    for (slong i = 0; i < list.count; i++)
        if (outputs && output_count ? chosen[i] : !list.items[i].is_untold || list.count == 1)
            TRY(add_response(test, &list, &list.items[i], request, like, error));
    if (test->data.responses == 0)
        return log_fail_missing(log, "a frequency response",
                                "; head them x1_re and x1_im, or x1_gain and x1_phase", error);
    if (log->remark)
        log_warn(log, like);
    test->top = test->data.omega[test->data.rows - 1];
    FOR_EACH (double, omega, test->data.omega, test->data.rows)
        *omega /= test->top;
    return MSD_OK;
}

static slong nearest_row(const response_data *data, double omega)
{
    slong row = 0;
    while (row + 1 < data->rows && data->omega[row] + data->omega[row + 1] < 2 * omega)
        row++;
    return row;
}

static bool is_mode(const response_data *data, const pole_fit *f, slong k)
{
    const double complex p = f->poles[k];
    const slong row = nearest_row(data, cimag(p));
    bool stands_out = false;
    for (slong r = 0; r < data->responses; r++)
        stands_out |= cabs(f->residues[r * f->count + k] / (I * data->omega[row] - p)) >
                      LEAST_PEAK * cabs(data->values[r * data->rows + row]);
    return stands_out && cabs(p) >= *data->omega && cabs(p) <= 1 && -creal(p) < MOST_ZETA * cabs(p);
}

/* Where the weighted misfit of a few rows together is worst. */
static double complex next_start(const response_data *data, const pole_fit *f)
{
    enum { REACH = 2 };
    AUTO_FREE double *misfits = NEW(double, data->rows);
    slong worst = 0;
    for (slong k = 0; k < data->responses * data->rows; k++)
        for (slong i = FLINT_MAX(k % data->rows - REACH, 0);
             i <= FLINT_MIN(k % data->rows + REACH, data->rows - 1); i++)
            misfits[i] += pow(data->weights[k] * cabs(f->values[k] - data->values[k]), 2);
    for (slong i = 0; i < data->rows; i++)
        worst = misfits[i] > misfits[worst] ? i : worst;
    return data->omega[worst] * CMPLX(-0.02, 1);
}

/* Twice the penalty of Schwarz's criterion, since each pole's place was searched for. */
static bool explains_more(const response_data *data, const pole_fit *larger,
                          const pole_fit *smaller)
{
    const double numbers = 2 * (double)(data->rows * data->responses),
                 least = LEAST_MISFIT * numbers, unknowns = 2 * (double)(data->responses + 1);
    const double free_numbers =
        numbers - unknowns * (double)larger->count - (double)(RESIDUAL_TERMS * data->responses);
    return free_numbers * log((smaller->misfit + least) / (larger->misfit + least)) >
           2 * unknowns * (double)(larger->count - smaller->count) * log(numbers);
}

/* Differences cannot see the noise on a sharp peak, where it often grows with the response. What a
 * fit leaves of the highest rows shows it. `plain` are the weights from differences alone. */
static void reweigh(response_data *data, const double *plain, const pole_fit *f)
{
    const slong n = data->rows;
    AUTO_FREE double *sizes = NEW(double, n);
    for (slong first = 0; first < data->responses * n; first += n) {
        double squares = 0, count = 0;
        for (slong i = 0; i < n; i++)
            sizes[i] = cabs(data->values[first + i]);
        qsort(sizes, (size_t)n, sizeof *sizes, by_size);
        for (slong k = first; k < first + n; k++)
            if (cabs(data->values[k]) >= sizes[n - 1 - n / 8] && plain[k] > 0) {
                squares += pow(cabs(f->values[k] / data->values[k] - 1), 2);
                count++;
            }
        for (slong k = first; k < first + n && isfinite(squares / count); k++)
            data->weights[k] =
                1 / hypot(1 / plain[k], sqrt(squares / count) * cabs(data->values[k]));
    }
}

static bool overlaps_another(const pole_fit *f, slong k)
{
    bool found = false;
    for (slong j = 0; j < f->count; j++)
        found |= j != k && cabs(f->poles[j] - f->poles[k]) < -3 * creal(f->poles[j] + f->poles[k]);
    return found;
}

/* A pair that was needed early on may since have come to share one mode with another. */
static void drop_needless_pairs(msd_modal_test *test, double complex *starts)
{
    for (slong k = test->fit.count - 1; k >= 0; k--) {
        if (!overlaps_another(&test->fit, k))
            continue;
        memcpy(starts, test->fit.poles, (size_t)test->fit.count * sizeof *starts);
        starts[k] = starts[test->fit.count - 1];
        pole_fit fewer = vector_fit(&test->data, starts, test->fit.count - 1);
        const bool needed = explains_more(&test->data, &test->fit, &fewer);
        pole_fit_clear(needed ? &fewer : &test->fit);
        test->fit = needed ? test->fit : fewer;
    }
}

static msd_status find_poles(msd_modal_test *test, slong wanted, const msd_model *like,
                             msd_error *error)
{
    enum { PATIENCE = 2, SPARE_PAIRS = 20 };
    response_data *data = &test->data;
    const slong most = FLINT_MIN(wanted + SPARE_PAIRS, (2 * data->rows - RESIDUAL_TERMS - 1) / 4);
    AUTO_FREE double complex *starts = NEW(double complex, most + 1);
    AUTO_FREE double *plain =
        memory_copy(data->weights, (size_t)(data->rows * data->responses), sizeof *plain);
    AUTO(pole_fit) trial = {0};
    memory_check_room_for_blas();
    test->fit = vector_fit(data, starts, 0);
    for (slong count = 1; count <= FLINT_MIN(most, test->fit.count + PATIENCE); count++) {
        const pole_fit *last = trial.values ? &trial : &test->fit;
        TRY(model_progress(like, "finding modes", NAN, error));
        memcpy(starts, last->poles, (size_t)last->count * sizeof *starts);
        starts[count - 1] = next_start(data, last);
        pole_fit_clear(&trial);
        trial = vector_fit(data, starts, count);
        reweigh(data, plain, &trial);
        pole_fit fewer = vector_fit(data, test->fit.poles, test->fit.count),
                 more = vector_fit(data, trial.poles, count);
        const bool needed = explains_more(data, &more, &fewer);
        pole_fit_clear(&test->fit);
        pole_fit_clear(&trial);
        test->fit = needed ? more : fewer;
        trial = needed ? trial : more;
        if (needed)
            pole_fit_clear(&fewer);
    }
    drop_needless_pairs(test, starts);
    return MSD_OK;
}

/* The residues are turned by the angle that makes them most nearly real. */
static double find_shape(double *shape, const pole_fit *f, slong k, slong nodes)
{
    double complex squares = 0;
    double sizes = 0, largest = 0;
    for (slong r = 0; r < nodes; r++) {
        squares += f->residues[r * f->count + k] * f->residues[r * f->count + k];
        sizes += pow(cabs(f->residues[r * f->count + k]), 2);
    }
    for (slong r = 0; r < nodes; r++) {
        shape[r] = creal(f->residues[r * f->count + k] * cexp(-I * carg(squares) / 2));
        largest = fabs(shape[r]) > fabs(largest) ? shape[r] : largest;
    }
    for (slong r = 0; r < nodes; r++)
        shape[r] /= largest;
    return pow(cabs(squares) / sizes, 2);
}

static int by_frequency(const void *left, const void *right)
{
    return by_size(&((const msd_tested_mode *)left)->omega,
                   &((const msd_tested_mode *)right)->omega);
}

static msd_status take_modes(msd_modal_test *test, slong wanted, const char *file, msd_error *error)
{
    const response_data *data = &test->data;
    const pole_fit *f = &test->fit;
    double squares = 0, misfit = 0;
    test->modes = NEW(msd_tested_mode, f->count);
    test->shapes = NEW(double, f->count * data->responses);
    for (slong k = 0; k < f->count; k++) {
        double *shape = test->shapes + k * data->responses;
        if (is_mode(data, f, k))
            test->modes[test->held_count++] = (msd_tested_mode){
                cabs(f->poles[k]) * test->top, -creal(f->poles[k]) / cabs(f->poles[k]),
                find_shape(shape, f, k, data->responses), shape};
    }
    qsort(test->modes, (size_t)test->held_count, sizeof *test->modes, by_frequency);
    if (test->held_count < wanted)
        return FAIL(error, MSD_INVALID,
                    "the data in '%s' hold only %ld mode%s from %.4g to %.4g Hz, and not %ld", file,
                    test->held_count, test->held_count == 1 ? "" : "s",
                    *data->omega * test->top / (2 * PI), test->top / (2 * PI), wanted);
    for (slong k = 0; k < data->responses * data->rows; k++) {
        squares += pow(cabs(data->values[k]), 2);
        misfit += pow(cabs(data->values[k] - f->values[k]), 2);
    }
    test->residual = sqrt(misfit / squares);
    test->mode_count = wanted;
    return MSD_OK;
}

msd_status msd_modal_test_new(msd_modal_test **test, const msd_log *log, size_t count,
                              const char *const *outputs, size_t output_count, double from,
                              double to, const msd_model *like, msd_error *error)
{
    const response_request request = {{.what = "this column"}, {.what = "this column"}, from, to};
    *test = NULL;
    if (count == 0 || !(from >= 0 && from < to))
        return FAIL(error, MSD_INVALID,
                    "a modal test needs one mode or more, in a band whose lower end is first");
    if (count > LIMIT_TESTED_MODES)
        return FAIL(error, MSD_LIMIT,
                    "a modal test is past the limit of %d modes; take a band at a time",
                    LIMIT_TESTED_MODES);
    msd_modal_test *made = NEW(msd_modal_test, 1);
    msd_status status = load(made, log, outputs, output_count, &request, like, error);
    if (!status)
        status = find_poles(made, (slong)count, like, error);
    if (!status)
        status = take_modes(made, (slong)count, log->file, error);
    if (status)
        msd_modal_test_free(made);
    *test = status ? NULL : made;
    return status;
}

void msd_modal_test_free(msd_modal_test *test)
{
    if (!test)
        return;
    memory_free_each((void **)test->nodes, (size_t)test->data.responses);
    pole_fit_clear(&test->fit);
    FREE_ALL(test->nodes, test->data.omega, test->data.weights, test->data.values, test->modes,
             test->shapes, test);
}

const msd_tested_mode *msd_modal_test_mode(const msd_modal_test *test, size_t index)
{
    return index < (size_t)test->mode_count ? &test->modes[index] : NULL;
}

const char *msd_modal_test_node(const msd_modal_test *test, size_t index)
{
    return index < (size_t)test->data.responses ? test->nodes[index] : NULL;
}
