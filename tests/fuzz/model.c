/* The model parser, and the building and stepping of a system from whatever it accepts. What
 * follows a ` is every file that the model names. */
#include "fuzz.h"

#include <time.h>

static FILE *open_rest(const char *path, void *rest)
{
    (void)path;
    return fmemopen(rest, strlen(rest), "r");
}

/* Some models ring too quickly to follow for long. */
static bool has_time_left(const char *job, double done, void *start)
{
    (void)job;
    (void)done;
    return clock() - *(clock_t *)start < CLOCKS_PER_SEC / 2;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *contents = as_string(data, size);
    msd_error error;
    msd_model *model;
    msd_system *system;
    msd_reader *reader = msd_reader_new();
    char *rest = strchr(contents, '`');
    if (rest)
        *rest++ = '\0';
    msd_reader_set_opener(reader, rest ? open_rest : NULL, rest);
    if (succeeds(msd_reader_parse(&model, reader, contents, "fuzz", &error), &error)) {
        msd_model_on_warning(model, read_warning, NULL);
        clock_t start = clock();
        msd_model_on_progress(model, has_time_left, &start);
        msd_modes *modes = NULL;
        if (succeeds(msd_system_new(&system, model, &error), &error) &&
            msd_model_unknown_count(model) < 40) {
            succeeds(msd_modes_new(&modes, system, &error), &error);
            simulate(system, NULL, 2);
        }
        msd_modes_free(modes);
        msd_system_free(system);
        succeeds(msd_system_new_symbolic(&system, model, NULL, &error), &error);
        msd_system_free(system);
    }
    msd_model_free(model);
    msd_reader_free(reader);
    free(contents);
    return 0;
}
