#include "common/cli.h"

#include <math.h>
#include <string.h>

static bool hold, frequency, decrement;
static const char *seed, *from, *until, *mode_count;
static word_list fitted, signals;

static bool works_without_model(void)
{
    return decrement || mode_count;
}

static const tool TOOL = {
    "msd-fit",
    "Find a model's parameters from a measured log.",
    "LOG",
    .formats = "text|json|csv|latex",
    .takes = TAKES_HZ | TAKES_PAIRS | TAKES_LOGS | TAKES_INIT | TAKES_PLOT,
    .options =
        (const option[]){
            {"fit", "NAME[,...]", "the parameters to find; they need no values", .list = &fitted},
            {"frequency", NULL, "the log is a frequency response", .flag = &frequency},
            {"decrement", NULL, "with no MODEL: the damping of a ring-down", .flag = &decrement},
            {"modes", "N", "with no MODEL: the lowest modes of responses", .word = &mode_count},
            {"from", "T", "use the log from this time or frequency", .word = &from},
            {"until", "T", "use the log up to this time", .word = &until},
            {"to", "W", "use the log up to this frequency", .word = &until},
            {"drive", "[INPUT=]SIGNAL", "an expression in t, or @LOG.csv[:COLUMN]",
             .list = &signals},
            {"hold", NULL, "hold each logged input until the next row", .flag = &hold},
            {"seed", "N", "seed the random starts (default 1)", .word = &seed},
            {0}},
    .signals = &signals,
    .works_without_model = works_without_model,
    .examples = "  msd-fit ring-down.msd ring-down.csv --fit b,k,x0,v0,offset --plot fit.png\n"
                "  msd-fit one-mass.msd rig.csv --fit m,b,k --column x=Position --column f=3\n"
                "  msd-fit --decrement ring-down.csv\n"
                "  msd-fit --modes 3 frame-test.csv --format json >tested.json\n"};

static int find_decrement(request *r)
{
    if (fitted.count || frequency || signals.count || r->plot)
        fail_usage("--decrement cannot go with --fit, --frequency, --drive or --plot");
    const char *chosen = r->outputs.count ? r->outputs.items[0] : NULL;
    for (size_t i = 0; i < r->columns.count; i++) {
        const char *name, *column = split_at(&name, r->columns.items[i], '=');
        chosen = strcmp(name, "t") != 0 ? column : chosen;
    }
    msd_decrement found;
    check(msd_decrement_find(
        &found, read_log(r->second_operand), chosen, from ? parse_number("from", from, "s") : 0,
        until ? parse_number("until", until, "s") : INFINITY, r->model, &failure));
    msd_report *report = new_report(r, r->format);
    check(msd_report_decrement(report, &found, &failure));
    cli_finish(r, report);
    return 0;
}

static int find_modes(request *r)
{
    if (fitted.count || decrement || signals.count)
        fail_usage("--modes cannot go with --fit, --decrement or --drive");
    msd_modal_test *test;
    check(msd_modal_test_new(
        &test, read_log(r->second_operand), parse_count("modes", mode_count), r->outputs.items,
        r->outputs.count, from ? parse_number("from", from, FREQUENCY) : 0,
        until ? parse_number("to", until, FREQUENCY) : INFINITY, r->model, &failure));
    msd_report *report = new_report(r, r->format);
    check(msd_report_modal_test(report, own_modal_test(test), &failure));
    if (r->plot)
        msd_plot_modal_test(r->plot, test);
    cli_finish(r, report);
    return 0;
}

static int job(request *r)
{
    if (fitted.count == 0)
        fail_usage("--fit is needed, as in --fit m,b,k");
    msd_fit *fit;
    check(
        msd_fit_new(&fit, r->model, read_log(r->second_operand),
                    parse_drive(&signals, NULL, hold, r->inputs.count ? r->inputs.items[0] : NULL),
                    join_words(&fitted, ","), &failure));
    own_fit(fit);
    if (frequency)
        msd_fit_take_as_frequency(fit);
    for (size_t i = 0; i < r->columns.count; i++) {
        const char *name, *column = split_at(&name, r->columns.items[i], '=');
        check(msd_fit_set_column(fit, name, column, &failure));
    }
    const char *unit = msd_fit_is_of_frequency(fit) ? FREQUENCY : "s";
    check(msd_fit_set_window(fit, from ? parse_number("from", from, unit) : 0,
                             until ? parse_number("until", until, unit) : INFINITY, &failure));
    if (r->inputs.count)
        check(msd_fit_use_input(fit, r->inputs.items[0], &failure));
    for (size_t i = 0; i < r->outputs.count; i++)
        check(msd_fit_use_output(fit, r->outputs.items[i], &failure));
    if (seed)
        msd_fit_set_seed(fit, parse_count("seed", seed));
    check(msd_fit_solve(fit, &failure));

    msd_report *report = new_report(r, r->format);
    check(msd_report_fit(report, fit, &failure));
    if (r->plot)
        msd_plot_fit(r->plot, fit);
    cli_finish(r, report);
    return msd_fit_converged(fit) ? 0 : EXIT_CHECK_FAILED;
}

int main(int argc, char **argv)
{
    const request r = cli_start(&TOOL, argc, argv);
    cli_run(r, mode_count ? find_modes : decrement ? find_decrement : job);
}
