#include "common/cli.h"

static const char *minimized, *maximized;
static word_list ranges, constraints;

static const tool TOOL = {
    "msd-tune",
    "Search for the parameter values that make a design best.",
    .formats = "text|json",
    .takes = TAKES_LOGS | TAKES_HZ | TAKES_INIT | TAKES_PAIRS | TAKES_PLOT | TAKES_CHARACTERISTIC,
    .options =
        (const option[]){
            {"vary", "NAME=LOW:HIGH", "search this range of a parameter", .list = &ranges},
            {"minimize", "MEASURE", "make this least; see msd-sweep for measures",
             .word = &minimized},
            {"maximize", "MEASURE", "make this greatest", .word = &maximized},
            {"minimise", "MEASURE", .word = &minimized},
            {"maximise", "MEASURE", .word = &maximized},
            {"subject-to", "'MEASURE < LIMIT'", "keep to this, or with >", .list = &constraints},
            {0}},
    .more_options = SCENARIO_OPTIONS,
    .signals = &scenario_signals,
    .examples = "  msd-tune one-mass.msd --vary b=0.1:30 --minimize rise_time \\\n"
                "      --subject-to 'overshoot < 5' --plot tuned.png\n"
                "  msd-tune geared-drive.msd --vary K=0.1:1 --minimize max_real\n"};

static int job(request *r)
{
    if (ranges.count == 0 || !minimized == !maximized)
        fail_usage("--vary is needed, and one of --minimize and --maximize");
    msd_tune *tune = own_tune(msd_tune_new(r->model));
    for (size_t i = 0; i < ranges.count; i++) {
        const char *name, *low, *high, *rest = split_at(&name, ranges.items[i], '=');
        rest = rest ? split_at(&low, rest, ':') : NULL;
        if (!rest || split_at(&high, rest, ':'))
            fail_usage("--vary takes NAME=LOW:HIGH, not '%s'", ranges.items[i]);
        check(msd_tune_vary(tune, name, low, high, &failure));
    }
    scenario_apply(msd_tune_scenario(tune), r);
    check(minimized ? msd_tune_minimize(tune, minimized, &failure)
                    : msd_tune_maximize(tune, maximized, &failure));
    for (size_t i = 0; i < constraints.count; i++)
        check(msd_tune_constrain(tune, constraints.items[i], &failure));
    msd_tune_set_seed(tune, scenario_seed());
    msd_tune_set_jobs(tune, scenario_jobs());
    check(msd_tune_solve(tune, &failure));

    msd_report *report = new_report(r, r->format);
    check(msd_report_tune(report, tune, &failure));
    if (r->plot)
        check(msd_plot_tune(r->plot, tune, &failure));
    cli_finish(r, report);
    return msd_tune_is_feasible(tune) ? 0 : EXIT_CHECK_FAILED;
}

int main(int argc, char **argv)
{
    cli_run(cli_start(&TOOL, argc, argv), job);
}
