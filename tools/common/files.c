/* Output files that appear whole or not at all. */
#include "common/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct claim {
    const char *path, *target;
    bool output, exists;
    struct stat status;
    struct claim *next;
} claim;

static claim *claims;
typedef struct draft {
    const char *path, *temporary;
    struct draft *next;
} draft;

static draft *volatile drafts;
static volatile sig_atomic_t committing;

static char *copy_with_room(const char *text, size_t room)
{
    size_t length = strlen(text);
    return memcpy(allocate(length + room + 1, 1), text, length);
}

/* Where the bytes really go, so that a symbolic link stays a link. */
static const char *target_of(const char *path)
{
    char *real = realpath(path, NULL);
    return real ? own(real, free) : path;
}

static void add_claim(const char *path, bool output)
{
    claim *c = allocate(1, sizeof *c);
    *c = (claim){path, target_of(path), output, .next = claims};
    c->exists = stat(path, &c->status) == 0;
    for (const claim *other = claims; other; other = other->next) {
        bool same = c->exists && other->exists
                        ? c->status.st_dev == other->status.st_dev &&
                              c->status.st_ino == other->status.st_ino && S_ISREG(c->status.st_mode)
                        : !strcmp(c->target, other->target);
        if (same && (output || other->output))
            fail(EXIT_BAD_INPUT, "'%s' is also %s, so it will not be overwritten",
                 output ? path : other->path,
                 output && other->output ? "another output" : "an input");
    }
    claims = c;
}

void claim_input(const char *path)
{
    add_claim(path, false);
}

FILE *open_named_file(const char *path, void *data)
{
    (void)data;
    claim_input(copy_with_room(path, 0));
    return fopen(path, "rb");
}

static _Noreturn void fail_to_write(const char *path)
{
    fail(EXIT_BAD_INPUT, "cannot write '%s': %s", path, strerror(errno));
}

void claim_output(const char *path)
{
    add_claim(path, true);
    if (claims->exists && !S_ISREG(claims->status.st_mode))
        fail(EXIT_BAD_INPUT, "cannot write '%s': it is not a regular file", path);
    if ((claims->exists && access(path, W_OK) != 0) ||
        access(dirname(copy_with_room(claims->target, 0)), W_OK | X_OK) != 0)
        fail_to_write(path);
}

const char *file_begin(const char *path)
{
    static const char name[] = "/.msd-XXXXXX";
    char *pattern = copy_with_room(dirname(copy_with_room(target_of(path), 0)), sizeof name);
    memcpy(pattern + strlen(pattern), name, sizeof name);
    draft *added = allocate(1, sizeof *added);
    *added = (draft){path, pattern, drafts};
    drafts = added;
    int descriptor = mkstemp(pattern);
    if (descriptor < 0 || close(descriptor) != 0)
        fail_to_write(path);
    return pattern;
}

static void make_lasting(const draft *d)
{
    struct stat old;
    mode_t mask = umask(0);
    umask(mask);
    int descriptor = open(d->temporary, O_RDONLY);
    if (descriptor < 0 || fsync(descriptor) != 0)
        fail_to_write(d->path);
    /* Some file systems have no modes, which is no reason to lose the result. */
    (void)fchmod(descriptor, stat(d->path, &old) == 0 ? old.st_mode & 0777 : 0666 & ~mask);
    if (close(descriptor) != 0)
        fail_to_write(d->path);
}

void files_commit(void)
{
    sigset_t all, before;
    for (const draft *d = drafts; d; d = d->next)
        make_lasting(d);
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    committing = 1;
    for (; drafts; drafts = drafts->next)
        if (rename(drafts->temporary, target_of(drafts->path)) != 0)
            fail_to_write(drafts->path);
    committing = 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void file_write(const char *path, const char *bytes, size_t length)
{
    FILE *stream = fopen(file_begin(path), "wb");
    if (!stream || fwrite(bytes, 1, length, stream) != length || fclose(stream) != 0)
        fail_to_write(path);
}

void files_abandon(void)
{
    gnuplot_stop();
    for (const draft *d = drafts; d; d = d->next)
        unlink(d->temporary);
}

static void on_signal(int number)
{
    static const char message[] = "\ninterrupted: unfinished output files are left as they were\n";
    /* One of a library's threads may get it while the files are being renamed, which ends the job.
     */
    if (committing)
        return;
    files_abandon();
    bool writing = false;
    for (const claim *c = claims; c; c = c->next)
        writing |= c->output;
    if (number != SIGPIPE && writing)
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

/* A closed standard stream would be the next file opened, and get what was meant for the stream.
 * Its place is taken by one that cannot be used, so that the failure is still reported. */
static void reserve_standard_streams(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 &&
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
            leave(EXIT_BAD_INPUT);
}

void files_start(void)
{
    reserve_standard_streams();
    static const int endings[] = {SIGPIPE, SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = on_signal};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        /* A signal that is ignored, as under nohup, stays so. A closed pipe always ends the tool.
         */
        struct sigaction old;
        if (sigaction(endings[i], NULL, &old) == 0 &&
            (old.sa_handler != SIG_IGN || endings[i] == SIGPIPE))
            sigaction(endings[i], &action, NULL);
    }
    /* A file-size limit then fails the write, which is reported. */
    (void)signal(SIGXFSZ, SIG_IGN);
}
