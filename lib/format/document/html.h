/* Documents as one HTML page, with no script and nothing to fetch. */
#ifndef MSD_FORMAT_DOCUMENT_HTML_H
#define MSD_FORMAT_DOCUMENT_HTML_H

#include "format/document/document.h"

void document_write_html(text *out, const document *d, json_t *spellings);
void html_frame(text *before, text *after, const char *title);

/* As an image, in which a browser runs and fetches nothing. */
void html_add_svg(text *out, const char *svg, const char *description);

/* mathml.c: what goes inside a math element. A `small` formula is for a sentence. One that is
 * `breakable` ends that element and starts another between its terms. */
void mathml_print(text *out, const math *m, bool small, bool breakable, json_t *spellings);

#endif
