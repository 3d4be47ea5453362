/* Universal files. Each dataset stands between two lines of -1. Number 58 is one function, after 11
 * lines that describe it, and 58b the same with binary numbers. Time records, frequency
 * responses or spectra that share their abscissae become the columns. */
#include "log/formats.h"
#include "log/spelling.h"

#include <math.h>

enum { DESCRIPTION_LINES = 11, UNITS_DATASET = 164 };
enum { TIME_RESPONSE = 1, AUTO_SPECTRUM = 2, FREQUENCY_RESPONSE = 4, POWER_DENSITY = 9 };

typedef struct {
    file_bytes lines[DESCRIPTION_LINES];
    slong line, count, type;
    bool is_complex, is_double, even;
    double start, step;
    double per_metre, per_newton; /* the file's units of length and force; 0 if it gives none */
    double *numbers;              /* for each point: any abscissa, and then one part or two */
} function_record;

static slong width_of(const function_record *f)
{
    return 1 + f->is_complex + !f->even;
}

static double abscissa(const function_record *f, slong i)
{
    return f->even ? f->start + f->step * (double)i : f->numbers[i * width_of(f)];
}

/* Columns of a line, from 0, without blanks round them; nothing for NONE. */
static file_bytes field(file_bytes line, size_t from, size_t to)
{
    to = FLINT_MIN(to, line.length);
    while (from < to && line.bytes[from] == ' ')
        from++;
    while (to > from && line.bytes[to - 1] == ' ')
        to--;
    return from < to && (to - from != 4 || strncmp(line.bytes + from, "NONE", 4) != 0)
               ? (file_bytes){line.bytes + from, to - from}
               : (file_bytes){"", 0};
}

static bool is_delimiter(file_bytes line)
{
    const file_bytes word = field(line, 0, line.length);
    return word.length == 2 && !strncmp(word.bytes, "-1", 2);
}

/* How many of the first `count` numbers on a line were there. A letter after one is passed over. */
static int numbers_in(double *values, int count, file_bytes line)
{
    scanner s = {line.bytes, line.bytes + line.length, 0};
    int found = 0;
    for (; found < count && s.at + strspn(s.at, " ") < s.end && scan_number(&values[found], &s);
         found++)
        s.at += *s.at == 'b';
    return found;
}

static bool is_universal(file_bytes file)
{
    scanner s = scanner_new(file);
    const file_bytes first = scan_line(&s), second = scan_line(&s);
    double number;
    return first.length >= 6 && is_delimiter(first) && numbers_in(&number, 1, second) &&
           number >= 1 && number == floor(number);
}

static bool is_universal_binary(file_bytes file)
{
    return is_universal(file) && strstr(file.bytes, "  58b");
}

static msd_status read_description(function_record *f, const msd_log *log, scanner *s,
                                   msd_error *error)
{
    double type, form[5] = {0};
    f->line = s->line;
    for (int k = 0; k < DESCRIPTION_LINES; k++)
        f->lines[k] = scan_line(s);
    if (numbers_in(&type, 1, f->lines[5]) < 1 || numbers_in(form, 5, f->lines[6]) < 5 ||
        !(fabs(type) < 1000) || (form[0] != 2 && form[0] != 4 && form[0] != 5 && form[0] != 6) ||
        !(form[1] >= 1) || form[1] != floor(form[1]))
        return FAIL_IN_LINE(
            log, f->line + 6, error,
            "this dataset 58 does not give its kind of numbers, their count and their spacing");
    if (form[1] > (double)(s->end - s->at) / 2)
        return FAIL_IN_LINE(
            log, f->line + 6, error,
            "this dataset has %.0f points, but the file is cut short before so many", form[1]);
    f->type = (slong)type;
    f->count = (slong)form[1];
    f->is_complex = form[0] > 4;
    f->is_double = form[0] == 4 || form[0] == 6;
    f->even = form[2] != 0;
    f->start = form[3];
    f->step = form[4];
    return MSD_OK;
}

