/* What the fuzz targets share. Each is also linked with replay.c, to run the inputs kept here. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <msd/msd.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The caller frees it. */
static inline char *as_string(const uint8_t *data, size_t size)
{
    char *string = calloc(size + 1, 1);
    if (!string)
        abort();
    return size ? memcpy(string, data, size) : string;
}

/* A failure must say why. */
static inline bool succeeds(msd_status status, const msd_error *error)
{
    if (status != MSD_OK && (error->status != status || !*error->message))
        abort();
    return status == MSD_OK;
}

static inline void read_warning(const msd_error *warning, void *data)
{
    (void)data;
    if (!*warning->message)
        abort();
}

static inline msd_system *one_mass(void)
{
    msd_model *model;
    msd_system *system;
    if (msd_model_parse(&model, "param w = 3; input f; x'' + x' + 20*x = f; output x, a = f'", NULL,
                        NULL))
        abort();
    msd_model_on_warning(model, read_warning, NULL);
    if (msd_system_new(&system, model, NULL))
        abort();
    msd_model_free(model);
    return system;
}

static inline void simulate(const msd_system *system, const msd_drive *drive, double until)
{
    msd_error error;
    msd_simulation *simulation = NULL;
    msd_table *table = NULL;
    const double *row = NULL;
    if (succeeds(msd_simulation_new(&simulation, system, drive, &error), &error) &&
        succeeds(msd_simulation_set_step(simulation, 0.5, &error), &error) &&
        succeeds(msd_simulation_set_end(simulation, until, &error), &error) &&
        succeeds(msd_simulation_run(&table, simulation, &error), &error))
        while (succeeds(msd_table_next(&row, table, &error), &error) && row)
            continue;
    msd_table_free(table);
    msd_simulation_free(simulation);
}

#endif
