/* Checked allocation. An arena owns any number of blocks and frees them together, so a function
 * allocates all that it needs, checks `failed` once, and has one thing to release. */
#ifndef TT_ARENA_H
#define TT_ARENA_H

#include <stdbool.h>
#include <stddef.h>

typedef struct tt_arena {
    struct tt_allocation *newest;
    bool failed; /* whether any allocation has failed */
} tt_arena;

/* Zeroed and aligned for any vector. NULL only on failure, even for a count of 0. */
void *tt_allocate(tt_arena *arena, size_t count, size_t size);
#define TT_NEW(arena, type, count) ((type *)tt_allocate(arena, count, sizeof(type)))

/* For a large block that is about to be filled. Faults on small pages can take longer than the work
 * that fills them. tt_allocate does this itself. */
void tt_prefer_huge_pages(void *block, size_t bytes);

/* Frees every block. Takes the arena by value, so it may itself live in one of them. */
void tt_release(tt_arena arena);

/* Moves every block of `from` to `to`. */
void tt_hand_over(tt_arena *from, tt_arena *to);

/* A growing array of any one type. All zeros is empty; free(items) releases it. */
typedef struct tt_list {
    void *items;
    size_t count, capacity;
} tt_list;

/* Adds an uninitialised item and returns it, or NULL on failure. Earlier items may move. */
void *tt_append(tt_list *list, size_t size);
#define TT_APPEND(list, type) ((type *)tt_append(list, sizeof(type)))

#endif
