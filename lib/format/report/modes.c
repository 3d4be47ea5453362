#include "analysis/modes/modes.h"
#include "base/number.h"
#include "format/report/report.h"

#include <math.h>

static void add_json(json_t *top, const msd_modes *m)
{
    json_t *nodes = json_array(), *list = json_array();
    for (slong i = 0; i < m->node_count; i++)
        json_array_append_new(nodes, json_string(msd_modes_node_name(m, (size_t)i)));
    FOR_EACH (const msd_mode, mode, m->items, m->count)
        json_array_append_new(
            list, json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "omega", json_number(mode->omega),
                            "hertz", json_number(mode->omega / (2 * PI)), "period",
                            json_number(mode->period), "zeta", json_number(mode->zeta),
                            "effective_mass", json_number(mode->effective_mass), "shape",
                            json_numbers(mode->shape, (size_t)m->node_count, 1)));
    json_object_set_new(top, "nodes", nodes);
    json_object_set_new(top, "modes", list);
    json_object_set_new(top, "coupled", json_boolean(m->coupled));
}

static void add_csv(text *out, const msd_modes *m)
{
    text_add(out, "omega,period,zeta,effective_mass");
    for (slong i = 0; i < m->node_count; i++)
        text_printf(out, ",shape(%s)", msd_modes_node_name(m, (size_t)i));
    text_add(out, "\n");
    FOR_EACH (const msd_mode, mode, m->items, m->count) {
        const double cells[] = {mode->omega, mode->period, mode->zeta, mode->effective_mass};
        for (int k = 0; k < COUNT_OF(cells); k++)
            csv_number(out, cells[k], ',');
        for (slong i = 0; i < m->node_count; i++)
            csv_number(out, mode->shape[i], i + 1 < m->node_count ? ',' : '\n');
    }
}

/* An entry that is only rounding, beside the largest, is shown as zero. */
static double tidy_entry(const msd_mode *mode, slong node, slong node_count)
{
    double largest = 0;
    for (slong i = 0; i < node_count; i++)
        largest = fmax(largest, fabs(mode->shape[i]));
    return fabs(mode->shape[node]) < 1e-14 * largest ? 0 : mode->shape[node];
}

static void add_shapes(text *out, const msd_modes *m)
{
    enum { ACROSS = 5, SHOWN = 10 };
    const slong shown = FLINT_MIN(m->count, SHOWN);
    text_printf(out, "\nShapes%s, scaled to unit modal mass:\n",
                shown < m->count ? " of the first 10 (JSON and CSV have all)" : "");
    for (slong first = 0; first < shown; first += ACROSS) {
        slong end = FLINT_MIN(first + ACROSS, shown);
        text_printf(out, "\n  %-12s", "node");
        for (slong k = first; k < end; k++)
            text_printf(out, "%*s %ld", k < 9 ? 11 : 10, "mode", k + 1);
        for (slong i = 0; i < m->node_count; i++) {
            text_add(out, "\n  ");
            layout_cell(out, msd_modes_node_name(m, (size_t)i), 12);
            for (slong k = first; k < end; k++)
                layout_number(out, tidy_entry(&m->items[k], i, m->node_count), 13);
        }
        text_add(out, "\n");
    }
}

static void add_text(text *out, const msd_modes *m)
{
    text_printf(out, "  mode%14s%13s%13s%15s%16s\n", "omega (rad/s)", "f (Hz)", "period (s)",
                "damping ratio", "effective mass");
    FOR_EACH (const msd_mode, mode, m->items, m->count) {
        text_printf(out, "  %4ld", (slong)(mode - m->items) + 1);
        layout_number(out, mode->omega, 14);
        layout_number(out, mode->omega / (2 * PI), 13);
        if (mode->omega > 0)
            layout_number(out, mode->period, 13);
        else
            text_printf(out, "%13s", "rigid body");
        layout_number(out, mode->zeta, 15);
        layout_number(out, mode->effective_mass > 1e-26 * m->total_mass ? mode->effective_mass : 0,
                      16);
        text_add(out, "\n");
    }
    if (m->coupled) {
        text_add(out, "\n");
        layout_prose(out, "",
                     "The damping couples the modes, so these damping ratios are estimates; "
                     "msd-poles gives the true ones.");
    }
    add_shapes(out, m);
}

msd_status msd_report_modes(msd_report *report, const msd_modes *modes, msd_error *error)
{
    TRY(report_begin(report, "modes", ALSO_CSV, !modes->system->rounded, error));
    if (report->format == MSD_JSON)
        add_json(report->root, modes);
    else if (report->format == MSD_CSV)
        add_csv(&report->body, modes);
    else
        add_text(report_paragraph(report), modes);
    return MSD_OK;
}
