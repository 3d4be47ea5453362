/* The values of options. Tools never call setlocale, so numbers are read as in C. */
#include "common/cli.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const msd_model *model_in_use;

static bool plain_is_hertz;

void values_use(const msd_model *model, bool hertz)
{
    plain_is_hertz = hertz;
    model_in_use = model;
}

double parse_number(const char *name, const char *text, const char *unit)
{
    if (unit && !strcmp(unit, FREQUENCY))
        return plain_is_hertz ? 2 * M_PI * parse_number(name, text, "Hz")
                              : parse_number(name, text, "rad/s");
    char *end;
    double value = strtod(text, &end);
    const bool plain = end != text && !end[strspn(end, " ")];
    if (!plain && msd_model_evaluate_in(&value, model_in_use, text, unit, &failure))
        fail_usage("--%s needs a finite number%s, not '%s': %s", name,
                   *end == ',' ? " with a decimal point" : "", text, failure.message);
    if (!isfinite(value))
        fail_usage("--%s needs a finite number, not '%s'", name, text);
    return value;
}

size_t parse_count(const char *name, const char *text)
{
    double value = parse_number(name, text, "1");
    if (value < 0 || value != floor(value))
        fail_usage("--%s needs a whole number, not '%s'", name, text);
    if (value > 1e15)
        fail(EXIT_LIMIT, "--%s is past the limit of 1e15", name);
    return (size_t)value;
}

const char *join_words(const word_list *words, const char *separator)
{
    size_t length = 1;
    for (size_t i = 0; i < words->count; i++)
        length += strlen(separator) + strlen(words->items[i]);
    char *joined = allocate(length, 1), *end = joined;
    for (size_t i = 0; i < words->count; i++)
        end = stpcpy(stpcpy(end, i ? separator : ""), words->items[i]);
    return joined;
}

const char *split_at(const char **before, const char *text, char separator)
{
    const char *found = strchr(text, separator), *end = found ? found : text + strlen(text);
    while (*text == ' ')
        text++;
    while (end > text && end[-1] == ' ')
        end--;
    size_t length = end > text ? (size_t)(end - text) : 0;
    *before = memcpy(allocate(length + 1, 1), text, length);
    return found ? found + 1 : NULL;
}

/* A comma in brackets parts a function's arguments, and stays. */
word_list split_commas(const word_list *words)
{
    char *rest = (char *)join_words(words, ",");
    word_list parts = {allocate(strlen(rest) + 1, sizeof *parts.items), 0};
    int depth = 0;
    for (char *c = rest; *c; c++) {
        depth += (*c == '(' || *c == '[') - (*c == ')' || *c == ']');
        *c = (char)(*c == ',' && depth <= 0 ? '\n' : *c);
    }
    for (const char *next = rest; words->count && next;)
        next = split_at(&parts.items[parts.count++], next, '\n');
    return parts;
}

double *parse_numbers(size_t *count, const char *name, const word_list *lists, const char *unit)
{
    word_list words = split_commas(lists);
    double *values = allocate(*count = words.count, sizeof *values);
    for (size_t i = 0; i < words.count; i++)
        values[i] = parse_number(name, words.items[i], unit);
    return values;
}

static const char *time_column;
static double log_step;

void logs_use(const word_list *columns, const char *step, bool with_signals)
{
    for (size_t i = 0; i < columns->count; i++) {
        const char *name, *column = split_at(&name, columns->items[i], '=');
        if (!column)
            fail_usage("--column takes NAME=HEADER or NAME=NUMBER, not '%s'", name);
        if (!strcmp(name, "t"))
            time_column = column;
        else if (!with_signals)
            fail_usage("here --column takes only t; for an input, write --drive %s=@FILE:%s", name,
                       column);
    }
    log_step = step ? parse_number("log-step", step, "s") : 0;
    if (step && log_step <= 0)
        fail_usage("--log-step needs a positive time");
}

msd_log *read_log(const char *path, bool timed)
{
    msd_log *log;
    claim_input(path);
    check(
        msd_log_read(&log, path, timed ? &(msd_log_times){time_column, log_step} : NULL, &failure));
    return own_log(log);
}

