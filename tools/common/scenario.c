/* How a design is measured, for msd-sweep and msd-tune alike. */
#include "common/cli.h"

#include <string.h>

word_list scenario_signals;
static word_list spectra;
static bool deviation, hold;
static const char *until, *from, *psd_band, *band, *jobs, *broken_at, *weighting, *seed;

const option SCENARIO_OPTIONS[] = {
    {"drive", "[INPUT=]SIGNAL", "an expression in t, or @LOG.csv[:COLUMN]",
     .list = &scenario_signals},
    {"hold", NULL, "hold each logged value until the next", .flag = &hold},
    {"until", "T", "the end time", .word = &until},
    {"from", "T", "measure the motion from this time", .word = &from},
    {"psd", "[INPUT=]SPECTRUM", "a constant, @FILE or road(CLASS, SPEED)", .list = &spectra},
    {"psd-band", "LOW:HIGH", "keep the spectrum to these frequencies", .word = &psd_band},
    {"weight", "Wk|Wd", "weight each RMS under it by ISO 2631-1", .word = &weighting},
    {"break", "VAR", "take margins of the loop through this var", .word = &broken_at},
    {"deviation", NULL, "take step metrics from static equilibrium", .flag = &deviation},
    {"band", "P", "settling band in percent (default 2)", .word = &band},
    {"seed", "N", "seed whatever is random (default 1)", .word = &seed},
    {"jobs", "N", "use this many threads (default: every core)", .word = &jobs},
    {0}};

void scenario_apply(msd_scenario *scenario, const request *r)
{
    if (r->inputs.count > 1 || r->outputs.count > 1)
        fail_usage("--input and --output take one name here; for more, write measures as peak(x)");
    const char *input = r->inputs.count ? r->inputs.items[0] : NULL;
    msd_scenario_set_hertz(scenario, r->hertz);
    if (input)
        check(msd_scenario_set_input(scenario, input, &failure));
    if (r->outputs.count)
        check(msd_scenario_set_output(scenario, r->outputs.items[0], &failure));
    if (broken_at)
        check(msd_scenario_set_loop(scenario, broken_at, &failure));
    const bool has_road = strstr(join_words(&scenario_signals, " "), "road(");
    if (scenario_signals.count) {
        msd_drive *drive = parse_drive(&scenario_signals, NULL, hold, input);
        set_road(drive, has_road ? psd_band : NULL, seed);
        msd_scenario_set_drive(scenario, drive);
    }
    if (until)
        check(msd_scenario_set_end(scenario, parse_number("until", until, "s"), &failure));
    if (from)
        check(msd_scenario_set_from(scenario, parse_number("from", from, "s"), &failure));
    for (const named_spectrum *s =
             parse_spectra(&spectra, has_road && !spectra.count ? NULL : psd_band, weighting);
         s->spectrum; s++)
        check(msd_scenario_add_spectrum(scenario, s->input ? s->input : input, s->spectrum,
                                        &failure));
    if (band)
        check(msd_scenario_set_band(scenario, parse_number("band", band, "%"), &failure));
    msd_scenario_set_start(scenario, deviation ? MSD_FROM_EQUILIBRIUM : MSD_FROM_INIT);
}

size_t scenario_jobs(void)
{
    if (jobs && parse_count("jobs", jobs) == 0)
        fail_usage("--jobs needs 1 or more");
    return jobs ? parse_count("jobs", jobs) : 0;
}

unsigned long scenario_seed(void)
{
    return seed ? parse_count("seed", seed) : 1;
}
