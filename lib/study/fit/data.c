/* Matches a log's columns to the time, the outputs and the inputs. */
#include "study/fit/fit.h"

#include <math.h>

typedef struct {
    msd_fit *fit;
    const msd_system *system;
    const char **owner;  /* of each column */
    slong next_position; /* in a log with no header */
    slong time_column;
} matcher;

const char *fit_chosen_column(const msd_fit *fit, const char *name)
{
    const char *column = NULL;
    for (slong i = 0; i < fit->choice_count; i++)
        if (!strcmp(fit->choices[i].name, name))
            column = fit->choices[i].column;
    return column;
}

/* Columns that were chosen or are named exactly go first, so that 'X' is not also taken for 'x'. */
static msd_status claim_sure_columns(matcher *m, msd_error *error)
{
    const msd_log *log = m->fit->log;
    size_t outputs = msd_system_output_count(m->system);
    for (size_t i = 0; i < outputs + msd_system_input_count(m->system); i++) {
        const char *name = i < outputs ? msd_system_output_name(m->system, i)
                                       : msd_system_input_name(m->system, i - outputs);
        const char *chosen = fit_chosen_column(m->fit, name);
        slong column;
        TRY(chosen ? log_chosen_column(&column, log, chosen, error)
                   : log_match_column(&column, log, name, m->fit->model, error));
        if (column == NO_COLUMN)
            continue;
        const char *cell = chosen ? name : sheet_cell(&log->sheet, log->header, column);
        size_t length = header_name(&cell);
        if (chosen && m->owner[column] && fit_chosen_column(m->fit, m->owner[column]))
            return FAIL(error, MSD_INVALID, "column %ld is chosen for both '%s' and '%s'",
                        column + 1, m->owner[column], name);
        if (chosen || (!m->owner[column] && !strncmp(cell, name, length)))
            m->owner[column] = name;
    }
    return MSD_OK;
}

static msd_status find_column(slong *column, matcher *m, const char *name, msd_error *error)
{
    const msd_log *log = m->fit->log;
    for (*column = 0; *column < log->column_count; ++*column)
        if (m->owner[*column] == name)
            return MSD_OK;
    TRY(log_match_column(column, log, name, m->fit->model, error));
    for (; (log->header < 0 || log->unnamed) && *column == NO_COLUMN &&
           m->next_position < log->column_count;
         m->next_position++)
        if (!m->owner[m->next_position])
            *column = m->next_position;
    if (*column == NO_COLUMN && log->first_is_usual && !m->owner[0])
        *column = 0;
    if (*column != NO_COLUMN && m->owner[*column])
        *column = NO_COLUMN;
    if (*column != NO_COLUMN)
        m->owner[*column] = name;
    return MSD_OK;
}

channel *fit_add_channel(msd_fit *fit, size_t output)
{
    channel *ch = APPEND(fit->channels, fit->channel_count);
    ch->output = output;
    ch->fitted = NEW(double, fit->log->row_count);
    return ch;
}

/* The fit ends where the shortest column in use does. */
static msd_status load_column(double **values, matcher *m, slong column, const char *name,
                              msd_error *error)
{
    msd_fit *fit = m->fit;
    slong count;
    TRY(log_values(values, fit->log, column, name, fit->model, error));
    TRY(log_shared_length(&count, fit->log, m->time_column, column, fit->model, error));
    fit->row_count = FLINT_MIN(fit->row_count, count);
    return MSD_OK;
}

