/* Points in the plane, with the order of their edges and the edges' lunes, but with no list of
 * edges. An edge's lune is the points that older edges join to both its ends. */
#ifndef TT_PLANE_H
#define TT_PLANE_H

#include "cloud/delaunay.h"
#include "homology/filtration.h"

typedef struct tt_plane {
    tt_mesh mesh;
    /* Set once two lengths are neither clearly tied nor clearly apart. Only the order of all the
     * edges settles that, so what was found here must then be found by the sweep. */
    bool in_doubt;
    uint32_t *queue, *visits, visit; /* of the search for a lune, per point */
} tt_plane;

/* An edge whose length is left squared. */
typedef struct tt_segment {
    double square;
    uint32_t high, low;
} tt_segment;

topotip_status tt_plane_init(tt_matrix points, const volatile int *cancel, tt_arena *arena,
                             tt_plane *plane);

static inline const double *tt_place_of(const tt_plane *plane, uint32_t point) {
    return tt_row(plane->mesh.points, point);
}

static inline tt_segment tt_segment_between(const tt_plane *plane, uint32_t a, uint32_t b) {
    return (tt_segment){tt_squared_distance(tt_place_of(plane, a), tt_place_of(plane, b), 2),
                        a > b ? a : b, a > b ? b : a};
}

static inline bool tt_is_same_segment(tt_segment a, tt_segment b) {
    return a.high == b.high && a.low == b.low;
}

/* In the order of tt_order_edges. */
static inline bool tt_enters_before(tt_plane *plane, tt_segment a, tt_segment b) {
    const double gap = a.square < b.square ? b.square - a.square : a.square - b.square,
                 tolerance = 2 * TT_TIE_TOLERANCE * b.square;
    if (gap > 4 * tolerance)
        return a.square < b.square;
    if (gap > tolerance / 4)
        plane->in_doubt = true;
    return a.high != b.high ? a.high > b.high : a.low > b.low;
}

bool tt_is_in_lune(tt_plane *plane, tt_segment edge, uint32_t point);

/* The apex of the edge's first triangle, and that of the first on its other side. Either is TT_NONE
 * if there is none. */
typedef struct tt_apexes {
    uint32_t first, opposite;
} tt_apexes;

tt_apexes tt_find_apexes(tt_plane *plane, tt_segment edge);

#endif
