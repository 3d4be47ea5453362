/* MAT files as logs: one matrix, whose times may run along its rows, as msd-sim saves it, or down
 * its columns; or a variable for each column. */
#include "log/matlab_variables.h"

#include <math.h>
#include <strings.h>

static bool is_matlab(file_bytes file)
{
    return !strncmp(file.bytes, "MATLAB ", 7) &&
           !strncmp(file.bytes + strcspn(file.bytes, "-"), "-file", 5);
}

typedef struct {
    const double *numbers;
    size_t signals, samples, signal_stride, sample_stride;
} matrix_view;

static matrix_view view_of(const mat_variable *v, int part, bool downwards)
{
    return downwards ? (matrix_view){v->parts[part], v->columns, v->rows, v->rows, 1}
                     : (matrix_view){v->parts[part], v->rows, v->columns, 1, v->rows};
}

/* It never falls, and stands still for no three rows. */
static bool leads_with_time(matrix_view v)
{
    const double *t = v.numbers;
    const size_t step = v.sample_stride;
    bool rises = v.signals > 1 && v.samples > 1 && t[(v.samples - 1) * step] > *t;
    for (size_t k = 1; k < v.samples && rises; k++)
        rises = t[k * step] >= t[(k - 1) * step] && (k < 2 || t[k * step] > t[(k - 2) * step]);
    return rises;
}

/* Where both sides could hold the times, or neither, there are more samples than signals. */
static msd_status choose_side(bool *downwards, const mat_variable *v, const msd_log *log,
                              msd_error *error)
{
    const bool along = leads_with_time(view_of(v, 0, false)),
               down = leads_with_time(view_of(v, 0, true));
    if (along == down && v->rows == v->columns && v->rows > 1)
        return FAIL(error, MSD_INVALID,
                    "the times in '%s' could run along its first row or down its first column; "
                    "save it as CSV",
                    log->file);
    /* Two numbers rise by chance as often as not. */
    const bool by_time = along != down && (log->step == 0 || (along ? v->columns : v->rows) > 8);
    *downwards = by_time ? down : v->rows > v->columns;
    return MSD_OK;
}

typedef struct {
    number_column *items;
    slong count;
} column_list;

static void column_list_clear(column_list *list)
{
    FOR_EACH (number_column, c, list->items, list->count)
        memory_free((char *)c->header);
    memory_free(list->items);
}

/* The columns of a matrix y are y1, y2 and so on. */
static void add_columns(column_list *list, const mat_variable *v, bool downwards, bool named)
{
    const size_t signals = view_of(v, 0, downwards).signals;
    for (size_t k = 0; k < signals; k++)
        for (int part = 0; part < 2 && v->parts[part]; part++) {
            const matrix_view view = view_of(v, part, downwards);
            text header = {0};
            if (named)
                text_printf(&header, signals > 1 ? "%s%zu" : "%s", v->name, k + 1);
            if (named && v->parts[1])
                text_add(&header, part ? " imag" : " real");
            *APPEND(list->items, list->count) = (number_column){
                header.data, view.numbers + k * view.signal_stride, view.sample_stride};
        }
}

static size_t longer_side(const mat_variable *v)
{
    return FLINT_MAX(v->rows, v->columns);
}

/* The columns are as long as the times, or else as the longest variable. */
static size_t common_length(const mat_variables *list)
{
    size_t longest = 0;
    FOR_EACH (const mat_variable, v, list->items, list->count) {
        if (header_is_time(v->name) && longer_side(v) > 1)
            return longer_side(v);
        longest = FLINT_MAX(longest, longer_side(v));
    }
    return longest;
}

static void take_sampling(msd_log *log, const mat_variables *list)
{
    FOR_EACH (const mat_variable, v, list->items, list->count) {
        const bool is_rate = !strcasecmp(v->name, "fs");
        const double step = is_rate ? 1 / *v->parts[0] : *v->parts[0];
        if (longer_side(v) == 1 && (is_rate || !strcmp(v->name, "dt")) && step > 0 &&
            isfinite(step) && !log->own_times && log->step == 0 &&
            log_likely_time(log) == NO_COLUMN && !log_heads_frequency(log, 0)) {
            log_set_step(log, step);
            log_remark(log, "its rows are taken as %g s apart, from its variable %s", step,
                       v->name);
        }
    }
}

static msd_status read_matlab(msd_log *log, file_bytes file, msd_error *error)
{
    AUTO(mat_variables) list = {0};
    AUTO(column_list) columns = {0};
    if (strncmp(file.bytes, "MATLAB 5", 8) != 0)
        return FAIL(error, MSD_INVALID, "'%s' is a MAT file of version 7.3; save it with -v7",
                    log->file);
    TRY(mat_variables_read(&list, log, file, error));
    size_t length = common_length(&list), arrays = 0;
    const mat_variable *lone = list.items;
    FOR_EACH (const mat_variable, v, list.items, list.count)
        if (longer_side(v) > 1 && arrays++ == 0)
            lone = v;
    if (!lone)
        return FAIL(error, MSD_INVALID,
                    "'%s' has no variable with numbers; save the columns as plain arrays",
                    log->file);
    bool downwards = false;
    if (arrays <= 1 && !lone->parts[1]) {
        if (!strstr(file.bytes, "written by msd-sim"))
            TRY(choose_side(&downwards, lone, log, error));
        add_columns(&columns, lone, downwards, false);
        length = view_of(lone, 0, downwards).samples;
    }
    FOR_EACH (const mat_variable, v, list.items, arrays > 1 || lone->parts[1] ? list.count : 0)
        if (v->rows == length || v->columns == length)
            add_columns(&columns, v, v->rows == length, true);
    TRY(log_fill(log, columns.items, (size_t)columns.count, length, error));
    take_sampling(log, &list);
    return MSD_OK;
}

const log_format FORMAT_MATLAB = {is_matlab, read_matlab};
