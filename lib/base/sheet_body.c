#include "base/sheet_body.h"

#include "base/memory.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_COLUMNS = 4096 };

typedef struct {
    text cells;
    uint32_t *starts; /* NULL if the file is no longer as it was */
} fetched_column;

struct sheet_body {
    file_span span;
    struct stat as_found;
    uint32_t *lines; /* of the rows */
    slong count;
    pthread_mutex_t lock;
    _Atomic(fetched_column *) columns[MOST_COLUMNS];
};

sheet_body *sheet_body_new(file_span span)
{
    struct stat as_found;
    if (fstat(span.descriptor, &as_found) != 0 ||
        (span.descriptor = fcntl(span.descriptor, F_DUPFD_CLOEXEC, 0)) < 0)
        return NULL;
    sheet_body *body = NEW(sheet_body, 1);
    body->span = span;
    body->as_found = as_found;
    pthread_mutex_init(&body->lock, NULL);
    return body;
}

void sheet_body_free(sheet_body *body)
{
    if (!body)
        return;
    for (slong k = 0; k < MOST_COLUMNS; k++) {
        fetched_column *column = body->columns[k];
        if (column)
            FREE_ALL(column->cells.data, column->starts, column);
    }
    close(body->span.descriptor);
    pthread_mutex_destroy(&body->lock);
    FREE_ALL(body->lines, body);
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* Quotes need the full reader, and between blanks so do units in brackets and times of day. */
static bool is_plain(const char *line, size_t length, char delimiter)
{
    unsigned char all = 0;
    for (size_t i = 0; i < length; i++)
        all |= (unsigned char)line[i];
    return all < 0x80 && strcspn(line, delimiter == ' ' ? "\"([:M\r\n" : "\"\r\n") == length;
}

/* Moves past one cell, and gives its text without blanks. */
static size_t take_cell(const char **cell, const char **at, const char *end, char delimiter)
{
    const char *start = *at;
    while (start < end && is_blank(*start) && (delimiter == ' ' || *start != delimiter))
        start++;
    const char *stop = delimiter == ' ' ? start + strcspn(start, " \t\r\n")
                                        : memchr(start, delimiter, (size_t)(end - start));
    stop = stop ? stop : end;
    *at = stop + 1;
    while (stop > start && is_blank(stop[-1]))
        stop--;
    *cell = start;
    return (size_t)(stop - start);
}

bool sheet_leave_row(sheet *t, const char *line, size_t length, uint32_t number)
{
    sheet_row row = {LEFT_IN_FILE | (uint32_t)t->body->count, .line = number};
    if (!is_plain(line, length, t->delimiter))
        return false;
    for (const char *at = line, *cell; at <= line + length;) {
        row.full_count++;
        if (take_cell(&cell, &at, line + length, t->delimiter))
            row.cell_count = row.full_count;
    }
    if (row.cell_count == 0 || row.cell_count > MOST_COLUMNS)
        return false;
    row.full_count = t->delimiter == ' ' ? row.cell_count : row.full_count;
    *APPEND(t->rows, t->row_count) = row;
    *APPEND(t->body->lines, t->body->count) = number;
    return true;
}

/* A logger may go on adding to its file. Any other change spoils what was found. */
static bool is_unchanged(const sheet_body *body)
{
    struct stat now;
    const struct stat *then = &body->as_found;
    return fstat(body->span.descriptor, &now) == 0 &&
           (now.st_size > then->st_size ||
            (now.st_size == then->st_size && now.st_mtim.tv_sec == then->st_mtim.tv_sec &&
             now.st_mtim.tv_nsec == then->st_mtim.tv_nsec));
}

static fetched_column *fetch(const sheet_body *body, slong column, char delimiter)
{
    fetched_column *fetched = NEW(fetched_column, 1);
    AUTO_FREE uint32_t *starts = NEW(uint32_t, body->count);
    AUTO(line_reader) reader = lines_in_file(body->span);
    const char *line;
    size_t length;
    slong row = 0;
    for (uint32_t number = 1; row < body->count && (line = next_line(&length, &reader)); number++) {
        if (number != body->lines[row])
            continue;
        const char *at = line, *cell = line;
        size_t size = 0;
        for (slong k = 0; k <= column; k++)
            size = at <= line + length ? take_cell(&cell, &at, line + length, delimiter) : 0;
        starts[row++] = (uint32_t)fetched->cells.length;
        text_add_bytes(&fetched->cells, cell, size);
        fetched->cells.length++;
    }
    if (row == body->count && is_unchanged(body)) {
        fetched->starts = starts;
        starts = NULL;
    }
    return fetched;
}

const char *sheet_body_cell(const sheet *t, const sheet_row *row, slong column)
{
    sheet_body *body = t->body;
    fetched_column *fetched = body->columns[column];
    if (!fetched) {
        pthread_mutex_lock(&body->lock);
        if (!(fetched = body->columns[column]))
            body->columns[column] = fetched = fetch(body, column, t->delimiter);
        pthread_mutex_unlock(&body->lock);
    }
    return fetched->starts ? fetched->cells.data + fetched->starts[row->first_cell & ~LEFT_IN_FILE]
                           : "(the file has changed since it was read)";
}
