/* The results folder of a series. docs/outputs.md describes its files. */
#ifndef IO_RESULTS_H
#define IO_RESULTS_H

#include "io/input.h"
#include "io/output.h"
#include "topotip/topotip.h"

/* Raised whenever a reader of the earlier format would misread the new one. */
enum { RESULTS_FORMAT = 1 };

/* Of one group, or of a whole input without groups. */
typedef struct run_results {
    const input_series *input;
    topotip_series *series;
    topotip_findings *findings;
    topotip_band *bands;       /* per row; NULL without replicates */
    size_t coordinate_columns; /* twice the dimension where frames are lifted */
} run_results;

typedef struct all_results {
    const input_request *request;
    const topotip_settings *settings;
    const topotip_schedule *schedule;
    size_t replicates;
    bool reference_given;
    run_results *groups;
    size_t group_count;
} all_results;

/* For check_folder, and for write_folder with an all_results as content. */
output_folder results_folder(const char *path, bool force);

#endif
