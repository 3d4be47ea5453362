/* One page on a model: a summary, its schematic, its working, its stability and its responses. */
#ifndef MSD_PAGE_H
#define MSD_PAGE_H

#include <msd/report.h>

/* Runs a gnuplot script, which draws SVG for HTML and PDF for LaTeX, and passes the result to
 * msd_report_figure. */
typedef msd_status msd_figure_maker(msd_report *report, const char *script, const char *caption,
                                    void *data);

/* Start from zeroes. Only the first two are needed. */
typedef struct {
    const char *title;
    msd_figure_maker *make_figure;
    void *data;
    const msd_drive *drive;                     /* in place of a unit step in each input */
    double until;                               /* 0 suits the model */
    const char *const *inputs, *const *outputs; /* lists that end in NULL; without them, all */
    const char *command;                        /* that makes the page again */
} msd_page;

/* Fills an empty report in HTML or LaTeX. What cannot be had is one line that says why.
 * `checks_passed` tells whether each response agreed with its simulation, and may be NULL. */
MSD_API msd_status msd_report_page(bool *checks_passed, msd_report *report, const msd_model *model,
                                   const msd_page *asked, msd_error *error);

#endif
