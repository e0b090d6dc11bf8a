#include <stdio.h>
#include <stdlib.h>

#include "app/base/numbers.h"
#include "support/clouds.h"

static void assert_written_as_printf_would(double value) {
    char expected[32];
    snprintf(expected, sizeof expected, "%.15g", value);
    if (strtod(expected, NULL) != value)
        snprintf(expected, sizeof expected, "%.17g", value);
    assert_string_equal(format_number(value).text, expected);
}

TEST(the_shortcuts_change_no_digit) {
    uint64_t seed = 1;
    for (int i = 0; i < 50000; i++) {
        const double value = (uniform(&seed) - 0.3) * pow(10, i % 31 - 12);
        char rounded[32];
        snprintf(rounded, sizeof rounded, "%.*g", 1 + i % 16, value);
        assert_written_as_printf_would(value);
        assert_written_as_printf_would(strtod(rounded, NULL));
    }
    const double edges[] = {0, 1, 9, 10, 999999999, 1e9, 1e14, 1e15, 1e-8, -1, 5e-324, INFINITY};
    for (size_t i = 0; i < LENGTH(edges); i++)
        assert_written_as_printf_would(edges[i]);
    assert_string_equal(format_number(-0.0).text, "0");
}

RUN_TESTS(CASE(the_shortcuts_change_no_digit))
