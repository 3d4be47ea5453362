/* The values of options. Tools never call setlocale, so numbers are read as in C. */
#include "common/cli.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const msd_model *model_in_use;

static bool plain_is_hertz;

void values_use(const msd_model *model, bool hertz)
{
    plain_is_hertz = hertz;
    model_in_use = model;
}

const msd_model *values_model(void)
{
    return model_in_use;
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

const char *command_as_typed(const char *name, int argc, char **argv)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
    word_list words = {allocate((size_t)argc, sizeof *words.items), (size_t)argc};
    words.items[0] = name;
    for (int k = 1; k < argc; k++) {
        const char *word = argv[k], *root = strchr("/~", *word) && *word ? word
                                            : strstr(word, "@/")         ? strstr(word, "@/") + 1
                                            : strstr(word, "=/")         ? strstr(word, "=/") + 1
                                                                         : NULL;
        char *out = allocate(4 * strlen(word) + 3, 1), *end = out;
        const char *quote = *word && !word[strspn(word, plain)]               ? ""
                            : strchr(word, '\'') && !strpbrk(word, "\"$`\\!") ? "\""
                                                                              : "'";
        end = stpcpy(end, quote);
        for (const char *c = word; *c; c++) {
            c = c == root && strrchr(c, '/') && strrchr(c, '/')[1] ? strrchr(c, '/') + 1 : c;
            end = *c == '\'' && *quote == '\'' ? stpcpy(end, "'\\''") : (*end = *c, end + 1);
        }
        stpcpy(end, quote);
        words.items[k] = out;
    }
    return join_words(&words, " ");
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

static void release_string(void *string)
{
    msd_string_free(string);
}

const char *unit_of(const char *name)
{
    const char *unit = own(msd_model_unit(model_in_use, name), release_string);
    return unit && !*unit ? "1" : unit;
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

void parse_band(double *low, double *high, const char *band)
{
    const char *first, *second = split_at(&first, band, ':');
    if (!second)
        fail_usage("--psd-band takes LOW:HIGH, as in 0.5Hz:50Hz");
    *low = *first ? parse_band_end(first) : 0;
    *high = *second && strcmp(second, "inf") != 0 ? parse_band_end(second) : INFINITY;
}
