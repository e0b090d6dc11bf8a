#include "app/store/save.h"

#include "app/base/json.h"
#include "app/store/folder.h"
#include "app/store/format.h"

static bool write_bytes(FILE *file, const void *content) {
    const topotip_bytes *bytes = content;
    return bytes->size == 0 || fwrite(bytes->data, bytes->size, 1, file) == 1;
}

/* The paths that the record names. That of data in memory is no file's, and so does no harm. */
static bool list_inputs(topotip_bytes record, path_list *inputs, topotip_error *error) {
    json_t *json = json_loadb(record.data, record.size, 0, NULL);
    const json_t *paths = json_object_get(json, "inputs");
    bool ok = json || OUT_OF_MEMORY(error); /* it was read as JSON before */
    for (size_t i = 0; ok && i < json_array_size(paths); i++) {
        const char *input = json_string_value(json_array_get(paths, i));
        ok = !input || add_path(inputs, input, error);
    }
    json_decref(json);
    return ok;
}

bool save_results(const named_bytes *files, size_t count, const char *path, bool force,
                  topotip_error *error) {
    json_t *names = json_array();
    for (size_t i = 0; i < count; i++)
        names = append_json(names, json_string(files[i].name));
    if (!names)
        return OUT_OF_MEMORY(error);
    output_folder folder = {0};
    path_list inputs = {0};
    bool ok = list_inputs(files[count - 1].content, &inputs, error) &&
              claim_for_files(path, RECORD_NAME, names, force, &inputs, &folder, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = stage_file(&folder, files[i].name, write_bytes, &files[i].content, error);
    ok = ok && commit_copy(&folder, names, error);
    release_folder(&folder, false);
    free_paths(&inputs);
    json_decref(names);
    return ok;
}
