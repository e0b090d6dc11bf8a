/* Fails each of the library's allocations in turn. The linker routes them through here, and the
 * sanitised build finds any leak. */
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

TEST(every_failed_allocation_is_reported) {
    uint64_t seed = 1;
    const sample a = box(&seed, 20, 3), b = mirrored(a);
    const topotip_frame frames[] = {{0, view(&a)}, {1, view(&b)}};
    topotip_settings settings = topotip_default_settings();
    settings.threads = 1;
    for (long failing = 0;; failing++) {
        topotip_series *series;
        topotip_error error = {""};
        allocations_left = failing;
        const topotip_status status = topotip_series_run(frames, 2, &(topotip_schedule){.steps = 1},
                                                         &settings, &series, &error);
        const bool failed = allocations_left < 0;
        allocations_left = -1;
        topotip_series_free(series);
        assert_int_equal(status, failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK);
        if (!failed) {
            assert_true(failing > 300);
            break;
        }
        assert_contains(error.message, "out of memory");
    }
}

RUN_TESTS(CASE(every_failed_allocation_is_reported))
