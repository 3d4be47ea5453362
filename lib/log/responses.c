/* Which columns make up each frequency response, by what their headers say. */
#include "log/responses.h"

#include "log/spelling.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum { UNTOLD = RESPONSE_PARTS, NO_PART };

static int part_of(const msd_log *log, slong column)
{
    if (COLUMN_SAYS(log, column, " coh") || log_column_is_text(log, column) ||
        log_heads_frequency(log, column))
        return NO_PART;
    if (COLUMN_SAYS(log, column, " re ", " real"))
        return COLUMN_SAYS(log, column, " db ") ? PART_MAGNITUDE : PART_REAL;
    if (COLUMN_SAYS(log, column, " im ", " imag"))
        return PART_IMAGINARY;
    if (COLUMN_SAYS(log, column, " phase", " angle", " arg ", " phi ", " lag "))
        return PART_PHASE;
    if (COLUMN_SAYS(log, column, " mag", " gain", " amp", " abs ", " db ", " modulus", "|"))
        return PART_MAGNITUDE;
    return COLUMN_SAYS(log, column, " deg") ? PART_PHASE : UNTOLD;
}

bool log_seems_of_frequency(const msd_log *log)
{
    if (log->own_times || log->header < 0 || log->step > 0 || log_likely_time(log) != NO_COLUMN)
        return log->of_frequencies;
    slong column;
    bool has_part = false;
    if (log_frequency_column(&column, log, NULL, NULL) || !log_heads_frequency(log, column))
        return false;
    for (slong c = 0; c < log->column_count && !has_part; c++)
        has_part = part_of(log, c) < RESPONSE_PARTS;
    return has_part || (column == 0 && !log->chosen_time);
}

static bool is_part_word(const char *word, size_t length)
{
    static const char *const words[] = {
        "re",  "real", "im",      "imag", "imaginary", "part", "phase", "angle",
        "arg", "phi",  "lag",     "mag",  "magnitude", "gain", "amp",   "amplitude",
        "abs", "db",   "modulus", "deg",  "degrees",   "rad",  "of"};
    bool found = false;
    for (int k = 0; k < COUNT_OF(words); k++)
        found |= strlen(words[k]) == length && !strncasecmp(word, words[k], length);
    return found;
}

static void add_without_parts(text *name, const char *cell, size_t length)
{
    static const char separators[] = " _.-:|,";
    for (size_t at = 0, size; at < length; at += size) {
        for (size = 0; at + size < length && isalpha((unsigned char)cell[at + size]);)
            size++;
        const bool is_word = size > 0;
        size += !is_word;
        if (is_word ? !is_part_word(cell + at, size)
                    : name->length || !strchr(separators, cell[at]))
            text_add_bytes(name, cell + at, size);
    }
    while (name->length && strchr(separators, name->data[name->length - 1]))
        text_truncate(name, name->length - 1);
}

/* x1 in "x1_re", "x1 gain (dB)", "Re(x1)" or "x[1] real". */
static char *response_name(const msd_log *log, slong column)
{
    const char *cell = log->header < 0 ? "" : sheet_cell(&log->sheet, log->header, column);
    size_t length = header_name(&cell);
    text name = {0};
    while (cell[length] == '[' && isdigit((unsigned char)cell[length + 1]) &&
           cell[length + 1 + strspn(cell + length + 1, "0123456789")] == ']')
        length += 1 + strcspn(cell + length + 1, "([{</");
    add_without_parts(&name, cell, header_stem(cell, length));
    if (name.length == 0 && cell[length] == '(') {
        AUTO(unit_spelling) s;
        unit_spelling_init(&s, cell + length + 1, strcspn(cell + length + 1, ")"), 0);
        if (s.count == 0 && !s.has_unknown_part && !COLUMN_SAYS(log, column, " db "))
            add_without_parts(&name, cell + length + 1, strcspn(cell + length + 1, ")"));
    }
    return text_release(&name);
}

static bool is_complex(const logged_response *r)
{
    return r->columns[PART_REAL] != NO_COLUMN && r->columns[PART_IMAGINARY] != NO_COLUMN;
}

/* A universal file's place is "NAME|NODE|DIRECTION". */
static void take_place(logged_response *r, const char *place)
{
    const char *node = strchr(place, '|') + 1;
    text name = {0};
    r->node = strtol(node, NULL, 10);
    if (node > place + 1)
        text_add_bytes(&name, place, (size_t)(node - place - 1));
    else if (r->node)
        text_printf(&name, "%ld%s", r->node, strrchr(place, '|') + 1);
    memory_free(r->other_name);
    r->other_name = text_release(&name);
}

