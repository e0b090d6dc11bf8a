#include "app/read/table/column_names.h"

#include <string.h>

size_t stem_length(const char *name) {
    size_t length = strcspn(name, "([/");
    while (length > 0 && name[length - 1] == ' ')
        length--;
    return length > 0 ? length : strlen(name);
}

bool has_stem(const char *name, const char *stem) {
    return stem_length(name) == strlen(stem) && strncasecmp(name, stem, strlen(stem)) == 0;
}

/* How well a column answers to `wanted`: 3 exactly, 2 but for letter case, 1 but for its unit. */
static int match_quality(const char *name, const char *wanted) {
    return strcmp(name, wanted) == 0       ? 3
           : strcasecmp(name, wanted) == 0 ? 2
                                           : has_stem(name, wanted);
}

bool look_up(const column_list *columns, const char *wanted, size_t *column, topotip_error *error) {
    int best = 0;
    size_t rival = NO_COLUMN;
    *column = NO_COLUMN;
    for (size_t i = 0; i < columns->width; i++) {
        const int quality = match_quality(columns->names[i], wanted);
        if (quality > best) {
            best = quality;
            *column = i;
            rival = NO_COLUMN;
        } else if (quality == best && best > 0) {
            rival = i;
        }
    }
    return rival == NO_COLUMN ||
           BAD_INPUT(error, "%s: columns %zu and %zu are both named \"%s\"; choose by number",
                     columns->source, *column + 1, rival + 1, wanted);
}
