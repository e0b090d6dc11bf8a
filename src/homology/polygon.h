/* When the hole in one face of a plane graph is filled. */
#ifndef TT_POLYGON_H
#define TT_POLYGON_H

#include "homology/plane.h"

typedef struct tt_polygon {
    const uint32_t *corners; /* in order. One that the boundary passes twice comes twice */
    size_t count;
} tt_polygon;

/* Faces of more corners are worked by the sweep, which is then the faster. */
enum { TT_SMALL_POLYGON = 384 };

typedef struct tt_polygon_solver {
    tt_plane *plane;
    const topotip_settings *settings;
    double room;    /* as in a filtration */
    int32_t *table; /* a value per pair of a small face's corners */
    tt_edge *ties;  /* the same */
} tt_polygon_solver;

/* For faces of up to `most_corners`. Check arena->failed before use. */
void tt_allocate_polygon_tables(size_t most_corners, tt_arena *arena, tt_polygon_solver *solver);

/* Writes the edge whose triangles kill the loop round a face of the relative neighbourhood
 * graph. */
topotip_status tt_fill_polygon(const tt_polygon_solver *solver, tt_polygon polygon,
                               tt_segment *death);

#endif
