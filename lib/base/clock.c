#include "base/clock.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* Up to `most` digits. */
static bool take_whole(int *value, const char **at, size_t most)
{
    const size_t length = strspn(*at, "0123456789");
    *value = 0;
    for (size_t k = 0; k < length && k < most; k++)
        *value = 10 * *value + *(*at)++ - '0';
    return length > 0 && length <= most;
}

static bool take(const char **at, const char *any)
{
    const bool found = **at && strchr(any, **at);
    *at += found;
    return found;
}

/* In English, whole or as its first three letters. */
static bool take_month_name(int *month, const char **at)
{
    static const char *const names[] = {"January",   "February", "March",    "April",
                                        "May",       "June",     "July",     "August",
                                        "September", "October",  "November", "December"};
    const size_t length = strcspn(*at, "-/. ");
    for (*month = 1; *month <= 12; ++*month)
        if ((length == 3 || length == strlen(names[*month - 1])) &&
            !strncasecmp(*at, names[*month - 1], length)) {
            *at += length;
            return true;
        }
    return false;
}

static double day_number(int year, int month, int day)
{
    if (month < 1 || month > 12 || day < 1 || day > 31)
        return NAN;
    year -= month < 3;
    const int days =
        365 * year + year / 4 - year / 100 + year / 400 + (153 * ((month + 9) % 12) + 2) / 5 + day;
    return days;
}

static bool take_date(clock_time *time, const char **at)
{
    int parts[3];
    const char *start = *at;
    if (!take_whole(&parts[0], at, 4))
        return false;
    const bool year_first = *at - start == 4;
    if (!take(at, "-/. "))
        return false;
    const bool named = take_month_name(&parts[1], at);
    if ((!named && ((*at)[-1] == ' ' || !take_whole(&parts[1], at, 2))) ||
        !take(at, named ? "-/. " : "-/.") || !take_whole(&parts[2], at, 4) || !take(at, " T_"))
        return false;
    *at += strspn(*at, " ");
    time->days[0] = year_first ? day_number(parts[0], parts[1], parts[2])
                               : day_number(parts[2], parts[1], parts[0]);
    time->days[1] = year_first || named ? time->days[0] : day_number(parts[2], parts[0], parts[1]);
    return !isnan(time->days[0]) || !isnan(time->days[1]);
}

static bool take_suffix(clock_time *time, const char *at, int hours)
{
    int zone_hours, zone_minutes = 0;
    at += strspn(at, " ");
    if (!strcasecmp(at, "AM") || !strcasecmp(at, "PM")) {
        time->seconds += 3600 * (hours % 12 - hours + (*at == 'P' || *at == 'p' ? 12 : 0));
        return hours <= 12;
    }
    const int sign = *at == '-' ? -1 : 1;
    if (!take(&at, "+-"))
        return !*at || !strcmp(at, "Z") || !strcmp(at, "UTC");
    const char *digits = at;
    if (!take_whole(&zone_hours, &at, 4) || (take(&at, ":") && !take_whole(&zone_minutes, &at, 2)))
        return false;
    const int minutes = at - digits == 4 && !strchr(digits, ':')
                            ? zone_hours / 100 * 60 + zone_hours % 100
                            : zone_hours * 60 + zone_minutes;
    time->seconds -= sign * 60 * minutes;
    return !*at;
}

bool cell_clock(const char *cell, clock_time *time)
{
    clock_time found = {{NAN, NAN}, .cycle = 86400};
    const char *at = cell;
    int parts[3] = {0};
    if (!strchr(cell, ':'))
        return false;
    if (!take_date(&found, &at)) {
        found.days[0] = found.days[1] = NAN;
        at = cell;
    }
    if (!take_whole(&parts[0], &at, 2) || !take(&at, ":") || !take_whole(&parts[1], &at, 2))
        return false;
    const bool three = take(&at, ":");
    if (three && !take_whole(&parts[2], &at, 2))
        return false;
    /* Two parts are hours and minutes, unless the second has a fraction. */
    const bool fraction = take(&at, ".,"), short_form = !three && fraction;
    double unit = 1;
    for (; fraction && *at >= '0' && *at <= '9'; at++)
        if (unit < 1e15) {
            found.fraction = 10 * found.fraction + *at - '0';
            unit *= 10;
        }
    found.fraction /= unit;
    found.seconds =
        short_form ? 60 * parts[0] + parts[1] : 3600 * parts[0] + 60 * parts[1] + parts[2];
    found.cycle = short_form ? 3600 : found.cycle;
    if (parts[1] > 59 || parts[2] > 60 || !take_suffix(&found, at, parts[0]))
        return false;
    if (time)
        *time = found;
    return true;
}

/* The days between two dates. Where day and month could be either way round, the nearer reading. */
static double days_between(const clock_time *before, const clock_time *now)
{
    const double gaps[] = {now->days[0] - before->days[0], now->days[1] - before->days[1]};
    return isnan(gaps[0]) || fabs(gaps[1]) < fabs(gaps[0]) ? gaps[1] : gaps[0];
}

double clock_advance(const clock_time *before, const clock_time *now)
{
    const double days = days_between(before, now), seconds = now->seconds - before->seconds;
    return seconds + (!isnan(days) ? 86400 * days : seconds < -now->cycle / 2 ? now->cycle : 0);
}
