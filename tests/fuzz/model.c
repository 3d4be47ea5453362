/* The model parser, and the building of a system from whatever it accepts. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *contents = as_string(data, size);
    msd_error error;
    msd_model *model;
    msd_system *system;
    if (succeeds(msd_model_parse(&model, contents, "fuzz", &error), &error)) {
        msd_model_on_warning(model, read_warning, NULL);
        succeeds(msd_system_new(&system, model, &error), &error);
        msd_system_free(system);
        succeeds(msd_system_new_symbolic(&system, model, NULL, &error), &error);
        msd_system_free(system);
    }
    msd_model_free(model);
    free(contents);
    return 0;
}
