/* The commands' answers as arrays. The context is a python_call, and arrays are doubles unless they
 * are said to be indices. Points are numbered by their rows in the input. */
#ifndef PYTHON_BINDING_ANSWERS_H
#define PYTHON_BINDING_ANSWERS_H

#include "python/binding/call.h"

bool add_numbers(buffer *answer, const double *values, size_t count, topotip_error *error);

/* 0: the covering radius and the five entropies.
 * 1: per bar its dimension, birth, death, prominence, whether it is the box's, and how many points
 *    and simplices it has.
 * 2: per bar its points and then its simplices, as indices.
 * 3: per bar a weight for each row, under harmonic incidence. */
bool take_homology(void *context, const measured_cloud *cloud, topotip_error *error);

/* 0: geom, topo, hyper, total, objective, scale, the marginal error, the covering radius, the stop,
 *    the iterations, and the rows and columns of each coupling.
 * 1: each of the target's cycles' partner, as an index or -1.
 * 2: the field.
 * 3 and 4: the couplings of the points and of the cycles, if the call keeps them. */
bool take_comparison(void *context, const comparison *pair, topotip_error *error);

/* 0: the dimension. 1: per point its time and coordinates. */
bool take_simulation(void *context, const topotip_simulation *simulation, topotip_error *error);

#endif
