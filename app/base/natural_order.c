#include "app/base/natural_order.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

/* Reads a number such as "12", "0.25" or "5e-05". In "1.2.3" the dots only separate. */
static bool read_number(const char **text, bool may_be_signed, bool after_digit_dot,
                        double *value) {
    const char *start = *text, *c = start + (*start == '-' && may_be_signed);
    if (!isdigit((unsigned char)*c))
        return false;
    c += strspn(c, DIGITS);
    const size_t fraction = *c == '.' ? strspn(c + 1, DIGITS) : 0;
    if (fraction > 0 && !after_digit_dot &&
        !(c[fraction + 1] == '.' && isdigit((unsigned char)c[fraction + 2])))
        c += fraction + 1;
    if (c[0] == 'e' && (c[1] == '-' || c[1] == '+') && strspn(c + 2, DIGITS) > 0)
        c += 2 + strspn(c + 2, DIGITS);
    char digits[64];
    snprintf(digits, sizeof digits, "%.*s", (int)(c - start), start);
    *value = strtod(digits, NULL);
    *text = c;
    return true;
}

/* A dash is a minus sign after '_', '=' or '/', and where some names have it and others do not,
 * which is at `first_difference`. Elsewhere it only separates. strverscmp would put "t0.5" before
 * "t0.25", and "f010" before "f9". */
static int naturally(const void *left, const void *right, void *first_difference) {
    const char *const name = *(char *const *)left, *const other = *(char *const *)right;
    const char *a = name, *b = other;
    while (*a && *b) {
        const size_t place = (size_t)(a - name);
        const bool may_be_signed =
            place == 0 || place == *(size_t *)first_difference || strchr("_=/", a[-1]);
        const bool after_digit_dot = place >= 2 && a[-1] == '.' && isdigit((unsigned char)a[-2]);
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
            return x < y ? -1 : 1;
        a = after_a;
        b = after_b;
    }
    return *a || *b ? *a - *b : strcmp(name, other);
}

int compare_naturally(const char *a, const char *b) {
    return strcmp(a, b) == 0 ? 0 : naturally(&a, &b, &(size_t){0});
}

void sort_naturally(void *items, size_t count, size_t size) {
    const char *first = count > 0 ? *(char **)items : "";
    size_t shared = strlen(first);
    for (size_t i = 1; i < count; i++)
        while (strncmp(first, *(char **)((char *)items + i * size), shared) != 0)
            shared--;
    qsort_r(items, count, size, naturally, &shared);
}
