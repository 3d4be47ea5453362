#include "common/cli.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static msd_format choose_format(const tool *t, const char *asked)
{
    const char *name;
    for (const char *rest = t->formats; rest;) {
        rest = split_at(&name, rest, '|');
        msd_format format;
        if ((!asked || !strcmp(asked, name)) && msd_format_find(&format, name, NULL) == MSD_OK)
            return format;
    }
    fail_usage("--format takes %s, not '%s'", t->formats, asked);
}

static msd_model *read_model(const word_list *inline_text, const char *path, const word_list *sets)
{
    msd_model *model;
    msd_reader *reader = own_reader(msd_reader_new());
    msd_reader_set_opener(reader, open_named_file, NULL);
    for (size_t i = 0; i < sets->count; i++)
        msd_reader_preset(reader, sets->items[i]);
    if (inline_text->count) {
        check(
            msd_reader_parse(&model, reader, join_words(inline_text, "\n"), "<inline>", &failure));
    } else if (!strcmp(path, "-")) {
        claim_input("/dev/stdin");
        check(msd_reader_read_stream(&model, reader, stdin, "<stdin>", &failure));
    } else {
        if (access(path, F_OK) != 0 && strpbrk(path, "(=^*;"))
            fail(EXIT_BAD_INPUT, "cannot open '%s'; if that is the model itself, put -e before it",
                 path);
        claim_input(path);
        check(msd_reader_read(&model, reader, path, &failure));
    }
    msd_model_on_warning(model, on_warning, NULL);
    if (isatty(STDERR_FILENO))
        msd_model_on_progress(model, on_progress, NULL);
    return own_model(model);
}

/* The input that was chosen is then inside the loop, and the reference takes its place. */
static void close_loop(request *r)
{
    r->open_loop = own_model(msd_model_copy(r->model));
    r->loop_input = r->inputs.count == 1 ? r->inputs.items[0] : NULL;
    r->loop_output = r->outputs.count == 1 ? r->outputs.items[0] : NULL;
    check(msd_model_close_loop(r->model, r->loop_input, r->loop_output, &failure));
    r->inputs.count = 0;
}

static void prepare_plot(request *r, const char *size, const char *compared)
{
    enum { MOST_CASES = 21 };
    const char *before, *after;
    if (r->plot_path)
        plot_check_path(r->plot_path);
    r->plot = r->plot_path ? own_plot(msd_plot_new()) : NULL;
    if (size) {
        if (!(after = split_at(&before, size, 'x')))
            fail_usage("--size takes a width and a height in pixels, as in 800x500");
        r->width = parse_count("size", before);
        r->height = parse_count("size", after);
    }
    if (compared) {
        if (!(after = split_at(&before, compared, '=')) || !*after)
            fail_usage("--compare takes a parameter and its values, as in z=0.1,0.5,1");
        r->cases = split_commas(&(word_list){&after, 1});
        if (r->cases.count > MOST_CASES)
            fail(EXIT_LIMIT, "--compare is past the limit of %d values", MOST_CASES);
        for (size_t i = 0; i < r->cases.count; i++)
            r->cases.items[i] =
                join_words(&(word_list){(const char *[]){before, r->cases.items[i]}, 2}, " = ");
    }
    if (r->title && !msd_string_is_utf8(r->title))
        fail_usage("--title is not UTF-8 text");
    if (!r->plot)
        return;
    msd_plot_set_hertz(r->plot, r->hertz);
    msd_plot_set_title(r->plot, r->title);
    if (size)
        check(msd_plot_set_size(r->plot, r->width, r->height, &failure));
}

static void set_range(const request *r, const char *name, const char *typed)
{
    const char *low, *high = split_at(&low, typed, ':');
    double ends[2];
    if (!r->plot || !high)
        fail_usage("--%s takes LOW:HIGH, in the numbers on the axis, and goes with --plot", name);
    for (int k = 0; k < 2; k++)
        check(msd_model_evaluate_in(&ends[k], r->model, k ? high : low, "1", &failure));
    check(msd_plot_set_range(r->plot, *name, ends[0], ends[1], &failure));
}

typedef struct {
    unsigned needs;
    option option;
} shared_option;

/* Both lists end with an empty one. */
static const option *taken_by(const tool *t, const shared_option *offered)
{
    enum { MOST_SHARED = 24 };
    option *taken = allocate(MOST_SHARED, sizeof *taken), *next = taken;
    for (; offered->option.name; offered++)
        if ((offered->needs & t->takes) == offered->needs)
            *next++ = offered->option;
    return taken;
}

