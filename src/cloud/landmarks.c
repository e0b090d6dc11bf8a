#include "cloud/landmarks.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"

/* The sorted points are taken in blocks. One that lies too far along the first coordinate to gain
 * from a new landmark is passed over. */
enum { BLOCK = 512 };

typedef struct cover {
    tt_sorted_cloud cloud;
    double *nearest_squares,
        *squares;     /* per sorted point: its squared distance to its landmark; and room */
    size_t *owners;   /* and that landmark's row */
    size_t *farthest; /* per block, the point of the widest gap */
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
        farthest = state->nearest_squares[i] > state->nearest_squares[farthest] ? i : farthest;
    }
    state->farthest[block] = farthest;
}

/* Writes the landmarks' rows and lowers *count where fewer cover all. Returns the covering radius.
 */
static double sample_farthest_points(cover *state, size_t *rows, size_t *count) {
    for (size_t i = 0; i < state->cloud.count; i++) {
        state->nearest_squares[i] = INFINITY;
        state->farthest[i / BLOCK] = i;
    }
    size_t next = 0, chosen = 0;
    while (chosen < *count && state->nearest_squares[next] > 0) {
        const size_t landmark = next;
        rows[chosen++] = state->cloud.rows[landmark];
        for (size_t block = 0; block * BLOCK < state->cloud.count; block++) {
            cover_block(state, landmark, block);
            next = block == 0 || state->nearest_squares[state->farthest[block]] >
                                     state->nearest_squares[next]
                       ? state->farthest[block]
                       : next;
        }
    }
    *count = chosen;
    return sqrt(state->nearest_squares[next]) * state->cloud.unit;
}

topotip_status tt_keep_landmarks(size_t count, tt_arena *scratch, tt_arena *arena,
                                 topotip_prepared *prepared) {
    const topotip_frame whole = prepared->frame;
    const size_t n = whole.cloud.count;
    cover state = {.nearest_squares = TT_NEW(scratch, double, n),
                   .squares = TT_NEW(scratch, double, n),
                   .owners = TT_NEW(scratch, size_t, n),
                   .farthest = TT_NEW(scratch, size_t, n / BLOCK + 1)};
    size_t *rows = TT_NEW(arena, size_t, count), *owners = TT_NEW(arena, size_t, n);
    uint64_t *ids = whole.ids ? TT_NEW(arena, uint64_t, count) : NULL;
    double *masses = TT_NEW(arena, double, count);
    TT_TRY(tt_sort_cloud(whole.cloud, scratch, &state.cloud));
    tt_transpose_points(&state.cloud.space, scratch);
    if (scratch->failed || arena->failed)
        return TOPOTIP_NO_MEMORY;
    const double radius = sample_farthest_points(&state, rows, &count);
    qsort(rows, count, sizeof *rows, tt_ascending_sizes);
    for (size_t k = 0; k < count; k++) {
        owners[rows[k]] = k;
        if (ids)
            ids[k] = whole.ids[rows[k]];
    }
    for (size_t i = 0; i < n; i++)
        masses[owners[state.cloud.rows[i]] = owners[state.owners[i]]] += state.cloud.masses[i];
    *prepared = (topotip_prepared){
        {whole.time, tt_copy_rows(whole.cloud, rows, count, arena), ids}, rows, owners, n, radius};
    prepared->frame.cloud.weights = masses;
    return TOPOTIP_OK;
}
