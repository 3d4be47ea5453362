#include "base/table.h"

#include "base/memory.h"

table_column *table_add_column(msd_table *table, const char *name, column_role role)
{
    text unique = {0};
    text_add(&unique, name);
    for (slong i = 0; i < table->column_count; i++)
        if (!strcmp(table->columns[i].name, unique.data)) {
            text_add(&unique, "_");
            i = -1;
        }
    table_column *column = APPEND(table->columns, table->column_count);
    column->name = text_release(&unique);
    column->role = role;
    return column;
}

bool column_in_gravities(const msd_table *table, slong column)
{
    return table->in_gravities && !strcmp(table->columns[column].unit, "m/s^2");
}

void msd_table_free(msd_table *table)
{
    if (!table)
        return;
    if (table->release)
        table->release(table->state);
    for (slong i = 0; i < table->column_count; i++)
        memory_free(table->columns[i].name);
    FREE_ALL(table->columns, table->observers);
    progress_free(table->progress);
    memory_free(table);
}

size_t msd_table_column_count(const msd_table *table)
{
    return (size_t)table->column_count;
}

const char *msd_table_column_name(const msd_table *table, size_t column)
{
    return column < msd_table_column_count(table) ? table->columns[column].name : NULL;
}

size_t msd_table_row_count(const msd_table *table)
{
    return table->row_count;
}

msd_status msd_table_next(const double **row, msd_table *table, msd_error *error)
{
    *row = NULL;
    if (table->next_row == table->row_count)
        return MSD_OK;
    size_t index = table->next_row++;
    msd_status status = progress_report(table->progress, "making rows",
                                        (double)index / (double)table->row_count, error);
    if (!status)
        status = table->produce(row, table->state, index, error);
    if (status) {
        *row = NULL;
        table->next_row = table->row_count;
    }
    for (slong i = 0; i < table->observer_count && !status; i++)
        table->observers[i].handler(*row, index, table->observers[i].data);
    return status;
}

msd_status msd_table_read(double *values, size_t *count, msd_table *table, size_t most_rows,
                          msd_error *error)
{
    const size_t width = msd_table_column_count(table);
    for (*count = 0; *count < most_rows; ++*count) {
        const double *row;
        TRY(msd_table_next(&row, table, error));
        if (!row)
            break;
        memcpy(values + *count * width, row, width * sizeof *row);
    }
    return MSD_OK;
}

const msd_counts *msd_table_counts(const msd_table *table)
{
    return table->counts;
}

void msd_table_on_row(msd_table *table, msd_row_handler *handler, void *data)
{
    *APPEND(table->observers, table->observer_count) = (row_observer){handler, data};
}

void column_set_unit(table_column *c, const char *unit_text)
{
    *stpncpy(c->unit, unit_text, sizeof c->unit - 1) = '\0';
}
