#include "common/cli.h"

#include <math.h>

static bool margins, nyquist, certify, symbolic;
static const char *from_text, *to_text, *samples_text, *amplitude_text;
static const char *broken_at, *band, *weighting;
static word_list at, spectra, kept;

static const tool TOOL = {
    "msd-freq",
    "Give a model's frequency response, with its true peak, bandwidth and margins.",
    .formats = "text|json|csv|latex",
    .takes = TAKES_HZ | TAKES_PAIRS | TAKES_PLOT,
    .options =
        (const option[]){
            {"at", "W[,...]", "sample here, in rad/s or as 5Hz or 1450rpm", .list = &at},
            {"from", "W", "sample and plot from this frequency", .word = &from_text},
            {"to", "W", "sample and plot up to this frequency", .word = &to_text},
            {"samples", "N", "take this many, evenly on a log scale", .word = &samples_text},
            {"symbolic", NULL, "give the gain and phase as formulas", .flag = &symbolic},
            {"keep", "NAME[,...]", "the same, with only these as symbols", .list = &kept},
            {"margins", NULL, "take it as a loop gain, and give its margins", .flag = &margins},
            {"break", "VAR", "take the loop gain at this var", .word = &broken_at},
            {"psd", "[INPUT=]SPECTRUM", "RMS under a constant, @FILE or road(CLASS, SPEED)",
             .list = &spectra},
            {"psd-band", "LOW:HIGH", "keep the spectrum to these frequencies", .word = &band},
            {"weight", "Wk|Wd", "weight that RMS by ISO 2631-1", .word = &weighting},
            {"nyquist", NULL, "plot a Nyquist diagram, not a Bode diagram", .flag = &nyquist},
            {"amplitude", "A", "follow a nonlinear model under A sin(omega t)",
             .word = &amplitude_text},
            {"certify", NULL, "certify a large model too, however slowly", .flag = &certify},
            {0}},
    .examples = "  msd-freq absorber.msd --plot bode.png\n"
                "  msd-freq -e '4/(s*(s + 1)*(s + 2))' --margins --nyquist --plot loop.svg\n"
                "  msd-freq quarter-car.msd --from 1 --to 100 --samples 200 --format csv\n"};

/* With --feedback, the margins and their plot are those of `loop`. Otherwise it is NULL. */
static void report_one(const request *r, msd_report *report, const msd_frequency *f,
                       const msd_frequency *loop, const msd_spectrum *spectrum)
{
    double from = from_text ? parse_number("from", from_text, FREQUENCY) : NAN;
    double to = to_text ? parse_number("to", to_text, FREQUENCY) : NAN;
    msd_frequency_choose_range(&from, &to, loop ? loop : f);
    if (!(from > 0 && from < to))
        fail_usage("--from and --to need positive frequencies, the lower first");
    static double first[2]; /* cases that are compared share the first one's range */
    if (r->cases.count && first[0] > 0) {
        from = first[0];
        to = first[1];
    }
    first[0] = from;
    first[1] = to;
    size_t count;
    double *omega = parse_numbers(&count, "at", &at, FREQUENCY);
    if (samples_text) {
        count = parse_count("samples", samples_text);
        if (count < 2)
            fail_usage("--samples needs 2 or more");
        if (count > 2000000)
            fail(EXIT_LIMIT, "--samples is past the limit of 2000000");
        msd_frequency_space_evenly(omega = allocate(count, sizeof *omega), count, from, to);
    } else if (!at.count && r->format != MSD_TEXT && r->format != MSD_LATEX) {
        omega = allocate(msd_frequency_grid_count(f) + 2, sizeof *omega);
        count = msd_frequency_grid_between(omega, f, from, to);
    }
    check(msd_report_frequency(report, f, omega, count, &failure));
    if (spectrum)
        check(msd_report_rms(report, f, spectrum, &failure));
    if (loop)
        check(msd_report_margins(report, loop, &failure));
    if (r->plot && spectrum && !nyquist)
        check(msd_plot_spectrum(r->plot, f, spectrum, from, to, &failure));
    else if (r->plot)
        check(nyquist ? msd_plot_nyquist(r->plot, loop ? loop : f, from, to, &failure)
                      : msd_plot_bode(r->plot, loop ? loop : f, from, to, &failure));
}

static const msd_frequency *respond(const msd_system *system, size_t input, size_t output,
                                    bool with_margins)
{
    msd_frequency *frequency;
    const unsigned options = (with_margins ? MSD_WITH_MARGINS : 0) | (certify ? MSD_CERTIFY : 0);
    size_t count;
    const double *omega = parse_numbers(&count, "at", &at, FREQUENCY);
    double top = to_text ? parse_number("to", to_text, FREQUENCY) : NAN;
    for (size_t k = 0; k < count; k++)
        top = fmax(top, omega[k]);
    check(msd_frequency_new_up_to(&frequency, system, input, output, options, top, &failure));
    return own_frequency(frequency);
}

