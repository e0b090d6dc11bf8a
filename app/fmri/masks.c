/* A mask pares the surface and a field of view cuts it flat, so what they take lies near the air or
 * beyond the convex hull of what is left. A lesion is a hollow, with a core far from both. */
#include "app/fmri/masks.h"

#include <math.h>
#include <stdlib.h>

#include "app/fmri/hull.h"

/* A layer is a voxel, or as many as make up these millimetres, within a limit. */
static const double LAYER = 3, MOST_PER_LAYER = 4;

/* In layers: how deep a lesion's core lies, and how far the lesion reaches from it. The first must
 * be deeper once the masks are known to differ. */
enum { CORE_DEPTH = 1, CORE_DEPTH_UNDER_MASK = 3, LESION_REACH = 3 };

/* A scan has only lesions if they have this share of the border between its zeros and its signal.
 */
static const double LEAST_EXPLAINED = 0.85;

/* A voxel is air where no scan has this share of its level of tissue. */
static const double MOST_IN_AIR = 0.125;

enum { FAR = 1 << 30, SIDES = 6 };

/* One scan beside the rest. The arrays have an element per voxel. */
typedef struct coverage {
    const volume *grid;
    const int32_t *labels;
    const double *signal;
    const double *brightest;
    bool *inside; /* the space in which a lesion can lie */
    bool *masked; /* in any scan so far */
    int *steps;
    size_t *queue;
    int layer; /* in voxels */
} coverage;

static bool has_signal(const coverage *c, size_t voxel) {
    return c->signal[voxel] != 0 && !isnan(c->signal[voxel]);
}

static bool is_lost(const coverage *c, size_t voxel) {
    return c->signal[voxel] == 0 && c->brightest[voxel] > 0 && c->labels[voxel] > 0;
}

/* The voxel itself stands for a neighbour beyond the grid. */
static size_t neighbour(const volume *grid, size_t voxel, size_t side) {
    const size_t axis = side / 2, stride = stride_of(grid, axis);
    const size_t index = index_along(grid, voxel, axis);
    if (side % 2)
        return index + 1 < grid->size[axis] ? voxel + stride : voxel;
    return index > 0 ? voxel - stride : voxel;
}

/* Counts the steps from the voxels that have 0, to those that have FAR and are not barred. */
static void count_steps(const coverage *c, bool (*is_barred)(const coverage *, size_t)) {
    size_t count = 0;
    for (size_t voxel = 0; voxel < count_voxels(c->grid); voxel++)
        if (c->steps[voxel] == 0)
            c->queue[count++] = voxel;
    for (size_t i = 0; i < count; i++)
        for (size_t side = 0; side < SIDES; side++) {
            const size_t next = neighbour(c->grid, c->queue[i], side);
            if (c->steps[next] == FAR && !(is_barred && is_barred(c, next))) {
                c->steps[next] = c->steps[c->queue[i]] + 1;
                c->queue[count++] = next;
            }
        }
}

static void count_steps_from_outside(const coverage *c,
                                     bool (*is_barred)(const coverage *, size_t)) {
    for (size_t voxel = 0; voxel < count_voxels(c->grid); voxel++)
        c->steps[voxel] = c->inside[voxel] ? FAR : 0;
    count_steps(c, is_barred);
}

/* A core is a 0 under more than so many layers, in a region or not. */
static void count_steps_from_cores(const coverage *c, int depth) {
    count_steps_from_outside(c, NULL);
    for (size_t voxel = 0; voxel < count_voxels(c->grid); voxel++)
        c->steps[voxel] = c->signal[voxel] == 0 && c->steps[voxel] > depth * c->layer ? 0 : FAR;
    count_steps(c, NULL);
}

/* Slices can be missing from the middle of a scan too. */
static void drop_empty_slices(const coverage *c, size_t axis) {
    int *is_filled = c->steps;
    for (size_t slice = 0; slice < c->grid->size[axis]; slice++)
        is_filled[slice] = false;
    for (size_t voxel = 0; voxel < count_voxels(c->grid); voxel++)
        is_filled[index_along(c->grid, voxel, axis)] |= has_signal(c, voxel);
    for (size_t voxel = 0; voxel < count_voxels(c->grid); voxel++)
        c->inside[voxel] &= is_filled[index_along(c->grid, voxel, axis)];
}

