/* What a run found. app/store writes it, as docs/outputs.md describes. */
#ifndef APP_RUN_RESULTS_H
#define APP_RUN_RESULTS_H

#include "app/prepare/groups.h"
#include "topotip/topotip.h"

enum { STRAY_COORDINATES = 4 };

/* Past so many coordinates, a place says little. */
enum { PLACE_COORDINATES = 3 };

typedef struct located_event {
    topotip_location *location;
    double peak[PLACE_COORDINATES]; /* of the most changed point, in the input's own units */
    size_t peak_row;                /* of the series */
} located_event;

/* Of one group, or of a whole input without groups. */
typedef struct group_results {
    input_group group;
    size_t reference;
    topotip_series *series;
    topotip_findings *findings;
    located_event *locations; /* per event */
    topotip_band *bands;      /* per row; NULL without a bootstrap */
    double *pairs;            /* rows x rows, or NULL */
    size_t unconverged_pairs;
    double covering_radius; /* the largest of any frame's landmarks */
    size_t cut_off_rows;    /* with a bar that outlives the threshold */
    /* Where the first identical rows that are far from the rest lie, in the input's own units. */
    bool has_stray_place;
    double stray_place[STRAY_COORDINATES];
} group_results;

typedef struct run_results {
    const input_series *input;
    command_options options; /* the input's, with the number of groups */
    group_results *groups;
    size_t group_count;
    size_t threads;   /* that memory allows for every group */
    size_t most_rows; /* of a group */
} run_results;

static inline bool has_groups(const run_results *run) {
    return run->options.columns.groups != NULL;
}

#endif
