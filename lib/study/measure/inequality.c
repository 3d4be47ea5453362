#include "study/measure/measure_set.h"

void inequality_clear(inequality *q)
{
    FREE_ALL(q->typed, q->sides[0], q->sides[1]);
}

inequality inequality_copy(const inequality *q)
{
    return (inequality){
        string_copy(q->typed), {string_copy(q->sides[0]), string_copy(q->sides[1])}, q->sign};
}

msd_status measure_set_add_inequality(measure_set *g, const inequality *q, msd_error *error)
{
    TRY(measure_set_add(g, q->sides[0], error));
    return measure_set_add_limit(g, q->sides[1], error);
}

msd_status inequality_read(inequality *list, slong *count, const msd_scenario *s, const char *typed,
                           msd_error *error)
{
    const char *sign = strpbrk(typed, "<>");
    if (!sign || strpbrk(sign + 1, "<>"))
        return FAIL(error, MSD_INVALID,
                    "a constraint has one < or >, as in 'overshoot < 5'; '%s' does not", typed);
    if (*count == MOST_CONSTRAINTS)
        return FAIL(error, MSD_LIMIT, "constraints are past the limit of %d", MOST_CONSTRAINTS);
    inequality q = {
        string_copy(typed),
        {string_copy(typed + strspn(typed, " ")), string_copy(sign + 1 + (sign[1] == '='))},
        *sign == '<' ? 1 : -1};
    size_t end = strcspn(q.sides[0], "<>");
    while (end > 0 && q.sides[0][end - 1] == ' ')
        end--;
    q.sides[0][end] = '\0';
    AUTO(measure_set) trial = {.scenario = s};
    const msd_status status = measure_set_add_inequality(&trial, &q, error);
    if (status)
        inequality_clear(&q);
    else
        list[(*count)++] = q;
    return status;
}
