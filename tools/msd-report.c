#include "common/cli.h"

#include <errno.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static const char *save_path, *title, *until_text;
static word_list signals;

static const tool TOOL = {
    "msd-report",
    "Write one page with a model's schematic, working, stability and responses.",
    .takes = TAKES_LOGS | TAKES_INIT | TAKES_PAIRS | TAKES_HZ,
    .options =
        (const option[]){
            {"save", "FILE", "write to this .html or .tex file", .word = &save_path},
            {"title", "TEXT", "the page's title", .word = &title},
            {"drive", "[INPUT=]SIGNAL", "drive with this, not a unit step", .list = &signals},
            {"until", "T", "show the response up to this time", .word = &until_text},
            {0}},
    .signals = &signals,
    .examples = "  msd-report two-masses.msd --save two-masses.html\n"
                "  msd-report quarter-car.msd --output body --hz --title 'A bus' --save bus.tex\n"};

/* Whether the page that is to be replaced has this figure, which is then its own. */
static bool is_old_figure(const char *name)
{
    const char *command =
        join_words(&(word_list){(const char *[]){"\\figurefile{", name, "}\n"}, 3}, "");
    FILE *old = fopen(save_path, "r");
    char *line = NULL;
    size_t room = 0;
    bool found = false;
    while (old && !found && getline(&line, &room, old) > 0)
        found = !strcmp(line, command);
    free(line);
    if (old)
        (void)fclose(old);
    return found;
}

/* A path beside the page that TeX can take. Where the page's name has to be respelt for that, a
 * hash of it keeps two pages' figures apart. A number that someone else's file has is passed over.
 */
static const char *next_figure_path(const char **name)
{
    static int count;
    const size_t room = strlen(save_path) + 40, stem = strlen(save_path) - 4;
    char *path = memcpy(allocate(room, 1), save_path, stem), *end = path + stem;
    char *own = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    uint32_t hash = 2166136261U;
    bool respelt = false;
    for (char *c = own; *c; c++) {
        hash = (hash ^ (unsigned char)*c) * 16777619U;
        if (!(*c >= '0' && *c <= '9') && !((*c | 0x20) >= 'a' && (*c | 0x20) <= 'z') && *c != '-') {
            *c = '-';
            respelt = true;
        }
    }
    end += respelt ? snprintf(end, 16, "-%08x", (unsigned)hash) : 0;
    struct stat existing;
    do
        (void)snprintf(end, 20, "-%d.pdf", ++count);
    while (lstat(path, &existing) == 0 && !is_old_figure(own));
    *name = own;
    return path;
}

static msd_status make_figure(msd_report *report, const char *script, const char *caption,
                              void *format)
{
    size_t length = 0;
    if (*(const msd_format *)format == MSD_HTML)
        return msd_report_figure(report, run_gnuplot(&length, script), caption, &failure);
    const char *name, *path = next_figure_path(&name);
    claim_output(path);
    script_write(script, path);
    return msd_report_figure(report, name, caption, &failure);
}

static const char *const *with_end(const word_list *names)
{
    const char **list = allocate(names->count + 1, sizeof *list);
    for (size_t k = 0; k < names->count; k++)
        list[k] = names->items[k];
    return list;
}

static void write_page(const msd_report *report)
{
    FILE *stream = fopen(file_begin(save_path), "w");
    if (stream)
        check(msd_report_write(report, stream, &failure));
    if (!stream || fclose(stream) != 0)
        fail(EXIT_BAD_INPUT, "cannot write %s: %s", save_path, strerror(errno));
    files_commit();
}

int main(int argc, char **argv)
{
    const char *command = command_as_typed(TOOL.name, argc, argv);
    request r = cli_start(&TOOL, argc, argv);
    const char *ending = save_path ? strrchr(save_path, '.') : NULL;
    if (!ending || (strcasecmp(ending, ".html") != 0 && strcasecmp(ending, ".tex") != 0))
        fail_usage(save_path ? "--save takes a name that ends in .html or .tex"
                             : "--save is needed, with a name that ends in .html or .tex");
    if (title && !msd_string_is_utf8(title))
        fail_usage("--title is not UTF-8 text");
    refuse_undriven_transform(&r, &signals);
    claim_output(save_path);
    r.format = strcasecmp(ending, ".tex") ? MSD_HTML : MSD_LATEX;
    msd_report *report = new_report(&r, r.format);
    const msd_page page = {title ? title : r.model_name,
                           make_figure,
                           &r.format,
                           signals.count ? parse_drive(&signals, NULL, false,
                                                       r.inputs.count ? r.inputs.items[0] : NULL)
                                         : NULL,
                           until_text ? parse_number("until", until_text, "s") : 0,
                           with_end(&r.inputs),
                           with_end(&r.outputs),
                           command};
    bool passed;
    check(msd_report_page(&passed, report, r.model, &page, &failure));
    write_page(report);
    if (!passed)
        notify("a cross-check failed; the page says which");
    leave(passed ? 0 : EXIT_CHECK_FAILED);
}
