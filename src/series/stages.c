#include "series/stages.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "profile/profile.h"
#include "series/cache.h"
#include "transport/transport.h"

/* What is cached of one cloud. */
typedef struct network_entry {
    size_t point_count;
    tt_diagram diagram;
    topotip_profile *profile;
    const size_t *clusters;
    bool weighted;
} network_entry;

static void serialize_bar(tt_serializer *serializer, const network_entry *entry, topotip_bar *bar) {
    const size_t n = entry->point_count;
    /* One byte: twice the dimension, plus 1 for a bar that is cut off. */
    unsigned char kind = (unsigned char)(2 * bar->dimension + (bar->cut_off ? 1 : 0));
    TT_SERIALIZE(serializer, kind);
    tt_require(serializer, kind < 2 * TOPOTIP_DIMENSIONS);
    bar->dimension = kind / 2;
    bar->cut_off = kind % 2 == 1;
    TT_SERIALIZE(serializer, bar->birth);
    TT_SERIALIZE(serializer, bar->death);
    TT_SERIALIZE(serializer, bar->prominence);
    tt_serialize_count(serializer, &bar->point_count);
    bar->points = tt_serialize_indices(serializer, bar->points, bar->point_count, n, false);
    tt_require(serializer, bar->point_count <= n);
    tt_serialize_count(serializer, &bar->simplex_count);
    tt_require(serializer, bar->dimension > 0 || bar->simplex_count == 2);
    bar->simplices = tt_serialize_indices(
        serializer, bar->simplices, bar->simplex_count * ((size_t)bar->dimension + 1), n, false);
    tt_serialize_count(serializer, &bar->edge_count);
    bar->edges = tt_serialize_indices(serializer, bar->edges, 2 * bar->edge_count, n, false);
    if (entry->weighted)
        bar->weights = tt_serialize_array(serializer, bar->weights, n, sizeof(double));
}

static void serialize_bars(tt_serializer *serializer, const network_entry *entry,
                           topotip_bar **bars, size_t *count) {
    tt_serialize_count(serializer, count);
    if (tt_is_reading(serializer))
        *bars = TT_NEW(serializer->arena, topotip_bar, *count);
    tt_require(serializer, *bars != NULL);
    for (size_t i = 0; i < *count && !serializer->failed; i++)
        serialize_bar(serializer, entry, *bars + i);
}

static void serialize_network(tt_serializer *serializer, void *value) {
    network_entry *entry = value;
    TT_SERIALIZE(serializer, *entry->profile);
    tt_require(serializer, entry->profile->identical_row < entry->point_count);
    entry->clusters = tt_serialize_indices(serializer, entry->clusters, entry->point_count,
                                           tt_min(entry->point_count, TOPOTIP_SCORES + 1), true);
    TT_SERIALIZE(serializer, entry->diagram.total_length);
    serialize_bars(serializer, entry, &entry->diagram.bars, &entry->diagram.bar_count);
    serialize_bars(serializer, entry, &entry->diagram.box_bars, &entry->diagram.box_bar_count);
}

topotip_status tt_cached_network(const tt_stage_context *context, topotip_cloud cloud,
                                 topotip_row *row, topotip_error *error) {
    tt_cache_key key;
    tt_key_init(&key, context->memo, "network", context->settings, 0);
    tt_key_add_cloud(&key, cloud);
    row->clusters = calloc(cloud.count, sizeof *row->clusters);
    if (!row->clusters)
        return TOPOTIP_NO_MEMORY;
    network_entry entry = {.point_count = cloud.count,
                           .profile = &row->profile,
                           .weighted = context->settings->incidence == TOPOTIP_INCIDENCE_HARMONIC};
    tt_arena arena = {0};
    if (tt_cache_lookup(&key, serialize_network, &entry, &arena)) {
        memcpy(row->clusters, entry.clusters, cloud.count * sizeof *row->clusters);
        return tt_network_with_bars(cloud, context->settings, &entry.diagram, arena, &row->network,
                                    error);
    }
    tt_release(arena);
    TT_TRY(topotip_network_create(cloud, context->settings, &row->network, error));
    const topotip_status status =
        tt_measure_profile(row->network, context->settings->cancel, &row->profile, row->clusters);
    if (status != TOPOTIP_OK)
        return status == TOPOTIP_TOO_LARGE ? tt_refuse_holes(cloud, context->settings, error)
                                           : status;
    const topotip_network *network = row->network;
    entry.clusters = row->clusters;
    entry.diagram = (tt_diagram){.bars = (topotip_bar *)network->bars,
                                 .bar_count = network->bar_count,
                                 .box_bars = (topotip_bar *)network->box_bars,
                                 .box_bar_count = network->box_bar_count,
                                 .total_length = network->total_length};
    return tt_cache_store(&key, serialize_network, &entry, error);
}

/* What is cached of two networks. Each stage uses some of the members after `to`. */
typedef struct pair_entry {
    const topotip_network *from, *to;
    topotip_transport *transport;
    const size_t *indices;
    topotip_stop stop;
} pair_entry;

