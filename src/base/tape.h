/* Writing values to bytes and reading them back, by one description for both directions. */
#ifndef TT_TAPE_H
#define TT_TAPE_H

#include "base/arena.h"

/* To write, start from all zeros, and free `bytes` afterwards. To read, give `bytes`, `size` and
 * the arena for the arrays. */
typedef struct tt_tape {
    char *bytes;
    size_t size, place;
    tt_arena *arena; /* NULL when writing */
    bool failed;     /* memory ran out, or the bytes are not what was written */
} tt_tape;

void tt_transfer(tt_tape *tape, void *value, size_t size);
#define TT_TRANSFER(tape, value) tt_transfer(tape, &(value), sizeof(value))

/* Returns `items` when writing, and a new array when reading. */
void *tt_transfer_array(tt_tape *tape, const void *items, size_t count, size_t size);

/* The same for numbers that must be under `bound`, or SIZE_MAX if `may_be_none`. */
size_t *tt_transfer_indices(tt_tape *tape, const size_t *indices, size_t count, size_t bound,
                            bool may_be_none);

/* A count, which cannot be more than the bytes that are left. */
void tt_transfer_count(tt_tape *tape, size_t *count);

#endif
