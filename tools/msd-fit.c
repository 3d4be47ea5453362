#include "common/cli.h"

static bool hold;
static const char *seed;
static word_list fitted, columns, signals;

static const tool TOOL = {
    "msd-fit",
    "Find a model's parameters from a measured log.",
    "LOG",
    .formats = "text|json",
    .takes = TAKES_SI | TAKES_INIT | TAKES_OUTPUT | TAKES_PLOT,
    .options =
        (const option[]){
            {"fit", "NAME[,...]", "the parameters to find; they need no values", .list = &fitted},
            {"column", "NAME=COLUMN", "take t or a signal from this header or number",
             .list = &columns},
            {"drive", "[INPUT=]SIGNAL", "an expression in t, or @LOG.csv[:COLUMN]",
             .list = &signals},
            {"hold", NULL, "hold each logged input until the next row", .flag = &hold},
            {"seed", "N", "seed the random starts (default 1)", .word = &seed},
            {0}},
    .signals = &signals,
    .examples = "  msd-fit ring-down.msd ring-down.csv --fit b,k,x0,v0,offset --plot fit.png\n"
                "  msd-fit one-mass.msd rig.csv --fit m,b,k --column x=Position --column f=3\n"};

int main(int argc, char **argv)
{
    request r = cli_start(&TOOL, argc, argv);
    if (fitted.count == 0)
        fail_usage("--fit is needed, as in --fit m,b,k");
    msd_log *log;
    msd_fit *fit;
    claim_input(r.second_operand);
    check(msd_log_read(&log, r.second_operand, &failure));
    own_log(log);
    check(msd_fit_new(&fit, r.model, log, parse_drive(&signals, NULL, hold, NULL),
                      join_words(&fitted, ","), &failure));
    own_fit(fit);
    for (size_t i = 0; i < columns.count; i++) {
        const char *name, *column = split_at(&name, columns.items[i], '=');
        if (!column)
            fail_usage("--column takes NAME=HEADER or NAME=NUMBER, not '%s'", name);
        check(msd_fit_set_column(fit, name, column, &failure));
    }
    for (size_t i = 0; i < r.outputs.count; i++)
        check(msd_fit_use_output(fit, r.outputs.items[i], &failure));
    if (seed)
        msd_fit_set_seed(fit, parse_count("seed", seed));
    check(msd_fit_solve(fit, &failure));

    msd_report *report = new_report(&r, r.format);
    check(msd_report_fit(report, fit, &failure));
    if (r.plot)
        msd_plot_fit(r.plot, fit);
    cli_finish(&r, report);
    leave(msd_fit_converged(fit) ? 0 : EXIT_CHECK_FAILED);
}
