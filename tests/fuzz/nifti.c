#include "app/fmri/nifti.h"

#include "fuzz/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const path_text path = file_of(data, size);
    volume image;
    size_t times;
    topotip_error error = {0};
    nifti_dmat44 map;
    if (read_volume(&(input_source){.name = path.text},
                    &(topotip_settings){.memory_limit = 1 << 24}, &image, &times, &error) &&
        map_between(&image, &image, NULL, &map, &error))
        nearest_voxel(&image, &map, 0, &image);
    else
        require_reason(&error);
    free(image.values);
    return 0;
}
