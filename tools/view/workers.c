#include "view/view.h"

#include <event2/buffer.h>
#include <event2/event.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REPLACED = 409 };

typedef struct {
    const char *name;
    msd_status (*answer)(design *);
    int niceness; /* the plots come first */
} question_kind;

static const question_kind KINDS[] = {
    {"numbers", answer_numbers, 0}, {"picture", answer_picture, 10}, {"report", answer_report, 10}};

typedef struct {
    const question_kind *kind;
    double page;   /* the number that the tab chose for itself */
    size_t serial; /* of the question */
    pid_t process; /* 0 while it is idle */
    struct event *readable;
    struct evhttp_request *asked;
} worker;

enum { WORKERS = 6 };
static worker workers[WORKERS];

/* A sanitizer has reserved far more than this already. */
static void limit_memory(void)
{
    const rlim_t most = (rlim_t)4 << 30;
    struct rlimit limit;
    char line[80] = "";
    FILE *sizes = fopen("/proc/self/statm", "r");
    if (sizes && fgets(line, sizeof line, sizes) && getrlimit(RLIMIT_AS, &limit) == 0) {
        const rlim_t wanted = most + strtoul(line, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
        limit.rlim_cur = wanted < limit.rlim_cur ? wanted : limit.rlim_cur;
        setrlimit(RLIMIT_AS, &limit);
    }
    if (sizes)
        (void)fclose(sizes);
}

static _Noreturn void work(const worker *w, const json_t *question, const subject *about, int out)
{
    static const int inherited[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < sizeof inherited / sizeof *inherited; i++)
        (void)signal(inherited[i], SIG_DFL);
    setpgid(0, 0);
    setpriority(PRIO_PROCESS, 0, w->kind->niceness);
    limit_memory();
    alarm(MOST_SECONDS);
    design d = {question, .answer = json_object()};
    if (design_read(&d, about) || w->kind->answer(&d))
        json_object_set_new(d.answer, "error", describe_failure(&failure));
    FILE *stream = fdopen(out, "w");
    _exit(!stream || json_dumpf(d.answer, stream, JSON_COMPACT | JSON_REAL_PRECISION(12)) != 0 ||
          fflush(stream) != 0);
}

/* With no `excuse`, what it wrote is the answer if it ended well. */
static void finish(worker *w, int code, const char *excuse)
{
    int status = 0;
    if (excuse)
        kill(-w->process, SIGKILL);
    waitpid(w->process, &status, 0);
    w->process = 0;
    const int source = event_get_fd(w->readable);
    event_free(w->readable);
    close(source);
    if (!excuse && status == 0) {
        reply_json(w->asked, HTTP_OK, NULL);
        return;
    }
    struct evbuffer *body = evhttp_request_get_output_buffer(w->asked);
    evbuffer_drain(body, evbuffer_get_length(body));
    reply_error(w->asked, code,
                excuse ? excuse
                : WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM
                    ? "This is past the page's limit of 20 s; the tools can take longer."
                    : "This stopped with no answer; the tools will say why.");
}

static void take_answer(evutil_socket_t source, short what, void *data)
{
    (void)what;
    worker *w = data;
    struct evbuffer *body = evhttp_request_get_output_buffer(w->asked);
    if (evbuffer_read(body, source, -1) <= 0)
        finish(w, HTTP_OK, NULL);
    else if (evbuffer_get_length(body) > MOST_ANSWER_BYTES)
        finish(w, HTTP_OK, "The answer is past the page's limit of 32 MiB.");
}

/* The one that has this page's last question of the kind; or else an idle one, or the oldest. */
static worker *take_worker(const question_kind *kind, const json_t *question)
{
    static size_t serial;
    const double page = json_number_value(json_object_get(question, "page"));
    worker *w = workers;
    for (worker *other = workers; other < workers + WORKERS; other++) {
        if (other->process && other->kind == kind && other->page == page) {
            w = other;
            break;
        }
        if (w->process && (!other->process || other->serial < w->serial))
            w = other;
    }
    if (w->process)
        finish(w, REPLACED, "A newer question took the place of this one.");
    *w = (worker){kind, page, .serial = ++serial};
    return w;
}

bool worker_start(struct event_base *base, struct evhttp_request *asked, const char *name,
                  const subject *about)
{
    const question_kind *kind = NULL;
    for (size_t i = 0; i < sizeof KINDS / sizeof *KINDS; i++)
        kind = strcmp(KINDS[i].name, name) ? kind : &KINDS[i];
    if (!kind)
        return false;
    struct evbuffer *body = evhttp_request_get_input_buffer(asked);
    json_t *question =
        json_loadb((const char *)evbuffer_pullup(body, -1), evbuffer_get_length(body), 0, NULL);
    int ends[2];
    if (!json_is_object(question)) {
        reply_error(asked, HTTP_BADREQUEST, "A question is a JSON object.");
    } else if (pipe(ends) != 0) {
        reply_error(asked, HTTP_INTERNAL, "No pipe can be opened.");
    } else {
        worker *w = take_worker(kind, question);
        const pid_t child = fork();
        close(ends[child != 0]);
        if (child == 0)
            work(w, question, about, ends[1]);
        if (child < 0) {
            close(ends[0]);
            reply_error(asked, HTTP_INTERNAL, "No process can be started.");
        } else {
            setpgid(child, child);
            w->process = child;
            w->asked = asked;
            event_add(w->readable = event_new(base, ends[0], EV_READ | EV_PERSIST, take_answer, w),
                      NULL);
        }
    }
    json_decref(question);
    return true;
}

void workers_stop(void)
{
    for (worker *w = workers; w < workers + WORKERS; w++)
        if (w->process)
            finish(w, HTTP_SERVUNAVAIL, "msd-view has ended.");
}
