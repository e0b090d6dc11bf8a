/* H1 or H2 by the textbook: list every simplex, and reduce the boundary matrix from left to right.
 */
#ifndef TESTS_REDUCTION_H
#define TESTS_REDUCTION_H

#include "support/clouds.h"

enum { MOST_VERTICES = 48, MOST_FACES = 2048 };

typedef struct textbook_bar {
    double birth, death;
    size_t death_order;
    uint64_t rows; /* a bit for each row on the cycle */
    size_t simplex_count;
} textbook_bar;

/* Every bar of positive length, longest first. Lengths are compared exactly, so ties must be exact.
 * There may be at most MOST_FACES simplices of the dimension. Returns the number of bars. */
size_t textbook_bars(const sample *cloud, int dimension, topotip_ties ties, textbook_bar *bars);

#endif
