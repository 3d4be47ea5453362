#include "common/cli.h"

#include <string.h>

static bool locus;
static const char *shard;
static word_list axes, measures;

static const tool TOOL = {
    "msd-sweep",
    "Measure a model over a grid of parameter values.",
    .formats = "csv|json|text",
    .takes = TAKES_HZ | TAKES_LOGS | TAKES_INIT | TAKES_PAIRS | TAKES_PLOT | TAKES_CHARACTERISTIC,
    .options =
        (const option[]){{"vary", "NAME=FROM:TO:COUNT[:log]",
                          "vary this; the last given varies fastest", .list = &axes},
                         {"measure", "MEASURE[,...]",
                          "such as verdict, overshoot, peak_gain(x),\n"
                          "                               k*peak(x), gain(x, 5Hz) or random_rms(x)",
                          .list = &measures},
                         {"shard", "I/N", "do only share I, from 1, of N", .word = &shard},
                         {"locus", NULL, "plot the paths of the poles", .flag = &locus},
                         {0}},
    .more_options = SCENARIO_OPTIONS,
    .signals = &scenario_signals,
    .examples =
        "  msd-sweep one-mass.msd --vary b=0:20:41 --measure overshoot,settling_time\n"
        "  msd-sweep geared-drive.msd --vary K=0.01:2:300:log --locus --plot locus.png\n"
        "  parallel -k msd-sweep one-mass.msd --vary k=1:99:1e6 --shard {}/4 ::: 1 2 3 4\n"};

static void add_axis(msd_sweep *sweep, const char *text)
{
    const char *name, *from = NULL, *to = NULL, *count = NULL;
    const char *rest = split_at(&name, text, '=');
    rest = rest ? split_at(&from, rest, ':') : NULL;
    rest = rest ? split_at(&to, rest, ':') : NULL;
    rest = rest ? split_at(&count, rest, ':') : NULL;
    if (!count || (rest && strcmp(rest, "log") != 0))
        fail_usage("--vary takes NAME=FROM:TO:COUNT, or that with :log; not '%s'", text);
    check(msd_sweep_vary(sweep, name, from, to, parse_count("vary", count),
                         rest ? MSD_LOGARITHMIC : MSD_LINEAR, &failure));
}

static void set_shard(msd_sweep *sweep)
{
    const char *index, *count = split_at(&index, shard, '/');
    if (!count || msd_sweep_set_shard(sweep, parse_count("shard", index) - 1,
                                      parse_count("shard", count), NULL))
        fail_usage("--shard takes I/N, with I from 1 to N; not '%s'", shard);
}

static int job(request *r)
{
    if (axes.count == 0)
        fail_usage("--vary is needed, as in --vary b=0:20:41");
    if (locus && !r->plot)
        fail_usage("--locus goes with --plot");
    msd_sweep *sweep = own_sweep(msd_sweep_new(r->model));
    for (size_t i = 0; i < axes.count; i++)
        add_axis(sweep, axes.items[i]);
    scenario_apply(msd_sweep_scenario(sweep), r);
    measures = split_commas(&measures);
    for (size_t i = 0; i < measures.count; i++)
        check(msd_sweep_measure(sweep, measures.items[i], &failure));
    msd_sweep_set_jobs(sweep, scenario_jobs());
    if (shard)
        set_shard(sweep);
    if (locus)
        msd_sweep_trace_poles(sweep);

    msd_table *table;
    check(msd_sweep_run(&table, sweep, &failure));
    own_table(table);
    if (r->plot)
        check(msd_plot_table(r->plot, table, &failure));
    cli_write_table(r, table, NULL);
    cli_finish(r, NULL);
    return 0;
}

int main(int argc, char **argv)
{
    cli_run(cli_start(&TOOL, argc, argv), job);
}
