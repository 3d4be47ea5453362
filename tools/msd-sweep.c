#include "common/cli.h"

#include <string.h>

static bool locus, summary, is_random;
static const char *shard, *samples;
static word_list axes, measures, constraints, orders;

static const tool TOOL = {
    "msd-sweep",
    "Measure a model over a grid of parameter values, or random ones.",
    .formats = "csv|json|text",
    .takes = TAKES_HZ | TAKES_LOGS | TAKES_INIT | TAKES_PAIRS | TAKES_PLOT | TAKES_CHARACTERISTIC,
    .options =
        (const option[]){
            {"vary", "NAME=FROM:TO:COUNT[:log]",
             "vary this; the last given varies fastest.\n"
             "                               Or normal(MEAN, SD) or uniform(LOW, HIGH)",
             .list = &axes},
            {"measure", "MEASURE[,...]",
             "such as verdict, overshoot, peak_gain(x),\n"
             "                               k*peak(x), gain(x, 5Hz) or random_rms(x)",
             .list = &measures},
            {"samples", "N", "draw this many (default 1000)", .word = &samples},
            {"subject-to", "'MEASURE < LIMIT'", "pass only if this holds, or with >",
             .list = &constraints},
            {"summary", NULL, "give spreads and the yield in place of rows", .flag = &summary},
            {"orders", "N[,...]", "find critical speeds, for a Campbell diagram", .list = &orders},
            {"shard", "I/N", "do only share I, from 1, of N", .word = &shard},
            {"locus", NULL, "plot the paths of the poles", .flag = &locus},
            {0}},
    .more_options = SCENARIO_OPTIONS,
    .signals = &scenario_signals,
    .examples =
        "  msd-sweep one-mass.msd --vary b=0:20:41 --measure overshoot,settling_time\n"
        "  msd-sweep geared-drive.msd --vary K=0.01:2:300:log --locus --plot locus.png\n"
        "  msd-sweep one-mass.msd --vary 'k=normal(50, 5%)' \\\n"
        "      --subject-to 'peak_gain < 0.1' --summary --plot spread.png\n"
        "  parallel -k msd-sweep one-mass.msd --vary k=1:99:1e6 --shard {}/4 ::: 1 2 3 4\n"};

/* normal(MEAN, SD) or uniform(LOW, HIGH). False if it is neither. */
static bool add_drawn(msd_sweep *sweep, const char *name, const char *text)
{
    const char *word, *arguments = split_at(&word, text, '(');
    const bool normal = !strcmp(word, "normal");
    if (!arguments || (!normal && strcmp(word, "uniform") != 0))
        return false;
    char *inside = (char *)join_words(&(word_list){&arguments, 1}, ""), *end = strrchr(inside, ')');
    const bool closed = end && !end[1 + strspn(end + 1, " ")];
    if (closed)
        *end = '\0';
    const word_list two = split_commas(&(word_list){(const char *[]){inside}, 1});
    if (!closed || two.count != 2)
        fail_usage("--vary takes NAME=normal(MEAN, SD) or NAME=uniform(LOW, HIGH); not '%s'", text);
    check(msd_sweep_draw(sweep, name, normal ? MSD_NORMAL : MSD_UNIFORM, two.items[0], two.items[1],
                         &failure));
    return is_random = true;
}

static void add_axis(msd_sweep *sweep, const char *text)
{
    const char *name, *from = NULL, *to = NULL, *count = NULL;
    const char *rest = split_at(&name, text, '=');
    if (rest && add_drawn(sweep, name, rest))
        return;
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

static msd_sweep *set_up(const request *r)
{
    msd_sweep *sweep = own_sweep(msd_sweep_new(r->model));
    for (size_t i = 0; i < axes.count; i++)
        add_axis(sweep, axes.items[i]);
    scenario_apply(msd_sweep_scenario(sweep), r);
    measures = split_commas(&measures);
    for (size_t i = 0; i < measures.count; i++)
        check(msd_sweep_measure(sweep, measures.items[i], &failure));
    for (size_t i = 0; i < constraints.count; i++)
        check(msd_sweep_constrain(sweep, constraints.items[i], &failure));
    if (samples && !is_random)
        fail_usage("--samples goes with --vary 'NAME=normal(MEAN, SD)' or uniform(LOW, HIGH)");
    if (samples)
        check(msd_sweep_set_samples(sweep, parse_count("samples", samples), &failure));
    msd_sweep_set_seed(sweep, scenario_seed());
    msd_sweep_set_jobs(sweep, scenario_jobs());
    if (shard)
        set_shard(sweep);
    if (locus)
        msd_sweep_trace_poles(sweep);
    return sweep;
}

/* Unless others are asked for, the rows then have every natural frequency. */
static void find_crossings(const request *r, msd_sweep *sweep, msd_report *report)
{
    size_t count;
    const double *multiples = parse_numbers(&count, "orders", &orders, "1");
    msd_campbell *campbell;
    check(msd_campbell_new(&campbell, sweep, multiples, count, &failure));
    check(msd_report_campbell(report, own_campbell(campbell), &failure));
    if (r->plot)
        msd_plot_campbell(r->plot, campbell);
    for (size_t mode = 1; mode <= msd_campbell_mode_count(campbell) && measures.count == 0;
         mode++) {
        char name[32];
        (void)snprintf(name, sizeof name, "frequency(%zu)", mode);
        check(msd_sweep_measure(sweep, name, &failure));
    }
}

static int job(request *r)
{
    if (axes.count == 0)
        fail_usage("--vary is needed, as in --vary b=0:20:41");
    if (locus && !r->plot)
        fail_usage("--locus goes with --plot");
    if (orders.count && (locus || summary || shard))
        fail_usage("--orders cannot go with --locus, --summary or --shard");
    msd_sweep *sweep = set_up(r);
    msd_report *report = summary || orders.count ? new_report(r, r->format) : NULL;
    if (orders.count)
        find_crossings(r, sweep, report);
    if (orders.count && r->format != MSD_JSON && (r->format == MSD_CSV || measures.count == 0)) {
        cli_finish(r, report);
        return 0;
    }
    msd_table *table;
    check(msd_sweep_run(&table, sweep, &failure));
    own_table(table);
    if (r->plot && !orders.count)
        check(msd_plot_table(r->plot, table, &failure));
    if (summary) {
        msd_distribution *distribution;
        check(msd_distribution_new(&distribution, table, &failure));
        check(msd_report_distribution(report, own_distribution(distribution), &failure));
    } else {
        cli_write_table(r, table, report);
    }
    cli_finish(r, summary ? report : NULL);
    return 0;
}

int main(int argc, char **argv)
{
    request r = cli_start(&TOOL, argc, argv);
    r.format = (summary || orders.count) && !r.format_given ? MSD_TEXT : r.format;
    cli_run(r, job);
}
