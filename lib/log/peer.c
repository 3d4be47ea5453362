/* PEER's ground motion records: four lines of header, the last with NPTS and DT, and then values.
 */
#include "log/formats.h"

#include <math.h>

/* Its header is in capitals, unlike a comment that happens to name a count and a step. */
static bool is_record(file_bytes file)
{
    scanner s = scanner_new(file);
    for (int k = 0; k < 3; k++)
        scan_line(&s);
    const file_bytes line = scan_line(&s);
    const char *count = after_word(line, "NPTS");
    return count && count[-1] == 'S' && after_word(line, "DT");
}

/* Older files have "2000 0.01 NPTS, DT". */
static bool read_counts(double *count, double *step, file_bytes line)
{
    scanner s = {line.bytes, line.bytes + line.length, 0};
    if (scan_number(count, &s))
        return scan_number(step, &s);
    s.at = after_word(line, "NPTS");
    s.at += strspn(s.at, " =");
    if (!scan_number(count, &s))
        return false;
    s.at = after_word(line, "DT");
    s.at += strspn(s.at, " =");
    return scan_number(step, &s);
}

static msd_status read_record(msd_log *log, file_bytes file, msd_error *error)
{
    scanner s = scanner_new(file);
    scan_line(&s);
    scan_line(&s);
    const file_bytes kind = scan_line(&s);
    const char *units = after_word(kind, "UNITS OF ");
    double count, step, value;
    if (!read_counts(&count, &step, scan_line(&s)) || !(count >= 1 && step > 0) ||
        count != floor(count))
        return FAIL_IN_LINE(log, 4, error, "this record needs a whole NPTS and a positive DT");
    sheet_add_row(&log->sheet, 3);
    sheet_add_cell(&log->sheet, kind.bytes, strspn(kind.bytes, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"));
    sheet_add_row(&log->sheet, 3);
    sheet_add_cell(&log->sheet, units ? units : "",
                   units ? strspn(units, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/") : 0);
    size_t widths[2] = {0, 0};
    for (const char *before = s.at; scan_number(&value, &s); before = s.at) {
        widths[0] = widths[1];
        widths[1] = (size_t)(s.at - before) - strcspn(before, ".");
        sheet_add_row(&log->sheet, s.line);
        sheet_add_number(&log->sheet, value);
        log_take_last_row(log);
    }
    if (s.at < s.end)
        return FAIL_IN_LINE(log, s.line, error,
                            "this is not a number; the record is damaged or cut short");
    if ((double)log->row_count != count || (widths[1] < widths[0] && s.end[-1] > ' '))
        return FAIL_IN_LINE(log, s.line, error,
                            "NPTS is %.0f, but the record has %ld whole values%s", count,
                            log->row_count - ((double)log->row_count == count),
                            (double)log->row_count <= count ? "; it is cut short" : "");
    log_set_step(log, step);
    log->header = 0;
    log->units = log->column_count = 1;
    log->unnamed = true;
    log->mark = '.';
    return MSD_OK;
}

const log_format FORMAT_PEER = {is_record, read_record};