static void keep_window(msd_fit *fit)
{
    /* It counts from the first row. */
    const double origin = *fit->times;
    slong first = 0, end = fit->row_count;
    while (first < end && just_after(fit->times[first]) < origin + fit->from)
        first++;
    while (end > first && fit->times[end - 1] > just_after(origin + fit->until))
        end--;
    fit->row_count = end - first;
    const size_t bytes = (size_t)fit->row_count * sizeof(double);
    const double start = end == first ? 0 : fit->times[first];
    for (slong i = 0; i < fit->row_count; i++)
        fit->times[i] = fit->times[first + i] - start;
    FOR_EACH (channel, ch, fit->channels, fit->channel_count)
        memmove(ch->measured, ch->measured + first, bytes);
    /* An input that has values but no times yet is from this log. Any other log keeps in step. */
    FOR_EACH (input_source, f, fit->input_sources, fit->input_source_count) {
        for (slong i = 0; i < f->count; i++)
            f->times[i] -= start;
        if (f->values && !f->times) {
            memmove(f->values, f->values + first, bytes);
            f->times = memory_copy(fit->times, (size_t)fit->row_count, sizeof *f->times);
            f->count = fit->row_count;
            log_drop_unstarted(f->times, f->values, &f->count);
        }
    }
    /* Rows before an output's column starts are not fitted, but the model runs through them. */
    slong unstarted = 0;
    FOR_EACH (const channel, ch, fit->channels, fit->channel_count)
        while (unstarted < fit->row_count && isnan(ch->measured[unstarted]))
            unstarted++;
    fit->row_count -= unstarted;
    memmove(fit->times, fit->times + unstarted, (size_t)fit->row_count * sizeof(double));
    FOR_EACH (channel, ch, fit->channels, fit->channel_count)
        memmove(ch->measured, ch->measured + unstarted, (size_t)fit->row_count * sizeof(double));
}

msd_status fit_finish_channels(msd_fit *fit, msd_error *error)
{
    if (!fit->of_frequency)
        keep_window(fit);
    if (fit->row_count * fit->channel_count <= fit->parameters.count ||
        fit->times[fit->row_count - 1] == 0)
        return FAIL(error, MSD_INVALID, "%ld rows are too few to fit %ld parameters",
                    fit->row_count, fit->parameters.count);
    if (fit->row_count * fit->channel_count * (fit->parameters.count + 4) > LIMIT_FIT_CELLS)
        return FAIL(error, MSD_LIMIT, "samples times parameters are past the limit of %d",
                    LIMIT_FIT_CELLS);
    TRY(memory_reserve(
        2 * sizeof(double) *
            (double)(fit->row_count * fit->channel_count * (fit->parameters.count + 4)),
        "the fit", error));
    FOR_EACH (channel, ch, fit->channels, fit->channel_count) {
        const definition *d = fit->model->definition;
        double mean = 0, squares = 0;
        for (slong i = 0; i < fit->row_count; i++)
            mean += (ch->measured[i] - ch->measured[0]) / (double)fit->row_count;
        for (slong i = 0; i < fit->row_count; i++)
            squares += pow(ch->measured[i] - ch->measured[0] - mean, 2);
        ch->spread = sqrt(squares / (double)fit->row_count);
        ch->weight = 1 / ch->spread;
        if (!isnormal(ch->spread) && (!fit->of_frequency || ch == fit->channels))
            return FAIL(error, MSD_INVALID,
                        "'%s' never changes in '%s', so there is nothing to fit",
                        listed_name(d, &d->outputs, ch->output), fit->log->file);
    }
    return MSD_OK;
}

static msd_status load_outputs(matcher *m, msd_error *error)
{
    msd_fit *fit = m->fit;
    const char *advice = "; " HINT_COLUMN("choose one");
    for (size_t i = 0; i < msd_system_output_count(m->system); i++) {
        const char *name = msd_system_output_name(m->system, i);
        slong column;
        if (fit->any_output_chosen && !fit->output_chosen[i])
            continue;
        TRY(find_column(&column, m, name, error));
        if (column != NO_COLUMN)
            TRY(load_column(&fit_add_channel(fit, i)->measured, m, column, name, error));
        else if (fit->output_chosen[i])
            return log_fail_missing(fit->log, name, advice, error);
        else if (fit->channel_count || i + 1 < msd_system_output_count(m->system))
            model_warn(fit->model, NOWHERE,
                       "the log has no column for the output '%s', so it is not fitted", name);
    }
    if (fit->channel_count == 0)
        return log_fail_missing(fit->log, msd_system_output_name(m->system, 0), advice, error);
    return MSD_OK;
}

static msd_status load_input(matcher *m, const input_drive *drive, size_t input, msd_error *error)
{
    msd_fit *fit = m->fit;
    const char *name = msd_system_input_name(m->system, input);
    input_source *f = APPEND(fit->input_sources, fit->input_source_count);
    slong column;
    TRY(input_source_init(f, drive, fit->drive->hold, m->system, (slong)input, error));
    TRY(find_column(&column, m, name, error));
    if (drive->entry)
        return MSD_OK;
    if (column == NO_COLUMN) {
        model_warn(fit->model, NOWHERE,
                   "the log has no column for the input '%s', so it is taken as zero; if it was "
                   "not, " HINT_SUPPLY("choose its column or drive it"),
                   name);
        return MSD_OK;
    }
    return load_column(&f->values, m, column, name, error);
}

