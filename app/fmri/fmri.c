#include "app/fmri/fmri.h"

#include <math.h>
#include <stdlib.h>

#include "app/fmri/nifti.h"

#define USUAL_STEPS SIZE_MAX

void set_fmri_defaults(input_request *input, run_request *run) {
    input->columns.groups = "region";
    input->max_points = 600;
    run->schedule.steps = USUAL_STEPS;
    run->settings.cycles = 20;
    run->settings.match = TOPOTIP_MATCH_ID;
    run->settings.field = TOPOTIP_FIELD_GEOM;
    run->settings.unpaired = true;
}

/* So that there are about 51 frames from the first scan to the last. */
static size_t steps_for(size_t scan_count) {
    return (size_t)fmax(round(50 / (double)(scan_count - 1)) - 1, 0);
}

bool read_images(char *const *paths, size_t scan_count, const char *atlas, size_t memory_limit,
                 fmri_job *job, topotip_error *error) {
    if (!(job->images = calloc(scan_count + 1, sizeof *job->images)))
        return OUT_OF_MEMORY(error);
    job->scan_count = scan_count;
    size_t times = 1;
    for (size_t i = 0; i <= scan_count; i++)
        if (!read_volume(i < scan_count ? paths[i] : atlas, memory_limit / (scan_count + 1),
                         &job->images[i], &times, error))
            return false;
    return times == 1 ||
           FAIL(error, "%s has %zu volumes, but an atlas is one image of labels", atlas, times);
}

bool prepare_fmri(const atlas_files *files, const input_request *input, const run_request *request,
                  fmri_job *job, topotip_error *error) {
    job->request = *request;
    job->request.extension = &job->maps.extension;
    if (request->schedule.steps == USUAL_STEPS)
        job->request.schedule.steps = steps_for(job->scan_count);
    if (input->embed == SEPARATE_UMAP) /* whose scans share no voxels */
        job->request.settings.match = TOPOTIP_MATCH_TRANSPORT;
    return make_study(job->images, job->scan_count, &job->images[job->scan_count], files,
                      &job->study, error) &&
           open_maps(&job->study, &job->maps, error) &&
           collect_study(&job->study, job->images, input, &job->input, error);
}

void free_fmri(fmri_job *job) {
    free_series(&job->input);
    free_maps(&job->maps);
    free_study(&job->study);
    for (size_t i = 0; job->images && i <= job->scan_count; i++)
        free(job->images[i].values);
    free(job->images);
}
