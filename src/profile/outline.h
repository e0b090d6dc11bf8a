/* The cloud's outline in open space: how long it is, how elongated and how hollow. */
#ifndef TT_OUTLINE_H
#define TT_OUTLINE_H

#include "profile/shape.h"

/* Writes each point's place along the two axes of greatest spread, or the only one, in `arena`. The
 * sample is coordinates in open space. */
topotip_status tt_project_on_plane(const tt_sample *sample, tt_arena *arena, tt_matrix *plane);

/* From those places, and the size that the profile already has. */
void tt_measure_length(const tt_sample *sample, tt_matrix plane, const tt_shape *shape,
                       topotip_profile *profile);

void tt_measure_hollowness(const tt_sample *sample, const tt_shape *shape,
                           topotip_profile *profile);

#endif
