/* The input as a journal's file and as damage to a real one, neither of which may change a result;
 * and then as damage to the values that a memo gives back. */
#include "app/store/journal.h"

#include <string.h>
#include <xxhash.h>

#include "fuzz/input.h"
#include "topotip/topotip.h"

enum { MOST_VALUES = 16 };

/* On one thread, a run looks up its keys in the same order every time. */
typedef struct replay {
    buffer values[MOST_VALUES];
    size_t count, asked;
    const uint8_t *damage; /* triples: a value, a place in it and a byte */
    size_t damage_size;
} replay;

static void *recall(void *context, topotip_key key, size_t *size) {
    (void)key;
    replay *r = context;
    if (!r->damage)
        return NULL;
    const size_t number = r->asked++ % r->count;
    *size = r->values[number].size;
    char *value = malloc(*size);
    memcpy(value, r->values[number].data, *size);
    for (const uint8_t *d = r->damage; d + 3 <= r->damage + r->damage_size; d += 3)
        if (d[0] % MOST_VALUES == number)
            value[(d[0] / MOST_VALUES * 256u + d[1]) % *size] = (char)d[2];
    return value;
}

static topotip_status remember(void *context, topotip_key key, topotip_bytes value,
                               topotip_error *error) {
    (void)key;
    replay *r = context;
    if (!r->damage && !extend(&r->values[r->count++], value.data, value.size, error))
        abort();
    return TOPOTIP_OK;
}

/* Returns a hash of the indicators, or 0 if the run failed. */
static uint64_t run_with(const topotip_memo *memo) {
    static const double points[] = {0, 0, 1, 0, 1, 1, 0, 1, 0, 1.2};
    const topotip_frame frames[] = {{0, {.coordinates = points, .count = 4, .dimension = 2}, NULL},
                                    {1, {.coordinates = points, .count = 5, .dimension = 2}, NULL}};
    topotip_settings settings = topotip_default_settings();
    settings.threads = settings.max_iterations = 1;
    topotip_series *series;
    topotip_series_run(topotip_array_source(frames, 2),
                       &(topotip_schedule){.steps = 1, .memo = memo}, &settings, &series, NULL);
    uint64_t hash = 0;
    for (size_t i = 0; series && i < series->row_count; i++)
        hash = XXH3_64bits_withSeed(series->rows[i].values, sizeof series->rows[i].values, hash);
    topotip_series_free(series);
    return hash;
}

/* A journal is not opened through a link, so it cannot be a file in memory. */
static void require_results(const void *content, size_t size, uint64_t expected) {
    char path[] = "/tmp/topotip-fuzz-XXXXXX";
    const int descriptor = mkstemp(path);
    journal j;
    topotip_error error;
    if (!write_at(descriptor, 0, content, size) || !open_journal(path, NULL, "journal", &j, &error))
        abort();
    unlink(path);
    close(descriptor);
    if (run_with(&j.memo) != expected)
        abort();
    close_journal(&j);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static buffer entries;
    static uint64_t expected;
    if (!expected) {
        const topotip_memo exporting = exporting_memo(&entries);
        expected = run_with(&exporting);
        if (!expected)
            abort();
    }
    require_results(data, size, expected);

    buffer damaged = {0};
    if (!extend(&damaged, entries.data, entries.size, &(topotip_error){0}))
        abort();
    damage_bytes(damaged, data, size);
    require_results(damaged.data, damaged.size, expected);
    free(damaged.data);

    static replay r;
    const topotip_memo memo = {recall, remember, &r};
    if (r.count == 0)
        run_with(&memo);
    r.asked = 0;
    r.damage = data;
    r.damage_size = size;
    run_with(&memo);
    return 0;
}