/* Whether an option has the name as a word, other than to give it a value. */
static bool is_used_in(const char *argument, const char *name)
{
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    for (const char *at = argument; (at = strstr(at, name)); at++) {
        const char *after = at + strlen(name);
        if ((at == argument || !strchr(letters, at[-1]) || (at[-1] == '-' && *argument != '-')) &&
            (!*after || *after == '-' || !strchr(letters, *after)) &&
            after[strspn(after, " ")] != '=')
            return true;
    }
    return false;
}

static void name_unused(const msd_model *model, const word_list *inline_text, int argc, char **argv)
{
    enum { MOST_NAMED = 10 };
    const char *name;
    for (size_t i = 0; i < MOST_NAMED && (name = msd_model_unused_name(model, i)); i++) {
        bool is_parameter = false, used = false;
        for (size_t k = 0; k < msd_model_parameter_count(model); k++)
            is_parameter |= !strcmp(name, msd_model_parameter_name(model, k));
        for (int k = 1; k < argc && is_parameter; k++) {
            bool is_model = access(argv[k], F_OK) == 0;
            for (size_t n = 0; n < inline_text->count; n++)
                is_model |= inline_text->items[n] >= argv[k] &&
                            inline_text->items[n] <= argv[k] + strlen(argv[k]);
            used |= !is_model && is_used_in(argv[k], name);
        }
        if (!is_parameter)
            notify("warning: the input '%s' is used nowhere; to push with it, add: force %s on "
                   "POSITION",
                   name, name);
        else if (!used)
            notify("warning: the parameter '%s' is used nowhere%s", name,
                   name[strlen(name) - 1] == '0' ? "; a starting value needs init" : "");
    }
}

void refuse_undriven_transform(const request *r, const word_list *signals)
{
    if (signals->count == 0 && msd_model_is_transform(r->model))
        fail(EXIT_BAD_INPUT, "this is written as a signal's transform; for its inverse give "
                             "--drive impulse, or if it is a transfer function, --drive step");
}

