#include "app/base/json.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const TIES_NAMES[] = {"geometric", "index", NULL};
const char *const INCIDENCE_NAMES[] = {"binary", "harmonic", NULL};
const char *const KERNEL_NAMES[] = {"gaussian", "euclidean", "squared", NULL};
const char *const FIELD_NAMES[] = {"entropy", "geom", NULL};
const char *const EMBED_NAMES[] = {"none", "umap", "separate", NULL};
const char *const MATCH_NAMES[] = {"transport", "id", NULL};
const char *const PACE_NAMES[] = {"even", "neighbours", NULL};
const char *const GEODESIC_NAMES[] = {"mds", "lifted", NULL};

json_t *append_json(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *set_json(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *text_json(const char *text) {
    json_t *json = text ? json_string(text) : json_null();
    char *plain = text && !json ? strdup(text) : NULL;
    if (plain) {
        for (char *c = plain; *c; c++)
            if ((unsigned char)*c > 127)
                *c = '?';
        json = json_string(plain);
    }
    free(plain);
    return json;
}

json_t *settings_json(const topotip_settings *s) {
    json_t *cycles =
        s->cycles == TOPOTIP_ALL_CYCLES ? json_string("all") : json_integer((json_int_t)s->cycles);
    json_t *dimensions = json_array();
    for (int dimension = 0; dimension < TOPOTIP_DIMENSIONS; dimension++)
        if (s->dimensions >> dimension & 1)
            dimensions = append_json(dimensions, json_integer(dimension));
    return json_pack("{s:o, s:o, s:s, s:o, s:s, s:s, s:f, s:f, s:f, s:f, s:f, s:I, s:s, s:s, s:s, "
                     "s:s, s:b, s:I, s:s}",                                                       //
                     "dim", dimensions, "cycles", cycles, "ties", TIES_NAMES[s->ties],            //
                     "threshold", isfinite(s->threshold) ? json_real(s->threshold) : json_null(), //
                     "incidence", INCIDENCE_NAMES[s->incidence], "kernel",
                     KERNEL_NAMES[s->kernel],                                     //
                     "alpha", s->alpha, "beta", s->beta, "gamma", s->gamma,       //
                     "eps_points", s->eps_points, "eps_cycles", s->eps_cycles,    //
                     "max_iterations", (json_int_t)s->max_iterations,             //
                     "geodesic", GEODESIC_NAMES[s->geodesic],                     //
                     "match", MATCH_NAMES[s->match], "pace", PACE_NAMES[s->pace], //
                     "field", FIELD_NAMES[s->field], "unpaired", s->unpaired,     //
                     "seed", (json_int_t)s->seed, "cpu", topotip_kernels_name(s));
}

static json_t *rows_json(const size_t *indices, size_t count, const point_names *names) {
    json_t *rows = json_array();
    for (size_t i = 0; i < count; i++)
        rows = append_json(rows, json_integer((json_int_t)number_of(names, indices[i])));
    return rows;
}

/* With null for a row that was left out. A row that has a landmark takes its value. */
static json_t *by_row_json(const double *values, size_t count, const point_names *names) {
    json_t *list = json_array();
    const size_t *owners = names->landmark_of_row;
    for (size_t i = 0; i < (owners ? names->source_rows : count); i++) {
        while (list &&
               json_array_size(list) < (owners ? names->loaded.numbers[i] : number_of(names, i)))
            list = append_json(list, json_null());
        list = append_json(list, json_real(values[owners ? owners[i] : i]));
    }
    return list;
}

static json_t *bar_json(const topotip_bar *bar, size_t point_count, const point_names *names) {
    const size_t vertices = (size_t)bar->dimension + 1;
    json_t *simplices = json_array();
    for (size_t i = 0; i < bar->simplex_count; i++)
        simplices =
            append_json(simplices, rows_json(bar->simplices + i * vertices, vertices, names));
    json_t *json = json_pack(
        "{s:i, s:f, s:o, s:f, s:o, s:o}", "dim", bar->dimension, "birth", bar->birth, "death",
        bar->cut_off ? json_null() : json_real(bar->death), "prominence", bar->prominence, "points",
        rows_json(bar->points, bar->point_count, names), "simplices", simplices);
    return bar->weights ? set_json(json, "weights", by_row_json(bar->weights, point_count, names))
                        : json;
}

static double length_of(const topotip_bar *bar) {
    return bar->death - bar->birth;
}

json_t *homology_json(const topotip_network *network, const point_names *names) {
    json_t *bars = json_array();
    /* The two lists are merged, longest first. */
    for (size_t own = 0, box = 0; own < network->bar_count || box < network->box_bar_count;) {
        const bool of_box = own == network->bar_count ||
                            (box < network->box_bar_count &&
                             length_of(&network->box_bars[box]) >= length_of(&network->bars[own]));
        const topotip_bar *bar = of_box ? &network->box_bars[box++] : &network->bars[own++];
        json_t *json = bar_json(bar, network->cloud.count, names);
        if (network->cloud.box)
            json = set_json(json, "box", json_boolean(of_box));
        bars = append_json(bars, json);
    }
    const topotip_entropies *e = &network->entropies;
    return json_pack("{s:o, s:{s:f, s:f, s:f, s:f, s:f}}", "bars", bars, "entropies", "pe", e->pe,
                     "he_v", e->he_v, "he_e", e->he_e, "he_sym", e->he_sym, "he_spectral",
                     e->he_spectral);
}

/* In the order of the reference's cycles. */
static json_t *matching_json(const size_t *partners, size_t count) {
    json_t *pairs = json_array();
    size_t left = 0;
    for (size_t v = 0; v < count; v++)
        left += partners[v] != TOPOTIP_DIAGONAL;
    for (size_t u = 0; left > 0; u++)
        for (size_t v = 0; v < count; v++)
            if (partners[v] == u) {
                pairs = append_json(pairs, json_pack("[I, I]", (json_int_t)u, (json_int_t)v));
                left--;
            }
    return pairs;
}

json_t *comparison_json(const topotip_transport *t, const topotip_network *target,
                        const point_names *names) {
    json_t *field = by_row_json(t->field, target->cloud.count, names);
    return json_pack(
        "{s:s, s:f, s:f, s:f, s:f, s:f, s:f, s:f, s:b, s:s, s:I, s:f, s:o, s:o}",                //
        "program", "topotip", "geom", t->geom, "topo", t->topo, "hyper", t->hyper,               //
        "total", t->total, "tpot", sqrt(t->total), "objective", t->objective, "scale", t->scale, //
        "converged", t->stop == TOPOTIP_STOP_CONVERGED, "stop", topotip_stop_name(t->stop),      //
        "iterations", (json_int_t)t->iterations, "marginal_error", t->marginal_error,            //
        "cycle_matching", matching_json(t->partners, target->bar_count), "field", field);
}

bool load_json(const char *path, json_t **json, topotip_error *error) {
    errno = 0;
    *json = json_load_file(path, 0, NULL);
    return *json || errno != ENOMEM || OUT_OF_MEMORY(error);
}

bool write_json(FILE *file, const void *json) {
    return json && json_dumpf(json, file, JSON_INDENT(1)) == 0 && fputc('\n', file) != EOF;
}
