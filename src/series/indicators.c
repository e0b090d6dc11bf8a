#include "topotip/series.h"

const char *topotip_indicator_name(topotip_indicator indicator) {
    static const char *const names[TOPOTIP_INDICATORS] = {
        "clusters",    "loops", "cavities", "size",   "compactness", "clumping",
        "longest_bar", "geom",  "topo",     "hyper",  "total",       "objective",
        "pe",          "he_v",  "he_e",     "he_sym", "he_spectral"};
    return indicator < TOPOTIP_INDICATORS ? names[indicator] : "unknown";
}

bool topotip_is_measured(topotip_indicator indicator, const topotip_settings *settings) {
    return indicator >= TOPOTIP_SIZE || settings->dimensions >> indicator & 1;
}

double topotip_row_value(const topotip_row *row, topotip_indicator indicator) {
    if (indicator < TOPOTIP_LONGEST_BAR)
        return row->profile.values[indicator];
    const topotip_network *n = row->network;
    const topotip_transport *t = row->transport;
    const topotip_entropies *e = &n->entropies;
    const double longest = n->bar_count > 0 ? n->bars[0].death - n->bars[0].birth : 0;
    const double values[] = {longest, t->geom, t->topo, t->hyper,  t->total,      t->objective,
                             e->pe,   e->he_v, e->he_e, e->he_sym, e->he_spectral};
    return values[indicator - TOPOTIP_LONGEST_BAR];
}
