/* The frequency responses in a log, each of which takes one column or two. */
#ifndef MSD_LOG_RESPONSES_H
#define MSD_LOG_RESPONSES_H

#include "log/log.h"

#include <complex.h>

typedef enum { PART_REAL, PART_IMAGINARY, PART_MAGNITUDE, PART_PHASE, RESPONSE_PARTS } column_part;

typedef struct {
    char *name;       /* may be "" */
    char *other_name; /* a universal file has two; may be "" */
    char *input;      /* if the log names it; otherwise "" */
    slong node;       /* in a universal file; otherwise 0 */
    slong columns[RESPONSE_PARTS];
    slong first_row, end_row;
    bool is_untold; /* its header does not say that it is a magnitude */
} logged_response;

typedef struct {
    const msd_log *log;
    slong frequency_column;
    logged_response *items;
    slong count;
} response_list;

/* Whether its headers show it to be a frequency response. */
bool log_seems_of_frequency(const msd_log *log);

/* `chosen` is the column of frequencies, and may be NULL. Clear it even after a failure. */
msd_status response_list_init(response_list *list, const msd_log *log, const char *chosen,
                              msd_error *error);
void response_list_clear(response_list *list);

/* The one with that column among its own; NULL if there is none. */
const logged_response *response_with_column(const response_list *list, slong column);
bool response_is_named(const logged_response *r, const char *name);

/* By rising frequency, within a band and above zero. */
typedef struct {
    double *omega;
    double complex *values; /* magnitudes, if it has no phase */
    slong count;
    bool has_phase;
} measured_response;

/* What a response should be in: an output's unit over an input's, or just the output's. */
typedef struct {
    quantity_need output, ratio;
    double from, to;
} response_request;

/* Clear it even after a failure. */
msd_status measured_response_init(measured_response *m, const response_list *list,
                                  const logged_response *r, const response_request *request,
                                  const msd_model *model, msd_error *error);
void measured_response_clear(measured_response *m);
bool share_frequencies(const measured_response *a, const measured_response *b);

#endif
