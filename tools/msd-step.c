#include "common/cli.h"

#include <math.h>

static bool deviation, cross_check, exact, symbolic, explain;
static const char *until_text, *samples_text, *tolerance_text, *harmonics, *band_text = "2";
static word_list signals, at, kept;

static const tool TOOL = {
    "msd-step",
    "Give a model's response in closed form, with exact metrics.",
    .formats = "text|json|csv|latex",
    .takes = TAKES_INIT | TAKES_PAIRS | TAKES_PLOT,
    .options =
        (const option[]){
            {"drive", "[INPUT=]SIGNAL", "drive with this, not a unit step", .list = &signals},
            {"deviation", NULL, "give the change from static equilibrium", .flag = &deviation},
            {"exact", NULL, "give fractions and surds, however long", .flag = &exact},
            {"symbolic", NULL, "leave every parameter a symbol", .flag = &symbolic},
            {"keep", "NAME[,...]", "leave only these as symbols", .list = &kept},
            {"explain", NULL, "show the working", .flag = &explain},
            {"harmonics", "N", "under a periodic drive, give its steady motion",
             .word = &harmonics},
            {"at", "T[,...]", "sample at these times", .list = &at},
            {"until", "T", "sample, check and plot up to this time", .word = &until_text},
            {"samples", "N", "take this many even samples (default 501)", .word = &samples_text},
            {"check", NULL, "compare with time-stepped simulation", .flag = &cross_check},
            {"tolerance", "R", "fail the check above this error (default 1e-8)",
             .word = &tolerance_text},
            {"band", "P", "settling band in percent (default 2)", .word = &band_text},
            {0}},
    .signals = &signals,
    .examples = "  msd-step two-masses.msd --check --plot step.png\n"
                "  msd-step -e \"y'' + 3*y' + 2*y = sin(2*t); y(0) = 1\" --explain\n"
                "  msd-step one-mass.msd --symbolic --format latex\n"
                "  msd-step one-mass.msd --drive 'f=20*sin(4*t)' --at 1,2,3\n"
                "  msd-step quarter-car.msd --until 10 --samples 1001 --format csv\n"};

/* Each is there in numbers, or exactly, or both. */
typedef struct {
    msd_response **items;
    msd_exact_form **forms;
    size_t count;
} response_list;

/* Either system may be NULL. */
static response_list make_responses(const request *r, const msd_system *in_numbers,
                                    const msd_system *in_symbols)
{
    const msd_system *either = in_numbers ? in_numbers : in_symbols;
    index_list inputs = chosen_inputs(r, either), outputs = chosen_outputs(r, either);
    const msd_start start = deviation ? MSD_FROM_EQUILIBRIUM : MSD_FROM_INIT;
    const msd_drive *drive =
        parse_drive(&signals, NULL, false, r->inputs.count ? r->inputs.items[0] : NULL);
    const bool steps = signals.count == 0 && inputs.count > 0;
    response_list list = {.count = (steps ? inputs.count : 1) * outputs.count};
    list.items = allocate(list.count, sizeof(msd_response *));
    list.forms = allocate(list.count, sizeof(msd_exact_form *));
    for (size_t i = 0; i < list.count; i++) {
        const size_t input = steps ? inputs.items[i / outputs.count] : 0,
                     output = outputs.items[i % outputs.count];
        if (in_symbols)
            check(steps ? msd_exact_form_new_step(&list.forms[i], in_symbols, input, output, start,
                                                  &failure)
                        : msd_exact_form_new(&list.forms[i], in_symbols, drive, output, start,
                                             &failure));
        own_exact_form(list.forms[i]);
        if (in_numbers)
            check(steps ? msd_response_new_step(&list.items[i], in_numbers, input, output, start,
                                                &failure)
                        : msd_response_new(&list.items[i], in_numbers, drive, output, start,
                                           &failure));
        own_response(list.items[i]);
    }
    return list;
}

static response_list solve(const request *r)
{
    const bool has_values = msd_model_has_all_values(r->model);
    const bool needs_numbers = at.count || until_text || samples_text || cross_check ||
                               tolerance_text || r->plot || r->format == MSD_CSV;
    const bool wants_exact = exact || explain || symbolic || kept.count;
    if (wants_exact && r->format == MSD_CSV)
        fail_usage(
            "CSV has only samples, so it cannot go with --exact, --symbolic, --keep or --explain");
    const msd_system *in_numbers = has_values || needs_numbers ? numeric_system(r) : NULL;
    if (symbolic || kept.count)
        return make_responses(r, in_numbers, symbolic_system(r, &kept));
    return make_responses(r, in_numbers,
                          !in_numbers   ? valued_system(r)
                          : wants_exact ? in_numbers
                                        : NULL);
}

