/* Cycles of neighbouring frames are matched as bars are, with the distance between the loops
 * themselves added to the cost. That keeps two loops apart when their bars cross. */
#include "series/tracks.h"

#include <math.h>

#include "base/error.h"
#include "base/numbers.h"
#include "transport/field.h"

typedef struct side {
    const topotip_network *network;
    tt_matrix points; /* centred, and divided by the scale */
} side;

static side place(const topotip_network *network, size_t dimension, double scale, tt_arena *arena) {
    const topotip_cloud cloud = network->cloud;
    const side s = {network, tt_new_matrix(arena, cloud.count, dimension)};
    if (arena->failed)
        return s;
    for (size_t i = 0; i < cloud.count; i++)
        for (size_t k = 0; k < dimension; k++)
            tt_row(s.points, i)[k] = cloud.coordinates[i * cloud.dimension + k] / scale;
    tt_centre_columns(s.points, NULL);
    return s;
}

/* The mean squared distance from the points of one cycle to the nearest of another. */
static double reach(side from, const topotip_bar *a, side to, const topotip_bar *b) {
    double sum = 0;
    for (size_t i = 0; i < a->point_count; i++) {
        double nearest = INFINITY;
        for (size_t j = 0; j < b->point_count; j++) {
            const double square =
                tt_squared_distance(tt_row(from.points, a->points[i]),
                                    tt_row(to.points, b->points[j]), from.points.columns);
            nearest = square < nearest ? square : nearest;
        }
        sum += nearest;
    }
    return sum / (double)a->point_count;
}

/* What it saves to continue one cycle as the other, over ending one and starting the other. */
static double gain(side before, size_t u, side after, size_t v, double scale) {
    const topotip_bar *a = &before.network->bars[u], *b = &after.network->bars[v];
    const double saving =
        (tt_square((a->death - a->birth) / scale) + tt_square((b->death - b->birth) / scale)) / 2 -
        tt_square((a->birth - b->birth) / scale) - tt_square((a->death - b->death) / scale);
    return saving > 0 ? saving - (reach(before, a, after, b) + reach(after, b, before, a)) / 2 : 0;
}

static topotip_status find_partners(const topotip_row *row, double scale, tt_arena *scratch,
                                    size_t *partners) {
    /* A lifted frame's first coordinates are those that it shares with the observed ones. */
    const size_t dimension =
        tt_min(row[-1].network->cloud.dimension, row->network->cloud.dimension);
    const side before = place(row[-1].network, dimension, scale, scratch),
               after = place(row->network, dimension, scale, scratch);
    const tt_matrix gains =
        tt_new_matrix(scratch, after.network->bar_count, before.network->bar_count);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t v = 0; v < gains.rows; v++)
        for (size_t u = 0; u < gains.columns; u++)
            tt_row(gains, v)[u] = gain(before, u, after, v, scale);
    return tt_match_cycles(gains, partners);
}

topotip_status tt_track_cycles(const tt_timeline *timeline, double scale, tt_arena *arena) {
    size_t started = 0;
    for (size_t i = 0; i < timeline->row_count; i++) {
        topotip_row *row = &timeline->rows[i];
        size_t *tracks = TT_NEW(arena, size_t, row->network->bar_count);
        if (!tracks)
            return TOPOTIP_NO_MEMORY;
        tt_arena scratch = {0};
        const topotip_status status =
            i > 0 ? find_partners(row, scale, &scratch, tracks) : TOPOTIP_OK;
        tt_release(scratch);
        TT_TRY(status);
        for (size_t v = 0; v < row->network->bar_count; v++)
            tracks[v] =
                i == 0 || tracks[v] == TOPOTIP_DIAGONAL ? started++ : row[-1].tracks[tracks[v]];
        row->tracks = tracks;
    }
    return TOPOTIP_OK;
}
