#include "app/base/numbers.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char DIGITS[] = "0123456789";

static bool starts_group(const char *text, const char *separator) {
    const size_t length = strlen(separator);
    return strncmp(text, separator, length) == 0 && strspn(text + length, DIGITS) == 3;
}

/* The thousands separator at `text`, or NULL. */
static const char *grouping_at(const char *text, char mark) {
    /* The last three are the no-break space, its narrow form and the typeset apostrophe. */
    const char *const separators[] = {
        mark == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f", "\u2019"};
    for (size_t i = 0; i < sizeof separators / sizeof *separators; i++)
        if (starts_group(text, separators[i]))
            return separators[i];
    return NULL;
}

static const char *skip_sign(const char *text, bool *negative) {
    static const char typeset_minus[] = "\u2212";
    if (strncmp(text, typeset_minus, strlen(typeset_minus)) == 0) {
        *negative = true;
        return text + strlen(typeset_minus);
    }
    *negative = *text == '-';
    return *text == '-' || *text == '+' ? text + 1 : text;
}

bool parse_number(const char *text, char mark, double *value) {
    char plain[400]; /* what strtod reads: printf's %f of the largest double fits */
    bool negative;
    text = skip_sign(text + strspn(text, " "), &negative);
    if (strlen(text) >= sizeof plain)
        return false;
    size_t length = strspn(text, DIGITS);
    memcpy(plain, text, length);
    const bool may_group = length >= 1 && length <= 3 && *text != '0';
    text += length;
    const char *separator = may_group ? grouping_at(text, mark) : NULL;
    while (separator && starts_group(text, separator)) {
        text += strlen(separator);
        memcpy(plain + length, text, 3);
        length += 3;
        text += 3;
    }
    if (*text == mark && (mark == '.' || strspn(text + 1, DIGITS) > 0)) {
        plain[length++] = '.';
        for (text++; *text >= '0' && *text <= '9'; text++)
            plain[length++] = *text;
    }
    if (length > 0 && *text && strchr("eEdD", *text)) { /* D is Fortran's */
        plain[length++] = 'e';
        for (text++; *text && strchr("0123456789+-", *text); text++)
            plain[length++] = *text;
    }
    plain[length] = '\0';
    char *end;
    const double magnitude = strtod(plain, &end);
    *value = negative ? -magnitude : magnitude;
    return length > 0 && *end == '\0' && text[strspn(text, " ")] == '\0' && isfinite(magnitude);
}

bool looks_like_number(const char *text) {
    double value;
    return parse_number(text, '.', &value) || parse_number(text, ',', &value);
}

bool is_whole_number(const char *text) {
    bool negative;
    text = skip_sign(text, &negative);
    return *text && text[strspn(text, DIGITS)] == '\0';
}

bool is_missing(const char *text) {
    static const char *const spellings[] = {"",     "nan",  "-nan", "na",      "n/a", "#n/a",
                                            "<na>", "null", "none", "missing", "-"};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        if (strcasecmp(text, spellings[i]) == 0)
            return true;
    return false;
}

bool is_infinity(const char *text) {
    char *end;
    return isinf(strtod(text, &end)) && *end == '\0';
}

/* Tables are mostly such numbers, and printf takes several times as long over each. */
number_text format_count(size_t count) {
    number_text number;
    size_t length = 1;
    for (size_t rest = count / 10; rest > 0; rest /= 10)
        length++;
    number.text[length] = '\0';
    for (size_t place = length; place > 0; place--) {
        number.text[place - 1] = DIGITS[count % 10];
        count /= 10;
    }
    return number;
}

/* False for most computed values, which saves printing and reading them once in vain. A decimal of
 * 15 digits scales to a whole number, but for two roundings of 2^-53: its own, and the product's.
 */
static bool may_fit_15_digits(double value) {
    double scaled = fabs(value), power = 1;
    if (!(scaled >= 1e-8 && scaled < 1e14))
        return true;
    while (scaled * power < 1e14)
        power *= 10; /* exact up to 1e22 */
    scaled *= power;
    const double tolerance = scaled * 2.3e-16; /* just over 2 * 2^-53 */
    return fabs(scaled - rint(scaled)) <= tolerance;
}

number_text format_number(double value) {
    number_text number;
    if (value >= 0 && value < 1e9 && value == floor(value))
        return format_count((size_t)value);
    if (may_fit_15_digits(value)) {
        snprintf(number.text, sizeof number.text, "%.15g", value);
        if (strtod(number.text, NULL) == value)
            return number;
    }
    snprintf(number.text, sizeof number.text, "%.17g", value);
    return number;
}

locale_t use_plain_numbers(void) {
    static _Thread_local locale_t plain; /* glibc has this one ready, and allocates nothing */
    if (!plain)
        plain = newlocale(LC_ALL_MASK, "C", NULL);
    return uselocale(plain);
}
