#include "cloud/ids.h"

#include <stdlib.h>

#include "base/random.h"
#include "base/sort.h"

static int by_key(const void *left, const void *right) {
    const tt_keyed_row *a = left, *b = right;
    return a->key != b->key ? TT_COMPARE(a->key, b->key) : TT_COMPARE(a->row, b->row);
}

topotip_status tt_shuffle_rows(const tt_sorted_cloud *cloud, const uint64_t *ids, uint64_t seed,
                               const volatile int *cancel, tt_arena *arena,
                               tt_keyed_row **shuffled) {
    tt_keyed_row *rows = TT_NEW(arena, tt_keyed_row, cloud->count);
    if (!rows)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < cloud->count; i++) {
        const size_t row = cloud->rows[i];
        rows[i] = (tt_keyed_row){tt_random_stream(seed, ids ? ids[row] : i).state, row};
    }
    *shuffled = rows;
    return tt_sort(rows, cloud->count, sizeof *rows, by_key, cancel);
}

tt_keyed_row *tt_rows_by_id(const uint64_t *ids, size_t count, tt_arena *arena) {
    tt_keyed_row *rows = TT_NEW(arena, tt_keyed_row, count);
    if (!rows)
        return NULL;
    for (size_t i = 0; i < count; i++)
        rows[i] = (tt_keyed_row){ids[i], i};
    qsort(rows, count, sizeof *rows, by_key);
    return rows;
}

size_t tt_pair_rows(const tt_keyed_row *a, size_t a_count, const tt_keyed_row *b, size_t b_count,
                    size_t *pairs) {
    size_t count = 0, i = 0, j = 0;
    while (i < a_count && j < b_count) {
        if (a[i].key < b[j].key) {
            i++;
        } else if (a[i].key > b[j].key) {
            j++;
        } else {
            pairs[2 * count] = a[i++].row;
            pairs[2 * count + 1] = b[j++].row;
            count++;
        }
    }
    return count;
}

size_t *tt_pair_by_id(const topotip_frame *a, const topotip_frame *b, tt_arena *arena,
                      size_t *count) {
    const tt_keyed_row *from = tt_rows_by_id(a->ids, a->cloud.count, arena),
                       *to = tt_rows_by_id(b->ids, b->cloud.count, arena);
    size_t *pairs = TT_NEW(arena, size_t, 2 * a->cloud.count);
    *count = 0;
    if (arena->failed)
        return NULL;
    *count = tt_pair_rows(from, a->cloud.count, to, b->cloud.count, pairs);
    return pairs;
}

size_t *tt_map_by_id(const topotip_frame *from, const topotip_frame *to, tt_arena *arena,
                     size_t *count) {
    size_t *images = TT_NEW(arena, size_t, from->cloud.count);
    const size_t *pairs = tt_pair_by_id(from, to, arena, count);
    if (arena->failed)
        return NULL;
    for (size_t i = 0; i < from->cloud.count; i++)
        images[i] = SIZE_MAX;
    for (size_t i = 0; i < *count; i++)
        images[pairs[2 * i]] = pairs[2 * i + 1];
    return images;
}
