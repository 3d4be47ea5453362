#include "base/lines.h"

#include <string.h>
#include <unistd.h>

line_reader lines_in_memory(const char *bytes, size_t length)
{
    return (line_reader){bytes, .end = bytes + length};
}

line_reader lines_in_file(file_span span)
{
    line_reader r = lines_in_memory("", 0);
    r.unread = span;
    return r;
}

void line_reader_clear(line_reader *r)
{
    text_clear(&r->buffer);
}

bool span_read(text *out, file_span *span, size_t most)
{
    const size_t wanted = FLINT_MIN(most, (size_t)(span->end - span->start));
    const ssize_t got = pread(span->descriptor, text_reserve(out, wanted), wanted, span->start);
    text_truncate(out, out->length + (size_t)FLINT_MAX(got, 0));
    span->start += FLINT_MAX(got, 0);
    return got > 0;
}

/* Reading as much again as is kept makes even a very long line cheap. */
static void refill(line_reader *r)
{
    enum { CHUNK = 1 << 16 };
    const size_t kept = (size_t)(r->end - r->at);
    if (r->buffer.data)
        memmove(r->buffer.data, r->at, kept);
    text_truncate(&r->buffer, kept);
    r->failed = !span_read(&r->buffer, &r->unread, CHUNK + kept);
    r->at = r->buffer.data;
    r->end = r->at + r->buffer.length;
    r->has_only_feeds =
        !memchr(r->at, '\r', r->buffer.length) && !memchr(r->at, 0, r->buffer.length);
}

const char *next_line(size_t *length, line_reader *r)
{
    const char *feed = r->has_only_feeds ? memchr(r->at, '\n', (size_t)(r->end - r->at)) : NULL;
    if (feed) {
        *length = (size_t)(feed - r->at);
        r->at = feed + 1;
        return feed - *length;
    }
    /* One byte past a carriage return tells whether a line feed belongs to it. */
    for (*length = strcspn(r->at, "\r\n");
         r->at + *length + 1 >= r->end && r->unread.start < r->unread.end && !r->failed;
         *length = strcspn(r->at, "\r\n"))
        refill(r);
    const char *line = r->at, *end = line + *length;
    r->failed |= end < r->end && !*end;
    if (line == r->end || r->failed)
        return NULL;
    r->at = end + (end == r->end ? 0 : end[0] == '\r' && end[1] == '\n' ? 2 : 1);
    return line;
}
