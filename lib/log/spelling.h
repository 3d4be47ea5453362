/* Units as loggers and people spell them: KN, CM/SEC/SEC, m s-2, millimetres per second. */
#ifndef MSD_LOG_SPELLING_H
#define MSD_LOG_SPELLING_H

#include "base/text.h"

#include <stdbool.h>

enum { MOST_READINGS = 16 };

/* What a spelling may mean, in the model's syntax. With no readings it is no unit, unless it
 * `has_unknown_part` beside known ones. */
typedef struct {
    text readings[MOST_READINGS];
    int count;
    bool has_unknown_part;
} unit_spelling;

/* Which lone words count, besides the common units. */
enum {
    SPELT_RARE = 1,  /* any unit of the model language, such as dm */
    SPELT_HOURS = 2, /* h and min */
    SPELT_TONNES = 4 /* t */
};

void unit_spelling_init(unit_spelling *s, const char *written, size_t length, unsigned also);
void unit_spelling_clear(unit_spelling *s);

#endif
