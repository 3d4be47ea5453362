/* Reading and writing streams, with failures reported. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/error.h"

/* Appends the rest of `stream`, refusing more than `limit` bytes. */
msd_status stream_read(text *contents, FILE *stream, const char *name, size_t limit,
                       msd_error *error);

/* Writes `pending` and empties it. */
msd_status stream_drain(FILE *stream, text *pending, msd_error *error);

/* Appends text in that encoding as UTF-8. */
msd_status text_add_decoded(text *out, const char *bytes, size_t length, const char *encoding,
                            const char *name, msd_error *error);

/* The offset of the first byte that is a NUL or not UTF-8, or `length` if there is none. */
size_t utf8_valid_length(const char *bytes, size_t length);

#endif
