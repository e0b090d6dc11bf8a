/* Numbers as tables spell them. The program keeps the "C" locale, so none of this varies. */
#ifndef APP_BASE_NUMBERS_H
#define APP_BASE_NUMBERS_H

#include <locale.h>
#include <stdbool.h>
#include <stddef.h>

/* `mark` is the decimal mark, '.' or ','. The other one, a space or an apostrophe may group the
 * thousands. Takes only finite decimal numbers. */
bool parse_number(const char *text, char mark, double *value);

/* Under either mark. */
bool looks_like_number(const char *text);

/* Digits, and perhaps a sign. */
bool is_whole_number(const char *text);

/* Empty, or a spelling of "not available". */
bool is_missing(const char *text);

bool is_infinity(const char *text);

typedef struct number_text {
    char text[32];
} number_text;

/* With 15 digits where those read back as the same double, and otherwise with 17. */
number_text format_number(double value);
number_text format_count(size_t count);

/* Makes this thread read and write numbers with a point, whatever the host program chose.
 * Returns the locale that it had, for uselocale. */
locale_t use_plain_numbers(void);

/* The ending of a noun after that number. */
static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

#endif
