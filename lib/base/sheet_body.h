/* The plain rows of a long file, which stay in it. A column of them is fetched when it is first
 * asked for, so that memory grows only with the columns in use. */
#ifndef MSD_BASE_SHEET_BODY_H
#define MSD_BASE_SHEET_BODY_H

#include "base/lines.h"
#include "base/sheet.h"

/* It keeps a descriptor of its own. NULL, with errno set, if it cannot. */
sheet_body *sheet_body_new(file_span span);
void sheet_body_free(sheet_body *body);

/* Adds a row that stays in the file, if the line is plain enough. */
bool sheet_leave_row(sheet *t, const char *line, size_t length, uint32_t number, off_t place);

/* Any thread may call it. */
const char *sheet_body_cell(const sheet *t, const sheet_row *row, slong column);

#endif
