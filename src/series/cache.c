#include "series/cache.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/random.h"
#include "base/work.h"
#include "series/source.h"

/* Raised with any change to what a stage computes, so that no folder mixes two methods' work. */
static const char METHOD_REVISION[] = "2";

void tt_key_add_bytes(tt_cache_key *key, const void *data, size_t size) {
    key->parts[key->part_count++] = (topotip_bytes){data, data ? size : 0};
}

void tt_key_init(tt_cache_key *key, const topotip_memo *memo, const char *stage,
                 const topotip_settings *settings, double scale) {
    *key = (tt_cache_key){.memo = memo, .numbers = {scale}, .number_count = 1};
    const char *const names[] = {topotip_version(), METHOD_REVISION, topotip_kernels_name(settings),
                                 stage};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        tt_key_add_bytes(key, names[i], strlen(names[i]) + 1);
    const size_t setting_count = tt_list_key_settings(settings, key->settings);
    tt_key_add_bytes(key, key->settings, setting_count * sizeof *key->settings);
    tt_key_add_bytes(key, key->numbers, sizeof key->numbers);
}

static unsigned kind_flags(topotip_cloud cloud) {
    enum { DISTANCES = 1, NO_WEIGHTS = 2, NO_BOX = 4, TRAJECTORY = 8 };
    return (cloud.is_distances ? DISTANCES : 0u) | (cloud.weights ? 0u : NO_WEIGHTS) |
           (cloud.box ? 0u : NO_BOX) | (cloud.is_trajectory ? TRAJECTORY : 0u);
}

void tt_key_add_cloud(tt_cache_key *key, topotip_cloud cloud) {
    const size_t d = cloud.dimension;
    key->numbers[key->number_count++] = (double)cloud.count;
    key->numbers[key->number_count++] = (double)d;
    key->numbers[key->number_count++] = kind_flags(cloud);
    tt_key_add_bytes(key, cloud.coordinates, cloud.count * d * sizeof(double));
    tt_key_add_bytes(key, cloud.weights, cloud.count * sizeof(double));
    tt_key_add_bytes(key, cloud.box, d * d * sizeof(double));
}

/* Adds an array of 64-bit words, which may be NULL, and its length to the hash. */
static void mix(uint64_t *hash, const void *words, size_t count) {
    if (!words)
        count = 0;
    *hash = tt_random_stream(*hash, count).state;
    for (size_t i = 0; i < count; i++) {
        uint64_t word;
        memcpy(&word, (const char *)words + i * sizeof word, sizeof word);
        *hash = tt_random_stream(*hash, word).state;
    }
}

topotip_status tt_hash_frames(topotip_source source, const volatile int *cancel, uint64_t *hash,
                              topotip_error *error) {
    *hash = 0;
    for (size_t i = 0; i < source.frame_count; i++) {
        TT_TRY(tt_check_cancel(cancel));
        topotip_prepared *prepared;
        TT_TRY(tt_load_frame(source, i, &prepared, error));
        const topotip_cloud cloud = prepared->frame.cloud;
        mix(hash, &prepared->frame.time, 1);
        mix(hash, prepared->frame.ids, cloud.count);
        mix(hash, cloud.coordinates, cloud.count * cloud.dimension);
        mix(hash, cloud.weights, cloud.count);
        mix(hash, cloud.box, cloud.dimension * cloud.dimension);
        topotip_prepared_free(prepared);
    }
    return TOPOTIP_OK;
}

bool tt_cache_lookup(const tt_cache_key *key, tt_serialize_fn serialize, void *value,
                     tt_arena *arena) {
    if (!key->memo)
        return false;
    tt_serializer serializer = {.arena = arena};
    serializer.bytes = key->memo->recall(
        key->memo->context, (topotip_key){key->parts, key->part_count}, &serializer.size);
    if (!serializer.bytes)
        return false;
    serialize(&serializer, value);
    free(serializer.bytes);
    return !serializer.failed && serializer.offset == serializer.size;
}

topotip_status tt_cache_store(const tt_cache_key *key, tt_serialize_fn serialize, void *value,
                              topotip_error *error) {
    if (!key->memo)
        return TOPOTIP_OK;
    tt_serializer serializer = {0};
    serialize(&serializer, value);
    topotip_error cause = {0};
    topotip_status status = TOPOTIP_NO_MEMORY;
    if (!serializer.failed)
        status = key->memo->remember(key->memo->context, (topotip_key){key->parts, key->part_count},
                                     (topotip_bytes){serializer.bytes, serializer.offset}, &cause);
    free(serializer.bytes);
    return tt_forward_error(status, &cause, error);
}
