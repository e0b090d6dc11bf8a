#include "app/base/names.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

name_list list_names(char *const *names, size_t count) {
    name_list list = {""};
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t room = sizeof list.text - length;
        const bool fits = strlen(names[i]) + sizeof ", , ..." < room;
        length += (size_t)snprintf(list.text + length, room, "%s%s", i ? ", " : "",
                                   fits ? names[i] : "...");
        if (!fits)
            break;
    }
    return list;
}

bool is_one_of(const char *word, size_t length, const char *const *words) {
    while (*words && (strlen(*words) != length || strncasecmp(word, *words, length) != 0))
        words++;
    return *words != NULL;
}
