#include "format/plot/gather.h"
#include "base/number.h"

static void gather(const double *row, size_t index, void *data)
{
    gathered *g = data;
    if (g->kind == CURVES) {
        for (slong k = g->first_value; k < g->column_count; k++)
            bucket_add(g->buckets + k * BUCKETS, index, g->row_count, row[g->axes[0]],
                       row[k] / g->sizes[k]);
        return;
    }
    if (g->kind == PHASE) {
        for (int k = 0; k < 2 && index % stride_for(g->row_count, MOST_PHASE_ROWS) == 0; k++)
            *APPEND(g->rows, g->kept) = row[g->axes[k]] / g->sizes[g->axes[k]];
        return;
    }
    size_t outer = g->columns[g->axes[0]].steps, inner = g->columns[g->axes[1]].steps;
    if (g->kind != HEAT_MAP
            ? index % stride_for(g->row_count, g->kind == LOCUS ? MOST_LOCUS_ROWS : MOST_PHASE_ROWS)
            : index / inner % stride_for(outer, MOST_CELLS) ||
                  index % inner % stride_for(inner, MOST_CELLS))
        return;
    g->rows = memory_extend(g->rows, (size_t)g->kept, (size_t)g->width * sizeof *row);
    for (slong k = 0; k < g->width; k++)
        g->rows[g->kept * g->width + k] = k < g->column_count ? row[k] / g->sizes[k] : row[k];
    g->kept++;
}

static void follow(msd_plot *plot, msd_table *table, gathered g)
{
    g.columns = memory_copy(table->columns, (size_t)g.column_count, sizeof *g.columns);
    g.sizes = NEW(double, g.column_count);
    for (slong k = 0; k < g.column_count; k++) {
        table_column *c = &g.columns[k];
        const bool in_hertz = plot->frequencies == IN_HERTZ && c->role == COLUMN_VALUE &&
                              !strcmp(c->unit, "rad/s") && table->columns->role != COLUMN_TIME;
        g.sizes[k] = in_hertz ? 2 * PI
                     : c->role != COLUMN_PARAMETER && column_in_gravities(table, k)
                         ? STANDARD_GRAVITY
                         : 1;
        if (g.sizes[k] != 1)
            column_set_unit(c, in_hertz ? "Hz" : "g");
        c->limits[0] /= g.sizes[k];
        c->limits[1] /= g.sizes[k];
        c->name = c->role == COLUMN_TIME ? label_with_unit("time", "s")
                                         : label_with_unit(c->name, c->unit);
    }
    if (g.kind == CURVES)
        g.buckets = NEW(bucket, g.column_count * BUCKETS);
    g.case_number = plot->case_count;
    gathered *kept = memory_copy(&g, 1, sizeof g);
    *APPEND(plot->tables, plot->table_count) = kept;
    msd_table_on_row(table, gather, kept);
}

msd_status msd_plot_phase(msd_plot *plot, msd_table *table, const char *across, const char *up,
                          msd_error *error)
{
    gathered g = {PHASE, .column_count = table->column_count, .row_count = table->row_count};
    for (int k = 0; k < 2; k++) {
        suggestion near = {.word = k ? up : across};
        for (; g.axes[k] < g.column_count && strcmp(table->columns[g.axes[k]].name, near.word) != 0;
             g.axes[k]++)
            suggestion_offer(&near, table->columns[g.axes[k]].name);
        if (g.axes[k] == g.column_count)
            return FAIL(error, MSD_INVALID, "there is no column '%s' to plot%s", near.word,
                        suggestion_phrase(&near));
    }
    follow(plot, table, g);
    return MSD_OK;
}

msd_status msd_plot_table(msd_plot *plot, msd_table *table, msd_error *error)
{
    gathered g = {.column_count = table->column_count,
                  .traced_poles = table->traced_poles,
                  .row_count = table->row_count,
                  .width = table->column_count + 2 * table->traced_poles};
    slong varying = 0;
    size_t points = 1;
    for (; g.first_value < g.column_count && table->columns[g.first_value].role <= COLUMN_PARAMETER;
         g.first_value++) {
        size_t steps = table->columns[g.first_value].steps;
        if (steps > 1 && varying++ < 2)
            g.axes[varying - 1] = g.first_value;
        points *= steps;
    }
    g.kind = g.traced_poles ? LOCUS : varying == 2 ? HEAT_MAP : CURVES;
    FOR_EACH (const table_column, c, table->columns, g.traced_poles ? 0 : g.first_value)
        g.kind = c->is_drawn ? HISTOGRAMS : g.kind;
    if (g.kind != HISTOGRAMS && varying > (g.kind == LOCUS ? 1 : 2))
        return FAIL(error, MSD_INVALID,
                    g.kind == LOCUS ? "a root locus follows one parameter"
                                    : "a plot can show one varied parameter or two");
    if (g.kind == HEAT_MAP && points != table->row_count)
        return FAIL(error, MSD_INVALID, "a heat map needs the whole grid, not a shard");
    follow(plot, table, g);
    return MSD_OK;
}

void gathered_free(gathered *g)
{
    for (slong k = 0; k < g->column_count; k++)
        memory_free(g->columns[k].name);
    FREE_ALL(g->sizes, g->columns, g->buckets, g->rows, g);
}
