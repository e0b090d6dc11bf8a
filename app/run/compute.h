/* The work of a planned run: each group's rows, events, bands and pairs. */
#ifndef APP_RUN_COMPUTE_H
#define APP_RUN_COMPUTE_H

#include "app/run/results.h"

/* Takes each row while it still has its points and cycles, which are then freed. */
typedef struct row_writer {
    void *context;
    /* Makes a stream for one group's rows. Several `buffered` ones may be open at once, on
     * different threads. Free the stream on failure too. */
    bool (*open)(void *context, const input_group *group, bool buffered, void **stream,
                 topotip_error *error);
    bool (*write)(void *stream, const topotip_row *row, topotip_error *error);
    /* Once a group is computed, in the order of the groups. */
    bool (*flush)(void *stream, const group_results *result, topotip_error *error);
    void (*free)(void *stream);
} row_writer;

typedef struct run_hooks {
    const topotip_memo *memo;
    row_writer rows;
    topotip_progress progress; /* may be NULL */
    void *progress_context;
} run_hooks;

/* Long groups are worked in turn with their frames in parallel, and short ones side by side. */
bool compute_run(run_results *run, const run_hooks *hooks, topotip_error *error);

/* A topotip_sink for work that needs no row's points or cycles. */
topotip_status discard_details(void *context, const topotip_row *row, topotip_error *error);

#endif
