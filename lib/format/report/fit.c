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
    for (const msd_estimate *e = first; e < end; e++)
        text_printf(&set, "%s%s=%.8g", e == first ? "" : ",", e->name, e->value);
    if (report->format == MSD_JSON) {
        json_t *parameters = json_object();
        for (const msd_estimate *e = first; e < end; e++)
            json_object_set_new(parameters, e->name,
                                json_pack("{s:o, s:o}", "value", json_number(e->value), "std_error",
                                          json_number(e->std_error)));
        json_object_set_new(report->root, "parameters", parameters);
        json_object_set_new(report->root, "rms_residual", json_number(fit->rms_residual));
        json_object_set_new(report->root, "converged", json_boolean(fit->converged));
        json_object_set_new(report->root, "set", json_from_text(&set));
        return MSD_OK;
    }
    text *out = report_paragraph(report);
    text_printf(out, "The fit to %ld rows %s.\n\n  %-14s%14s%18s\n", fit->row_count,
                fit->converged ? "has converged" : "has NOT converged: do not rely on these values",
                "parameter", "value", "standard error");
    for (const msd_estimate *e = first; e < end; e++) {
        text_add(out, "  ");
        layout_cell(out, e->name, 14);
        layout_number(out, e->value, 14);
        text_printf(out, isnan(e->std_error) ? "      undetermined\n" : "%18.2g\n", e->std_error);
    }
    text_printf(out, "\nRMS residual: %.4g\n", fit->rms_residual);
    if (fit->converged)
        text_printf(out, "To use these values:\n  --set %s\n", set.data);
    text_clear(&set);
    return MSD_OK;
}