static void add_column(response_list *list, slong column, int part)
{
    const msd_log *log = list->log;
    const int slot = part == UNTOLD ? PART_MAGNITUDE : part;
    char *name = response_name(log, column);
    logged_response *r = NULL;
    FOR_EACH (logged_response, old, list->items, list->count)
        r = !r && old->columns[slot] == NO_COLUMN && !strcmp(old->name, name) &&
                    !(old->is_untold && slot != PART_PHASE)
                ? old
                : r;
    /* A second part under another name, or none, goes with the column before it. */
    logged_response *last = list->count ? &list->items[list->count - 1] : NULL;
    if (!r && last && (slot == PART_PHASE || slot == PART_IMAGINARY) &&
        last->columns[slot] == NO_COLUMN && last->columns[slot - 1] == column - 1)
        r = last;
    if (r) {
        memory_free(name);
    } else {
        r = APPEND(list->items, list->count);
        *r = (logged_response){
            name, string_copy(""), string_copy(""), 0, {NO_COLUMN, NO_COLUMN, NO_COLUMN, NO_COLUMN},
            0,    log->row_count,  part == UNTOLD};
    }
    r->columns[slot] = column;
    if (log->places >= 0)
        take_place(r, sheet_cell(&log->sheet, log->places, column));
}

static void response_clear(logged_response *r)
{
    FREE_ALL(r->name, r->other_name, r->input);
}

/* An analyser lists its own amplitude beside the gain. The one phase is then either's. */
static void tidy_responses(response_list *list)
{
    slong kept = 0, phases = 0, phase = NO_COLUMN;
    bool phase_is_named = false;
    FOR_EACH (const logged_response, r, list->items, list->count)
        if (r->columns[PART_PHASE] != NO_COLUMN && phases++ == 0) {
            AUTO_FREE char *name = response_name(list->log, phase = r->columns[PART_PHASE]);
            phase_is_named = *name;
        }
    FOR_EACH (logged_response, r, list->items, list->count) {
        if (phases == 1 && !phase_is_named)
            r->columns[PART_PHASE] = phase;
        if (is_complex(r) || r->columns[PART_MAGNITUDE] != NO_COLUMN)
            list->items[kept++] = *r;
        else
            response_clear(r);
    }
    list->count = kept;
}

/* msd-freq's own CSV has the responses one under another, with their names in two columns. */
static void split_by_rows(response_list *list)
{
    const msd_log *log = list->log;
    const sheet *t = &log->sheet;
    if (list->count != 1 || log->header < 0 ||
        strcmp(sheet_cell(t, log->header, 0), "input") != 0 ||
        strcmp(sheet_cell(t, log->header, 1), "output") != 0)
        return;
    logged_response like = list->items[--list->count];
    response_clear(&like);
    for (slong i = 0; i < log->row_count; i++) {
        const char *input = sheet_cell(t, log->rows[i], 0),
                   *output = sheet_cell(t, log->rows[i], 1);
        logged_response *r = list->count ? &list->items[list->count - 1] : NULL;
        if (!r || strcmp(r->name, output) != 0 || strcmp(r->input, input) != 0) {
            *(r = APPEND(list->items, list->count)) = like;
            r->name = string_copy(output);
            r->other_name = string_copy("");
            r->input = string_copy(input);
            r->first_row = i;
        }
        r->end_row = i + 1;
    }
}

msd_status response_list_init(response_list *list, const msd_log *log, const char *chosen,
                              msd_error *error)
{
    *list = (response_list){.log = log};
    if (log->column_count > 4L * LIMIT_INPUTS)
        return FAIL(error, MSD_LIMIT,
                    "the columns of frequency responses are past the limit of %ld",
                    4L * LIMIT_INPUTS);
    TRY(log_frequency_column(&list->frequency_column, log, chosen, error));
    for (slong c = log->first_column; c < log->column_count; c++)
        if (c != list->frequency_column && part_of(log, c) != NO_PART)
            add_column(list, c, part_of(log, c));
    tidy_responses(list);
    split_by_rows(list);
    if (list->count == 0)
        return log_fail_missing(log, "a frequency response",
                                "; head them real and imag, or magnitude (or gain_dB) and phase",
                                error);
    return MSD_OK;
}

void response_list_clear(response_list *list)
{
    FOR_EACH (logged_response, r, list->items, list->count)
        response_clear(r);
    memory_free(list->items);
}

const logged_response *response_with_column(const response_list *list, slong column)
{
    for (int part = 0; part < RESPONSE_PARTS; part++)
        FOR_EACH (const logged_response, r, list->items, list->count)
            if (r->columns[part] == column)
                return r;
    return NULL;
}

bool response_is_named(const logged_response *r, const char *name)
{
    return header_spells(r->name, strlen(r->name), name) ||
           header_spells(r->other_name, strlen(r->other_name), name);
}
