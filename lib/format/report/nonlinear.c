/* Events, periodic motions, and the equilibrium of a linearised model. */
#include "format/report/report.h"
#include "study/orbit/orbit.h"
#include "study/simulation/events.h"

static void describe_events(document *d, const msd_events *events)
{
    document_heading(d, "%s from t = 0 to %g s", events->count ? "Events" : "No events",
                     events->until);
    if (events->count == 0)
        return;
    document_table(d);
    document_column(d, "t (s)", 16, 10);
    document_column(d, "state", 9, 0);
    document_column(d, "element", 9, 0);
    FOR_EACH (const msd_event, e, events->items, events->count) {
        document_number(d, e->t);
        document_cell(d, math_words(&d->pool, "%s", msd_contact_state_name(e->state)));
        document_cell(d, math_words(&d->pool, "%s", e->element));
    }
}

msd_status msd_report_events(msd_report *report, const msd_events *events, msd_error *error)
{
    TRY(report_begin(report, "events", ALSO_CSV, !events->system->rounded, error));
    document d = {0};
    json_t *list = report_list(report, "events");
    if (report->format == MSD_CSV)
        text_add(&report->body, report->body.length ? "\nt,element,state\n" : "t,element,state\n");
    if (report->format == MSD_TEXT)
        describe_events(&d, events);
    FOR_EACH (const msd_event, e, events->items, events->count)
        if (report->format == MSD_JSON)
            json_array_append_new(list,
                                  json_pack("{s:f, s:s, s:s}", "t", e->t, "element", e->element,
                                            "state", msd_contact_state_name(e->state)));
        else if (report->format == MSD_CSV)
            text_printf(&report->body, "%.15g,%s,%s\n", e->t, e->element,
                        msd_contact_state_name(e->state));
    report_add(report, &d);
    return MSD_OK;
}

static void describe_curve(document *d, const msd_report *report, const msd_orbit *curve,
                           slong count)
{
    const msd_orbit *largest = NULL;
    slong folds = 0, unstable = 0;
    FOR_EACH (const msd_orbit, o, curve, count) {
        largest = !largest || o->amplitude > largest->amplitude ? o : largest;
        unstable += !o->stable;
        if (!o->fold || !o->stable || o == curve)
            continue;
        folds++;
        document_fact(d, "jump", "at %s as the frequency %s, from amplitude %s",
                      inline_frequency(d, report, o->omega),
                      o[-1].omega < o->omega ? "rises" : "falls", inline_number(d, o->amplitude));
    }
    if (largest)
        document_fact(d, "largest", "about %s, near %s",
                      math_inline(&d->pool, math_decimal(&d->pool, largest->amplitude, 3)),
                      inline_frequency(d, report, largest->omega));
    if (folds == 0)
        document_say(d, "The curve has no jump%s.", unstable ? ", but part of it is unstable" : "");
    document_say(d,
                 "Branches that do not join this curve, and longer periods, are not looked for.");
}

static void describe_orbits(document *d, const msd_report *report, const msd_orbits *orbits,
                            size_t output)
{
    document_heading(d, "Periodic motion of %s under %s = %g sin(omega t)",
                     inline_name(d, msd_system_output_name(orbits->system, output)),
                     inline_name(d, msd_system_input_name(orbits->system, orbits->input)),
                     orbits->amplitude);
    if (!orbits->has_chosen) {
        describe_curve(d, report, orbits_of(&orbits->curve, output), orbits->curve.count);
        return;
    }
    document_table(d);
    document_column(d, inline_label(d, "frequency", frequency_unit_name(report->frequencies)), 18,
                    0);
    document_column(d, "amplitude", 14, 0);
    document_column(d, "motion", 10, 0);
    FOR_EACH (const msd_orbit, o, orbits_of(&orbits->chosen, output), orbits->chosen.count) {
        document_number(d, frequency_in(report->frequencies, o->omega));
        document_number(d, o->amplitude);
        document_cell(d, math_words(&d->pool, o->stable ? "stable" : "unstable"));
    }
}

msd_status msd_report_orbits(msd_report *report, const msd_orbits *orbits, size_t output,
                             msd_error *error)
{
    TRY(system_require_output(orbits->system, output, error));
    TRY(report_begin(report, "periodic motion", ALSO_CSV, !orbits->system->rounded, error));
    const char *from = msd_system_input_name(orbits->system, orbits->input),
               *to = msd_system_output_name(orbits->system, output);
    document d = {0};
    json_t *list = json_array();
    json_object_set_new(report_pair(report, "responses", from, to), "orbits", list);
    if (report->format == MSD_CSV && report->body.length == 0)
        text_add(&report->body, "input,output,omega,amplitude,stable\n");
    FOR_EACH (const msd_orbit, o, msd_orbits_get(orbits, output, 0), msd_orbits_count(orbits))
        if (report->format == MSD_CSV)
            text_printf(&report->body, "%s,%s,%.15g,%.15g,%d\n", from, to, o->omega, o->amplitude,
                        o->stable);
        else
            json_array_append_new(list, json_pack("{s:f, s:o, s:b, s:b}", "omega", o->omega,
                                                  "amplitude", json_number(o->amplitude), "stable",
                                                  o->stable, "fold", o->fold));
    if (report->format == MSD_TEXT)
        describe_orbits(&d, report, orbits, output);
    report_add(report, &d);
    return MSD_OK;
}

msd_status msd_report_operating_point(msd_report *report, const msd_system *system,
                                      msd_error *error)
{
    enum { MOST_SHOWN = 12 };
    if (!system->tangent)
        return MSD_OK;
    TRY(report_begin(report, "an equilibrium", ALSO_LATEX, !system->rounded, error));
    const slong unknowns = (slong)msd_model_unknown_count(system->model),
                count = unknowns + (slong)msd_system_input_count(system);
    document d = {0};
    json_t *values = json_object();
    document_heading(&d, "For small changes from the equilibrium");
    for (slong i = 0; i < count; i++) {
        const char *name = i < unknowns ? msd_model_unknown_name(system->model, (size_t)i)
                                        : msd_system_input_name(system, (size_t)(i - unknowns));
        const ratfn *value =
            i < unknowns ? &system->tangent->unknowns[i] : &system->tangent->inputs[i - unknowns];
        const math *shown = value_formula(&d.pool, value);
        json_object_set_new(values, name,
                            ratfn_is_constant(value) ? json_number(ratfn_get_double(value))
                                                     : json_formula(shown));
        if (i < MOST_SHOWN)
            document_line(&d, NULL, math_equal(&d.pool, math_name(&d.pool, "%s", name), shown));
    }
    if (count > MOST_SHOWN)
        document_say(&d, "and %ld more, which JSON lists.", count - MOST_SHOWN);
    json_object_set_new(report->root, "equilibrium", values);
    if (report->title.length) {
        report_add(report, &d);
        return MSD_OK;
    }
    text rest = report->body;
    report->body = (text){0};
    report_add(report, &d);
    text_printf(&report->body, "%s%s", rest.length ? "\n" : "", text_string(&rest));
    text_clear(&rest);
    return MSD_OK;
}