/* `layout` is 58, the byte order, the floating-point format, the lines and the bytes. */
static msd_status read_binary(function_record *f, const msd_log *log, scanner *s,
                              const double *layout, msd_error *error)
{
    const size_t size = f->is_double ? 8 : 4, parts = 1 + f->is_complex;
    /* Beside doubles, an abscissa is written in either width. */
    const size_t lead = f->even                                                        ? 0
                        : layout[4] == (double)((size_t)f->count * (parts + 1) * size) ? size
                                                                                       : 4;
    const size_t total = (size_t)f->count * (lead + parts * size);
    if (layout[2] != 2 || (layout[1] != 1 && layout[1] != 2))
        return FAIL_IN_LINE(log, f->line - 1, error,
                            "these binary numbers are not in IEEE 754 form");
    if (layout[4] != (double)total || total > (size_t)(s->end - s->at))
        return FAIL_IN_LINE(log, f->line - 1, error,
                            "%ld points take %zu bytes, but this dataset %s", f->count, total,
                            layout[4] != (double)total ? "gives another number" : "is cut short");
    f->numbers = NEW(double, f->count *width_of(f));
    for (slong k = 0; k < f->count * width_of(f); k++) {
        const size_t own = lead && k % width_of(f) == 0 ? lead : size;
        f->numbers[k] = binary_number(s->at, own, layout[1] == 2);
        s->at += own;
    }
    return MSD_OK;
}

static msd_status read_numbers(function_record *f, const msd_log *log, scanner *s, msd_error *error)
{
    slong count = 0;
    for (file_bytes line; s->at < s->end;) {
        const scanner before = *s;
        if (is_delimiter(line = scan_line(s))) {
            *s = before;
            break;
        }
        scanner in = {line.bytes, line.bytes + line.length, 0};
        while (in.at + strspn(in.at, " ") < in.end)
            if (!scan_number(APPEND(f->numbers, count), &in))
                return FAIL_IN_LINE(log, before.line, error,
                                    "this is not a number; the dataset is damaged or cut short");
    }
    /* Some programs fill the last line with zeros. */
    while (count > f->count * width_of(f) && count < f->count * width_of(f) + 6 &&
           f->numbers[count - 1] == 0)
        count--;
    if (count != f->count * width_of(f))
        return FAIL_IN_LINE(
            log, f->line + 6, error, "this dataset should have %ld numbers, but has %ld%s",
            f->count * width_of(f), count, s->at < s->end ? "" : "; the file is cut short");
    return MSD_OK;
}

typedef struct {
    function_record *items;
    slong count;
    double per_metre, per_newton; /* from the last dataset 164 */
} function_list;

static msd_status read_dataset(function_list *list, msd_log *log, scanner *s, msd_error *error)
{
    double layout[5] = {0};
    const file_bytes title = scan_line(s);
    numbers_in(layout, 5, title);
    if (layout[0] == 58) {
        function_record *f = APPEND(list->items, list->count);
        f->per_metre = list->per_metre;
        f->per_newton = list->per_newton;
        TRY(read_description(f, log, s, error));
        TRY(memchr(title.bytes, 'b', title.length) ? read_binary(f, log, s, layout, error)
                                                   : read_numbers(f, log, s, error));
    }
    if (layout[0] == UNITS_DATASET) {
        scan_line(s);
        if (!scan_number(&list->per_metre, s) || !scan_number(&list->per_newton, s) ||
            !(list->per_metre > 0 && list->per_newton > 0))
            return FAIL_IN_LINE(log, s->line, error,
                                "this dataset 164 does not give its factors of length and force");
        FOR_EACH (function_record, f, list->items, list->count)
            if (f->per_metre == 0) {
                f->per_metre = list->per_metre;
                f->per_newton = list->per_newton;
            }
    }
    while (s->at < s->end)
        if (is_delimiter(scan_line(s)))
            return MSD_OK;
    return FAIL_IN_LINE(log, s->line - 1, error,
                        "the file is cut short: this dataset has no closing -1");
}

enum { NUMERATOR = 8, DENOMINATOR = 9 };

/* The size in SI of a numerator or denominator that has no label, by its kind of data and dataset
 * 164. Its SI unit goes to `label`. */
