#include "common/cli.h"

static const tool TOOL = {"msd-modes",
                          "Find the natural frequencies and mode shapes of a model of elements.",
                          .formats = "text|json|csv",
                          .takes = TAKES_PLOT,
                          .options = (const option[]){{0}},
                          .examples = "  msd-modes building.msd --plot shapes.png\n"
                                      "  msd-modes half-car.msd --set m=1500 --format json\n"};

int main(int argc, char **argv)
{
    request r = cli_start(&TOOL, argc, argv);
    msd_modes *modes;
    check(msd_modes_new(&modes, numeric_system(&r), &failure));
    msd_report *report = own_report(msd_report_new(r.format));
    check(msd_report_modes(report, own_modes(modes), &failure));
    if (r.plot)
        msd_plot_modes(r.plot, modes);
    cli_finish(&r, report);
    leave(0);
}
