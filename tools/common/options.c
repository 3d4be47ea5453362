/* The command line, and --help, both from a tool's table of options. */
#include "common/cli.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 56, FIRST_CODE = 256 };

static void print_option(const option *o)
{
    enum { HELP_COLUMN = 31 };
    int width = printf("  %s--%s%s%s", strcmp(o->name, "expression") ? "    " : "-e, ", o->name,
                       o->argument ? " " : "", o->argument ? o->argument : "");
    if (width + 2 > HELP_COLUMN) {
        printf("\n");
        width = 0;
    }
    printf("%*s%s\n", HELP_COLUMN - width, "", o->help);
}

/* Every option of this tool. One with no name is a heading in the help. */
static option all[MOST_OPTIONS];
static size_t count;

static void add_options(const char *heading, const option *options)
{
    if (heading)
        all[count++] = (option){.help = heading};
    for (const option *o = options; o && o->name; o++)
        all[count++] = *o;
}

bool has_option(const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (all[i].name && !strcmp(all[i].name, name))
            return true;
    return false;
}

static void print_help(const tool *t)
{
    printf("Usage: %s [OPTION]... MODEL%s%s\n%s\nMODEL is a file%s.\n", t->name,
           t->second_operand ? " " : "", t->second_operand ? t->second_operand : "", t->summary,
           has_option("set") ? ", or - for standard input" : "");
    for (size_t i = 0; i < count; i++)
        if (!all[i].name)
            printf("\n%s:\n", all[i].help);
        else if (all[i].help)
            print_option(&all[i]);
    printf("\nExit status: 0 done; 1 a check failed; 2 bad usage, model or file; 3 a limit.\n"
           "See %s(1), and msd(5) for the model language.\n\nExamples:\n%s",
           t->name, t->examples);
}

static void append(word_list *list, const char *word, int argc)
{
    if (!list->items)
        list->items = allocate((size_t)argc, sizeof *list->items);
    list->items[list->count++] = word;
}

word_list parse_options(const tool *t, const option *common, const option *rare, int argc,
                        char **argv)
{
    static bool help, version;
    add_options("Common options", common);
    add_options("This tool's options", t->options);
    add_options(NULL, t->more_options);
    add_options("Other shared options", rare);
    all[count++] = (option){"help", NULL, "show this help", .flag = &help};
    all[count++] = (option){"version", NULL, "show the version", .flag = &version};
    struct option longs[MOST_OPTIONS + 1] = {{0}}, *next = longs;
    for (size_t i = 0; i < count; i++)
        if (all[i].name)
            *next++ =
                (struct option){all[i].name, all[i].argument ? required_argument : no_argument,
                                NULL, FIRST_CODE + (int)i};

    /* getopt_long writes its own complaints, under this name. */
    argv[0] = (char *)t->name;
    for (int code;
         !help && !version && (code = getopt_long(argc, argv, "e:h", longs, NULL)) != -1;) {
        if (code == '?')
            fail_usage("the command line is not valid");
        const option *o = code == 'e'   ? common
                          : code == 'h' ? &all[count - 2]
                                        : &all[code - FIRST_CODE];
        if (o->flag)
            *o->flag = true;
        else if (o->word)
            *o->word = optarg;
        else
            append(o->list, optarg, argc);
    }
    if (help)
        print_help(t);
    if (version)
        printf("%s (msd) %s\n", t->name, msd_version());
    if (fflush(stdout) != 0)
        fail(EXIT_BAD_INPUT, "cannot write the result: %s", strerror(errno));
    if (help || version)
        leave(EXIT_SUCCESS);
    return (word_list){(const char **)argv + optind, (size_t)(argc - optind)};
}
