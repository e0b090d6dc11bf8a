/* Distance matrices as people store them: one triangle alone, no diagonal, or infinite entries. */
#ifndef APP_PREPARE_MATRICES_H
#define APP_PREPARE_MATRICES_H

#include "app/frames/input.h"

/* Makes the frame's loaded entries a whole and finite matrix. */
bool complete_matrix(const input_frame *frame, double *entries, topotip_error *error);

/* A length between the frame's finite distances and what stands for its infinite ones; or infinity
 * if it has none such. */
double beyond_finite_distances(const input_frame *frame);

/* Symmetric with a zero diagonal, but for rounding, and not all zeros. */
bool is_distance_matrix(const double *entries, size_t size);

#endif
