/* Filling in an msd_error. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/text.h"

#include <msd/base.h>

/* `error` may be NULL in all of these. */
void error_set(msd_error *error, msd_status status, const char *format, ...) PRINTF_LIKE(3, 4);
void error_vset(msd_error *error, msd_status status, const char *format, va_list arguments);
void error_place(msd_error *error, const char *file, slong line);

/* "cannot ACTION 'PATH': " and the reason in errno. A NULL path is left out. */
msd_status fail_io(msd_error *error, const char *action, const char *path);

/* A macro, so that static analysis sees which status comes back. */
#define FAIL(error, status, ...) (error_set(error, status, __VA_ARGS__), (status))

/* Marks the words of a message that give advice; error.c maps the letters to hints. One to a
 * message. */
#define HINT_PARAM(words) "\1A" words "\2"
#define HINT_SET(words) "\1B" words "\2"
#define HINT_KEEP(words) "\1C" words "\2"
#define HINT_NESTED(words) "\1D" words "\2"
#define HINT_SMALLER(words) "\1E" words "\2"
#define HINT_CHOOSE(words) "\1F" words "\2"
#define HINT_COLUMN(words) "\1G" words "\2"
#define HINT_SUPPLY(words) "\1H" words "\2"
#define HINT_SWEEP(words) "\1I" words "\2"
#define HINT_METHOD(words) "\1J" words "\2"
#define HINT_FEEDBACK(words) "\1K" words "\2"
#define HINT_STATE_SPACE(words) "\1L" words "\2"
#define HINT_SI(words) "\1M" words "\2"
#define HINT_CERTIFY(words) "\1N" words "\2"
#define HINT_LINEARIZE(words) "\1O" words "\2"
#define HINT_PADE(words) "\1P" words "\2"
#define HINT_ABOUT(words) "\1Q" words "\2"
#define HINT_SPECTRUM(words) "\1R" words "\2"
#define HINT_LOG_STEP(words) "\1S" words "\2"
#define HINT_RAW_LOGS(words) "\1T" words "\2"
#define HINT_UNTIL(words) "\1U" words "\2"
#define HINT_PASSIVE(words) "\1V" words "\2"
#define HINT_HARMONICS(words) "\1W" words "\2"
#define HINT_BREAK(words) "\1X" words "\2"
#define HINT_ENCODING(words) "\1Y" words "\2"
#define HINT_BAND(words) "\1Z" words "\2"

/* Returns a failure to the caller. Only for places with nothing to release. */
#define TRY(call)                  \
    do {                           \
        msd_status tried = (call); \
        if (tried != MSD_OK)       \
            return tried;          \
    } while (0)

#endif
