#include "series/indicators.h"

#include <string.h>

const indicator_info TT_INDICATORS[TOPOTIP_INDICATORS] = {
#define INDICATOR(indicator, ...) [indicator] = {.name = __VA_ARGS__},
#include "tables/indicators.def"
#undef INDICATOR
};

const char *topotip_indicator_name(topotip_indicator indicator) {
    return indicator < TOPOTIP_INDICATORS ? TT_INDICATORS[indicator].name : "unknown";
}

bool topotip_is_measured(topotip_indicator indicator, const topotip_settings *settings) {
    const bool counts_bars = indicator == TOPOTIP_LOOPS || indicator == TOPOTIP_CAVITIES;
    return !counts_bars || settings->dimensions >> indicator & 1;
}

bool topotip_row_converged(const topotip_row *row) {
    return row->stop == TOPOTIP_STOP_CONVERGED && row->matching_stop == TOPOTIP_STOP_CONVERGED;
}

void tt_summarise_row(topotip_row *row) {
    const topotip_network *n = row->network;
    const topotip_transport *t = row->transport;
    const topotip_entropies *e = &n->entropies;
    const double longest = n->bar_count > 0 ? n->bars[0].death - n->bars[0].birth : 0;
    const double papers[TOPOTIP_INDICATORS - TOPOTIP_PROFILE_SIZE] = {
        longest, t->geom, t->topo, t->hyper,  t->total,      t->objective,
        e->pe,   e->he_v, e->he_e, e->he_sym, e->he_spectral};
    memcpy(row->values, row->profile.values, sizeof row->profile.values);
    memcpy(row->values + TOPOTIP_PROFILE_SIZE, papers, sizeof papers);
    row->points = n->cloud.count;
    row->cycles = n->bar_count;
    row->stop = t->stop;
    row->iterations = t->iterations;
    row->marginal_error = t->marginal_error;
}
