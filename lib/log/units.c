/* The units in a log's headers. */
#include "base/number.h"
#include "log/log.h"
#include "syntax/parser.h"

#include <strings.h>

/* What loggers write, in any case. In a log, g is an acceleration unless a mass is wanted. */
static const struct {
    const char *written, *meant;
} SPELLINGS[] = {{"s", "s"},
                 {"sec", "s"},
                 {"secs", "s"},
                 {"second", "s"},
                 {"seconds", "s"},
                 {"msec", "ms"},
                 {"millis", "ms"},
                 {"milliseconds", "ms"},
                 {"usec", "us"},
                 {"micros", "us"},
                 {"microseconds", "us"},
                 {"m", "m"},
                 {"n", "N"},
                 {"degree", "deg"},
                 {"degrees", "deg"},
                 {"radians", "rad"},
                 {"inch", "in"},
                 {"inches", "in"},
                 {"rpm", "rpm"},
                 {"volt", "V"},
                 {"volts", "V"},
                 {"-", "1"},
                 {"g", "gn"},
                 {"mg", "gn*mm/m"},
                 {"g^2/Hz", "gn^2/Hz"},
                 {"g²/Hz", "gn^2/Hz"},
                 {"g2/Hz", "gn^2/Hz"},
                 {"hz", "Hz"},
                 {"cm/sec", "cm/s"},
                 {"cm/s", "cm/s"},
                 {"cm", "cm"}};

static bool read_unit(exact_unit *u, const char *written, bool of_mass)
{
    for (int i = 0; i < COUNT_OF(SPELLINGS) && !of_mass; i++)
        if (!strcasecmp(written, SPELLINGS[i].written))
            return unit_times_text(u, SPELLINGS[i].meant);
    return unit_times_text(u, written);
}

size_t header_stem(const char *name, size_t length)
{
    size_t start = length;
    while (start > 0 && name[start - 1] != '_')
        start--;
    if (start < 2 || length - start > 20)
        return length;
    char written[24] = "";
    memcpy(written, name + start, length - start);
    exact_unit u;
    unit_init(&u);
    /* x_L and x_in more likely have subscripts. */
    const bool likely =
        written[0] && written[1] ? strcmp(written, "in") != 0 : strchr("smgNV", *written) != NULL;
    const bool known = likely && read_unit(&u, written, false);
    unit_clear(&u);
    return known ? start - 1 : length;
}

bool header_names_signal(const char *name, size_t length, const msd_model *model)
{
    const definition *d = model->definition;
    text whole = {0};
    name_normalise(&whole, name, length);
    const int found = source_find(&d->src, whole.data);
    text_clear(&whole);
    return found >= 0 && d->symbols[found].kind != NAME_UNUSED &&
           d->symbols[found].kind != NAME_PARAMETER;
}

/* From "x [mm]", "x/mm", a row of units, or "x_mm". */
void log_written_unit(text *out, const msd_log *log, slong column, const msd_model *model)
{
    const char *name = sheet_cell(&log->sheet, log->header, column);
    const size_t length = header_name(&name), stem = header_stem(name, length);
    const char *rest = name + length;
    if (!*rest && log->units >= 0)
        rest = sheet_cell(&log->sheet, log->units, column);
    if (!*rest && log->long_header >= 0 && stem == length) {
        rest = sheet_cell(&log->sheet, log->long_header, column);
        const size_t skipped = header_name(&rest);
        rest += skipped;
    }
    rest += strspn(rest, " /");
    const char *closing = *rest == '('   ? strrchr(rest, ')')
                          : *rest == '[' ? strrchr(rest, ']')
                                         : NULL;
    if (*rest)
        text_add_bytes(out, rest + (closing != NULL),
                       FLINT_MIN(closing ? (size_t)(closing - rest - 1) : strlen(rest), 40));
    else if (stem < length && !header_names_signal(name, length, model))
        text_add_bytes(out, name + stem + 1, length - stem - 1);
}

typedef struct {
    const char *file, *header, *written;
    bool known, expected; /* whether it is a unit, and whether the model tells the dimension */
    exact_unit unit;
    dimension wanted;
} column_unit;

static msd_status judge(double *factor, const column_unit *c, const msd_model *model,
                        msd_error *error)
{
    const bool converts = model->converts_logs || model->definition->has_units;
    const double size = unit_size(&c->unit);
    if (!c->known)
        model_warn(model, NOWHERE,
                   "%s: column '%s' is in '%s', which is not the SI unit or any that is known; its "
                   "values are used as they stand",
                   c->file, c->header, c->written);
    else if (!converts && size != 1)
        model_warn(
            model, NOWHERE,
            "%s: column '%s' is in '%s', which is not the SI unit; its values are used as they "
            "stand, unless you " HINT_SI("have logs converted"),
            c->file, c->header, c->written);
    else if (converts && c->expected && !dimension_equal(c->unit.of, c->wanted))
        return FAIL(error, MSD_INVALID, "%s: column '%s' is in '%s', but it must be %s or the like",
                    c->file, c->header, c->written, dimension_phrase(c->wanted).text);
    else
        *factor = size;
    return MSD_OK;
}

msd_status log_unit_factor(double *factor, const msd_log *log, slong column, const char *signal,
                           const msd_model *model, msd_error *error)
{
    *factor = 1;
    if (log->header < 0)
        return MSD_OK;
    const definition *d = model->definition;
    const int name = signal ? source_find(&d->src, signal) : -1;
    text written = {0};
    log_written_unit(&written, log, column, model);
    column_unit c = {log->file, sheet_cell(&log->sheet, log->header, column), text_string(&written),
                     .expected = !signal || (name >= 0 && d->symbols[name].has_dimension),
                     .wanted = name >= 0 ? d->symbols[name].dimension : DIMENSION_TIME};
    unit_init(&c.unit);
    c.known = read_unit(&c.unit, c.written, c.expected && dimension_equal(c.wanted, DIMENSION(1)));
    const msd_status status = written.length ? judge(factor, &c, model, error) : MSD_OK;
    unit_clear(&c.unit);
    text_clear(&written);
    return status;
}

msd_status log_frequency_factor(double *factor, const msd_log *log, slong column,
                                const msd_model *model, msd_error *error)
{
    text written = {0};
    exact_unit u;
    unit_init(&u);
    if (log->header >= 0)
        log_written_unit(&written, log, column, model);
    const char *spelling = written.length ? written.data : "Hz";
    const bool known = read_unit(&u, spelling, false) && dimension_equal(u.of, DIMENSION(0, 0, -1));
    *factor = unit_size(&u) * (strstr(spelling, "rad") || u.pi_power ? 1 : 2 * PI);
    const msd_status status =
        known ? MSD_OK
              : FAIL(error, MSD_INVALID, "%s: column %ld is in '%s', but it must be a frequency",
                     log->file, column + 1, spelling);
    unit_clear(&u);
    text_clear(&written);
    return status;
}
