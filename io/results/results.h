/* What a run was asked for, and what it found. docs/outputs.md describes the files that hold it. */
#ifndef IO_RESULTS_H
#define IO_RESULTS_H

#include "io/input/groups.h"
#include "topotip/topotip.h"

/* Raised whenever a reader of the earlier format would misread the new one. */
enum { RESULTS_FORMAT = 1 };

typedef struct run_request {
    topotip_settings settings;
    topotip_schedule schedule; /* its steps, keyframes and progress */
    const char *output;
    const char *reference; /* a time as the user wrote it, or NULL */
    size_t replicates;
    bool all_pairs, force;
} run_request;

/* Of one group, or of a whole input without groups. */
typedef struct run_results {
    input_group group;
    size_t reference;
    topotip_series *series;
    topotip_findings *findings;
    topotip_band *bands; /* per row; NULL without replicates */
    double *pairs;       /* rows x rows, or NULL */
    size_t unconverged_pairs;
} run_results;

typedef struct all_results {
    const input_series *input;
    run_request request;
    run_results *groups;
    size_t group_count;
    bool up_to_date; /* the folder already held these results, so nothing was computed */
    bool resumable;  /* after a failure: whether the folder keeps what was done */
} all_results;

static inline bool has_groups(const all_results *all) {
    return all->input->request->columns.groups != NULL;
}

#endif
