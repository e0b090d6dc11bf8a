/* A watershed is a minimum spanning forest with a tree per seed (Cousty, Bertrand, Najman and
 * Couprie, 2009). So this is Kruskal's algorithm, which takes the links from the densest down and
 * never joins two seeds. */
#include "profile/watershed.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/union_find.h"
#include "base/work.h"
#include "topotip/indicators.h"

typedef struct graph_link {
    double height; /* the density at its lower end; -1 if it is longer than the kernel's radius */
    double square;
    uint32_t ends[2];
} graph_link;

static int highest_first(const void *left, const void *right) {
    const graph_link *a = left, *b = right;
    if (a->height != b->height)
        return TT_COMPARE(b->height, a->height);
    if (a->square != b->square)
        return TT_COMPARE(a->square, b->square);
    return a->ends[0] != b->ends[0] ? TT_COMPARE(a->ends[0], b->ends[0])
                                    : TT_COMPARE(a->ends[1], b->ends[1]);
}

/* Returns their number. */
static size_t sort_links(const tt_density *kde, size_t scale, graph_link *links) {
    const double *densities = tt_row(kde->densities, scale);
    size_t count = 0;
    for (size_t point = 0; point < kde->count; point++)
        for (size_t i = kde->graph.starts[point]; i < kde->graph.starts[point + 1]; i++) {
            const tt_keyed_point other = kde->graph.links[i];
            const bool is_long = other.key * kde->inverse_squares[scale] > 1;
            if (other.row > point)
                links[count++] =
                    (graph_link){is_long ? -1 : fmin(densities[point], densities[other.row]),
                                 other.key,
                                 {(uint32_t)point, (uint32_t)other.row}};
        }
    qsort(links, count, sizeof *links, highest_first);
    return count;
}

static void plant_seeds(const tt_density *kde, tt_seeds seeds, size_t *labels) {
    for (size_t i = 0; i < kde->count; i++)
        labels[i] = TOPOTIP_NONE;
    labels[seeds.highest] = seeds.count;
    for (size_t k = 0; k < seeds.count; k++)
        labels[seeds.modes[k]] = k;
}

static void join(graph_link joining, uint32_t *parents, size_t *labels) {
    const uint32_t a = tt_find_root(parents, joining.ends[0]);
    const uint32_t b = tt_find_root(parents, joining.ends[1]);
    if (labels[a] == TOPOTIP_NONE)
        parents[a] = b;
    else if (labels[b] == TOPOTIP_NONE)
        parents[b] = a;
}

/* The point of the estimate that is nearest to one of the sample's. */
static uint32_t nearest_in(const tt_density *kde, size_t point) {
    if (kde->count == kde->whole.points.rows)
        return (uint32_t)point;
    uint32_t nearest = 0;
    double least = INFINITY;
    for (uint32_t i = 0; i < kde->count; i++) {
        const double square = tt_squared_between(&kde->whole, point, kde->rows[i]);
        if (square < least) {
            least = square;
            nearest = i;
        }
    }
    return nearest;
}

topotip_status tt_watershed(const tt_sample *sample, const tt_density *kde, tt_seeds seeds,
                            tt_arena *arena, size_t *basins) {
    graph_link *links = TT_NEW(arena, graph_link, kde->graph.starts[kde->count]);
    uint32_t *parents = TT_NEW(arena, uint32_t, kde->count);
    size_t *labels = TT_NEW(arena, size_t, kde->count); /* of the roots */
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (uint32_t i = 0; i < kde->count; i++)
        parents[i] = i;
    plant_seeds(kde, seeds, labels);
    const size_t count = sort_links(kde, seeds.scale, links);
    for (size_t i = 0; i < count; i++)
        join(links[i], parents, labels);
    /* The graph is connected, so every root now has a seed. */
    for (size_t point = 0; point < sample->count; point++) {
        TT_TRY(tt_check_cancel(sample->cancel));
        basins[point] = labels[tt_find_root(parents, nearest_in(kde, point))];
    }
    return TOPOTIP_OK;
}
