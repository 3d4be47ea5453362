/* Turns a column into SI, by the unit that its header names. */
#include "log/log.h"

#include "log/formats.h"
#include "log/spelling.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const msd_log *log;
    slong column;
    const char *written;
    quantity_need need;
    const msd_model *model;
    msd_error *error;
} column_unit;

static msd_status refuse(const column_unit *c, const char *why, const char *first,
                         const char *second)
{
    AUTO(text) reason = {0};
    text_printf(&reason, "%s%s%s%s", why, first, *second ? " or " : "", second);
    error_set(c->error, MSD_INVALID,
              "column '%s' is in '%s', %s; mend its header, or " HINT_RAW_LOGS(
                  "take the numbers as they stand"),
              sheet_cell(&c->log->sheet, c->log->header, c->column), c->written, reason.data);
    error_place(c->error, c->log->file, c->log->sheet.rows[c->log->header].line);
    return MSD_INVALID;
}

static bool try_reading(column_scale *scale, const column_unit *c, const char *reading)
{
    AUTO(text) typed = {0};
    text_printf(&typed, "1 [%s]", reading);
    return !quantity_read(&scale->factor, &scale->quantity, c->model, typed.data, &c->need, NULL);
}

static msd_status choose_reading(column_scale *scale, const column_unit *c, const unit_spelling *s)
{
    int chosen = -1;
    if (s->has_unknown_part)
        return refuse(c, "and part of that is no known unit", "", "");
    for (int k = 0; k < s->count; k++) {
        column_scale other = *scale;
        if (!try_reading(&other, c, s->readings[k].data))
            continue;
        if (chosen >= 0 && other.factor != scale->factor)
            return refuse(c, "which could be ", s->readings[chosen].data, s->readings[k].data);
        *scale = other;
        chosen = k;
    }
    if (s->count && chosen < 0)
        return refuse(c, "but it must be ",
                      c->need.has_dimension ? dimension_phrase(c->need.dimension).text : "simpler",
                      "the like");
    scale->has_unit = chosen >= 0;
    return MSD_OK;
}

/* Where the model does not tell the dimension, the column's name may. */
static msd_status read_unit(column_scale *scale, column_unit c)
{
    const bool is_force = COLUMN_SAYS(c.log, c.column, " force ", " load ", " thrust ");
    if (!c.need.has_dimension && COLUMN_SAYS(c.log, c.column, " mass "))
        c.need.of_parameter = true;
    if (!c.need.has_dimension && is_force &&
        (!strcasecmp(c.written, "g") || !strcasecmp(c.written, "kg") || !strcmp(c.written, "t")))
        return refuse(&c, "which is no force, as are ", "kgf", "gf");
    const bool is_time = c.need.has_dimension && dimension_equal(c.need.dimension, DIMENSION_TIME);
    const bool is_mass = c.need.of_parameter || (c.need.has_dimension &&
                                                 dimension_equal(c.need.dimension, DIMENSION_MASS));
    AUTO(unit_spelling) s;
    unit_spelling_init(&s, c.written, strlen(c.written),
                       SPELT_RARE | (is_time ? SPELT_HOURS : 0) |
                           (is_mass || is_force ? SPELT_TONNES : 0));
    return choose_reading(scale, &c, &s);
}

/* What follows the word dB, or NULL. */
static const char *after_decibels(const char *cell)
{
    for (const char *c = cell; *c; c++)
        if (!strncasecmp(c, "db", 2) && (c == cell || !isalpha((unsigned char)c[-1])) &&
            (!isalpha((unsigned char)c[2]) || c[2] == 'V' || (c[2] && c[3] == 'V')))
            return c + 2;
    return NULL;
}

