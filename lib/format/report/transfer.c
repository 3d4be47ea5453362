/* Transfer functions, the responses that no input causes, and second-order formulas. */
#include "analysis/transfer/transfer.h"
#include "algebra/print.h"
#include "base/number.h"
#include "format/export/code.h"

#include <math.h>

static json_t *json_coefficients(const fmpz_mpoly_t p, const ring *r)
{
    json_t *list = json_array();
    for (slong k = FLINT_MAX(poly_degree(p, r), 0); k >= 0; k--) {
        text c = {0};
        print_coefficient(&c, p, k, r, &NOTATION_MODEL);
        json_array_append_new(list, json_from_text(&c));
    }
    return list;
}

static json_t *with_ratio(json_t *object, const ratfn *value)
{
    json_object_set_new(object, "num", json_coefficients(value->num, value->ring));
    json_object_set_new(object, "den", json_coefficients(value->den, value->ring));
    return object;
}

static void add_fraction(text *out, const char *lead, const ratfn *value)
{
    text above = {0}, below = {0};
    print_poly_grouped(&above, value->num, value->ring, &NOTATION_TEXTBOOK);
    print_poly_grouped(&below, value->den, value->ring, &NOTATION_TEXTBOOK);
    layout_fraction(out, lead, above.data, below.data);
    text_clear(&above);
    text_clear(&below);
}

/* In any format but JSON. */
static void add_transform(msd_report *report, const msd_transfer *t)
{
    const char *output = msd_system_output_name(t->system, t->output);
    const char *input = msd_system_input_name(t->system, (size_t)signal_input(t->signal));
    bool load = t->signal == SIGNAL_LOAD;
    if (report->format != MSD_TEXT) {
        code_transform(report, t->system, &t->value, output, input, load ? "load" : "initial");
        return;
    }
    text lead = {0}, *out = report_paragraph(report);
    if (input) {
        text_printf(&lead, "%s(s)/%s(s) = ", output, input);
    } else {
        text_printf(out, "Response of %s to %s:\n\n", output,
                    load ? "the constant loads" : "the initial values");
        text_printf(&lead, "  %s(s) = ", output);
    }
    add_fraction(out, lead.data, &t->value);
    text_clear(&lead);
}

msd_status msd_report_transfer(msd_report *report, const msd_transfer *transfer, msd_error *error)
{
    const msd_system *system = transfer->system;
    TRY(report_begin(report, "a transfer function", ALSO_CODE, !system->rounded, error));
    if (report->format != MSD_JSON)
        add_transform(report, transfer);
    else
        with_ratio(
            report_pair(report, "transfer_functions",
                        msd_system_input_name(system, (size_t)signal_input(transfer->signal)),
                        msd_system_output_name(system, transfer->output)),
            &transfer->value);
    return MSD_OK;
}

static void add_unforced(msd_report *report, const msd_transfer *initial, const msd_transfer *load,
                         const ratfn *equilibrium)
{
    const char *name = msd_system_output_name(load->system, load->output);
    text line = {0};
    if (report->format == MSD_JSON) {
        if (equilibrium)
            print_ratfn(&line, equilibrium, &NOTATION_MODEL);
        report_list(report, "transfer_functions");
        json_array_append_new(report_list(report, "outputs"),
                              json_pack("{s:s, s:o, s:o, s:s?}", "output", name, "initial",
                                        with_ratio(json_object(), &initial->value), "load",
                                        with_ratio(json_object(), &load->value), "equilibrium",
                                        line.data));
        text_clear(&line);
        return;
    }
    add_transform(report, initial);
    if (!ratfn_is_zero(&load->value))
        add_transform(report, load);
    if (report->format == MSD_TEXT && equilibrium) {
        text_printf(&line, "Static equilibrium: %s = ", name);
        add_fraction(report_paragraph(report), line.data, equilibrium);
    } else if (report->format == MSD_TEXT) {
        text_printf(report_paragraph(report), "There is no single static equilibrium for %s.\n",
                    name);
    } else if (equilibrium) {
        text_printf(&line, "%s_eq", name);
        code_quantity(report, load->system, line.data, equilibrium, NULL, false);
    }
    text_clear(&line);
}

