/* Logs, drives and spectra as options name them. */
#include "common/cli.h"

#include <string.h>
#include <unistd.h>

static msd_log_times reading;

static const char *copy_of(const char *text, size_t length)
{
    return memcpy(allocate(length + 1, 1), text, length);
}

/* [SHEET!]COLUMN, where the sheet may be in a spreadsheet's quotes. Returns the column. */
static const char *split_sheet(const char **sheet, const char *text)
{
    const char *mark = strrchr(text, '!');
    if (!mark)
        return text;
    const size_t quoted = *text == '\'' && mark > text + 1 && mark[-1] == '\'';
    *sheet = copy_of(text + quoted, (size_t)(mark - text) - 2 * quoted);
    return mark + 1;
}

void logs_use(word_list *columns, const char *step, const char *encoding, bool with_signals)
{
    for (size_t i = 0; i < columns->count; i++) {
        const char *name, *column = split_at(&name, columns->items[i], '=');
        if (!column)
            fail_usage("--column takes NAME=HEADER or NAME=NUMBER, not '%s'", name);
        column = split_sheet(&reading.sheet, column);
        columns->items[i] = join_words(&(word_list){(const char *[]){name, column}, 2}, "=");
        if (!strcmp(name, "t"))
            reading.time_column = column;
        else if (!with_signals)
            fail_usage("here --column takes only t; for an input, write --drive %s=@FILE:%s", name,
                       column);
    }
    reading.encoding = encoding;
    reading.step = step ? parse_number("log-step", step, "s") : 0;
    if (step && reading.step <= 0)
        fail_usage("--log-step needs a positive time");
}

/* FILE or FILE:REST, where FILE may be quoted. A file whose own name holds a colon is taken whole.
 * Returns the rest, or NULL. */
static const char *split_path(const char **path, const char *text)
{
    const bool whole = access(text, F_OK) == 0;
    const char *quote = !whole && *text == '"' ? strchr(++text, '"') : NULL;
    const char *colon = whole ? NULL : strrchr(quote ? quote : text, ':');
    *path = copy_of(text, quote   ? (size_t)(quote - text)
                          : colon ? (size_t)(colon - text)
                                  : strlen(text));
    return colon ? colon + 1 : NULL;
}

static msd_log *open_log(const char *path, msd_log_times how)
{
    msd_log *log;
    claim_input(path);
    check(msd_log_read(&log, path, &how, &failure));
    return own_log(log);
}

msd_log *read_log(const char *typed)
{
    msd_log_times how = reading;
    const char *path, *sheet = split_path(&path, typed);
    if (sheet && *split_sheet(&how.sheet, sheet) && strchr(sheet, '!'))
        fail_usage("here a log is FILE or FILE:SHEET; choose its columns with --column");
    how.sheet = sheet && !strchr(sheet, '!') ? sheet : how.sheet;
    return open_log(path, how);
}

/* FILE[:[SHEET!]COLUMN] */
static msd_log *read_column(const char **column, const char *typed, msd_log_times how)
{
    const char *path, *rest = split_path(&path, typed);
    *column = rest ? split_sheet(&how.sheet, rest) : NULL;
    *column = *column && **column ? *column : NULL;
    return open_log(path, how);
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

msd_drive *parse_drive(const word_list *signals, const word_list *limits, bool hold,
                       const char *first_input)
{
    msd_drive *drive = own_drive(msd_drive_new());
    const char *input, *column;
    msd_drive_set_hold(drive, hold);
    msd_drive_set_opener(drive, open_named_file, NULL);
    for (size_t i = 0; i < signals->count; i++) {
        const char *signal = split_input(&input, signals->items[i], first_input);
        if (*signal == '@') {
            const msd_log *log = read_column(&column, signal + 1, reading);
            msd_drive_add_log(drive, input, log, column);
        } else {
            check(msd_drive_add_signal(drive, input, signal, &failure));
        }
    }
    for (size_t i = 0; limits && i < limits->count; i++) {
        const char *value = split_input(&input, limits->items[i], first_input);
        const double limit = parse_number("limit", value, input ? unit_of(input) : NULL);
        check(msd_drive_add_limit(drive, input, limit, &failure));
    }
    return drive;
}

void set_road(msd_drive *drive, const char *band, const char *seed)
{
    double low, high;
    if (!band)
        return;
    parse_band(&low, &high, band);
    check(msd_drive_set_road(drive, low, high, seed ? parse_count("seed", seed) : 1, &failure));
}

const named_spectrum *parse_spectra(const word_list *spectra, const char *band,
                                    const char *weighting)
{
    named_spectrum *all = allocate(spectra->count + 1, sizeof *all);
    if ((band || weighting) && spectra->count == 0)
        fail_usage("--%s goes with --psd", band ? "psd-band" : "weight");
    for (size_t i = 0; i < spectra->count; i++) {
        const char *text = split_input(&all[i].input, spectra->items[i], NULL), *column;
        double low, high;
        size_t input, order = 0;
        if (*text == '@') {
            const msd_log *log =
                read_column(&column, text + 1,
                            (msd_log_times){.encoding = reading.encoding, .of_spectra = true});
            check(msd_spectrum_new_column(&all[i].spectrum, log, column, values_model(), &failure));
        } else {
            all[i].spectrum = msd_spectrum_new(text);
        }
        own_spectrum(all[i].spectrum);
        if (band) {
            parse_band(&low, &high, band);
            check(msd_spectrum_set_band(all[i].spectrum, low, high, &failure));
        }
        if (weighting)
            check(msd_spectrum_set_weighting(all[i].spectrum, weighting, &failure));
        if (all[i].input)
            check(msd_model_find_input(&input, &order, values_model(), all[i].input, &failure));
        check(msd_spectrum_set_derivative(all[i].spectrum, order, &failure));
    }
    return all;
}
