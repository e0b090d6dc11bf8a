#include "app/fmri/pair.h"

#include <ctype.h>
#include <string.h>

#include "app/base/output.h"

/* With their dots. */
enum { ENDING = 4, PACKED = 3 };

static size_t length_without_gz(const char *path) {
    const size_t length = strlen(path);
    const bool gzipped = length >= PACKED && strcasecmp(path + length - PACKED, ".gz") == 0;
    return gzipped ? length - PACKED : length;
}

bool is_part(const char *path, const char *ending) {
    const size_t length = length_without_gz(path);
    return length >= ENDING && strncasecmp(path + length - ENDING, ending, ENDING) == 0;
}

/* Each letter takes the case of the one in its place in the path, unless its bit of `changes` is
 * set. The first bit, which falls on the dot, changes whether it is gzipped. */
static path_text spell_part(const char *path, const char *ending, unsigned changes) {
    const size_t stem = length_without_gz(path) - ENDING, given = strlen(path) - stem;
    const bool gzipped = (given > ENDING) != (changes & 1);
    char letters[ENDING + PACKED + 1];
    snprintf(letters, sizeof letters, "%.4s%s", ending, gzipped ? ".gz" : "");
    for (size_t i = 0; letters[i]; i++) {
        const bool is_capital = isupper((unsigned char)path[stem + (i < given ? i : given - 1)]);
        if (is_capital != ((changes >> i) & 1))
            letters[i] = (char)toupper(letters[i]);
    }
    path_text part;
    snprintf(part.text, sizeof part.text, "%.*s%s", (int)stem, path, letters);
    return part;
}

path_text other_part(const char *path, const char *ending) {
    for (unsigned changes = 0; changes < 1u << (ENDING + PACKED); changes++) {
        const path_text part = spell_part(path, ending, changes);
        if (path_exists(part.text))
            return part;
    }
    return spell_part(path, ending, 0);
}
