#include "common/cli.h"
#include "matfile.h"

#include <math.h>
#include <string.h>

static bool hold, energy, summary, events, cross_check;
static const char *from, *tolerance_text, *phase, *band, *seed;
static const char *dt, *until, *method_name = "exact", *save_path, *variable;
static word_list signals, limits, axes;
static bool linear;

static const tool TOOL = {
    "msd-sim",
    "Step a model through time, and write a row for each step.",
    .formats = "csv|json|text",
    .takes = TAKES_LOGS | TAKES_INIT | TAKES_PAIRS | TAKES_PLOT,
    .options =
        (const option[]){
            {"dt", "T", "the time between rows", .word = &dt},
            {"until", "T", "the end time", .word = &until},
            {"method", "NAME", "exact (default), euler, rk4 or trapezoid", .word = &method_name},
            {"drive", "[INPUT=]SIGNAL", "an expression in t, or @LOG.csv[:COLUMN]",
             .list = &signals},
            {"hold", NULL, "hold each logged value until the next", .flag = &hold},
            {"psd-band", "LOW:HIGH", "the frequencies in road(CLASS, SPEED)", .word = &band},
            {"seed", "N", "seed that road (default 1)", .word = &seed},
            {"limit", "INPUT=MAX", "clamp an input to within MAX of zero", .list = &limits},
            {"energy", NULL, "add kinetic, potential, dissipated and work", .flag = &energy},
            {"summary", NULL, "give extremes and averages in place of rows", .flag = &summary},
            {"from", "T", "start the summary at this time", .word = &from},
            {"events", NULL, "list what frictions and stops do", .flag = &events},
            {"phase", "X[,Y]", "plot output Y, or the rate of X, against X", .word = &phase},
            {"check", NULL, "compare with an independent method", .flag = &cross_check},
            {"tolerance", "R", "the error allowed (default 1e-9)", .word = &tolerance_text},
            {"save", "FILE.mat", "also save the rows as a matrix", .word = &save_path},
            {"variable", "NAME", "that matrix's name (default outputdata)", .word = &variable},
            {0}},
    .signals = &signals,
    .examples = "  msd-sim one-mass.msd --drive '20 - 20*step(t - 5)' --until 10 --plot push.png\n"
                "  msd-sim one-mass.msd --drive '100*halfsine(t, 0.011)' --summary --check\n"
                "  msd-sim first-order.msd --method euler --dt 0.1 --save output.mat\n"
                "  msd-sim response-spectrum.msd --drive @tremor.csv --summary\n"};

static msd_simulation *set_up(const request *r, double tolerance)
{
    const msd_system *system = numeric_system(r);
    linear = msd_system_is_linear(system);
    index_list inputs = chosen_inputs(r, system), outputs = chosen_outputs(r, system);
    msd_drive *drive =
        parse_drive(&signals, &limits, hold, r->inputs.count ? r->inputs.items[0] : NULL);
    if ((band || seed) && !strstr(join_words(&signals, " "), "road"))
        fail_usage("--psd-band and --seed go with --drive 'road(CLASS, SPEED)'");
    set_road(drive, band, seed);
    if (r->plot && !r->title && signals.count == 1 && !strcmp(*signals.items, "0"))
        msd_plot_set_title(r->plot, "Free motion");
    else if (r->plot && !r->title && signals.count)
        msd_plot_set_title(
            r->plot,
            join_words(&(word_list){(const char *[]){"Driven by ", join_words(&signals, ", ")}, 2},
                       ""));
    if (r->plot && !r->title && !signals.count && inputs.count)
        msd_plot_set_title(
            r->plot,
            join_words(&(word_list){(const char *[]){"A unit step in ",
                                                     msd_system_input_name(system, *inputs.items)},
                                    2},
                       ""));
    msd_simulation *simulation;
    msd_method method;
    check(msd_simulation_new(&simulation, system, drive, &failure));
    own_simulation(simulation);
    check(msd_method_find(&method, method_name, &failure));
    check(msd_simulation_set_method(simulation, method, &failure));
    if (dt)
        check(msd_simulation_set_step(simulation, parse_number("dt", dt, "s"), &failure));
    if (until)
        check(msd_simulation_set_end(simulation, parse_number("until", until, "s"), &failure));
    if (energy)
        check(msd_simulation_add_energy(simulation, &failure));
    for (size_t i = 0; i < inputs.count; i++)
        check(msd_simulation_show_input(simulation, inputs.items[i], &failure));
    for (size_t i = 0; i < outputs.count; i++)
        check(msd_simulation_show_output(simulation, outputs.items[i], &failure));

    check(msd_simulation_set_tolerance(simulation, tolerance, &failure));
    return simulation;
}

