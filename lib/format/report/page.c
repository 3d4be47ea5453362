/* What makes one page of several results: a title, sections, remarks, parameters and figures. */
#include "base/number.h"
#include "format/document/html.h"
#include "format/document/spelling.h"
#include "format/report/report.h"

void msd_report_title(msd_report *report, const char *words)
{
    const bool first = report->title.length == 0;
    text *out = &report->body;
    if (first)
        text_add(&report->title, words);
    if (report->format == MSD_HTML) {
        text_printf(out, first ? "<h1>" : "<h2 id=\"part-%ld\">", report->section_count += !first);
        quote_for_markup(out, words);
        text_add(out, first ? "</h1>\n" : "</h2>\n");
    } else if (report->format == MSD_LATEX) {
        text_add(out, first ? "\n\\section*{" : "\n\\subsection*{");
        quote_for_latex(out, words);
        text_add(out, "}\n");
    } else {
        msd_report_remark(report, words);
    }
}

void msd_report_remark(msd_report *report, const char *words)
{
    document d = {0};
    document_say(&d, "%s", words);
    report_add(report, &d);
}

msd_status msd_report_parameters(msd_report *report, const msd_model *model, msd_error *error)
{
    const definition *def = model->definition;
    if (def->parameters.count == 0)
        return FAIL(error, MSD_INVALID, "the model has no parameters");
    AUTO(binding) b;
    const msd_status status =
        binding_init(&b, model, &(binding_request){.mode = BIND_KEPT}, false, error);
    document d = {0};
    document_table(&d);
    document_column(&d, "name", -12, 0);
    document_column(&d, "value", 12, 0);
    if (def->has_units)
        document_column(&d, "unit", -8, 0);
    for (slong i = 0; i < def->parameters.count && !status; i++) {
        const int name = def->parameters.names[i];
        document_cell(&d, math_name(&d.pool, "%s", name_of(def, name)));
        if (b.values[name].known)
            document_number(&d, rational_to_double(b.values[name].number));
        else
            document_cell(&d, math_words(&d.pool, "none"));
        if (def->has_units)
            document_cell(&d, math_words(&d.pool, "%s", definition_unit(def, name).text));
    }
    if (status)
        document_clear(&d);
    report_add(report, &d);
    return status;
}

msd_status msd_report_figure(msd_report *report, const char *figure, const char *description,
                             msd_error *error)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./";
    if (report->format != MSD_HTML && report->format != MSD_LATEX)
        return FAIL(error, MSD_INVALID, "only HTML and LaTeX can hold a figure");
    if (report->format == MSD_LATEX && figure[strspn(figure, plain)])
        return FAIL(error, MSD_INVALID, "TeX cannot be trusted with the file name '%s'", figure);
    text *out = &report->body;
    if (report->format == MSD_HTML) {
        text_add(out, "<figure>");
        html_add_svg(out, figure, description);
        text_printf(out, "<figcaption>Figure %ld. ", ++report->figure_count);
        quote_for_markup(out, description);
        text_add(out, ".</figcaption></figure>\n");
    } else {
        text_printf(
            out,
            "\n\\nopagebreak\n\\figurefile{%s}\n\\nopagebreak\\centerline{\\small Figure %ld. ",
            figure, ++report->figure_count);
        quote_for_latex(out, description);
        text_add(out, ".}\n");
    }
    return MSD_OK;
}

void report_add_listing(msd_report *report, const char *lines)
{
    text *out = &report->body;
    const bool html = report->format == MSD_HTML;
    text_add(out, html ? "<pre>" : "\n{\\ttfamily\\small\\parskip0pt\n");
    for (const char *at = lines; *at; at += *at != '\0') {
        AUTO(text) line = {0};
        text_add_bytes(&line, at, strcspn(at, "\r\n"));
        at += line.length;
        at += at[0] == '\r' && at[1] == '\n';
        text_add(out, html ? "" : "\\entry[0pt]\\strut ");
        (html ? quote_for_markup : quote_for_latex)(out, line.data);
        text_add(out, "\n");
    }
    text_add(out, html ? "</pre>\n" : "\\par}\n");
}

void report_keep_together(msd_report *report, size_t start)
{
    text *out = &report->body;
    if (report->format != MSD_LATEX)
        return;
    AUTO_FREE char *inside = string_copy(text_string(out) + start);
    text_truncate(out, start);
    text_printf(
        out,
        "\n\\par\\begin{minipage}{\\linewidth}\\raggedright\\parskip5pt\n%s\\end{minipage}\\par\n",
        inside);
}

void report_fold(msd_report *report, size_t start, const char *what)
{
    enum { LONG_MARKUP = 12000 };
    text *out = &report->body;
    if (report->format != MSD_HTML || out->length - start < LONG_MARKUP)
        return;
    AUTO_FREE char *inside = string_copy(out->data + start);
    text_truncate(out, start);
    text_add(out, "<details><summary>");
    quote_for_markup(out, what);
    text_printf(out, "</summary>\n%s</details>\n", inside);
}
