/* Which sections a page has, and in what order. */
#include "format/page/page.h"

#include "format/document/spelling.h"
#include "signal/drive.h"

#include <msd/drawing.h>

enum { MOST_PAIRS = 6, MOST_IN_SYMBOLS = 3, MOST_FOR_TRANSFER = 10, LONGEST_LISTING = 20000 };

bool page_worked(page *p, msd_status status)
{
    if (status == MSD_CANCELLED && !p->status)
        p->status = FAIL(p->error, status, "%s", p->trouble.message);
    document d = {0};
    if (status)
        document_say(&d, "Left out: %s.", p->trouble.message);
    report_add(p->report, &d);
    return !status;
}

void page_figure(page *p, const char *script, const char *caption)
{
    const msd_status status =
        p->status ? MSD_OK : p->asked->make_figure(p->report, script, caption, p->asked->data);
    if (status)
        p->status = FAIL(p->error, status, "a figure could not be drawn");
}

msd_plot *page_new_plot(const page *p)
{
    msd_plot *plot = msd_plot_new();
    msd_plot_set_hertz(plot, p->report->frequencies == IN_HERTZ);
    return plot;
}

void page_plot(page *p, msd_plot *plot, const char *caption)
{
    AUTO_FREE char *script = NULL;
    if (page_worked(p, msd_plot_script(&script, plot,
                                       p->report->format == MSD_HTML ? MSD_SVG : MSD_PDF,
                                       &p->trouble)))
        page_figure(p, script, caption);
    msd_plot_free(plot);
}

/* False once the page has failed. */
static bool section(page *p, const char *heading)
{
    p->headings[p->heading_count++] = heading;
    msd_report_title(p->report, heading);
    return !p->status;
}

static void add_schematic(page *p)
{
    msd_drawing *drawing;
    if (!page_worked(p, msd_drawing_new(&drawing, p->model, MSD_SCHEMATIC, NULL, &p->trouble)))
        return;
    AUTO_FREE char *picture = p->report->format == MSD_HTML ? msd_drawing_svg(drawing)
                                                            : msd_drawing_script(drawing, MSD_PDF);
    if (p->report->format == MSD_HTML)
        msd_report_figure(p->report, picture, "The schematic", NULL);
    else
        page_figure(p, picture, "The schematic");
    msd_drawing_free(drawing);
}

static void for_pairs(page *p, const msd_system *system, bool needs_input, pair_section *add)
{
    const slong count = p->output_count *
                        (needs_input || (p->input_count && !p->asked->drive) ? p->input_count : 1);
    for (slong i = 0; i < count && i < MOST_PAIRS && !p->status; i++)
        add(p, system, p->input_count ? p->inputs[i / p->output_count] : 0,
            p->outputs[i % p->output_count]);
    if (count == 0)
        msd_report_remark(p->report, "Left out: the model has no input.");
    if (count > MOST_PAIRS)
        msd_report_remark(p->report, "Left out: the other pairs of an input and an output.");
}

static bool is_small(const page *p)
{
    return msd_model_unknown_count(p->model) <= MOST_IN_SYMBOLS;
}

/* A value that was set keeps its name, as the schematic and the table have it. */
static void list_symbols(text *kept, const definition *d)
{
    FOR_EACH (const int, name, d->parameters.names, d->parameters.count) {
        const symbol *s = &d->symbols[*name];
        if (!s->shapes_model && (!s->expression || !expr_find(s->expression, EXPR_NAME)))
            text_printf(kept, "%s,", name_of(d, *name));
    }
}

static msd_status new_in_symbols(msd_system **system, page *p)
{
    AUTO_RELEASE(msd_model) *model = model_copy(p->model, true);
    AUTO(text) kept = {0};
    list_symbols(&kept, model->definition);
    if (is_small(p) && model->override_count &&
        !msd_system_new_symbolic(system, model, text_string(&kept), NULL))
        return MSD_OK;
    return msd_system_new_symbolic(system, model, is_small(p) ? NULL : "", &p->trouble);
}

static void add_formulas(page *p, const msd_system *symbolic, bool with_working)
{
    const size_t start = p->report->body.length;
    if (!is_small(p))
        msd_report_remark(p->report,
                          "Left out: the working, since there are more than 3 unknowns.");
    else if (with_working)
        page_worked(p, msd_report_working(p->report, symbolic, &p->trouble));
    report_fold(p->report, start, "The working");
    if (msd_model_unknown_count(p->model) > MOST_FOR_TRANSFER)
        msd_report_remark(p->report, "Left out: transfer functions, since there are more than 10.");
    else
        for_pairs(p, symbolic, p->input_count > 0, page_transfer);
}

static bool has_closed_form(const page *p, const msd_system *system)
{
    FOR_EACH (const drive_entry, e, p->asked->drive ? p->asked->drive->entries : NULL,
              p->asked->drive->count)
        if (!e->signal)
            return false;
    return !msd_system_is_dense(system);
}

/* A structure is known by its modes, and a small model by its formulas. */
static void add_linear_sections(page *p, const msd_system *symbolic, bool is_linear)
{
    AUTO_RELEASE(msd_system) *system = NULL;
    msd_error lack;
    if (msd_system_new(&system, p->model, &lack) == MSD_OK && !is_small(p) && section(p, "Modes"))
        page_modes(p, system);
    if (section(p, is_linear ? "Working and transfer functions" : "Transfer functions"))
        add_formulas(p, symbolic, is_linear);
    if (section(p, "Poles and stability") && system)
        page_poles(p, system);
    if (!system) {
        p->trouble = lack;
        page_worked(p, lack.status);
        return;
    }
    if (is_linear && section(p, "Response") && !has_closed_form(p, system))
        page_simulation(p, system);
    else if (is_linear)
        for_pairs(p, system, false, page_response);
    if (section(p, "Frequency response"))
        for_pairs(p, system, true, page_bode);
    if (is_small(p) && section(p, "Modes"))
        page_modes(p, system);
}

