#include "base/statistics.h"

#include <math.h>

#include "base/numbers.h"

/* Hoare's selection. */
double tt_select(double *values, size_t count, size_t rank) {
    size_t low = 0, high = count - 1;
    while (low < high) {
        const double pivot = values[low + (high - low) / 2];
        size_t left = low, right = high;
        for (;; left++, right--) {
            while (values[left] < pivot)
                left++;
            while (values[right] > pivot)
                right--;
            if (left >= right)
                break;
            tt_swap(&values[left], &values[right]);
        }
        if (rank <= right)
            high = right;
        else
            low = right + 1;
    }
    return values[rank];
}

double tt_median(double *values, size_t count) {
    const double upper = tt_select(values, count, count / 2);
    if (count % 2 == 1)
        return upper;
    double lower = values[0]; /* the largest of the lower half */
    for (size_t i = 1; i < count / 2; i++)
        if (values[i] > lower)
            lower = values[i];
    return (lower + upper) / 2;
}

tt_median_mad tt_robust_spread(double *values, size_t count) {
    const double median = tt_median(values, count);
    for (size_t i = 0; i < count; i++)
        values[i] = fabs(values[i] - median);
    return (tt_median_mad){median, tt_median(values, count) / TT_MEDIAN_DEVIATION};
}

double tt_log_normal_tail(double z) {
    z = fabs(z);
    /* Before erfc underflows, the first term of its expansion takes over. */
    return z < 30 ? log(erfc(z / sqrt(2))) : -z * z / 2 - log(z * sqrt(TT_PI / 2));
}

double tt_t_to_z(double t, double freedom) {
    return sqrt(freedom * log1p(t * t / freedom)) * (8 * freedom + 1) / (8 * freedom + 3);
}

/* The chance of |t| <= sqrt(freedom) tan(angle), by Abramowitz and Stegun's 26.7.3 and 26.7.4. */
static double student_within(double angle, size_t freedom) {
    const double cosine = cos(angle);
    double term = freedom % 2 ? cosine : 1, sum = 0;
    for (size_t power = freedom % 2; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    return freedom % 2 ? 2 / TT_PI * (angle + sin(angle) * sum) : sin(angle) * sum;
}

double tt_student_quantile(double probability, size_t freedom) {
    double low = 0, high = TT_PI / 2;
    for (int halving = 0; halving < 52; halving++) {
        const double middle = (low + high) / 2;
        if (student_within(middle, freedom) < probability)
            low = middle;
        else
            high = middle;
    }
    return sqrt((double)freedom) * tan(low);
}
