/* Dates and clock times as tables spell them. */
#ifndef APP_BASE_DATES_H
#define APP_BASE_DATES_H

#include <stdbool.h>
#include <stddef.h>

enum { SECONDS_PER_DAY = 86400 };

/* Spellings are numbered from 0. One column keeps to one, which settles day against month. */
enum { CLOCK_SPELLING, ISO_SPELLING };
size_t count_date_spellings(void);

/* Seconds since 1970 in UTC, which a time without a zone is taken to be in. A clock time alone
 * counts from midnight. */
bool parse_date(const char *text, size_t spelling, double *seconds);

/* Under any spelling. */
bool looks_like_date(const char *text);

typedef struct date_text {
    char text[40];
} date_text;

/* ISO 8601, without the time of day if that is midnight. */
date_text format_date(double seconds);

#endif
