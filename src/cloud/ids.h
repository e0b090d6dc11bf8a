/* Finding the same point in two frames. */
#ifndef TT_IDS_H
#define TT_IDS_H

#include <stdint.h>

#include "cloud/cloud.h"

typedef struct tt_keyed_row {
    uint64_t key;
    size_t row;
} tt_keyed_row;

/* Writes the rows in a random order that row order does not affect, and that frames share where
 * they have ids. `ids` and `cancel` may be NULL. */
topotip_status tt_shuffle_rows(const tt_sorted_cloud *cloud, const uint64_t *ids, uint64_t seed,
                               const volatile int *cancel, tt_arena *arena,
                               tt_keyed_row **shuffled);

/* The rows in the order of their ids; NULL if memory ran out. */
tt_keyed_row *tt_rows_by_id(const uint64_t *ids, size_t count, tt_arena *arena);

/* Writes (row in a, row in b) for each key that two sorted lists share, and returns
 * their number. */
size_t tt_pair_rows(const tt_keyed_row *a, size_t a_count, const tt_keyed_row *b, size_t b_count,
                    size_t *pairs);

/* Those pairs for two frames with ids, in `arena`. NULL if memory ran out. */
size_t *tt_pair_by_id(const topotip_frame *a, const topotip_frame *b, tt_arena *arena,
                      size_t *count);

/* Per point of `from`, its row in `to` or SIZE_MAX. Writes how many have one. NULL if memory ran
 * out. */
size_t *tt_map_by_id(const topotip_frame *from, const topotip_frame *to, tt_arena *arena,
                     size_t *count);

#endif