request cli_start(const tool *t, int argc, char **argv)
{
    diagnostics_start(t->name);
    memory_start();
    files_start();
    request r = {0};
    word_list inline_text = {0}, sets = {0}, inits = {0}, about = {0};
    const char *format = NULL, *pade = NULL, *log_step = NULL, *size = NULL, *compared = NULL,
               *encoding = NULL, *ranges[2] = {NULL, NULL};
    bool feedback = false, si = false, raw_logs = false, linearize = false;
    const shared_option common[] = {
        {0,
         {"expression", "TEXT", "give the model here instead of in a file", .list = &inline_text}},
        {0, {"set", "NAME=VALUE[,...]", "replace parameters' values", .list = &sets}},
        {TAKES_INIT, {"init", "NAME=VALUE[,...]", "replace values before t = 0", .list = &inits}},
        {TAKES_PAIRS, {"input", "NAME", "keep to this input", .list = &r.inputs}},
        {TAKES_PAIRS, {"output", "NAME", "keep to this output", .list = &r.outputs}},
        {t->formats ? 0 : ~0U, {"format", "FORMAT", t->formats, .word = &format}},
        {TAKES_PICTURE,
         {"plot", "FILE", "draw to .png, .svg, .pdf, a .gp script, or -", .word = &r.plot_path}},
        {0}};
    const unsigned only_for_feedback = t->takes & TAKES_PAIRS ? ~0U : 0;
    const shared_option rare[] = {
        {0, {"feedback", NULL, "close unit negative feedback round the model", .flag = &feedback}},
        {only_for_feedback, {"input", "NAME", "close it to this input", .list = &r.inputs}},
        {only_for_feedback, {"output", "NAME", "close it from this output", .list = &r.outputs}},
        {0, {"linearize", NULL, "work about the equilibrium nearest to init", .flag = &linearize}},
        {0, {"linearise", .flag = &linearize}},
        {0, {"about", "NAME=VALUE[,...]", "set inputs for that, or another start", .list = &about}},
        {0, {"pade", "N", "replace delays by approximants of this order", .word = &pade}},
        {TAKES_LOGS,
         {"column", "NAME=COLUMN", "take t or a signal from this header or number",
          .list = &r.columns}},
        {TAKES_LOGS, {"log-step", "T", "take a log's rows as this far apart", .word = &log_step}},
        {0,
         {"raw-logs", NULL, "take logs and tables as they stand, unconverted", .flag = &raw_logs}},
        {0, {"encoding", "NAME", "of logs and tables, if not UTF-8", .word = &encoding}},
        {0, {"si", NULL, "take every plain value as SI", .flag = &si}},
        {TAKES_HZ, {"hz", NULL, "take and show plain frequencies in Hz", .flag = &r.hertz}},
        {TAKES_PICTURE, {"title", "TEXT", "the picture's title", .word = &r.title}},
        {TAKES_PICTURE, {"size", "WxH", "its size in pixels", .word = &size}},
        {TAKES_PLOT, {"xrange", "LOW:HIGH", "what the plot shows across", .word = &ranges[0]}},
        {TAKES_PLOT, {"yrange", "LOW:HIGH", "and up", .word = &ranges[1]}},
        {TAKES_PLOT, {"compare", "NAME=V1,V2,...", "run once for each value", .word = &compared}},
        {0}};
    word_list operands = parse_options(t, taken_by(t, common), taken_by(t, rare), argc, argv);
    if (!only_for_feedback && !feedback && (r.inputs.count || r.outputs.count))
        fail_usage("--input and --output go with --feedback here");

    if (t->works_without_model && t->works_without_model()) {
        /* Options still need one for their values and conventions. */
        static const char *blank = "mass 1 at x";
        if (inline_text.count || operands.count > 1)
            fail_usage("with these options there is no MODEL, only a %s", t->second_operand);
        inline_text = (word_list){&blank, 1};
    }
    size_t wanted = !inline_text.count + (t->second_operand != NULL);
    if (operands.count > wanted)
        fail_usage("'%s' is one argument too many", operands.items[wanted]);
    if (operands.count < wanted)
        fail_usage("%s is missing", operands.count + 1 == wanted && t->second_operand
                                        ? t->second_operand
                                        : "MODEL (a file, -, or -e TEXT)");
    r.second_operand = t->second_operand ? operands.items[wanted - 1] : NULL;
    r.inputs = split_commas(&r.inputs);
    r.outputs = split_commas(&r.outputs);
    r.format = t->formats ? choose_format(t, format) : MSD_TEXT;
    r.format_given = format != NULL;
    r.model_name = inline_text.count || !strcmp(operands.items[0], "-") ? "Model"
                   : strrchr(operands.items[0], '/') ? strrchr(operands.items[0], '/') + 1
                                                     : operands.items[0];
    r.model = read_model(&inline_text, operands.items[0], &sets);
    msd_model_set_conventions(r.model, (si ? MSD_PLAIN_IS_SI : 0) | (raw_logs ? MSD_RAW_LOGS : 0));
    if (msd_model_is_characteristic(r.model) && !(t->takes & TAKES_CHARACTERISTIC))
        fail(EXIT_BAD_INPUT,
             "this is a characteristic equation, which is for msd-poles and msd-sweep; declare its "
             "unknown with var, or give a transfer function with no '='");
    if (t->signals)
        add_drive_parameters(r.model, t->signals);
    name_unused(r.model, &inline_text, argc, argv);
    for (size_t i = 0; i < sets.count; i++)
        check(msd_model_set(r.model, sets.items[i], &failure));
    for (size_t i = 0; i < inits.count; i++)
        check(msd_model_set_init(r.model, inits.items[i], &failure));
    values_use(r.model, r.hertz);
    msd_model_set_encoding(r.model, encoding);
    logs_use(&r.columns, log_step, encoding, t->second_operand != NULL);
    if (linearize || about.count)
        msd_model_linearize(r.model, join_words(&about, ","));
    if (pade && parse_count("pade", pade) == 0)
        fail_usage("--pade needs an order of 1 or more");
    if (pade)
        check(msd_model_set_pade(r.model, parse_count("pade", pade), &failure));
    if (feedback)
        close_loop(&r);
    if (!r.plot_path && t->formats && (r.title || size))
        fail_usage("--title and --size go with --plot");
    prepare_plot(&r, size, compared);
    for (int k = 0; k < 2; k++)
        if (ranges[k])
            set_range(&r, k ? "yrange" : "xrange", ranges[k]);
    return r;
}

