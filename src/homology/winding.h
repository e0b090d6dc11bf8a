/* Telling a periodic box's own loops and cavities from those of the points in it. */
#ifndef TT_WINDING_H
#define TT_WINDING_H

#include "cloud/space.h"
#include "homology/chain.h"

/* Whether the cycle goes round the box. `terms` are its edges or triangles, on the points of a
 * space that has a lattice. */
bool tt_winds_round_box(const tt_space *space, const tt_list *terms);

#endif