static double size_by_kind(text *label, const function_record *f, int side)
{
    static const struct {
        int kind, length, force;
        const char *along, *about;
    } kinds[] = {{2, -2, 1, "Pa", NULL},     {8, 1, 0, "m", "rad"},          {9, 0, 1, "N", "N*m"},
                 {11, 1, 0, "m/s", "rad/s"}, {12, 1, 0, "m/s^2", "rad/s^2"}, {13, 0, 1, "N", "N*m"},
                 {15, -2, 1, "Pa", NULL},    {16, -1, 1, "kg", NULL}};
    double numbers[3] = {0}, direction = 0;
    if (f->per_metre == 0)
        return 1;
    numbers_in(numbers, 3, f->lines[side]);
    numbers_in(&direction, 1,
               side == NUMERATOR ? field(f->lines[5], 51, 55) : field(f->lines[5], 76, 80));
    for (int k = 0; k < COUNT_OF(kinds); k++)
        if (kinds[k].kind == numbers[0]) {
            const bool turns = fabs(direction) >= 4 && kinds[k].about;
            numbers[1] = turns ? kinds[k].force : kinds[k].length;
            numbers[2] = kinds[k].force;
            text_add(label, turns ? kinds[k].about : kinds[k].along);
        }
    return pow(f->per_metre, -numbers[1]) * pow(f->per_newton, -numbers[2]);
}

/* An auto spectrum is a density only if it says so. */
static bool is_density(const function_record *f)
{
    return f->type == POWER_DENSITY ||
           (f->type == AUTO_SPECTRUM && (after_word(field(f->lines[NUMERATOR], 47, 67), "Hz") ||
                                         after_word(field(f->lines[DENOMINATOR], 47, 67), "Hz")));
}

/* Programs label a density with its own unit, with the square, or with just the signal's. */
static double add_density_unit(text *cell, const function_record *f)
{
    const file_bytes own = field(f->lines[NUMERATOR], 47, 67);
    AUTO(text) label = {0};
    text_add_bytes(&label, own.bytes, own.length);
    const double factor = own.length ? 1 : pow(size_by_kind(&label, f, NUMERATOR), 2);
    const char *written = text_string(&label), *last = written + FLINT_MAX(label.length, 1) - 1;
    const bool squared = *last && strchr("24\xb2", *last) &&
                         (!strchr(written, '/') || strchr(written, ')') || *last == '4' ||
                          strcspn(written, "2\xb2") < strcspn(written, "/"));
    if (label.length)
        text_printf(cell,
                    after_word(own, "Hz") ? "(%s)"
                    : squared             ? "(%s/Hz)"
                                          : "((%s)^2/Hz)",
                    written);
    return factor;
}

/* Appends the unit of a function, and returns the factor that goes with it. */
static double add_unit(text *cell, const function_record *f)
{
    double factor = 1;
    if (is_density(f))
        return add_density_unit(cell, f);
    for (int side = NUMERATOR; side <= (f->type == FREQUENCY_RESPONSE ? DENOMINATOR : NUMERATOR);
         side++) {
        const file_bytes own = field(f->lines[side], 47, 67);
        AUTO(text) label = {0};
        AUTO(unit_spelling) s;
        unit_spelling_init(&s, own.bytes, own.length, SPELT_RARE);
        if (s.count || s.has_unknown_part)
            text_add_bytes(&label, own.bytes, own.length);
        else
            factor *= pow(size_by_kind(&label, f, side), side == NUMERATOR ? 1 : -1);
        if (label.length)
            text_printf(cell, side == NUMERATOR ? "(%s)" : "/(%s)", label.data);
    }
    return factor;
}

/* Record 6 has the response's name, node and direction. They become "NAME|NODE|+Z". */
static void add_place(text *cell, const function_record *f)
{
    static const char *const directions[] = {"", "X", "Y", "Z", "RX", "RY", "RZ"};
    const file_bytes name = field(f->lines[5], 31, 41), node = field(f->lines[5], 41, 51);
    double direction = 0;
    numbers_in(&direction, 1, field(f->lines[5], 51, 55));
    text_printf(cell, "%.*s|%.*s|%s%s", (int)name.length, name.bytes, (int)node.length, node.bytes,
                direction > 0   ? "+"
                : direction < 0 ? "-"
                                : "",
                directions[(int)fmin(fabs(direction), 7) % 7]);
}

