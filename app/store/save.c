#include "app/store/save.h"

#include "app/base/json.h"
#include "app/store/folder.h"
#include "app/store/format.h"

static bool write_bytes(FILE *file, const void *content) {
    const topotip_bytes *bytes = content;
    return bytes->size == 0 || fwrite(bytes->data, bytes->size, 1, file) == 1;
}

bool save_results(const named_bytes *files, size_t count, const char *path, bool force,
                  topotip_error *error) {
    json_t *names = json_array();
    for (size_t i = 0; i < count; i++)
        names = append_json(names, json_string(files[i].name));
    if (!names)
        return OUT_OF_MEMORY(error);
    output_folder folder = {0};
    bool ok = claim_for_files(path, RECORD_NAME, names, force, NULL, &folder, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = stage_file(&folder, files[i].name, write_bytes, &files[i].content, error);
    ok = ok && commit_copy(&folder, names, error);
    release_folder(&folder, false);
    json_decref(names);
    return ok;
}
