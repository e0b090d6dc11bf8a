#include "topotip/umap.h"

#include <string.h>

#include "base/error.h"

#include "cloud/cloud.h"
#include "umap/layout.h"

enum { AXIS_SAMPLE = 1000 };

/* The rough layout: the projection on the two principal axes of a sample. */
static topotip_status project(tt_matrix points, tt_arena *arena, tt_matrix places) {
    const size_t count = tt_min(points.rows, AXIS_SAMPLE), d = points.columns;
    const tt_matrix sample = tt_new_matrix(arena, count, d), axes = tt_new_matrix(arena, 2, d);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        memcpy(tt_row(sample, i), tt_row(points, i * points.rows / count), d * sizeof(double));
    const topotip_cloud cloud = {.coordinates = sample.values, .count = count, .dimension = d};
    TT_TRY(topotip_principal_axes(cloud, tt_min(d, 2), axes.values, NULL));
    tt_product(1, points, tt_transposed(axes), places);
    return TOPOTIP_OK;
}

static topotip_status embed(topotip_cloud cloud, const topotip_settings *settings, tt_arena *arena,
                            double *result) {
    tt_sorted_cloud sorted;
    tt_fuzzy_graph graph;
    const tt_matrix places = tt_new_matrix(arena, cloud.count, 2);
    TT_TRY(tt_sort_cloud(cloud, settings->cancel, arena, &sorted));
    TT_TRY(project(sorted.space.points, arena, places));
    TT_TRY(tt_build_fuzzy_graph(sorted.space.points, settings, arena, &graph));
    TT_TRY(tt_optimise_layout(&graph, settings, arena, places));
    size_t first = 0; /* of the current point's copies, which all get its place */
    for (size_t i = 0; i < cloud.count; i++) {
        if (!sorted.repeats[i])
            first = i;
        memcpy(result + 2 * sorted.rows[i], tt_row(places, first), 2 * sizeof *result);
    }
    return TOPOTIP_OK;
}

topotip_status topotip_umap(topotip_cloud cloud, const topotip_settings *settings, double *places,
                            topotip_error *error) {
    TT_TRY(topotip_check_settings(settings, error));
    TT_TRY(tt_check_open_space(cloud, "UMAP", error));
    if (cloud.count < 2 || cloud.count > TOPOTIP_MAX_UMAP_POINTS)
        return TT_FAIL(error, cloud.count < 2 ? TOPOTIP_BAD_INPUT : TOPOTIP_TOO_LARGE,
                       "UMAP takes from 2 to %d points, but was given %zu", TOPOTIP_MAX_UMAP_POINTS,
                       cloud.count);
    tt_arena arena = {0};
    const topotip_status status = embed(cloud, settings, &arena, places);
    tt_release(arena);
    return tt_explain(status, error);
}
