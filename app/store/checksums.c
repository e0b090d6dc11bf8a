#include "app/store/checksums.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL /* for a hash's state on the stack */
#include <xxhash.h>

#include "app/base/json.h"
#include "app/base/scratch.h"

enum { DIGITS = 16 };

/* What follows a record's own checksum. The bytes are hashed, and not the values, since each
 * version of Jansson spells numbers in its own way. */
#define RECORD_END "\"\n }\n}\n"
enum { UNHASHED_END = DIGITS + sizeof RECORD_END - 1 };

typedef struct checksum {
    char text[DIGITS + 1];
} checksum;

static checksum spell(uint64_t hash) {
    checksum sum;
    snprintf(sum.text, sizeof sum.text, "%016" PRIx64, hash);
    return sum;
}

static bool hash_start(int descriptor, off_t size, const volatile int *cancel, checksum *sum) {
    char block[1 << 15];
    XXH64_state_t state;
    XXH64_reset(&state, 0);
    for (off_t done = 0; done < size; done += (off_t)sizeof block) {
        const size_t left = (size_t)(size - done),
                     count = left < sizeof block ? left : sizeof block;
        if (topotip_is_cancelled(cancel) || !read_at(descriptor, done, block, count))
            return false;
        XXH64_update(&state, block, count);
    }
    *sum = spell(XXH64_digest(&state));
    return true;
}

/* Of all but the last `unhashed` bytes. On failure errno is set. A pipe is not waited for. */
static bool hash_file(const char *path, off_t unhashed, const volatile int *cancel, checksum *sum) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    struct stat status;
    const bool ok = fstat(descriptor, &status) == 0 &&
                    hash_start(descriptor, status.st_size - unhashed, cancel, sum);
    close(descriptor);
    return ok;
}

bool add_checksum(json_t *checksums, const char *name, const char *path, topotip_error *error) {
    checksum sum;
    if (!hash_file(path, 0, NULL, &sum))
        return cannot_write(path, error);
    return json_object_set_new(checksums, name, json_string(sum.text)) == 0 || OUT_OF_MEMORY(error);
}

/* A shallow copy, whose last member is `key`. Takes over the value. */
static json_t *ending_in(const json_t *object, const char *key, json_t *value) {
    json_t *copy = merge_json(json_object(), json_incref((json_t *)object));
    json_object_del(copy, key);
    return set_json(copy, key, value);
}

char *sealed_text(const json_t *record, const json_t *checksums, const char *record_name) {
    json_t *sealed = ending_in(record, CHECKSUMS_KEY,
                               ending_in(checksums, record_name, json_string(spell(0).text)));
    const size_t size = sealed ? json_dumpb(sealed, NULL, 0, JSON_INDENT(1)) : 0;
    char *text = size > 0 ? malloc(size + sizeof "\n") : NULL;
    const bool dumped = text && json_dumpb(sealed, text, size, JSON_INDENT(1)) == size;
    json_decref(sealed);
    if (!dumped) {
        free(text);
        return NULL;
    }
    const size_t hashed = size + strlen("\n") - UNHASHED_END;
    snprintf(text + hashed, UNHASHED_END + 1, "%s" RECORD_END, spell(XXH64(text, hashed, 0)).text);
    return text;
}

bool has_checksum(const char *path, const json_t *expected, bool is_record,
                  const volatile int *cancel, bool *matches, topotip_error *error) {
    checksum sum;
    errno = 0;
    const bool hashed = hash_file(path, is_record ? UNHASHED_END : 0, cancel, &sum);
    if (!hashed && errno == ENOMEM)
        return OUT_OF_MEMORY(error);
    *matches = hashed && json_is_string(expected) && !strcmp(sum.text, json_string_value(expected));
    return check_not_cancelled(cancel, error);
}
