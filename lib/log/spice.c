/* LTspice's export of an AC analysis. Tabs part the traces, and each is "(GAINdB,PHASE°)" or
 * "REAL,IMAGINARY". */
#include "log/formats.h"

static bool is_spice(file_bytes file)
{
    scanner s = scanner_new(file);
    if (strncmp(scan_line(&s).bytes, "Freq.\t", 6) != 0)
        return false;
    const file_bytes second = scan_line(&s);
    const char *comma = memchr(second.bytes, ',', second.length);
    return !strncmp(second.bytes, "Step Information", 16) ||
           (comma && memchr(second.bytes, '.', (size_t)(comma - second.bytes)));
}

/* V(out) is the response of out. */
static void add_headings(sheet *t, const char *trace, size_t length, bool polar)
{
    const bool of_node = length > 3 && trace[1] == '(' &&
                         trace[2 + strcspn(trace + 2, ")\r\n")] == ')' &&
                         strcspn(trace + 2, ")\r\n") == length - 3;
    AUTO(text) name = {0};
    for (size_t k = of_node ? 2 : 0; k < length - of_node; k++)
        text_add_bytes(&name, strchr("()/", trace[k]) ? "_" : trace + k, 1);
    for (int part = 0; part < 2; part++) {
        AUTO(text) cell = {0};
        text_printf(&cell, "%s %s", text_string(&name),
                    polar ? (part ? "phase (deg)" : "gain (dB)") : (part ? "imag" : "real"));
        sheet_add_cell(t, cell.data, cell.length);
    }
}

/* Passes a number, and then the words that must follow it. */
static bool take_number(sheet *t, scanner *s, const char *then)
{
    double value;
    if (s->at >= s->end || !scan_number(&value, s) || s->at > s->end ||
        strncmp(s->at, then, strlen(then)) != 0)
        return false;
    s->at += strlen(then);
    sheet_add_number(t, value);
    return true;
}

static bool read_row(msd_log *log, file_bytes line, bool polar)
{
    sheet *t = &log->sheet;
    scanner s = {line.bytes, line.bytes + line.length, 0};
    bool whole = take_number(t, &s, "");
    for (slong c = 1; c < log->column_count && whole; c += 2) {
        s.at += strspn(s.at, polar ? "\t(" : "\t");
        whole = take_number(t, &s, polar ? "dB," : ",") && take_number(t, &s, "");
        /* The degree sign is in whichever encoding the program chose. */
        s.at += whole && polar ? strcspn(s.at, ")\t\r\n") : 0;
        whole = whole && (!polar || (s.at < s.end && *s.at++ == ')'));
    }
    return whole;
}

static msd_status read_spice(msd_log *log, file_bytes file, msd_error *error)
{
    sheet *t = &log->sheet;
    scanner s = scanner_new(file);
    const file_bytes names = scan_line(&s);
    const bool polar = strstr(s.at, "dB,") != NULL;
    sheet_add_row(t, 1);
    sheet_add_cell(t, "frequency (Hz)", strlen("frequency (Hz)"));
    for (const char *at = names.bytes + strlen("Freq."); *at == '\t';) {
        const size_t length = strcspn(++at, "\t\r\n");
        if (length)
            add_headings(t, at, length, polar);
        at += length;
    }
    log->header = 0;
    log->column_count = t->rows->cell_count;
    log->mark = '.';
    while (s.at < s.end) {
        const slong number = s.line;
        const file_bytes line = scan_line(&s);
        const bool starts_run = !strncmp(line.bytes, "Step Information", 16);
        if (starts_run && log->row_count)
            return FAIL_IN_LINE(log, number, error,
                                "a second run starts here; export one step alone");
        if (starts_run || line.length == 0)
            continue;
        sheet_add_row(t, number);
        log_take_last_row(log);
        if (!read_row(log, line, polar))
            return FAIL_IN_LINE(log, number, error,
                                "this row needs a frequency and two numbers for each trace; the "
                                "file may be cut short");
    }
    return MSD_OK;
}

const log_format FORMAT_SPICE = {is_spice, read_spice};
