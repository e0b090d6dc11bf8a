/* Fails each of the library's allocations in turn. The linker routes them through here, and the
 * sanitised build finds any leak. */
#include <limits.h>

#include "support/clouds.h"

static long allocations_left = -1;

static bool may_allocate(void) {
    return allocations_left-- != 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);

void *__wrap_malloc(size_t size) {
    return may_allocate() ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return may_allocate() ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *block, size_t size) {
    return may_allocate() ? __real_realloc(block, size) : NULL;
}
// NOLINTEND(bugprone-reserved-identifier)

typedef topotip_status (*work)(const void *context, topotip_error *error);

/* With long work, only the first `most` allocations are failed. */
static void fail_each_allocation(work run, const void *context, long most) {
    for (long failing = 0; failing < most; failing++) {
        topotip_error error = {""};
        allocations_left = failing;
        const topotip_status status = run(context, &error);
        const bool failed = allocations_left < 0;
        allocations_left = -1;
        assert_int_equal(status, failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK);
        if (!failed) {
            assert_true(failing > 20);
            return;
        }
        assert_contains(error.message, "out of memory");
    }
}

static topotip_settings one_thread(void) {
    topotip_settings settings = topotip_default_settings();
    settings.threads = 1;
    return settings;
}

static topotip_status run_two_frames(const void *frames, topotip_error *error) {
    const topotip_settings settings = one_thread();
    topotip_series *series;
    const topotip_status status =
        topotip_series_run(frames, 2, &(topotip_schedule){.steps = 1}, &settings, &series, error);
    topotip_series_free(series);
    return status;
}

TEST(a_series_reports_every_failed_allocation) {
    uint64_t seed = 1;
    const sample a = box(&seed, 20, 3), b = mirrored(a);
    const topotip_frame frames[] = {{0, view(&a), NULL}, {1, view(&b), NULL}};
    fail_each_allocation(run_two_frames, frames, LONG_MAX);
}

typedef struct measured {
    topotip_frame frames[6];
    topotip_series *series;
} measured;

static topotip_status find_events(const void *context, topotip_error *error) {
    const measured *m = context;
    const topotip_settings settings = one_thread();
    topotip_findings *findings;
    const topotip_status status =
        topotip_find_events(m->series, m->frames, &settings, &findings, error);
    topotip_findings_free(findings);
    return status;
}

static topotip_status draw_bands(const void *context, topotip_error *error) {
    const measured *m = context;
    const topotip_settings settings = one_thread();
    topotip_band bands[6];
    return topotip_bootstrap(m->series, m->frames, m->series->row_count, &(topotip_schedule){0},
                             &settings, 2, bands, error);
}

TEST(so_do_events_and_bands) {
    const topotip_settings settings = one_thread();
    const sample loop = polygon(12), line = grid(12, 1);
    for (size_t count = 2; count <= 6; count += 4) {
        measured m;
        for (size_t i = 0; i < count; i++)
            m.frames[i] = (topotip_frame){(double)i, view(i < count / 2 ? &loop : &line), NULL};
        assert_ok(topotip_series_run(m.frames, count, &(topotip_schedule){0}, &settings, &m.series,
                                     NULL));
        fail_each_allocation(find_events, &m, 300);
        fail_each_allocation(draw_bands, &m, 100);
        topotip_series_free(m.series);
    }
}

RUN_TESTS(CASE(a_series_reports_every_failed_allocation), CASE(so_do_events_and_bands))
