/* After Shewchuk (1997). A determinant is first taken in doubles. Where it is within its rounding
 * error of 0, it is taken again as an expansion: an exact sum of doubles whose bits do not
 * overlap. */
#include "cloud/predicates.h"

#include <math.h>
#include <stddef.h>

/* Above the rounding errors, as shares of the sum of the terms' magnitudes. */
static const double TURN_ERROR = 1e-15, CIRCLE_ERROR = 4e-15;

/* An addition gives at most one more term, and a product of two terms is two additions. */
enum { QUADRATIC_TERMS = 2 * 2 * 2 * 2, QUARTIC_TERMS = 3 * 2 * QUADRATIC_TERMS * QUADRATIC_TERMS };

/* The terms ascend in magnitude, and none is 0. */
typedef struct expansion {
    size_t count;
    double *terms;
} expansion;

static void add(expansion *sum, double value) {
    size_t kept = 0;
    for (size_t i = 0; i < sum->count; i++) {
        const double term = sum->terms[i], rounded = value + term, part = rounded - value;
        const double error = (value - (rounded - part)) + (term - part); /* Knuth's two-sum */
        if (error != 0)
            sum->terms[kept++] = error;
        value = rounded;
    }
    if (value != 0)
        sum->terms[kept++] = value;
    sum->count = kept;
}

static void add_product(expansion *sum, double sign, expansion a, expansion b) {
    for (size_t i = 0; i < a.count; i++)
        for (size_t j = 0; j < b.count; j++) {
            const double rounded = a.terms[i] * b.terms[j];
            add(sum, sign * fma(a.terms[i], b.terms[j], -rounded));
            add(sum, sign * rounded);
        }
}

static bool is_positive(expansion sum) {
    return sum.count > 0 && sum.terms[sum.count - 1] > 0;
}

typedef struct exact_step {
    expansion x, y;
    double terms[2][2];
} exact_step;

static void take_step(const double *from, const double *to, exact_step *step) {
    step->x = (expansion){0, step->terms[0]};
    step->y = (expansion){0, step->terms[1]};
    add(&step->x, to[0]);
    add(&step->x, -from[0]);
    add(&step->y, to[1]);
    add(&step->y, -from[1]);
}

static void add_cross_product(expansion *sum, const exact_step *u, const exact_step *v) {
    add_product(sum, 1, u->x, v->y);
    add_product(sum, -1, u->y, v->x);
}

static bool turns_left_exactly(const double *a, const double *b, const double *c) {
    exact_step u, v;
    take_step(a, b, &u);
    take_step(a, c, &v);
    double terms[QUADRATIC_TERMS];
    expansion cross = {0, terms};
    add_cross_product(&cross, &u, &v);
    return is_positive(cross);
}

bool tt_turns_left(const double *a, const double *b, const double *c) {
    const double left = (b[0] - a[0]) * (c[1] - a[1]), right = (b[1] - a[1]) * (c[0] - a[0]);
    if (fabs(left - right) > TURN_ERROR * (fabs(left) + fabs(right)))
        return left > right;
    return turns_left_exactly(a, b, c);
}

static bool is_in_circle_exactly(const double *const corners[3], const double *point) {
    exact_step steps[3];
    for (size_t i = 0; i < 3; i++)
        take_step(point, corners[i], &steps[i]);
    double square_terms[QUADRATIC_TERMS], cross_terms[QUADRATIC_TERMS], terms[QUARTIC_TERMS];
    expansion sum = {0, terms};
    for (size_t i = 0; i < 3; i++) {
        expansion square = {0, square_terms}, cross = {0, cross_terms};
        add_product(&square, 1, steps[i].x, steps[i].x);
        add_product(&square, 1, steps[i].y, steps[i].y);
        add_cross_product(&cross, &steps[(i + 1) % 3], &steps[(i + 2) % 3]);
        add_product(&sum, 1, square, cross);
    }
    return is_positive(sum);
}

bool tt_is_in_circle(const double *a, const double *b, const double *c, const double *d) {
    const double x[] = {a[0] - d[0], b[0] - d[0], c[0] - d[0]},
                 y[] = {a[1] - d[1], b[1] - d[1], c[1] - d[1]};
    double sum = 0, magnitude = 0;
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        const size_t j = (i + 1) % 3, k = (i + 2) % 3;
        const double square = x[i] * x[i] + y[i] * y[i], left = x[j] * y[k], right = y[j] * x[k];
        sum += square * (left - right);
        magnitude += square * (fabs(left) + fabs(right));
    }
    if (fabs(sum) > CIRCLE_ERROR * magnitude)
        return sum > 0;
    return is_in_circle_exactly((const double *const[]){a, b, c}, d);
}
