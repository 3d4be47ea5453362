/* Workbooks in Office Open XML (ECMA-376, part 1, section 18). One sheet becomes the log's. */
#include "log/archive.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_SHEETS = 1000, MOST_STYLES = 1 << 16 };

static const char OLD_SIGNATURE[] = "\xd0\xcf\x11\xe0";

static bool is_workbook(file_bytes file)
{
    return !strncmp(file.bytes, "PK\3\4", 4) || !strncmp(file.bytes, OLD_SIGNATURE, 4);
}

typedef struct {
    char *name, *id, *part; /* the last may be NULL */
} sheet_entry;

typedef struct {
    msd_log *log;
    archive zip;
    sheet_entry *sheets;
    slong sheet_count;
    text strings; /* shared; each ends in a NUL */
    uint32_t *string_starts;
    slong string_count;
    bool *date_formats, *date_styles; /* MOST_STYLES of each */
    slong style_count;
    bool in_cell_styles, in_phonetics;
    /* The cell that is being read. */
    text cell;
    slong line, column;
    bool is_shared, is_date;
    double bytes_reserved;
} workbook;

static void workbook_clear(workbook *w)
{
    FOR_EACH (sheet_entry, s, w->sheets, w->sheet_count)
        FREE_ALL(s->name, s->id, s->part);
    FREE_ALL(w->sheets, w->strings.data, w->string_starts, w->date_formats, w->date_styles,
             w->cell.data);
    archive_clear(&w->zip);
}

static slong number_in(const char **attributes, const char *name)
{
    const long number = strtol(xml_attribute(attributes, name), NULL, 10);
    return FLINT_MAX(FLINT_MIN(number, INT32_MAX), 0);
}

static msd_status list_sheets(void *data, const char *element, const char **attributes)
{
    workbook *w = data;
    if (!strcmp(element, "sheet") && w->sheet_count < MOST_SHEETS)
        *APPEND(w->sheets, w->sheet_count) =
            (sheet_entry){string_copy(xml_attribute(attributes, "name")),
                          string_copy(xml_attribute(attributes, "id")), NULL};
    return MSD_OK;
}

static msd_status find_parts(void *data, const char *element, const char **attributes)
{
    workbook *w = data;
    const char *target = xml_attribute(attributes, "Target");
    FOR_EACH (sheet_entry, s, w->sheets, strcmp(element, "Relationship") ? 0 : w->sheet_count)
        if (!s->part && !strcmp(s->id, xml_attribute(attributes, "Id"))) {
            text path = {0};
            text_printf(&path, "%s%s", *target == '/' ? "" : "xl/", target + (*target == '/'));
            s->part = text_release(&path);
        }
    return MSD_OK;
}

/* Whether a format shows a date or a time. Letters in quotes or brackets, or escaped, are words. */
static bool shows_clock(const char *code)
{
    for (const char *c = code; *c; c++) {
        if (strchr("dhsyDHSY", *c))
            return true;
        const char *end = *c == '"'                    ? strchr(c + 1, '"')
                          : *c == '['                  ? strchr(c, ']')
                          : strchr("\\_*", *c) && c[1] ? c + 1
                                                       : c;
        c = end ? end : c;
    }
    return false;
}

static msd_status open_style(void *data, const char *element, const char **attributes)
{
    workbook *w = data;
    const slong format = number_in(attributes, "numFmtId") % MOST_STYLES;
    w->in_cell_styles |= !strcmp(element, "cellXfs");
    if (!strcmp(element, "numFmt"))
        w->date_formats[format] = shows_clock(xml_attribute(attributes, "formatCode"));
    if (!strcmp(element, "xf") && w->in_cell_styles && w->style_count < MOST_STYLES)
        w->date_styles[w->style_count++] = w->date_formats[format] ||
                                           (format >= 14 && format <= 22) ||
                                           (format >= 45 && format <= 47);
    return MSD_OK;
}

