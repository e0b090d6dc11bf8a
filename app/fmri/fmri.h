/* Section 3.4 of the paper: from scans and an atlas to a run with a group per region. */
#ifndef APP_FMRI_FMRI_H
#define APP_FMRI_FMRI_H

#include "app/fmri/maps.h"

/* It points into itself, so do not copy it. */
typedef struct fmri_job {
    volume *images; /* the scans, and then the atlas */
    size_t scan_count;
    study study;
    brain_maps maps;
    input_series input;
    run_request request; /* for analyse */
} fmri_job;

/* The defaults in which `fmri` differs from `run`. */
void set_fmri_defaults(input_request *input, run_request *run);

/* Start from all zeros, and free the job on failure too. */
bool read_images(char *const *paths, size_t scan_count, const char *atlas, size_t memory_limit,
                 fmri_job *job, topotip_error *error);

/* Fills the job's input and request. `files` and `input` must outlive it. */
bool prepare_fmri(const atlas_files *files, const input_request *input, const run_request *request,
                  fmri_job *job, topotip_error *error);
void free_fmri(fmri_job *job);

#endif
