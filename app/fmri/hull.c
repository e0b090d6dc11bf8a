#include "app/fmri/hull.h"

#include <math.h>
#include <stdlib.h>

/* The faces' normals are the whole points on a cube that reaches so far from its centre. */
enum { REACH = 16 };

/* A row of voxels along the first axis, with the ends of the set and of the hull in it. */
typedef struct row_ends {
    double y, z, set[2], hull[2];
} row_ends;

static row_ends find_ends(const volume *grid, const bool *set, size_t row) {
    const size_t width = grid->size[0], y = row % grid->size[1], z = row / grid->size[1];
    row_ends ends = {(double)y, (double)z, {INFINITY, -INFINITY}, {0, (double)width}};
    for (size_t x = 0; x < width; x++)
        if (set[row * width + x]) {
            ends.set[0] = fmin(ends.set[0], (double)x);
            ends.set[1] = (double)x;
        }
    return ends;
}

/* Cuts the hull down to the plane that has this normal and touches the set. */
static void add_face(row_ends *rows, size_t count, double x, double y, double z) {
    double height = -INFINITY;
    for (const row_ends *r = rows; r < rows + count; r++) {
        const double own = x * r->set[x > 0] + y * r->y + z * r->z;
        if (r->set[1] >= 0 && own > height)
            height = own;
    }
    for (row_ends *r = rows; r < rows + count; r++) {
        const double room = height - y * r->y - z * r->z;
        if (x < 0 && room < x * r->hull[0])
            r->hull[0] = room / x;
        else if (x > 0 && room < x * r->hull[1])
            r->hull[1] = room / x;
        else if (x == 0 && room < 0)
            r->hull[1] = -1;
    }
}

bool fill_hull(const volume *grid, bool *set, const volatile int *cancel, topotip_error *error) {
    const size_t width = grid->size[0], count = grid->size[1] * grid->size[2];
    row_ends *rows = calloc(count, sizeof *rows);
    if (!rows)
        return OUT_OF_MEMORY(error);
    for (size_t row = 0; row < count; row++)
        rows[row] = find_ends(grid, set, row);
    bool ok = true;
    for (int x = -REACH; x <= REACH && (ok = check_not_cancelled(cancel, error)); x++)
        for (int y = -REACH; y <= REACH; y++)
            for (int z = -REACH; z <= REACH; z++)
                if (abs(x) == REACH || abs(y) == REACH || abs(z) == REACH)
                    add_face(rows, count, x, y, z);
    for (size_t row = 0; row < count; row++)
        for (size_t x = 0; x < width; x++)
            set[row * width + x] = rows[row].hull[0] <= (double)x && (double)x <= rows[row].hull[1];
    free(rows);
    return ok;
}
