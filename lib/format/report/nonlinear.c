/* Events, periodic motions, and the equilibrium of a linearised model. */
#include "format/report/record.h"
#include "format/report/report.h"
#include "study/orbit/orbit.h"
#include "study/simulation/events.h"

typedef struct {
    double t;
    const char *element, *state;
} named_event;

static const field EVENT[] = {{MEMBER(named_event, t, FIELD_NUMBER), "t (s)", 16, 10},
                              {offsetof(named_event, state), FIELD_WORDS, .key = NULL, "state", 9},
                              {MEMBER(named_event, element, FIELD_WORDS), "element", 9},
                              {MEMBER(named_event, state, FIELD_WORDS)},
                              {0}};

static const field ORBIT[] = {
    {MEMBER(msd_orbit, omega, FIELD_FREQUENCY), "frequency", 18},
    {MEMBER(msd_orbit, amplitude, FIELD_NUMBER), "amplitude", 14},
    {MEMBER(msd_orbit, stable, FIELD_TRUTH), "motion", 10, .otherwise = "unstable"},
    {MEMBER(msd_orbit, fold, FIELD_TRUTH), .not_in_csv = true},
    {0}};

msd_status msd_report_events(msd_report *report, const msd_events *events, msd_error *error)
{
    TRY(report_begin(report, "events", ALSO_CSV | ALSO_LATEX,
                     !events->system->rounded || report->format != MSD_JSON, error));
    document d = {0};
    AUTO_FREE named_event *named = NEW(named_event, events->count);
    const records all = RECORDS(EVENT, named, events->count);
    FOR_EACH (const msd_event, e, events->items, events->count)
        named[e - events->items] =
            (named_event){e->t, e->element, msd_contact_state_name(e->state)};
    document_heading(&d, "%s from t = 0 to %g s", all.count ? "Events" : "No events",
                     events->until);
    if (report->format == MSD_JSON)
        json_object_set_new(report->root, "events", records_json(all));
    else if (report->format == MSD_CSV)
        records_csv(&report->body, all, report->body.length ? "\n" : "", "");
    else if (all.count)
        records_table(&d, all, IN_RADIANS);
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
    if (orbits->has_chosen)
        records_table(d, RECORDS(ORBIT, orbits_of(&orbits->chosen, output), orbits->chosen.count),
                      report->frequencies);
    else
        describe_curve(d, report, orbits_of(&orbits->curve, output), orbits->curve.count);
}

msd_status msd_report_orbits(msd_report *report, const msd_orbits *orbits, size_t output,
                             msd_error *error)
{
    TRY(system_require_output(orbits->system, output, error));
    TRY(report_begin(report, "periodic motion", ALSO_CSV, !orbits->system->rounded, error));
    const char *from = msd_system_input_name(orbits->system, orbits->input),
               *to = msd_system_output_name(orbits->system, output);
    document d = {0};
    const records all = RECORDS(ORBIT, msd_orbits_get(orbits, output, 0), msd_orbits_count(orbits));
    if (report->format == MSD_JSON)
        json_object_set_new(report_pair(report, "responses", from, to), "orbits",
                            records_json(all));
    else if (report->format == MSD_CSV)
        records_csv(&report->body, all, report->body.length ? NULL : "input,output,",
                    math_words(&d.pool, "%s,%s,", from, to)->text);
    else
        describe_orbits(&d, report, orbits, output);
    report_add(report, &d);
    return MSD_OK;
}

void report_add_operating_point(msd_report *report, const msd_system *system)
{
    enum { MOST_SHOWN = 12 };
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
    report_add(report, &d);
}

msd_status msd_report_operating_point(msd_report *report, const msd_system *system,
                                      msd_error *error)
{
    if (!system->tangent)
        return MSD_OK;
    TRY(report_begin(report, "an equilibrium", ALSO_LATEX, !system->rounded, error));
    if (report->title.length) {
        report_add_operating_point(report, system);
        return MSD_OK;
    }
    AUTO(text) rest = report->body;
    report->body = (text){0};
    report_add_operating_point(report, system);
    text_printf(&report->body, "%s%s", rest.length ? "\n" : "", text_string(&rest));
    return MSD_OK;
}
