#include "app/fmri/phantom.h"

#include <string.h>

#include "app/base/json.h"
#include "app/fmri/nifti_writer.h"
#include "app/store/folder.h"
#include "topotip/models.h"

#define FIRST_SCAN_NAME "month3.nii.gz"
#define SECOND_SCAN_NAME "month12.nii.gz"
#define ATLAS_NAME "atlas.nii.gz"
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

static bool stage_image(const output_folder *folder, const char *name, const image_to_write *image,
                        const command_options *options, topotip_error *error) {
    return check_not_cancelled(options->settings.cancel, error) &&
           stage_file(folder, name, write_image, image, error);
}

static bool stage_images(const output_folder *folder, const topotip_phantom *p,
                         const command_options *options, topotip_error *error) {
    volume grid = {.size = {p->size[0], p->size[1], p->size[2]},
                   .qform_code = NIFTI_XFORM_SCANNER_ANAT,
                   .sform_code = NIFTI_XFORM_SCANNER_ANAT};
    memcpy(grid.affine.m, p->affine, sizeof p->affine);
    grid.qform = grid.affine;
    for (size_t k = 0; k < 3; k++)
        grid.pixdim[k] = voxel_side(&grid, k);
    const scan healthy = {.number = 0, .seed = options->settings.seed};
    const scan lesioned = {.number = 1, .lesion = options->lesion, .seed = options->settings.seed};
    const image_to_write first = {.grid = &grid,
                                  .times = p->volumes,
                                  .whole_numbers = true,
                                  .description = "topotip phantom: simulated",
                                  .fill = fill_scan,
                                  .context = &healthy};
    image_to_write second = first, atlas = first;
    second.context = &lesioned;
    atlas.times = 1;
    atlas.fill = fill_atlas;
    return stage_image(folder, FIRST_SCAN_NAME, &first, options, error) &&
           stage_image(folder, SECOND_SCAN_NAME, &second, options, error) &&
           stage_image(folder, ATLAS_NAME, &atlas, options, error);
}

static json_t *phantom_json(const topotip_phantom *p, const command_options *options) {
    json_t *lesion = json_object();
    lesion = set_json(lesion, "scan", json_string(SECOND_SCAN_NAME));
    lesion = set_json(lesion, "region", json_integer(p->lesioned_region));
    lesion = set_json(lesion, "centre_mm", reals_json(p->lesion_centre, 3));
    lesion = set_json(lesion, "radius_mm", json_real(p->lesion_radius));
    lesion = set_json(lesion, "signal_lost", json_real(options->lesion));
    json_t *files =
        json_pack("[s, s, s, s]", FIRST_SCAN_NAME, SECOND_SCAN_NAME, ATLAS_NAME, RECORD_NAME);
    json_t *json = json_object();
    json = set_json(json, "program", json_string("topotip"));
    json = set_json(json, "seed", json_integer((json_int_t)options->settings.seed));
    json = set_json(json, "lesion", lesion);
    return set_json(json, "files", files);
}

bool write_phantom(const command_options *options, topotip_error *error) {
    const topotip_phantom p = topotip_describe_phantom();
    json_t *record = phantom_json(&p, options);
    if (!record)
        return OUT_OF_MEMORY(error);
    const json_t *files = json_object_get(record, "files");
    output_folder folder = {0};
    const bool ok = claim_for_files(options->output, RECORD_NAME, files, options->force, NULL,
                                    &folder, error) &&
                    stage_images(&folder, &p, options, error) &&
                    stage_file(&folder, RECORD_NAME, write_json, record, error) &&
                    commit_folder(&folder, files, error);
    release_folder(&folder, false);
    json_decref(record);
    return ok;
}
