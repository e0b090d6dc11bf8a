#include "events/record.h"

#include <float.h>
#include <math.h>

double tt_to_signal(topotip_indicator indicator, double value) {
    return indicator == TOPOTIP_SIZE ? log(fmax(value, DBL_MIN)) : value;
}

double tt_from_signal(topotip_indicator indicator, double value) {
    return indicator == TOPOTIP_SIZE ? exp(value) : value;
}

bool tt_is_distortion(topotip_indicator indicator) {
    return indicator >= TOPOTIP_GEOM && indicator <= TOPOTIP_OBJECTIVE;
}

bool tt_is_listed(topotip_indicator indicator) {
    return indicator != TOPOTIP_TOTAL && indicator != TOPOTIP_OBJECTIVE;
}

topotip_status tt_gather_record(const topotip_series *series, const topotip_settings *settings,
                                tt_arena *arena, tt_record *record) {
    *record = (tt_record){.settings = settings,
                          .counts = (size_t)__builtin_popcount(settings->dimensions),
                          .reference = &series->rows[series->reference_row]};
    record->rows = TT_NEW(arena, const topotip_row *, series->row_count);
    if (!record->rows)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < series->row_count; i++)
        if (series->rows[i].observed)
            record->rows[record->frames++] = &series->rows[i];
    for (topotip_indicator k = 0; k < TOPOTIP_LONGEST_BAR; k++) {
        double *values = TT_NEW(arena, double, record->frames),
               *variances = TT_NEW(arena, double, record->frames);
        if (arena->failed)
            return TOPOTIP_NO_MEMORY;
        for (size_t t = 0; t < record->frames; t++) {
            values[t] = tt_to_signal(k, record->rows[t]->profile.values[k]);
            variances[t] = record->rows[t]->profile.variances[k];
        }
        record->signals[k] = (tt_signal){values, variances};
    }
    return TOPOTIP_OK;
}
