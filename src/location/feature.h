/* Which loop, cavity or cluster came or went in a topological event. */
#ifndef TT_FEATURE_H
#define TT_FEATURE_H

#include "series/stages.h"
#include "topotip/location.h"

/* Fills the location's track or cluster, given its scores. */
topotip_status tt_name_feature(const topotip_series *series, topotip_source source,
                               const tt_stage_context *stages, const topotip_event *event,
                               topotip_location *location, topotip_error *error);

#endif
