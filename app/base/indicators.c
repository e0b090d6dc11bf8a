#include "app/base/indicators.h"

#include <string.h>

const indicator_info INDICATORS[TOPOTIP_INDICATORS] = {
#define INDICATOR(indicator, ...) [indicator] = {.name = __VA_ARGS__},
#include "tables/indicators.def"
#undef INDICATOR
};

const indicator_info *indicator_named(const char *name) {
    for (topotip_indicator k = 0; k < TOPOTIP_INDICATORS; k++)
        if (strcmp(INDICATORS[k].name, name) == 0)
            return &INDICATORS[k];
    return NULL;
}

const indicator_info *headline_indicator(int place) {
    for (topotip_indicator k = 0; k < TOPOTIP_INDICATORS; k++)
        if (INDICATORS[k].headline == place)
            return &INDICATORS[k];
    return NULL;
}
