#include "base/numbers.h"
#include "base/sort.h"
#include "support/clouds.h"

enum { LONGEST = 200000 };
static double values[LONGEST], expected[LONGEST];

static void draw_values(size_t count) {
    uint64_t seed = count;
    for (size_t i = 0; i < count; i++)
        values[i] = expected[i] = floor(50000 * uniform(&seed));
}

/* One run; then one, two and three rounds of merging, with a short last run. */
TEST(the_order_is_that_of_qsort) {
    const size_t counts[] = {1, 1000, 32769, 100000, LONGEST};
    for (size_t k = 0; k < LENGTH(counts); k++) {
        draw_values(counts[k]);
        qsort(expected, counts[k], sizeof *expected, tt_ascending);
        assert_ok(tt_sort(values, counts[k], sizeof *values, tt_ascending, NULL));
        assert_memory_equal(values, expected, counts[k] * sizeof *values);
    }
}

static volatile int flag;
static size_t comparisons, cancel_at;

static int count_and_cancel(const void *a, const void *b) {
    comparisons++;
    if (comparisons == cancel_at)
        topotip_cancel(&flag);
    return tt_ascending(a, b);
}

static topotip_status sort_until(size_t comparison) {
    flag = 0;
    comparisons = 0;
    cancel_at = comparison;
    draw_values(LONGEST);
    return tt_sort(values, LONGEST, sizeof *values, count_and_cancel, &flag);
}

TEST(it_stops_among_the_first_runs_and_among_the_merges) {
    assert_ok(sort_until(0));
    const size_t all = comparisons;
    assert_int_equal(sort_until(1), TOPOTIP_CANCELLED);
    assert_in_range(comparisons, 1, all / 4);
    assert_int_equal(sort_until(all - LONGEST), TOPOTIP_CANCELLED);
    assert_in_range(comparisons, all - LONGEST, all - LONGEST / 2);
}

RUN_TESTS(CASE(the_order_is_that_of_qsort),
          CASE(it_stops_among_the_first_runs_and_among_the_merges))
