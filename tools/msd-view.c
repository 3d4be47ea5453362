#include "view/view.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *port;
static bool no_open;
static word_list inline_text;

static const tool TOOL = {
    "msd-view", "Serve a live page of a model, or with no MODEL a gallery of the examples.",
    .options = (const option[]){{"port", "N", "listen on this port, and not on any free one",
                                 .word = &port},
                                {"no-open", NULL, "do not start a browser", .flag = &no_open},
                                {0}},
    .examples = "  msd-view quarter-car.msd\n"
                "  msd-view --port 8080 --no-open\n"};

int main(int argc, char **argv)
{
    static const option common[] = {
        {"expression", "TEXT", "give the model here instead of in a file", .list = &inline_text},
        {0}};
    diagnostics_start(TOOL.name);
    memory_start();
    const word_list operands = parse_options(&TOOL, common, NULL, argc, argv);
    if (operands.count > !inline_text.count)
        fail_usage("'%s' is one argument too many", operands.items[!inline_text.count]);
    char *end = NULL;
    const long number = port ? strtol(port, &end, 10) : 0;
    if (port && (end == port || *end || number < 0 || number > 65535))
        fail_usage("--port takes a number up to 65535");
    subject about = {operands.count ? *operands.items : NULL, NULL,
                     inline_text.count ? join_words(&inline_text, "\n") : NULL};
    if (about.path && (access(about.path, R_OK) != 0 ||
                       !(about.folder = realpath(dirname((char *)join_words(&operands, "")),
                                                 allocate(PATH_MAX, 1)))))
        fail(EXIT_BAD_INPUT, "cannot open '%s': %s", about.path, strerror(errno));
    if (access(DYGRAPHS, R_OK) != 0)
        fail(EXIT_BAD_INPUT, "the page needs %s (Debian: libjs-dygraphs)", DYGRAPHS);
    serve(&about, (unsigned short)number, !no_open);
    leave(0);
}
