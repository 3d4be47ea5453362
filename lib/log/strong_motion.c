/* Records of ground motion in Fortran's fixed columns: the SMC format of the US Geological Survey,
 * and Volume 2 of the California Strong Motion Instrumentation Program. */
#include "log/formats.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

/* A field ends at its last column, so a line that is cut within one is shorter. */
static bool read_field(double *value, file_bytes line, size_t index, size_t width)
{
    char field[32] = "";
    if ((index + 1) * width > line.length || width >= sizeof field)
        return false;
    memcpy(field, line.bytes + index * width, width);
    scanner s = {field, field + width, 0};
    return scan_number(value, &s) && s.at + strspn(s.at, " ") == s.end;
}

static msd_status read_fields(double *values, slong count, size_t across, size_t width, scanner *s,
                              const msd_log *log, msd_error *error)
{
    file_bytes line = {0};
    for (size_t k = 0; k < (size_t)count; k++) {
        line = k % across ? line : scan_line(s);
        if (!read_field(&values[k], line, k % across, width))
            return FAIL_IN_LINE(log, s->line - 1, error,
                                "number %zu of %ld is missing; the record is damaged or cut short",
                                k + 1, count);
    }
    return MSD_OK;
}

static msd_status check_count(double count, const scanner *s, const msd_log *log, msd_error *error)
{
    if (count >= 1 && count == floor(count) && count <= (double)(s->end - s->at))
        return MSD_OK;
    return FAIL_IN_LINE(log, s->line - 1, error,
                        "the record should have %.0f values; it is damaged or cut short", count);
}

/* 11 lines of text, 48 whole numbers, 50 real ones, comments, and the values. */
enum { SMC_TEXT_LINES = 11, SMC_WHOLES = 48, SMC_REALS = 50 };
enum { SMC_COMMENT_COUNT = 15, SMC_VALUE_COUNT = 16, SMC_RATE = 1 };
#define SMC_UNDEFINED 1e38

static bool is_smc(file_bytes file)
{
    scanner s = scanner_new(file);
    const file_bytes first = scan_line(&s);
    double value;
    for (int k = 1; k < SMC_TEXT_LINES; k++)
        scan_line(&s);
    return first.length > 2 && isdigit((unsigned char)*first.bytes) && first.bytes[1] == ' ' &&
           isupper((unsigned char)first.bytes[2]) && read_field(&value, scan_line(&s), 7, 10) &&
           (after_word(first, "ACCELEROGRAM") || after_word(first, "VELOCITY") ||
            after_word(first, "DISPLACEMENT") || after_word(first, "SPECTR"));
}

static msd_status read_smc(msd_log *log, file_bytes file, msd_error *error)
{
    static const char *const kinds[] = {"acceleration (cm/s^2)", "acceleration (cm/s^2)",
                                        "velocity (cm/s)", "displacement (cm)"};
    scanner s = scanner_new(file);
    const int kind = *s.at - '1';
    double wholes[SMC_WHOLES], reals[SMC_REALS];
    if (kind < 0 || kind >= COUNT_OF(kinds))
        return FAIL_IN_LINE(log, 1, error, "this SMC file holds no record in time");
    for (int k = 0; k < SMC_TEXT_LINES; k++)
        scan_line(&s);
    TRY(read_fields(wholes, SMC_WHOLES, 8, 10, &s, log, error));
    TRY(read_fields(reals, SMC_REALS, 5, 15, &s, log, error));
    for (slong k = 0; (double)k < wholes[SMC_COMMENT_COUNT] && s.at < s.end; k++)
        scan_line(&s);
    if (!(reals[SMC_RATE] > 0 && reals[SMC_RATE] < SMC_UNDEFINED))
        return FAIL_IN_LINE(log, SMC_TEXT_LINES + 7, error,
                            "this record has no sampling rate; use the corrected one");
    TRY(check_count(wholes[SMC_VALUE_COUNT], &s, log, error));
    const slong count = (slong)wholes[SMC_VALUE_COUNT];
    AUTO_FREE double *values = NEW(double, count);
    TRY(read_fields(values, count, 8, 10, &s, log, error));
    TRY(log_fill(log, &(number_column){kinds[kind], values, 1}, 1, (size_t)count, error));
    log_set_step(log, 1 / reals[SMC_RATE]);
    log->unnamed = true;
    return MSD_OK;
}

