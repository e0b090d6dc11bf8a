#include "support/clouds.h"

static topotip_simulation *simulate(topotip_experiment experiment) {
    topotip_simulation *simulation;
    assert_ok(topotip_simulate(&experiment, &simulation, NULL));
    return simulation;
}

static double density(topotip_model model, double h, double x, double y) {
    const double r2 = x * x + y * y, floor_of_ring = h < 0 ? -h * h / 2 : 0;
    return model == TOPOTIP_MODEL_RVP ? exp(-(r2 * r2 / 2 + h * r2 - floor_of_ring) / 0.001)
                                      : exp(-(pow(x * x - h, 2) + y * y) / 0.04);
}

enum { STATISTICS = 5 };

static double statistic(int which, double x, double y) {
    const double values[STATISTICS] = {x, x * x, y * y, x * x + y * y, pow(x * x + y * y, 2)};
    return values[which];
}

/* Each statistic's mean is within five standard errors of its integral over a fine grid. */
static void assert_follows_density(topotip_model model, double h, topotip_cloud cloud,
                                   double independent) {
    double mass = 0, means[STATISTICS] = {0}, squares[STATISTICS] = {0};
    for (int i = -200; i <= 200; i++)
        for (int j = -200; j <= 200; j++) {
            const double x = i * 0.008, y = j * 0.008, weight = density(model, h, x, y);
            mass += weight;
            for (int k = 0; k < STATISTICS && weight > 1e-40; k++) {
                means[k] += weight * statistic(k, x, y);
                squares[k] += weight * pow(statistic(k, x, y), 2);
            }
        }
    for (int k = 0; k < STATISTICS; k++) {
        double sampled = 0;
        for (size_t i = 0; i < cloud.count; i++)
            sampled += statistic(k, cloud.coordinates[2 * i], cloud.coordinates[2 * i + 1]) /
                       (double)cloud.count;
        const double mean = means[k] / mass, variance = squares[k] / mass - mean * mean;
        assert_near(sampled, mean, 5 * sqrt(variance / independent));
    }
}

TEST(both_samplers_follow_both_densities) {
    for (topotip_model model = 0; model <= TOPOTIP_MODEL_DOUBLE_WELL; model++)
        for (topotip_sampler sampler = 0; sampler <= TOPOTIP_SAMPLER_METROPOLIS; sampler++) {
            topotip_simulation *s =
                simulate((topotip_experiment){.model = model, sampler, 5000, 5, -1, 1, 7});
            /* A chain's neighbouring samples are alike, so it counts for fewer. */
            const double independent = sampler == TOPOTIP_SAMPLER_EXACT ? 5000 : 500;
            for (size_t i = 0; i < s->frame_count; i++)
                assert_follows_density(model, s->frames[i].time, s->frames[i].cloud, independent);
            topotip_simulation_free(s);
        }
}

TEST(a_seed_fixes_the_series_and_time_ascends) {
    for (topotip_model model = 0; model <= TOPOTIP_MODEL_DORSOGNA; model++) {
        topotip_experiment experiment = topotip_default_experiment(model);
        experiment.points = 10;
        topotip_simulation *first = simulate(experiment), *again = simulate(experiment);
        experiment.seed = 1;
        topotip_simulation *other = simulate(experiment);
        const size_t last = first->frame_count - 1, bytes = 20 * sizeof(double);
        assert_memory_equal(first->frames[last].cloud.coordinates,
                            again->frames[last].cloud.coordinates, bytes);
        assert_memory_not_equal(first->frames[last].cloud.coordinates,
                                other->frames[last].cloud.coordinates, bytes);
        assert_near(first->frames[0].time, model == TOPOTIP_MODEL_DORSOGNA ? 1 : -1, 0);
        assert_near(first->frames[last].time, model == TOPOTIP_MODEL_DORSOGNA ? 60 : 1, 0);
        const double step = (first->frames[last].time - first->frames[0].time) / (double)last;
        for (size_t i = 1; i <= last; i++)
            assert_near(first->frames[i].time - first->frames[i - 1].time, step, 1e-13);
        topotip_simulation_free(first);
        topotip_simulation_free(again);
        topotip_simulation_free(other);
    }
}

enum { PARTICLES = 12, STATE = 4 * PARTICLES };

static void swarm_rates(const double *now, double *rates) {
    for (size_t i = 0; i < STATE; i += 4)
        for (size_t k = 0; k < 2; k++) {
            rates[i + k] = now[i + 2 + k];
            rates[i + 2 + k] =
                (1.5 - 0.5 * (pow(now[i + 2], 2) + pow(now[i + 3], 2))) * now[i + 2 + k];
            for (size_t j = 0; j < STATE; j += 4) {
                const double r = hypot(now[i] - now[j], now[i + 1] - now[j + 1]);
                const double slope = -1 / 0.5 * exp(-r / 0.5) + 0.5 / 2 * exp(-r / 2);
                rates[i + 2 + k] -= i == j ? 0 : slope * (now[i + k] - now[j + k]) / r;
            }
        }
}

TEST(the_swarm_follows_its_equations) {
    topotip_simulation *s =
        simulate((topotip_experiment){.model = TOPOTIP_MODEL_DORSOGNA, 0, PARTICLES, 2, 0, 2, 3});
    double now[STATE], middle[STATE], rates[STATE];
    memcpy(now, s->frames[0].cloud.coordinates, sizeof now);
    for (size_t i = 0; i < STATE; i += 4) {
        assert_between(hypot(now[i], now[i + 1]), 0, 0.5);
        assert_near(hypot(now[i + 2], now[i + 3]), 1, 1e-15);
    }
    for (int step = 0; step < 4000; step++) { /* the midpoint rule, in small steps */
        swarm_rates(now, rates);
        for (size_t i = 0; i < STATE; i++)
            middle[i] = now[i] + 0.00025 * rates[i];
        swarm_rates(middle, rates);
        for (size_t i = 0; i < STATE; i++)
            now[i] += 0.0005 * rates[i];
    }
    for (size_t i = 0; i < STATE; i++)
        assert_near(s->frames[1].cloud.coordinates[i], now[i], 0.01);
    topotip_simulation_free(s);
}

RUN_TESTS(CASE(both_samplers_follow_both_densities), CASE(a_seed_fixes_the_series_and_time_ascends),
          CASE(the_swarm_follows_its_equations))
