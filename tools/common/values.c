/* The values of options. Tools never call setlocale, so numbers are read as in C. */
#include "common/cli.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const msd_model *model_in_use;

void values_use(const msd_model *model)
{
    model_in_use = model;
}

double parse_number(const char *name, const char *text, const char *unit)
{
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

word_list split_commas(const word_list *words)
{
    const char *rest = join_words(words, ",");
    word_list parts = {allocate(strlen(rest) + 1, sizeof *parts.items), 0};
    while (words->count && rest)
        rest = split_at(&parts.items[parts.count++], rest, ',');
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

/* FILE or FILE:COLUMN, where FILE may be quoted. A file whose own name holds a colon is taken
 * whole. */
static void add_log(msd_drive *drive, const char *input, const char *text)
{
    const bool whole = access(text, F_OK) == 0;
    const char *quote = !whole && *text == '"' ? strchr(++text, '"') : NULL;
    const char *colon = whole ? NULL : strrchr(quote ? quote : text, ':');
    size_t length = quote ? (size_t)(quote - text) : colon ? (size_t)(colon - text) : strlen(text);
    const char *path = memcpy(allocate(length + 1, 1), text, length);
    msd_log *log;
    claim_input(path);
    check(msd_log_read(&log, path, &failure));
    msd_drive_add_log(drive, input, own_log(log), colon ? colon + 1 : NULL);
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
