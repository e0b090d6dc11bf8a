/* The answers about one cloud, and about two. */
#ifndef APP_RUN_CLOUDS_H
#define APP_RUN_CLOUDS_H

#include "app/prepare/groups.h"
#include "topotip/transport.h"

/* An input of one frame, with its network. */
typedef struct measured_cloud {
    input_group group;
    topotip_prepared *prepared;
    point_names names;
    topotip_network *network;
} measured_cloud;

/* Of one input or two, side by side. Both are standardised as the first is. Start from all zeros,
 * and free them on failure too. */
topotip_status measure_clouds(const input_series *inputs, size_t count,
                              const topotip_settings *settings, measured_cloud *clouds,
                              topotip_error *error);
void free_cloud(measured_cloud *cloud);

/* At the scale of the first. */
topotip_status compare_clouds(const measured_cloud clouds[2], const topotip_settings *settings,
                              bool keep_couplings, topotip_transport **transport,
                              topotip_error *error);

#endif
