/* Building JSON. A function that makes a value returns a new reference, or NULL if memory ran out.
 * It accepts NULL for a part and passes the failure on, so that only the whole need be checked. */
#ifndef APP_BASE_JSON_H
#define APP_BASE_JSON_H

#include <jansson.h>

#include "app/base/escapes.h"
#include "app/base/output.h"

/* These take over both references, and return the first. */
json_t *append_json(json_t *array, json_t *item);
json_t *set_json(json_t *object, const char *key, json_t *value);
json_t *merge_json(json_t *object, json_t *more);
json_t *concatenate_json(json_t *array, json_t *more);

/* NULL gives null. */
json_t *escaped_json(const char *text, escaping how);
/* A user's text, escaped as in the tables. */
json_t *text_json(const char *text);
/* null for NaN and infinity. */
json_t *finite_json(double value);
json_t *reals_json(const double *values, size_t count);

/* Writes NULL where the file is absent or is not JSON, and fails only for lack of memory. */
bool load_json(const char *path, json_t **json, topotip_error *error);
/* A file_writer whose content is a json_t. */
bool write_json(FILE *file, const void *json);
/* As write_file. Takes over the value. */
bool write_json_file(const char *path, json_t *json, topotip_error *error);

#endif
