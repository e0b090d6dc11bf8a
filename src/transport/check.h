/* Refusing a comparison that is too large. */
#ifndef TT_TRANSPORT_CHECK_H
#define TT_TRANSPORT_CHECK_H

#include "transport/features.h"

/* Of a solve between `cloud`, whose work this is, and one like it. */
topotip_status tt_check_side(tt_workload work, topotip_cloud cloud, double scale,
                             topotip_error *error);

/* Of a solve between these two, on both of which the plan and the coupling depend. */
topotip_status tt_check_pair(const tt_features *reference, const tt_features *target,
                             const topotip_settings *settings, bool couplings,
                             topotip_error *error);

#endif