/* FILE or FILE:COLUMN, where FILE may be quoted. A file whose own name holds a colon is taken
 * whole. */
static void add_log(msd_drive *drive, const char *input, const char *text)
{
    const bool whole = access(text, F_OK) == 0;
    const char *quote = !whole && *text == '"' ? strchr(++text, '"') : NULL;
    const char *colon = whole ? NULL : strrchr(quote ? quote : text, ':');
    size_t length = quote ? (size_t)(quote - text) : colon ? (size_t)(colon - text) : strlen(text);
    const char *path = memcpy(allocate(length + 1, 1), text, length);
    msd_drive_add_log(drive, input, read_log(path, true), colon ? colon + 1 : NULL);
}

/* [INPUT=]VALUE */
static const char *split_input(const char **input, const char *text, const char *first_input)
{
    const char *value = *text == '@' ? NULL : split_at(input, text, '=');
    if (!value)
        *input = first_input;
    return value ? value + strspn(value, " ") : text;
}

void add_drive_parameters(msd_model *model, const word_list *signals)
{
    for (size_t i = 0; i < signals->count; i++) {
        const char *input, *signal = split_input(&input, signals->items[i], NULL);
        if (*signal != '@')
            check(msd_model_add_parameters(model, signal, &failure));
    }
}

static void release_string(void *string)
{
    msd_string_free(string);
}

const char *unit_of(const char *name)
{
    const char *unit = own(msd_model_unit(model_in_use, name), release_string);
    return unit && !*unit ? "1" : unit;
}

msd_drive *parse_drive(const word_list *signals, const word_list *limits, bool hold,
                       const char *first_input)
{
    msd_drive *drive = own_drive(msd_drive_new());
    const char *input;
    msd_drive_set_hold(drive, hold);
    msd_drive_set_opener(drive, open_named_file, NULL);
    for (size_t i = 0; i < signals->count; i++) {
        const char *signal = split_input(&input, signals->items[i], first_input);
        if (*signal == '@')
            add_log(drive, input, signal + 1);
        else
            check(msd_drive_add_signal(drive, input, signal, &failure));
    }
    for (size_t i = 0; limits && i < limits->count; i++) {
        const char *value = split_input(&input, limits->items[i], first_input);
        const double limit = parse_number("limit", value, input ? unit_of(input) : NULL);
        check(msd_drive_add_limit(drive, input, limit, &failure));
    }
    return drive;
}

/* A spectrum is per Hz, and other frequencies are in rad/s, so a plain one could be either. Only a
 * plain one is the same number in both. */
static double parse_band_end(const char *text)
{
    const double omega = parse_number("psd-band", text, FREQUENCY);
    if (!plain_is_hertz && omega != 0 && parse_number("psd-band", text, "Hz") == omega)
        fail_usage("--psd-band needs units; write %sHz or %srad/s, or give --hz", text, text);
    return omega;
}

const named_spectrum *parse_spectra(const word_list *spectra, const char *band)
{
    named_spectrum *all = allocate(spectra->count + 1, sizeof *all);
    const char *low, *high = band ? split_at(&low, band, ':') : NULL;
    if (band && (!high || spectra->count == 0))
        fail_usage("--psd-band takes LOW:HIGH, as in 0.5Hz:50Hz, and goes with --psd");
    for (size_t i = 0; i < spectra->count; i++) {
        const char *text = split_input(&all[i].input, spectra->items[i], NULL), *path = text + 1;
        if (*text == '@' && *path == '"')
            split_at(&path, path + 1, '"');
        if (*text == '@')
            check(msd_spectrum_new_table(&all[i].spectrum, read_log(path, false), model_in_use,
                                         &failure));
        else
            all[i].spectrum = msd_spectrum_new(text);
        own_spectrum(all[i].spectrum);
        if (band)
            check(msd_spectrum_set_band(
                all[i].spectrum, *low ? parse_band_end(low) : 0,
                *high && strcmp(high, "inf") != 0 ? parse_band_end(high) : INFINITY, &failure));
    }
    return all;
}
