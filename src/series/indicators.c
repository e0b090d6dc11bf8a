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
    if (indicator == TOPOTIP_LOOPS)
        return settings->dimensions & TOPOTIP_H1;
    if (indicator == TOPOTIP_CAVITIES)
        return settings->dimensions & TOPOTIP_H2;
    return true;
}

bool topotip_row_converged(const topotip_row *row) {
    return row->stop == TOPOTIP_STOP_CONVERGED && row->matching_stop == TOPOTIP_STOP_CONVERGED;
}

void tt_summarise_row(topotip_row *row) {
    const topotip_network *network = row->network;
    const topotip_transport *transport = row->transport;
    double *values = row->values;
    memcpy(values, row->profile.values, sizeof row->profile.values);
    values[TOPOTIP_LONGEST_BAR] =
        network->bar_count > 0 ? network->bars[0].death - network->bars[0].birth : 0;
    values[TOPOTIP_GEOM] = transport->geom;
    values[TOPOTIP_TOPO] = transport->topo;
    values[TOPOTIP_HYPER] = transport->hyper;
    values[TOPOTIP_TOTAL] = transport->total;
    values[TOPOTIP_OBJECTIVE] = transport->objective;
    values[TOPOTIP_PE] = network->entropies.pe;
    values[TOPOTIP_HE_V] = network->entropies.he_v;
    values[TOPOTIP_HE_E] = network->entropies.he_e;
    values[TOPOTIP_HE_SYM] = network->entropies.he_sym;
    values[TOPOTIP_HE_SPECTRAL] = network->entropies.he_spectral;

    row->points = network->cloud.count;
    row->cycles = network->bar_count;
    row->stop = transport->stop;
    row->iterations = transport->iterations;
    row->marginal_error = transport->marginal_error;
}
