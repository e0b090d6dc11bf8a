/* What a run was asked for, and what it found. docs/outputs.md describes the files that hold it. */
#ifndef APP_RUN_RESULTS_H
#define APP_RUN_RESULTS_H

#include "app/prepare/groups.h"
#include "app/store/folder.h"
#include "topotip/topotip.h"

/* Raised whenever a reader of the earlier format would misread the new one, or the verdict of an
 * earlier folder must not stand. */
enum { RESULTS_FORMAT = 2 };

struct run_results;

/* What a front end adds to a run. */
typedef struct run_extension {
    json_t *record; /* members of run.json */
    json_t *files;  /* the names of what `stage` writes */
    /* Sees each row with its details. Groups may come at once. */
    bool (*observe)(void *context, const input_group *group, const topotip_row *row,
                    topotip_error *error);
    bool (*stage)(void *context, const struct run_results *run, const output_folder *folder,
                  topotip_error *error);
    void *context;
} run_extension;

typedef struct run_request {
    topotip_settings settings;
    topotip_schedule schedule; /* its steps, keyframes and progress */
    const char *output;
    const char *reference;          /* a time as the user wrote it, or NULL */
    const run_extension *extension; /* or NULL */
    const char *solved;             /* a journal of work done elsewhere, or NULL */
    size_t replicates;
    bool all_pairs, force;
} run_request;

enum { STRAY_COORDINATES = 4 };

/* Of one group, or of a whole input without groups. */
typedef struct group_results {
    input_group group;
    size_t reference;
    topotip_series *series;
    topotip_findings *findings;
    topotip_band *bands; /* per row; NULL without replicates */
    double *pairs;       /* rows x rows, or NULL */
    size_t unconverged_pairs;
    double covering_radius; /* the largest of any frame's landmarks */
    size_t cut_off_rows;    /* with a bar that outlives the threshold */
    /* Where the first identical rows that are far from the rest lie, in the input's own units. */
    bool has_stray_place;
    double stray_place[STRAY_COORDINATES];
} group_results;

typedef struct run_results {
    const input_series *input;
    run_request request;
    group_results *groups;
    size_t group_count;
    size_t threads;   /* that memory allows for every group */
    size_t most_rows; /* of a group */
    bool up_to_date;  /* the folder already held these results, so nothing was computed */
    bool resumable;   /* after a failure: whether the folder keeps what was done */
} run_results;

static inline bool has_groups(const run_results *run) {
    return run->input->request->columns.groups != NULL;
}

#endif
