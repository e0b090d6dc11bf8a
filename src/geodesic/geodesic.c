/* Matching two frames, and aligning them. */
#include "geodesic/geodesic.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "geodesic/rigid.h"
#include "network/network.h"
#include "transport/transport.h"

/* Aligning two frames costs the cube of this. */
enum { MAX_DIMENSIONS = 2048 };

static double shared_scale(const topotip_network *from, const topotip_network *to) {
    const double scale = fmax(tt_network_of(from)->sorted.scale, tt_network_of(to)->sorted.scale);
    return scale > 0 ? scale : 1;
}

/* Writes the centred points over `scale`. `rows` has a stride of 2, as one side of a list
 * of pairs. */
static void gather(topotip_cloud cloud, const size_t *rows, double scale, tt_matrix points,
                   double *centre) {
    for (size_t i = 0; i < points.rows; i++)
        memcpy(tt_row(points, i), cloud.coordinates + rows[2 * i] * cloud.dimension,
               cloud.dimension * sizeof(double));
    tt_centre_columns(points, centre);
    for (size_t i = 0; i < points.rows * points.columns; i++)
        points.values[i] /= scale;
}

/* Rotates `end` onto path->start, and keeps the angles of the inverse rotation. */
static topotip_status align_ends(tt_geodesic *path, tt_matrix end, const volatile int *cancel,
                                 tt_arena *scratch) {
    const size_t d = end.columns;
    const tt_matrix back = tt_new_matrix(scratch, d, d), workspace = tt_new_matrix(scratch, d, d);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    TT_TRY(tt_procrustes(path->start, end, back));
    tt_product(1, end, tt_transposed(back), path->end);
    memcpy(workspace.values, back.values, d * d * sizeof(double));
    if (!tt_plane_angles(workspace, path->angles)) {
        /* No continuous motion undoes a reflection. So end on the mirror image that is nearest to
         * the cloud. */
        TT_TRY(tt_append_best_reflection(end, cancel, back));
        tt_plane_angles(back, path->angles);
    }
    return TOPOTIP_OK;
}

static topotip_status init_point_geodesic(const topotip_network *from, const topotip_network *to,
                                          const topotip_settings *settings, tt_geodesic *path,
                                          tt_arena *scratch) {
    const size_t count = path->public.count, d = from->cloud.dimension, *pairs = path->public.pairs;
    path->public.dimension = settings->geodesic == TOPOTIP_EMBED_LIFTED ? 2 * d : d;
    path->start = tt_new_matrix(&path->arena, count, d);
    path->end = tt_new_matrix(&path->arena, count, d);
    path->start_centre = TT_NEW(&path->arena, double, d);
    path->end_centre = TT_NEW(&path->arena, double, d);
    path->angles = TT_NEW(&path->arena, double, d *d);
    const tt_matrix end = tt_new_matrix(scratch, count, d);
    if (path->arena.failed || scratch->failed)
        return TOPOTIP_NO_MEMORY;
    gather(from->cloud, pairs, path->scale, path->start, path->start_centre);
    gather(to->cloud, pairs + 1, path->scale, end, path->end_centre);
    return align_ends(path, end, settings->cancel, scratch);
}

static topotip_status build(const topotip_network *from, const topotip_network *to,
                            const size_t *pairs, const topotip_settings *settings,
                            tt_geodesic *path, tt_arena *scratch) {
    size_t *kept = TT_NEW(&path->arena, size_t, 2 * path->public.count);
    if (!kept)
        return TOPOTIP_NO_MEMORY;
    memcpy(kept, pairs, 2 * path->public.count * sizeof *pairs);
    path->public.pairs = kept;
    path->scale = shared_scale(from, to);
    if (from->cloud.is_distances)
        return tt_init_distance_geodesic(from, to, settings->geodesic, path, scratch);
    return init_point_geodesic(from, to, settings, path, scratch);
}

