#include "base/sheet_body.h"

#include "base/memory.h"
#include "base/threads.h"

#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_COLUMNS = 4096, KEPT_END_BYTES = 1 << 16, ROWS_PER_RUN = 1 << 14 };

/* Rows on lines that follow one another. */
typedef struct {
    off_t start;
    slong first_row;
    uint32_t last_line;
} row_run;

typedef struct {
    text cells;
    uint32_t *starts; /* NULL if the file is no longer as it was */
} fetched_column;

struct sheet_body {
    file_span span;
    struct stat as_found;
    row_run *runs;
    slong run_count, count; /* the last is of rows */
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
    FREE_ALL(body->runs, body);
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* How many bytes of a word are `c`, if none has its top bit. */
static uint32_t count_in_word(uint64_t word, char c)
{
    const uint64_t ones = 0x0101010101010101U,
                   differing = (word ^ ones * (unsigned char)c) + 0x7f * ones;
    return (uint32_t)((~differing >> 7 & ones) * ones >> 56);
}

/* Counts the delimiters, eight bytes at a time. Quotes and comments need the full reader, and
 * between blanks so do units in brackets and times of day. */
static bool is_plain(uint32_t *delimiters, const char *line, size_t length, char delimiter)
{
    uint64_t all = 0;
    uint32_t special = 0;
    for (size_t at = 0; at < length; at += sizeof all) {
        uint64_t word = 0;
        if (at + sizeof word <= length)
            memcpy(&word, line + at, sizeof word);
        else
            for (size_t k = at; k < length; k++)
                word = word << 8 | (unsigned char)line[k];
        all |= word;
        *delimiters += count_in_word(word, delimiter);
        special += count_in_word(word, '"') + count_in_word(word, '#');
    }
    return !(all & 0x8080808080808080U) && !special &&
           (delimiter != ' ' || strcspn(line, "([:M\r\n") == length);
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

bool sheet_leave_row(sheet *t, const char *line, size_t length, uint32_t number, off_t place)
{
    sheet_body *body = t->body;
    sheet_row row = {LEFT_IN_FILE | (uint32_t)body->count, .line = number, .full_count = 1};
    if (length == 0 || place > body->span.end - KEPT_END_BYTES ||
        !is_plain(&row.full_count, line, length, t->delimiter))
        return false;
    if (t->delimiter != ' ' && line[length - 1] > ' ' && line[length - 1] != t->delimiter) {
        row.cell_count = row.full_count;
    } else {
        uint32_t count = 1;
        for (const char *at = line, *cell; at <= line + length; count++)
            row.cell_count =
                take_cell(&cell, &at, line + length, t->delimiter) ? count : row.cell_count;
        row.full_count = t->delimiter == ' ' ? row.cell_count : row.full_count;
    }
    if (row.cell_count == 0 || row.cell_count > MOST_COLUMNS)
        return false;
    *APPEND(t->rows, t->row_count) = row;
    if (body->count % ROWS_PER_RUN == 0 || body->runs[body->run_count - 1].last_line + 1 != number)
        *APPEND(body->runs, body->run_count) = (row_run){place, body->count, 0};
    body->runs[body->run_count - 1].last_line = number;
    body->count++;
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

typedef void cell_handler(const char *cell, size_t length, slong row, void *data);

/* False if the run is no longer there. */
static bool visit_run(const sheet *t, slong run, slong column, cell_handler *handler, void *data)
{
    const sheet_body *body = t->body;
    const row_run *r = &body->runs[run];
    const bool is_last = run + 1 == body->run_count;
    AUTO(line_reader) reader = lines_in_file(
        (file_span){body->span.descriptor, r->start, is_last ? body->span.end : r[1].start});
    for (slong row = r->first_row; row < (is_last ? body->count : r[1].first_row); row++) {
        size_t length, size = 0;
        const char *line = next_line(&length, &reader), *at = line, *cell = line;
        if (!line)
            return false;
        for (slong k = 0; k <= column; k++)
            size = at <= line + length ? take_cell(&cell, &at, line + length, t->delimiter) : 0;
        handler(cell, size, row, data);
    }
    return true;
}

static void keep_text(const char *cell, size_t length, slong row, void *data)
{
    fetched_column *fetched = data;
    fetched->starts[row] = (uint32_t)fetched->cells.length;
    text_add_bytes(&fetched->cells, cell, length);
    fetched->cells.length++;
}

static fetched_column *fetch(const sheet *t, slong column)
{
    fetched_column *fetched = NEW(fetched_column, 1);
    fetched->starts = NEW(uint32_t, t->body->count);
    bool whole = true;
    for (slong run = 0; run < t->body->run_count && whole; run++)
        whole = visit_run(t, run, column, keep_text, fetched);
    if (!whole || !is_unchanged(t->body)) {
        memory_free(fetched->starts);
        fetched->starts = NULL;
    }
    return fetched;
}

typedef struct {
    const sheet *t;
    slong column;
    char mark;
    double *numbers;
    atomic_bool failed;
} number_reader;

static void keep_number(const char *cell, size_t length, slong row, void *data)
{
    const number_reader *r = data;
    number_style style;
    /* The cell is in the reader's own buffer, and its line is done with. */
    ((char *)cell)[length] = '\0';
    if (!cell_number(cell, &r->numbers[row], &style) || (style.may_group && style.mark != r->mark))
        r->numbers[row] = NAN;
}

static void read_run(void *data, slong run)
{
    number_reader *r = data;
    if (!visit_run(r->t, run, r->column, keep_number, r))
        r->failed = true;
}

const double *sheet_numbers_in_file(double *room, const sheet *t, slong column, char mark)
{
    if (!t->body || t->body->count == 0 || t->body->count > t->row_count)
        return NULL;
    number_reader r = {t, column, mark, room + (t->row_count - t->body->count), false};
    work_on_each(read_run, &r, t->body->run_count, true);
    return !r.failed && is_unchanged(t->body) ? r.numbers : NULL;
}

const char *sheet_body_cell(const sheet *t, const sheet_row *row, slong column)
{
    sheet_body *body = t->body;
    fetched_column *fetched = body->columns[column];
    if (!fetched) {
        pthread_mutex_lock(&body->lock);
        if (!(fetched = body->columns[column]))
            body->columns[column] = fetched = fetch(t, column);
        pthread_mutex_unlock(&body->lock);
    }
    return fetched->starts ? fetched->cells.data + fetched->starts[row->first_cell & ~LEFT_IN_FILE]
                           : "(the file has changed since it was read)";
}
