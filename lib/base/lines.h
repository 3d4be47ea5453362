/* The lines of a text, from memory or from a file that is read a part at a time. */
#ifndef MSD_BASE_LINES_H
#define MSD_BASE_LINES_H

#include "base/text.h"

#include <stdbool.h>
#include <sys/types.h>

/* Part of an open file. */
typedef struct {
    int descriptor;
    off_t start, end;
} file_span;

typedef struct {
    const char *at, *end; /* there is a NUL at the end */
    file_span unread;
    text buffer;
    bool has_only_feeds; /* the buffer holds no carriage return and no NUL */
    bool failed;         /* it met a NUL, or could not read */
} line_reader;

line_reader lines_in_memory(const char *bytes, size_t length);
line_reader lines_in_file(file_span span);
void line_reader_clear(line_reader *r);

/* Where in the file the next line starts. */
static inline off_t line_reader_place(const line_reader *r)
{
    return r->unread.start - (r->end - r->at);
}

/* The next line without its end, or NULL. It lasts until the next call. */
const char *next_line(size_t *length, line_reader *r);

/* Appends up to `most` bytes, and moves the span's start past them. False if that fails. */
bool span_read(text *out, file_span *span, size_t most);

#endif
