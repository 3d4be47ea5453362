#include "common/cli.h"

#include <string.h>

static bool symbolic, passive, estimates, explain;
static const char *normalization, *count_text, *tested;
static word_list kept, directions, trial;

static const tool TOOL = {
    "msd-modes",
    "Find a model's natural frequencies and mode shapes.",
    .formats = "text|json|csv|latex",
    .takes = TAKES_HZ | TAKES_INIT | TAKES_PLOT | TAKES_PAIRS,
    .options =
        (const option[]){
            {"count", "N", "find only the lowest N (20 of a large model)", .word = &count_text},
            {"symbolic", NULL, "give the matrices and frequencies in symbols", .flag = &symbolic},
            {"keep", "NAME[,...]", "the same, with only these as symbols", .list = &kept},
            {"explain", NULL, "show the working, and the motion from init", .flag = &explain},
            {"normalize", "mass|first|max", "make this 1 in each shape (default mass)",
             .word = &normalization},
            {"normalise", "HOW", .word = &normalization},
            {"estimates", NULL, "add Rayleigh's and Dunkerley's estimates", .flag = &estimates},
            {"trial", "X1,X2,...", "the shape for Rayleigh's", .list = &trial},
            {"direction", "x|y|z|all|NAME[,...]", "the axis or nodes that the ground moves",
             .list = &directions},
            {"mac", "FILE", "compare shapes with those in this JSON", .word = &tested},
            {"passive", NULL, "leave out forces that modes cannot hold", .flag = &passive},
            {0}},
    .examples = "  msd-modes building.msd --plot shapes.png\n"
                "  msd-modes two-masses.msd --symbolic\n"
                "  msd-modes half-car.msd --set m=1500 --format json\n"};

static msd_normalization chosen_normalization(void)
{
    static const char *const names[] = {
        [MSD_UNIT_MASS] = "mass", [MSD_UNIT_FIRST] = "first", [MSD_UNIT_LARGEST] = "max"};
    for (msd_normalization how = MSD_UNIT_MASS; how <= MSD_UNIT_LARGEST; how++)
        if (!strcmp(normalization, names[how]))
            return how;
    fail_usage("--normalize takes mass, first or max, not '%s'", normalization);
}

static const msd_modes *find_modes(const request *r)
{
    msd_modes *modes;
    const msd_system *system = numeric_system(r);
    check(count_text
              ? msd_modes_new_lowest(&modes, system, parse_count("count", count_text), &failure)
              : msd_modes_new(&modes, system, &failure));
    own_modes(modes);
    for (size_t k = 0; k < r->outputs.count && !r->open_loop; k++)
        check(msd_modes_show_node(modes, r->outputs.items[k], &failure));
    if (directions.count)
        check(msd_modes_set_direction(modes, join_words(&directions, ","), &failure));
    if (normalization)
        check(msd_modes_normalize(modes, chosen_normalization(), &failure));
    return modes;
}

static int job(request *r)
{
    const bool has_values = msd_model_has_values(r->model);
    symbolic |= kept.count > 0 || (explain && !has_values);
    estimates |= trial.count > 0;
    if (r->inputs.count)
        fail_usage("--input goes with --feedback here");
    msd_model_set_passive(r->model, passive);
    const msd_modes *modes =
        !symbolic || r->plot || estimates || tested || has_values ? find_modes(r) : NULL;
    msd_mode_formulas *formulas = NULL;
    if (symbolic)
        check(msd_mode_formulas_new(&formulas, symbolic_system(r, &kept), &failure));
    own_mode_formulas(formulas);

    msd_report *report = new_report(r, r->format);
    if (explain)
        check(msd_report_modal_working(report, modes, formulas, &failure));
    if (modes && !(tested && r->format == MSD_CSV))
        check(msd_report_modes(report, modes, &failure));
    msd_mac *mac = NULL;
    if (tested) {
        claim_input(tested);
        check(msd_mac_read(&mac, modes, tested, &failure));
        check(msd_report_mac(report, own_mac(mac), &failure));
    }
    if (estimates) {
        size_t count;
        const double *shape = parse_numbers(&count, "trial", &trial, NULL);
        check(msd_report_estimates(report, modes, shape, count, &failure));
    }
    if (formulas)
        check(msd_report_mode_formulas(report, formulas, &failure));
    if (r->plot && mac)
        msd_plot_mac(r->plot, mac);
    else if (r->plot)
        msd_plot_modes(r->plot, modes);
    cli_finish(r, report);
    return 0;
}

int main(int argc, char **argv)
{
    cli_run(cli_start(&TOOL, argc, argv), job);
}
