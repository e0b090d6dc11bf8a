/* A cloud's distinct points, and the way back from them to the caller's rows. */
#ifndef TT_VERTICES_H
#define TT_VERTICES_H

#include "cloud/cloud.h"
#include "homology/chain.h"
#include "homology/components.h"
#include "topotip/network.h"

typedef struct tt_vertices {
    tt_space space;
    size_t row_count;
    size_t *places;        /* per vertex, where its copies start in the sorted cloud */
    size_t *first_rows;    /* per vertex, the first row that holds it */
    size_t *vertex_of_row; /* per row */
    bool *marks;           /* per vertex; all false between calls */
} tt_vertices;

/* Vertices are numbered by coordinates for geometric ties, and by row for index ties. Their
 * points may be the cloud's own. */
topotip_status tt_list_vertices(const tt_sorted_cloud *cloud, topotip_ties ties, tt_arena *arena,
                                tt_vertices *vertices);

/* These give a bar its points, simplices and edges, in `arena`. */
topotip_status tt_attach_cycle(const tt_vertices *vertices, const tt_list *terms, tt_arena *arena,
                               topotip_bar *bar);
topotip_status tt_attach_component(const tt_vertices *vertices, const tt_filtration *filtration,
                                   const tt_components *components, const tt_merge *merge,
                                   tt_arena *arena, topotip_bar *bar);

#endif