static bool find_inside(const coverage *c, const volatile int *cancel, topotip_error *error) {
    for (size_t voxel = 0; voxel < count_voxels(c->grid); voxel++)
        c->inside[voxel] = has_signal(c, voxel);
    if (!fill_hull(c->grid, c->inside, cancel, error))
        return false;
    for (size_t axis = 0; axis < 3; axis++)
        drop_empty_slices(c, axis);
    for (size_t voxel = 0; voxel < count_voxels(c->grid); voxel++)
        c->inside[voxel] &= has_signal(c, voxel) || c->brightest[voxel] > MOST_IN_AIR;
    return true;
}

static bool has_only_lesions(const coverage *c) {
    count_steps_from_cores(c, CORE_DEPTH);
    double border = 0, explained = 0;
    for (size_t voxel = 0; voxel < count_voxels(c->grid); voxel++)
        for (size_t side = 0; side < SIDES && is_lost(c, voxel); side++)
            if (has_signal(c, neighbour(c->grid, voxel, side))) {
                border++;
                explained += c->steps[voxel] <= LESION_REACH * c->layer;
            }
    return explained > LEAST_EXPLAINED * border;
}

static bool is_brain(const coverage *c, size_t voxel) {
    return has_signal(c, voxel) || c->labels[voxel] > 0;
}

/* Another scan may have a skull in the hollows of this one's mask, so the outside first spreads as
 * far as the regions. */
static void mark_masked(const coverage *c) {
    count_steps_from_outside(c, is_brain);
    for (size_t voxel = 0; voxel < count_voxels(c->grid); voxel++)
        c->inside[voxel] = c->steps[voxel] == FAR;
    count_steps_from_cores(c, CORE_DEPTH_UNDER_MASK);
    for (size_t voxel = 0; voxel < count_voxels(c->grid); voxel++)
        c->masked[voxel] |=
            is_lost(c, voxel) && (!c->inside[voxel] || c->steps[voxel] > LESION_REACH * c->layer);
}

/* A blank scan is left for the atlas to refuse. */
static bool lacks_a_part(const coverage *c) {
    bool lacks = false, has = false;
    for (size_t voxel = 0; voxel < count_voxels(c->grid); voxel++) {
        lacks |= is_lost(c, voxel);
        has |= has_signal(c, voxel);
    }
    return lacks && has;
}

static bool mark_scans(const study *s, coverage *c, topotip_error *error) {
    for (size_t scan = 0; scan < s->scan_count; scan++) {
        c->signal = signal_of(s, scan);
        if (!lacks_a_part(c))
            continue;
        if (!find_inside(c, s->options->settings.cancel, error))
            return false;
        if (!has_only_lesions(c))
            mark_masked(c);
    }
    return true;
}

bool leave_out_masked(study *s, topotip_error *error) {
    const size_t count = count_voxels(s->grid);
    const double side = cbrt(fabs(determinant_of(&s->grid->affine)));
    coverage c = {.grid = s->grid,
                  .labels = s->labels,
                  .brightest = s->brightest,
                  .inside = calloc(count, sizeof *c.inside),
                  .masked = calloc(count, sizeof *c.masked),
                  .steps = calloc(count, sizeof *c.steps),
                  .queue = calloc(count, sizeof *c.queue),
                  .layer = (int)fmin(fmax(round(LAYER / side), 1), MOST_PER_LAYER)};
    const bool ok = c.inside && c.masked && c.steps && c.queue ? mark_scans(s, &c, error)
                                                               : OUT_OF_MEMORY(error);
    for (size_t voxel = 0; ok && voxel < count; voxel++)
        if (c.masked[voxel]) {
            s->labels[voxel] = 0;
            s->left_out++;
        }
    free(c.inside);
    free(c.masked);
    free(c.steps);
    free(c.queue);
    return ok;
}
