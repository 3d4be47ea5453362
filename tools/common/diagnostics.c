/* Errors, warnings and progress, all on standard error. */
#include "common/cli.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

msd_error failure;
static const char *program_name;
static bool progress_shown;

void diagnostics_start(const char *program)
{
    program_name = program;
}

void clear_progress(void)
{
    if (progress_shown)
        (void)fputs("\r\033[K", stderr);
    progress_shown = false;
}

/* The library's advice in terms of options, and the option that a tool must have to be given it. */
static const struct {
    const char *option, *words;
} HINTS[] = {
    [MSD_HINT_PARAM] = {"set", "with param or --set"},
    [MSD_HINT_SET] = {"set", "a value with --set"},
    [MSD_HINT_KEEP] = {"keep", "leave fewer symbols with --keep"},
    [MSD_HINT_NESTED] = {"nested", "--nested"},
    [MSD_HINT_SMALLER] =
        {"keep",
         "leave fewer symbols with --keep, or ask msd-tf for the unexpanded form with --nested"},
    [MSD_HINT_CHOOSE] = {"output", "choose with --input and --output"},
    [MSD_HINT_COLUMN] = {"column", "choose one with --column NAME=HEADER"},
    [MSD_HINT_SUPPLY] = {"column", "use --column or --drive"},
    [MSD_HINT_SWEEP] = {"set", "for several, use msd-sweep --vary NAME=FROM:TO:COUNT"},
    [MSD_HINT_FEEDBACK] = {"feedback", "close the loop with --feedback"},
    [MSD_HINT_METHOD] = {"discrete", "use --method tustin or euler"},
    [MSD_HINT_STATE_SPACE] = {"state-space", "use --state-space"},
    [MSD_HINT_SI] = {"si", "give --si"},
    [MSD_HINT_CERTIFY] = {"certify", "give --certify"},
    [MSD_HINT_LINEARIZE] = {"linearize", "give --linearize"},
    [MSD_HINT_PADE] = {"pade", "give --pade N"},
    [MSD_HINT_SPECTRUM] = {"psd", "a spectrum from --psd"},
    [MSD_HINT_LOG_STEP] = {"log-step", "give the time between rows with --log-step"},
    [MSD_HINT_RAW_LOGS] = {"raw-logs", "take the numbers as they stand with --raw-logs"},
    [MSD_HINT_UNTIL] = {"until", "give the end with --until"},
    [MSD_HINT_PASSIVE] = {"passive", "leave it out with --passive"},
    [MSD_HINT_HARMONICS] = {"harmonics", "for its steady motion give --harmonics N"},
    [MSD_HINT_BREAK] = {"break",
                        "close one with --feedback, or open the model's own with --break VAR"},
    [MSD_HINT_ENCODING] = {"encoding",
                           "name its encoding, as in --encoding windows-1252 or --encoding utf-16"},
    [MSD_HINT_BAND] = {"psd-band", "a band, as in --psd-band 0.5Hz:50Hz"},
    [MSD_HINT_ABOUT] = {"about", "start elsewhere with --about"},
};

static void show(const char *severity, const msd_error *e)
{
    clear_progress();
    if (e->line && e->column)
        (void)fprintf(stderr, "%s:%d:%d: ", e->file, e->line, e->column);
    else if (e->line)
        (void)fprintf(stderr, "%s:%d: ", e->file, e->line);
    else
        (void)fprintf(stderr, "%s: ", program_name);
    const size_t hint = e->hint, start = e->hint_start, length = e->hint_length;
    if (hint < sizeof HINTS / sizeof *HINTS && HINTS[hint].words && has_option(HINTS[hint].option))
        (void)fprintf(stderr, "%s: %.*s%s%s\n", severity, (int)start, e->message, HINTS[hint].words,
                      e->message + start + length);
    else
        (void)fprintf(stderr, "%s: %s\n", severity, e->message);
    if (*e->excerpt)
        (void)fprintf(stderr, "  %s\n  %*s^\n", e->excerpt, e->caret, "");
    if (*e->corrected && e->correction_count > 1)
        (void)fprintf(stderr, "There are %zu such places. Corrected:\n%s", e->correction_count,
                      e->corrected);
    else if (*e->corrected)
        (void)fprintf(stderr, "Corrected:\n%s", e->corrected);
}

void check(msd_status status)
{
    if (status == MSD_OK)
        return;
    show("error", &failure);
    leave(status == MSD_LIMIT || status == MSD_NO_MEMORY ? EXIT_LIMIT : EXIT_BAD_INPUT);
}

/* A tool may build several systems from one model, and each would warn again. */
void on_warning(const msd_error *warning, void *data)
{
    enum { MOST_SHOWN = 40 };
    static msd_error shown[MOST_SHOWN];
    static size_t count;
    (void)data;
    for (size_t i = 0; i < count && i < MOST_SHOWN; i++)
        if (shown[i].line == warning->line && !strcmp(shown[i].message, warning->message))
            return;
    if (count < MOST_SHOWN) {
        shown[count] = *warning;
        show("warning", warning);
    } else if (count == MOST_SHOWN) {
        notify("there are more warnings, which are not shown");
    }
    count++;
}

static void say(const char *severity, const char *format, va_list arguments)
{
    clear_progress();
    (void)fprintf(stderr, "%s: %s", program_name, severity);
    (void)vfprintf(stderr, format, arguments);
    (void)fputs("\n", stderr);
}

void notify(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("", format, arguments);
    va_end(arguments);
}

void fail(int exit_status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("error: ", format, arguments);
    va_end(arguments);
    leave(exit_status);
}

void fail_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("error: ", format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "Try '%s --help'.\n", program_name);
    leave(EXIT_BAD_INPUT);
}

bool on_progress(const char *job, double fraction, void *data)
{
    static time_t first, last;
    (void)data;
    const time_t now = time(NULL);
    first = first ? first : now;
    if (now <= first + 1 || now == last)
        return true;
    last = now;
    progress_shown = true;
    (void)fprintf(stderr, "\r%s: %s, ", program_name, job);
    if (!isnan(fraction))
        (void)fprintf(stderr, "%.0f%% after ", 100 * fraction);
    (void)fprintf(stderr, "%.0f s\033[K", difftime(now, first));
    return true;
}
