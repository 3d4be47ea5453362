/* A figure under construction: panels, each with its settings and series. */
#ifndef FORMAT_PLOT_PLOT_H
#define FORMAT_PLOT_PLOT_H

#include "base/error.h"
#include "format/quantity.h"

#include <complex.h>
#include <msd/plot.h>

typedef struct {
    text points;
    char *title, *style; /* the first may be NULL */
    bool is_mark;        /* it annotates a curve, and is left out when cases are compared */
} plot_series;

typedef struct {
    text settings; /* commands before the plot, one to a line */
    plot_series *series;
    slong series_count;
    slong case_number; /* from 1, or 0 if none are compared */
    bool joined;       /* it belongs under the panel before */
    bool keeps_view;   /* its curves may run to infinity */
    char *x_label;     /* may be NULL */
} panel;

/* Rows gathered from a table, and drawn when the script is asked for: gather.h. */
typedef struct gathered gathered;

/* The level at which a stop meets, on the curve of the output that has this label. */
typedef struct {
    char *label;
    double level;
} gap_mark;

struct msd_plot {
    panel **panels;
    slong panel_count;
    gathered **tables;
    slong table_count;
    char **cases;
    slong case_count;
    char *title;         /* may be NULL */
    slong width, height; /* or 0 */
    frequency_unit frequencies;
    double ranges[2][2]; /* of x and y; empty unless one is fixed */
    text event_marks;    /* settings for the panels of a simulation */
    gap_mark *gaps;
    slong gap_count;
};

msd_status plot_check_size(size_t width, size_t height, msd_error *error);

/* compare.c: adds to `merged` what the panels of all of a plot's cases make together. */
void plot_merge_cases(msd_plot *merged, panel *const *panels, slong count, const msd_plot *plot);

/* Adds the panels of one of `whole`'s tables to `plot`. */
void gathered_draw(msd_plot *plot, const gathered *g, const msd_plot *whole);
void gathered_free(gathered *g);

/* contacts.c: rules the panel of the output that has this label where each stop meets. The output
 * runs from `low` to `high`. */
void panel_mark_gaps(panel *p, const char *label, const msd_plot *plot, double low, double high);

/* The labels are plain text, whatever they hold. */
panel *plot_add_panel(msd_plot *plot, const char *x_label, const char *y_label);
void panel_free(panel *p);
void panel_title(panel *p, const char *format, ...) PRINTF_LIKE(2, 3);

/* Starts a series in a gnuplot style. The points that follow belong to it. `title` may be NULL. */
plot_series *panel_series(panel *p, const char *title, const char *style, ...) PRINTF_LIKE(3, 4);
#define panel_mark(...) (panel_series(__VA_ARGS__)->is_mark = true)

/* Those of the latest series. */
static inline text *panel_points(panel *p)
{
    return &p->series[p->series_count - 1].points;
}

/* A point that is not finite breaks the line. */
void panel_point(panel *p, double x, double y);

/* A dotted line across the panel, at a value of `axis`, which is 'x' or 'y'. */
void panel_rule(panel *p, char axis, double value);

/* Words at a point. `placing` is gnuplot's, as in "left offset 1,0". */
void panel_label(panel *p, double x, double y, const char *placing, const char *format, ...)
    PRINTF_LIKE(5, 6);

/* structure.c: shades the right half of the s-plane, and rules the left with damping ratios and
 * natural frequencies. */
void panel_s_plane(panel *p, double left, double right, double top);

/* Appends a gnuplot string in which nothing is special. */
void plot_quote(text *out, const char *string);

/* Colours that stay distinct for colour-blind readers, as "lc rgb '...'". */
const char *plot_colour(slong index);

/* modal_test.c: a Bode diagram of data and their fit. Returns the panel of the gain. */
enum { MOST_DRAWN_RESPONSES = 12 };
panel *draw_measured_response(msd_plot *plot, const char *title, const double *omega,
                              const double complex *data, const double complex *fitted, slong count,
                              bool with_phase);

/* Keeps the lowest and highest of each run of points, so that a long series keeps its envelope. */
typedef struct {
    double x[2], y[2]; /* the lowest, then the highest */
    bool used;
} bucket;

enum { BUCKETS = 1500 };

void bucket_add(bucket *buckets, size_t index, size_t total, double x, double y);
void panel_buckets(panel *p, const bucket *buckets);

#endif
