#include "signal/drive.h"

#include "model/constant.h"
#include "model/cycles.h"

#include <math.h>
#include <stdlib.h>

msd_drive *msd_drive_new(void)
{
    return memory_copy(&(msd_drive){.road.until = NAN, .open = open_plainly}, 1, sizeof(msd_drive));
}

void msd_drive_set_opener(msd_drive *drive, msd_file_opener *opener, void *data)
{
    drive->open = opener;
    drive->open_data = data;
}

static void signal_release(parsed_signal *signal)
{
    if (!signal || !owners_drop(&signal->owners))
        return;
    for (int k = 0; k < SIGNAL_READINGS; k++)
        source_clear(&signal->sources[k]);
    file_store_clear(&signal->files);
    memory_free(signal);
}

void msd_drive_free(msd_drive *drive)
{
    if (!drive)
        return;
    for (slong i = 0; i < drive->count; i++) {
        FREE_ALL(drive->entries[i].input, drive->entries[i].column, drive->entries[i].road);
        signal_release(drive->entries[i].signal);
        msd_log_free(drive->entries[i].log);
    }
    FREE_ALL(drive->entries, drive);
}

static void add_entry(msd_drive *drive, const char *input, parsed_signal *signal,
                      const msd_log *log, const char *column, double limit)
{
    if (signal)
        owners_add(&signal->owners);
    *APPEND(drive->entries, drive->count) =
        (drive_entry){input ? string_copy(input) : NULL,   signal, log ? log_share(log) : NULL,
                      column ? string_copy(column) : NULL, limit,  NULL};
}

msd_drive *drive_copy(const msd_drive *drive)
{
    msd_drive *copy = msd_drive_new();
    for (slong i = 0; drive && i < drive->count; i++) {
        const drive_entry *e = &drive->entries[i];
        add_entry(copy, e->input, e->signal, e->log, e->column, e->limit);
        copy->entries[i].road = e->road ? string_copy(e->road) : NULL;
    }
    copy->hold = drive && drive->hold;
    copy->road = drive ? drive->road : copy->road;
    return copy;
}

static msd_status check_signal(const source *src, const expr *e, msd_error *error)
{
    if (e->kind == EXPR_S || e->kind == EXPR_PRIME || e->kind == EXPR_GROUND)
        return FAIL_AT(src, e->offset, error,
                       "a signal is a function of t, with no s and no prime");

    for (const expr *operand = e->first; operand; operand = operand->next)
        TRY(check_signal(src, operand, error));
    return MSD_OK;
}

msd_status msd_drive_add_signal(msd_drive *drive, const char *input, const char *signal,
                                msd_error *error)
{
    if (road_arguments(signal)) {
        add_entry(drive, input, NULL, NULL, NULL, 0);
        drive->entries[drive->count - 1].road = string_copy(signal);
        return MSD_OK;
    }
    parsed_signal *parsed = NEW(parsed_signal, 1);
    file_store_init(&parsed->files, "", drive->open, drive->open_data);
    msd_status status = MSD_OK;
    for (int k = 0; k < SIGNAL_READINGS && !status; k++) {
        source *src = &parsed->sources[k];
        status = signal_parse(&parsed->roots[k], src, &parsed->files, signal,
                              k & READ_WORDS_AS_NAMES, error);
        FOR_EACH (written_unit, u, src->units, k & READ_MASSES ? src->unit_count : 0)
            unit_read_as_weight(&u->unit, !u->unit.as_weight);
    }
    if (!status)
        status = check_signal(parsed->sources, *parsed->roots, error);
    if (!status)
        add_entry(drive, input, parsed, NULL, NULL, 0);
    signal_release(parsed);
    return status;
}

msd_drive *drive_new_step(const char *input)
{
    msd_drive *drive = msd_drive_new();
    msd_drive_add_signal(drive, input, "1", NULL);
    return drive;
}

void msd_drive_add_log(msd_drive *drive, const char *input, const msd_log *log, const char *column)
{
    add_entry(drive, input, NULL, log, column, 0);
}

msd_status msd_drive_add_samples(msd_drive *drive, const char *input, const double *times,
                                 const double *values, size_t count, msd_error *error)
{
    msd_log *log;
    TRY(msd_log_new(&log, (const char *[]){"time (s)", "values"}, (const double *[]){times, values},
                    2, count, error));
    msd_drive_add_log(drive, input, log, "2");
    msd_log_free(log);
    return MSD_OK;
}

