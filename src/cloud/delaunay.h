/* The Delaunay triangulation of points in the plane. Qhull takes several times as long for it as
 * the whole of planar homology does, and merges or joggles points that lie on one circle. */
#ifndef TT_DELAUNAY_H
#define TT_DELAUNAY_H

#include <stdint.h>

#include "base/linalg.h"

/* An edge in one direction. Its number and its reverse's differ in the lowest bit. */
typedef struct tt_arc {
    uint32_t origin;      /* TT_NO_ORIGIN if the arc is not in use */
    uint32_t left, right; /* the next arcs from that origin, anticlockwise and clockwise */
} tt_arc;

#define TT_NO_ORIGIN UINT32_MAX

typedef struct tt_mesh {
    tt_matrix points;
    tt_arc *arcs;
    uint32_t arc_count;
    uint32_t *first_arcs; /* per point, one that leaves it */
    uint32_t outer_arc;   /* one with the outside of the hull on its left */
} tt_mesh;

static inline uint32_t tt_reverse(uint32_t arc) {
    return arc ^ 1;
}

static inline uint32_t tt_end_of(const tt_mesh *mesh, uint32_t arc) {
    return mesh->arcs[tt_reverse(arc)].origin;
}

/* Whether they are two or more, of two coordinates that cloud/predicates.h can take. */
bool tt_can_triangulate(tt_matrix points);

/* The points are distinct, in ascending order of x and then of y. The mesh borrows them. */
topotip_status tt_triangulate(tt_matrix points, const volatile int *cancel, tt_arena *arena,
                              tt_mesh *mesh);

#endif
