/* Where the change is: cycles paired one to one, and their change of entropy spread over points. */
#ifndef TT_FIELD_H
#define TT_FIELD_H

#include "base/linalg.h"
#include "topotip/transport.h"

/* `gains` is target cycles x reference cycles: what pairing two saves over sending both to the
 * diagonal. Writes a partner, or TOPOTIP_DIAGONAL, per target cycle. */
topotip_status tt_match_cycles(tt_matrix gains, size_t *partners);

/* Equations (18) to (20). Adds to `field`, which has a value per row of the target. */
void tt_point_field(const topotip_network *reference, const topotip_network *target,
                    const size_t *partners, double *field);

/* Each target point's share of `geom`, if it stems from the reference's row `origins[row]`: the
 * mean, over the others, of the squared change in their affinity. An origin of SIZE_MAX gives 0. */
topotip_status tt_geom_field(const topotip_network *reference, const topotip_network *target,
                             const size_t *origins, const topotip_settings *settings, double scale,
                             double *field);

#endif
