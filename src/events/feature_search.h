/* The search for clusters, loops and cavities that come or go. */
#ifndef TT_FEATURE_SEARCH_H
#define TT_FEATURE_SEARCH_H

#include "events/change.h"

/* `changes` holds the steps and drifts. A step at which a feature comes or goes becomes
 * topological, and any other such change is appended. */
topotip_status tt_find_features(const tt_evidence *evidence, tt_list *changes);

#endif
