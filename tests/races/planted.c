/* A series on two threads that a third cancels. With the argument "race", the frames' loader also
 * counts its calls without a lock, which `make test-races` must see ThreadSanitizer report. */
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "topotip/topotip.h"

enum { FRAMES = 400, POINTS = 4, ROWS_BEFORE_CANCELLING = 20 };

static bool races;
static size_t unguarded_loads;
static atomic_size_t rows_done;
static int cancel_flag;

static topotip_status load(const void *context, size_t number, topotip_prepared **prepared,
                           topotip_error *error) {
    static const double square[2 * POINTS] = {0, 0, 1, 0, 1, 1, 0, 1};
    (void)context;
    if (races)
        unguarded_loads++;
    usleep(500); /* so that both threads get frames */
    const topotip_frame frame = {.time = (double)number,
                                 .cloud = {.coordinates = square, .count = POINTS, .dimension = 2}};
    return topotip_prepare_frame(&frame, &(topotip_preparation){0}, prepared, error);
}

/* Relaxed, so that it orders nothing else between the threads. */
static bool note_progress(void *context, size_t done, size_t total) {
    (void)context;
    (void)total;
    atomic_store_explicit(&rows_done, done, memory_order_relaxed);
    while (done >= 2 * ROWS_BEFORE_CANCELLING && !topotip_is_cancelled(&cancel_flag))
        usleep(100);
    return true;
}

static void *cancel_midway(void *unused) {
    while (atomic_load_explicit(&rows_done, memory_order_relaxed) < ROWS_BEFORE_CANCELLING)
        usleep(100);
    topotip_cancel(&cancel_flag);
    return unused;
}

int main(int count, char **arguments) {
    races = count > 1 && strcmp(arguments[1], "race") == 0;
    topotip_settings settings = topotip_default_settings();
    settings.threads = 2;
    settings.cancel = &cancel_flag;
    pthread_t canceller;
    if (pthread_create(&canceller, NULL, cancel_midway, NULL) != 0)
        return 1;
    topotip_series *series = NULL;
    const topotip_status status = topotip_series_run(
        (topotip_source){.frame_count = FRAMES, .load = load},
        &(topotip_schedule){.progress = note_progress}, &settings, &series, NULL);
    pthread_join(canceller, NULL);
    topotip_series_free(series);
    return status == TOPOTIP_CANCELLED ? 0 : 1;
}