static void add_nonlinear_sections(page *p)
{
    AUTO_RELEASE(msd_system) *system = NULL, *tangent_system = NULL;
    msd_equations *equations = NULL;
    AUTO(text) kept = {0};
    list_symbols(&kept, p->model->definition);
    if (is_small(p) && section(p, "The equations") &&
        ((p->model->override_count &&
          !msd_equations_new(&equations, p->model, text_string(&kept), NULL)) ||
         page_worked(p, msd_equations_new(&equations, p->model, NULL, &p->trouble))))
        page_worked(p, msd_report_equations(p->report, equations, false, &p->trouble));
    msd_equations_free(equations);
    if (section(p, "Simulation") && page_worked(p, msd_system_new(&system, p->model, &p->trouble)))
        page_simulation(p, system);
    section(p, "Linearisation");
    msd_model_linearize(p->model, NULL);
    if (!(is_small(p) && !new_in_symbols(&tangent_system, p)) &&
        !page_worked(p, msd_system_new(&tangent_system, p->model, &p->trouble)))
        return;
    msd_report_remark(p->report,
                      "The rest is for small motions about the equilibrium. Each law is replaced "
                      "by its slope there, so a "
                      "stop that is open drops out, and a sine near zero becomes its angle.");
    document_fact(&p->summary, "Small motions", "what follows is of the linearised model");
    report_add_operating_point(p->report, tangent_system);
    add_linear_sections(p, tangent_system, false);
}

static void add_source(page *p)
{
    const source *src = &p->model->definition->src;
    section(p, "The model's text");
    if (src->length > LONGEST_LISTING)
        msd_report_remark(p->report, "Left out: the text, which is long.");
    else
        report_add_listing(p->report, src->text);
    if (!p->asked->command)
        return;
    msd_report_remark(p->report, "This page was made by:");
    report_add_listing(p->report, p->asked->command);
}

/* It is known last, and goes just under the title. */
static void insert_summary(page *p, size_t at)
{
    text *out = &p->report->body;
    AUTO_FREE char *rest = string_copy(out->data + at);
    text_truncate(out, at);
    report_add(p->report, &p->summary);
    for (slong k = 0; k < p->heading_count && p->report->format == MSD_HTML; k++) {
        text_printf(out, "%s<a href=\"#part-%ld\">", k ? " " : "<nav class=\"gap\">", k + 1);
        quote_for_markup(out, p->headings[k]);
        text_add(out, k + 1 < p->heading_count ? "</a>" : "</a></nav>\n");
    }
    text_add(out, rest);
}

static msd_status choose(size_t **chosen, slong *count, const char *const *names,
                         const definition *d, const name_list *list, const char *what,
                         msd_error *error)
{
    AUTO_FREE bool *wanted = NEW(bool, list->count);
    for (size_t k = 0, index; names && names[k]; k++) {
        TRY(find_listed(&index, d, list, names[k], what, error));
        wanted[index] = true;
    }
    for (slong k = 0; k < list->count; k++)
        if (wanted[k] || !names || !*names)
            *APPEND(*chosen, *count) = (size_t)k;
    return MSD_OK;
}

static msd_status compose(page *p)
{
    const definition *d = p->model->definition;
    AUTO_RELEASE(msd_system) *system = NULL;
    TRY(choose(&p->inputs, &p->input_count, p->asked->inputs, d, &d->inputs, "input", p->error));
    TRY(choose(&p->outputs, &p->output_count, p->asked->outputs, d, &d->outputs, "output",
               p->error));
    if (is_small(p))
        msd_model_name_gravity(p->model);
    /* Only a linear model has a system in symbols. */
    if (new_in_symbols(&system, p) && msd_model_has_values(p->model))
        TRY(msd_system_new(&system, p->model, p->error));
    msd_report_title(p->report, p->asked->title);
    const size_t top = p->report->body.length;
    document_heading(&p->summary, "Summary");
    document_fact(&p->summary, "Model", "%s, with %zu unknown%s",
                  system && msd_system_is_linear(system) ? "linear" : "not linear",
                  msd_model_unknown_count(p->model),
                  msd_model_unknown_count(p->model) == 1 ? "" : "s");
    add_schematic(p);
    section(p, "Parameters");
    page_worked(p, msd_report_parameters(p->report, p->model, &p->trouble));
    if (system && msd_system_is_linear(system))
        add_linear_sections(p, system, true);
    else
        add_nonlinear_sections(p);
    add_source(p);
    if (!p->checks_passed)
        document_fact(&p->summary, "Cross-check", "failed; see the response");
    insert_summary(p, top);
    return p->status;
}

msd_status msd_report_page(bool *checks_passed, msd_report *report, const msd_model *model,
                           const msd_page *asked, msd_error *error)
{
    if (!(ALSO_LATEX >> report->format & 1) || !asked->title || !asked->make_figure)
        return FAIL(error, MSD_INVALID,
                    "a page is in HTML or LaTeX, and needs a title and a way to draw");
    page p = {report, asked, model_copy(model, false), .checks_passed = true, .error = error};
    report->tells_rounding = false;
    const msd_status status = compose(&p);
    if (checks_passed)
        *checks_passed = p.checks_passed;
    document_clear(&p.summary);
    msd_model_free(p.model);
    FREE_ALL(p.inputs, p.outputs);
    return status;
}
