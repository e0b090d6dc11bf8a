#include "app/store/changes.h"

#include <string.h>
#include <unistd.h>

#include "app/base/paths.h"
#include "app/store/checksums.h"
#include "app/store/first_format.h"
#include "app/store/format.h"
#include "app/store/listing.h"

static void add_change(name_list *list, const char *name, bool is_missing) {
    const size_t length = strlen(list->text);
    snprintf(list->text + length, sizeof list->text - length, "%s%s %s", length > 0 ? ", " : "",
             name, is_missing ? "is missing" : "has changed");
}

static void note_change(folder_changes *changes, const char *folder, const char *name) {
    const bool is_missing = access(join_path(folder, name).text, F_OK) != 0;
    const bool is_picture = is_figure(name) || strcmp(name, PAGE_NAME) == 0;
    if (strcmp(name, SOLVED_NAME) == 0)
        changes->has_damaged_cache = !is_missing;
    else if (is_picture && is_missing)
        changes->lacks_picture = true;
    else if (is_missing && strcmp(name, RECORD_NAME) != 0)
        add_change(&changes->removed, name, true);
    else
        add_change(is_picture ? &changes->pictures : &changes->results, name, is_missing);
}

/* Version 0.1 wrote none, and gave only a run's record a format. */
static bool needs_checksums(const json_t *record) {
    return json_object_get(record, CHECKSUMS_KEY) ||
           json_integer_value(json_object_get(record, "format_version")) > 1;
}

bool find_record_changes(const char *folder, const char *record_name, const json_t *record,
                         folder_changes *changes, topotip_error *error) {
    *changes = (folder_changes){0};
    bool is_intact = record || !has_lost_record(folder, record_name);
    const json_t *expected = json_object_get(json_object_get(record, CHECKSUMS_KEY), record_name);
    if (needs_checksums(record) &&
        !has_checksum(join_path(folder, record_name).text, expected, true, NULL, &is_intact, error))
        return false;
    changes->has_changed_record = !is_intact;
    if (!is_intact)
        note_change(changes, folder, record_name);
    return true;
}

static bool check_file_of(const char *folder, const json_t *record, const char *name,
                          const volatile int *cancel, bool *is_intact, topotip_error *error) {
    const json_t *checksums = json_object_get(record, CHECKSUMS_KEY);
    if (!checksums)
        return looks_whole(folder, record, name, cancel, is_intact, error);
    return has_checksum(join_path(folder, name).text, json_object_get(checksums, name), false,
                        cancel, is_intact, error);
}

/* The other files are checked even where the record has changed, to name all that was edited. */
bool find_changes(const char *folder, const char *record_name, const json_t *record,
                  const volatile int *cancel, folder_changes *changes, topotip_error *error) {
    if (!find_record_changes(folder, record_name, record, changes, error))
        return false;
    if (changes->has_changed_record && !json_object_get(record, CHECKSUMS_KEY))
        return true;
    json_t *names = with_files_of(json_array(), record);
    bool ok = names || OUT_OF_MEMORY(error);
    for (size_t i = 0; ok && i < json_array_size(names); i++) {
        const char *name = name_at(names, i);
        bool is_intact = true;
        ok = strcmp(name, record_name) == 0 ||
             check_file_of(folder, record, name, cancel, &is_intact, error);
        if (!is_intact)
            note_change(changes, folder, name);
    }
    json_decref(names);
    return ok;
}

static bool refuse(const char *folder, const folder_changes *changes, const char *remedy,
                   topotip_error *error) {
    const char *const lists[] = {changes->results.text, changes->removed.text,
                                 changes->pictures.text};
    set_failure(error, TOPOTIP_CALLBACK_FAILED, "%s is not as topotip wrote it", folder);
    const char *separator = ": ";
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        if (*lists[i]) {
            extend_failure(error, "%s%s", separator, lists[i]);
            separator = ", ";
        }
    extend_failure(error, ". Copy any edits of yours to another file, and then %s", remedy);
    return false;
}

bool check_may_overwrite(const char *folder, const folder_changes *changes, topotip_error *error) {
    return (!*changes->results.text && !*changes->pictures.text) ||
           refuse(folder, changes,
                  "add " OPT("force=True") " to write the results anew; or choose another folder",
                  error);
}

bool check_may_read(const char *folder, const folder_changes *changes, topotip_error *error) {
    return (!*changes->results.text && !*changes->removed.text) ||
           refuse(folder, changes,
                  "repeat the run with " OPT("force=True") ", which writes the results anew",
                  error);
}
