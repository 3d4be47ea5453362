#include "common/cli.h"

static bool numeric, full, explain, nested;
static word_list kept;

static const tool TOOL = {
    "msd-tf",
    "Derive a model's transfer functions, in symbols and in lowest terms.",
    .formats = "text|json|latex|octave|python",
    .takes = TAKES_INIT | TAKES_PAIRS,
    .options =
        (const option[]){
            {"numeric", NULL, "put in every parameter's value", .flag = &numeric},
            {"keep", "NAME[,...]", "put in all values but these", .list = &kept},
            {"full", NULL, "add initial and load responses, and equilibrium", .flag = &full},
            {"explain", NULL, "show the working", .flag = &explain},
            {"nested", NULL, "give short definitions instead of expanding", .flag = &nested},
            {0}},
    .examples = "  msd-tf two-masses.msd --explain\n"
                "  msd-tf quarter-car.msd --keep bs --output body --format latex\n"
                "  msd-tf -e \"input f; m*x'' + b*x' + k*x = f\" --full\n"};

static void report_pair(msd_report *report, const msd_system *system, size_t input, size_t output)
{
    if (nested) {
        check(msd_report_nested(report, system, input, output, &failure));
        return;
    }
    msd_transfer *transfer;
    check(msd_transfer_new(&transfer, system, input, output, &failure));
    msd_status status = msd_report_transfer(report, transfer, &failure);
    msd_transfer_free(transfer);
    check(status);
}

int main(int argc, char **argv)
{
    request r = cli_start(&TOOL, argc, argv);
    if (numeric && kept.count)
        fail_usage("--numeric puts in every value, so it cannot go with --keep");
    if (nested && (full || explain))
        fail_usage("--nested cannot go with --full or --explain, which expand");
    const msd_system *system = numeric ? numeric_system(&r) : symbolic_system(&r, &kept);
    index_list inputs = chosen_inputs(&r, system), outputs = chosen_outputs(&r, system);
    if (inputs.count == 0 && !full) {
        notify("the model has no input, so it has no transfer function; showing what --full adds");
        full = true;
    }

    msd_report *report = own_report(msd_report_new(r.format));
    if (explain)
        check(msd_report_working(report, system, &failure));
    for (size_t i = 0; i < inputs.count; i++)
        for (size_t k = 0; k < outputs.count; k++)
            report_pair(report, system, inputs.items[i], outputs.items[k]);
    for (size_t k = 0; k < outputs.count && full; k++)
        check(msd_report_unforced(report, system, outputs.items[k], &failure));
    if (full)
        check(msd_report_second_order(report, system, &failure));
    cli_finish(&r, report);
    leave(0);
}
