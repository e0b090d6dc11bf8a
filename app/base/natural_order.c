#include "app/base/natural_order.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/compare.h"

static const char DIGITS[] = "0123456789";

static bool is_dot_and_digit(const char *text) {
    return text[0] == '.' && isdigit((unsigned char)text[1]);
}

/* Reads a number such as "12", "0.25" or "5e-05". In "1.2.3" the dots only separate. */
static bool read_number(const char **text, bool may_be_signed, bool after_digit_dot,
                        double *value) {
    const char *end = *text;
    if (may_be_signed && *end == '-')
        end++;
    if (!isdigit((unsigned char)*end))
        return false;
    end += strspn(end, DIGITS);
    if (is_dot_and_digit(end) && !after_digit_dot) {
        const char *after_fraction = end + 1 + strspn(end + 1, DIGITS);
        if (!is_dot_and_digit(after_fraction))
            end = after_fraction;
    }
    if (end[0] == 'e' && (end[1] == '-' || end[1] == '+') && isdigit((unsigned char)end[2]))
        end += 2 + strspn(end + 2, DIGITS);
    char digits[64];
    snprintf(digits, sizeof digits, "%.*s", (int)(end - *text), *text);
    *value = strtod(digits, NULL);
    *text = end;
    return true;
}

/* Where the names that are being sorted first differ. qsort hands its comparison no context, and
 * the C libraries disagree on the arguments of qsort_r. */
static _Thread_local size_t common_length;

/* A dash is a minus sign after '_', '=' or '/', and where some names have it and others do not,
 * which is at `first_difference`. Elsewhere it only separates. strverscmp would put "t0.5" before
 * "t0.25", and "f010" before "f9". */
static int compare_names(const char *name, const char *other, size_t first_difference) {
    const char *a = name, *b = other;
    while (*a && *b) {
        const size_t place = (size_t)(a - name);
        const bool may_be_signed =
            place == 0 || place == first_difference || strchr("_=/", name[place - 1]);
        const bool after_digit_dot =
            place >= 2 && name[place - 1] == '.' && isdigit((unsigned char)name[place - 2]);
        const char *after_a = a, *after_b = b;
        double x, y;
        if (!(read_number(&after_a, may_be_signed, after_digit_dot, &x) &&
              read_number(&after_b, may_be_signed, after_digit_dot, &y))) {
            x = tolower((unsigned char)*a);
            y = tolower((unsigned char)*b);
            after_a = a + 1;
            after_b = b + 1;
        }
        if (x != y)
            return compare_numbers(x, y);
        a = after_a;
        b = after_b;
    }
    return *a || *b ? (unsigned char)*a - (unsigned char)*b : strcmp(name, other);
}

int compare_naturally(const char *a, const char *b) {
    return strcmp(a, b) == 0 ? 0 : compare_names(a, b, 0);
}

static int by_name(const void *left, const void *right) {
    return compare_names(*(char *const *)left, *(char *const *)right, common_length);
}

void sort_naturally(void *items, size_t count, size_t size) {
    const char *first = count > 0 ? *(char **)items : "";
    common_length = strlen(first);
    for (size_t i = 1; i < count; i++)
        while (strncmp(first, *(char **)((char *)items + i * size), common_length) != 0)
            common_length--;
    qsort(items, count, size, by_name);
}
