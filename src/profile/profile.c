#include "profile/profile.h"

#include <math.h>

#include "base/error.h"
#include "profile/counts.h"
#include "profile/order.h"
#include "profile/outline.h"

/* The variance of log(total length of the bars) is this over the number of points. The loops of
 * random clouds show about half of it. */
static const double PERSISTENCE_VARIANCE = 8;

static void note_strays(const tt_sample *sample, topotip_profile *profile) {
    profile->strays = sample->stray_rows;
    if (sample->repeated_stray == sample->count)
        return;
    profile->identical_strays = (size_t)sample->copies[sample->repeated_stray];
    while (sample->point_of_row[profile->identical_row] != sample->repeated_stray)
        profile->identical_row++;
}

/* The measures that need a size above 0. Writes the plane for coordinates in open space. */
static topotip_status measure_proportions(const tt_network *network, const tt_sample *sample,
                                          const tt_shape *shape, tt_arena *arena, tt_matrix *plane,
                                          topotip_profile *profile) {
    if (tt_is_euclidean(&sample->space)) {
        TT_TRY(tt_project_on_plane(sample, arena, plane));
        tt_measure_length(sample, *plane, shape, profile);
    }
    if (!sample->space.lattice)
        tt_measure_hollowness(sample, shape, profile);
    profile->values[TOPOTIP_PERSISTENCE] =
        network->public.total_length / profile->values[TOPOTIP_SIZE];
    profile->variances[TOPOTIP_PERSISTENCE] = PERSISTENCE_VARIANCE / profile->effective_points;
    return tt_measure_order(sample, arena, profile);
}

static topotip_status measure(const tt_network *network, const volatile int *cancel,
                              tt_arena *arena, topotip_profile *profile, size_t *clusters) {
    *profile = (topotip_profile){.dependence = 1};
    for (topotip_indicator k = TOPOTIP_SIZE; k < TOPOTIP_LONGEST_BAR; k++) {
        profile->values[k] = k == TOPOTIP_COMPACTNESS || k == TOPOTIP_CLUMPING ? 1 : 0;
        profile->variances[k] = INFINITY;
    }
    tt_sample sample;
    TT_TRY(tt_make_sample(&network->sorted, cancel, arena, &sample));
    profile->effective_points = tt_effective_points(&sample);
    note_strays(&sample, profile);
    tt_shape shape;
    TT_TRY(tt_measure_shape(&sample, arena, profile, &shape));
    tt_matrix plane = {0};
    if (profile->values[TOPOTIP_SIZE] > 0)
        TT_TRY(measure_proportions(network, &sample, &shape, arena, &plane, profile));
    for (topotip_indicator k = TOPOTIP_SIZE; k < TOPOTIP_LONGEST_BAR; k++)
        profile->variances[k] *= profile->dependence;
    return tt_count_features(network, &sample, plane, profile, clusters);
}

topotip_status tt_measure_profile(const topotip_network *network, const volatile int *cancel,
                                  topotip_profile *profile, size_t *clusters) {
    tt_arena arena = {0};
    const topotip_status status =
        measure(tt_network_of(network), cancel, &arena, profile, clusters);
    tt_release(arena);
    return status;
}

topotip_status topotip_network_profile(const topotip_network *network, topotip_profile *profile,
                                       topotip_error *error) {
    return tt_explain(tt_measure_profile(network, NULL, profile, NULL), error);
}
