#include "base/sheet.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/sheet_body.h"

#include <csv.h>
#include <float.h>
#include <stdlib.h>
#include <utf8proc.h>

/* Up to 19 digits, and 27 powers of ten, are exact in a long double. So the result is rounded
 * once there, and rounding it again is right unless it lies by a tie. After Clinger (1990). */
static bool convert_quickly(double *value, uint64_t digits, slong exponent)
{
    static const long double powers[] = {1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,
                                         1e7L,  1e8L,  1e9L,  1e10L, 1e11L, 1e12L, 1e13L,
                                         1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L, 1e20L,
                                         1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};
    if (FLINT_ABS(exponent) >= COUNT_OF(powers))
        return false;
    /* Where both are exact in a double, that is quicker. */
    if (digits < 1ULL << 53 && FLINT_ABS(exponent) <= 22) {
        const double whole = (double)(int64_t)digits, power = (double)powers[FLINT_ABS(exponent)];
        *value = exponent < 0 ? whole / power : whole * power;
        return true;
    }
    const long double near = exponent < 0 ? digits / powers[-exponent] : digits * powers[exponent];
    *value = (double)near;
    return (double)(near * (1 + 2 * LDBL_EPSILON)) == (double)(near * (1 - 2 * LDBL_EPSILON));
}

typedef struct {
    uint64_t number;
    size_t significant;
} digit_run;

static inline size_t take_digits(digit_run *run, const char *at)
{
    uint64_t number = run->number;
    size_t count = 0;
    while (run->significant == 0 && at[count] == '0')
        count++;
    const size_t zeros = count;
    for (unsigned digit; (digit = (unsigned char)at[count] - (unsigned)'0') < 10; count++)
        number = 10 * number + digit;
    *run = (digit_run){number, run->significant + (count - zeros)};
    return count;
}

bool cell_number(const char *cell, double *value, number_style *style)
{
    char plain[128];
    const size_t sign =
        *cell == '\xe2' && !strncmp(cell, "−", 3) ? 3 : *cell == '-' || *cell == '+';
    const char *at = cell + sign;
    digit_run mantissa = {0}, power = {0};
    size_t whole = take_digits(&mantissa, at), fraction = 0, end = whole;
    const char mark = (char)(at[end] == '.' || at[end] == ',' ? at[end] : 0);
    if (mark) {
        fraction = take_digits(&mantissa, at + end + 1);
        end += 1 + fraction;
    }
    if (whole + fraction == 0 || (mark == ',' && fraction == 0))
        return false;
    const size_t before_power = end;
    if (at[end] == 'e' || at[end] == 'E') {
        end += 1 + (at[end + 1] == '-' || at[end + 1] == '+');
        const size_t count = take_digits(&power, at + end);
        if (count == 0)
            return false;
        end += count;
    }
    const bool trailing = !sign && at[end] == '-';
    if (at[end + trailing] || end >= sizeof plain)
        return false;
    if (style)
        *style = (number_style){mark, fraction == 3 && whole >= 1 && whole <= 3 && *at != '0' &&
                                          end == before_power};
    if (!value)
        return true;
    const slong exponent = power.significant > 3 ? 0 : (slong)power.number;
    if (mantissa.significant > 19 || power.significant > 3 ||
        !convert_quickly(value, mantissa.number,
                         (exponent && at[before_power + 1] == '-' ? -exponent : exponent) -
                             (slong)fraction)) {
        memcpy(plain, at, end + 1);
        if (mark)
            plain[whole] = '.';
        *value = text_read_double(plain);
    }
    *value = trailing || (sign && *cell != '+') ? -*value : *value;
    return true;
}

bool cell_exact(fmpq_t value, const char *cell)
{
    const char *digits = cell + strcspn(cell, "0123456789.,");
    char *plain = string_copy(digits), *comma = strchr(plain, ',');
    if (comma)
        *comma = '.';
    const bool trailing = *plain && plain[strlen(plain) - 1] == '-',
               fits = rational_from_decimal(value, plain, strlen(plain) - trailing);
    if (trailing || (digits > cell && *cell != '+'))
        fmpq_neg(value, value);
    memory_free(plain);
    return fits;
}

