/* What the page shows of a design. The process ends with the answer, so little is freed. */
#include "view/view.h"

#include <math.h>
#include <string.h>

enum {
    ROWS = 801,
    FREQUENCIES = 240,
    MOST_IN_SYMBOLS = 4,
    MOST_IN_FORMULAS = 12,
    MOST_WITH_POLES = 200
};

/* A part that fails is left out, with the reason. */
static bool worked(design *d, const char *part, msd_status status)
{
    if (status)
        json_object_set_new(json_object_get(d->answer, "missing"), part,
                            json_string(failure.message));
    return !status;
}

static void put_fragment(design *d, const char *key, const msd_report *report)
{
    json_object_set_new(d->answer, key, json_string(own_string(msd_report_fragment(report))));
}

static void put_members(design *d, const char *key, const msd_report *report)
{
    json_object_set_new(d->answer, key, json_loads(own_string(msd_report_string(report)), 0, NULL));
}

static size_t chosen(const design *d, const msd_system *system, bool is_input)
{
    const char *name = json_string_value(json_object_get(d->answer, is_input ? "input" : "output"));
    size_t index = 0;
    if (name)
        (is_input ? msd_system_find_input : msd_system_find_output)(&index, system, name, NULL);
    return index;
}

static msd_status add_motion(design *d, const msd_system *system)
{
    msd_simulation *simulation;
    msd_table *table;
    const double until = asked_number(d, "until"), *row;
    msd_status status = msd_simulation_new(&simulation, system, d->drive, &failure);
    status = status ? status
                    : msd_simulation_show_output(simulation, chosen(d, system, false), &failure);
    if (!status && until > 0 && !(status = msd_simulation_set_end(simulation, until, &failure)))
        status = msd_simulation_set_step(simulation, until / (ROWS - 1), &failure);
    status = status ? status : msd_simulation_run(&table, simulation, &failure);
    json_t *rows = json_array();
    while (!status && !(status = msd_table_next(&row, table, &failure)) && row)
        json_array_append_new(rows, json_pack("[fo]", row[0], finite_number(row[1])));
    json_object_set_new(d->answer, "motion", rows);
    if (!status)
        json_object_set_new(
            d->answer, "unit",
            json_string(own_string(msd_model_unit(d->model, msd_table_column_name(table, 1)))));
    return status;
}

static msd_status add_poles(design *d, const msd_system *system)
{
    msd_poles *poles;
    msd_report *report = msd_report_new(MSD_JSON);
    msd_status status = msd_poles_new(&poles, system, &failure);
    if (!status && !(status = msd_report_poles(report, poles, &failure)))
        put_members(d, "poles", report);
    return status;
}

static json_t *bode_row(const msd_frequency *f, double omega)
{
    double gain, phase;
    msd_frequency_at(f, omega, NULL, NULL, &gain, &phase);
    return json_pack("[foo]", omega, finite_number(20 * log10(gain)), finite_number(phase));
}

static json_t *list_margins(const msd_frequency *f, msd_margin_kind kind)
{
    json_t *list = json_array();
    for (size_t i = 0; i < msd_frequency_margin_count(f, kind); i++) {
        const msd_margin *m = msd_frequency_margin(f, kind, i);
        json_array_append_new(
            list,
            json_pack("[oo]", finite_number(m->omega),
                      finite_number(kind == MSD_GAIN_MARGIN ? 20 * log10(m->margin) : m->margin)));
    }
    return list;
}

static msd_status add_bode(design *d, const msd_system *system, bool small)
{
    msd_frequency *f;
    const size_t input = chosen(d, system, true), output = chosen(d, system, false);
    const bool has_margins =
        small && worked(d, "margins",
                        msd_frequency_new(&f, system, input, output, MSD_WITH_MARGINS, &failure));
    if (has_margins)
        json_object_set_new(d->answer, "margins",
                            json_pack("{s:o, s:o}", "gain", list_margins(f, MSD_GAIN_MARGIN),
                                      "phase", list_margins(f, MSD_PHASE_MARGIN)));
    else if (msd_frequency_new(&f, system, input, output, 0, &failure))
        return failure.status;
    double low = asked_number(d, "low"), high = asked_number(d, "high"), even[FREQUENCIES];
    if (!(low > 0 && high > low && high <= msd_frequency_highest(f)))
        low = high = NAN;
    msd_frequency_choose_range(&low, &high, f);
    msd_frequency_space_evenly(even, FREQUENCIES, low, high);
    /* The response's own grid has every resonance. */
    const double *own = msd_frequency_grid(f), *end = own + msd_frequency_grid_count(f);
    json_t *rows = json_array();
    for (size_t k = 0; k < FREQUENCIES; k++) {
        for (; own < end && *own < even[k]; own++)
            if (k > 0 && *own > even[k - 1])
                json_array_append_new(rows, bode_row(f, *own));
        json_array_append_new(rows, bode_row(f, even[k]));
    }
    json_object_set_new(d->answer, "bode", rows);
    if (asked_number(d, "omega") > 0)
        json_object_set_new(d->answer, "dot", bode_row(f, asked_number(d, "omega")));
    return MSD_OK;
}

