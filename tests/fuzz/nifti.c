/* The bytes are tried as an image in one file, as a pair, as a transform and as a table of names.
 */
#include "app/fmri/nifti.h"

#include "app/fmri/alignment.h"
#include "app/fmri/placement.h"
#include "fuzz/input.h"

#define SEEDS STORED "/../../../fuzz/seeds/nifti"

enum { HEADER = 348 };

static bool read_small(const char *path, volume *image, topotip_error *error) {
    size_t times;
    return read_volume(&(input_source){.name = path}, &(topotip_settings){.memory_limit = 1 << 20},
                       image, &times, error);
}

/* Of two scans and an atlas, which are a seed but for the second scan. Each path may be NULL. */
static void try_study(const char *scan, const char *transform, const char *names) {
    const char *const paths[] = {SEEDS "/head.nii", scan ? scan : SEEDS "/head.nii",
                                 SEEDS "/head.nii"};
    command_options options = default_options(FMRI);
    options.transform = transform;
    options.names = names;
    volume images[3] = {0};
    study s = {.options = &options, .in_memory = &(atlas_in_memory){.name_count = 0}};
    topotip_error error = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < 3; i++)
        ok = read_small(paths[i], &images[i], &error);
    if (ok)
        share_units(images, 3);
    if (!ok || !make_study(images, 2, &images[2], &s, &error) ||
        (scan && !check_alignment(&s, images, &error)))
        require_reason(&error);
    free_study(&s);
    for (size_t i = 0; i < 3; i++)
        free(images[i].values);
}

static path_text saved(const char *folder, const char *name, const uint8_t *data, size_t size) {
    const path_text path = join_path(folder, name);
    FILE *file = fopen(path.text, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        abort();
    return path;
}

static void try_pair(const uint8_t *data, size_t size) {
    char folder[] = "pair-XXXXXX";
    if (!mkdtemp(folder))
        abort();
    const path_text header = saved(folder, "A.HDR", data, size);
    const path_text voxels = saved(folder, "A.img", data + HEADER, size - HEADER);
    try_study(voxels.text, NULL, NULL);
    if (remove(header.text) != 0 || remove(voxels.text) != 0 || remove(folder) != 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const path_text path = file_of(data, size);
    try_study(path.text, NULL, NULL);
    if (size >= HEADER)
        try_pair(data, size);
    try_study(NULL, path.text, NULL);
    try_study(NULL, NULL, path.text);
    return 0;
}
