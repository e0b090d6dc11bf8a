/* H1 by the textbook: list every triangle, and reduce the boundary matrix from left to right. */
#ifndef TESTS_REDUCTION_H
#define TESTS_REDUCTION_H

#include "support/clouds.h"

enum { MOST_VERTICES = 48 };

typedef struct textbook_bar {
    double birth, death;
    size_t death_order;
    uint64_t rows; /* a bit for each row on the cycle */
    size_t edge_count;
} textbook_bar;

/* Every bar of positive length, longest first. Lengths are compared exactly, so ties must be exact.
 * Returns their number. */
size_t textbook_bars(const sample *cloud, topotip_ties ties, textbook_bar *bars);

#endif
