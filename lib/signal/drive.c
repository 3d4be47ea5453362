#include "signal/drive.h"

#include "model/constant.h"

#include <math.h>

msd_drive *msd_drive_new(void)
{
    return NEW(msd_drive, 1);
}

static void signal_release(parsed_signal *signal)
{
    if (!signal || !owners_drop(&signal->owners))
        return;
    source_clear(&signal->src);
    file_store_clear(&signal->files);
    memory_free(signal);
}

void msd_drive_free(msd_drive *drive)
{
    if (!drive)
        return;
    for (slong i = 0; i < drive->count; i++) {
        memory_free(drive->entries[i].input);
        memory_free(drive->entries[i].column);
        signal_release(drive->entries[i].signal);
        msd_log_free(drive->entries[i].log);
    }
    memory_free(drive->entries);
    memory_free(drive);
}

static void add_entry(msd_drive *drive, const char *input, parsed_signal *signal,
                      const msd_log *log, const char *column, double limit)
{
    if (signal)
        owners_add(&signal->owners);
    *APPEND(drive->entries, drive->count) =
        (drive_entry){input ? string_copy(input) : NULL, signal, log ? log_share(log) : NULL,
                      column ? string_copy(column) : NULL, limit};
}

msd_drive *drive_copy(const msd_drive *drive)
{
    msd_drive *copy = msd_drive_new();
    for (slong i = 0; drive && i < drive->count; i++) {
        const drive_entry *e = &drive->entries[i];
        add_entry(copy, e->input, e->signal, e->log, e->column, e->limit);
    }
    copy->hold = drive && drive->hold;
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
    parsed_signal *parsed = NEW(parsed_signal, 1);
    file_store_init(&parsed->files, "", open_plainly, NULL);
    msd_status status = signal_parse(&parsed->root, &parsed->src, &parsed->files, signal, error);
    if (!status)
        status = check_signal(&parsed->src, parsed->root, error);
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

msd_status msd_drive_add_limit(msd_drive *drive, const char *input, double limit, msd_error *error)
{
    if (!(limit >= 0))
        return FAIL(error, MSD_INVALID, "an input's limit cannot be negative");
    add_entry(drive, input, NULL, NULL, NULL, limit);
    return MSD_OK;
}

void msd_drive_set_hold(msd_drive *drive, bool hold)
{
    drive->hold = hold;
}

static msd_status match_entry(input_drive *inputs, const drive_entry *e, const msd_system *system,
                              msd_error *error)
{
    size_t i = 0;
    bool drives = e->signal || e->log;
    /* `0` asks for the free response, which a model with no input has too. */
    if (!e->input && e->signal && !strcmp(e->signal->src.text, "0") &&
        !msd_system_input_count(system))
        return MSD_OK;
    TRY(e->input ? msd_system_find_input(&i, system, e->input, error)
                 : system_require_input(system, 0, error));
    if (drives && inputs[i].entry)
        return FAIL(error, MSD_INVALID, "the input '%s' is driven twice; add the signals instead",
                    msd_system_input_name(system, i));
    if (e->signal)
        TRY(signal_check_units(system->model, &e->signal->src, e->signal->root,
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
        (*inputs)[i].limit = INFINITY;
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
        else if (in->entry && in->entry->signal)
            in->signal = (signal_text){&in->entry->signal->src, in->entry->signal->root};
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
