/* The box of a frame of atoms. */
#ifndef APP_READ_FORMATS_LATTICE_H
#define APP_READ_FORMATS_LATTICE_H

#include <stdbool.h>

typedef struct lattice {
    double edges[3][3]; /* a row each */
    double origin[3];
    bool periodic[3]; /* per edge */
} lattice;

/* Makes each edge periodic that has a length. */
void repeat_along_edges(lattice *box);

/* From the sides a, b, c and the angles alpha, beta, gamma in degrees, with a along x and b in the
 * plane of x and y. False if no box has those. */
bool set_sides_and_angles(lattice *box, const double cell[6]);

/* Of 3 x 3 matrices. False if there is no inverse. */
bool invert(double matrix[3][3], double inverse[3][3]);

#endif
