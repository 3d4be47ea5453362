/* A table as CSV, aligned text or JSON columns. */
#include "base/table.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/threads.h"
#include "format/document/layout.h"
#include "format/report/report.h"

#include <math.h>
#include <time.h>

enum { TEXT_WIDTH = 13, SLICES = 16, NUMBERS_PER_SLICE = 4096 };

static const char *word_in(const table_column *column, double value)
{
    return column->role == COLUMN_VERDICT && !isnan(value) ? msd_verdict_name((msd_verdict)value)
                                                           : NULL;
}

static int text_width_of(const table_column *column)
{
    return (int)FLINT_MAX(TEXT_WIDTH, text_width(column->name, strlen(column->name)) + 2);
}

/* A measure is named as it was typed. It may hold a comma or a quote, or start as a spreadsheet's
 * formula. */
void csv_words(text *out, const char *name, char separator)
{
    const char *quote = strpbrk(name, ",\"\r\n") ? "\"" : "";
    text_printf(out, "%s%s", quote, strchr("+-=@", *name) ? "'" : "");
    for (const char *c = name; *c; c++)
        text_repeat(out, *c, *c == '"' ? 2 : 1);
    text_printf(out, "%s%c", quote, separator);
}

/* With `row` NULL, the header. */
static void add_row(text *out, const msd_table *table, const double *row, msd_format format)
{
    for (slong k = 0; k < table->column_count; k++) {
        const table_column *column = &table->columns[k];
        const int width = format == MSD_TEXT ? text_width_of(column) : 0;
        const double value = row ? row[k] : NAN;
        const char *word = row ? word_in(column, value) : column->name;
        char separator = k + 1 < table->column_count ? ',' : '\n';
        if (format == MSD_CSV && word && !row) {
            csv_words(out, word, separator);
        } else if (format == MSD_CSV && word) {
            text_printf(out, "%s%c", word, separator);
        } else if (format == MSD_CSV) {
            csv_number(out, value, separator);
        } else if (word) {
            text_repeat(out, ' ', width - text_width(word, strlen(word)));
            text_add(out, word);
        } else {
            layout_number(out, value, width);
        }
    }
    if (format == MSD_TEXT)
        text_add(out, "\n");
}

/* Turning rows into digits is the slow part. So each slice of a batch of them goes to any core,
 * while the batch before is written and this thread reads the next. */
typedef struct {
    msd_table *table;
    msd_format format;
    double *numbers, *ahead;
    slong count, count_ahead, rows_per_slice;
    bool reads_ahead, ended;
    text *spelling, *spelt; /* SLICES of each */
    FILE *stream;
    msd_status read_status, write_status;
    msd_error *error, write_error;
} batch;

/* Slow rows are passed on each second, as they come. */
static void read_ahead(batch *b)
{
    const slong width = b->table->column_count;
    const time_t started = time(NULL);
    do {
        const double *row;
        b->read_status = msd_table_next(&row, b->table, b->error);
        if ((b->ended = !row))
            return;
        memcpy(b->ahead + b->count_ahead++ * width, row, (size_t)width * sizeof *row);
    } while (b->count_ahead < SLICES * b->rows_per_slice && time(NULL) == started);
}

static void write_spelt(batch *b)
{
    for (slong i = 0; i < SLICES && !b->write_status; i++)
        b->write_status = stream_drain(b->stream, b->spelt + i, &b->write_error);
}

enum { READING, WRITING, FIRST_SLICE };

static void do_share(void *state, slong job)
{
    batch *b = state;
    if (job == READING && b->reads_ahead)
        read_ahead(b);
    if (job == WRITING)
        write_spelt(b);
    const slong slice = job - FIRST_SLICE;
    if (slice < 0)
        return;
    /* These are copies, or the cores would fight over their cache lines. */
    text out = b->spelling[slice];
    const msd_table *table =
        &(msd_table){b->table->columns, .column_count = b->table->column_count};
    const msd_format format = b->format;
    const double *numbers = b->numbers;
    const slong first = slice * b->rows_per_slice,
                end = FLINT_MIN(b->count, first + b->rows_per_slice);
    for (slong i = first; i < end; i++)
        add_row(&out, table, numbers + i * table->column_count, format);
    b->spelling[slice] = out;
}

static void pass_on(batch *b)
{
    double *used = b->numbers;
    b->numbers = b->ahead;
    b->ahead = used;
    b->count = b->count_ahead;
    b->count_ahead = 0;
    b->reads_ahead = b->count == SLICES * b->rows_per_slice && !b->table->uses_all_cores;
    work_on_each(do_share, b, FIRST_SLICE + SLICES, b->count > 2 * b->rows_per_slice);
    text *emptied = b->spelt;
    b->spelt = b->spelling;
    b->spelling = emptied;
    if (b->count_ahead)
        return;
    write_spelt(b);
    if (!b->ended && !b->write_status)
        read_ahead(b);
}

