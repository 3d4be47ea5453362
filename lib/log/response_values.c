/* A logged frequency response as complex numbers in SI. */
#include "base/number.h"
#include "base/tolerances.h"
#include "log/responses.h"

#include <math.h>

typedef struct {
    const response_list *list;
    const response_request *request;
    const msd_model *model;
    slong end_row;
    msd_error *error;
} response_reader;

static msd_status read_part(double **values, response_reader *r, slong column,
                            const column_scale *scale)
{
    slong count;
    TRY(log_levels(values, r->list->log, column, scale, 20, r->error));
    TRY(log_shared_length(&count, r->list->log, r->list->frequency_column, column, r->model,
                          r->error));
    r->end_row = FLINT_MIN(r->end_row, count);
    return MSD_OK;
}

static msd_status read_gain(double **values, response_reader *r, slong column)
{
    column_scale scale;
    if (!r->request->output.has_dimension ||
        log_column_scale(&scale, r->list->log, column, &r->request->output, r->model, NULL))
        TRY(log_column_scale(&scale, r->list->log, column, &r->request->ratio, r->model, r->error));
    return read_part(values, r, column, &scale);
}

/* In radians. With no unit it is in degrees, unless it is small enough to be either. */
static msd_status read_phase(double **phase, response_reader *r, slong column)
{
    const msd_log *log = r->list->log;
    column_scale scale;
    TRY(log_axis_scale(&scale, log, column, "rad", r->model, r->error));
    const bool radians = COLUMN_SAYS(log, column, " rad"),
               told = scale.has_unit || radians || COLUMN_SAYS(log, column, " deg");
    if (!scale.has_unit && !radians)
        scale.factor = PI / 180;
    if (COLUMN_SAYS(log, column, " lag"))
        scale.factor = -scale.factor;
    TRY(read_part(phase, r, column, &scale));
    double widest = 0;
    for (slong i = 0; i < r->end_row; i++)
        widest = fmax(widest, fabs((*phase)[i] / scale.factor));
    if (!told && widest > 0 && widest < 2 * PI)
        return FAIL_IN_LINE(log, log_line(log, 0), r->error,
                            "the phase is small enough to be in radians or in degrees; head its "
                            "column phase_rad or phase_deg");
    return MSD_OK;
}

msd_status measured_response_init(measured_response *m, const response_list *list,
                                  const logged_response *r, const response_request *request,
                                  const msd_model *model, msd_error *error)
{
    const msd_log *log = list->log;
    const bool polar =
        r->columns[PART_REAL] == NO_COLUMN || r->columns[PART_IMAGINARY] == NO_COLUMN;
    response_reader reader = {list, request, model, r->end_row, error};
    AUTO_FREE double *omega = NULL, *first = NULL, *second = NULL;
    *m = (measured_response){.has_phase = !polar || r->columns[PART_PHASE] != NO_COLUMN};
    TRY(log_frequencies(&omega, log, list->frequency_column, model, error));
    TRY(read_gain(&first, &reader, r->columns[polar ? PART_MAGNITUDE : PART_REAL]));
    if (m->has_phase)
        TRY(polar ? read_phase(&second, &reader, r->columns[PART_PHASE])
                  : read_gain(&second, &reader, r->columns[PART_IMAGINARY]));
    const slong rows = FLINT_MAX(reader.end_row - r->first_row, 0);
    AUTO_FREE slong *order = frequency_order(omega + r->first_row, rows);
    m->omega = NEW(double, rows);
    m->values = NEW(double complex, rows);
    FOR_EACH (const slong, k, order, rows) {
        const slong i = r->first_row + *k;
        const double other = second ? second[i] : 0;
        if (omega[i] < 0)
            return FAIL_IN_LINE(log, log_line(log, i), error, "a frequency cannot be negative");
        if (polar && (first[i] < 0 || isinf(first[i])))
            return FAIL_IN_LINE(
                log, log_line(log, i), error,
                "this magnitude is negative or too large; if it is in dB, say so in its header");
        /* An analyser's line at zero frequency is no measurement. */
        if (omega[i] == 0 || isnan(first[i] + other) ||
            omega[i] * (1 + SUM_ROUNDING) < request->from ||
            omega[i] > request->to * (1 + SUM_ROUNDING))
            continue;
        m->omega[m->count] = omega[i];
        m->values[m->count++] = polar ? first[i] * cexp(I * other) : CMPLX(first[i], other);
    }
    return MSD_OK;
}

void measured_response_clear(measured_response *m)
{
    FREE_ALL(m->omega, m->values);
}

bool share_frequencies(const measured_response *a, const measured_response *b)
{
    bool same = a->count == b->count;
    for (slong i = 0; i < a->count && same; i++)
        same = a->omega[i] == b->omega[i];
    return same;
}
