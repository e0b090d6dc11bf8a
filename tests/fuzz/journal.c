/* The input as a journal's file, and then as damage to the values that a memo gives back. */
#include "app/store/journal.h"

#include <string.h>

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
    char *value = malloc(*size = r->values[number].size);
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

static void run_with(const topotip_memo *memo) {
    static const double points[] = {0, 0, 1, 0, 1, 1, 0, 1, 0, 1.2};
    const topotip_frame frames[] = {{0, {.coordinates = points, .count = 4, .dimension = 2}, NULL},
                                    {1, {.coordinates = points, .count = 5, .dimension = 2}, NULL}};
    topotip_settings settings = topotip_default_settings();
    settings.threads = settings.max_iterations = 1;
    topotip_series *series;
    topotip_series_run(topotip_array_source(frames, 2),
                       &(topotip_schedule){.steps = 1, .memo = memo}, &settings, &series, NULL);
    topotip_series_free(series);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    journal j;
    if (open_journal(file_of(data, size).text, NULL, "journal", &j, &(topotip_error){0}))
        run_with(&j.memo);
    close_journal(&j);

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
