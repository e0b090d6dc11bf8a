#include "base/tape.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static bool has_room(tt_tape *tape, size_t size) {
    if (!tape->failed && !tape->arena && size > tape->size - tape->place) {
        char *bytes = realloc(tape->bytes, 2 * (tape->place + size));
        tape->size = bytes ? 2 * (tape->place + size) : tape->size;
        tape->bytes = bytes ? bytes : tape->bytes;
    }
    tape->failed |= size > tape->size - tape->place;
    return !tape->failed;
}

void tt_transfer(tt_tape *tape, void *value, size_t size) {
    if (size == 0 || !has_room(tape, size))
        return;
    char *stored = tape->bytes + tape->place;
    memcpy(tape->arena ? value : stored, tape->arena ? stored : value, size);
    tape->place += size;
}

void *tt_transfer_array(tt_tape *tape, const void *items, size_t count, size_t size) {
    void *array = (void *)items;
    if (tape->arena) {
        array = has_room(tape, count * size) ? tt_allocate(tape->arena, count, size) : NULL;
        tape->failed |= !array;
    }
    tt_transfer(tape, array, count * size);
    return array;
}

size_t *tt_transfer_indices(tt_tape *tape, const size_t *indices, size_t count, size_t bound,
                            bool may_be_none) {
    size_t *array = tt_transfer_array(tape, indices, count, sizeof *indices);
    for (size_t i = 0; i < count && !tape->failed; i++)
        tape->failed = array[i] >= bound && !(may_be_none && array[i] == SIZE_MAX);
    return array;
}

void tt_transfer_count(tt_tape *tape, size_t *count) {
    TT_TRANSFER(tape, *count);
    tape->failed |= tape->arena && *count > tape->size - tape->place;
    *count = tape->failed && tape->arena ? 0 : *count;
}
