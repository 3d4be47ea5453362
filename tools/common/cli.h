/* What every tool does alike: options, messages, the model, and writing results.
 *
 * A failure ends the program with its message. Objects that are handed to `own` are freed then,
 * or at the normal end. */
#ifndef TOOLS_CLI_H
#define TOOLS_CLI_H

#include <msd/msd.h>
#include <stdio.h>

enum { EXIT_CHECK_FAILED = 1, EXIT_BAD_INPUT = 2, EXIT_LIMIT = 3 };

/* Every value given for an option, in order. */
typedef struct {
    const char **items;
    size_t count;
} word_list;

/* Exactly one of `flag`, `word` and `list` is set. */
typedef struct {
    const char *name, *argument;
    const char *help; /* NULL for another spelling, which is not listed */
    bool *flag;
    const char **word;
    word_list *list;
} option;

/* Shared options that only some tools take. */
enum {
    TAKES_INIT = 1,
    TAKES_PAIRS = 2,                /* --input and --output */
    TAKES_PICTURE = 4,              /* --plot, --title and --size */
    TAKES_PLOT = TAKES_PICTURE | 8, /* and --compare */
    TAKES_LOGS = 32,                /* --column and --log-step */
    TAKES_HZ = 64,
    TAKES_CHARACTERISTIC = 128 /* equations, as its model */
};

typedef struct {
    const char *name, *summary;
    const char *second_operand; /* such as "LOG"; NULL if there is only the model */
    const char *formats;        /* split by '|'; the first is the default. May be NULL */
    unsigned takes;
    const option *options; /* ends with an empty one */
    const char *examples;
    const option *more_options;        /* which it shares with a few tools; may be NULL */
    const word_list *signals;          /* expressions whose new names are parameters; may be NULL */
    bool (*works_without_model)(void); /* with the options given; may be NULL */
} tool;

typedef struct {
    msd_model *model;
    msd_model *open_loop;                 /* the model before --feedback, or NULL */
    const char *loop_input, *loop_output; /* may be NULL */
    const char *second_operand;
    msd_format format;
    bool format_given, hertz;
    word_list inputs, outputs;
    word_list columns; /* each NAME=COLUMN */
    const char *model_name, *plot_path, *title;
    size_t width, height; /* or 0 */
    word_list cases;      /* to compare, each NAME=VALUE */
    size_t case_number;   /* from 0 */
    msd_plot *plot;       /* NULL unless one is asked for */
} request;

/* cli.c: parses the command line and reads the model. */
request cli_start(const tool *t, int argc, char **argv);

/* Runs a tool's job, once for each case if some are compared, draws any plot, and ends the program
 * with the worst of the job's exit statuses. */
_Noreturn void cli_run(request r, int (*job)(request *));

msd_report *new_report(const request *r, msd_format format);

/* Fails if the model is Y(s) = ..., and so a step would be taken for what is already a signal. */
void refuse_undriven_transform(const request *r, const word_list *signals);

/* compare.c: where a case's results go. JSON and CSV are joined as each case ends. */
void compare_begin_case(const request *r);
FILE *compare_stream(void);
void compare_end_case(const request *r);

/* The numbers of the inputs or outputs asked for, or of all, in the order declared. */
typedef struct {
    size_t *items, count;
} index_list;

index_list chosen_inputs(const request *r, const msd_system *system);
index_list chosen_outputs(const request *r, const msd_system *system);
msd_system *numeric_system(const request *r);
msd_system *symbolic_system(const request *r, const word_list *kept);

/* With every value put in, and symbols for any that are missing. */
msd_system *valued_system(const request *r);

/* Writes the rows to standard output, showing progress. `beside` may be NULL. */
void cli_write_table(const request *r, msd_table *table, msd_report *beside);

/* Computes the rows for whatever follows them, such as a plot. */
void cli_read_table(msd_table *table);

/* Writes the report, if there is one. */
void cli_finish(const request *r, msd_report *report);

/* options.c: fills in the options, handles --help and --version, and returns the operands. The help
 * lists the `common` ones, of which the first is -e, before the tool's own. */
word_list parse_options(const tool *t, const option *common, const option *rare, int argc,
                        char **argv);
bool has_option(const char *name);

/* values.c: the values of options. `name` is the option's, for messages, and `unit` is as for
 * msd_model_evaluate_in. */
void values_use(const msd_model *model,
                bool hertz); /* for the parameters in them, and plain frequencies */
const msd_model *values_model(void);
#define FREQUENCY "frequency" /* as a unit: rad/s, but with --hz a plain value is in Hz */
double parse_number(const char *name, const char *text, const char *unit);
const char *unit_of(const char *name); /* a signal's or a parameter's, for that; may be NULL */
/* A spectrum's band is in rad/s too, but a plain value could be taken for Hz, and is refused. */
void parse_band(double *low, double *high, const char *band);
size_t parse_count(const char *name, const char *text);
double *parse_numbers(size_t *count, const char *name, const word_list *lists, const char *unit);

