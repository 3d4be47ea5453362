/* Serial output that labels each value, as in "t:0.025,x:0.098" or "t = 25 ms  x = 9.8 mm". A row
 * ends with its line, or where each line has one value, when a label comes again. */
#include "log/formats.h"
#include "log/spelling.h"

#include <ctype.h>

enum { MOST_LABELS = 64, LONGEST_PART = 60 };

typedef struct {
    file_bytes label, value, unit;
} reading;

static const char SEPARATORS[] = " \t,;|";

static const char *pass(const char *at, const char *end, const char *set, bool within)
{
    while (at < end && (strchr(set, *at) != NULL) == within)
        at++;
    return at;
}

static bool is_number(file_bytes value)
{
    char cell[LONGEST_PART + 1] = "";
    memcpy(cell, value.bytes, FLINT_MIN(value.length, LONGEST_PART));
    return cell_number(cell, NULL, NULL);
}

static bool is_unit(file_bytes word)
{
    AUTO(unit_spelling) s;
    unit_spelling_init(&s, word.bytes, word.length, SPELT_HOURS);
    return s.count > 0;
}

/* A number, with any unit after it; or else any word, such as nan. */
static const char *take_value(reading *r, const char *at, const char *end)
{
    const char *stop = at;
    while (stop < end && (strchr("0123456789+-.", *stop) ||
                          (stop > at && strchr("eE,", *stop) && stop + 1 < end &&
                           strchr(*stop == ',' ? "0123456789" : "0123456789+-", stop[1]))))
        stop++;
    const char *word = pass(stop, end, " ", true), *word_end = pass(word, end, " \t,;|:=", false),
               *after = pass(word_end, end, " ", true);
    r->value = (file_bytes){at, (size_t)(stop - at)};
    r->unit = (file_bytes){word, (size_t)(word_end - word)};
    if (stop > at && r->unit.length && r->unit.length < LONGEST_PART &&
        (after == end || !strchr(":=", *after)) && is_unit(r->unit))
        return word_end;
    r->unit.length = 0;
    stop = pass(stop, end, SEPARATORS, false);
    r->value.length = (size_t)(stop - at);
    return stop;
}

/* None unless the whole line is such, and starts with a number. */
static int read_line(reading *readings, file_bytes line)
{
    const char *end = line.bytes + line.length, *at = pass(line.bytes, end, " \t>", true);
    int count = 0;
    for (; at < end; at = pass(at, end, SEPARATORS, true)) {
        const char *mark = pass(at, end, ":=,;\t|", false), *stop = mark;
        while (stop > at && stop[-1] == ' ')
            stop--;
        if (mark == end || !strchr(":=", *mark) || count == MOST_LABELS ||
            stop - at > LONGEST_PART || !(isalpha((unsigned char)*at) || *at & 0x80))
            return 0;
        readings[count].label = (file_bytes){at, (size_t)(stop - at)};
        at = take_value(&readings[count++], pass(mark + 1, end, " \t", true), end);
    }
    return count && is_number(readings->value) ? count : 0;
}

static bool same_bytes(file_bytes a, file_bytes b)
{
    return a.length == b.length && !memcmp(a.bytes, b.bytes, a.length);
}

/* Settings over a table are labelled too, but their labels do not come again. */
static bool is_labelled(file_bytes file)
{
    enum { SAMPLE_LINES = 400 };
    reading readings[MOST_LABELS];
    file_bytes before[MOST_LABELS];
    int lines = 0, labelled = 0, repeated = 0;
    for (scanner s = scanner_new(file); s.at < s.end && lines < SAMPLE_LINES;) {
        const file_bytes line = scan_line(&s);
        lines += line.length > 0;
        if (memchr(line.bytes, 0, line.length) || !read_line(readings, line))
            continue;
        bool seen = false;
        for (int k = 0; k < FLINT_MIN(labelled, MOST_LABELS); k++)
            seen |= same_bytes(before[k], readings->label);
        repeated += seen;
        before[labelled++ % MOST_LABELS] = readings->label;
    }
    return repeated > 0 && 3 * repeated >= lines;
}

typedef struct {
    msd_log *log;
    reading columns[MOST_LABELS]; /* each with its value in the row that is open */
    int count;
    slong line; /* of that row, or 0 */
} table_builder;

static void end_row(table_builder *b)
{
    if (!b->line)
        return;
    sheet_add_row(&b->log->sheet, b->line);
    log_take_last_row(b->log);
    FOR_EACH (reading, c, b->columns, b->count) {
        sheet_add_cell(&b->log->sheet, c->value.bytes, c->value.length);
        c->value.length = 0;
    }
    b->line = 0;
}

static msd_status add_reading(table_builder *b, const reading *r, slong line, msd_error *error)
{
    reading *c = b->columns;
    while (c < b->columns + b->count && !same_bytes(c->label, r->label))
        c++;
    if (c == b->columns + MOST_LABELS)
        return FAIL_IN_LINE(b->log, line, error, "its labels are past the limit of %d",
                            MOST_LABELS);
    if (c == b->columns + b->count)
        b->columns[b->count++] = *r;
    else if (c->value.length)
        end_row(b);
    if (!same_bytes(c->unit, r->unit) && is_number(r->value))
        return FAIL_IN_LINE(b->log, line, error,
                            "'%.*s' is not in the same unit as before; the file may be cut short",
                            (int)r->label.length, r->label.bytes);
    c->value = r->value;
    b->line = b->line ? b->line : line;
    return MSD_OK;
}

static void add_header(const table_builder *b, slong line)
{
    sheet *t = &b->log->sheet;
    b->log->header = t->row_count;
    b->log->column_count = b->count;
    sheet_add_row(t, line);
    FOR_EACH (const reading, c, b->columns, b->count) {
        AUTO(text) cell = {0};
        text_add_bytes(&cell, c->label.bytes, c->label.length);
        if (c->unit.length)
            text_printf(&cell, " (%.*s)", (int)c->unit.length, c->unit.bytes);
        sheet_add_cell(t, cell.data, cell.length);
    }
}

/* A monitor that is opened late catches only the end of its first line. */
static bool is_partial(int count, scanner after)
{
    reading readings[MOST_LABELS];
    return count < read_line(readings, scan_line(&after));
}

static msd_status read_labelled(msd_log *log, file_bytes file, msd_error *error)
{
    table_builder b = {.log = log};
    reading readings[MOST_LABELS];
    for (scanner s = scanner_new(file); s.at < s.end;) {
        const slong number = s.line;
        const file_bytes line = scan_line(&s);
        int count = memchr(line.bytes, 0, line.length) ? 0 : read_line(readings, line);
        count = b.count == 0 && is_partial(count, s) ? 0 : count;
        if (!count && line.length && log->skipped_count++ == 0)
            log->first_skipped_line = number;
        FOR_EACH (const reading, r, readings, count)
            TRY(add_reading(&b, r, number, error));
        if (count > 1)
            end_row(&b);
        if (log->sheet.cell_count > LIMIT_LOG_NUMBERS)
            return log_check_size(log, (double)log->sheet.cell_count, error);
    }
    end_row(&b);
    if (log->row_count == 0)
        return FAIL(error, MSD_INVALID, "'%s' has no rows with a time and a value", log->file);
    add_header(&b, log_line(log, 0));
    return MSD_OK;
}

const log_format FORMAT_LABELLED = {is_labelled, read_labelled};