/* Empty cells and shared strings take far more room here than in the file. */
static msd_status check_growth(workbook *w)
{
    const sheet *t = &w->log->sheet;
    const double bytes = (double)(t->cells.length + w->strings.length + w->cell.length) +
                         4. * (double)(t->cell_count + w->string_count) +
                         24. * (double)t->row_count;
    if (bytes > LIMIT_LOG_BYTES)
        return FAIL(w->zip.error, MSD_LIMIT, "'%s' expands past the size limit of %d MiB",
                    w->log->file, LIMIT_LOG_BYTES >> 20);
    if (bytes <= w->bytes_reserved)
        return MSD_OK;
    w->bytes_reserved = 1.25 * bytes;
    return memory_reserve(3 * bytes, w->log->file, w->zip.error);
}

static msd_status open_element(void *data, const char *element, const char **attributes)
{
    workbook *w = data;
    w->in_phonetics |= !strcmp(element, "rPh");
    if (!strcmp(element, "row")) {
        w->line = number_in(attributes, "r") ? number_in(attributes, "r") : w->line + 1;
        w->column = 0;
    } else if (!strcmp(element, "c")) {
        const char *place = xml_attribute(attributes, "r"), *type = xml_attribute(attributes, "t");
        w->column = letters_length(place) ? letters_number(place) : w->column + 1;
        w->is_shared = !strcmp(type, "s");
        w->is_date = (!*type || !strcmp(type, "n")) &&
                     w->date_styles[number_in(attributes, "s") % MOST_STYLES];
    }
    return MSD_OK;
}

/* A date is in days from 1899-12-30. Only differences matter here, so 1904's calendar does not. */
static void spell_clock(text *cell)
{
    enum { DAYS_TO_1970 = 25569, LAST_DAY = 3000000 };
    double days;
    struct tm parts;
    if (!cell_number(text_string(cell), &days, NULL) || !(days >= 0 && days < LAST_DAY))
        return;
    /* Beside a date, a double holds a time only to about a millisecond. */
    const double ticks = days < 2 ? 1e6 : 1e3, seconds = round(days * 86400 * ticks) / ticks;
    const time_t whole = (time_t)seconds - (days < DAYS_TO_1970 ? 0 : DAYS_TO_1970 * 86400L);
    gmtime_r(&whole, &parts);
    text_truncate(cell, 0);
    text_printf(cell, days < 2 ? "%d-%02d-%02d %02d:%02d:%09.6f" : "%d-%02d-%02d %02d:%02d:%06.3f",
                parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min,
                parts.tm_sec + (seconds - floor(seconds)));
}

static void add_cell(workbook *w)
{
    sheet *t = &w->log->sheet;
    if (w->is_date)
        spell_clock(&w->cell);
    const char *cell = text_string(&w->cell);
    const unsigned long index = w->is_shared && *cell ? strtoul(cell, NULL, 10) : ~0UL;
    if (w->is_shared)
        cell =
            index < (unsigned long)w->string_count ? w->strings.data + w->string_starts[index] : "";
    cell += strspn(cell, " \t\r\n");
    size_t length = strlen(cell);
    while (length && strchr(" \t\r\n", cell[length - 1]))
        length--;
    if (length == 0)
        return;
    if (t->row_count == 0 || t->rows[t->row_count - 1].line != w->line)
        sheet_add_row(t, w->line);
    while (t->rows[t->row_count - 1].cell_count + 1 < w->column)
        sheet_add_cell(t, "", 0);
    sheet_add_cell(t, cell, length);
}

static msd_status close_element(void *data, const char *element, const text *content)
{
    workbook *w = data;
    w->in_phonetics &= strcmp(element, "rPh") != 0;
    if (!strcmp(element, "v") || (!strcmp(element, "t") && !w->in_phonetics))
        text_add(&w->cell, text_string(content));
    if (!strcmp(element, "si")) {
        *APPEND(w->string_starts, w->string_count) = (uint32_t)w->strings.length;
        text_add_bytes(&w->strings, text_string(&w->cell), w->cell.length + 1);
    }
    if (!strcmp(element, "c"))
        add_cell(w);
    if (!strcmp(element, "si") || !strcmp(element, "c"))
        text_truncate(&w->cell, 0);
    return check_growth(w);
}

