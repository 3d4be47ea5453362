/* Runs gnuplot with no shell. It never sees a file name: the script comes on its standard input
 * and the picture goes to a pipe, because gnuplot does not notice a write that fails. */
#include "common/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

msd_terminal terminal_for(const char *path)
{
    static const char *const endings[] = {
        [MSD_ANY_TERMINAL] = ".gp", [MSD_PNG] = ".png", [MSD_SVG] = ".svg", [MSD_PDF] = ".pdf"};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < sizeof endings / sizeof *endings; i++)
        if (!strcasecmp(ending, endings[i]))
            return (msd_terminal)i;
    if (strcmp(path, "-") != 0)
        fail_usage("--plot takes a name that ends in .png, .svg, .pdf or .gp, or - for the "
                   "terminal; not '%s'",
                   path);
    return MSD_CHARACTERS;
}

void plot_check_path(const char *path)
{
    if (terminal_for(path) != MSD_CHARACTERS)
        claim_output(path);
}

static volatile sig_atomic_t running;

void gnuplot_stop(void)
{
    if (running > 0 && kill(running, SIGKILL) == 0)
        waitpid(running, NULL, 0);
    running = 0;
}

static pid_t start_gnuplot(FILE *script, int picture, FILE *messages)
{
    char *arguments[] = {"gnuplot", "--default-settings", NULL};
    posix_spawn_file_actions_t actions;
    pid_t child = 0;
    int code = posix_spawn_file_actions_init(&actions);
    const int sources[] = {fileno(script), picture, fileno(messages)};
    for (int target = 0; target < 3 && !code; target++)
        code = posix_spawn_file_actions_adddup2(&actions, sources[target], target);
    if (!code)
        code = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (code)
        fail(EXIT_BAD_INPUT,
             "cannot run gnuplot: %s; install it (Debian: gnuplot-nox), or plot to a .gp script",
             strerror(code));
    return child;
}

static char *read_all(size_t *length, int descriptor)
{
    char *bytes = NULL;
    for (size_t room = 0, got = 1; got; *length += got) {
        if (*length + 1 >= room) {
            char *larger = allocate(room = 4 * room + 65536, 1);
            bytes = bytes ? memcpy(larger, bytes, *length) : larger;
        }
        ssize_t count = read(descriptor, bytes + *length, room - *length - 1);
        if (count < 0)
            fail(EXIT_BAD_INPUT, "cannot read from gnuplot: %s", strerror(errno));
        got = (size_t)count;
    }
    return bytes;
}

char *run_gnuplot(size_t *length, const char *commands)
{
    FILE *script = tmpfile(), *messages = tmpfile();
    int ends[2], status = 0;
    if (!script || !messages || fputs(commands, script) < 0 || fseek(script, 0, SEEK_SET) != 0 ||
        pipe(ends) != 0)
        fail(EXIT_BAD_INPUT, "cannot write a temporary file for gnuplot: %s", strerror(errno));
    (void)signal(SIGCHLD, SIG_DFL);
    (void)fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    const pid_t child = running = start_gnuplot(script, ends[1], messages);
    close(ends[1]);
    char *picture = read_all(length, ends[0]);
    close(ends[0]);
    const bool ended = waitpid(child, &status, 0) == child;
    running = 0;
    if (!ended || status != 0 || *length == 0) {
        size_t said = 0;
        rewind(messages);
        const char *reason = read_all(&said, fileno(messages));
        fail(EXIT_BAD_INPUT, "gnuplot failed, so no plot was written%s%.600s", said ? ":\n" : "",
             reason);
    }
    (void)fclose(script);
    (void)fclose(messages);
    return picture;
}

void plot_write(const msd_plot *plot, const char *path)
{
    char *script;
    check(msd_plot_script(&script, plot, terminal_for(path), &failure));
    script_write(own_string(script), path);
}

static const char *after_characters(const char *line, size_t count)
{
    for (; count > 0 && *line && *line != '\n'; count--)
        do
            line++;
        while ((*line & 0xc0) == 0x80);
    return line;
}

/* A picture that is wider than a terminal is cut into strips, one below the other. */
static bool print_in_strips(const char *picture)
{
    enum { WIDTH = 80 };
    bool more = true;
    for (size_t skipped = 0; more; skipped += WIDTH) {
        more = false;
        for (const char *line = picture; *line; line += *line == '\n') {
            const char *start = after_characters(line, skipped),
                       *end = after_characters(start, WIDTH);
            line = end + strcspn(end, "\n");
            more |= end + strspn(end, " ") < line;
            while (end > start && end[-1] == ' ')
                end--;
            printf("%.*s\n", (int)(end - start), start);
        }
        if (more)
            puts("To the right of that:");
    }
    return !fflush(stdout) && !ferror(stdout);
}

void script_write(const char *script, const char *path)
{
    const msd_terminal terminal = terminal_for(path);
    size_t length = terminal == MSD_ANY_TERMINAL ? strlen(script) : 0;
    const char *bytes = length ? script : run_gnuplot(&length, script);
    if (terminal != MSD_CHARACTERS)
        file_write(path, bytes, length);
    else if (!print_in_strips(bytes))
        fail(EXIT_BAD_INPUT, "cannot write the result: %s", strerror(errno));
}