static void add_heading(msd_log *log, const function_record *f, int row, int part)
{
    const file_bytes own =
        row == 0 ? field(f->lines[0], 0, 80) : field(f->lines[NUMERATOR], 26, 46);
    text cell = {0};
    if (row == 3)
        add_place(&cell, f);
    else if (row == 2)
        log->factors[log->sheet.rows[row].cell_count] = add_unit(&cell, f);
    else
        text_printf(&cell, "%.*s%s", (int)own.length, own.bytes,
                    !f->is_complex || is_density(f) ? ""
                    : part                          ? " imag"
                                                    : " real");
    if (*text_string(&cell) == '/') {
        text whole = {0};
        text_printf(&whole, "(1%s)", cell.data);
        text_clear(&cell);
        cell = whole;
    }
    sheet_add_cell(&log->sheet, text_string(&cell), cell.length);
    text_clear(&cell);
}

/* The abscissa's name and unit, as a header and a row of units. */
static msd_log *new_axis(const msd_log *log, const function_record *f)
{
    msd_log *axis = log_new(log->file);
    for (int row = 0; row < 2; row++) {
        const file_bytes label = field(f->lines[7], row ? 47 : 26, row ? 67 : 46);
        sheet_add_row(&axis->sheet, f->line + 7);
        sheet_add_cell(&axis->sheet, label.bytes, label.length);
    }
    axis->header = 0;
    axis->units = 1;
    return axis;
}

static bool goes_with(const function_record *f, const function_record *first)
{
    bool same =
        f->type == first->type && is_density(f) == is_density(first) && f->count == first->count;
    for (slong i = 0; i < f->count && same; i++)
        same = abscissa(f, i) == abscissa(first, i);
    return same;
}

static void fill_sheet(msd_log *log, const function_list *list, const function_record *first)
{
    log->axis = new_axis(log, first);
    log->factors = NEW(double, 2 * list->count);
    bool *used = NEW(bool, list->count);
    for (slong k = 0; k < list->count; k++)
        if (!(used[k] = goes_with(&list->items[k], first)))
            log_remark(log, "only the functions of one kind and one set of abscissae are read");
    log->own_times = NEW(double, first->count);
    for (slong row = -4; row < first->count; row++) {
        sheet_add_row(&log->sheet, first->line);
        for (slong k = 0; k < 2 * list->count; k++) {
            const function_record *f = &list->items[k / 2];
            if (!used[k / 2] || k % 2 > (f->is_complex && !is_density(f)))
                continue;
            if (row < 0)
                add_heading(log, f, (int)row + 4, (int)(k % 2));
            else
                sheet_add_number(&log->sheet, f->numbers[row * width_of(f) + !f->even + k % 2]);
        }
        if (row >= 0) {
            log->own_times[row] = abscissa(first, row);
            log_take_last_row(log);
        }
    }
    memory_free(used);
    log->header = 0;
    log->long_header = 1;
    log->units = 2;
    log->places = 3;
    log->column_count = log->sheet.rows->cell_count;
    log->of_frequencies = first->type == FREQUENCY_RESPONSE || is_density(first);
    log->unnamed = log->column_count == 1;
    log->mark = '.';
}

static msd_status read_universal(msd_log *log, file_bytes file, msd_error *error)
{
    function_list list = {0};
    msd_status status = MSD_OK;
    for (scanner s = scanner_new(file); s.at < s.end && !status;)
        if (is_delimiter(scan_line(&s)))
            status = read_dataset(&list, log, &s, error);
    const function_record *first = NULL;
    FOR_EACH (const function_record, f, list.items, list.count)
        if (!first && (log->asked->of_spectra ? is_density(f)
                                              : f->type == FREQUENCY_RESPONSE ||
                                                    (f->type <= TIME_RESPONSE && !f->is_complex)))
            first = f;
    if (!status && !first)
        status = FAIL(error, MSD_INVALID, "'%s' has no dataset 58 with %s", log->file,
                      log->asked->of_spectra ? "a spectral density"
                                             : "a time record or a frequency response");
    if (!status)
        fill_sheet(log, &list, first);
    FOR_EACH (function_record, f, list.items, list.count)
        memory_free(f->numbers);
    memory_free(list.items);
    return status;
}

const log_format FORMAT_UNIVERSAL = {is_universal, read_universal};

const log_format FORMAT_UNIVERSAL_BINARY = {is_universal_binary, read_universal};
