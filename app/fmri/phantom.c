#include "app/fmri/phantom.h"

#include <string.h>

#include "app/base/json.h"
#include "app/fmri/nifti_writer.h"
#include "app/store/folder.h"
#include "topotip/models.h"

#define RECORD_NAME "phantom.json"

typedef struct scan {
    size_t number;
    double lesion;
    uint64_t seed;
} scan;

static void fill_scan(const void *context, size_t time, double *voxels) {
    const scan *s = context;
    topotip_phantom_volume(s->number, time, s->lesion, s->seed, voxels);
}

static void fill_atlas(const void *context, size_t time, double *voxels) {
    (void)context;
    (void)time;
    topotip_phantom_atlas(voxels);
}

static bool stage_images(const output_folder *folder, const topotip_phantom *p,
                         const command_options *options, topotip_error *error) {
    volume grid = {.size = {p->size[0], p->size[1], p->size[2]},
                   .qform_code = NIFTI_XFORM_SCANNER_ANAT,
                   .sform_code = NIFTI_XFORM_SCANNER_ANAT};
    memcpy(grid.affine.m, p->affine, sizeof p->affine);
    grid.qform = grid.affine;
    const uint64_t seed = options->settings.seed;
    const scan scans[] = {{0, 0, seed}, {1, options->lesion, seed}};
    const char *const names[] = {"month3.nii.gz", "month12.nii.gz", "atlas.nii.gz"};
    for (size_t i = 0; i < 3; i++) {
        const image_to_write image = {&grid,
                                      i < 2 ? p->volumes : 1,
                                      true,
                                      "topotip phantom: simulated",
                                      i < 2 ? fill_scan : fill_atlas,
                                      scans + i};
        if (!check_not_cancelled(options->settings.cancel, error) ||
            !stage_file(folder, names[i], write_image, &image, error))
            return false;
    }
    return true;
}

bool write_phantom(const command_options *options, topotip_error *error) {
    const topotip_phantom p = topotip_describe_phantom();
    json_t *record = json_pack(
        "{s:s, s:I, s:{s:s, s:i, s:[f, f, f], s:f, s:f}, s:[s, s, s, s]}", "program", "topotip", //
        "seed", (json_int_t)options->settings.seed, "lesion", "scan", "month12.nii.gz", "region",
        p.lesioned_region,                                                       //
        "centre_mm", p.lesion_centre[0], p.lesion_centre[1], p.lesion_centre[2], //
        "radius_mm", p.lesion_radius, "signal_lost", options->lesion,            //
        "files", "month3.nii.gz", "month12.nii.gz", "atlas.nii.gz", RECORD_NAME);
    const json_t *files = json_object_get(record, "files");
    output_folder folder = {0};
    const bool ok = (record || OUT_OF_MEMORY(error)) &&
                    claim_for_files(options->output, RECORD_NAME, files, options->force, NULL,
                                    &folder, error) &&
                    stage_images(&folder, &p, options, error) &&
                    stage_file(&folder, RECORD_NAME, write_json, record, error) &&
                    commit_folder(&folder, files, error);
    release_folder(&folder, false);
    json_decref(record);
    return ok;
}
