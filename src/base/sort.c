/* Bottom-up merge sort, from runs that qsort orders in a few milliseconds each. */
#include "base/sort.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/work.h"

enum { FIRST_RUN = 1 << 15 };

typedef struct sort_job {
    size_t count, size;
    tt_compare_fn compare;
    const volatile int *cancel;
} sort_job;

/* Merges the two runs of `length` items that begin at `first`. Either may be cut off by the end. */
static topotip_status merge_runs(sort_job job, const char *from, char *to, size_t first,
                                 size_t length) {
    const size_t size = job.size;
    const size_t middle = tt_min(first + length, job.count),
                 end = tt_min(middle + length, job.count);
    size_t left = first, right = middle;
    for (size_t i = first; i < end; i++) {
        TT_TRY(tt_check_cancel_at(job.cancel, i));
        const bool take_left =
            right == end ||
            (left < middle && job.compare(from + left * size, from + right * size) <= 0);
        memcpy(to + i * size, from + (take_left ? left : right) * size, size);
        if (take_left)
            left++;
        else
            right++;
    }
    return TOPOTIP_OK;
}

static topotip_status merge_all_runs(sort_job job, char *items, char *workspace) {
    char *from = items, *to = workspace;
    for (size_t length = FIRST_RUN; length < job.count; length *= 2) {
        for (size_t first = 0; first < job.count; first += 2 * length)
            TT_TRY(merge_runs(job, from, to, first, length));
        char *merged = to;
        to = from;
        from = merged;
    }
    if (from != items)
        memcpy(items, from, job.count * job.size);
    return TOPOTIP_OK;
}

topotip_status tt_sort(void *items, size_t count, size_t size, tt_compare_fn compare,
                       const volatile int *cancel) {
    for (size_t first = 0; first < count; first += FIRST_RUN) {
        TT_TRY(tt_check_cancel(cancel));
        qsort((char *)items + first * size, tt_min(FIRST_RUN, count - first), size, compare);
    }
    if (count <= FIRST_RUN)
        return TOPOTIP_OK;
    char *workspace = malloc(count * size);
    if (!workspace)
        return TOPOTIP_NO_MEMORY;
    const topotip_status status =
        merge_all_runs((sort_job){count, size, compare, cancel}, items, workspace);
    free(workspace);
    return status;
}
