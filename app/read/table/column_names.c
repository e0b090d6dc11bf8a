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

typedef enum name_match { NO_MATCH, BUT_FOR_UNIT, BUT_FOR_CASE, EXACT_MATCH } name_match;

static name_match match_name(const char *name, const char *wanted) {
    if (strcmp(name, wanted) == 0)
        return EXACT_MATCH;
    if (strcasecmp(name, wanted) == 0)
        return BUT_FOR_CASE;
    return has_stem(name, wanted) ? BUT_FOR_UNIT : NO_MATCH;
}

bool look_up(const column_list *columns, const char *wanted, size_t *column, topotip_error *error) {
    name_match best = NO_MATCH;
    size_t rival = NO_COLUMN;
    *column = NO_COLUMN;
    for (size_t i = 0; i < columns->width; i++) {
        const name_match quality = match_name(columns->names[i], wanted);
        if (quality > best) {
            best = quality;
            *column = i;
            rival = NO_COLUMN;
        } else if (quality == best && best != NO_MATCH) {
            rival = i;
        }
    }
    return rival == NO_COLUMN ||
           BAD_INPUT(error, "%s: columns %zu and %zu are both named \"%s\"; choose by number",
                     columns->source, *column + 1, rival + 1, wanted);
}
