#include "common/cli.h"

#include <math.h>
#include <string.h>

static bool free_body, blocks, values, animate;
static const char *mode, *until, *layout_name;
static word_list signals;

static const tool TOOL = {
    "msd-draw",
    "Draw a model as a book would, with no hints on where its parts go.",
    .takes = TAKES_INIT | TAKES_PICTURE,
    .options =
        (const option[]){
            {"values", NULL, "label the schematic with numbers too", .flag = &values},
            {"free-body", NULL, "draw each mass with the forces on it", .flag = &free_body},
            {"blocks", NULL, "draw its block diagram", .flag = &blocks},
            {"layout", "NAME", "sideways, upright, hanging or storeys", .word = &layout_name},
            {"animate", NULL, "set an SVG of the schematic moving", .flag = &animate},
            {"mode", "N", "move with this mode, from 1", .word = &mode},
            {"drive", "[INPUT=]SIGNAL", "or with the response to this", .list = &signals},
            {"until", "T", "up to this time", .word = &until},
            {0}},
    .signals = &signals,
    .examples = "  msd-draw quarter-car.msd --layout upright --plot car.png\n"
                "  msd-draw two-masses.msd --free-body --plot forces.pdf\n"
                "  msd-draw building.msd --layout storeys --mode 2 --plot sway.svg\n"};

int main(int argc, char **argv)
{
    request r = cli_start(&TOOL, argc, argv);
    const char *path = r.plot_path ? r.plot_path : "-";
    const msd_terminal terminal = terminal_for(path);
    animate |= mode != NULL;
    if (free_body + blocks + (values || animate) > 1)
        fail_usage("--free-body and --blocks each go alone, with no --values or --animate");
    if (animate && terminal != MSD_SVG)
        fail_usage("--animate needs --plot with a name that ends in .svg");
    if ((signals.count || until) && (!animate || mode))
        fail_usage("--drive and --until go with --animate, and not with --mode");

    msd_drawing *drawing;
    msd_layout layout = MSD_LAYOUT_NATURAL;
    if (layout_name)
        check(msd_layout_find(&layout, layout_name, &failure));
    check(msd_drawing_new_turned(&drawing, r.model,
                                 free_body ? MSD_FREE_BODIES
                                 : blocks  ? MSD_BLOCKS
                                 : values  ? MSD_SCHEMATIC_WITH_VALUES
                                           : MSD_SCHEMATIC,
                                 layout, r.title, &failure));
    own_drawing(drawing);
    if (r.width)
        check(msd_drawing_set_size(drawing, r.width, r.height, &failure));
    if (mode)
        check(msd_drawing_animate_mode(drawing, parse_count("mode", mode) - 1, &failure));
    else if (animate)
        check(msd_drawing_animate(drawing, parse_drive(&signals, NULL, false, NULL),
                                  until ? parse_number("until", until, "s") : NAN, &failure));
    if (terminal == MSD_SVG) {
        const char *svg = own_string(msd_drawing_svg(drawing));
        file_write(path, svg, strlen(svg));
    } else {
        script_write(own_string(msd_drawing_script(drawing, terminal)), path);
    }
    files_commit();
    leave(0);
}
