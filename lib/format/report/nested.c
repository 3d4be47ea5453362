/* The graph of minors written out, one definition for each minor. */
#include "algebra/minors.h"
#include "algebra/print.h"
#include "analysis/transfer/transfer.h"
#include "format/report/report.h"

enum { MOST_STEPS = 300000 };

typedef struct {
    msd_report *report;
    text prefix;
    json_t *definitions;
} writer;

/* A prefix that, with digits after it, is none of the model's names. */
static void choose_prefix(text *prefix, const source *src)
{
    text_add(prefix, "d");
    for (slong i = 0; i < src->name_count; i++) {
        const char *name = src->names[i];
        if (!strncmp(name, prefix->data, prefix->length) && name[prefix->length] &&
            !name[prefix->length + strspn(name + prefix->length, "0123456789")]) {
            text_add(prefix, "_");
            i = -1;
        }
    }
}

/* Defines a new name as `value`, which it takes over, and returns the name. */
static char *define(writer *w, text *value)
{
    text name = {0}, lead = {0};
    text_printf(&name, "%s%ld", w->prefix.data, ++w->report->count);
    text_printf(&lead, "%s = ", name.data);
    if (w->report->format == MSD_JSON)
        json_array_append_new(w->definitions,
                              json_pack("{s:s, s:s}", "name", name.data, "value", value->data));
    else
        layout_formula(&w->report->body, lead.data, value->data);
    text_clear(&lead);
    text_clear(value);
    return text_release(&name);
}

/* Returns the name of the determinant. */
static char *define_minors(writer *w, const minor_graph *g, const sparse *m)
{
    char **names = NEW(char *, g->minor_count);
    ratfn entry;
    text sum = {0};
    ratfn_init(&entry, m->ring);
    for (slong i = 0; i < g->step_count; i++) {
        const minor_step *step = &g->steps[i];
        fmpz_mpoly_scalar_mul_si(entry.num, m->entries[step->entry].value, step->sign,
                                 m->ring->ctx);
        print_summand(&sum, sum.length == 0, &entry, step->from ? names[step->from] : "",
                      &NOTATION_MODEL);
        if (i + 1 == g->step_count || step[1].to != step->to)
            names[step->to] = define(w, &sum);
    }
    char *result = string_copy(g->step_count ? names[g->minor_count - 1] : "0");
    for (slong i = 0; i < g->minor_count; i++)
        memory_free(names[i]);
    memory_free(names);
    ratfn_clear(&entry);
    return result;
}

static void add_nested(writer *w, const char *input, const char *output, const sparse *p,
                       const bordered *b, const minor_graph *graphs)
{
    json_t *item = NULL;
    if (w->report->format == MSD_JSON) {
        item = report_pair(w->report, "transfer_functions", input, output);
        json_object_set_new(item, "definitions", w->definitions = json_array());
    } else {
        report_paragraph(w->report);
    }
    char *below = define_minors(w, &graphs[0], p),
         *above = define_minors(w, &graphs[1], &b->matrix);
    text ratio = {0}, lead = {0};
    bool plain = ratfn_is_one(&b->divisor);
    text_printf(&ratio, "%s/%s", above, plain ? "" : "(");
    print_summand(&ratio, true, &b->divisor, below, &NOTATION_MODEL);
    text_add(&ratio, plain ? "" : ")");
    text_printf(&lead, "%s(s)/%s(s) = ", output, input);
    if (item)
        json_object_set_new(item, "value", json_string(ratio.data));
    else
        layout_formula(&w->report->body, lead.data, ratio.data);
    text_clear(&ratio);
    text_clear(&lead);
    memory_free(above);
    memory_free(below);
}

msd_status msd_report_nested(msd_report *report, const msd_system *system, size_t input,
                             size_t output, msd_error *error)
{
    TRY(system_require_input(system, input, error));
    TRY(system_require_output(system, output, error));
    TRY(report_begin(report, "the nested form", ALSO_NOTHING, !system->rounded, error));
    form drivers = {0};
    form_push_si(&drivers, input_signal((slong)input), 0, 1, system_ring(system));
    sparse p;
    bordered b;
    system_matrix(&p, system, 0);
    sparse_arrange(&p);
    bordered_init(&b, system, &drivers, output);
    minor_graph graphs[2] = {{0}};
    bool fits = minor_graph_init(&graphs[0], &p, MOST_STEPS) &&
                minor_graph_init(&graphs[1], &b.matrix, MOST_STEPS);
    if (fits) {
        writer w = {.report = report};
        choose_prefix(&w.prefix, &system_definition(system)->src);
        add_nested(&w, msd_system_input_name(system, input), msd_system_output_name(system, output),
                   &p, &b, graphs);
        text_clear(&w.prefix);
    }
    minor_graph_clear(&graphs[0]);
    minor_graph_clear(&graphs[1]);
    bordered_clear(&b);
    sparse_clear(&p);
    form_clear(&drivers);
    if (!fits)
        return FAIL(error, MSD_LIMIT,
                    "the nested form is past the limit of %d products, because the model is so "
                    "widely coupled; use --numeric or --keep",
                    MOST_STEPS);
    return MSD_OK;
}