void cli_run(request r, int (*job)(request *))
{
    int worst = 0;
    do {
        if (r.cases.count) {
            const char *name = r.cases.items[r.case_number];
            check(msd_model_set(r.model, name, &failure));
            if (r.open_loop)
                check(msd_model_set(r.open_loop, name, &failure));
            if (r.plot)
                msd_plot_begin_case(r.plot, name);
            compare_begin_case(&r);
        }
        const int status = job(&r);
        worst = status > worst ? status : worst;
        compare_end_case(&r);
    } while (++r.case_number < r.cases.count);
    if (r.plot)
        plot_write(r.plot, r.plot_path);
    files_commit();
    leave(worst);
}

/* Cases that are compared share one LaTeX document. */
msd_report *new_report(const request *r, msd_format format)
{
    static msd_report *report;
    if (format != MSD_LATEX || r->case_number == 0)
        report = own_report(msd_report_new(format));
    msd_report_set_hertz(report, r->hertz);
    if (format == MSD_LATEX && r->cases.count)
        msd_report_remark(
            report,
            join_words(
                &(word_list){(const char *[]){"With ", r->cases.items[r->case_number], ":"}, 3},
                ""));
    return report;
}

typedef msd_status name_finder(size_t *, const msd_system *, const char *, msd_error *);

static index_list choose(const word_list *names, const msd_system *system, size_t total,
                         name_finder *find)
{
    bool *wanted = allocate(total, sizeof *wanted);
    for (size_t i = 0, index; i < names->count; i++) {
        check(find(&index, system, names->items[i], &failure));
        wanted[index] = true;
    }
    index_list list = {allocate(total, sizeof *list.items), 0};
    for (size_t i = 0; i < total; i++)
        if (wanted[i] || names->count == 0)
            list.items[list.count++] = i;
    return list;
}

index_list chosen_inputs(const request *r, const msd_system *system)
{
    return choose(&r->inputs, system, msd_system_input_count(system), msd_system_find_input);
}

index_list chosen_outputs(const request *r, const msd_system *system)
{
    return choose(&r->outputs, system, msd_system_output_count(system), msd_system_find_output);
}

/* The first system made, until its equilibrium has been told. */
static const msd_system *untold;

static msd_system *keep_system(msd_system *system)
{
    untold = untold ? untold : system;
    return own_system(system);
}

/* Where the results have no room for it, it goes to standard error. */
static void tell_equilibrium(msd_report *report)
{
    if (untold && (!report || msd_report_operating_point(report, untold, NULL))) {
        msd_report *aside = own_report(msd_report_new(MSD_TEXT));
        check(msd_report_operating_point(aside, untold, &failure));
        msd_report_write(aside, stderr, NULL);
    }
    untold = NULL;
}

msd_system *numeric_system(const request *r)
{
    msd_system *system;
    check(msd_system_new(&system, r->model, &failure));
    return keep_system(system);
}

msd_system *symbolic_system(const request *r, const word_list *kept)
{
    msd_system *system;
    if (kept->count == 0 && (r->format == MSD_TEXT || r->format == MSD_LATEX))
        msd_model_name_gravity(r->model);
    check(msd_system_new_symbolic(&system, r->model, kept->count ? join_words(kept, ",") : NULL,
                                  &failure));
    return keep_system(system);
}

msd_system *valued_system(const request *r)
{
    msd_system *system;
    check(msd_system_new_symbolic(&system, r->model, "", &failure));
    return keep_system(system);
}

void cli_read_table(msd_table *table)
{
    const double *row;
    do
        check(msd_table_next(&row, table, &failure));
    while (row);
}

void cli_write_table(const request *r, msd_table *table, msd_report *beside)
{
    tell_equilibrium(beside);
    /* Whoever asks for a picture at a terminal wants no flood of rows. */
    if (r->plot && (!strcmp(r->plot_path, "-") || isatty(STDOUT_FILENO)) && !r->format_given) {
        cli_read_table(table);
        return;
    }
    check(beside ? msd_report_write_table(beside, table, compare_stream(), &failure)
                 : msd_table_write(table, compare_stream(), r->format, &failure));
    clear_progress();
}

void cli_finish(const request *r, msd_report *report)
{
    clear_progress();
    tell_equilibrium(report);
    if (report && (r->format != MSD_LATEX || r->case_number + 1 >= r->cases.count))
        check(msd_report_write(report, compare_stream(), &failure));
}