const char *sheet_cell(const sheet *t, slong row, slong column)
{
    const sheet_row *r = &t->rows[row];
    if (column >= r->cell_count)
        return "";
    return row_is_in_file(r) ? sheet_body_cell(t, r, column)
                             : t->cells.data + t->starts[r->first_cell + column];
}

slong sheet_numbers_in_row(const sheet *t, slong row)
{
    slong count = 0;
    for (slong column = 0; column < t->rows[row].cell_count; column++)
        count += cell_number(sheet_cell(t, row, column), NULL, NULL) ||
                 cell_clock(sheet_cell(t, row, column), NULL);
    return count;
}

char sheet_decimal_mark(const sheet *t, slong first_row)
{
    for (slong row = first_row; row < t->row_count && !row_is_in_file(&t->rows[row]); row++)
        for (slong c = 0; c < t->rows[row].cell_count && *sheet_cell(t, row, 0) != '#'; c++) {
            number_style style;
            if (cell_number(sheet_cell(t, row, c), NULL, &style) && style.mark && !style.may_group)
                return style.mark;
        }
    return t->delimiter == ';' ? ',' : '.';
}

typedef struct {
    sheet *t;
    sheet_row row;
    uint32_t line;
} splitter;

/* The length of a space or no-break space at `at`. */
static size_t space_at(const char *at, size_t room)
{
    if (room >= 2 && !memcmp(at, "\xc2\xa0", 2))
        return 2;
    return room && (*at == ' ' || *at == '\t');
}

/* A unit belongs to the name before it, and the parts of a date and a time to each other. */
static bool continues(const sheet *t, const char *cell, size_t length)
{
    char joined[64];
    const char *before = t->cells.data + t->starts[t->cell_count - 1];
    const size_t start = strlen(before);
    if (*cell == '(' || *cell == '[')
        return true;
    if (start + length + 2 > sizeof joined ||
        !(memchr(cell, ':', length) || (length == 2 && cell[1] == 'M')))
        return false;
    memcpy(joined, before, start + 1);
    joined[start] = ' ';
    memcpy(joined + start + 1, cell, length);
    joined[start + 1 + length] = '\0';
    return cell_clock(joined, NULL);
}

/* East Asian keyboards give full-width brackets, letters and digits, which start with this byte. */
static void add_narrowed(text *out, const char *cell, size_t length)
{
    utf8proc_uint8_t *narrow = NULL;
    if (memchr(cell, 0xef, length) &&
        utf8proc_map((const void *)cell, (utf8proc_ssize_t)length, &narrow,
                     UTF8PROC_COMPOSE | UTF8PROC_COMPAT) >= 0)
        text_add(out, (char *)narrow);
    else
        text_add_bytes(out, cell, length);
    free(narrow);
}

static void on_cell(void *bytes, size_t length, void *data)
{
    splitter *s = data;
    sheet *t = s->t;
    const char *cell = length ? bytes : "";
    for (size_t n; (n = space_at(cell, length)); length -= n)
        cell += n;
    while (length &&
           (space_at(cell + length - 1, 1) || (length > 1 && space_at(cell + length - 2, 2) == 2)))
        length -= space_at(cell + length - 1, 1) ? 1 : 2;
    if (t->delimiter == ' ' && length == 0)
        return;
    if (t->delimiter == ' ' && t->cell_count > s->row.first_cell && continues(t, cell, length)) {
        t->cells.data[t->cells.length - 1] = ' ';
    } else {
        *APPEND(t->starts, t->cell_count) = (uint32_t)t->cells.length;
    }
    add_narrowed(&t->cells, cell, length);
    text_add_bytes(&t->cells, "", 1);
    if (length)
        s->row.cell_count = (uint32_t)t->cell_count - s->row.first_cell;
}

static void on_row(int terminator, void *data)
{
    (void)terminator;
    splitter *s = data;
    s->row.full_count = (uint32_t)s->t->cell_count - s->row.first_cell;
    if (s->row.cell_count)
        *APPEND(s->t->rows, s->t->row_count) = s->row;
    s->row = (sheet_row){(uint32_t)s->t->cell_count, 0, s->line + 1, 0};
}

/* libcsv is fed a line at a time, because it does not count lines. Returns the line of a quote
 * that never closes, or 0. */
