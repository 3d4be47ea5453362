#include "study/tune/tune.h"

#include "format/report/report.h"

#define AT_BOUND 1e-6 /* of a range; the search settles far closer */

/* "lower", "upper" or NULL. */
static const char *bound_reached(const msd_tune *t, slong k)
{
    return t->best.place[k] < AT_BOUND ? "lower" : t->best.place[k] > 1 - AT_BOUND ? "upper" : NULL;
}

static const char *parameter_name(const msd_tune *t, slong k)
{
    return name_of(t->scenario.model->definition, t->scenario.ranges[k].name);
}

static void add_json(json_t *top, const msd_tune *t, const char *set)
{
    json_t *parameters = json_object(), *bounds = json_object(), *constraints = json_array();
    for (slong k = 0; k < t->scenario.range_count; k++) {
        json_object_set_new(parameters, parameter_name(t, k), json_number(t->best.values[k]));
        if (bound_reached(t, k))
            json_object_set_new(bounds, parameter_name(t, k), json_string(bound_reached(t, k)));
    }
    for (slong k = 0; k < t->constraint_count; k++) {
        const msd_constraint *c = &t->outcomes[k];
        json_array_append_new(
            constraints, json_pack("{s:s, s:o, s:o, s:b, s:b}", "constraint",
                                   t->constraints[k].typed, "value", json_number(c->value), "limit",
                                   json_number(c->limit), "met", c->met, "active", c->active));
    }
    json_object_update_new(top, json_pack("{s:o, s:o, s:o, s:o, s:b, s:b, s:s}", "parameters",
                                          parameters, "objective", json_number(t->best.results[0]),
                                          "constraints", constraints, "at_bounds", bounds,
                                          "feasible", msd_tune_is_feasible(t), "stable",
                                          !t->best.unstable, "set", set));
}

static void add_row(document *d, const msd_tune *t, const char *name, const char *unit_text,
                    double before, double after)
{
    document_cell(d, math_words(&d->pool, "%s", inline_label(d, name, unit_text)));
    if (t->has_before)
        document_number(d, before);
    document_number(d, after);
}

/* A measure that is just a varied parameter has its row already. */
static void add_measure(document *d, const msd_tune *t, const char *typed, slong result)
{
    const unit_name own = measure_set_unit(&t->measure_set, result);
    const size_t start = strspn(typed, " ");
    size_t end = strlen(typed);
    while (end > start && typed[end - 1] == ' ')
        end--;
    const char *name = math_words(&d->pool, "%.*s", (int)(end - start), typed + start)->text;
    for (slong k = 0; k < t->scenario.range_count; k++)
        if (!strcmp(name, parameter_name(t, k)))
            return;
    add_row(d, t, name, own.text, t->before.results[result], t->best.results[result]);
    if (t->measure_set.in_gravities && !strcmp(own.text, "m/s^2"))
        add_row(d, t, name, "g", t->before.results[result] / STANDARD_GRAVITY,
                t->best.results[result] / STANDARD_GRAVITY);
}

static void describe(document *d, const msd_tune *t, const char *set)
{
    const bool feasible = msd_tune_is_feasible(t);
    document_heading(d, "%s",
                     feasible           ? "The best design found"
                     : t->best.unstable ? "No stable design was found. The nearest miss"
                                        : "No feasible design was found. The nearest miss");
    document_table(d);
    document_column(d, "", -20, 0);
    if (t->has_before)
        document_column(d, t->before.unstable ? "before (unstable)" : "before", 14, 0);
    document_column(d, "after", 14, 0);
    for (slong k = 0; k < t->scenario.range_count; k++)
        add_row(d, t, parameter_name(t, k),
                definition_unit(t->scenario.model->definition, t->scenario.ranges[k].name).text,
                t->before.values[k], t->best.values[k]);
    add_measure(d, t, t->objective, 0);
    for (slong k = 0; k < t->constraint_count; k++)
        add_measure(d, t, t->constraints[k].sides[0], 1 + 2 * k);
    document_paragraph(d, 0);
    const slong lines = d->count;
    for (slong k = 0; k < t->constraint_count && !t->best.unstable; k++)
        if (t->outcomes[k].active)
            document_say(d, t->outcomes[k].met ? "It is held back by %s." : "It breaks %s.",
                         t->constraints[k].typed);
    for (slong k = 0; k < t->scenario.range_count; k++)
        if (bound_reached(t, k))
            document_say(d, "It is held back by the %s end of the range of %s.",
                         bound_reached(t, k), parameter_name(t, k));
    if (d->count == lines && feasible)
        document_say(d, "No constraint and no end of a range holds it back.");
    document_say(d, "This is the best of %ld designs that were tried. A search is no proof.",
                 t->evaluations);
    document_paragraph(d, 2);
    d->label_width = 1;
    document_fact(d, "--set", "%s", set);
}

msd_status msd_report_tune(msd_report *report, const msd_tune *tune, msd_error *error)
{
    if (!tune->solved)
        return FAIL(error, MSD_INVALID, "the tuning has not been solved");
    TRY(report_begin(report, "a tuning", ALSO_NOTHING, tune->measure_set.exact, error));
    AUTO(text) set = {0};
    document d = {0};
    for (slong k = 0; k < tune->scenario.range_count; k++) {
        text_add(&set, k ? "," : "");
        quantity_print_setting(&set, tune->scenario.model->definition,
                               tune->scenario.ranges[k].name, tune->best.values[k], 10);
    }
    if (report->format == MSD_JSON)
        add_json(report->root, tune, set.data);
    else
        describe(&d, tune, set.data);
    report_add(report, &d);
    return MSD_OK;
}
