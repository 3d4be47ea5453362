#include "common/cli.h"

static bool zeros, require_stable, routh, conditions, symbolic;
static const char *range_of;
static word_list kept;

static const tool TOOL = {
    "msd-poles",
    "Find a model's poles, and say exactly whether it is stable.",
    .formats = "text|json|csv",
    .takes = TAKES_PAIRS | TAKES_PLOT | TAKES_CHARACTERISTIC,
    .options =
        (const option[]){
            {"zeros", NULL, "list the zeros too", .flag = &zeros},
            {"require-stable", NULL, "exit with 1 unless the system is stable",
             .flag = &require_stable},
            {"routh", NULL, "show the Routh table", .flag = &routh},
            {"conditions", NULL, "show the Hurwitz inequalities in the parameters",
             .flag = &conditions},
            {"keep", "NAME[,...]", "leave only these as symbols in those two", .list = &kept},
            {"symbolic", NULL, "leave every parameter a symbol in the table", .flag = &symbolic},
            {"range", "NAME", "find where this parameter makes it stable", .word = &range_of},
            {0}},
    .examples = "  msd-poles quarter-car.msd --output body --zeros --plot poles.png\n"
                "  msd-poles geared-drive.msd --range K\n"
                "  msd-poles -e '1/(s^3 + 2*s^2 + s + K)' --routh --conditions\n"};

static void show(const request *r, msd_report *report, const msd_poles *poles, bool drawn)
{
    check(msd_report_poles(report, poles, &failure));
    if (r->plot && drawn)
        msd_plot_poles(r->plot, poles);
}

static msd_verdict report_poles(const request *r, msd_report *report, const msd_system *system)
{
    index_list inputs = chosen_inputs(r, system), outputs = chosen_outputs(r, system);
    /* The picture is of the system, unless the options ask about transfer functions. */
    bool by_pairs = inputs.count && (zeros || r->inputs.count || r->outputs.count);
    msd_poles *of_system;
    check(msd_poles_new(&of_system, system, &failure));
    show(r, report, own_poles(of_system), !by_pairs);
    for (size_t i = 0; i < inputs.count && (by_pairs || !msd_model_is_characteristic(r->model) ||
                                            r->format != MSD_TEXT);
         i++)
        for (size_t k = 0; k < outputs.count; k++) {
            msd_transfer *transfer;
            msd_poles *poles;
            check(msd_transfer_new(&transfer, system, inputs.items[i], outputs.items[k], &failure));
            check(msd_poles_new_transfer(&poles, own_transfer(transfer), zeros, &failure));
            show(r, report, own_poles(poles), by_pairs);
        }
    return msd_poles_verdict(of_system);
}

int main(int argc, char **argv)
{
    request r = cli_start(&TOOL, argc, argv);
    if ((kept.count || symbolic) && !routh && !conditions)
        fail_usage("--keep and --symbolic go with --routh or --conditions");
    msd_report *report = own_report(msd_report_new(r.format));

    /* Questions about symbols make sense for a model that lacks values. */
    bool numeric = !(routh || conditions || range_of) || require_stable || zeros || r.plot ||
                   msd_model_has_values(r.model);
    const msd_system *system = numeric ? numeric_system(&r) : NULL;
    msd_verdict verdict = system ? report_poles(&r, report, system) : MSD_STABLE;
    if (routh)
        check(msd_report_routh(
            report, system && !symbolic && !kept.count ? system : symbolic_system(&r, &kept),
            &failure));
    if (conditions) {
        msd_conditions *found;
        check(msd_conditions_new(&found, symbolic_system(&r, &kept), &failure));
        check(msd_report_conditions(report, own_conditions(found), &failure));
    }
    if (range_of) {
        msd_range *range;
        check(msd_range_new(&range, r.model, range_of, &failure));
        check(msd_report_range(report, own_range(range), &failure));
    }
    cli_finish(&r, report);
    if (!require_stable || verdict == MSD_STABLE)
        leave(0);
    notify("the system is %s, and --require-stable was given", msd_verdict_name(verdict));
    leave(EXIT_CHECK_FAILED);
}