static slong split_lines(sheet *t, line_reader *reader, slong most_rows)
{
    enum { LINES_KEPT = 2000, BLOCK = 1 << 10 };
    struct csv_parser csv;
    splitter s = {t, {0, 0, 1, 0}, 0};
    AUTO(text) line = {0};
    csv_init(&csv, CSV_REPALL_NL);
    csv_set_delim(&csv, (unsigned char)t->delimiter);
    csv_set_realloc_func(&csv, flint_realloc);
    csv_set_free_func(&csv, memory_free);
    const char *bytes;
    off_t place = line_reader_place(reader);
    for (size_t length, total = 0; t->row_count < most_rows && (bytes = next_line(&length, reader));
         place = line_reader_place(reader)) {
        if (t->body && s.line >= LINES_KEPT && s.row.line > s.line &&
            sheet_leave_row(t, bytes, length, s.line + 1, place)) {
            s.row.line = ++s.line + 1;
            continue;
        }
        /* Its buffer grows by this much, which keeps one huge cell from taking long. */
        csv_set_blk_size(&csv, BLOCK + (total += length) / 8);
        text_truncate(&line, 0);
        text_add_bytes(&line, bytes, length);
        for (char *tab = line.data; t->delimiter == ' ' && (tab = strchr(tab, '\t'));)
            *tab = ' ';
        text_add(&line, "\n");
        s.line++;
        /* It fails only in strict mode or when its allocator does, and neither can happen here. */
        csv_parse(&csv, line.data, line.length, on_cell, on_row, &s);
    }
    csv_free(&csv);
    return s.row.line <= s.line ? s.row.line : 0;
}

static void split(sheet *t, const char *bytes, size_t length, char delimiter, slong most_rows)
{
    AUTO(line_reader) reader = lines_in_memory(bytes, length);
    *t = (sheet){.delimiter = delimiter};
    split_lines(t, &reader, most_rows);
}

/* How well a delimiter splits the first rows. */
typedef struct {
    slong score;
    slong rows;  /* with two numbers or more */
    bool even;   /* all of those have as many cells, counting empty ones */
    bool spaced; /* a cell of one has a space inside it */
} trial;

static trial try_delimiter(const char *bytes, size_t length, char delimiter)
{
    enum { SAMPLE_ROWS = 500 };
    sheet t;
    split(&t, bytes, length, delimiter, SAMPLE_ROWS);
    trial result = {.even = true};
    for (slong row = 0, width = 0; row < t.row_count; row++) {
        slong numbers = sheet_numbers_in_row(&t, row), others = t.rows[row].cell_count - numbers;
        if (numbers < 2)
            continue;
        bool punctuated = false;
        for (slong column = 0; column < t.rows[row].cell_count; column++) {
            const char *cell = sheet_cell(&t, row, column);
            result.spaced |= strchr(cell, ' ') && !cell_clock(cell, NULL);
            punctuated |=
                strpbrk(cell, ",;") && !cell_number(cell, NULL, NULL) && !cell_clock(cell, NULL);
        }
        /* Spaces find numbers inside labels, but then leave the true delimiter in some cell. */
        result.score += delimiter == ' ' && punctuated ? 1 : 16 * numbers - FLINT_MIN(others, 15);
        result.even &= result.rows++ == 0 || t.rows[row].full_count == width;
        width = t.rows[row].full_count;
    }
    sheet_clear(&t);
    return result;
}

/* Splitting at any run of blanks loses empty cells and cuts labels in two. So where tabs part the
 * numbers they are the delimiter, unless they only pad the columns, as many as each row needs. */
static char choose_delimiter(const char *bytes, size_t length)
{
    const trial tabs = try_delimiter(bytes, length, '\t'),
                blanks = try_delimiter(bytes, length, ' ');
    const bool padded = !tabs.even && blanks.even && !tabs.spaced;
    const bool tabbed = 2 * tabs.rows > blanks.rows && !padded;
    /* The comma comes last, since with any other delimiter it may be a decimal mark. */
    const char candidates[] = {';', tabbed ? '\t' : ' ', ','};
    const slong scores[] = {try_delimiter(bytes, length, ';').score,
                            tabbed ? tabs.score : blanks.score,
                            try_delimiter(bytes, length, ',').score};
    int best = 0;
    for (int k = 1; k < COUNT_OF(scores); k++)
        best = scores[k] > scores[best] ? k : best;
    return scores[best] > 0 ? candidates[best] : ',';
}

