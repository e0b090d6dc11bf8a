/* Zones are parsed by hand, since the C libraries' strptime disagree on them. */
#include "app/base/dates.h"
#include "support/clouds.h"

static void a_zone_is_taken_off_the_clock(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double hours;
    } CLOCKS[] = {{"12:00Z", 12},         {"12:00 UTC", 12},      {"12:00+02", 10},
                  {"12:00:00+0530", 6.5}, {"12:00 -03:30", 15.5}, {"1:00 PM +01:00", 12}};
    for (size_t i = 0; i < sizeof CLOCKS / sizeof *CLOCKS; i++) {
        double seconds;
        assert_true(parse_date(CLOCKS[i].text, CLOCK_SPELLING, &seconds));
        assert_true(seconds == 3600 * CLOCKS[i].hours);
    }
}

static void a_broken_zone_is_no_time(void **state) {
    (void)state;
    static const char *const BROKEN[] = {"12:00+",    "12:00+2",     "12:00+020",
                                         "12:00+02:", "12:00+02:60", "12:00Zulu"};
    for (size_t i = 0; i < sizeof BROKEN / sizeof *BROKEN; i++)
        assert_false(looks_like_date(BROKEN[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_zone_is_taken_off_the_clock),
                                       cmocka_unit_test(a_broken_zone_is_no_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
