/* An ellipsoid whose outer shell is brighter, rippled, and cut into seven sectors. */
#include <math.h>

#include "base/numbers.h"
#include "base/random.h"
#include "topotip/models.h"

enum { WIDTH = 64, SLICES = 34, VOXELS = WIDTH * WIDTH * SLICES, REGIONS = 7 };
static const double SEMI_AXES[] = {70, 85, 58}; /* millimetres */
static const double CORTEX_FROM = 0.78, LOWEST_CORTEX = -30;
static const double CORTEX = 1000, CORE = 750, NOISE = 30, FLUCTUATION = 0.01, GAIN_SD = 0.05;

topotip_phantom topotip_describe_phantom(void) {
    return (topotip_phantom){
        .size = {WIDTH, WIDTH, SLICES},
        .volumes = 60,
        .affine = {{-3, 0, 0, 94.5}, {0, 3, 0, -94.5}, {0, 0, 4, -66}, {0, 0, 0, 1}},
        .lesioned_region = 2,
        .lesion_centre = {-13.5, -67.5, 18},
        .lesion_radius = 20,
    };
}

typedef struct voxel_info {
    double place[3], depth; /* which is 0 at the centre and 1 on the surface */
    int region;
} voxel_info;

static voxel_info describe_voxel(const topotip_phantom *phantom, size_t voxel) {
    const size_t indices[] = {voxel % WIDTH, voxel / WIDTH % WIDTH, voxel / WIDTH / WIDTH};
    voxel_info info = {0};
    for (size_t k = 0; k < 3; k++) {
        info.place[k] = phantom->affine[k][k] * (double)indices[k] + phantom->affine[k][3];
        info.depth += tt_square(info.place[k] / SEMI_AXES[k]);
    }
    info.depth = sqrt(info.depth);
    if (info.depth > CORTEX_FROM && info.depth < 1 && info.place[2] > LOWEST_CORTEX)
        info.region =
            1 + (int)(REGIONS * (atan2(info.place[1], info.place[0]) + TT_PI) / (2 * TT_PI));
    return info;
}

void topotip_phantom_atlas(double *labels) {
    const topotip_phantom phantom = topotip_describe_phantom();
    for (size_t voxel = 0; voxel < VOXELS; voxel++)
        labels[voxel] = describe_voxel(&phantom, voxel).region;
}

void topotip_phantom_volume(size_t scan, size_t volume, double lesion, uint64_t seed,
                            double *signal) {
    const topotip_phantom phantom = topotip_describe_phantom();
    tt_random scan_random = tt_random_stream(seed, scan);
    tt_random random = tt_random_stream(scan_random.state, volume);
    const double gain = exp(GAIN_SD * tt_normal(&scan_random));
    double levels[REGIONS + 1] = {CORE};
    for (size_t region = 1; region <= REGIONS; region++)
        levels[region] = CORTEX * (1 + FLUCTUATION * tt_normal(&random));
    for (size_t voxel = 0; voxel < VOXELS; voxel++) {
        const voxel_info info = describe_voxel(&phantom, voxel);
        signal[voxel] = 0;
        if (info.depth >= 1)
            continue;
        const double ripple =
            sin(info.place[0] / 9) * sin(info.place[1] / 11) + sin(info.place[2] / 7) / 2;
        const bool in_lesion = info.region == phantom.lesioned_region &&
                               tt_squared_distance(info.place, phantom.lesion_centre, 3) <
                                   tt_square(phantom.lesion_radius);
        signal[voxel] =
            gain * (levels[info.region] * (1 + 0.15 * ripple) * (in_lesion ? 1 - lesion : 1) +
                    NOISE * tt_normal(&random));
    }
}
