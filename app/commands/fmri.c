/* Section 3.4 of the paper: from scans and an atlas to a run with a group per region. */
#include <math.h>
#include <stdlib.h>

#include "app/commands/notices.h"
#include "app/commands/pipeline.h"
#include "app/fmri/alignment.h"
#include "app/fmri/nifti.h"
#include "app/fmri/placement.h"
#include "app/prepare/prepare.h"

/* From the first scan to the last, as in the paper, unless the steps are given. */
static const double USUAL_INTERVALS = 50;

static void settle_options(command_options *options, size_t scan_count) {
    if (options->steps == STEPS_NOT_GIVEN)
        options->steps = (size_t)fmax(round(USUAL_INTERVALS / (double)(scan_count - 1)) - 1, 0);
    if (options->embed == SEPARATE_UMAP) /* whose scans share no voxels */
        options->settings.match = TOPOTIP_MATCH_TRANSPORT;
}

/* Writes the scans, and then the atlas. They share the memory equally. */
static bool read_images(const command_call *call, volume *images, topotip_error *error) {
    const size_t scan_count = call->operand_count;
    topotip_settings limits = call->options.settings;
    limits.memory_limit /= scan_count + 1;
    size_t times;
    for (size_t i = 0; i < scan_count; i++) {
        if (!read_volume(&call->operands[i], &limits, &images[i], &times, error))
            return false;
        if (images[i].lacks_mean)
            return BAD_INPUT(error,
                             "%s has had each voxel's mean over time taken away, and that is what "
                             "is compared. Give the scan from before that step",
                             images[i].name);
    }
    const input_source atlas = {.name = call->options.atlas, .image = call->atlas.image};
    if (!read_volume(&atlas, &limits, &images[scan_count], &times, error))
        return false;
    share_units(images, scan_count + 1);
    return times == 1 || BAD_INPUT(error, "%s has %zu volumes, but an atlas is one image of labels",
                                   atlas.name, times);
}

static bool run_study(const command_call *call, const study *s, const volume *scans,
                      topotip_error *error) {
    const front_end *front = &call->front;
    input_series input;
    brain_maps maps = {0};
    bool ok = collect_study(s, scans, &input, error) && prepare_frames(&input, error) &&
              open_maps(s, &maps, error);
    if (ok) {
        if (front->saw_study)
            front->saw_study(front->context, s);
        if (s->left_out > 0)
            notify(
                front,
                "Left out %zu labelled voxels that are NaN in a scan, or outside it or its mask.",
                s->left_out);
        ok = run_pipeline(call, &input, &maps, error);
    }
    free_maps(&maps);
    free_series(&input);
    return ok;
}

bool fmri_command(const command_call *given, topotip_error *error) {
    if (!given->options.atlas)
        return BAD_SETTING(error, "`fmri` needs " OPT("atlas") ", an image of the regions' labels");
    command_call call = *given;
    const size_t scan_count = call.operand_count;
    settle_options(&call.options, scan_count);
    volume *images = calloc(scan_count + 1, sizeof *images);
    if (!images)
        return OUT_OF_MEMORY(error);
    study s = {.options = &call.options, .in_memory = &call.atlas};
    const bool ok = read_images(&call, images, error) &&
                    make_study(images, scan_count, &images[scan_count], &s, error) &&
                    (call.options.assume_aligned || check_alignment(&s, images, error)) &&
                    run_study(&call, &s, images, error);
    free_study(&s);
    for (size_t i = 0; i <= scan_count; i++)
        free(images[i].values);
    free(images);
    return ok;
}
