/* A document as LaTeX, with no package beyond those of every installation. */
#include "format/document/latex.h"

#include "base/memory.h"
#include "format/document/document.h"
#include "format/document/layout.h"

void latex_frame(text *before, text *after)
{
    text_printf(
        before,
        "\\documentclass{article}\n"
        "\\usepackage{amsmath,graphicx,longtable}\n"
        "\\usepackage[margin=22mm]{geometry}\n"
        "%s"
        "\\newcommand{\\lead}[2]{\\sbox0{#2\\quad}\\ifdim\\wd0<#1\\wd0=#"
        "1\\fi\\usebox0\\allowbreak}\n"
        "\\newcommand{\\entry}[1][1em]{\\par\\hangindent\\dimexpr#1+1em\\relax\\hspace*{#1}}\n"
        "\\newcommand{\\figurefile}[1]{\\par\\sbox0{\\includegraphics[scale=.62]{#1}}%%\n"
        "  \\ifdim\\wd0>\\linewidth\\sbox0{\\resizebox{\\linewidth}{!}{\\usebox0}}\\fi\n"
        "  \\ifdim\\ht0>.7\\textheight\\sbox0{\\resizebox{!}{.7\\textheight}{\\usebox0}}\\fi\n"
        "  \\centerline{\\usebox0}}\n"
        "\\raggedright\n"
        "\\setlength{\\parskip}{5pt}\n"
        "\\setlength{\\lineskip}{4pt}\n"
        "\\setlength{\\lineskiplimit}{2pt}\n"
        "\\setlength{\\LTleft}{1em}\n"
        "\\setlength{\\LTpre}{8pt}\n"
        "\\setcounter{LTchunksize}{200}\n"
        "\\setlength{\\LTpost}{2pt}\n"
        "\\begin{document}\n",
        LATEX_COMMANDS);
    text_add(after, "\\end{document}\n");
}

static void add_line(text *line, const document *d, const block *b, json_t *spellings)
{
    text_add(line, b->kind == BLOCK_HEADING ? "\\subsubsection*{\\raggedright "
                   : b->indent > 2          ? "\\entry[2.5em] "
                   : b->indent              ? "\\entry "
                                            : "\\par ");
    if (b->label) {
        text_printf(line, "\\lead{%gem}{", 0.5 * document_label_width(d, b - d->blocks));
        latex_print(line, b->label, true, spellings);
        text_add(line, "}");
    }
    latex_print(line, b->content, false, spellings);
    text_add(line, b->kind == BLOCK_HEADING ? "}" : "");
}

static void add_matrix(text *line, const block *b, json_t *spellings)
{
    text_add(line, "\\entry $");
    latex_print_formula(line, b->label, spellings);
    text_printf(line, " = \\left[\\begin{array}{*{%ld}{c}} ", b->column_count);
    for (slong i = 0; i < b->cell_count; i++) {
        text_add(line, i == 0 ? "" : i % b->column_count ? " & " : " \\\\[11pt] ");
        text_add(line, "\\displaystyle ");
        latex_print_formula(line, b->cells[i].content, spellings);
    }
    text_add(line, " \\end{array}\\right]$");
}

static void add_table(text *out, const block *b, json_t *spellings)
{
    /* A short table stays on one page. A long one repeats no header, since that would be out of
     * line with its columns until TeX had been run again. */
    enum { MOST_ON_ONE_PAGE = 30 };
    const bool is_long = b->cell_count > MOST_ON_ONE_PAGE * b->column_count / (1 + b->ruled);
    text_add(out, is_long ? "\\begin{longtable}{" : "\\entry\\begin{tabular}{");
    for (slong j = 0; j < b->column_count; j++)
        text_printf(out, "%c%s", b->columns[j].width < 0 ? 'l' : 'r', b->ruled && !j ? "|" : "");
    text_add(out, "}\n");
    for (slong j = 0; j < b->column_count && b->columns->heading; j++) {
        latex_print(out, b->columns[j].heading, true, spellings);
        text_add(out, j + 1 < b->column_count ? " & " : " \\\\* \\hline\n");
    }
    for (slong i = 0; i < b->cell_count; i++) {
        AUTO(math_pool) pool = {0};
        latex_print(out, cell_content(&pool, b, i), !b->ruled, spellings);
        text_add(out, (i + 1) % b->column_count ? " & " : b->ruled ? " \\\\[9pt]\n" : " \\\\\n");
    }
    text_add(out, is_long ? "\\end{longtable}\n" : "\\end{tabular}\\par\n");
}

void document_write_latex(text *out, const document *d, json_t *spellings)
{
    AUTO(text) line = {0};
    FOR_EACH (const block, b, d->blocks, d->count) {
        text_truncate(&line, 0);
        text_add(out, b->after_gap ? "\n" : "");
        if (b->kind == BLOCK_TABLE)
            add_table(out, b, spellings);
        else if (b->kind == BLOCK_MATRIX)
            add_matrix(&line, b, spellings);
        else
            add_line(&line, d, b, spellings);
        if (line.length)
            layout_source(out, line.data);
    }
}
