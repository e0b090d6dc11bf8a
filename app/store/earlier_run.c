#include "app/store/earlier_run.h"

#include <string.h>

#include "app/store/format.h"

static bool has_same(const json_t *earlier, const json_t *plan, const char *key) {
    return json_equal(json_object_get(earlier, key), json_object_get(plan, key));
}

/* Another CPU only changes last digits, and its work is never reused. A flag that an earlier
 * version did not have was off. */
const char *other_setting(const json_t *earlier, const json_t *plan) {
    static const char *const parts[] = {"settings", "columns"};
    if (json_integer_value(json_object_get(earlier, "format_version")) > RESULTS_FORMAT)
        return "a later version of topotip";
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        const char *key;
        json_t *value;
        json_object_foreach(json_object_get(plan, parts[i]), key, value) {
            const json_t *before = json_object_get(json_object_get(earlier, parts[i]), key);
            if (strcmp(key, "cpu") != 0 && !json_equal(value, before ? before : json_false()))
                return key;
        }
    }
    return NULL;
}

bool reject_other_run(const char *folder, const char *what, const char *setting,
                      topotip_error *error) {
    char difference[128] = "of an input that has changed";
    if (setting)
        snprintf(difference, sizeof difference, "with other settings (%s)", setting);
    return FILE_ERROR(error,
                      "%s already holds %s %s; add " OPT(
                          "force=True") " to replace that, or choose another folder",
                      folder, what, difference);
}

/* Whether an earlier fingerprint is that of the group's first frames. `current` is the group's. */
static bool is_beginning_of(const json_t *earlier, const json_t *current,
                            const input_group *group) {
    if (!json_equal(json_object_get(earlier, "group"), json_object_get(current, "group")))
        return false;
    const size_t frames = (size_t)json_integer_value(json_object_get(earlier, "frames"));
    const char *hash = json_string_value(json_object_get(earlier, "hash"));
    return hash && frames <= group->frame_count &&
           strcmp(hash, fingerprint_text(group, frames).text) == 0;
}

run_relation compare_with_plan(const json_t *earlier, const json_t *plan, const run_results *run,
                               const char **setting) {
    *setting = other_setting(earlier, plan);
    if (*setting)
        return OTHER_SETTINGS;
    const json_t *old = json_object_get(earlier, "fingerprints");
    const json_t *new = json_object_get(plan, "fingerprints");
    size_t matched =
        0; /* the earlier groups come in the same order, with perhaps new ones between */
    for (size_t g = 0; g < run->group_count && matched < json_array_size(old); g++)
        if (is_beginning_of(json_array_get(old, matched), json_array_get(new, g),
                            &run->groups[g].group))
            matched++;
    if (matched == 0 || matched < json_array_size(old))
        return OTHER_INPUT;
    if (!has_same(earlier, plan, "version") || !has_same(earlier, plan, "format_version"))
        return OTHER_VERSION;
    return json_equal(old, new) ? SAME_RUN : FEWER_FRAMES;
}
