/* With --compare, a job runs once for each value. Text and LaTeX take the results one after
 * another. CSV gets one more column, for the value, and JSON a list of cases after the first one's
 * keys. */
#include "common/cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static FILE *captured;

static _Noreturn void fail_to_write(void)
{
    fail(EXIT_BAD_INPUT, "cannot write the result: %s", strerror(errno));
}

FILE *compare_stream(void)
{
    return captured ? captured : stdout;
}

void compare_begin_case(const request *r)
{
    if (r->format == MSD_TEXT)
        printf("%sWith %s:\n", r->case_number ? "\n" : "", r->cases.items[r->case_number]);
    if ((r->format == MSD_CSV || r->format == MSD_JSON) && !(captured = tmpfile()))
        fail_to_write();
}

static void append_column(const request *r, const char *name, double value)
{
    char *line = NULL;
    size_t room = 0;
    ssize_t length;
    for (bool heading = true; (length = getline(&line, &room, captured)) > 0; heading = false)
        if (!heading)
            printf("%.*s,%.15g\n", (int)length - 1, line, value);
        else if (r->case_number == 0)
            printf("%.*s,%s\n", (int)length - 1, line, name);
    free(line);
}

/* What is between an object's braces. */
static void copy_members(FILE *object)
{
    if (fseek(object, 0, SEEK_END) != 0)
        fail_to_write();
    long length = ftell(object);
    while (length > 1 && fseek(object, --length, SEEK_SET) == 0 && getc(object) != '}')
        continue;
    if (fseek(object, 1, SEEK_SET) != 0)
        fail_to_write();
    while (--length > 0)
        putchar(getc(object));
}

static void append_case(const request *r, const char *name, double value)
{
    if (r->case_number == 0) {
        printf("{");
        copy_members(captured);
    }
    printf(", %s{\"parameter\": \"%s\", \"value\": %.17g,", r->case_number ? "" : "\"cases\": [",
           name, value);
    copy_members(captured);
    printf(r->case_number + 1 == r->cases.count ? "}]}\n" : "}");
}

void compare_end_case(const request *r)
{
    if (!captured)
        return;
    const char *name;
    double value;
    split_at(&name, r->cases.items[r->case_number], '=');
    check(msd_model_evaluate(&value, r->model, name, &failure));
    const bool empty = ftell(captured) == 0;
    rewind(captured);
    if (!empty && r->format == MSD_CSV)
        append_column(r, name, value);
    else if (!empty)
        append_case(r, name, value);
    if (ferror(captured) || fclose(captured) != 0 || fflush(stdout) != 0 || ferror(stdout))
        fail_to_write();
    captured = NULL;
}
