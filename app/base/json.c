#include "app/base/json.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

json_t *append_json(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *set_json(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *merge_json(json_t *object, json_t *more) {
    if (json_object_update_new(object, more) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *concatenate_json(json_t *array, json_t *more) {
    const bool joined = json_array_extend(array, more) == 0;
    json_decref(more);
    if (joined)
        return array;
    json_decref(array);
    return NULL;
}

json_t *finite_json(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *reals_json(const double *values, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        array = append_json(array, finite_json(values[i]));
    return array;
}

json_t *escaped_json(const char *text, escaping how) {
    if (!text)
        return json_null();
    char *escaped = escape_text(text, how);
    json_t *json = json_string(escaped);
    free(escaped);
    return json;
}

json_t *text_json(const char *text) {
    return escaped_json(text, TO_STORE);
}

bool load_json(const char *path, json_t **json, topotip_error *error) {
    errno = 0;
    *json = json_load_file(path, 0, NULL);
    if (!*json && errno == ENOMEM)
        return OUT_OF_MEMORY(error);
    return true;
}

bool write_json(FILE *file, const void *json) {
    return json && json_dumpf(json, file, JSON_INDENT(1)) == 0 && fputc('\n', file) != EOF;
}

bool write_json_file(const char *path, json_t *json, topotip_error *error) {
    const bool ok = write_file(path, write_json, json, error);
    json_decref(json);
    return ok;
}
