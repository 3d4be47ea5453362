/* Extremes and crossings of a transient, by branch and bound. An interval is dropped only when
 * its bounds show that it holds no answer, and solved only when it is shown to be monotone or to
 * have one turning point, so nothing is missed. */
#ifndef ANALYSIS_RESPONSE_SEARCH_H
#define ANALYSIS_RESPONSE_SEARCH_H

#include "analysis/response/transient.h"

enum { REMEMBERED_PIECES = 64, SEARCH_ALLOWANCE = 40000000 /* terms evaluated */ };

typedef struct {
    const transient *stretches, *tr; /* all of them, and the one being searched */
    slong stretch_count;
    double first_span; /* time is cut into spans that double from this */
    double work_left;
    bool doubtful; /* rounding may have cost an answer its ninth digit, or chosen a wrong one */
    piece memory[REMEMBERED_PIECES];
} searcher;

void searcher_init(searcher *s, const transient *stretches, slong count);

static inline bool searcher_gave_up(const searcher *s)
{
    return s->work_left < 0;
}

/* The greatest sign * (y - final), or with `from_initial` sign * (y - initial), and its first
 * time. If that is never positive, the result is 0 and the time NaN. */
double search_extreme(double *time, searcher *s, int sign, bool from_initial);

/* The first time at which sign * e >= level, for a negative level. */
double search_first(searcher *s, int sign, double level);

/* The last time at which |e| >= level, or 0. */
double search_last(searcher *s, double level);

#endif