static bool has_numbers(const sheet *t)
{
    slong rows = 0;
    for (slong row = 0; row < t->row_count && rows < 2; row++)
        rows += sheet_numbers_in_row(t, row) > 0;
    return rows == 2;
}

/* A table need not start in column A, although a title over it may. */
static slong drop_empty_columns(sheet *t)
{
    slong empty = WORD_MAX;
    for (slong row = t->row_count / 2; row < t->row_count; row++) {
        slong column = 0;
        while (column < empty && !*sheet_cell(t, row, column))
            column++;
        empty = column;
    }
    FOR_EACH (sheet_row, row, t->rows, t->row_count)
        if (row->cell_count > empty) {
            row->first_cell += (uint32_t)empty;
            row->full_count = row->cell_count -= (uint32_t)empty;
        }
    return empty;
}

static msd_status fail_no_sheet(const workbook *w, const char *wanted, bool found)
{
    AUTO(text) names = {0};
    FOR_EACH (const sheet_entry, s, w->sheets, w->sheet_count)
        text_printf(&names, "%s'%s'", names.length ? ", " : "", s->name);
    if (!wanted)
        return FAIL(w->zip.error, MSD_INVALID, "the workbook '%s' has no rows of numbers",
                    w->log->file);
    return FAIL(w->zip.error, MSD_INVALID, "the workbook '%s' has no %s '%s'; its sheets are %s",
                w->log->file, found ? "rows of numbers in the sheet" : "sheet", wanted,
                text_string(&names));
}

static msd_status read_sheets(workbook *w)
{
    msd_log *log = w->log;
    const char *wanted = log->asked->sheet;
    bool found = false;
    FOR_EACH (const sheet_entry, s, w->sheets, w->sheet_count) {
        if (!s->part || (wanted && !header_spells(s->name, strlen(s->name), wanted)))
            continue;
        found = true;
        sheet_clear(&log->sheet);
        log->sheet = (sheet){.delimiter = ','};
        w->line = 0;
        TRY(archive_parse(&w->zip, s->part, (xml_handlers){open_element, close_element}, w));
        if (!has_numbers(&log->sheet))
            continue;
        if (!wanted && s + 1 < w->sheets + w->sheet_count)
            log_remark(log, "the sheet '%s' is read; for another, write FILE:SHEET!COLUMN",
                       s->name);
        log->first_letter = 1 + drop_empty_columns(&log->sheet);
        log->mark = '.';
        return log_read_sheet(log, w->zip.error);
    }
    return fail_no_sheet(w, wanted, found);
}

static msd_status read_workbook(msd_log *log, file_bytes file, msd_error *error)
{
    if (!strncmp(file.bytes, OLD_SIGNATURE, 4))
        return FAIL(error, MSD_INVALID,
                    "'%s' is an old .xls workbook, or has a password; save it as .xlsx with none",
                    log->file);
    AUTO(workbook) w = {log, .date_formats = NEW(bool, MOST_STYLES),
                        .date_styles = NEW(bool, MOST_STYLES)};
    TRY(archive_open(&w.zip, file, log->file, error));
    if (!archive_has(&w.zip, "xl/workbook.xml"))
        return FAIL(error, MSD_INVALID,
                    "'%s' is a zip archive, but no .xlsx workbook; unpack it, or save it as .xlsx",
                    log->file);
    TRY(archive_parse(&w.zip, "xl/workbook.xml", (xml_handlers){list_sheets, NULL}, &w));
    TRY(archive_parse(&w.zip, "xl/_rels/workbook.xml.rels", (xml_handlers){find_parts, NULL}, &w));
    if (archive_has(&w.zip, "xl/styles.xml"))
        TRY(archive_parse(&w.zip, "xl/styles.xml", (xml_handlers){open_style, NULL}, &w));
    if (archive_has(&w.zip, "xl/sharedStrings.xml"))
        TRY(archive_parse(&w.zip, "xl/sharedStrings.xml",
                          (xml_handlers){open_element, close_element}, &w));
    return read_sheets(&w);
}

const log_format FORMAT_WORKBOOK = {is_workbook, read_workbook};
