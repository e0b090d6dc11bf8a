/* The answers about one cloud, and about two. */
#ifndef IO_CLOUDS_H
#define IO_CLOUDS_H

#include "io/input/groups.h"
#include "topotip/transport.h"

/* An input of one frame, with its network. */
typedef struct described_cloud {
    input_group group;
    topotip_prepared *prepared;
    point_names names;
    topotip_network *network;
} described_cloud;

/* It is standardised as `reference` was, or by itself if that is NULL. Free it on failure too. */
topotip_status describe_cloud(const input_series *input, const described_cloud *reference,
                              const topotip_settings *settings, described_cloud *cloud,
                              topotip_error *error);
void free_cloud(described_cloud *cloud);

/* At the scale of the first. */
topotip_status compare_clouds(const described_cloud clouds[2], const topotip_settings *settings,
                              bool keep_couplings, topotip_transport **transport,
                              topotip_error *error);

#endif