msd_status msd_report_unforced(msd_report *report, const msd_system *system, size_t output,
                               msd_error *error)
{
    TRY(report_begin(report, "the unforced response", ALSO_CODE, !system->rounded, error));
    msd_transfer *initial = NULL, *load = NULL;
    ratfn equilibrium;
    bool unique = false;
    ratfn_init(&equilibrium, system_ring(system));
    msd_status status = msd_transfer_new_initial(&initial, system, output, error);
    if (!status)
        status = msd_transfer_new_load(&load, system, output, error);
    if (!status)
        status = output_equilibrium(&equilibrium, &unique, system, output, error);
    if (!status)
        add_unforced(report, initial, load, unique ? &equilibrium : NULL);
    ratfn_clear(&equilibrium);
    msd_transfer_free(initial);
    msd_transfer_free(load);
    return status;
}

typedef struct {
    const char *key, *symbol, *label;
    bool times_pi;
} quantity;

static void add_root_formula(msd_report *report, const msd_system *system, const quantity *q,
                             const ratfn *factor, const ratfn *radicand)
{
    if (report->format > MSD_CSV) {
        code_quantity(report, system, q->symbol, factor, radicand, q->times_pi);
        return;
    }
    const notation *n = report->format == MSD_JSON ? &NOTATION_MODEL : &NOTATION_TEXTBOOK;
    text tail = {0}, formula = {0}, lead = {0};
    text_printf(&tail, "%s%ssqrt(", q->times_pi ? "pi" : "", q->times_pi ? n->times : "");
    print_ratfn(&tail, radicand, n);
    text_add(&tail, ")");
    print_summand(&formula, true, factor, ratfn_is_zero(factor) ? "" : tail.data, n);
    if (report->format == MSD_JSON) {
        json_object_set_new(json_object_get(report->root, "second_order"), q->key,
                            json_string(formula.data));
    } else {
        if (ratfn_is_constant(factor) && ratfn_is_constant(radicand) && !ratfn_is_zero(factor))
            text_printf(&formula, " = %.6g",
                        ratfn_get_double(factor) * sqrt(ratfn_get_double(radicand)) *
                            (q->times_pi ? PI : 1));
        text_printf(&lead, "  %-19s", q->label);
        layout_formula(&report->body, lead.data, formula.data);
    }
    text_clear(&tail);
    text_clear(&formula);
    text_clear(&lead);
}

/* For a s^2 + b s + c: omega = sqrt(c/a), period = 2 pi sqrt(a/c), zeta = b/(2c) sqrt(c/a). */
msd_status msd_report_second_order(msd_report *report, const msd_system *system, msd_error *error)
{
    static const quantity quantities[] = {{"omega", "omega_n", "natural frequency", false},
                                          {"period", "T_n", "period", true},
                                          {"zeta", "zeta", "damping ratio", false}};
    const ratfn *det;
    TRY(report_begin(report, "second-order formulas", ALSO_CODE, !system->rounded, error));
    TRY(system_characteristic(&det, system, error));
    if (poly_degree(det->num, det->ring) != 2)
        return MSD_OK;
    ratfn *work = ratfn_vec_new(5, det->ring), *c = work, *b = work + 1, *a = work + 2;
    ratfn *factor = work + 3, *ratio = work + 4;
    for (slong k = 0; k <= 2; k++)
        ratfn_coefficient(&work[k], det, k);
    ratfn_div(ratio, c, a);
    if (ratfn_sign(ratio) > 0 || ratio->num->length > 1) {
        if (report->format == MSD_TEXT)
            text_add(report_paragraph(report), "The system is of second order:\n");
        json_object_set_new(report->root, "second_order", json_object());
        ratfn_set_si(factor, 1);
        add_root_formula(report, system, &quantities[0], factor, ratio);
        ratfn_set_si(factor, 2);
        ratfn_div(a, a, c);
        add_root_formula(report, system, &quantities[1], factor, a);
        ratfn_mul(factor, factor, c);
        ratfn_div(factor, b, factor);
        add_root_formula(report, system, &quantities[2], factor, ratio);
    }
    ratfn_vec_free(work, 5);
    return MSD_OK;
}
