#include <stdlib.h>

#include "base/statistics.h"
#include "support/clouds.h"

/* The expected values are SciPy's. */
TEST(quantiles_of_students_t) {
    const size_t freedoms[] = {1, 2, 3, 4, 29, 199};
    const double expected[] = {12.706204736174694, 4.302652729749462, 3.1824463052837078,
                               2.7764451051977934, 2.045229642132703, 1.9719565442517533};
    for (size_t i = 0; i < LENGTH(freedoms); i++)
        assert_near(tt_student_quantile(0.95, freedoms[i]), expected[i], 1e-9);
}

TEST(normal_tails_far_past_underflow) {
    assert_near(tt_log_normal_tail(0), 0, 1e-15);
    assert_near(tt_log_normal_tail(1), -1.147874464449318, 1e-12);
    assert_near(tt_log_normal_tail(-5), -14.371851213428782, 1e-12);
    assert_near(tt_log_normal_tail(50), -1254.13821395886, 1e-3);
}

TEST(t_as_a_normal_deviate) {
    assert_near(tt_t_to_z(3, 5) / 2.16878, 1, 0.01);
    assert_near(tt_t_to_z(6, 20) / 4.48640, 1, 0.01);
    assert_near(tt_t_to_z(4, 100) / 3.84303, 1, 0.01);
}

static int ascending(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

TEST(the_median_is_the_middle_of_a_sorted_list) {
    uint64_t seed = 1;
    for (size_t count = 1; count <= 70; count++) {
        double values[70], sorted[70];
        for (size_t i = 0; i < count; i++)
            values[i] = sorted[i] = floor((count % 3 ? 1000 : 4) * uniform(&seed));
        qsort(sorted, count, sizeof *sorted, ascending);
        assert_near(tt_median(values, count), (sorted[(count - 1) / 2] + sorted[count / 2]) / 2, 0);
    }
}

RUN_TESTS(CASE(quantiles_of_students_t), CASE(normal_tails_far_past_underflow),
          CASE(t_as_a_normal_deviate), CASE(the_median_is_the_middle_of_a_sorted_list))