/* The rows before a failure are good, and are written. */
static msd_status write_rows(msd_table *table, FILE *stream, msd_format format, msd_error *error)
{
    const slong width = table->column_count, rows_per_slice = NUMBERS_PER_SLICE / width + 1;
    AUTO_FREE double *numbers = NEW(double, 2 * width * SLICES * rows_per_slice);
    text slices[2 * SLICES] = {0};
    batch b = {table,
               format,
               numbers,
               numbers + width * SLICES * rows_per_slice,
               .rows_per_slice = rows_per_slice,
               .spelling = slices,
               .spelt = slices + SLICES,
               .stream = stream,
               .error = error};
    add_row(b.spelling, table, NULL, format);
    read_ahead(&b);
    for (bool header_waits = !b.read_status; (b.count_ahead || header_waits) && !b.write_status;
         header_waits = false)
        pass_on(&b);
    for (int i = 0; i < 2 * SLICES; i++)
        text_clear(slices + i);
    if (b.write_status && error)
        *error = b.write_error;
    return b.write_status ? b.write_status : b.read_status;
}

static msd_status write_column(FILE *stream, FILE *spool, const msd_table *table, slong k,
                               msd_error *error)
{
    enum { CHUNK = 1024 };
    const size_t width = (size_t)table->column_count;
    AUTO_FREE double *rows = NEW(double, CHUNK *width);
    json_t *name = json_string(table->columns[k].name);
    bool written = fseek(spool, 0, SEEK_SET) == 0 && fputs(k ? ",\n    " : "    ", stream) >= 0 &&
                   !json_dumpf(name, stream, JSON_ENCODE_ANY) && fputs(": [", stream) >= 0;
    json_decref(name);
    const char *separator = "";
    for (size_t count; written && (count = fread(rows, width * sizeof *rows, CHUNK, spool));
         separator = ", ") {
        json_t *list = json_numbers(rows + k, count, width);
        for (size_t i = 0; i < count; i++)
            if (word_in(&table->columns[k], rows[i * width + k]))
                json_array_set_new(list, i,
                                   json_string(word_in(&table->columns[k], rows[i * width + k])));
        written = fputs(separator, stream) >= 0 && json_write(stream, list, JSON_EMBED);
        json_decref(list);
    }
    return written && !ferror(spool) && fputs("]", stream) >= 0
               ? MSD_OK
               : fail_io(error, "write the result", NULL);
}

static msd_status write_columns(msd_table *table, const json_t *beside, FILE *stream, FILE *spool,
                                msd_error *error)
{
    for (const double *row;;) {
        TRY(msd_table_next(&row, table, error));
        if (!row)
            break;
        if (fwrite(row, (size_t)table->column_count * sizeof *row, 1, spool) != 1)
            return fail_io(error, "write a temporary file", NULL);
    }
    if (fflush(spool) != 0)
        return fail_io(error, "write a temporary file", NULL);
    if (fprintf(stream, "{\n  \"exact\": %s,\n  \"columns\": {\n",
                table->exact ? "true" : "false") < 0)
        return fail_io(error, "write the result", NULL);
    for (slong k = 0; k < table->column_count; k++)
        TRY(write_column(stream, spool, table, k, error));
    json_t *rest = beside ? json_copy((json_t *)beside) : json_object();
    json_object_del(rest, "exact");
    if (table->reduced_order)
        json_object_set_new(rest, "reduced_order", json_integer(table->reduced_order));
    const bool written = fputs(json_object_size(rest) ? "\n  }," : "\n  }\n", stream) >= 0 &&
                         json_write(stream, rest, JSON_EMBED | JSON_INDENT(2)) &&
                         fputs("}\n", stream) >= 0 && !fflush(stream);
    json_decref(rest);
    return written ? MSD_OK : fail_io(error, "write the result", NULL);
}

static msd_status write_table(msd_table *table, const json_t *beside, FILE *stream,
                              msd_format format, msd_error *error)
{
    if (format == MSD_TEXT || format == MSD_CSV)
        return write_rows(table, stream, format, error);
    if (format != MSD_JSON)
        return FAIL(error, MSD_INVALID, "rows can be written only as csv, json or text");
    FILE *spool = tmpfile();
    if (!spool)
        return fail_io(error, "make a temporary file", NULL);
    msd_status status = write_columns(table, beside, stream, spool, error);
    (void)fclose(spool);
    return status;
}

msd_status msd_table_write(msd_table *table, FILE *stream, msd_format format, msd_error *error)
{
    return write_table(table, NULL, stream, format, error);
}

msd_status msd_report_write_table(const msd_report *report, msd_table *table, FILE *stream,
                                  msd_error *error)
{
    TRY(write_table(table, report->root, stream, report->format, error));
    return report->format == MSD_TEXT ? msd_report_write(report, stream, error) : MSD_OK;
}
