#include "analysis/stability/poles.h"
#include "base/number.h"
#include "format/report/report.h"

#include <math.h>

typedef struct {
    double omega, zeta;
    const char *regime; /* NULL unless the system is of second order with a restoring force */
} second_order;

static second_order find_second_order(const msd_poles *p)
{
    second_order result = {0};
    const ratfn *det;
    system_characteristic(&det, p->system, NULL);
    if (p->transfer || poly_degree(det->num, det->ring) != 2)
        return result;
    const msd_root *first = p->poles.items, *last = first + p->poles.count - 1;
    if (first->im == 0 && (first->re == 0 || (first->re > 0) != (last->re > 0)))
        return result;
    result.omega = first->im != 0 ? first->omega : sqrt(first->omega) * sqrt(last->omega);
    result.zeta = (0 - first->re - last->re) / (2 * result.omega);
    result.regime = first->re > 0    ? "negatively damped"
                    : first->re == 0 ? "undamped"
                    : first->im != 0 ? "underdamped"
                    : first == last  ? "critically damped"
                                     : "overdamped";
    return result;
}

static json_t *json_roots(const root_list *roots)
{
    json_t *list = json_array();
    FOR_EACH (const msd_root, r, roots->items, roots->count)
        json_array_append_new(list, json_pack("{s:o, s:o, s:I, s:o, s:o, s:o}", "re",
                                              json_number(r->re), "im", json_number(r->im),
                                              "multiplicity", (json_int_t)r->multiplicity, "radius",
                                              json_number(r->radius), "omega",
                                              json_number(r->omega), "zeta", json_number(r->zeta)));
    return list;
}

static const char *input_of(const msd_poles *p)
{
    return msd_system_input_name(p->system, (size_t)signal_input(p->transfer->signal));
}

static const char *output_of(const msd_poles *p)
{
    return msd_system_output_name(p->system, p->transfer->output);
}

static bool is_proper(const msd_transfer *t)
{
    return msd_transfer_degree(t, MSD_NUMERATOR) <= msd_transfer_degree(t, MSD_DENOMINATOR);
}

static void add_json(msd_report *report, const msd_poles *p)
{
    json_t *item;
    if (p->transfer) {
        item = report_pair(report, "transfer_functions", input_of(p), output_of(p));
        json_object_set_new(item, "stable", json_boolean(p->verdict == MSD_STABLE));
        json_object_set_new(item, "proper", json_boolean(is_proper(p->transfer)));
    } else {
        item = json_pack("{s:s, s:I, s:I, s:I}", "verdict", msd_verdict_name(p->verdict), "left",
                         (json_int_t)p->on_side[0], "axis", (json_int_t)p->on_side[1], "right",
                         (json_int_t)p->on_side[2]);
        json_object_set_new(report->root, "system", item);
        report_list(report, "transfer_functions");
    }
    json_object_set_new(item, "reason", json_string(p->reason));
    json_object_set_new(item, "poles", json_roots(&p->poles));
    if (p->with_zeros)
        json_object_set_new(item, "zeros", json_roots(&p->zeros));
    second_order s = find_second_order(p);
    if (s.regime)
        json_object_set_new(item, "second_order",
                            json_pack("{s:o, s:o, s:o, s:s}", "omega", json_number(s.omega),
                                      "period", json_number(2 * PI / s.omega), "zeta",
                                      json_number(s.zeta), "regime", s.regime));
}

static void add_root_table(text *out, const char *heading, const root_list *roots)
{
    text_printf(out, "\n  %-40s%14s%16s\n", heading, "omega (rad/s)", "damping ratio");
    text cell = {0};
    FOR_EACH (const msd_root, r, roots->items, roots->count) {
        if (r->im < 0)
            continue;
        text_truncate(&cell, 0);
        layout_complex(&cell, r->re, r->im, "±", 9);
        if (r->multiplicity > 1)
            text_printf(&cell, "  (%zu times)", r->multiplicity);
        text_add(out, "  ");
        layout_cell(out, cell.data, 40);
        layout_number(out, r->omega, 14);
        layout_number(out, r->zeta, 16);
        text_add(out, "\n");
    }
    text_clear(&cell);
}

static void add_transfer_text(text *out, const msd_poles *p)
{
    layout_prose(out, "", "%s(s)/%s(s) is %s: %s.%s", output_of(p),
                 input_of(p) ? input_of(p) : "start", msd_verdict_name(p->verdict), p->reason,
                 is_proper(p->transfer) ? "" : " It is improper: a step gives an impulse.");
    const ratfn *det;
    system_characteristic(&det, p->system, NULL);
    fmpz_mpoly_t quotient;
    fmpz_mpoly_init(quotient, det->ring->ctx);
    poly_gcd(quotient, det->num, p->transfer->value.den, det->ring);
    slong degree = poly_degree(quotient, det->ring);
    bool same = degree == poly_degree(det->num, det->ring) &&
                degree == poly_degree(p->transfer->value.den, det->ring);
    fmpz_mpoly_clear(quotient, det->ring->ctx);
    if (same && p->poles.count)
        text_add(out, "Its poles are those of the system.\n");
    else if (p->poles.count)
        add_root_table(out, "pole", &p->poles);
    if (p->zeros.count)
        add_root_table(out, "zero", &p->zeros);
    else if (p->with_zeros)
        text_add(out, ratfn_is_zero(&p->transfer->value) ? "It is zero for every s.\n"
                                                         : "It has no zeros.\n");
}

static void add_system_text(text *out, const msd_poles *p)
{
    layout_prose(out, "", "The system is %s: %s.", msd_verdict_name(p->verdict), p->reason);
    if (p->poles.count == 0)
        return;
    text_printf(out, "Poles: %ld left of the imaginary axis, %ld on it, %ld right of it.\n",
                p->on_side[0], p->on_side[1], p->on_side[2]);
    add_root_table(out, "pole", &p->poles);
    second_order s = find_second_order(p);
    if (s.regime) {
        text_add(out, "\n");
        layout_prose(out, "",
                     "It is of second order and %s: natural frequency %.6g rad/s, period %.6g s, "
                     "damping ratio %.6g.",
                     s.regime, s.omega, 2 * PI / s.omega, s.zeta);
    }
}

static void add_csv_rows(text *out, const msd_poles *p, const char *kind, const root_list *roots)
{
    FOR_EACH (const msd_root, r, roots->items, roots->count) {
        text_printf(out, "%s,%s,%s,", p->transfer && input_of(p) ? input_of(p) : "",
                    p->transfer ? output_of(p) : "", kind);
        const double cells[] = {r->re, r->im, (double)r->multiplicity, r->omega, r->zeta};
        for (int k = 0; k < COUNT_OF(cells); k++)
            csv_number(out, cells[k], k + 1 < COUNT_OF(cells) ? ',' : '\n');
    }
}

msd_status msd_report_poles(msd_report *report, const msd_poles *poles, msd_error *error)
{
    TRY(report_begin(report, "poles", ALSO_CSV, !poles->system->rounded, error));
    if (report->format == MSD_JSON) {
        add_json(report, poles);
    } else if (report->format == MSD_TEXT) {
        (poles->transfer ? add_transfer_text : add_system_text)(report_paragraph(report), poles);
    } else {
        text_add(&report->body,
                 report->body.length ? "" : "input,output,kind,re,im,multiplicity,omega,zeta\n");
        add_csv_rows(&report->body, poles, "pole", &poles->poles);
        add_csv_rows(&report->body, poles, "zero", &poles->zeros);
    }
    return MSD_OK;
}
