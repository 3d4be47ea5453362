/* Listens on the loopback, and lets in only the page that has the token. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for getentropy */
#include "view/view.h"

#include <errno.h>
#include <event2/buffer.h>
#include <event2/event.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

extern char **environ;

enum { TOKEN_BYTES = 16, FORBIDDEN = 403 };

typedef struct {
    const subject *about;
    struct event_base *base;
    unsigned port;
    char token[2 * TOKEN_BYTES + 1];
} server;

static void reply(struct evhttp_request *asked, int code, const char *type)
{
    const char *const headers[][2] = {
        {"Content-Type", type},
        {"Content-Security-Policy",
         "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
         "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "same-origin"},
        {"Cache-Control", "no-store"}};
    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++)
        evhttp_add_header(evhttp_request_get_output_headers(asked), headers[i][0], headers[i][1]);
    evhttp_send_reply(asked, code, NULL, NULL);
}

void reply_json(struct evhttp_request *asked, int code, json_t *value)
{
    char *bytes = value ? json_dumps(value, JSON_COMPACT) : NULL;
    if (bytes)
        evbuffer_add(evhttp_request_get_output_buffer(asked), bytes, strlen(bytes));
    free(bytes);
    json_decref(value);
    reply(asked, code, "application/json");
}

void reply_error(struct evhttp_request *asked, int code, const char *message)
{
    reply_json(asked, code, json_pack("{s:{s:s}}", "error", "message", message));
}

static bool ends_with(const char *name, const char *ending)
{
    return strlen(name) >= strlen(ending) && !strcmp(name + strlen(name) - strlen(ending), ending);
}

/* Adds a whole regular file that is not past the limit of a request. */
static bool add_file(struct evbuffer *to, const char *path)
{
    struct stat status;
    const int file = open(path, O_RDONLY | O_NONBLOCK);
    if (file < 0)
        return false;
    int got = fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
                      status.st_size <= MOST_REQUEST_BYTES / 2
                  ? 1
                  : -1;
    while (got > 0)
        got = evbuffer_read(to, file, MOST_REQUEST_BYTES);
    close(file);
    return got == 0;
}

static void reply_model(struct evhttp_request *asked, const subject *about)
{
    struct evbuffer *contents = evbuffer_new();
    json_t *text = NULL;
    if (about->path && add_file(contents, about->path))
        text = json_stringn(
            evbuffer_get_length(contents) ? (const char *)evbuffer_pullup(contents, -1) : "",
            evbuffer_get_length(contents));
    evbuffer_free(contents);
    const char *slash = about->path ? strrchr(about->path, '/') : NULL;
    if (about->path && !text)
        reply_error(
            asked, HTTP_OK,
            "The model's file cannot be read, is not UTF-8, or is past the limit of 512 KiB.");
    else
        reply_json(asked, HTTP_OK,
                   json_pack("{s:o?, s:o?}", "name",
                             about->path ? json_string(slash ? slash + 1 : about->path) : NULL,
                             "text", about->text ? json_string(about->text) : text));
}

static void reply_file(struct evhttp_request *asked, const char *name)
{
    struct evbuffer *body = evhttp_request_get_output_buffer(asked);
    const embedded_file *file = EMBEDDED_FILES;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    if (file->name ? evbuffer_add(body, file->bytes, strlen((const char *)file->bytes)) != 0
                   : strcmp(name, "dygraph.js") != 0 || !add_file(body, DYGRAPHS))
        reply_error(asked, HTTP_NOTFOUND, "There is no such file.");
    else
        reply(asked, HTTP_OK,
              ends_with(name, ".html")  ? "text/html; charset=utf-8"
              : ends_with(name, ".js")  ? "text/javascript; charset=utf-8"
              : ends_with(name, ".css") ? "text/css"
                                        : "text/plain; charset=utf-8");
}

static json_t *list_examples(void)
{
    json_t *list = json_array();
    for (const embedded_file *file = EMBEDDED_FILES; file->name; file++)
        if (ends_with(file->name, ".msd"))
            json_array_append_new(list,
                                  json_pack("{s:s, s:s}", "name", file->name, "text", file->bytes));
    return list;
}

/* Another site can give its own name this address, or post to it from a page of its own. */
static bool is_from_own_page(const server *s, struct evhttp_request *asked)
{
    const struct evkeyvalq *headers = evhttp_request_get_input_headers(asked);
    const char *host = evhttp_find_header(headers, "Host"),
               *origin = evhttp_find_header(headers, "Origin");
    bool known = false;
    for (int k = 0; k < 2 && host; k++) {
        char own[40];
        (void)snprintf(own, sizeof own, "http://%s:%u", k ? "localhost" : "127.0.0.1", s->port);
        known |= !strcmp(host, own + strlen("http://")) && (!origin || !strcmp(origin, own));
    }
    return known;
}

