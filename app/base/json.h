/* Results as JSON. Each function returns a new reference, or NULL if memory ran out or a number was
 * not finite; each accepts NULL for a part and passes the failure on. */
#ifndef APP_BASE_JSON_H
#define APP_BASE_JSON_H

#include <jansson.h>

#include "app/prepare/groups.h"

/* These take over both references. */
json_t *append_json(json_t *array, json_t *item);
json_t *set_json(json_t *object, const char *key, json_t *value);

/* JSON cannot hold bytes that are not UTF-8, so in such text they become '?'. NULL gives null. */
json_t *text_json(const char *text);

/* The settings that can change a result. */
json_t *settings_json(const topotip_settings *settings);

/* `names` gives the row numbers of the network's cloud. */
json_t *homology_json(const topotip_network *network, const point_names *names);
json_t *comparison_json(const topotip_transport *transport, const topotip_network *target,
                        const point_names *names);

/* Writes NULL where the file is absent or is not JSON, and fails only for lack of memory. */
bool load_json(const char *path, json_t **json, topotip_error *error);

/* A file_writer whose content is a json_t. */
bool write_json(FILE *file, const void *json);

/* The spellings of the settings' enumerations, each ending in NULL. */
extern const char *const TIES_NAMES[];
extern const char *const INCIDENCE_NAMES[];
extern const char *const KERNEL_NAMES[];
extern const char *const GEODESIC_NAMES[];
extern const char *const MATCH_NAMES[];
extern const char *const FIELD_NAMES[];
extern const char *const EMBED_NAMES[];
extern const char *const PACE_NAMES[];

#endif
