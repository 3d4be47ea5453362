#include "common/cli.h"

static bool symbolic, passive;
static word_list kept, directions;

static const tool TOOL = {
    "msd-modes",
    "Find a model's natural frequencies and mode shapes.",
    .formats = "text|json|csv|latex",
    .takes = TAKES_HZ | TAKES_PLOT,
    .options =
        (const option[]){
            {"symbolic", NULL, "give the matrices and frequencies in symbols", .flag = &symbolic},
            {"keep", "NAME[,...]", "the same, with only these as symbols", .list = &kept},
            {"direction", "all|NAME[,...]", "these coordinates move with the ground",
             .list = &directions},
            {"passive", NULL, "leave out forces that modes cannot hold", .flag = &passive},
            {0}},
    .examples = "  msd-modes building.msd --plot shapes.png\n"
                "  msd-modes two-masses.msd --symbolic\n"
                "  msd-modes half-car.msd --set m=1500 --format json\n"};

static int job(request *r)
{
    msd_report *report = new_report(r, r->format);
    symbolic |= kept.count > 0;
    msd_model_set_passive(r->model, passive);
    if (!symbolic || r->plot || msd_model_has_values(r->model)) {
        msd_modes *modes;
        check(msd_modes_new(&modes, numeric_system(r), &failure));
        own_modes(modes);
        if (directions.count)
            check(msd_modes_set_direction(modes, join_words(&directions, ","), &failure));
        check(msd_report_modes(report, modes, &failure));
        if (r->plot)
            msd_plot_modes(r->plot, modes);
    }
    if (symbolic) {
        msd_mode_formulas *formulas;
        check(msd_mode_formulas_new(&formulas, symbolic_system(r, &kept), &failure));
        check(msd_report_mode_formulas(report, own_mode_formulas(formulas), &failure));
    }
    cli_finish(r, report);
    return 0;
}

int main(int argc, char **argv)
{
    cli_run(cli_start(&TOOL, argc, argv), job);
}
