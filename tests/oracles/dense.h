/* TpOT straight from its definition: dense kernels, and Sinkhorn's steps on logarithms. */
#ifndef TESTS_DENSE_H
#define TESTS_DENSE_H

#include "support/clouds.h"

enum { MOST_POINTS = 48 };

typedef double square[MOST_POINTS][MOST_POINTS];

typedef struct dense_side {
    size_t points, cycles; /* the cycles include the diagonal, which is last */
    square kernel, incidence;
    double point_mass[MOST_POINTS], cycle_mass[MOST_POINTS];
} dense_side;

typedef struct dense_problem {
    dense_side left, right;
    topotip_settings settings;
    square bar_costs;
    square points, cycles; /* the couplings */
} dense_problem;

typedef struct dense_values {
    double geom, topo, hyper, total, objective, marginal_error;
} dense_values;

/* At the product couplings. The caller frees it. */
dense_problem *dense_create(solved_pair pair, const topotip_settings *settings);

/* Takes the couplings that the library found. */
void dense_adopt(dense_problem *problem, const topotip_transport *transport);

dense_values dense_evaluate(const dense_problem *problem);

/* One fully solved outer step: the points' coupling, then the cycles'. */
void dense_step(dense_problem *problem);

/* The cost of moving cycle u to cycle v, under the point coupling. */
double dense_cycle_cost(const dense_problem *problem, size_t u, size_t v);

#endif
