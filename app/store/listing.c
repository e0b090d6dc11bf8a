#include "app/store/listing.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#include "app/base/json.h"
#include "app/store/format.h"

bool load_record(const char *path, json_t **record, topotip_error *error) {
    if (!load_json(path, record, error))
        return false;
    const char *program = json_string_value(json_object_get(*record, "program"));
    if (program && strcmp(program, "topotip") == 0)
        return true;
    json_decref(*record);
    *record = NULL;
    return true;
}

const char *name_at(const json_t *names, size_t place) {
    return json_string_value(json_array_get(names, place));
}

bool is_listed(const json_t *names, const char *name) {
    for (size_t i = 0; i < json_array_size(names); i++)
        if (name_at(names, i) && strcmp(name_at(names, i), name) == 0)
            return true;
    return false;
}

bool is_figure(const char *name) {
    return strncmp(name, FIGURES_FOLDER "/", strlen(FIGURES_FOLDER "/")) == 0;
}

/* Of a file that is not hidden, in the folder itself or among its figures. */
static bool is_plain_name(const char *name) {
    if (is_figure(name))
        name += strlen(FIGURES_FOLDER "/");
    return *name != '\0' && *name != '.' && !strchr(name, '/');
}

json_t *with_plain_names(json_t *names, const json_t *more) {
    for (size_t i = 0; i < json_array_size(more); i++) {
        const char *name = name_at(more, i);
        if (name && is_plain_name(name))
            names = append_json(names, json_string(name));
    }
    return names;
}

json_t *with_files_of(json_t *names, const json_t *record) {
    return with_plain_names(names, json_object_get(record, "files"));
}

/* A table's comes after any column of groups. The first pattern that fits counts. */
static const char *beginning_of(const char *name) {
    static const char *const beginnings[][2] = {
        {"curves.csv", "time,tau,"},
        {"events.csv", "kind,time,"},
        {"bars.csv", "time,cycle,"},
        {"cycles.csv", "time,cycle,"},
        {"edges.csv", "time,cycle,"},
        {"triangles.csv", "time,cycle,"},
        {"points.csv", "time,point,"},
        {"field.csv", "time,point,"},
        {"changes.csv", "event,time,"},
        {"drivers.csv", "event,coordinate,"},
        {"pairs.csv", "time,"},
        {"boxes.csv", "time,edge,"},
        {"signal_outline.csv", "time,until,"},
        {"signal_windows.csv", "time,start"},
        {"regions.csv", "rank,voxels,"},
        {INCOMPLETE_NAME, "{\n \"status\": \"incomplete"},
        {"*.json", "{\n \"program\": \"topotip\""},
        {"*.html", "<!DOCTYPE html>\n"},
        {"*.svg", "<svg xmlns="},
    };
    for (size_t i = 0; i < sizeof beginnings / sizeof *beginnings; i++)
        if (fnmatch(beginnings[i][0], name, 0) == 0)
            return beginnings[i][1];
    return "";
}

bool begins_as_ours(const char *folder, const char *name) {
    char start[64] = "";
    const int descriptor = open(join_path(folder, name).text, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    const ssize_t count = read(descriptor, start, sizeof start - 1);
    close(descriptor);
    if (count < 0)
        return false;
    const size_t skipped = strncmp(start, "group,", strlen("group,")) == 0 ? strlen("group,") : 0;
    const char *ours = beginning_of(name);
    return memcmp(start + skipped, ours, strnlen(ours, (size_t)count - skipped)) == 0;
}

bool has_lost_record(const char *folder, const char *record_name) {
    return begins_as_ours(folder, record_name) ||
           (strcmp(record_name, RECORD_NAME) == 0 && begins_as_ours(folder, "curves.csv") &&
            begins_as_ours(folder, "events.csv"));
}
