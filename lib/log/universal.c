/* Universal files. Each dataset stands between two lines of -1. Number 58 is one function, after 11
 * lines that describe it, and 58b the same with binary numbers. Time records, or else frequency
 * responses, that share their abscissae become the columns. */
#include "base/number.h"
#include "log/formats.h"

#include <math.h>

enum { DESCRIPTION_LINES = 11, TIME_RESPONSE = 1, FREQUENCY_RESPONSE = 4, UNITS_DATASET = 164 };

typedef struct {
    file_bytes lines[DESCRIPTION_LINES];
    slong line, count, type;
    bool is_complex, is_double, even;
    double start, step;
    double *numbers; /* for each point: any abscissa, and then one part or two */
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
} function_list;

static msd_status read_dataset(function_list *list, msd_log *log, scanner *s, msd_error *error)
{
    double layout[5] = {0}, code = 1;
    const file_bytes title = scan_line(s);
    numbers_in(layout, 5, title);
    if (layout[0] == 58) {
        function_record *f = APPEND(list->items, list->count);
        TRY(read_description(f, log, s, error));
        TRY(memchr(title.bytes, 'b', title.length) ? read_binary(f, log, s, layout, error)
                                                   : read_numbers(f, log, s, error));
    }
    if (layout[0] == UNITS_DATASET && numbers_in(&code, 1, field(scan_line(s), 0, 10)) && code != 1)
        log->remark = "its dataset 164 says that it is not in SI units; only a column that names "
                      "its own unit can be converted";
    while (s->at < s->end)
        if (is_delimiter(scan_line(s)))
            return MSD_OK;
    return FAIL_IN_LINE(log, s->line - 1, error,
                        "the file is cut short: this dataset has no closing -1");
}

static void add_heading(sheet *t, const function_record *f, int row, int part)
{
    const file_bytes own = row == 0 ? field(f->lines[0], 0, 80)
                                    : field(f->lines[8], row == 1 ? 26 : 47, row == 1 ? 46 : 67);
    const file_bytes per = field(f->lines[9], 47, 67);
    text cell = {0};
    text_add_bytes(&cell, own.bytes, own.length);
    if (row == 2 && own.length && per.length)
        text_printf(&cell, "/(%.*s)", (int)per.length, per.bytes);
    if (row < 2 && f->is_complex)
        text_add(&cell, part ? " imag" : " real");
    sheet_add_cell(t, text_string(&cell), cell.length);
    text_clear(&cell);
}

static bool goes_with(const function_record *f, const function_record *first)
{
    bool same = f->type == first->type && f->count == first->count;
    for (slong i = 0; i < f->count && same; i++)
        same = abscissa(f, i) == abscissa(first, i);
    return same;
}

static void fill_sheet(msd_log *log, const function_list *list, const function_record *first)
{
    const file_bytes unit_text = field(first->lines[7], 47, 67);
    const double factor = !strncmp(unit_text.bytes, "ms", 2)      ? 1e-3
                          : !strncmp(unit_text.bytes, "rad/s", 5) ? 1 / (2 * PI)
                          : !strncmp(unit_text.bytes, "kHz", 3)   ? 1e3
                                                                  : 1;
    bool *used = NEW(bool, list->count);
    for (slong k = 0; k < list->count; k++)
        if (!(used[k] = goes_with(&list->items[k], first)) && !log->remark)
            log->remark = "only the functions of one kind and one set of abscissae are read";
    log->own_times = NEW(double, first->count);
    for (slong row = -3; row < first->count; row++) {
        sheet_add_row(&log->sheet, first->line);
        for (slong k = 0; k < 2 * list->count; k++) {
            const function_record *f = &list->items[k / 2];
            if (!used[k / 2] || k % 2 > f->is_complex)
                continue;
            if (row < 0)
                add_heading(&log->sheet, f, (int)row + 3, (int)(k % 2));
            else
                sheet_add_number(&log->sheet, f->numbers[row * width_of(f) + !f->even + k % 2]);
        }
        if (row >= 0) {
            log->own_times[row] = factor * abscissa(first, row);
            log_take_last_row(log);
        }
    }
    memory_free(used);
    log->header = 0;
    log->long_header = 1;
    log->units = 2;
    log->column_count = log->sheet.rows->cell_count;
    log->of_frequencies = first->type == FREQUENCY_RESPONSE;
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
        if (!first &&
            (f->type == FREQUENCY_RESPONSE || (f->type <= TIME_RESPONSE && !f->is_complex)))
            first = f;
    if (!status && !first)
        status =
            FAIL(error, MSD_INVALID,
                 "'%s' has no dataset 58 with a time record or a frequency response", log->file);
    if (!status)
        fill_sheet(log, &list, first);
    FOR_EACH (function_record, f, list.items, list.count)
        memory_free(f->numbers);
    memory_free(list.items);
    return status;
}

const log_format FORMAT_UNIVERSAL = {is_universal, read_universal};
