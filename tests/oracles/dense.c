#include "oracles/dense.h"

#include <complex.h>

#define EACH(index, count) for (size_t index = 0; (index) < (count); (index)++)

/* Between two of the points, which have equal masses, on a circle of length 1. A point's place on
 * that is its product with `dual`. */
static double chord_along(topotip_cloud cloud, const double *dual, size_t i, size_t j) {
    double complex phases[MOST_POINTS], mean = 0;
    EACH(k, cloud.count) {
        const double *x = cloud.coordinates + 2 * k;
        phases[k] = cexp(2 * PI * I * (x[0] * dual[0] + x[1] * dual[1]));
        mean += phases[k] / (double)cloud.count;
    }
    const double arc = (carg(phases[i] / mean) - carg(phases[j] / mean)) / (2 * PI),
                 curvature = fmin(2 - cabs(mean) / 0.3, 1);
    return curvature > 0 ? sin(PI * curvature * arc) / (PI * curvature) : arc;
}

/* In a planar box whose edges a and b make no acute angle with each other, or with -a - b. */
static double chord_between(topotip_cloud cloud, size_t i, size_t j) {
    assert_true(cloud.dimension == 2 && !cloud.weights);
    const double *box = cloud.box, dot = box[0] * box[2] + box[1] * box[3], sign = dot > 0 ? -1 : 1;
    const double a[] = {box[0], box[1]}, b[] = {sign * box[2], sign * box[3]},
                 area = a[0] * b[1] - a[1] * b[0];
    const double duals[][2] = {{b[1] / area, -b[0] / area},
                               {-a[1] / area, a[0] / area},
                               {(b[1] + a[1]) / area, (-b[0] - a[0]) / area}},
                 weights[] = {a[0] * a[0] + a[1] * a[1] - fabs(dot),
                              b[0] * b[0] + b[1] * b[1] - fabs(dot), fabs(dot)};
    double sum = 0;
    EACH(k, 3) {
        assert_true(weights[k] >= 0);
        sum += weights[k] * pow(chord_along(cloud, duals[k], i, j), 2);
    }
    return sqrt(sum);
}

static void fill_side(dense_side *side, const topotip_network *network, size_t other_bars,
                      double scale, topotip_kernel kernel) {
    const size_t bars = network->bar_count;
    assert_true(network->cloud.count <= MOST_POINTS && bars < MOST_POINTS);
    side->points = network->cloud.count;
    side->cycles = bars + 1;
    const double *weights = network->cloud.weights;
    double total = 0;
    EACH(i, side->points)
        total += weights ? weights[i] : 1;
    EACH(i, side->points) {
        side->point_mass[i] = (weights ? weights[i] : 1) / total;
        EACH(j, side->points) {
            const double d =
                (network->cloud.box ? chord_between : distance_between)(network->cloud, i, j) /
                scale;
            side->kernel[i][j] = (const double[]){exp(-d * d), d, d * d}[kernel];
        }
    }
    EACH(u, bars) {
        const topotip_bar *bar = &network->bars[u];
        side->cycle_mass[u] = 1 / (double)(bars + other_bars);
        EACH(k, bar->point_count)
            side->incidence[bar->points[k]][u] = 1;
        EACH(i, bar->weights ? side->points : 0)
            side->incidence[i][u] = bar->weights[i];
    }
    side->cycle_mass[bars] = other_bars > 0 ? (double)other_bars / (double)(bars + other_bars) : 0;
}

static double bar_cost(const topotip_bar *a, const topotip_bar *b) {
    if (a && b && a->dimension == b->dimension)
        return pow(a->birth - b->birth, 2) + pow(a->death - b->death, 2);
    return (a ? pow(a->death - a->birth, 2) / 2 : 0) + (b ? pow(b->death - b->birth, 2) / 2 : 0);
}

dense_problem *dense_create(solved_pair pair, const topotip_settings *settings) {
    dense_problem *p = calloc(1, sizeof *p);
    if (!p)
        abort();
    const double scale = pair.transport->scale;
    const size_t m = pair.source->bar_count, m2 = pair.target->bar_count;
    p->settings = *settings;
    fill_side(&p->left, pair.source, m2, scale, settings->kernel);
    fill_side(&p->right, pair.target, m, scale, settings->kernel);
    EACH(i, p->left.points)
        EACH(j, p->right.points)
            p->points[i][j] = p->left.point_mass[i] * p->right.point_mass[j];
    EACH(u, m + 1)
        EACH(v, m2 + 1) {
            p->cycles[u][v] = p->left.cycle_mass[u] * p->right.cycle_mass[v];
            p->bar_costs[u][v] = bar_cost(u < m ? &pair.source->bars[u] : NULL,
                                          v < m2 ? &pair.target->bars[v] : NULL) /
                                 (scale * scale);
        }
    return p;
}

void dense_adopt(dense_problem *p, const topotip_transport *transport) {
    EACH(i, p->left.points)
        EACH(j, p->right.points)
            p->points[i][j] = transport->point_coupling[i * p->right.points + j];
    EACH(u, p->left.cycles)
        EACH(v, p->right.cycles)
            p->cycles[u][v] = transport->cycle_coupling[u * p->right.cycles + v];
}

static double geom_cost(const dense_problem *p, size_t i, size_t j) {
    double sum = 0;
    EACH(k, p->left.points)
        EACH(l, p->right.points) {
            const double gap = p->left.kernel[i][k] - p->right.kernel[j][l];
            sum += gap * gap * p->points[k][l];
        }
    return sum;
}

