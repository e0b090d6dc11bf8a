/* The tables of settings and of indicators, against the types that they describe. */
#include "series/cache.h"
#include "support/clouds.h"
#include "tables/option.h"

#define OPTION(...) /* which is the application's */

static const option_info ROWS[] = {
#define SETTING(member, default_value, ...)                                                        \
    {.offset = offsetof(topotip_settings, member), .name = __VA_ARGS__},
#include "tables/options.def"
#undef SETTING
};

/* A 0 per row, and one each for memory_limit and cancel. A member without a row leaves this short,
 * and stops the build, even if it is so small that it fits in the struct's padding. */
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wmissing-field-initializers"
static const topotip_settings EVERY_MEMBER = {
#define SETTING(...) 0,
#include "tables/options.def"
#undef SETTING
    0, 0};
#pragma GCC diagnostic pop

TEST(every_setting_has_one_row) {
    (void)EVERY_MEMBER;
    bool has_row[sizeof(topotip_settings)] = {0};
    has_row[offsetof(topotip_settings, memory_limit)] = true;
    has_row[offsetof(topotip_settings, cancel)] = true;
    for (size_t row = 0; row < LENGTH(ROWS); row++) {
        assert_false(has_row[ROWS[row].offset]);
        has_row[ROWS[row].offset] = true;
    }
}

/* Valid for every setting, if `value` is its default. */
static double other_than(double value) {
    return value == 1 ? 2 : 1;
}

static topotip_settings with_one_changed(const option_info *row) {
    topotip_settings settings = topotip_default_settings();
#define SETTING(member, ...)                                                                       \
    if (row->offset == offsetof(topotip_settings, member))                                         \
        settings.member = (__typeof__(settings.member))other_than((double)settings.member);
#include "tables/options.def"
#undef SETTING
    assert_ok(topotip_check_settings(&settings, NULL));
    return settings;
}

static bool have_same_key(const topotip_settings *a, const topotip_settings *b) {
    tt_cache_key first, second;
    tt_key_init(&first, NULL, "stage", a, 1);
    tt_key_init(&second, NULL, "stage", b, 1);
    assert_int_equal(first.part_count, second.part_count);
    for (size_t i = 0; i < first.part_count; i++) {
        const topotip_bytes x = first.parts[i], y = second.parts[i];
        if (x.size != y.size || memcmp(x.data, y.data, x.size) != 0)
            return false;
    }
    return true;
}

TEST(just_the_settings_in_the_key_change_it) {
    const topotip_settings defaults = topotip_default_settings();
    for (size_t row = 0; row < LENGTH(ROWS); row++) {
        const topotip_settings changed = with_one_changed(&ROWS[row]);
        const bool same_kernels =
            strcmp(topotip_kernels_name(&defaults), topotip_kernels_name(&changed)) == 0;
        if (have_same_key(&defaults, &changed) != (ROWS[row].not_in_key && same_kernels))
            fail_msg("the key is not as the row of %s says", ROWS[row].name);
    }
    topotip_settings plain = defaults;
    plain.cpu = TOPOTIP_CPU_PLAIN;
    assert_int_equal(have_same_key(&defaults, &plain),
                     strcmp(topotip_kernels_name(&defaults), "plain") == 0);
}

/* So no row says `not_in_key` wrongly. */
TEST(settings_with_the_same_key_give_the_same_solve) {
    const topotip_settings defaults = topotip_default_settings();
    uint64_t seed = 1;
    const sample a = noisy_ring(&seed, 40, 0.6), b = box(&seed, 50, 2);
    const solved_pair expected = solve_pair(&a, &b, &defaults);
    size_t compared = 0;
    for (size_t row = 0; row < LENGTH(ROWS); row++) {
        const topotip_settings changed = with_one_changed(&ROWS[row]);
        if (!have_same_key(&defaults, &changed))
            continue;
        const solved_pair actual = solve_pair(&a, &b, &changed);
        assert_near(actual.transport->objective, expected.transport->objective, 0);
        assert_memory_equal(actual.transport->field, expected.transport->field,
                            b.count * sizeof(double));
        free_pair(actual);
        compared++;
    }
    assert_true(compared > 0);
    free_pair(expected);
}

TEST(every_indicator_has_one_row_and_its_own_name) {
    size_t rows[TOPOTIP_INDICATORS] = {0};
#define INDICATOR(indicator, ...) rows[indicator]++;
#include "tables/indicators.def"
#undef INDICATOR
    for (topotip_indicator k = 0; k < TOPOTIP_INDICATORS; k++) {
        assert_int_equal(rows[k], 1);
        for (topotip_indicator other = 0; other < k; other++)
            assert_string_not_equal(topotip_indicator_name(k), topotip_indicator_name(other));
    }
}

RUN_TESTS(CASE(every_setting_has_one_row), CASE(just_the_settings_in_the_key_change_it),
          CASE(settings_with_the_same_key_give_the_same_solve),
          CASE(every_indicator_has_one_row_and_its_own_name))