static const msd_frequency *respond_in_open_loop(const request *r)
{
    msd_system *system;
    size_t input = 0, output = 0;
    check(msd_system_new(&system, r->open_loop, &failure));
    own_system(system);
    if (r->loop_input)
        check(msd_system_find_input(&input, system, r->loop_input, &failure));
    if (r->loop_output)
        check(msd_system_find_output(&output, system, r->loop_output, &failure));
    return respond(system, input, output, true);
}

static void report_orbits(const request *r, msd_report *report, const msd_system *system,
                          size_t input, index_list outputs)
{
    if (margins || nyquist || samples_text || certify || spectra.count)
        fail_usage(
            "--amplitude cannot go with --margins, --nyquist, --samples, --psd or --certify");
    const double amplitude =
        parse_number("amplitude", amplitude_text, unit_of(msd_system_input_name(system, input)));
    size_t count;
    const double *omega = parse_numbers(&count, "at", &at, FREQUENCY);
    msd_orbits *orbits;
    check(count ? msd_orbits_new_at(&orbits, system, input, amplitude, omega, count, &failure)
                : msd_orbits_new(&orbits, system, input, amplitude,
                                 from_text ? parse_number("from", from_text, FREQUENCY) : NAN,
                                 to_text ? parse_number("to", to_text, FREQUENCY) : NAN, &failure));
    own_orbits(orbits);
    for (size_t k = 0; k < outputs.count; k++) {
        check(msd_report_orbits(report, orbits, outputs.items[k], &failure));
        if (r->plot)
            check(msd_plot_orbits(r->plot, orbits, outputs.items[k], &failure));
    }
}

/* One that names the input, or else one that names none. */
static const msd_spectrum *spectrum_for(const named_spectrum *given, size_t input)
{
    const msd_spectrum *found = NULL;
    for (size_t named, order; given->spectrum; given++) {
        if (given->input)
            check(msd_model_find_input(&named, &order, values_model(), given->input, &failure));
        found = (given->input ? named == input : !found) ? given->spectrum : found;
    }
    return found;
}

static void report_formulas(msd_report *report, const msd_system *system, size_t input,
                            size_t output)
{
    msd_transfer *transfer;
    check(msd_transfer_new(&transfer, system, input, output, &failure));
    check(msd_report_polar_formulas(report, own_transfer(transfer), &failure));
}

static int job(request *r)
{
    symbolic |= kept.count > 0;
    if (at.count && (samples_text || from_text || to_text))
        fail_usage("give --at, or --from, --to and --samples, but not both");
    if (nyquist && !r->plot)
        fail_usage("--nyquist goes with --plot");
    if (broken_at && (r->inputs.count || r->outputs.count || spectra.count || amplitude_text))
        fail_usage("--break cannot go with --input, --output, --psd or --amplitude");
    if (symbolic && amplitude_text)
        fail_usage("--amplitude works in numbers, so it cannot go with --symbolic or --keep");
    if (broken_at && r->case_number == 0)
        check(msd_model_break_loop(r->model, broken_at, &failure));
    const bool numeric = !symbolic || at.count || samples_text || from_text || to_text || margins ||
                         spectra.count || r->plot;
    const msd_system *in_symbols = symbolic ? symbolic_system(r, &kept) : NULL;
    const msd_system *system = numeric ? numeric_system(r) : in_symbols;
    index_list inputs = chosen_inputs(r, system), outputs = chosen_outputs(r, system);
    inputs.count = broken_at ? 1 : inputs.count;
    const named_spectrum *given = parse_spectra(&spectra, band, weighting);
    if (msd_model_unknown_count(r->model) > 2000 && outputs.count > 200)
        fail(EXIT_LIMIT,
             "the outputs of a large model are past the limit of 200; choose with --output");
    if (inputs.count == 0)
        fail(EXIT_BAD_INPUT,
             "the model has no input, so it has no frequency response; write its force as f(t)");
    const msd_frequency *loop =
        margins && r->open_loop && !broken_at && !amplitude_text ? respond_in_open_loop(r) : NULL;
    msd_report *report = new_report(r, r->format);
    for (size_t i = 0; i < inputs.count; i++) {
        const size_t input = inputs.items[i];
        if (amplitude_text)
            report_orbits(r, report, system, input, outputs);
        for (size_t k = 0; k < outputs.count && !amplitude_text; k++) {
            if (numeric)
                report_one(r, report, respond(system, input, outputs.items[k], margins && !loop),
                           loop, spectrum_for(given, input));
            if (symbolic)
                report_formulas(report, in_symbols, input, outputs.items[k]);
        }
    }
    cli_finish(r, report);
    return 0;
}

int main(int argc, char **argv)
{
    cli_run(cli_start(&TOOL, argc, argv), job);
}
