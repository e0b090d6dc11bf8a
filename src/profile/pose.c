#include "profile/pose.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "profile/sample.h"

/* With more axes the covariance is skipped: it costs their square per point, and serves only a

 * * remark. */
enum { MAX_TURNED_AXES = 16 };

/* Writes the points' masses in sorted order, with the strays' taken away. */
static topotip_status weigh_points(const tt_sorted_cloud *cloud, const topotip_profile *profile,
                                   const volatile int *cancel, tt_arena *arena,
                                   const double **result) {
    *result = cloud->masses;
    if (profile->strays == 0)
        return TOPOTIP_OK;
    tt_sample sample;
    TT_TRY(tt_make_sample(cloud, cancel, arena, &sample));
    double *masses = TT_NEW(arena, double, cloud->count);
    if (!masses)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < cloud->count; i++) {
        const size_t point = sample.point_of_row[cloud->rows[i]];
        masses[i] = sample.masses[point] / sample.copies[point];
    }
    *result = masses;
    return TOPOTIP_OK;
}

/* Measured from a point that has mass, so that neither a stray nor a far origin costs digits. */
static void centre_points(topotip_cloud cloud, const size_t *rows, tt_pose *pose) {
    const tt_matrix points = tt_points_of(cloud), centred = pose->centred;
    size_t first = 0;
    while (first + 1 < cloud.count && pose->masses[first] == 0)
        first++;
    const double *origin = tt_row(points, rows[first]);
    for (size_t i = 0; i < centred.rows; i++)
        for (size_t k = 0; k < centred.columns; k++) {
            tt_row(centred, i)[k] = (tt_row(points, rows[i])[k] - origin[k]) / pose->unit;
            pose->centre[k] += pose->masses[i] * tt_row(centred, i)[k];
        }
    double mean_square = 0;
    for (size_t i = 0; i < centred.rows; i++)
        for (size_t k = 0; k < centred.columns; k++) {
            tt_row(centred, i)[k] -= pose->centre[k];
            mean_square += pose->masses[i] * tt_square(tt_row(centred, i)[k]);
        }
    pose->radius = sqrt(mean_square);
    for (size_t k = 0; k < centred.columns; k++)
        pose->centre[k] = origin[k] + pose->unit * pose->centre[k];
}

static topotip_status find_covariance(tt_arena *arena, tt_pose *pose) {
    const size_t d = pose->centred.columns;
    const tt_matrix copy = tt_new_matrix(arena, d, d);
    pose->covariance = tt_new_matrix(arena, d, d);
    pose->eigenvalues = TT_NEW(arena, double, d);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < pose->centred.rows; i++) {
        const double *x = tt_row(pose->centred, i),
                     mass = pose->masses[i] / tt_square(pose->radius);
        for (size_t a = 0; a < d; a++)
            for (size_t b = 0; b < d; b++)
                tt_row(pose->covariance, a)[b] += mass * x[a] * x[b];
    }
    memcpy(copy.values, pose->covariance.values, d * d * sizeof(double));
    return tt_eigen(copy, false, pose->eigenvalues);
}

topotip_status tt_find_pose(const topotip_network *network, const topotip_profile *profile,
                            size_t dimension, const volatile int *cancel, tt_arena *arena,
                            tt_pose *pose) {
    const tt_sorted_cloud *sorted = &tt_network_of(network)->sorted;
    *pose = (tt_pose){.points = profile->effective_points / profile->dependence,
                      .unit = sorted->unit,
                      .centre = TT_NEW(arena, double, dimension)};
    pose->centred = tt_new_matrix(arena, sorted->count, dimension);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    TT_TRY(weigh_points(sorted, profile, cancel, arena, &pose->masses));
    centre_points(network->cloud, sorted->rows, pose);
    if (dimension > MAX_TURNED_AXES || !isnormal(tt_square(pose->radius)))
        return TOPOTIP_OK;
    return find_covariance(arena, pose);
}

double tt_shift_between(const tt_pose *a, const tt_pose *b) {
    const double radius = (a->unit * a->radius + b->unit * b->radius) / 2;
    double square = 0;
    for (size_t k = 0; k < a->centred.columns && radius > 0; k++)
        square += tt_square((a->centre[k] - b->centre[k]) / radius);
    return sqrt(square);
}

/* By the Hoffman-Wielandt inequality, the difference is never negative. */
double tt_turn_between(const tt_pose *a, const tt_pose *b) {
    if (!a->covariance.values || !b->covariance.values)
        return 0;
    const size_t d = a->covariance.rows;
    return sqrt(fmax(tt_squared_distance(a->covariance.values, b->covariance.values, d * d) -
                         tt_squared_distance(a->eigenvalues, b->eigenvalues, d),
                     0));
}
