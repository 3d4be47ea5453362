#include "base/error.h"

#include "base/memory.h"

#include <errno.h>

/* Cuts at a character boundary, and keeps control characters away from the terminal. */
static void copy_within(char *target, size_t size, const char *string)
{
    size_t length = strlen(string);
    if (length >= size)
        for (length = size - 1; length > 0 && (string[length] & 0xc0) == 0x80;)
            length--;
    for (size_t i = 0; i < length; i++)
        target[i] = (char)((unsigned char)string[i] < ' ' ? '?' : string[i]);
    target[length] = '\0';
}

typedef struct {
    msd_hint hint;
    size_t start, length;
} advice;

/* Takes the marks out of a message, and says where they were. */
static advice take_advice(text *message, size_t room)
{
    static const msd_hint by_letter[] = {
        MSD_HINT_PARAM,    MSD_HINT_SET,      MSD_HINT_KEEP,      MSD_HINT_NESTED,
        MSD_HINT_SMALLER,  MSD_HINT_CHOOSE,   MSD_HINT_COLUMN,    MSD_HINT_SUPPLY,
        MSD_HINT_SWEEP,    MSD_HINT_METHOD,   MSD_HINT_FEEDBACK,  MSD_HINT_STATE_SPACE,
        MSD_HINT_SI,       MSD_HINT_CERTIFY,  MSD_HINT_LINEARIZE, MSD_HINT_PADE,
        MSD_HINT_ABOUT,    MSD_HINT_SPECTRUM, MSD_HINT_LOG_STEP,  MSD_HINT_RAW_LOGS,
        MSD_HINT_UNTIL,    MSD_HINT_PASSIVE,  MSD_HINT_HARMONICS, MSD_HINT_BREAK,
        MSD_HINT_ENCODING, MSD_HINT_BAND};
    char *open = strrchr(message->data, '\1'), *close = open ? strchr(open, '\2') : NULL;
    if (!close || open[1] < 'A' || open[1] >= 'A' + COUNT_OF(by_letter))
        return (advice){0};
    const advice found = {by_letter[open[1] - 'A'], (size_t)(open - message->data),
                          (size_t)(close - open - 2)};
    memmove(close, close + 1, strlen(close));
    memmove(open, open + 2, strlen(open) - 1);
    return found.start + found.length + 4 < room ? found : (advice){0};
}

void error_vset(msd_error *error, msd_status status, const char *format, va_list arguments)
{
    if (!error)
        return;
    AUTO(text) message = {0};
    text_vprintf(&message, format, arguments);
    const advice found = take_advice(&message, sizeof error->message);
    *error = (msd_error){.status = status,
                         .hint = found.hint,
                         .hint_start = found.start,
                         .hint_length = found.length};
    copy_within(error->message, sizeof error->message, message.data);
}

void error_set(msd_error *error, msd_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_vset(error, status, format, arguments);
    va_end(arguments);
}

void error_place(msd_error *error, const char *file, slong line)
{
    if (!error)
        return;
    copy_within(error->file, sizeof error->file, file);
    error->line = (int)line;
}

msd_status fail_io(msd_error *error, const char *action, const char *path)
{
    char reason[128] = "unknown cause";
    (void)strerror_r(errno, reason, sizeof reason);
    if (!path)
        return FAIL(error, MSD_IO, "cannot %s: %s", action, reason);
    return FAIL(error, MSD_IO, "cannot %s '%s': %s", action, path, reason);
}
