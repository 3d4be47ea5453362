/* A page under construction. */
#ifndef MSD_FORMAT_PAGE_PAGE_H
#define MSD_FORMAT_PAGE_PAGE_H

#include "format/report/report.h"
#include "model/model.h"

#include <msd/page.h>
#include <msd/plot.h>

enum { MOST_SECTIONS = 12 };

typedef struct {
    msd_report *report;
    const msd_page *asked;
    msd_model *model;
    size_t *inputs, *outputs;
    slong input_count, output_count;
    document summary; /* what the sections have found, for the top of the page */
    const char *headings[MOST_SECTIONS];
    slong heading_count;
    bool checks_passed;
    msd_error trouble; /* of the last call */
    msd_status status; /* a failure that ends the page; the first sticks */
    msd_error *error;
} page;

/* page.c: notes why something is left out, unless all went well. */
bool page_worked(page *p, msd_status status);
void page_figure(page *p, const char *script, const char *caption);
msd_plot *page_new_plot(const page *p);

/* It frees the plot. */
void page_plot(page *p, msd_plot *plot, const char *caption);

/* sections.c */
typedef void pair_section(page *p, const msd_system *system, size_t input, size_t output);
pair_section page_transfer, page_response, page_bode;
void page_simulation(page *p, const msd_system *system);
void page_poles(page *p, const msd_system *system);
void page_modes(page *p, const msd_system *system);

#endif
