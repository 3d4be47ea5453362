/* A serial monitor's output, with a stamp such as "12:00:59.020 -> " before each line. */
#include "base/clock.h"
#include "log/formats.h"

#include <math.h>

/* The length of a line's stamp with its arrow, or 0. */
static size_t read_stamp(clock_time *time, file_bytes line)
{
    char stamp[32];
    size_t length = 0;
    while (length + 3 <= line.length && length + 1 < sizeof stamp &&
           strncmp(line.bytes + length, " ->", 3) != 0)
        length++;
    memcpy(stamp, line.bytes, length);
    stamp[length] = '\0';
    return length + 3 <= line.length && !strncmp(line.bytes + length, " ->", 3) &&
                   cell_clock(stamp, time)
               ? length + 3
               : 0;
}

static bool is_stamped(file_bytes file)
{
    scanner s = scanner_new(file);
    int stamped = 0;
    for (int k = 0; k < 20; k++)
        stamped += read_stamp(NULL, scan_line(&s)) > 0;
    return stamped >= 2 && !memchr(file.bytes, 0, file.length);
}

static msd_status read_stamped(msd_log *log, file_bytes file, msd_error *error)
{
    AUTO(text) bare = {0};
    double *stamps = NULL, whole = 0; /* by line */
    slong count = 0;
    clock_time before = {.cycle = 0}, now;
    for (scanner s = scanner_new(file); s.at < s.end;) {
        const file_bytes line = scan_line(&s);
        const size_t skipped = read_stamp(&now, line);
        if (skipped) {
            whole += before.cycle > 0 ? clock_advance(&before, &now) : 0;
            before = now;
        }
        *APPEND(stamps, count) = skipped ? whole + now.fraction : NAN;
        text_add_bytes(&bare, line.bytes + skipped, line.length - skipped);
        text_add(&bare, "\n");
    }
    const file_bytes rest = {text_string(&bare), bare.length};
    const bool labelled = FORMAT_LABELLED.recognises(rest);
    msd_status status = labelled
                            ? FORMAT_LABELLED.read(log, rest, error)
                            : sheet_init(&log->sheet, rest.bytes, rest.length, log->file, error);
    if (!status && !labelled)
        status = log_find_rows(log, error);
    /* The stamps are when the lines arrived, so any time of the log's own is better. */
    if (!status && log_likely_time(log) == NO_COLUMN)
        log->own_times = NEW(double, log->row_count);
    for (slong i = 0; i < log->row_count && log->own_times && stamps && !status; i++) {
        log->own_times[i] =
            round((stamps[log_line(log, i) - 1] - stamps[log_line(log, 0) - 1]) * 1e9) / 1e9;
        if (isnan(log->own_times[i]) && log->step == 0)
            status = FAIL_IN_LINE(log, log_line(log, i), error,
                                  "this row has no stamp, although others do");
    }
    memory_free(stamps);
    return status;
}

const log_format FORMAT_SERIAL = {is_stamped, read_stamped};
