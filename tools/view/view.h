/* The server behind the live page. Each question is answered by a process of its own, so that one
 * that is too heavy can simply be killed. */
#ifndef TOOLS_VIEW_H
#define TOOLS_VIEW_H

#include "common/cli.h"

#include <event2/http.h>
#include <jansson.h>

enum { MOST_REQUEST_BYTES = 1 << 20, MOST_ANSWER_BYTES = 32 << 20, MOST_SECONDS = 20 };

/* The page's files and the examples, which are compiled in. The list ends with an empty one. */
typedef struct {
    const char *name;
    const unsigned char *bytes;
} embedded_file;

extern const embedded_file EMBEDDED_FILES[];

/* What the page is about. */
typedef struct {
    const char *path;   /* NULL unless it is a file */
    const char *folder; /* that file's, with no links in it */
    const char *text;   /* if it was given with -e; otherwise NULL */
} subject;

/* server.c: serves until it is interrupted. */
void serve(const subject *about, unsigned short port, bool open_browser);
void reply_json(struct evhttp_request *asked, int code, json_t *value); /* and releases it */
void reply_error(struct evhttp_request *asked, int code, const char *message);

/* workers.c: starts on a question, in place of any unanswered one of its kind from the same page.
 * False if no kind has that name. */
bool worker_start(struct event_base *base, struct evhttp_request *asked, const char *name,
                  const subject *about);
void workers_stop(void);

/* design.c: the model and the drive that a question states. */
typedef struct {
    const json_t *question;
    json_t *answer;
    msd_model *model;
    msd_model *as_typed; /* with no values set */
    msd_drive *drive;
} design;

const char *asked_text(const design *d, const char *key); /* NULL if it is missing or empty */
double asked_number(const design *d, const char *key);    /* NaN if it is missing */
json_t *finite_number(double value);                      /* null unless it is */
json_t *describe_failure(const msd_error *error);
msd_status design_read(design *d, const subject *about);

/* answers.c: each fills in the answer, and leaves any error in `failure`. */
msd_status answer_numbers(design *d);
msd_status answer_picture(design *d);
msd_status answer_report(design *d);

#endif
