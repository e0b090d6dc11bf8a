#include "events/warning.h"

#include <math.h>

#include "base/numbers.h"

/* One odd frame is never an alarm. Longer stretches catch slower change. */
static const size_t RECENT[] = {2, 4, 8};
enum { STRETCHES = sizeof RECENT / sizeof *RECENT, SHORTEST_PAST = 4, LONGEST_PAST = 32 };

double tt_warning(const tt_record *record, size_t now) {
    double largest = 0;
    for (size_t i = 0; i < STRETCHES && now + 1 >= RECENT[i] + SHORTEST_PAST; i++) {
        const tt_span recent = {now + 1 - RECENT[i], now + 1};
        const tt_span past = {recent.start - tt_min(recent.start, LONGEST_PAST), recent.start};
        for (size_t k = 0; k < TOPOTIP_PROFILE_SIZE; k++)
            largest = fmax(largest, tt_compare_spans(record->signals[k], past, recent).z);
    }
    return 0 - log10(tt_p_value(largest, STRETCHES * tt_measures(record)));
}

bool topotip_is_alarm(double warning) {
    return warning >= -log10(TOPOTIP_ALARM_RATE);
}
