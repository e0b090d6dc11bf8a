/* A file is a run of entries, each a header and then a value. */
#include "app/store/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define XXH_INLINE_ALL /* for a hash's state on the stack */
#include <xxhash.h>

#include "app/base/output.h"
#include "app/base/scratch.h"

typedef struct entry_header {
    XXH128_hash_t key;
    uint64_t size, checksum; /* of the value, with the key as its seed */
} entry_header;

typedef struct entry {
    entry_header header;
    off_t value; /* its place in the file */
    int descriptor;
    bool used;
} entry;

/* An entry begins with its key. */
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

/* NULL, with errno set, if it is damaged or memory ran out. */
static void *read_value(const entry *e) {
    void *value = malloc(e->header.size + 1);
    if (value && read_at(e->descriptor, e->value, value, e->header.size)) {
        if (checksum_of(e->header.key, value, e->header.size) == e->header.checksum)
            return value;
        errno = EIO;
    }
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
        *size = e->header.size;
        pthread_mutex_lock(&j->lock);
        e->used = true;
        pthread_mutex_unlock(&j->lock);
    }
    return value;
}

static entry_header header_of(topotip_key key, topotip_bytes value) {
    const XXH128_hash_t hash = hash_of(key);
    return (entry_header){
        .key = hash, .size = value.size, .checksum = checksum_of(hash, value.data, value.size)};
}

/* With the lock held. */
static bool append_entry(journal *j, entry_header h, topotip_bytes value, topotip_error *error) {
    const entry e = {
        .header = h, .value = j->end + (off_t)sizeof h, .descriptor = j->descriptor, .used = true};
    if (!write_at(j->descriptor, j->end, &h, sizeof h) ||
        !write_at(j->descriptor, e.value, value.data, value.size))
        return cannot_write(j->name, error);
    j->end = e.value + (off_t)value.size;
    return j->only_appends || extend(&j->added, &e, sizeof e, error);
}

static topotip_status add_entry(void *context, topotip_key key, topotip_bytes value,
                                topotip_error *error) {
    journal *j = context;
    const entry_header h = header_of(key, value);
    pthread_mutex_lock(&j->lock);
    const bool ok = append_entry(j, h, value, error);
    pthread_mutex_unlock(&j->lock);
    return status_of(ok, error);
}

/* Lists the whole entries from *end on, and moves that to where they end. */
static bool scan(journal *j, int descriptor, off_t *end, topotip_error *error) {
    const off_t size = lseek(descriptor, 0, SEEK_END);
    entry e = {.descriptor = descriptor};
    while (read_at(descriptor, *end, &e.header, sizeof e.header)) {
        e.value = *end + (off_t)sizeof e.header;
        if (e.header.size == 0 || e.header.size > (uint64_t)(size - e.value))
            break;
        *end = e.value + (off_t)e.header.size;
        if (!extend(&j->found, &e, sizeof e, error))
            return false;
    }
    if (j->found.size > 0)
        qsort(j->found.data, j->found.size / sizeof e, sizeof e, by_key);
    return true;
}

/* Cuts off an entry that a kill left half-written. */
static bool scan_own_file(journal *j, topotip_error *error) {
    return scan(j, j->descriptor, &j->end, error) &&
           (ftruncate(j->descriptor, j->end) == 0 || cannot_write(j->name, error));
}

bool open_journal(const char *path, const char *earlier, const char *name, journal *j,
                  topotip_error *error) {
    *j = (journal){.memo = {.recall = look_up, .remember = add_entry, .context = j},
                   .name = name,
                   .earlier_descriptor = earlier ? open(earlier, O_RDONLY | O_CLOEXEC) : -1,
                   .lock = PTHREAD_MUTEX_INITIALIZER};
    j->descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (j->descriptor < 0)
        return cannot_write(name, error);
    off_t start = 0;
    return scan_own_file(j, error) &&
           (j->earlier_descriptor < 0 || scan(j, j->earlier_descriptor, &start, error));
}

bool import_entries(journal *j, topotip_bytes entries, topotip_error *error) {
    if (entries.size == 0)
        return true;
    if (!write_at(j->descriptor, j->end, entries.data, entries.size))
        return cannot_write(j->name, error);
    return scan_own_file(j, error);
}

void close_journal(journal *j) {
    if (!j->memo.context) /* it was never opened */
        return;
    if (j->descriptor >= 0)
        close(j->descriptor);
    if (j->earlier_descriptor >= 0)
        close(j->earlier_descriptor);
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
        written = e;
        void *value = read_value(e);
        ok = value != NULL;
        if (ok) {
            fwrite(&e->header, sizeof e->header, 1, file);
            fwrite(value, e->header.size, 1, file);
        }
        free(value);
    }
    free(all.data);
    return ok;
}

static void *find_nothing(void *context, topotip_key key, size_t *size) {
    (void)context;
    (void)key;
    *size = 0;
    return NULL;
}

static topotip_status export_entry(void *entries, topotip_key key, topotip_bytes value,
                                   topotip_error *error) {
    const entry_header h = header_of(key, value);
    bool ok;
#pragma omp critical(exported_entries)
    ok = extend(entries, &h, sizeof h, error) && extend(entries, value.data, value.size, error);
    return status_of(ok, error);
}

topotip_memo exporting_memo(buffer *entries) {
    return (topotip_memo){.recall = find_nothing, .remember = export_entry, .context = entries};
}
