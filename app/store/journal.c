/* A file is a run of entries, each a head and then a value. */
#include "app/store/journal.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define XXH_INLINE_ALL /* for a hash's state on the stack */
#include <xxhash.h>

#include "app/base/output.h"
#include "app/base/scratch.h"

typedef struct head {
    XXH128_hash_t key;
    uint64_t size, checksum; /* of the value, with the key as its seed */
} head;

typedef struct entry {
    head head;
    off_t value;
    int descriptor;
    bool used;
} entry;

static int by_key(const void *a, const void *b) {
    return XXH128_cmp(a, b);
}

static XXH128_hash_t hash_of(topotip_key key) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    for (size_t i = 0; i < key.part_count; i++)
        XXH3_128bits_update(&state, key.parts[i].data, key.parts[i].size);
    return XXH3_128bits_digest(&state);
}

static uint64_t checksum_of(XXH128_hash_t key, const void *value, size_t size) {
    return XXH3_64bits_withSeed(value, size, key.low64 ^ key.high64);
}

/* NULL if it is damaged, or memory ran out. */
static void *read_value(const entry *e) {
    void *value = malloc(e->head.size + 1);
    if (value && read_at(e->descriptor, e->value, value, e->head.size) &&
        checksum_of(e->head.key, value, e->head.size) == e->head.checksum)
        return value;
    free(value);
    return NULL;
}

static void *look_up(void *context, topotip_key key, size_t *size) {
    journal *j = context;
    if (j->found.size == 0)
        return NULL;
    const XXH128_hash_t hash = hash_of(key);
    entry *e = bsearch(&hash, j->found.data, j->found.size / sizeof *e, sizeof *e, by_key);
    void *value = e ? read_value(e) : NULL;
    if (value) {
        *size = e->head.size;
        pthread_mutex_lock(&j->lock);
        e->used = true;
        pthread_mutex_unlock(&j->lock);
    }
    return value;
}

static topotip_status add_entry(void *context, topotip_key key, topotip_bytes value,
                                topotip_error *error) {
    journal *j = context;
    entry e = {{hash_of(key), value.size, 0}, 0, j->descriptors[0], true};
    e.head.checksum = checksum_of(e.head.key, value.data, value.size);
    pthread_mutex_lock(&j->lock);
    e.value = j->end + (off_t)sizeof e.head;
    const bool ok = ((write_at(e.descriptor, j->end, &e.head, sizeof e.head) &&
                      write_at(e.descriptor, e.value, value.data, value.size)) ||
                     cannot_write(j->name, error)) &&
                    extend(&j->added, &e, sizeof e, error);
    j->end = ok ? e.value + (off_t)value.size : j->end;
    pthread_mutex_unlock(&j->lock);
    return ok ? TOPOTIP_OK : TOPOTIP_CALLBACK_FAILED;
}

/* Lists the whole entries, and writes where they end. */
static bool scan(journal *j, int descriptor, off_t *end, topotip_error *error) {
    const off_t size = lseek(descriptor, 0, SEEK_END);
    entry e = {.descriptor = descriptor};
    for (*end = 0; read_at(descriptor, *end, &e.head, sizeof e.head);) {
        e.value = *end + (off_t)sizeof e.head;
        if (e.head.size == 0 || e.head.size > (uint64_t)(size - e.value))
            break;
        *end = e.value + (off_t)e.head.size;
        if (!extend(&j->found, &e, sizeof e, error))
            return false;
    }
    return true;
}

bool open_journal(const char *path, const char *const *earlier, const char *name, journal *j,
                  topotip_error *error) {
    *j =
        (journal){.memo = {look_up, add_entry, j}, .name = name, .lock = PTHREAD_MUTEX_INITIALIZER};
    for (size_t i = 1; i < MOST_JOURNAL_FILES; i++)
        j->descriptors[i] = earlier[i - 1] ? open(earlier[i - 1], O_RDONLY | O_CLOEXEC) : -1;
    j->descriptors[0] = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (j->descriptors[0] < 0)
        return cannot_write(name, error);
    for (size_t i = 0; i < MOST_JOURNAL_FILES; i++)
        if (j->descriptors[i] >= 0 &&
            !scan(j, j->descriptors[i], i == 0 ? &j->end : &(off_t){0}, error))
            return false;
    if (j->found.size > 0)
        qsort(j->found.data, j->found.size / sizeof(entry), sizeof(entry), by_key);
    return ftruncate(j->descriptors[0], j->end) == 0 || cannot_write(name, error);
}

void close_journal(journal *j) {
    for (size_t i = 0; j->memo.context && i < MOST_JOURNAL_FILES; i++)
        if (j->descriptors[i] >= 0)
            close(j->descriptors[i]);
    free(j->found.data);
    free(j->added.data);
}

bool write_journal(FILE *file, const void *content) {
    const journal *j = content;
    buffer all = {0};
    topotip_error ignored;
    bool ok = extend(&all, j->found.data, j->found.size, &ignored) &&
              extend(&all, j->added.data, j->added.size, &ignored);
    const entry *entries = (const entry *)all.data, *written = NULL;
    if (ok)
        qsort(all.data, all.size / sizeof *entries, sizeof *entries, by_key);
    for (size_t i = 0; ok && i < all.size / sizeof *entries; i++) {
        const entry *e = &entries[i];
        if (!e->used || (written && by_key(e, written) == 0))
            continue;
        void *value = read_value(written = e);
        ok = value != NULL;
        if (ok) {
            fwrite(&e->head, sizeof e->head, 1, file);
            fwrite(value, e->head.size, 1, file);
        }
        free(value);
    }
    free(all.data);
    return ok;
}
