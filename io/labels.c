#include "io/labels.h"

#include <stdlib.h>
#include <string.h>

#include "io/numbers.h"

bool read_label(const input_table *t, size_t row, const size_t *columns, size_t count,
                bool allow_missing, char **label, topotip_error *error) {
    size_t size = 0;
    for (size_t k = 0; k < count; k++) {
        const char *cell = cell_of(t, row, columns[k]);
        if (is_missing(cell))
            return allow_missing || FAIL(error,
                                         "%s, line %zu, column \"%s\": \"%s\" is a missing value; "
                                         "--drop-missing leaves such rows out",
                                         t->path, t->rows[row].line, t->names[columns[k]], cell);
        size += strlen(cell) + 1;
    }
    char *end = *label = malloc(size);
    for (size_t k = 0; end && k < count; k++) {
        const char *cell = cell_of(t, row, columns[k]),
                   *fraction = cell + strspn(cell, "-0123456789");
        end = mempcpy(end, cell,
                      strcmp(fraction, ".0") == 0 ? (size_t)(fraction - cell) : strlen(cell));
        *end++ = k + 1 < count ? '/' : '\0';
    }
    return *label || OUT_OF_MEMORY(error);
}

/* FNV-1a. */
uint64_t hash_label(const char *label) {
    uint64_t value = UINT64_C(0xcbf29ce484222325);
    for (; *label; label++)
        value = (value ^ (unsigned char)*label) * UINT64_C(0x100000001b3);
    return value;
}