topotip_status tt_check_ends(topotip_cloud from, topotip_cloud to, topotip_error *error) {
    if (from.weights || to.weights)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING,
                       "cannot reconstruct frames with weights: it pairs whole points, and unequal "
                       "masses would have to split");
    if (from.box || to.box)
        return TT_ADVISE(error, TOPOTIP_BAD_SETTING, TOPOTIP_LEAVE_OUT_BOX,
                         "cannot reconstruct frames in a periodic box: they are embedded in open "
                         "space, where nothing wraps round; leave the box out");
    if (!from.is_distances && from.dimension > MAX_DIMENSIONS)
        return TT_FAIL(error, TOPOTIP_TOO_LARGE,
                       "cannot reconstruct frames of %zu coordinates, past the limit of %d; keep "
                       "their leading principal components",
                       from.dimension, MAX_DIMENSIONS);
    if (from.is_distances && !tt_can_find_eigenvectors(tt_max(from.count, to.count)))
        return TT_ADVISE(error, TOPOTIP_TOO_LARGE, TOPOTIP_TAKE_SAMPLE,
                         "cannot reconstruct from the distances of over %d points; keep a sample "
                         "of a few thousand",
                         TOPOTIP_MAX_RANK);
    if (from.is_distances != to.is_distances)
        return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                       "cannot reconstruct between coordinates and a distance matrix");
    if (!from.is_distances && from.dimension != to.dimension)
        return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                       "cannot reconstruct between clouds of %zu and of %zu coordinates",
                       from.dimension, to.dimension);
    return TOPOTIP_OK;
}

static topotip_status check_pairs(topotip_cloud from, topotip_cloud to, const size_t *pairs,
                                  size_t count, topotip_error *error) {
    TT_TRY(tt_check_ends(from, to, error));
    if (count == 0)
        return TT_FAIL(error, TOPOTIP_BAD_INPUT, "cannot reconstruct from no pairs of points");
    for (size_t i = 0; i < count; i++)
        if (pairs[2 * i] >= from.count || pairs[2 * i + 1] >= to.count)
            return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                           "pair %zu names a row that its cloud does not have", i);
    return TOPOTIP_OK;
}

topotip_status topotip_geodesic_from_pairs(const topotip_network *from, const topotip_network *to,
                                           const size_t *pairs, size_t count,
                                           const topotip_settings *settings,
                                           topotip_geodesic **result, topotip_error *error) {
    *result = NULL;
    TT_TRY(check_pairs(from->cloud, to->cloud, pairs, count, error));
    tt_arena arena = {0}, scratch = {0};
    tt_geodesic *path = TT_NEW(&arena, tt_geodesic, 1);
    if (!path)
        return tt_explain(TOPOTIP_NO_MEMORY, error);
    path->arena = arena;
    path->public.count = count;
    const topotip_status status = build(from, to, pairs, settings, path, &scratch);
    tt_release(scratch);
    if (status == TOPOTIP_OK)
        *result = &path->public;
    else
        tt_release(path->arena);
    return tt_explain(status, error);
}

topotip_status topotip_geodesic_create(const topotip_network *from, const topotip_network *to,
                                       const topotip_settings *settings, topotip_geodesic **result,
                                       topotip_error *error) {
    *result = NULL;
    TT_TRY(tt_check_ends(from->cloud, to->cloud, error));
    const size_t count = tt_max(from->cloud.count, to->cloud.count);
    tt_arena arena = {0};
    size_t *pairs = TT_NEW(&arena, size_t, 2 * count);
    topotip_reference *reference = NULL;
    topotip_transport *transport = NULL;
    topotip_status status = pairs ? TOPOTIP_OK : TOPOTIP_NO_MEMORY;
    if (status == TOPOTIP_OK)
        status =
            topotip_reference_create(from, shared_scale(from, to), settings, &reference, error);
    if (status == TOPOTIP_OK)
        status = tt_solve(reference, to, (tt_solve_outputs){.pairs = pairs}, &transport, error);
    if (status == TOPOTIP_OK)
        status = topotip_geodesic_from_pairs(from, to, pairs, count, settings, result, error);
    if (*result)
        (*result)->stop = transport->stop;
    topotip_transport_free(transport);
    topotip_reference_free(reference);
    tt_release(arena);
    return tt_explain(status, error);
}

void topotip_geodesic_free(topotip_geodesic *result) {
    if (result)
        tt_release(((tt_geodesic *)result)->arena);
}
