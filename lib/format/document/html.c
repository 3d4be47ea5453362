#include "format/document/html.h"

#include "base/memory.h"
#include "format/document/spelling.h"

static const char STYLE[] =
    "body{font:16px/1.5 sans-serif;color:#1a1a1a;background:#fff;max-width:50em;margin:auto;"
    "padding:1em;overflow-wrap:anywhere}\n"
    "h2{border-bottom:1px solid #ccc;margin-top:1.6em}h3{font-size:1em;margin:1.2em 0 .3em}\n"
    "p{margin:.2em 0}.gap{margin-top:.8em}.in{margin-left:1em}\n"
    "p,.wide{overflow-x:auto;overflow-y:hidden}math{font-size:1.08em;margin:.2em 0}\n"
    ".label{display:inline-block;padding-right:1em;color:#444;max-width:100%}\n"
    "table{border-collapse:collapse;white-space:nowrap}td,th{padding:.1em .7em;text-align:right}\n"
    "th{font-weight:normal;border-bottom:1px solid #888}.left{text-align:left}\n"
    "img{display:block;max-width:100%;margin:1em auto}\n"
    "figure{margin:1em 0}figcaption{text-align:center;color:#444;font-size:.9em}nav "
    "a{margin-right:1em;white-space:nowrap;display:inline-block}\n"
    "pre{background:#f4f4f4;padding:.6em;white-space:pre-wrap}details{margin:.8em "
    "0}summary{cursor:pointer;color:#0b5c8e}\n"
    "@media(max-width:34em){body{font-size:14px;padding:.5em}.in{margin-left:0}\n"
    "table{font-size:.72em}td,th{padding:.1em .3em}th{white-space:normal;overflow-wrap:normal}\n"
    "mfrac:has(mo:nth-of-type(5)){font-size:.66em}pre{font-size:.85em}\n"
    "p:has(>.label){padding-left:1em;text-indent:-1em}.label,math{text-indent:0}}\n"
    "@media print{body{font-size:10pt;max-width:none}h2,h3{break-after:avoid}"
    "img,tr,p{break-inside:avoid}img{zoom:.5;max-height:46cm}p,.wide{overflow:visible}}\n";

void html_frame(text *before, text *after, const char *title)
{
    text_add(before, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                     "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                     "<title>");
    quote_for_markup(before, title);
    text_printf(before, "</title>\n<style>\n%s</style>\n", STYLE);
    text_add(after, "</html>\n");
}

void html_add_svg(text *out, const char *svg, const char *description)
{
    text_add(out, "<img alt=\"");
    quote_for_markup(out, description);
    text_add(out, "\" src=\"data:image/svg+xml,");
    for (const unsigned char *c = (const unsigned char *)svg; *c; c++)
        text_printf(out, *c < ' ' || *c > '~' || strchr("\"#%&<>", *c) ? "%%%02X" : "%c", *c);
    text_add(out, "\">\n");
}

static void add_content(text *out, const math *m, bool small, json_t *spellings)
{
    if (m->kind != MATH_WORDS) {
        text_add(out, "<math displaystyle=\"true\">");
        mathml_print(out, m, small, true, spellings);
        text_add(out, "</math>");
        return;
    }
    for (; m; m = m->right) {
        quote_for_markup(out, m->text);
        if (m->left)
            add_content(out, m->left, true, spellings);
    }
}

static void add_matrix(text *out, const block *b, json_t *spellings)
{
    text_add(out, "<math displaystyle=\"true\">");
    mathml_print(out, b->label, false, false, spellings);
    text_add(out, "<mo>=</mo><mrow><mo>[</mo><mtable>");
    for (slong i = 0; i < b->cell_count; i++) {
        text_add(out, i % b->column_count ? "<mtd>" : "<mtr><mtd>");
        mathml_print(out, b->cells[i].content, false, false, spellings);
        text_add(out, (i + 1) % b->column_count ? "</mtd>" : "</mtd></mtr>");
    }
    text_add(out, "</mtable><mo>]</mo></mrow></math>");
}

static void add_table(text *out, const block *b, json_t *spellings)
{
    const slong width = b->column_count;
    text_add(out, "<div class=\"wide gap\"><table>\n");
    for (slong i = b->columns->heading ? -width : 0; i < b->cell_count; i++) {
        const block_column *column = &b->columns[(i + width) % width];
        AUTO(math_pool) pool = {0};
        text_printf(out, "%s<t%c%s>", column == b->columns ? "<tr>" : "", i < 0 ? 'h' : 'd',
                    column->width < 0 ? " class=\"left\"" : "");
        add_content(out, i < 0 ? column->heading : cell_content(&pool, b, i), !b->ruled, spellings);
        text_printf(out, "</t%c>%s", i < 0 ? 'h' : 'd', (i + 1) % width ? "" : "</tr>\n");
    }
    text_add(out, "</table></div>\n");
}

void document_write_html(text *out, const document *d, json_t *spellings)
{
    FOR_EACH (const block, b, d->blocks, d->count) {
        if (b->kind == BLOCK_TABLE) {
            add_table(out, b, spellings);
            continue;
        }
        if (b->kind == BLOCK_HEADING)
            text_add(out, "<h3>");
        else
            text_printf(out, "<p class=\"%s%s\">", b->after_gap ? "gap " : "",
                        b->indent ? "in" : "");
        if (b->kind == BLOCK_LINE && b->label) {
            text_printf(out, "<span class=\"label\" style=\"min-width:%gem\">",
                        0.5 * document_label_width(d, b - d->blocks));
            add_content(out, b->label, true, spellings);
            text_add(out, "</span>");
        }
        if (b->kind == BLOCK_MATRIX)
            add_matrix(out, b, spellings);
        else
            add_content(out, b->content, false, spellings);
        text_add(out, b->kind == BLOCK_HEADING ? "</h3>\n" : "</p>\n");
    }
}
