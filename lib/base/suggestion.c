/* The nearest spelling, by the distance of Damerau and Levenshtein. */
#include "base/suggestion.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_WORD = 48 };

static int folded(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

/* Edits, ignoring case, with a swap of neighbours counted as one. */
static slong edit_distance(const char *a, slong m, const char *b, slong n)
{
    slong cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (slong i = 0; i <= m; i++)
        for (slong j = 0; j <= n; j++) {
            slong best = i + j;
            if (i > 0 && j > 0) {
                best = FLINT_MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = FLINT_MIN(best, cost[i - 1][j - 1] + (folded(a[i - 1]) != folded(b[j - 1])));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = FLINT_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[m][n];
}

void suggestion_offer(suggestion *s, const char *candidate)
{
    slong m = (slong)strlen(s->word), n = (slong)strlen(candidate);
    if (m > LONGEST_WORD || n > LONGEST_WORD || FLINT_ABS(m - n) > 2 || !strcmp(s->word, candidate))
        return;
    slong distance = edit_distance(s->word, m, candidate, n), longer = FLINT_MAX(m, n);
    slong allowed = longer == 1 ? 0 : longer <= 4 ? 1 : 2;
    if (distance <= allowed && (!s->best || distance < s->distance)) {
        s->best = candidate;
        s->distance = distance;
    }
}

const char *suggestion_phrase(suggestion *s)
{
    if (!s->best)
        return "";
    (void)snprintf(s->phrase, sizeof s->phrase, "; did you mean '%s'?", s->best);
    return s->phrase;
}