msd_status msd_drive_add_limit(msd_drive *drive, const char *input, double limit, msd_error *error)
{
    if (!(limit >= 0))
        return FAIL(error, MSD_INVALID, "an input's limit cannot be negative");
    add_entry(drive, input, NULL, NULL, NULL, limit);
    return MSD_OK;
}

msd_status msd_drive_set_road(msd_drive *drive, double low, double high, unsigned long seed,
                              msd_error *error)
{
    if (!(low > 0 && low < high && isfinite(high)))
        return FAIL(error, MSD_INVALID,
                    "a road in time needs a band with two ends above zero, the lower first");
    drive->road = (road_settings){low, high, seed, NAN};
    return MSD_OK;
}

void msd_drive_set_hold(msd_drive *drive, bool hold)
{
    drive->hold = hold;
}

static msd_status choose_reading(signal_text *chosen, const parsed_signal *signal,
                                 const definition *d, int input, msd_error *error)
{
    const quantity_need need = quantity_need_of(d, input, "this input's signal");
    int k = signal_words_are_names(signal->sources, d) ? READ_WORDS_AS_NAMES : 0;
    quantity q;
    if (quantity_check(&q, d, &signal->sources[k], signal->roots[k], &need, NULL) &&
        !quantity_check(&q, d, &signal->sources[k | READ_MASSES], signal->roots[k | READ_MASSES],
                        &need, NULL))
        k |= READ_MASSES;
    *chosen = (signal_text){&signal->sources[k], signal->roots[k]};
    TRY(quantity_check(&q, d, chosen->src, chosen->root, &need, error));
    /* A speed of 25 Hz, or the unbalance force m e f^2. */
    return q.turns || abs(q.counts.cycles) > 1 ? cycles_refuse(d, chosen->src, chosen->root, error)
                                               : MSD_OK;
}

static msd_status match_entry(input_drive *inputs, const drive_entry *e, const msd_system *system,
                              msd_error *error)
{
    size_t i = 0;
    int order = 0;
    const bool drives = entry_drives(e);
    /* `0` asks for the free response, which a model with no input has too. */
    if (!e->input && e->signal && !strcmp(e->signal->sources->text, "0") &&
        !msd_system_input_count(system))
        return MSD_OK;
    TRY(e->input ? find_primed_input(&i, &order, system_definition(system), e->input, error)
                 : system_require_input(system, 0, error));
    if (order)
        return FAIL(error, MSD_INVALID, "here the input itself must be given, and not %s",
                    e->input);
    if (drives && inputs[i].entry)
        return FAIL(error, MSD_INVALID, "the input '%s' is driven twice; add the signals instead",
                    msd_system_input_name(system, i));
    if (e->signal)
        TRY(choose_reading(&inputs[i].signal, e->signal, system_definition(system),
                           system_definition(system)->inputs.names[i], error));
    if (drives)
        inputs[i].entry = e;
    else
        inputs[i].limit = e->limit;
    return MSD_OK;
}

msd_status drive_match(input_drive **inputs, const msd_drive *drive, const msd_system *system,
                       msd_error *error)
{
    *inputs = NEW(input_drive, system_driver_count(system));
    for (slong i = 0; i < system_driver_count(system); i++)
        (*inputs)[i] =
            (input_drive){.limit = INFINITY, .road = drive ? drive->road : (road_settings){0}};
    msd_status status = MSD_OK;
    for (slong k = 0; drive && k < drive->count && !status; k++)
        status = match_entry(*inputs, &drive->entries[k], system, error);
    for (slong i = 0; i < system_driver_count(system); i++) {
        input_drive *in = &(*inputs)[i];
        const hidden_driver *h = system_hidden_driver(system, i);
        if (h && h->load)
            in->signal = (signal_text){&system_definition(system)->src, h->load};
        else if (h)
            *in = (*inputs)[h->input];
    }
    if (status) {
        memory_free(*inputs);
        *inputs = NULL;
    }
    return status;
}

evaluator signal_evaluator(const signal_text *signal, const msd_system *system, msd_error *error)
{
    return (evaluator){signal->src,    system_ring(system),
                       system->model,  system->binding.values,
                       .error = error, .atoms = system->binding.atoms};
}
