/* UMAP (McInnes, Healy and Melville, arXiv 1802.03426), into the plane. */
#ifndef TOPOTIP_UMAP_H
#define TOPOTIP_UMAP_H

#include "topotip/cloud.h"
#include "topotip/settings.h"

#define TOPOTIP_MAX_UMAP_POINTS 2000000

/* Writes count x 2 places, with 15 neighbours and a least distance of 0.1. The cloud is coordinates
 * in open space, and its weights play no part. Of the settings, the seed, the threads and `cancel`
 * are used; the result depends on neither the threads nor the order of the rows. */
TOPOTIP_API topotip_status topotip_umap(topotip_cloud cloud, const topotip_settings *settings,
                                        double *places, topotip_error *error);

#endif
