/* What `homology` and `compare` print. Each returns a new reference, or NULL if memory ran out. */
#ifndef APP_STORE_CLOUD_JSON_H
#define APP_STORE_CLOUD_JSON_H

#include "app/base/json.h"
#include "app/run/clouds.h"

json_t *homology_json(const measured_cloud *cloud);
json_t *comparison_json(const comparison *pair);

#endif
