#include "app/base/dates.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <time.h>

/* For strptime, whose %b takes a month's name short or long, in any letter case. */
static const char *const SPELLINGS[] = {
    "", /* a clock time alone */
    "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d",  "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y",
    "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%y",  "%d/%m/%y", "%m/%d/%y", "%d %b %Y",
    "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%b %d %Y", "%Y-%m",    "%b %Y",
};

size_t count_date_spellings(void) {
    return sizeof SPELLINGS / sizeof *SPELLINGS;
}

/* Reads ":SS" and any fraction, if they are there. Returns the text after them. */
static const char *parse_seconds(const char *text, struct tm *clock, double *fraction) {
    const char *rest = strptime(text, ":%S", clock);
    if (!rest)
        return text;
    if (*rest != '.' && *rest != ',')
        return rest;
    double place = 0.1;
    for (rest++; *rest >= '0' && *rest <= '9'; rest++) {
        *fraction += place * (*rest - '0');
        place /= 10;
    }
    return rest;
}

static bool has_two_digits(const char *text) {
    return strspn(text, "0123456789") >= 2;
}

static long two_digits(const char *text) {
    return 10L * (text[0] - '0') + (text[1] - '0');
}

/* The same for a zone such as "+02:00", "-0530", "+02", "Z" or "UTC". Only glibc's strptime knows
 * all of those. */
static const char *parse_zone(const char *text, long *seconds_east) {
    if (strncmp(text, "UTC", 3) == 0)
        return text + 3;
    const char *sign = text + strspn(text, " ");
    if (*sign == 'Z')
        return sign + 1;
    if ((*sign != '+' && *sign != '-') || !has_two_digits(sign + 1))
        return text;
    const char *rest = sign + 3, *minutes = *rest == ':' ? rest + 1 : rest;
    long offset = 3600 * two_digits(sign + 1);
    if (has_two_digits(minutes) && two_digits(minutes) < 60) {
        offset += 60 * two_digits(minutes);
        rest = minutes + 2;
    }
    *seconds_east = *sign == '-' ? -offset : offset;
    return rest;
}

/* H:MM, then perhaps seconds with a fraction, AM or PM, and a zone, up to the end of the text. */
static bool parse_clock(const char *text, double *seconds) {
    struct tm clock = {0};
    const char *rest = strptime(text, "%H:%M", &clock);
    if (!rest)
        return false;
    double fraction = 0;
    rest = parse_seconds(rest, &clock, &fraction);
    rest += strspn(rest, " ");
    const bool is_afternoon = strncasecmp(rest, "pm", 2) == 0;
    if (is_afternoon || strncasecmp(rest, "am", 2) == 0) {
        clock.tm_hour = clock.tm_hour % 12 + (is_afternoon ? 12 : 0);
        rest += 2;
    }
    long seconds_east = 0;
    rest = parse_zone(rest, &seconds_east);
    const long whole = 3600L * clock.tm_hour + 60L * clock.tm_min + clock.tm_sec - seconds_east;
    *seconds = (double)whole + fraction;
    return *rest == '\0';
}

bool parse_date(const char *text, size_t spelling, double *seconds) {
    if (spelling == CLOCK_SPELLING)
        return parse_clock(text, seconds);
    struct tm date = {.tm_mday = 1};
    const char *rest = strptime(text, SPELLINGS[spelling], &date);
    if (!rest || date.tm_year < 1000 - 1900) /* %Y would take "24" as the year 24 */
        return false;
    const int day = date.tm_mday;
    double clock = 0;
    if (*rest && !(strchr("T ,", *rest) && parse_clock(rest + 1, &clock)))
        return false;
    *seconds = (double)timegm(&date) + clock;
    return date.tm_mday == day; /* timegm moves 30 February into March */
}

bool looks_like_date(const char *text) {
    double seconds;
    for (size_t spelling = 0; spelling < count_date_spellings(); spelling++)
        if (parse_date(text, spelling, &seconds))
            return true;
    return false;
}

date_text format_date(double seconds) {
    const time_t whole = (time_t)floor(seconds + 5e-7); /* to the nearest microsecond */
    const long microseconds = lround((seconds - (double)whole) * 1e6);
    const bool is_midnight = whole % SECONDS_PER_DAY == 0 && microseconds == 0;
    const char *format = is_midnight ? "%Y-%m-%d" : "%Y-%m-%dT%H:%M:%S";
    struct tm date;
    date_text result = {""};
    const size_t length =
        gmtime_r(&whole, &date) ? strftime(result.text, sizeof result.text, format, &date) : 0;
    if (microseconds > 0)
        snprintf(result.text + length, sizeof result.text - length, ".%06ld", microseconds);
    return result;
}