static void init_pair_key(tt_cache_key *key, const tt_stage_context *context, const char *stage,
                          double scale, const pair_entry *entry) {
    tt_key_init(key, context->memo, stage, context->settings, scale);
    tt_key_add_cloud(key, entry->from->cloud);
    tt_key_add_cloud(key, entry->to->cloud);
}

static void serialize_transport(tt_serializer *serializer, void *value) {
    const pair_entry *entry = value;
    topotip_transport *t = entry->transport;
    double *const numbers[] = {&t->geom,      &t->topo,  &t->hyper,         &t->total,
                               &t->objective, &t->scale, &t->marginal_error};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        TT_SERIALIZE(serializer, *numbers[i]);
    TT_SERIALIZE(serializer, t->stop);
    TT_SERIALIZE(serializer, t->iterations);
    t->partners = tt_serialize_indices(serializer, t->partners, entry->to->bar_count,
                                       entry->from->bar_count, true);
    t->field = tt_serialize_array(serializer, t->field, entry->to->cloud.count, sizeof(double));
}

topotip_status tt_cached_transport(const tt_stage_context *context,
                                   const topotip_reference *reference,
                                   const topotip_network *target, topotip_transport **transport,
                                   bool *recalled, topotip_error *error) {
    tt_arena arena = {0};
    tt_transport *kept = TT_NEW(&arena, tt_transport, 1);
    if (!kept)
        return TOPOTIP_NO_MEMORY;
    pair_entry entry = {
        .from = reference->features.network, .to = target, .transport = &kept->public};
    tt_cache_key key;
    init_pair_key(&key, context, "transport", context->scale, &entry);
    *recalled = tt_cache_lookup(&key, serialize_transport, &entry, &arena);
    if (*recalled) {
        kept->arena = arena;
        *transport = &kept->public;
        return TOPOTIP_OK;
    }
    tt_release(arena);
    TT_TRY(topotip_transport_solve(reference, target, false, transport, error));
    entry.transport = *transport;
    return tt_cache_store(&key, serialize_transport, &entry, error);
}

static size_t pair_count(const pair_entry *entry) {
    return tt_max(entry->from->cloud.count, entry->to->cloud.count);
}

static void serialize_matching(tt_serializer *serializer, void *value) {
    pair_entry *entry = value;
    TT_SERIALIZE(serializer, entry->stop);
    entry->indices = tt_serialize_indices(serializer, entry->indices, 2 * pair_count(entry),
                                          pair_count(entry), false);
}

topotip_status tt_cached_geodesic(const tt_stage_context *context, const topotip_network *from,
                                  const topotip_network *to, topotip_geodesic **geodesic,
                                  topotip_error *error) {
    pair_entry entry = {.from = from, .to = to};
    tt_cache_key key;
    init_pair_key(&key, context, "matching", 0, &entry);
    tt_arena arena = {0};
    if (tt_cache_lookup(&key, serialize_matching, &entry, &arena)) {
        const topotip_status status = topotip_geodesic_from_pairs(
            from, to, entry.indices, pair_count(&entry), context->settings, geodesic, error);
        tt_release(arena);
        if (status == TOPOTIP_OK)
            (*geodesic)->stop = entry.stop;
        return status;
    }
    tt_release(arena);
    TT_TRY(topotip_geodesic_create(from, to, context->settings, geodesic, error));
    entry.stop = (*geodesic)->stop;
    entry.indices = (*geodesic)->pairs;
    return tt_cache_store(&key, serialize_matching, &entry, error);
}

static void serialize_images(tt_serializer *serializer, void *value) {
    pair_entry *entry = value;
    entry->indices = tt_serialize_indices(serializer, entry->indices, entry->from->cloud.count,
                                          entry->to->cloud.count, false);
}

static topotip_status find_images(const tt_stage_context *context, const pair_entry *entry,
                                  size_t *images, topotip_error *error) {
    topotip_reference *reference;
    topotip_transport *transport;
    TT_TRY(topotip_reference_create(entry->from, context->scale, context->settings, &reference,
                                    error));
    const topotip_status status =
        tt_solve(reference, entry->to, (tt_solve_outputs){.images = images}, &transport, error);
    topotip_transport_free(transport);
    topotip_reference_free(reference);
    return status;
}

topotip_status tt_cached_images(const tt_stage_context *context, const topotip_network *from,
                                const topotip_network *to, tt_arena *arena, size_t **images,
                                topotip_error *error) {
    pair_entry entry = {.from = from, .to = to};
    tt_cache_key key;
    init_pair_key(&key, context, "images", context->scale, &entry);
    if (tt_cache_lookup(&key, serialize_images, &entry, arena)) {
        *images = (size_t *)entry.indices;
        return TOPOTIP_OK;
    }
    *images = TT_NEW(arena, size_t, from->cloud.count);
    entry.indices = *images;
    if (!*images)
        return TOPOTIP_NO_MEMORY;
    TT_TRY(find_images(context, &entry, *images, error));
    return tt_cache_store(&key, serialize_images, &entry, error);
}