/* The usual rows would make a portrait's loops polygons, so it gets a finer run of its own. */
static void plot_finely(const request *r, msd_simulation *simulation, size_t usual_rows, double end)
{
    enum { FINER = 8 };
    msd_table *table;
    check(msd_simulation_set_end(simulation, end, &failure));
    check(msd_simulation_set_step(simulation, end / (double)(FINER * (usual_rows - 1)), &failure));
    check(msd_simulation_run(&table, simulation, &failure));
    check(msd_plot_phase(r->plot, own_table(table), axes.items[0], axes.items[1], &failure));
    cli_read_table(table);
}

static void note_time(const double *row, size_t index, void *time)
{
    (void)index;
    *(double *)time = *row;
}

/* Rows that are not `shown` are only for a plot or a saved file. */
static void give_rows(const request *r, msd_simulation *simulation, msd_report *report, bool shown)
{
    enum { ENOUGH_ROWS = 10000 };
    msd_table *table;
    double end = 0;
    check(msd_simulation_run(&table, simulation, &failure));
    const size_t count = msd_table_row_count(own_table(table));
    const bool refines =
        phase && !dt && !strcmp(method_name, "exact") && count > 1 && count < ENOUGH_ROWS;
    matfile *saved =
        save_path ? matfile_follow(table, save_path, variable ? variable : "outputdata") : NULL;
    if (refines)
        msd_table_on_row(table, note_time, &end);
    else if (r->plot)
        check(phase ? msd_plot_phase(r->plot, table, axes.items[0], axes.items[1], &failure)
                    : msd_plot_table(r->plot, table, &failure));
    if (shown)
        cli_write_table(r, table, report);
    else
        cli_read_table(table);
    if (saved)
        matfile_finish(saved);
    if (refines)
        plot_finely(r, simulation, count, end);
}

/* The columns of a phase portrait are shown, whatever else is. */
static void choose_axes(request *r)
{
    axes = split_commas(&(word_list){&phase, 1});
    if (!r->plot || axes.count > 2)
        fail_usage("--phase takes one output or two, and goes with --plot");
    if (axes.count == 2)
        return;
    check(msd_model_add_rate(r->model, axes.items[0], &failure));
    const char *both[] = {axes.items[0],
                          join_words(&(word_list){(const char *[]){axes.items[0], "'"}, 2}, "")};
    axes = split_commas(&(word_list){both, 2});
    if (r->outputs.count)
        r->outputs = split_commas(
            &(word_list){(const char *[]){join_words(&r->outputs, ","), both[0], both[1]}, 3});
}

static bool cross_checked(const msd_simulation *simulation, msd_report *report, double tolerance,
                          bool says_so)
{
    msd_check *compared;
    check(msd_check_new_simulation(&compared, simulation, &failure));
    check(msd_report_check(report, own_check(compared), tolerance, &failure));
    const double error = msd_check_max_error(compared),
                 parting = msd_check_parting_time(compared, tolerance);
    if (!isnan(parting))
        notify("the cross-check failed: another method agrees until t = %.3g, and then differs by "
               "up to %.0e of an output's size",
               parting, error);
    else if (error > tolerance || says_so)
        notify("the cross-check %s: %s differs by %.0e of an output's size",
               error > tolerance ? "failed" : "passed", linear ? "convolution" : "another method",
               error);
    return error <= tolerance;
}

static int job(request *r)
{
    if (variable && !save_path)
        fail_usage("--variable goes with --save");
    if (from && !summary)
        fail_usage("--from goes with --summary");
    refuse_undriven_transform(r, &signals);
    if (phase && r->case_number == 0)
        choose_axes(r);
    const double tolerance = tolerance_text ? parse_number("tolerance", tolerance_text, "1") : 1e-9;
    msd_simulation *simulation = set_up(r, tolerance);
    const msd_format format = r->format;
    const bool rows = !summary && (!events || format == MSD_JSON);
    msd_report *report = new_report(r, format);
    if (summary) {
        msd_summary *found;
        check(msd_summary_new(&found, simulation, from ? parse_number("from", from, "s") : 0,
                              &failure));
        check(msd_report_summary(report, own_summary(found), &failure));
    }
    if (events) {
        msd_events *found;
        check(msd_events_new(&found, simulation, &failure));
        check(msd_report_events(report, own_events(found), &failure));
    }
    const bool passed =
        !cross_check || cross_checked(simulation, report, tolerance, format == MSD_CSV);
    msd_events *contacts;
    if (r->plot && !phase && !r->cases.count && msd_model_has_contacts(r->model) &&
        !msd_events_new(&contacts, simulation, NULL))
        msd_plot_events(r->plot, own_events(contacts));
    if (rows || r->plot || save_path)
        give_rows(r, simulation, report, rows);
    cli_finish(r, rows ? NULL : report);
    return passed ? 0 : EXIT_CHECK_FAILED;
}

int main(int argc, char **argv)
{
    request r = cli_start(&TOOL, argc, argv);
    r.format = (summary || events) && !r.format_given ? MSD_TEXT : r.format;
    cli_run(r, job);
}
