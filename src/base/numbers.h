/* Small arithmetic that C lacks. */
#ifndef TT_NUMBERS_H
#define TT_NUMBERS_H

#include <stddef.h>

#define TT_PI 3.14159265358979323846

/* -1, 0 or 1, for qsort. */
#define TT_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline int tt_ascending(const void *a, const void *b) {
    return TT_COMPARE(*(const double *)a, *(const double *)b);
}

static inline int tt_ascending_sizes(const void *a, const void *b) {
    return TT_COMPARE(*(const size_t *)a, *(const size_t *)b);
}

static inline size_t tt_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t tt_max(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t tt_round_up(size_t value, size_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

static inline void tt_swap(double *a, double *b) {
    const double first = *a;
    *a = *b;
    *b = first;
}

static inline double tt_square(double x) {
    return x * x;
}

static inline double tt_clamp(double x, double low, double high) {
    if (x < low)
        return low;
    return x > high ? high : x;
}

static inline double tt_dot(const double *a, const double *b, size_t count) {
    double sums[4] = {0}; /* independent sums hide the latency of addition */
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        for (size_t lane = 0; lane < 4; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    for (; i < count; i++)
        sums[0] += a[i] * b[i];
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

static inline double tt_squared_distance(const double *a, const double *b, size_t dimension) {
    double sum = 0;
    for (size_t k = 0; k < dimension; k++)
        sum += tt_square(a[k] - b[k]);
    return sum;
}

#endif
