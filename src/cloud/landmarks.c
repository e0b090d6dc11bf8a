#include "cloud/landmarks.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/work.h"

/* The sorted points are taken in blocks. A block is skipped if its first coordinates alone put it
 * farther from a new landmark than any of its points is from an old one. */
enum { BLOCK = 512 };

typedef struct cover {
    tt_sorted_cloud cloud;
    const volatile int *cancel;
    double *nearest_squares; /* per sorted point, the squared distance to its nearest landmark */
    size_t *owners;          /* per sorted point, that landmark's row */
    size_t *farthest;        /* per block, its point that is farthest from the landmarks */
    double *squares;         /* workspace, per sorted point */
    double radius;           /* of the finished cover */
} cover;

static void cover_block(cover *state, size_t landmark, size_t block) {
    const tt_space *space = &state->cloud.space;
    const size_t first = block * BLOCK, end = tt_min(first + BLOCK, state->cloud.count);
    const double x = *tt_row(space->points, landmark);
    const double reach =
        fmax(fmax(*tt_row(space->points, first) - x, x - *tt_row(space->points, end - 1)), 0);
    if (tt_is_euclidean(space) && reach * reach > state->nearest_squares[state->farthest[block]])
        return;
    tt_squared_distances_from(space, landmark, first, end, state->squares);
    size_t farthest = first;
    for (size_t i = first; i < end; i++) {
        if (state->squares[i] < state->nearest_squares[i]) {
            state->nearest_squares[i] = state->squares[i];
            state->owners[i] = state->cloud.rows[landmark];
        }
        if (state->nearest_squares[i] > state->nearest_squares[farthest])
            farthest = i;
    }
    state->farthest[block] = farthest;
}

/* Writes the landmarks' rows and the radius. Lowers *count where fewer landmarks cover all. */
static topotip_status sample_farthest_points(cover *state, size_t *rows, size_t *count) {
    for (size_t i = 0; i < state->cloud.count; i++) {
        state->nearest_squares[i] = INFINITY;
        state->farthest[i / BLOCK] = i;
    }
    size_t next = 0, chosen = 0;
    while (chosen < *count && state->nearest_squares[next] > 0) {
        const size_t landmark = next;
        rows[chosen++] = state->cloud.rows[landmark];
        for (size_t block = 0; block * BLOCK < state->cloud.count; block++) {
            TT_TRY(tt_check_cancel(state->cancel));
            cover_block(state, landmark, block);
            const size_t candidate = state->farthest[block];
            if (block == 0 || state->nearest_squares[candidate] > state->nearest_squares[next])
                next = candidate;
        }
    }
    *count = chosen;
    state->radius = sqrt(state->nearest_squares[next]) * state->cloud.unit;
    return TOPOTIP_OK;
}

topotip_status tt_keep_landmarks(size_t count, const volatile int *cancel, tt_arena *scratch,
                                 tt_arena *arena, topotip_prepared *prepared) {
    const topotip_frame whole = prepared->frame;
    const size_t n = whole.cloud.count;
    tt_hand_over(arena, scratch);
    cover state = {.cancel = cancel,
                   .nearest_squares = TT_NEW(scratch, double, n),
                   .squares = TT_NEW(scratch, double, n),
                   .owners = TT_NEW(scratch, size_t, n),
                   .farthest = TT_NEW(scratch, size_t, n / BLOCK + 1)};
    size_t *rows = TT_NEW(arena, size_t, count), *owners = TT_NEW(arena, size_t, n);
    uint64_t *ids = whole.ids ? TT_NEW(arena, uint64_t, count) : NULL;
    double *masses = TT_NEW(arena, double, count);
    TT_TRY(tt_order_cloud(whole.cloud, cancel, scratch, &state.cloud));
    tt_transpose_points(&state.cloud.space, scratch);
    if (scratch->failed || arena->failed)
        return TOPOTIP_NO_MEMORY;
    TT_TRY(sample_farthest_points(&state, rows, &count));
    qsort(rows, count, sizeof *rows, tt_ascending_sizes);
    for (size_t k = 0; k < count; k++) {
        owners[rows[k]] = k;
        if (ids)
            ids[k] = whole.ids[rows[k]];
    }
    for (size_t i = 0; i < n; i++) {
        TT_TRY(tt_check_cancel_at(cancel, i));
        const size_t landmark = owners[state.owners[i]];
        owners[state.cloud.rows[i]] = landmark;
        masses[landmark] += state.cloud.masses[i];
    }
    *prepared = (topotip_prepared){
        .frame = {whole.time, tt_copy_rows(whole.cloud, rows, count, arena), ids},
        .rows = rows,
        .landmark_of_row = owners,
        .source_rows = n,
        .covering_radius = state.radius};
    prepared->frame.cloud.weights = masses;
    return TOPOTIP_OK;
}
