/* Cycles of neighbouring frames are paired by an exact assignment. A pair gains what its bars save
 * over the diagonal, times 1 - r^2 / (MAX_SEPARATION d d'), where r^2 is the mean squared distance
 * between the cycles and d and d' are their deaths. That keeps two loops apart when their bars
 * cross. */
#include "series/tracks.h"

#include <math.h>

#include "base/error.h"
#include "cloud/ids.h"
#include "transport/bars.h"
#include "transport/field.h"

#define NO_IMAGE SIZE_MAX

/* Cycles whose mean squared distance is this share of their deaths' product are different ones. */
static const double MAX_SEPARATION = 0.5;

/* Two frames in one space, in multiples of the scale. The later one's points come first. */
typedef struct overlay {
    tt_space space;
    size_t *images; /* per point of the earlier frame, its point in the space, or NO_IMAGE */
} overlay;

/* Takes as many coordinates as `points` has: a lifted frame shares its first with the others. */
static void copy_points(topotip_cloud cloud, double scale, tt_matrix points) {
    for (size_t i = 0; i < points.rows; i++)
        for (size_t k = 0; k < points.columns; k++)
            tt_row(points, i)[k] = cloud.coordinates[i * cloud.dimension + k] / scale;
    if (!cloud.is_distances && !cloud.box)
        tt_centre_columns(points, NULL);
}

static bool has_ids(const topotip_row *row) {
    return row->input && row->input->frame.ids;
}

/* By ids where the frames share most, and otherwise by position, or for distances by transport. */
static topotip_status overlay_frames(const tt_stage_context *context, const topotip_row *earlier,
                                     const topotip_row *row, tt_arena *arena, overlay *overlaid,
                                     topotip_error *error) {
    const topotip_cloud before = earlier->network->cloud, after = row->network->cloud;
    const size_t d = after.is_distances ? after.count : tt_min(before.dimension, after.dimension);
    const tt_matrix points =
        tt_new_matrix(arena, after.count + (after.is_distances ? 0 : before.count), d);
    overlaid->space = (tt_space){
        .points = points,
        .is_distances = after.is_distances,
        .lattice = after.box ? tt_make_lattice(after.box, d, context->scale, arena) : NULL};
    size_t shared = 0;
    if (has_ids(earlier) && has_ids(row))
        overlaid->images = tt_map_by_id(&earlier->input->frame, &row->input->frame, arena, &shared);
    else
        overlaid->images = TT_NEW(arena, size_t, before.count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    copy_points(after, context->scale, tt_view(points.values, after.count, d));
    if (2 * shared >= before.count)
        return TOPOTIP_OK;
    if (after.is_distances)
        return tt_cached_images(context, earlier->network, row->network, arena, &overlaid->images,
                                error);
    copy_points(before, context->scale, tt_view(tt_row(points, after.count), before.count, d));
    for (size_t i = 0; i < before.count; i++)
        overlaid->images[i] = after.count + i;
    return TOPOTIP_OK;
}

/* Where a cycle is. That of H0 is the two sides of its gap, either of which may be the smaller. */
static const size_t *points_of(const topotip_bar *bar, size_t *count) {
    *count = bar->dimension == 0 ? bar->simplex_count : bar->point_count;
    return bar->dimension == 0 ? bar->simplices : bar->points;
}

/* The mean squared distance from each cycle's points to the nearest of the other's. `nearest` has
 * a value per point of the later frame. */
static double separation(const overlay *overlaid, const topotip_bar *earlier,
                         const topotip_bar *later, double *nearest) {
    size_t a_count, b_count, followed = 0;
    const size_t *a = points_of(earlier, &a_count), *b = points_of(later, &b_count);
    double forwards = 0, backwards = 0;
    for (size_t j = 0; j < b_count; j++)
        nearest[j] = INFINITY;
    for (size_t i = 0; i < a_count; i++) {
        if (overlaid->images[a[i]] == NO_IMAGE)
            continue;
        double least = INFINITY;
        for (size_t j = 0; j < b_count; j++) {
            const double square =
                tt_squared_between(&overlaid->space, overlaid->images[a[i]], b[j]);
            least = square < least ? square : least;
            nearest[j] = square < nearest[j] ? square : nearest[j];
        }
        forwards += least;
        followed++;
    }
    for (size_t j = 0; j < b_count; j++)
        backwards += nearest[j];
    return (forwards / (double)tt_max(followed, 1) + backwards / (double)b_count) / 2;
}

static topotip_status link(const tt_stage_context *context, const topotip_row *earlier,
                           const topotip_row *row, tt_arena *arena, topotip_error *error) {
    const topotip_network *before = earlier->network, *after = row->network;
    overlay overlaid;
    TT_TRY(overlay_frames(context, earlier, row, arena, &overlaid, error));
    const tt_matrix gains = tt_new_matrix(arena, after->bar_count, before->bar_count);
    double *nearest = TT_NEW(arena, double, after->cloud.count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t v = 0; v < gains.rows; v++)
        for (size_t u = 0; u < gains.columns; u++) {
            const topotip_bar *a = &before->bars[u], *b = &after->bars[v];
            const double saving = tt_bar_saving(a, b, context->scale);
            const double reach =
                MAX_SEPARATION * (a->death / context->scale) * (b->death / context->scale);
            if (saving > 0)
                tt_row(gains, v)[u] =
                    saving * fmax(1 - separation(&overlaid, a, b, nearest) / reach, 0);
        }
    return tt_match_cycles(gains, row->tracks);
}

topotip_status tt_link_cycles(const tt_stage_context *context, const topotip_row *before,
                              const topotip_row *row, topotip_error *error) {
    tt_arena arena = {0};
    const topotip_status status = link(context, before, row, &arena, error);
    tt_release(arena);
    return status;
}

void tt_number_tracks(const topotip_row *before, const topotip_row *row, size_t *started) {
    for (size_t v = 0; v < row->network->bar_count; v++) {
        const size_t continued = before ? row->tracks[v] : TOPOTIP_DIAGONAL;
        if (continued == TOPOTIP_DIAGONAL) {
            row->tracks[v] = *started;
            *started += 1;
        } else {
            row->tracks[v] = before->tracks[continued];
        }
    }
}
