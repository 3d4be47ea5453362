/* Specifications give a base's acceleration, where the model has its position as an input. */
#include "signal/drive.h"

static msd_status list_derivatives(additions *added, const definition *d, const msd_drive *drive,
                                   msd_error *error)
{
    FOR_EACH (const drive_entry, e, drive ? drive->entries : NULL, drive->count) {
        size_t input;
        int order = 0;
        if (e->input && entry_drives(e))
            TRY(find_primed_input(&input, &order, d, e->input, error));
        if (order == 0)
            continue;
        text name = {0};
        text_printf(&name, "%s%.*s", listed_name(d, &d->inputs, input), order, "''");
        *APPEND(added->integrated, added->integrated_count) = text_release(&name);
    }
    return MSD_OK;
}

msd_status model_take_derivatives(msd_model *model, const msd_drive *drive, msd_error *error)
{
    additions wanted = {0};
    const msd_status status = list_derivatives(&wanted, model->definition, drive, error);
    AUTO_FREE char **names = wanted.integrated;
    if (status || wanted.integrated_count == 0) {
        memory_free_each((void **)names, (size_t)wanted.integrated_count);
        return status;
    }
    additions added = model_additions(model);
    for (slong k = 0; k < wanted.integrated_count; k++)
        *APPEND(added.integrated, added.integrated_count) = names[k];
    return model_redefine(model, added, error);
}

msd_status system_for_drive(msd_system **suited, const msd_system *system, const msd_drive *drive,
                            msd_error *error)
{
    AUTO_RELEASE(msd_model) *model = model_copy(system->model, false);
    *suited = NULL;
    TRY(model_take_derivatives(model, drive, error));
    if (model->definition == system->model->definition) {
        *suited = system_share(system);
        return MSD_OK;
    }
    const system_request request = {
        {system->mode, .kept = system->kept, .with_atoms = system->binding.atoms != NULL},
        system->allowed,
        .without_init = system->without_init,
        .only_parts = system->has_only_parts};
    return system_build(suited, model, &request, error);
}
