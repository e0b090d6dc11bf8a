/* topotip: whether, when and where the shape of a changing point cloud tips.
 *
 * Throughout the API, inputs are borrowed and never changed, matrices are row-major, and each
 * result has one free function, which accepts NULL. The library keeps no global state, so any
 * function may be called from several threads at once. docs/method.md defines every quantity. */
#ifndef TOPOTIP_H
#define TOPOTIP_H

#include "topotip/bands.h"
#include "topotip/cancel.h"
#include "topotip/cloud.h"
#include "topotip/events.h"
#include "topotip/geodesic.h"
#include "topotip/indicators.h"
#include "topotip/location.h"
#include "topotip/memo.h"
#include "topotip/models.h"
#include "topotip/moments.h"
#include "topotip/monitor.h"
#include "topotip/network.h"
#include "topotip/pairs.h"
#include "topotip/preparation.h"
#include "topotip/series.h"
#include "topotip/settings.h"
#include "topotip/signals.h"
#include "topotip/status.h"
#include "topotip/transport.h"
#include "topotip/umap.h"

#endif
