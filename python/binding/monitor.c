/* topotip.Monitor: a watcher that lasts from call to call, and is given its frames as tables. */
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "app/commands/watch.h"
#include "app/live/follow_text.h"
#include "python/binding/call.h"

typedef struct python_monitor {
    pthread_mutex_t lock; /* a call that KeyboardInterrupt left behind may still be running */
    watcher watcher;
    live_text text;
    buffer *lines; /* of the call under way */
} python_monitor;

static bool add_line(void *context, const input_series *first, const topotip_reading *reading,
                     const char *line, topotip_error *error) {
    (void)first;
    (void)reading;
    const python_monitor *monitor = context;
    return extend_text(monitor->lines, line, error) && extend_text(monitor->lines, "\n", error);
}

/* The frames that it has had, and the last frame's time. */
static bool add_place(const python_monitor *monitor, buffer *answer, topotip_error *error) {
    const watcher *w = &monitor->watcher;
    const double place[] = {(double)w->frames_found, w->frames_found > 0 ? w->last_time : NAN};
    return extend(answer, place, sizeof place, error);
}

TOPOTIP_API void topotip_python_close_monitor(python_monitor *monitor) {
    pthread_mutex_lock(&monitor->lock);
    tidy_copy(&monitor->text);
    close_live_text(&monitor->text);
    close_watcher(&monitor->watcher);
    pthread_mutex_unlock(&monitor->lock);
    free(monitor);
}

static bool open_monitor(const command_call *call, topotip_error *error) {
    python_call *python = python_call_of(call);
    python_monitor *monitor = malloc(sizeof *monitor);
    if (!monitor)
        return OUT_OF_MEMORY(error);
    *monitor = (python_monitor){.lock = PTHREAD_MUTEX_INITIALIZER, .lines = &python->answers[0]};
    open_live_text(&monitor->watcher, "monitor", &monitor->text);
    const bool ok = open_watcher(&call->options, NULL, (row_listener){monitor, add_line},
                                 &monitor->watcher, error) &&
                    open_copy(&monitor->text, error) &&
                    check_is_caught_up(&monitor->watcher, error) &&
                    add_place(monitor, &python->answers[1], error);
    monitor->watcher.is_given_frames = true;
    if (ok)
        python->monitor = monitor;
    else
        topotip_python_close_monitor(monitor);
    return ok;
}

/* Writes call->monitor, which borrows the options. It answers as a push does. */
TOPOTIP_API topotip_status topotip_python_open_monitor(python_call *call) {
    return run_for_python(WATCH, open_monitor, call);
}

static bool push_table(const command_call *call, topotip_error *error) {
    python_call *python = python_call_of(call);
    python_monitor *monitor = python->monitor;
    pthread_mutex_lock(&monitor->lock);
    monitor->lines = &python->answers[0];
    const bool ok = take_table(&monitor->text, python->table.data, python->table.size, error) &&
                    add_place(monitor, &python->answers[1], error);
    pthread_mutex_unlock(&monitor->lock);
    return ok;
}

/* Answers with a line of JSON for each new frame, and then as add_place does. */
TOPOTIP_API topotip_status topotip_python_push(python_call *call) {
    return run_for_python(WATCH, push_table, call);
}

static bool finish_monitor(const command_call *call, topotip_error *error) {
    python_monitor *monitor = python_call_of(call)->monitor;
    pthread_mutex_lock(&monitor->lock);
    const bool ok = finish_text(call, &monitor->text, error);
    pthread_mutex_unlock(&monitor->lock);
    return ok;
}

TOPOTIP_API topotip_status topotip_python_finish_monitor(python_call *call) {
    return run_for_python(WATCH, finish_monitor, call);
}
