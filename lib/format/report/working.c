/* The working as a student would do it: substitute one unknown at a time. The result itself comes
 * from determinants, which scale far better. */
#include "algebra/print.h"
#include "analysis/stability/routh.h"
#include "base/limits.h"
#include "format/report/report.h"

typedef struct {
    msd_report *report;
    const msd_system *system;
    json_t *lines;
    slong leading; /* the unknown whose terms are written first */
} writer;

static void add_heading(writer *w, const char *heading)
{
    if (w->report->format == MSD_TEXT) {
        layout_prose(report_paragraph(w->report), "", "%s:", heading);
        return;
    }
    w->lines = json_array();
    json_array_append_new(report_list(w->report, "working"),
                          json_pack("{s:s, s:o}", "step", heading, "equations", w->lines));
}

/* `side` is 1 for the unknowns, -1 for the other terms negated, and 0 for all of them. */
static void add_terms(text *out, const writer *w, const form *f, int side, bool transformed)
{
    const notation *n = w->report->format == MSD_JSON ? &NOTATION_MODEL : &NOTATION_TEXTBOOK;
    const size_t start = out->length;
    text name = {0};
    ratfn c;
    ratfn_init(&c, system_ring(w->system));
    for (slong i = 2 * f->count - 1; i >= 0; i--) {
        const term *t = &f->terms[i % f->count];
        if ((t->signal == w->leading) != (i >= f->count))
            continue;
        if ((side > 0 && t->signal < 0) || (side < 0 && t->signal >= 0) ||
            t->signal == SIGNAL_INITIAL)
            continue;
        text_truncate(&name, 0);
        system_print_signal(&name, w->system, t->signal);
        text_repeat(&name, '\'', t->signal == SIGNAL_LOAD ? 0 : t->order);
        text_add(&name, transformed && name.length ? "(s)" : "");
        (side < 0 ? ratfn_neg : ratfn_set)(&c, &t->coefficient);
        if (transformed && t->signal == SIGNAL_LOAD)
            ratfn_mul_s_power(&c, &c, -1);
        print_summand(out, out->length == start, &c, name.data, n);
    }
    text_add(out, out->length == start ? "0" : "");
    text_clear(&name);
    ratfn_clear(&c);
}

/* With a `subject` it is "subject = f", and otherwise "f = 0" with the unknowns on the left. */
static void add_equation(writer *w, const char *subject, const form *f, bool transformed)
{
    text line = {0};
    if (subject)
        text_printf(&line, "%s%s", subject, transformed ? "(s)" : "");
    else
        add_terms(&line, w, f, 1, transformed);
    text_add(&line, " = ");
    add_terms(&line, w, f, subject ? 0 : -1, transformed);
    if (w->report->format == MSD_JSON)
        json_array_append_new(w->lines, json_string(line.data));
    else
        layout_formula(&w->report->body, "  ", line.data);
    text_clear(&line);
}

static bool is_named_output(const msd_system *system, slong output)
{
    const definition *d = system_definition(system);
    return d->symbols[d->outputs.names[output]].kind == NAME_OUTPUT;
}

/* Unknowns that the first output does not use go first, so that those it does are left. */
static slong next_unknown(const msd_system *system, const bool *gone)
{
    slong best = -1;
    for (slong j = 0; j < system->size; j++)
        if (!gone[j] && (best < 0 || !form_find(&system->outputs[0].laplace, j, 0)))
            best = j;
    return best;
}

static msd_status eliminate(writer *w, form *rows, bool *used, slong unknown, bool last,
                            msd_error *error)
{
    const slong n = w->system->size;
    slong pivot = -1, terms = 0;
    for (slong i = 0; i < n; i++) {
        for (slong k = 0; k < rows[i].count && !used[i]; k++)
            terms += ratfn_term_count(&rows[i].terms[k].coefficient);
        if (!used[i] && form_find(&rows[i], unknown, 0) && (pivot < 0 || i == unknown))
            pivot = i;
    }
    TRY(check_algebra_size((double)terms, error));
    used[pivot] = true;
    ratfn inverse;
    ratfn_init(&inverse, system_ring(w->system));
    ratfn_inv(&inverse, form_find(&rows[pivot], unknown, 0));
    form_scale(&rows[pivot], &inverse);
    ratfn_clear(&inverse);

    text name = {0}, heading = {0};
    form solution = {0};
    system_print_signal(&name, w->system, unknown);
    form_push_si(&solution, unknown, 0, 1, system_ring(w->system));
    form_subtract(&solution, &rows[pivot], &solution.terms->coefficient, 0);
    text_printf(&heading,
                last ? "Solve for %s(s)" : "Solve for %s(s), and substitute it in the rest",
                name.data);
    add_heading(w, heading.data);
    add_equation(w, name.data, &solution, true);
    for (slong i = 0; i < n; i++)
        if (!used[i] && form_find(&rows[i], unknown, 0)) {
            form_subtract(&rows[i], &rows[pivot], form_find(&rows[i], unknown, 0), 0);
            add_equation(w, NULL, &rows[w->leading = i], true);
        }
    form_clear(&solution);
    text_clear(&name);
    text_clear(&heading);
    return MSD_OK;
}

msd_status msd_report_working(msd_report *report, const msd_system *system, msd_error *error)
{
    const slong n = system->size;
    if (n > LIMIT_EXPLAIN_UNKNOWNS)
        return FAIL(error, MSD_LIMIT,
                    "the working for %ld unknowns is past the limit of %d; try --nested", n,
                    LIMIT_EXPLAIN_UNKNOWNS);
    TRY(report_begin(report, "the working", ALSO_NOTHING, !system->rounded, error));
    writer w = {report, system, NULL, 0};
    add_heading(&w, "Equations of motion");
    for (slong i = 0; i < n; i++)
        add_equation(&w, NULL, &system->equations[w.leading = i].written, false);
    for (slong i = 0; i < system->output_count; i++)
        if (is_named_output(system, i))
            add_equation(&w, msd_system_output_name(system, (size_t)i), &system->outputs[i].written,
                         false);
    add_heading(&w, "Their Laplace transforms, starting from rest");
    form *rows = NEW(form, n);
    for (slong i = 0; i < n; i++) {
        form_append(&rows[i], &system->equations[i].laplace, NULL, 0);
        add_equation(&w, NULL, &rows[w.leading = i], true);
    }
    bool *used = NEW(bool, 2 * n), *gone = used + n;
    msd_status status = MSD_OK;
    for (slong step = 0; step < n && !status; step++) {
        slong unknown = next_unknown(system, gone);
        gone[unknown] = true;
        status = eliminate(&w, rows, used, unknown, step + 1 == n, error);
    }
    if (!status && report->format == MSD_TEXT)
        text_add(report_paragraph(report),
                 n > 1 ? "Substituting back gives, in lowest terms:\n" : "So, in lowest terms:\n");
    form_vec_free(rows, n);
    memory_free(used);
    return status;
}
