/* H1 in the plane, in about N log N and with the sweep's bars and cycles. After Clemot, Digne and
 * Tierny (arXiv 2502.20215): loops are born at edges of the relative neighbourhood graph, and each
 * face of that graph holds one hole, which is filled from the face's own corners. */
#ifndef TT_PLANAR_H
#define TT_PLANAR_H

#include "homology/plane.h"
#include "homology/simplex.h"

typedef struct tt_planar {
    tt_plane plane;
    const tt_filtration *filtration;
    uint32_t *deaths; /* by the rank of an edge, that of the one that kills its loop; or TT_NONE */
} tt_planar;

bool tt_is_planar(const tt_space *vertices, const topotip_settings *settings);

/* Makes a filtration of just that graph and the edges at which loops die, and appends the pairs as
 * tt_sweep_h1 does, but with only each simplex's size and youngest edge. Nothing holds if the plane
 * is then in doubt. Free the filtration's edges, on failure too. */
topotip_status tt_find_planar_pairs(const tt_space *vertices, double room,
                                    const topotip_settings *settings, tt_arena *arena,
                                    tt_filtration *filtration, tt_planar *planar, tt_list *pairs);

#endif