static void report_formulas(msd_report *report, msd_response *response, const msd_exact_form *form,
                            double band)
{
    if (explain)
        check(msd_report_response_working(report, form, &failure));
    check(form ? msd_report_exact_response(report, form, response, band, &failure)
               : msd_report_response(report, response, band, &failure));
}

/* Up to the last time asked for, or else long enough for every response. */
static double choose_span(const response_list *responses, const double *times, size_t count)
{
    double span = until_text ? parse_number("until", until_text, "s") : 0;
    if (until_text && span <= 0)
        fail_usage("--until needs a positive time");
    for (size_t i = 0; i < count; i++)
        span = fmax(span, times[i]);
    for (size_t i = 0, open = span == 0; i < responses->count && open && responses->items[i]; i++)
        span = fmax(span, msd_response_span(responses->items[i]));
    return span;
}

static int find_harmonics(request *r)
{
    if (deviation || exact || symbolic || kept.count || explain || at.count || samples_text ||
        cross_check || tolerance_text)
        fail_usage("of this tool's options, --harmonics goes only with --drive and --until; "
                   "msd-sim gives samples");
    const msd_system *system = numeric_system(r);
    const msd_drive *drive =
        parse_drive(&signals, NULL, false, r->inputs.count ? r->inputs.items[0] : NULL);
    const index_list outputs = chosen_outputs(r, system);
    msd_report *report = new_report(r, r->format);
    for (size_t k = 0; k < outputs.count; k++) {
        msd_harmonics *found;
        check(msd_harmonics_new(&found, system, drive, outputs.items[k],
                                parse_count("harmonics", harmonics), &failure));
        check(msd_report_harmonics(report, own_harmonics(found), &failure));
        if (r->plot)
            check(msd_plot_harmonics(r->plot, found,
                                     until_text ? parse_number("until", until_text, "s") : NAN,
                                     &failure));
    }
    cli_finish(r, report);
    return 0;
}

static int job(request *r)
{
    if (at.count && (samples_text || until_text))
        fail_usage("give --at, or --until and --samples, but not both");
    refuse_undriven_transform(r, &signals);
    const double band = parse_number("band", band_text, "%");
    const double tolerance = tolerance_text ? parse_number("tolerance", tolerance_text, "1") : 1e-8;
    if (tolerance < 0)
        fail_usage("--tolerance cannot be negative");
    size_t count;
    const double *times = parse_numbers(&count, "at", &at, "s");
    response_list responses = solve(r);
    static double until; /* cases that are compared share the longest */
    until = r->case_number ? until : choose_span(&responses, times, count);
    for (size_t k = 1; r->case_number == 0 && k < r->cases.count && !until_text && !count; k++) {
        request later = *r;
        later.model = own_model(msd_model_copy(r->model));
        msd_model_on_warning(later.model, NULL, NULL);
        check(msd_model_set(later.model, r->cases.items[k], &failure));
        const response_list others = solve(&later);
        until = fmax(until, choose_span(&others, NULL, 0));
    }
    if (count == 0) {
        times = NULL;
        count = samples_text ? parse_count("samples", samples_text) : 501;
    }

    msd_report *report = r->format == MSD_CSV ? NULL : new_report(r, r->format);
    msd_table *table;
    double worst = 0;
    for (size_t i = 0; i < responses.count; i++) {
        msd_response *response = responses.items[i];
        msd_check *compared = NULL;
        if (report)
            report_formulas(report, response, responses.forms[i], band);
        if (report && response && (r->format == MSD_JSON || times || samples_text)) {
            check(msd_response_table(&table, &response, 1, times, count, until, &failure));
            check(msd_report_samples(report, own_table(table), &failure));
        }
        if (cross_check || tolerance_text) {
            check(msd_check_new(&compared, response, until, &failure));
            worst = fmax(worst, msd_check_max_error(own_check(compared)));
        }
        if (compared && report)
            check(msd_report_check(report, compared, tolerance, &failure));
        if (r->plot)
            check(msd_plot_response(r->plot, response, until, band, compared, &failure));
    }
    if (!report) {
        check(msd_response_table(&table, responses.items, responses.count, times, count, until,
                                 &failure));
        cli_write_table(r, own_table(table), NULL);
    }
    cli_finish(r, report);
    if (worst <= tolerance)
        return 0;
    notify("the cross-check failed: simulation differs by %.2g of the response's size", worst);
    return EXIT_CHECK_FAILED;
}

int main(int argc, char **argv)
{
    const request r = cli_start(&TOOL, argc, argv);
    cli_run(r, harmonics ? find_harmonics : job);
}