const log_format FORMAT_SMC = {is_smc, read_smc};

/* Each block starts "3000 points of accel data equally spaced at .020 sec, in cm/sec2. (8f10.6)".
 */
static const char SPACED[] = " data equally spaced at";

static bool is_v2(file_bytes file)
{
    enum { HEADER_LINES = 60 };
    scanner s = scanner_new(file);
    bool found = false;
    for (int k = 0; k < HEADER_LINES && !found; k++) {
        const file_bytes line = scan_line(&s);
        found = after_word(line, " points of accel") && after_word(line, SPACED);
    }
    return found;
}

typedef struct {
    number_column *columns;
    slong count, channels;
    double points, step; /* of the first */
    bool left_out;
} block_list;

static void block_list_clear(block_list *list)
{
    FOR_EACH (number_column, c, list->columns, list->count)
        FREE_ALL((char *)c->header, (double *)c->values);
    memory_free(list->columns);
}

static char *block_header(file_bytes line, slong channel)
{
    const char *unit =
        after_word(line, "units:") ? after_word(line, "units:") : after_word(line, ", in ");
    const int order = after_word(line, " accel") ? 2 : after_word(line, " veloc") != NULL;
    text header = {0};
    text_add(&header, (const char *[]){"displacement", "velocity", "acceleration"}[order]);
    if (channel > 1)
        text_printf(&header, "%ld", channel);
    unit = unit ? unit + strspn(unit, " ") : (const char *[]){"cm", "cm/s", "cm/s^2"}[order];
    text_printf(&header, " (%.*s)", (int)strcspn(unit, " .)\r\n"), unit);
    return text_release(&header);
}

static msd_status read_block(block_list *list, file_bytes line, scanner *s, const msd_log *log,
                             msd_error *error)
{
    scanner start = {line.bytes, line.bytes + line.length, 0},
            rest = {after_word(line, SPACED), start.end, 0};
    const char *format = after_word(line, "(8f");
    double points, step;
    if (!scan_number(&points, &start) || !scan_number(&step, &rest) || !(step > 0))
        return FAIL_IN_LINE(log, s->line - 1, error, "this block needs its count and its step");
    TRY(check_count(points, s, log, error));
    list->channels += after_word(line, " accel") != NULL;
    list->points = list->count ? list->points : points;
    list->step = list->count ? list->step : step;
    if (points != list->points || step != list->step) {
        list->left_out |= after_word(line, " accel") != NULL;
        return MSD_OK;
    }
    TRY(log_check_size(log, points * (double)(list->count + 1), error));
    double *values = NEW(double, points);
    *APPEND(list->columns, list->count) =
        (number_column){block_header(line, list->channels), values, 1};
    return read_fields(values, (slong)points, 8, format ? strtoul(format, NULL, 10) % 100 : 10, s,
                       log, error);
}

static msd_status read_v2(msd_log *log, file_bytes file, msd_error *error)
{
    AUTO(block_list) list = {0};
    for (scanner s = scanner_new(file); s.at < s.end;) {
        const file_bytes line = scan_line(&s);
        if (after_word(line, " points of ") && after_word(line, SPACED))
            TRY(read_block(&list, line, &s, log, error));
    }
    TRY(log_fill(log, list.columns, (size_t)list.count, (size_t)list.points, error));
    log_set_step(log, list.step);
    log->first_is_usual = true;
    if (list.channels > 1)
        log_remark(log,
                   "it has %ld channels, and the first is read unless a column such as "
                   "acceleration2 is chosen%s",
                   list.channels,
                   list.left_out ? "; those with other times than the first are left out" : "");
    return MSD_OK;
}

const log_format FORMAT_V2 = {is_v2, read_v2};
