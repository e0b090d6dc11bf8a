#include "cloud/chords.h"
#include "support/clouds.h"

enum { COUNT = 300 };

static const double EDGES[] = {1, 0, 0, 0.45, 0.8, 0, -0.4, 0.35, 0.9};

/* Spread over the box, in pairs that lie 1e-4 apart. */
static sample close_pairs(uint64_t *seed) {
    sample s = {COUNT, 3, {0}};
    for (size_t i = 0; i < COUNT; i += 2) {
        for (size_t edge = 0; edge < 3; edge++) {
            const double share = uniform(seed);
            for (size_t k = 0; k < 3; k++)
                s.x[3 * i + k] += share * EDGES[3 * edge + k];
        }
        for (size_t k = 0; k < 3; k++)
            s.x[3 * i + 3 + k] = s.x[3 * i + k] + 1e-4 * (uniform(seed) - 0.5);
    }
    return s;
}

/* Writes the chord from each row to the next. */
static void measure_chords(const sample *s, const double *edges, double *chords) {
    topotip_cloud cloud = view(s);
    cloud.box = edges;
    tt_arena arena = {0};
    tt_sorted_cloud sorted;
    assert_ok(tt_order_cloud(cloud, NULL, &arena, &sorted));
    const tt_space rolled = tt_rolled_up(&sorted, &arena);
    size_t places[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        places[sorted.rows[i]] = i;
    for (size_t i = 0; i + 1 < COUNT; i++)
        chords[i] = sorted.unit * sqrt(tt_squared_between(&rolled, places[i], places[i + 1]));
    tt_release(arena);
}

TEST(short_chords_are_distances_and_none_is_longer) {
    uint64_t seed = 1;
    const sample s = close_pairs(&seed);
    topotip_cloud cloud = view(&s);
    cloud.box = EDGES;
    double chords[COUNT];
    measure_chords(&s, EDGES, chords);
    for (size_t i = 0; i + 1 < COUNT; i++) {
        const double distance = distance_between(cloud, i, i + 1);
        assert_between(chords[i] / distance, i % 2 == 0 ? 1 - 1e-7 : 0.5, 1 + 1e-10);
    }
}

TEST(other_edges_of_the_same_box_and_other_images_change_no_chord) {
    double others[9];
    for (size_t k = 0; k < 3; k++) {
        others[k] = EDGES[k] + 2 * EDGES[3 + k];
        others[3 + k] = -EDGES[3 + k];
        others[6 + k] = EDGES[6 + k] - 3 * EDGES[k];
    }
    uint64_t seed = 2;
    const sample s = close_pairs(&seed);
    sample images = s;
    for (size_t i = 0; i < 3 * (size_t)COUNT; i++)
        images.x[i] += 0.37 + (double)(i / 3 % 5) * others[i / 3 % 3 * 3 + i % 3];
    double expected[COUNT], chords[COUNT];
    measure_chords(&s, EDGES, expected);
    measure_chords(&images, others, chords);
    for (size_t i = 0; i + 1 < COUNT; i++)
        assert_near(chords[i], expected[i], 1e-12);
}

RUN_TESTS(CASE(short_chords_are_distances_and_none_is_longer),
          CASE(other_edges_of_the_same_box_and_other_images_change_no_chord))
