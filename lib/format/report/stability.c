/* Routh tables, Hurwitz conditions and stable ranges. */
#include "algebra/print.h"
#include "analysis/stability/conditions.h"
#include "analysis/stability/range.h"
#include "analysis/stability/routh.h"
#include "base/memory.h"
#include "format/report/report.h"

#include <math.h>

static const char *const CASE_NAMES[] = {NULL, "zero pivot", "row of zeros"};
static const char *const CASE_REMEDIES[] = {
    NULL, "the row, shifted past its zeros, is added in with alternating sign",
    "the row above is a factor whose roots are symmetric about the origin, and its derivative is "
    "used"};

static slong row_length(const routh_table *t, slong row)
{
    return (t->degree - row) / 2 + 1;
}

static json_t *json_routh(const routh_table *t)
{
    json_t *rows = json_array();
    for (slong i = 0; i <= t->degree; i++) {
        json_t *entries = json_array();
        for (slong j = 0; j < row_length(t, i); j++) {
            text entry = {0};
            print_ratfn(&entry, &t->entries[i * t->width + j], &NOTATION_MODEL);
            json_array_append_new(entries, json_from_text(&entry));
        }
        json_array_append_new(rows,
                              json_pack("{s:I, s:o, s:s?}", "power", (json_int_t)(t->degree - i),
                                        "entries", entries, "special", CASE_NAMES[t->cases[i]]));
    }
    return json_pack("{s:o, s:o}", "rows", rows, "sign_changes",
                     t->sign_changes < 0 ? json_null() : json_integer(t->sign_changes));
}

/* Exact if it is short or holds a symbol. */
static char *routh_cell(const ratfn *entry)
{
    text cell = {0};
    print_ratfn(&cell, entry, &NOTATION_TEXTBOOK);
    if (cell.length > 12 && ratfn_is_constant(entry) && isnormal(ratfn_get_double(entry))) {
        text_truncate(&cell, 0);
        text_printf(&cell, "%.6g", ratfn_get_double(entry));
    }
    return text_release(&cell);
}

static void add_routh_rows(text *out, const routh_table *t)
{
    char **cells = NEW(char *, (t->degree + 1) * t->width);
    slong *widths = NEW(slong, t->width), total = 9;
    for (slong i = 0; i <= t->degree; i++)
        for (slong j = 0; j < row_length(t, i); j++) {
            const char *cell = cells[i * t->width + j] = routh_cell(&t->entries[i * t->width + j]);
            slong wider = FLINT_MAX(text_width(cell, strlen(cell)) + 3 - widths[j], 0);
            widths[j] += wider;
            total += wider;
        }
    /* A table too wide for the page lists each row's entries one below another. */
    const bool listed = total > PAGE_WIDTH + 3;
    for (slong i = 0; i <= t->degree; i++) {
        text lead = {0};
        text_printf(&lead, "  s^%-3ld| ", t->degree - i);
        text_add(out, listed ? "" : lead.data);
        for (slong j = 0; j < row_length(t, i); j++) {
            char *cell = cells[i * t->width + j];
            if (listed) {
                layout_formula(out, j ? "       | " : lead.data, cell);
            } else if (j + 1 < row_length(t, i)) {
                layout_cell(out, cell, widths[j]);
            } else {
                text_printf(out, "%s\n", cell);
            }
            memory_free(cell);
        }
        text_clear(&lead);
    }
    memory_free(cells);
    memory_free(widths);
}

static void add_routh_text(text *out, const routh_table *t)
{
    text_add(out, "Routh table:\n\n");
    add_routh_rows(out, t);
    text_add(out, "\n");
    bool special = false;
    for (slong i = 0; i <= t->degree; i++)
        if (t->cases[i] != ROUTH_REGULAR) {
            special = true;
            layout_prose(out, "", "At s^%ld there is a %s: %s.", t->degree - i,
                         CASE_NAMES[t->cases[i]], CASE_REMEDIES[t->cases[i]]);
        }
    if (t->sign_changes >= 0)
        layout_prose(out, "",
                     "Sign changes in the first column, and so poles right of the axis: %ld.",
                     t->sign_changes);
    if (special)
        text_add(out, "A system with such a row is not stable.\n");
    else if (t->sign_changes < 0)
        text_add(out,
                 "The system is stable exactly when the first column has one sign throughout.\n");
}

msd_status msd_report_routh(msd_report *report, const msd_system *system, msd_error *error)
{
    TRY(report_begin(report, "a Routh table", ALSO_NOTHING, !system->rounded, error));
    routh_table t;
    msd_status status = routh_init(&t, system, error);
    if (!status && report->format == MSD_JSON)
        json_object_set_new(report->root, "routh", json_routh(&t));
    else if (!status)
        add_routh_text(report_paragraph(report), &t);
    routh_clear(&t);
    return status;
}

msd_status msd_report_conditions(msd_report *report, const msd_conditions *conditions,
                                 msd_error *error)
{
    const msd_condition *first = conditions->items;
    TRY(report_begin(report, "stability conditions", ALSO_NOTHING, conditions->exact, error));
    if (report->format == MSD_JSON) {
        json_t *list = report_list(report, "conditions");
        FOR_EACH (const msd_condition, c, first, conditions->count)
            json_array_append_new(list, json_pack("{s:s, s:s}", "expression", c->expression,
                                                  "relation", c->nonzero ? "!=" : ">"));
        return MSD_OK;
    }
    text *out = report_paragraph(report), line = {0};
    bool never = conditions->count && !strcmp(first->expression, "0");
    text_printf(out, "%s system is %s\n",
                conditions->has_elements ? "With every element positive, the" : "The",
                never               ? "never stable."
                : conditions->count ? "stable exactly when:\n"
                                    : "always stable.");
    FOR_EACH (const msd_condition, c, first, never ? 0 : conditions->count) {
        text_truncate(&line, 0);
        text_printf(&line, "%s %s 0", c->expression, c->nonzero ? "!=" : ">");
        layout_formula(out, "  * ", line.data);
    }
    text_clear(&line);
    return MSD_OK;
}

msd_status msd_report_range(msd_report *report, const msd_range *range, msd_error *error)
{
    const msd_interval *first = range->intervals;
    TRY(report_begin(report, "a stable range", ALSO_NOTHING, range->exact, error));
    if (report->format == MSD_JSON) {
        json_t *list = json_array();
        FOR_EACH (const msd_interval, i, first, range->count)
            json_array_append_new(list,
                                  json_pack("[o, o]", json_number(i->low), json_number(i->high)));
        json_object_set_new(
            report->root, "range",
            json_pack("{s:s, s:o}", "parameter", range->parameter, "intervals", list));
        return MSD_OK;
    }
    text *out = report_paragraph(report);
    if (range->count == 0)
        text_printf(out, "There is no range of %s over which the system is stable.\n",
                    range->parameter);
    FOR_EACH (const msd_interval, i, first, range->count) {
        text_add(out, i == first ? "The system is stable for " : "                 and for ");
        if (isfinite(i->low) && isfinite(i->high))
            text_printf(out, "%.9g < %s < %.9g\n", i->low, range->parameter, i->high);
        else if (isfinite(i->low) || isfinite(i->high))
            text_printf(out, "%s %s %.9g\n", range->parameter, isfinite(i->low) ? ">" : "<",
                        isfinite(i->low) ? i->low : i->high);
        else
            text_printf(out, "every %s\n", range->parameter);
    }
    return MSD_OK;
}