static msd_status split_all(sheet *t, line_reader *reader, const char *file, msd_error *error)
{
    const slong open_quote = split_lines(t, reader, WORD_MAX);
    if (reader->failed)
        return FAIL(error, MSD_INVALID,
                    "'%s' is not UTF-8 text; " HINT_ENCODING("save it as CSV in UTF-8"), file);
    if (!open_quote)
        return MSD_OK;
    error_set(error, MSD_INVALID, "row %ld opens a quote that is never closed", open_quote);
    error_place(error, file, open_quote);
    return MSD_INVALID;
}

static size_t order_mark_length(const char *bytes)
{
    return strncmp(bytes, "\xef\xbb\xbf", 3) ? 0 : 3;
}

msd_status sheet_init_split(sheet *t, const char *bytes, size_t length, char delimiter,
                            const char *file, msd_error *error)
{
    const size_t start = order_mark_length(bytes);
    AUTO(line_reader) reader = lines_in_memory(bytes + start, length - start);
    *t = (sheet){.delimiter = delimiter};
    if (!delimiter)
        t->delimiter = choose_delimiter(bytes + start, length - start);
    return split_all(t, &reader, file, error);
}

msd_status sheet_init_long(sheet *t, const text *head, file_span whole, const char *file,
                           msd_error *error)
{
    const size_t start = order_mark_length(head->data);
    whole.start += (off_t)start;
    AUTO(line_reader) reader = lines_in_file(whole);
    *t = (sheet){.delimiter = choose_delimiter(head->data + start, head->length - start)};
    t->body = sheet_body_new(whole);
    return t->body ? split_all(t, &reader, file, error) : fail_io(error, "read", file);
}

msd_status sheet_init(sheet *t, const char *bytes, size_t length, const char *file,
                      msd_error *error)
{
    return sheet_init_split(t, bytes, length, 0, file, error);
}

void sheet_add_row(sheet *t, slong line)
{
    *APPEND(t->rows, t->row_count) = (sheet_row){(uint32_t)t->cell_count, 0, (uint32_t)line, 0};
}

void sheet_add_cell(sheet *t, const char *bytes, size_t length)
{
    *APPEND(t->starts, t->cell_count) = (uint32_t)t->cells.length;
    text_add_bytes(&t->cells, bytes, length);
    text_add_bytes(&t->cells, "", 1);
    t->rows[t->row_count - 1].full_count = ++t->rows[t->row_count - 1].cell_count;
}

void sheet_add_number(sheet *t, double value)
{
    sheet_add_cell(t, "", 0);
    text_truncate(&t->cells, t->cells.length - 1);
    text_printf(&t->cells, "%.17g", value);
    text_add_bytes(&t->cells, "", 1);
}

void sheet_add_cell_as_row(sheet *t, slong row, slong column)
{
    const sheet_row from = t->rows[row];
    if (row_is_in_file(&from)) {
        const char *cell = sheet_cell(t, row, column);
        sheet_add_row(t, from.line);
        sheet_add_cell(t, cell, strlen(cell));
    } else {
        *APPEND(t->rows, t->row_count) =
            (sheet_row){from.first_cell + (uint32_t)column, 1, from.line, 1};
    }
}

bool sheet_split_at_blanks(sheet *t, slong row, slong count)
{
    AUTO(text) line = {0};
    AUTO(sheet) words;
    for (slong column = 0; column < t->rows[row].cell_count; column++)
        text_printf(&line, "%s ", sheet_cell(t, row, column));
    split(&words, text_string(&line), line.length, ' ', 1);
    const bool fits = words.row_count == 1 && words.rows->cell_count == count;
    if (fits) {
        sheet_add_row(t, t->rows[row].line);
        for (slong column = 0; column < count; column++)
            sheet_add_cell(t, sheet_cell(&words, 0, column), strlen(sheet_cell(&words, 0, column)));
        t->rows[row] = t->rows[--t->row_count];
    }
    return fits;
}

void sheet_clear(sheet *t)
{
    text_clear(&t->cells);
    sheet_body_free(t->body);
    FREE_ALL(t->starts, t->rows);
}