static double hyper_loss(const dense_problem *p, size_t i, size_t j, size_t u, size_t v) {
    const double gap = p->left.incidence[i][u] - p->right.incidence[j][v];
    return gap * gap / 2;
}

static double hyper_cost(const dense_problem *p, size_t i, size_t j) {
    double sum = 0;
    EACH(u, p->left.cycles)
        EACH(v, p->right.cycles)
            sum += hyper_loss(p, i, j, u, v) * p->cycles[u][v];
    return sum;
}

double dense_cycle_cost(const dense_problem *p, size_t u, size_t v) {
    double sum = 0;
    EACH(i, p->left.points)
        EACH(j, p->right.points)
            sum += hyper_loss(p, i, j, u, v) * p->points[i][j];
    return (1 - p->settings.alpha) * p->bar_costs[u][v] + p->settings.beta * sum;
}

typedef struct marginals {
    size_t rows, columns;
    const double *row_mass, *column_mass;
} marginals;

static marginals point_marginals(const dense_problem *p) {
    return (marginals){p->left.points, p->right.points, p->left.point_mass, p->right.point_mass};
}

static marginals cycle_marginals(const dense_problem *p) {
    return (marginals){p->left.cycles, p->right.cycles, p->left.cycle_mass, p->right.cycle_mass};
}

static double divergence(const double *coupling, marginals m) {
    double sum = 0;
    EACH(i, m.rows)
        EACH(j, m.columns) {
            const double mass = coupling[i * MOST_POINTS + j];
            sum += mass == 0 ? 0 : mass * log(mass / (m.row_mass[i] * m.column_mass[j]));
        }
    return sum;
}

static double marginal_error(const double *coupling, marginals m) {
    double rows[MOST_POINTS] = {0}, columns[MOST_POINTS] = {0}, error = 0;
    EACH(i, m.rows)
        EACH(j, m.columns) {
            rows[i] += coupling[i * MOST_POINTS + j];
            columns[j] += coupling[i * MOST_POINTS + j];
        }
    EACH(i, m.rows)
        error += fabs(rows[i] - m.row_mass[i]);
    EACH(j, m.columns)
        error += fabs(columns[j] - m.column_mass[j]);
    return error;
}

dense_values dense_evaluate(const dense_problem *p) {
    const topotip_settings *s = &p->settings;
    const double *points = (const double *)p->points, *cycles = (const double *)p->cycles;
    dense_values v = {0};
    EACH(i, p->left.points)
        EACH(j, p->right.points) {
            v.geom += geom_cost(p, i, j) * p->points[i][j];
            v.hyper += hyper_cost(p, i, j) * p->points[i][j];
        }
    EACH(u, p->left.cycles)
        EACH(w, p->right.cycles)
            v.topo += p->bar_costs[u][w] * p->cycles[u][w];
    v.total = s->alpha * v.geom + (1 - s->alpha) * v.topo + s->beta * v.hyper;
    v.objective = v.total + s->eps_points * divergence(points, point_marginals(p)) +
                  s->eps_cycles * divergence(cycles, cycle_marginals(p));
    v.marginal_error =
        marginal_error(points, point_marginals(p)) + marginal_error(cycles, cycle_marginals(p));
    return v;
}

/* -log of the sum of mass exp(potential - cost), over costs that lie `stride` apart. */
static double soft_minimum(const double *costs, size_t stride, const double *potentials,
                           const double *mass, size_t count) {
    double peak = -INFINITY, sum = 0;
    EACH(k, count)
        peak = mass[k] > 0 ? fmax(peak, potentials[k] - costs[k * stride]) : peak;
    EACH(k, count)
        sum += mass[k] > 0 ? mass[k] * exp(potentials[k] - costs[k * stride] - peak) : 0;
    return -peak - log(sum);
}

/* `costs` are already divided by eps. */
static void sinkhorn(const double *costs, marginals m, double *coupling) {
    double f[MOST_POINTS] = {0}, g[MOST_POINTS] = {0};
    for (int round = 0; round < 200; round++) {
        for (int step = 0; step < 20; step++) {
            EACH(i, m.rows)
                f[i] = soft_minimum(costs + i * MOST_POINTS, 1, g, m.column_mass, m.columns);
            EACH(j, m.columns)
                g[j] = soft_minimum(costs + j, MOST_POINTS, f, m.row_mass, m.rows);
        }
        EACH(i, m.rows)
            EACH(j, m.columns) {
                const double product = m.row_mass[i] * m.column_mass[j];
                coupling[i * MOST_POINTS + j] =
                    product > 0 ? product * exp(f[i] + g[j] - costs[i * MOST_POINTS + j]) : 0;
            }
        if (marginal_error(coupling, m) < 1e-9)
            return;
    }
}

static void step_cycles(dense_problem *p) {
    square costs;
    EACH(u, p->left.cycles)
        EACH(v, p->right.cycles)
            costs[u][v] = dense_cycle_cost(p, u, v) / p->settings.eps_cycles;
    sinkhorn((const double *)costs, cycle_marginals(p), (double *)p->cycles);
}

void dense_step(dense_problem *p) {
    const topotip_settings *s = &p->settings;
    square costs;
    EACH(i, p->left.points)
        EACH(j, p->right.points)
            costs[i][j] =
                (2 * s->alpha * geom_cost(p, i, j) + s->beta * hyper_cost(p, i, j)) / s->eps_points;
    sinkhorn((const double *)costs, point_marginals(p), (double *)p->points);
    step_cycles(p);
}
