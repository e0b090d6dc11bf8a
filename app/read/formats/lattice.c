#include "app/read/formats/lattice.h"

#include <math.h>
#include <stddef.h>

void repeat_along_edges(lattice *box) {
    for (size_t k = 0; k < 3; k++) {
        const double *edge = box->edges[k];
        box->periodic[k] = edge[0] != 0 || edge[1] != 0 || edge[2] != 0;
    }
}

/* Exact for a right angle, so that a square box has no tilt. */
static double cosine(double degrees) {
    return sin((90 - degrees) * M_PI / 180);
}

bool set_sides_and_angles(lattice *box, const double cell[6]) {
    const double a = cell[0], b = cell[1], c = cell[2];
    *box = (lattice){0};
    if (a == 0 && b == 0 && c == 0)
        return true;
    const double bx = cosine(cell[5]), by = sqrt(1 - bx * bx);
    if (a < 0 || b < 0 || c < 0 || !(by > 0))
        return false;
    const double cx = cosine(cell[4]), cy = (cosine(cell[3]) - bx * cx) / by;
    const double cz = sqrt(1 - cx * cx - cy * cy);
    *box = (lattice){.edges = {{a, 0, 0}, {b * bx, b * by, 0}, {c * cx, c * cy, c * cz}}};
    repeat_along_edges(box);
    return cz > 0;
}

bool invert(double matrix[3][3], double inverse[3][3]) {
    for (size_t i = 0; i < 3; i++) {
        const double *next = matrix[(i + 1) % 3], *last = matrix[(i + 2) % 3];
        for (size_t j = 0; j < 3; j++)
            inverse[j][i] =
                next[(j + 1) % 3] * last[(j + 2) % 3] - next[(j + 2) % 3] * last[(j + 1) % 3];
    }
    double determinant = 0;
    for (size_t j = 0; j < 3; j++)
        determinant += matrix[0][j] * inverse[j][0];
    if (!isnormal(determinant))
        return false;
    for (size_t i = 0; i < 3; i++)
        for (size_t j = 0; j < 3; j++)
            inverse[i][j] /= determinant;
    return true;
}