static msd_status add_transfer(design *d, const char *key, const msd_system *system)
{
    msd_transfer *transfer;
    msd_report *report = msd_report_new(MSD_HTML);
    msd_status status = msd_transfer_new(&transfer, system, chosen(d, system, true),
                                         chosen(d, system, false), &failure);
    if (!status && !(status = msd_report_transfer(report, transfer, &failure)))
        put_fragment(d, key, report);
    return status;
}

static msd_status add_response(design *d, const msd_system *system)
{
    msd_response *response;
    const msd_metrics *m;
    msd_report *report = msd_report_new(MSD_HTML);
    if (msd_response_new(&response, system, d->drive, chosen(d, system, false), 0, &failure) ||
        msd_report_response(report, response, 2, &failure) ||
        msd_response_metrics(&m, response, 2, &failure))
        return failure.status;
    put_fragment(d, "response", report);
    json_object_set_new(d->answer, "metrics",
                        json_pack("{s:o, s:o}", "overshoot", finite_number(m->overshoot),
                                  "settling_time", finite_number(m->settling_time)));
    return MSD_OK;
}

msd_status answer_numbers(design *d)
{
    msd_system *system;
    json_object_set_new(d->answer, "missing", json_object());
    if (msd_system_new(&system, d->model, &failure))
        return failure.status;
    worked(d, "motion", add_motion(d, system));
    const bool small = msd_model_unknown_count(d->model) <= MOST_IN_FORMULAS;
    if (!msd_system_is_linear(system) && !msd_system_has_delay(system)) {
        json_object_set_new(d->answer, "linearised", json_true());
        msd_model_linearize(d->model, NULL);
        if (!worked(d, "linearisation", msd_system_new(&system, d->model, &failure)))
            return MSD_OK;
    }
    if (msd_model_unknown_count(d->model) <= MOST_WITH_POLES)
        worked(d, "poles", add_poles(d, system));
    if (msd_system_input_count(system)) {
        worked(d, "bode", add_bode(d, system, small));
        if (small)
            worked(d, "transfer", add_transfer(d, "transfer", system));
    }
    if (small)
        worked(d, "response", add_response(d, system));
    return MSD_OK;
}

/* Also the transfer function in symbols, which the sliders do not change. */
msd_status answer_picture(design *d)
{
    msd_system *system;
    msd_drawing *drawing;
    msd_layout layout = MSD_LAYOUT_NATURAL;
    json_object_set_new(d->answer, "missing", json_object());
    if ((asked_text(d, "layout") && msd_layout_find(&layout, asked_text(d, "layout"), &failure)) ||
        msd_drawing_new_turned(&drawing, d->model, MSD_SCHEMATIC, layout, NULL, &failure))
        return failure.status;
    msd_drawing_set_bare(drawing, true);
    if (!json_is_true(json_object_get(d->question, "still"))) {
        worked(d, "motion",
               msd_drawing_animate(drawing, d->drive, asked_number(d, "until"), &failure));
        if (msd_model_unknown_count(d->as_typed) <= MOST_IN_SYMBOLS &&
            !msd_system_new_symbolic(&system, d->as_typed, NULL, NULL))
            (void)add_transfer(d, "symbols", system);
    }
    json_object_set_new(d->answer, "svg", json_string(own_string(msd_drawing_svg(drawing))));
    return MSD_OK;
}

static msd_status make_figure(msd_report *report, const char *script, const char *caption,
                              void *data)
{
    (void)data;
    size_t length = 0;
    return msd_report_figure(report, run_gnuplot(&length, script), caption, &failure);
}

msd_status answer_report(design *d)
{
    msd_report *report = msd_report_new(MSD_HTML);
    const char *outputs[] = {json_string_value(json_object_get(d->answer, "output")), NULL};
    const msd_page page = {asked_text(d, "title") ? asked_text(d, "title") : "Model",
                           make_figure,
                           .drive = d->drive,
                           .until = fmax(asked_number(d, "until"), 0),
                           .outputs = outputs,
                           .command = asked_text(d, "command")};
    const msd_status status = msd_report_page(NULL, report, d->model, &page, &failure);
    json_object_set_new(d->answer, "html", json_string(own_string(msd_report_string(report))));
    return status;
}
