/* Textbook statistics. */
#ifndef TT_STATISTICS_H
#define TT_STATISTICS_H

#include <stddef.h>

/* The value of that rank, from 0. It ends at that place, with no larger value before it. */
double tt_select(double *values, size_t count, size_t rank);

/* Reorders the values, of which there is at least one. */
double tt_median(double *values, size_t count);

/* The median of a standard normal deviate's magnitude. */
#define TT_MEDIAN_DEVIATION 0.6745

typedef struct tt_median_mad {
    double median, deviation; /* the median absolute deviation / 0.6745, which estimates sigma */
} tt_median_mad;

/* Overwrites the values, of which there is at least one. */
tt_median_mad tt_robust_spread(double *values, size_t count);

/* The logarithm of the chance that a standard normal deviate is further from 0 than z. */
double tt_log_normal_tail(double z);

/* The normal deviate that is as unlikely as Student's t, to about 1% (Wallace, 1959). */
double tt_t_to_z(double t, double freedom);

/* The t that Student's distribution stays within, on both sides, with this probability. */
double tt_student_quantile(double probability, size_t freedom);

#endif
