/* A figure under construction: panels, each with its settings and series. */
#ifndef FORMAT_PLOT_PLOT_H
#define FORMAT_PLOT_PLOT_H

#include "base/error.h"
#include "format/quantity.h"

#include <msd/plot.h>

typedef struct {
    text data;     /* blocks of points */
    text settings; /* commands before the plot */
    text series;   /* the plot command's arguments */
    slong number, block_count;
} panel;

/* Rows gathered from a table, and drawn when the script is asked for: table.c. */
typedef struct gathered gathered;

struct msd_plot {
    panel **panels;
    slong panel_count;
    gathered **tables;
    slong table_count;
    frequency_unit frequencies;
};

void gathered_draw(msd_plot *plot, const gathered *g);
void gathered_free(gathered *g);

/* The labels are plain text, whatever they hold. */
panel *plot_add_panel(msd_plot *plot, const char *x_label, const char *y_label);
void panel_title(panel *p, const char *format, ...) PRINTF_LIKE(2, 3);

/* Starts a series in a gnuplot style. The points that follow belong to it. `title` may be NULL. */
void panel_series(panel *p, const char *title, const char *style, ...) PRINTF_LIKE(3, 4);

/* A point that is not finite breaks the line. */
void panel_point(panel *p, double x, double y);

/* A dotted line across the panel, at a value of `axis`, which is 'x' or 'y'. */
void panel_rule(panel *p, char axis, double value);

/* Appends a gnuplot string in which nothing is special. */
void plot_quote(text *out, const char *string);

/* Colours that stay distinct for colour-blind readers, as "lc rgb '...'". */
const char *plot_colour(slong index);

/* Keeps the lowest and highest of each run of points, so that a long series keeps its envelope. */
typedef struct {
    double x[2], y[2]; /* the lowest, then the highest */
    bool used;
} bucket;

enum { BUCKETS = 1500 };

void bucket_add(bucket *buckets, size_t index, size_t total, double x, double y);
void panel_buckets(panel *p, const bucket *buckets);

#endif
