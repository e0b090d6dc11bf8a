/* The caller's memo as a cache: building keys, and looking up and storing serialized values. */
#ifndef TT_CACHE_H
#define TT_CACHE_H

#include "base/serializer.h"
#include "base/settings.h"
#include "topotip/series.h"

enum { TT_KEY_NUMBERS = 8, TT_KEY_PARTS = 14 };

/* All that a result depends on. It points into itself, so do not copy it. */
typedef struct tt_cache_key {
    const topotip_memo *memo; /* may be NULL */
    double settings[TT_MAX_SETTINGS];
    double numbers[TT_KEY_NUMBERS]; /* the scale, and the clouds' sizes and kinds */
    size_t number_count, part_count;
    topotip_bytes parts[TT_KEY_PARTS];
} tt_cache_key;

/* Starts with the library's version and the settings. Then add at most two clouds. */
void tt_key_init(tt_cache_key *key, const topotip_memo *memo, const char *stage,
                 const topotip_settings *settings, double scale);
void tt_key_add_cloud(tt_cache_key *key, topotip_cloud cloud);
void tt_key_add_bytes(tt_cache_key *key, const void *data, size_t size);

/* A hash of all the frames, for work that depends on every one. */
topotip_status tt_hash_frames(topotip_source source, const volatile int *cancel, uint64_t *hash,
                              topotip_error *error);

/* Reads or writes a value, according to the serializer's direction. */
typedef void (*tt_serialize_fn)(tt_serializer *serializer, void *value);

/* Returns whether a valid value was found. Its arrays are in `arena`. */
bool tt_cache_lookup(const tt_cache_key *key, tt_serialize_fn serialize, void *value,
                     tt_arena *arena);
topotip_status tt_cache_store(const tt_cache_key *key, tt_serialize_fn serialize, void *value,
                              topotip_error *error);

#endif
