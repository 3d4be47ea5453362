#include "common/cli.h"
#include "matfile.h"

static bool hold, energy;
static const char *dt, *until, *method_name = "exact", *save_path, *variable;
static word_list signals, limits;

static const tool TOOL = {
    "msd-sim",
    "Step a model through time, and write a row for each step.",
    .formats = "csv|json|text",
    .takes = TAKES_INIT | TAKES_PAIRS | TAKES_PLOT,
    .options =
        (const option[]){
            {"dt", "T", "the time step", .word = &dt},
            {"until", "T", "the end time", .word = &until},
            {"method", "NAME", "exact (default), euler, rk4 or trapezoid", .word = &method_name},
            {"drive", "[INPUT=]SIGNAL", "an expression in t, or @LOG.csv[:COLUMN]",
             .list = &signals},
            {"hold", NULL, "hold each logged value until the next", .flag = &hold},
            {"limit", "INPUT=MAX", "clamp an input to within MAX of zero", .list = &limits},
            {"energy", NULL, "add kinetic, potential, dissipated and work", .flag = &energy},
            {"save", "FILE.mat", "also save the rows as a matrix", .word = &save_path},
            {"variable", "NAME", "that matrix's name (default outputdata)", .word = &variable},
            {0}},
    .examples = "  msd-sim one-mass.msd --drive '20 - 20*step(t - 5)' --until 10 --plot push.png\n"
                "  msd-sim first-order.msd --method euler --dt 0.1 --save output.mat\n"
                "  msd-sim quarter-car.msd --drive road=@road.csv:height --energy\n"};

int main(int argc, char **argv)
{
    request r = cli_start(&TOOL, argc, argv);
    if (variable && !save_path)
        fail_usage("--variable goes with --save");
    const msd_system *system = numeric_system(&r);
    index_list inputs = chosen_inputs(&r, system), outputs = chosen_outputs(&r, system);
    const msd_drive *drive =
        parse_drive(&signals, &limits, hold, r.inputs.count ? r.inputs.items[0] : NULL);
    msd_simulation *simulation;
    msd_method method;
    check(msd_simulation_new(&simulation, system, drive, &failure));
    own_simulation(simulation);
    check(msd_method_find(&method, method_name, &failure));
    check(msd_simulation_set_method(simulation, method, &failure));
    if (dt)
        check(msd_simulation_set_step(simulation, parse_number("dt", dt), &failure));
    if (until)
        check(msd_simulation_set_end(simulation, parse_number("until", until), &failure));
    if (energy)
        check(msd_simulation_add_energy(simulation, &failure));
    for (size_t i = 0; i < inputs.count; i++)
        check(msd_simulation_show_input(simulation, inputs.items[i], &failure));
    for (size_t i = 0; i < outputs.count; i++)
        check(msd_simulation_show_output(simulation, outputs.items[i], &failure));

    msd_table *table;
    check(msd_simulation_run(&table, simulation, &failure));
    own_table(table);
    matfile *saved =
        save_path ? matfile_follow(table, save_path, variable ? variable : "outputdata") : NULL;
    if (r.plot)
        check(msd_plot_table(r.plot, table, &failure));
    cli_write_table(&r, table);
    if (saved)
        matfile_write(saved);
    cli_finish(&r, NULL);
    leave(0);
}
