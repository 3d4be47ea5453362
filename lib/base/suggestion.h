#ifndef MSD_BASE_SUGGESTION_H
#define MSD_BASE_SUGGESTION_H

#include "base/flint.h"

/* Tracks the candidate most like a misspelt word. Start from {.word = ...}. */
typedef struct {
    const char *word, *best;
    slong distance;
    char phrase[128];
} suggestion;

void suggestion_offer(suggestion *s, const char *candidate);

/* "; did you mean 'x'?", or "" if nothing offered was close. */
const char *suggestion_phrase(suggestion *s);

#endif