/* It takes as long whichever letter is wrong. */
static bool has_token(const server *s, const char *path)
{
    if (!path || strlen(path) <= sizeof s->token || *path != '/' || path[sizeof s->token] != '/')
        return false;
    int differs = 0;
    for (size_t i = 0; s->token[i]; i++)
        differs |= s->token[i] ^ path[i + 1];
    return !differs;
}

static void route(struct evhttp_request *asked, void *data)
{
    const server *s = data;
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(asked));
    if (!is_from_own_page(s, asked) || !has_token(s, path)) {
        reply_error(asked, FORBIDDEN, "Use the address that msd-view printed.");
        return;
    }
    const char *name = path + sizeof s->token + 1;
    if (evhttp_request_get_command(asked) == EVHTTP_REQ_POST) {
        if (!worker_start(s->base, asked, name, s->about))
            reply_error(asked, HTTP_NOTFOUND, "There is no such question.");
    } else if (!strcmp(name, "model")) {
        reply_model(asked, s->about);
    } else if (!strcmp(name, "examples")) {
        reply_json(asked, HTTP_OK, list_examples());
    } else {
        reply_file(asked, *name ? name : "index.html");
    }
}

/* Other users can read a command line, so the browser is given a private file that leads on. */
static void start_browser(char *folder, char *path, const char *address)
{
    FILE *page = mkdtemp(folder) ? fopen(memcpy(path, folder, strlen(folder)), "w") : NULL;
    pid_t child;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (page)
        (void)fprintf(page, "<!DOCTYPE html><meta http-equiv=refresh content='0; url=%s'>\n",
                      address);
    if (!page || fclose(page) != 0 ||
        posix_spawnp(&child, "xdg-open", &actions, NULL, (char *[]){"xdg-open", path, NULL},
                     environ) != 0)
        notify("open that address in a browser; Ctrl-C ends this");
    posix_spawn_file_actions_destroy(&actions);
}

static void stop(evutil_socket_t signal_number, short what, void *base)
{
    (void)signal_number;
    (void)what;
    event_base_loopbreak(base);
}

void serve(const subject *about, unsigned short port, bool open_browser)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    server s = {about, .base = event_base_new()};
    unsigned char secret[TOKEN_BYTES];
    struct evhttp *http = evhttp_new(s.base);
    struct evhttp_bound_socket *listener = evhttp_bind_socket_with_handle(http, "127.0.0.1", port);
    struct sockaddr_in place = {0};
    if (!listener || getentropy(secret, sizeof secret) != 0 ||
        getsockname(evhttp_bound_socket_get_fd(listener), (struct sockaddr *)&place,
                    &(socklen_t){sizeof place}) != 0)
        fail(EXIT_BAD_INPUT, "cannot listen on port %u: %s", port, strerror(errno));
    /* Otherwise the end of an answer waits 40 ms for an acknowledgement. */
    setsockopt(evhttp_bound_socket_get_fd(listener), IPPROTO_TCP, TCP_NODELAY, &(int){1},
               sizeof(int));
    s.port = ntohs(place.sin_port);
    for (size_t i = 0; i < sizeof secret; i++)
        (void)snprintf(s.token + 2 * i, 3, "%02x", secret[i]);
    evhttp_set_allowed_methods(http, EVHTTP_REQ_GET | EVHTTP_REQ_POST);
    evhttp_set_max_body_size(http, MOST_REQUEST_BYTES);
    evhttp_set_max_headers_size(http, 1 << 16);
    evhttp_set_timeout(http, 3 * MOST_SECONDS);
    evhttp_set_gencb(http, route, &s);
    (void)signal(SIGPIPE, SIG_IGN);
    struct event *signals[3];
    for (int k = 0; k < 3; k++)
        event_add(signals[k] = evsignal_new(s.base, endings[k], stop, s.base), NULL);

    char address[80], folder[] = "/tmp/msd-view-XXXXXX", path[] = "/tmp/msd-view-XXXXXX/open.html";
    (void)snprintf(address, sizeof address, "http://127.0.0.1:%u/%s/", s.port, s.token);
    if (puts(address) < 0 || fflush(stdout) != 0)
        fail(EXIT_BAD_INPUT, "cannot write the address: %s", strerror(errno));
    if (open_browser)
        start_browser(folder, path, address);
    event_base_dispatch(s.base);

    if (open_browser && unlink(path) == 0)
        rmdir(folder);
    workers_stop();
    for (int k = 0; k < 3; k++)
        event_free(signals[k]);
    evhttp_free(http);
    event_base_free(s.base);
}