/* A delayed input follows the same column as the input does. */
static msd_status load_hidden(msd_fit *fit, const input_drive *drive, const msd_system *system,
                              msd_error *error)
{
    const slong driver = fit->input_source_count;
    const hidden_driver *h = system_hidden_driver(system, driver);
    input_source *f = APPEND(fit->input_sources, fit->input_source_count);
    TRY(input_source_init(f, drive, fit->drive->hold, system, driver, error));
    if (h->load || !fit->input_sources[h->input].count)
        return MSD_OK;
    FREE_ALL(f->times, f->values);
    f->count = fit->input_sources[h->input].count;
    f->times = memory_copy(fit->input_sources[h->input].times, (size_t)f->count, sizeof *f->times);
    f->values =
        memory_copy(fit->input_sources[h->input].values, (size_t)f->count, sizeof *f->values);
    return MSD_OK;
}

static msd_status load(matcher *m, const input_drive *inputs, msd_error *error)
{
    msd_fit *fit = m->fit;
    AUTO(text) beside = {0};
    FOR_EACH (const column_choice, choice, fit->choices,
              fit_chosen_column(fit, "t") ? 0 : fit->choice_count) {
        AUTO(text) own = {0};
        TRY(log_time_beside(&own, fit->log, choice->column, error));
        if (beside.length && own.length && strcmp(own.data, beside.data) != 0)
            return FAIL(error, MSD_INVALID,
                        "the chosen columns go with the times in columns %s and %s; " HINT_COLUMN(
                            "choose one") ", as t=%s",
                        beside.data, own.data, beside.data);
        text_add(&beside, beside.length ? "" : text_string(&own));
    }
    TRY(log_times(&fit->times, &m->time_column, fit->log,
                  beside.length ? beside.data : fit_chosen_column(fit, "t"), fit->model, error));
    fit->row_count = fit->log->row_count;
    if (m->time_column != NO_COLUMN)
        m->owner[m->time_column] = "t";
    TRY(claim_sure_columns(m, error));
    TRY(load_outputs(m, error));
    for (size_t i = 0; i < msd_system_input_count(m->system); i++)
        TRY(load_input(m, &inputs[i], i, error));
    TRY(fit_finish_channels(fit, error));
    while (fit->input_source_count < system_driver_count(m->system))
        TRY(load_hidden(fit, &inputs[fit->input_source_count], m->system, error));
    for (slong c = fit->log->first_column; c < fit->log->column_count && fit->log->header < 0; c++)
        if (!m->owner[c])
            model_warn(fit->model, NOWHERE,
                       "column %ld of the log matches nothing in the model and is not used", c + 1);
    return MSD_OK;
}

msd_status fit_load(msd_fit *fit, const msd_system *system, msd_error *error)
{
    input_drive *inputs;
    TRY(drive_match(&inputs, fit->drive, system, error));
    matcher m = {fit, system, NEW(const char *, fit->log->column_count), fit->log->first_column,
                 NO_COLUMN};
    msd_status status = load(&m, inputs, error);
    FREE_ALL(m.owner, inputs);
    return status;
}

void fit_unload(msd_fit *fit)
{
    for (; fit->channel_count > 0; fit->channel_count--) {
        FREE_ALL(fit->channels[fit->channel_count - 1].measured,
                 fit->channels[fit->channel_count - 1].fitted);
    }
    input_sources_free(fit->input_sources, fit->input_source_count);
    FOR_EACH (fitted_response, r, fit->responses, fit->response_count) {
        axis_formula_clear(&r->formula);
        memory_free(r->row_weights);
    }
    memset(fit->doubt, 0, sizeof fit->doubt);
    fit->drawn = ROWS_UNUSED;
    compiled_free(fit->compiled);
    fit->input_source_count = 0;
    fit->compiled = NULL;
    FREE_ALL(fit->channels, fit->times, fit->responses);
    fit->responses = NULL;
    fit->response_count = 0;
    memory_free(fit->estimates);
    fit->channels = NULL;
    fit->input_sources = NULL;
    fit->times = NULL;
    fit->estimates = NULL;
    fit->converged = false;
}
