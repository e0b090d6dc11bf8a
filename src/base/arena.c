#define _DEFAULT_SOURCE /* for madvise */ // NOLINT(bugprone-reserved-identifier)
#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { ALIGNMENT = 64 };

struct tt_allocation {
    struct tt_allocation *older;
};

void tt_prefer_huge_pages(void *block, size_t bytes) {
#ifdef MADV_HUGEPAGE
    const size_t huge = (size_t)1 << 21, skipped = (huge - (uintptr_t)block % huge) % huge;
    if (bytes >= skipped + huge) /* it is only advice, so a failure does not matter */
        madvise((char *)block + skipped, (bytes - skipped) / huge * huge, MADV_HUGEPAGE);
#else
    (void)block;
    (void)bytes;
#endif
}

void *tt_allocate(tt_arena *arena, size_t count, size_t size) {
    const size_t overhead = sizeof(struct tt_allocation) + ALIGNMENT;
    struct tt_allocation *block = NULL;
    if (count <= (PTRDIFF_MAX - overhead) / size)
        block = calloc(1, count * size + overhead);
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    tt_prefer_huge_pages(block, count * size);
    block->older = arena->newest;
    arena->newest = block;
    char *start = (char *)(block + 1);
    return start + (ALIGNMENT - (uintptr_t)start % ALIGNMENT);
}

void tt_release(tt_arena arena) {
    while (arena.newest) {
        struct tt_allocation *older = arena.newest->older;
        free(arena.newest);
        arena.newest = older;
    }
}

void tt_hand_over(tt_arena *from, tt_arena *to) {
    while (from->newest) {
        struct tt_allocation *block = from->newest;
        from->newest = block->older;
        block->older = to->newest;
        to->newest = block;
    }
}

void *tt_append(tt_list *list, size_t size) {
    if (list->count == list->capacity) {
        const size_t capacity = list->capacity ? 2 * list->capacity : 8;
        void *items = realloc(list->items, capacity * size);
        if (!items)
            return NULL;
        list->items = items;
        list->capacity = capacity;
    }
    list->count++;
    return (char *)list->items + size * (list->count - 1);
}