/* With quotes for a shell, and with no folders in the names of files, which are private. */
const char *command_as_typed(const char *name, int argc, char **argv);

word_list split_commas(const word_list *words);
const char *join_words(const word_list *words, const char *separator);

/* Splits at the first `separator`. Returns what follows it, or NULL with `*before` all of it. */
const char *split_at(const char **before, const char *text, char separator);

/* sources.c: logs, drives and spectra. This checks `columns`, which may name more than t only
 * `with_signals`, and takes any SHEET! off them. `step` and `encoding` may be NULL. */
void logs_use(word_list *columns, const char *step, const char *encoding, bool with_signals);

/* FILE or FILE:SHEET. */
msd_log *read_log(const char *typed);

/* Makes parameters of the new names in the signals. */
void add_drive_parameters(msd_model *model, const word_list *signals);

/* `first_input` gets what names no input. It and `limits` may be NULL. */
msd_drive *parse_drive(const word_list *signals, const word_list *limits, bool hold,
                       const char *first_input);

/* Gives any road in a drive its band and its seed, either of which may be NULL. */
void set_road(msd_drive *drive, const char *band, const char *seed);

typedef struct {
    const char *input; /* with any primes; may be NULL */
    msd_spectrum *spectrum;
} named_spectrum;

/* The list ends with an empty one. `band` and `weighting` may be NULL. */
const named_spectrum *parse_spectra(const word_list *spectra, const char *band,
                                    const char *weighting);

/* scenario.c: the options that say how a design is measured. */
extern const option SCENARIO_OPTIONS[];
extern word_list scenario_signals;
void scenario_apply(msd_scenario *scenario, const request *r);
size_t scenario_jobs(void);
unsigned long scenario_seed(void);

/* diagnostics.c */
extern msd_error failure;
void diagnostics_start(const char *program);
void check(msd_status status); /* of a call that was given &failure */
void on_warning(const msd_error *warning, void *data);
_Noreturn void fail(int exit_status, const char *format, ...) __attribute__((format(printf, 2, 3)));
_Noreturn void fail_usage(const char *format, ...) __attribute__((format(printf, 1, 2)));
void notify(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Shows how far a job has come, once it has taken a second or two. */
bool on_progress(const char *job, double fraction, void *data);
void clear_progress(void);

/* memory.c */
void memory_start(void);
_Noreturn void leave(int exit_status);     /* frees what is owned, and ends the program */
void *allocate(size_t count, size_t size); /* zeroed, and already owned */
void *own(void *object, void (*release)(void *));

const char *own_string(char *string); /* from the library */

/* Defines own_TYPE, which takes a TYPE * and returns it. */
#define OWNABLE(type)                                        \
    static inline void release_##type(void *object)          \
    {                                                        \
        msd_##type##_free(object);                           \
    }                                                        \
    static inline msd_##type *own_##type(msd_##type *object) \
    {                                                        \
        return own(object, release_##type);                  \
    }

OWNABLE(reader)
OWNABLE(model)
OWNABLE(system)
OWNABLE(transfer)
OWNABLE(equations)
OWNABLE(poles)
OWNABLE(state_space)
OWNABLE(design)
OWNABLE(exact_form)
OWNABLE(general_verdict)
OWNABLE(locus)
OWNABLE(mode_formulas)
OWNABLE(range)
OWNABLE(conditions)
OWNABLE(log)
OWNABLE(drive)
OWNABLE(response)
OWNABLE(harmonics)
OWNABLE(check)
OWNABLE(frequency)
OWNABLE(modes)
OWNABLE(simulation)
OWNABLE(summary)
OWNABLE(events)
OWNABLE(spectrum)
OWNABLE(tune)
OWNABLE(orbits)
OWNABLE(sweep)
OWNABLE(fit)
OWNABLE(modal_test)
OWNABLE(mac)
OWNABLE(campbell)
OWNABLE(distribution)
OWNABLE(table)
OWNABLE(report)
OWNABLE(plot)
OWNABLE(drawing)

/* files.c: an output is refused if it is also an input or another output, or cannot be written. */
void claim_input(const char *path);
void claim_output(const char *path);

FILE *open_named_file(const char *path, void *data); /* an msd_file_opener that claims it */

/* A new file beside `path`. A job's files replace the old ones together, in files_commit, and until
 * then are removed if the program ends. */
const char *file_begin(const char *path);
void file_write(const char *path, const char *bytes, size_t length);
void files_commit(void);
void files_abandon(void); /* and ends gnuplot. Safe in a signal handler */
void files_start(void);

/* gnuplot.c */
msd_terminal terminal_for(const char *path);
void gnuplot_stop(void);                                 /* safe in a signal handler */
char *run_gnuplot(size_t *length, const char *commands); /* gives the picture */
void script_write(const char *script, const char *path);
void plot_check_path(const char *path);
void plot_write(const msd_plot *plot, const char *path);

#endif
