#include "app/store/cloud_json.h"

#include <math.h>
#include <stdlib.h>

static json_t *rows_json(const measured_cloud *cloud, const size_t *points, size_t count) {
    json_t *rows = json_array();
    for (size_t i = 0; i < count; i++)
        rows = append_json(rows, json_integer((json_int_t)number_of(&cloud->names, points[i])));
    return rows;
}

static json_t *by_row_json(const measured_cloud *cloud, const double *values) {
    size_t count;
    double *by_row = values_by_row(cloud, values, &count);
    json_t *list = by_row ? reals_json(by_row, count) : NULL;
    free(by_row);
    return list;
}

static json_t *bar_json(const measured_cloud *cloud, const topotip_bar *bar, bool is_of_box) {
    const size_t vertices = (size_t)bar->dimension + 1;
    json_t *simplices = json_array();
    for (size_t i = 0; i < bar->simplex_count; i++)
        simplices =
            append_json(simplices, rows_json(cloud, bar->simplices + i * vertices, vertices));
    json_t *json = json_object();
    json = set_json(json, "dim", json_integer(bar->dimension));
    json = set_json(json, "birth", json_real(bar->birth));
    json = set_json(json, "death", bar->cut_off ? json_null() : json_real(bar->death));
    json = set_json(json, "prominence", json_real(bar->prominence));
    json = set_json(json, "points", rows_json(cloud, bar->points, bar->point_count));
    json = set_json(json, "simplices", simplices);
    if (bar->weights)
        json = set_json(json, "weights", by_row_json(cloud, bar->weights));
    if (cloud->network->cloud.box)
        json = set_json(json, "box", json_boolean(is_of_box));
    return json;
}

json_t *homology_json(const measured_cloud *cloud) {
    json_t *bars = json_array();
    bar_iterator all = {.network = cloud->network};
    for (const topotip_bar *bar = next_bar(&all); bar; bar = next_bar(&all))
        bars = append_json(bars, bar_json(cloud, bar, all.is_of_box));
    const topotip_entropies *e = &cloud->network->entropies;
    json_t *entropies = json_object();
    entropies = set_json(entropies, "pe", json_real(e->pe));
    entropies = set_json(entropies, "he_v", json_real(e->he_v));
    entropies = set_json(entropies, "he_e", json_real(e->he_e));
    entropies = set_json(entropies, "he_sym", json_real(e->he_sym));
    entropies = set_json(entropies, "he_spectral", json_real(e->he_spectral));
    json_t *json = json_object();
    json = set_json(json, "bars", bars);
    json = set_json(json, "entropies", entropies);
    if (cloud->group.preparation.landmarks > 0)
        json = set_json(json, "covering_radius", json_real(cloud->prepared->covering_radius));
    return json;
}

/* In the order of the reference's cycles. */
static json_t *matching_json(const comparison *pair) {
    json_t *matches = json_array();
    for (size_t from = 0; from < pair->reference.network->bar_count; from++)
        for (size_t to = 0; to < pair->target.network->bar_count; to++)
            if (pair->transport->partners[to] == from)
                matches =
                    append_json(matches, json_pack("[I, I]", (json_int_t)from, (json_int_t)to));
    return matches;
}

json_t *comparison_json(const comparison *pair) {
    const topotip_transport *t = pair->transport;
    json_t *json = json_object();
    json = set_json(json, "program", json_string("topotip"));
    json = set_json(json, "geom", json_real(t->geom));
    json = set_json(json, "topo", json_real(t->topo));
    json = set_json(json, "hyper", json_real(t->hyper));
    json = set_json(json, "total", json_real(t->total));
    json = set_json(json, "tpot", json_real(sqrt(t->total)));
    json = set_json(json, "objective", json_real(t->objective));
    json = set_json(json, "scale", json_real(t->scale));
    json = set_json(json, "converged", json_boolean(t->stop == TOPOTIP_STOP_CONVERGED));
    json = set_json(json, "stop", json_string(topotip_stop_name(t->stop)));
    json = set_json(json, "iterations", json_integer((json_int_t)t->iterations));
    json = set_json(json, "marginal_error", json_real(t->marginal_error));
    json = set_json(json, "cycle_matching", matching_json(pair));
    json = set_json(json, "field", by_row_json(&pair->target, t->field));
    if (pair->target.group.preparation.landmarks > 0)
        json = set_json(json, "covering_radius", json_real(covering_radius_of(pair)));
    return json;
}
