#include "study/fit/fit.h"
#include "format/report/report.h"

#include <math.h>

msd_status msd_report_fit(msd_report *report, const msd_fit *fit, msd_error *error)
{
    if (!fit->estimates)
        return FAIL(error, MSD_INVALID, "the fit has not been solved");
    TRY(report_begin(report, "a fit", ALSO_NOTHING, fit->exact, error));
    const msd_estimate *first = fit->estimates, *end = first + fit->parameters.count;
    text set = {0};
    for (const msd_estimate *e = first; e < end; e++) {
        text_add(&set, e == first ? "" : ",");
        quantity_print_setting(&set, fit->model->definition, fit->parameters.names[e - first],
                               e->value, 8);
    }
    const char *drawn = (const char *[]){NULL, "straight", "held", "smooth"}[fit->drawn];
    if (report->format == MSD_JSON) {
        json_t *parameters = json_object();
        for (const msd_estimate *e = first; e < end; e++)
            json_object_set_new(parameters, e->name,
                                json_pack("{s:o, s:o}", "value", json_number(e->value), "std_error",
                                          json_number(e->std_error)));
        json_object_set_new(report->root, "parameters", parameters);
        json_object_set_new(report->root, "rms_residual", json_number(fit->rms_residual));
        json_object_set_new(report->root, "noise_ratio", json_number(fit->noise_ratio));
        if (drawn)
            json_object_set_new(report->root, "between_rows", json_string(drawn));
        json_object_set_new(report->root, "converged", json_boolean(fit->converged));
        json_object_set_new(report->root, "set", json_from_text(&set));
        return MSD_OK;
    }
    document d = {0};
    if (fit->noise_ratio >= FAR_ABOVE)
        document_say(
            &d,
            "The residual is %.3g times the log's own noise, so this fit does not explain the log.",
            fit->noise_ratio);
    document_say(&d, "The fit to %ld rows %s.", fit->row_count,
                 fit->converged ? "has converged"
                                : "has NOT converged: do not rely on these values");
    document_paragraph(&d, 2);
    document_table(&d);
    document_column(&d, "parameter", -14, 0);
    document_column(&d, "value", 14, 0);
    document_column(&d, "standard error", 18, 2);
    const definition *model = fit->model->definition;
    if (model->has_units)
        document_column(&d, "unit", 12, 2);
    for (const msd_estimate *e = first; e < end; e++) {
        document_cell(&d, math_name(&d.pool, "%s", e->name));
        document_number(&d, e->value);
        if (isnan(e->std_error))
            document_cell(&d, math_words(&d.pool, "undetermined"));
        else
            document_number(&d, e->std_error);
        if (model->has_units)
            document_cell(
                &d, math_words(&d.pool, "%s",
                               definition_unit(model, fit->parameters.names[e - first]).text));
    }
    document_paragraph(&d, 0);
    document_say(&d, "RMS residual: %.4g", fit->rms_residual);
    if (drawn && !fit->drawn_by_choice)
        document_say(&d, "The data suit a logged input that is %s between its rows.", drawn);
    if (fit->converged) {
        document_say(&d, "To use these values:");
        d.indent = 2;
        d.label_width = 1;
        document_fact(&d, "--set", "%s", set.data);
    }
    report_add(report, &d);
    text_clear(&set);
    return MSD_OK;
}

msd_status msd_report_decrement(msd_report *report, const msd_decrement *decrement,
                                msd_error *error)
{
    TRY(report_begin(report, "a decrement", ALSO_LATEX, true, error));
    json_object_set_new(report->root, "decrement", json_number(decrement->decrement));
    json_object_set_new(report->root, "zeta", json_number(decrement->zeta));
    json_object_set_new(report->root, "omega", json_number(decrement->omega));
    document d = {0};
    math_pool *p = &d.pool;
    const math *zeta =
        math_equal(p, math_name(p, "zeta"), formula_from_text(p, "delta/sqrt(4*pi^2 + delta^2)"));
    document_heading(&d, "From %s, over %.3g cycles",
                     decrement->of_peaks ? "a list of peaks"
                                         : "a damped sine fitted to the ring-down",
                     decrement->cycles);
    document_line(&d, math_words(p, "logarithmic decrement"),
                  math_equal(p, math_name(p, "delta"), math_decimal(p, decrement->decrement, 6)));
    document_line(&d, math_words(p, "damping ratio"),
                  math_equal(p, zeta, math_decimal(p, decrement->zeta, 6)));
    if (!isnan(decrement->omega))
        document_fact(&d, "natural frequency", "%s",
                      inline_frequency(&d, report, decrement->omega));
    report_add(report, &d);
    return MSD_OK;
}
