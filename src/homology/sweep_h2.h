/* The persistence pairs of H2, in one sweep over the edges. */
#ifndef TT_SWEEP_H2_H
#define TT_SWEEP_H2_H

#include "homology/simplex.h"

/* As tt_sweep_h1, given its pairs as `loops`. Some pairs of length zero are left out. */
topotip_status tt_sweep_h2(const tt_filtration *filtration, const tt_list *loops, tt_list *pairs);

/* Writes the tetrahedron that kills a triangle whose pair is neither apparent nor listed. */
topotip_status tt_find_unlisted_death(const tt_filtration *filtration, tt_simplex triangle,
                                      tt_simplex *death);

#endif