/* From "re 1e-6 m/s^2)" and the like. Returns whether it is said to be a reference. */
static bool take_reference(text *written, double *number, const char *rest)
{
    static const char *const words[] = {"relative to", "reference", "ref", "rel", "re"};
    bool said = false;
    rest += strspn(rest, " ,:;/_()[]");
    for (int k = 0; k < COUNT_OF(words) && !said; k++)
        if ((said = !strncasecmp(rest, words[k], strlen(words[k])) &&
                    !isalpha((unsigned char)rest[strlen(words[k])])))
            rest += strlen(words[k]);
    rest += strspn(rest, " .:=_");
    scanner s = {rest, rest + strlen(rest), 0};
    if (scan_number(number, &s) && *s.at == '^' && *number == 10) {
        s.at++;
        *number = scan_number(number, &s) ? pow(10, *number) : NAN;
    }
    for (const char *c = s.at; *c; c++)
        if (*c != ']' && (*c != ')' || strchr(text_string(written), '(')))
            text_add_bytes(written, c, 1);
    return said;
}

/* What may be a unit at the end of a header, as in "x in mm", although it spells none. */
static const char *last_word_if_short(const column_unit *c)
{
    enum { LONGEST = 6 };
    const char *cell = sheet_cell(&c->log->sheet, c->log->header, c->column),
               *word = cell + strlen(cell);
    if (c->log->units >= 0 && *sheet_cell(&c->log->sheet, c->log->units, c->column))
        return sheet_cell(&c->log->sheet, c->log->units, c->column);
    while (word > cell && !strchr(" _([/", word[-1]))
        word--;
    return word > cell && strlen(word) <= LONGEST ? word : "";
}

static msd_status read_scale(column_scale *scale, column_unit c, text *written)
{
    const msd_log *log = c.log;
    const char *rest = after_decibels(sheet_cell(&log->sheet, log->header, c.column));
    if (log->units >= 0 && after_decibels(sheet_cell(&log->sheet, log->units, c.column)))
        rest = after_decibels(sheet_cell(&log->sheet, log->units, c.column));
    double reference = 1;
    scale->decibels = rest != NULL;
    if (c.model->conventions & MSD_RAW_LOGS)
        return MSD_OK;
    const bool referred = rest && take_reference(written, &reference, rest);
    if (!written->length && !referred)
        log_written_unit(written, log, c.column, c.model);
    c.written = text_string(written);
    if (!msd_string_is_utf8(written->length ? c.written : last_word_if_short(&c)))
        return FAIL_IN_LINE(
            log, log->sheet.rows[log->header].line, c.error,
            "the unit of column %ld is not in UTF-8; " HINT_ENCODING("save it in that"),
            c.column + 1);
    TRY(read_unit(scale, c));
    if (referred && (!(reference > 0) || (!scale->has_unit && c.written[strspn(c.written, " ")])))
        return refuse(&c, "which is no known reference for dB", "", "");
    scale->factor *= reference * (log->factors ? log->factors[c.column] : 1);
    return MSD_OK;
}

msd_status log_column_scale(column_scale *scale, const msd_log *log, slong column,
                            const quantity_need *need, const msd_model *model, msd_error *error)
{
    *scale = (column_scale){.factor = 1};
    if (log->header < 0)
        return MSD_OK;
    AUTO(text) written = {0};
    return read_scale(scale, (column_unit){log, column, "", *need, model, error}, &written);
}

quantity_need log_need_of(const msd_model *model, const char *signal)
{
    const definition *d = model->definition;
    size_t input;
    /* An input that stands for a derivative has a name that no look-up finds. */
    if (signal && !find_listed(&input, d, &d->inputs, signal, "input", NULL))
        return quantity_need_of(d, d->inputs.names[input], "this column");
    return quantity_need_of(d, signal ? source_find(&d->src, signal) : -1, "this column");
}

msd_status log_axis_scale(column_scale *scale, const msd_log *log, slong column,
                          const char *in_unit, const msd_model *model, msd_error *error)
{
    quantity_need need;
    double size;
    msd_model converting = *model;
    TRY(quantity_need_in(&need, &size, in_unit, error));
    /* Frequencies and phases mean nothing as they stand. */
    if (strcmp(in_unit, "s") != 0)
        converting.conventions &= ~(unsigned)MSD_RAW_LOGS;
    return log_column_scale(scale, log, column, &need, &converting, error);
}
