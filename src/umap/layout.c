/* The start is a spectral embedding of the graph. Stochastic gradient descent then attracts each
 * link's ends, as often as its strength says, and repels random points (negative sampling). */
#include "umap/layout.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/random.h"
#include "base/work.h"

/* 1 / (1 + A d^2B) fits the similarity that is 1 up to d = 0.1 and then falls as exp(0.1 - d). */
static const double A = 1.577, B = 0.895;
static const double START_SIDE = 10;
static const float GRADIENT_CLIP = 4;
enum { SMOOTHING_STEPS = 100, NEGATIVE_SAMPLES = 5, FEW_POINTS = 10000 };

/* The forces are tabulated by the leading bits of the squared distance, which saves a call of pow
 * for each. */
enum { TABLE_SHIFT = 19, TABLE_SIZE = 1 << (31 - TABLE_SHIFT) };

typedef struct position {
    float x, y;
} position;

typedef struct forces {
    float attraction[TABLE_SIZE], repulsion[TABLE_SIZE];
} forces;

static void normalise_column(tt_matrix places, const double *masses, size_t column) {
    double square = 0;
    for (size_t i = 0; i < places.rows; i++)
        square += masses[i] * tt_square(tt_row(places, i)[column]);
    if (square > 0)
        for (size_t i = 0; i < places.rows; i++)
            tt_row(places, i)[column] /= sqrt(square);
}

/* Centres the two columns and applies Gram-Schmidt to them, all weighted by mass. */
static void orthonormalise(tt_matrix places, const double *masses) {
    tt_centre_by_mass(places, masses, NULL);
    normalise_column(places, masses, 0);
    double product = 0;
    for (size_t i = 0; i < places.rows; i++)
        product += masses[i] * tt_row(places, i)[0] * tt_row(places, i)[1];
    for (size_t i = 0; i < places.rows; i++)
        tt_row(places, i)[1] -= product * tt_row(places, i)[0];
    normalise_column(places, masses, 1);
}

/* Power iteration with a lazy random walk turns the rough layout towards the graph's leading
 * eigenvectors. Stopping early keeps separate components where the rough layout had them. */
static topotip_status spectral_start(const tt_fuzzy_graph *graph, const volatile int *cancel,
                                     double *masses, tt_matrix next, tt_matrix places) {
    const tt_link *end = graph->links + graph->link_count;
    double total = 0;
    for (const tt_link *link = graph->links; link < end; link++)
        total += link->strength;
    TT_TRY(tt_check_cancel(cancel));
    for (const tt_link *link = graph->links; link < end; link++)
        masses[link->from] += link->strength / total;
    for (int step = 0; step < SMOOTHING_STEPS; step++) {
        memset(next.values, 0, 2 * next.rows * sizeof(double));
        for (size_t i = 0; i < graph->link_count; i++) {
            TT_TRY(tt_check_cancel_at(cancel, i));
            const tt_link link = graph->links[i];
            for (size_t k = 0; k < 2; k++)
                tt_row(next, link.from)[k] += link.strength * tt_row(places, link.to)[k];
        }
        for (size_t i = 0; i < 2 * next.rows; i++)
            places.values[i] += 2 * next.values[i] / (total * masses[i / 2]);
        orthonormalise(places, masses);
    }
    return TOPOTIP_OK;
}

/* Fits the layout into a square of START_SIDE. */
static void scale_start(tt_matrix smoothed, tt_random *random, position *places) {
    double low[2] = {0}, high[2] = {0}, start[2];
    for (size_t i = 0; i < 2 * smoothed.rows; i++) {
        low[i % 2] = fmin(low[i % 2], smoothed.values[i]);
        high[i % 2] = fmax(high[i % 2], smoothed.values[i]);
    }
    for (size_t i = 0; i < smoothed.rows; i++) {
        for (size_t k = 0; k < 2; k++) /* the noise separates points that coincide */
            start[k] = START_SIDE * (tt_row(smoothed, i)[k] - low[k]) / fmax(high[k] - low[k], 1) +
                       1e-4 * tt_normal(random);
        places[i] = (position){(float)start[0], (float)start[1]};
    }
}

/* The gradients of the cross-entropy, over the distance d: -2 A B d^(2B - 2) / (1 + A d^2B) for
 * attraction, and 2 B / ((0.001 + d^2) (1 + A d^2B)) for repulsion. */
static void tabulate(forces *tables) {
    for (uint32_t i = 1; i < TABLE_SIZE; i++) {
        const union {
            uint32_t bits;
            float value;
        } middle = {i << TABLE_SHIFT | 1u << (TABLE_SHIFT - 1)};
        const double square = fmin(middle.value, 1e30), stiffness = A * pow(square, B);
        tables->attraction[i] = (float)(-2 * B * stiffness / square / (1 + stiffness));
        tables->repulsion[i] = (float)(2 * B / (0.001 + square) / (1 + stiffness));
    }
}

static float clipped(float move) {
    move = move < GRADIENT_CLIP ? move : GRADIENT_CLIP;
    return move > -GRADIENT_CLIP ? move : -GRADIENT_CLIP;
}

static position move_from(position a, position b, const float *table, float rate) {
    const position gap = {a.x - b.x, a.y - b.y};
    const union {
        float value;
        uint32_t bits;
    } square = {gap.x * gap.x + gap.y * gap.y};
    const float force = table[square.bits >> TABLE_SHIFT];
    return (position){rate * clipped(force * gap.x), rate * clipped(force * gap.y)};
}

static void update_link(tt_link link, const forces *tables, float rate, size_t count,
                        tt_random *random, position *places) {
    position here = places[link.from], *there = &places[link.to];
    const position attracted = move_from(here, *there, tables->attraction, rate);
    *there = (position){there->x - attracted.x, there->y - attracted.y};
    here = (position){here.x + attracted.x, here.y + attracted.y};
    position moved = here;
    /* All repulsions are taken from one position, so that the processor can overlap them. */
    for (int k = 0; k < NEGATIVE_SAMPLES; k++) {
        const size_t other = tt_random_below(random, count);
        const position repelled =
            move_from(here, other == link.from ? here : places[other], tables->repulsion, rate);
        moved = (position){moved.x + repelled.x, moved.y + repelled.y};
    }
    places[link.from] = moved;
}

topotip_status tt_optimise_layout(const tt_fuzzy_graph *graph, const topotip_settings *settings,
                                  tt_arena *arena, tt_matrix result) {
    const size_t n = graph->point_count, epochs = n <= FEW_POINTS ? 500 : 200;
    double *masses = TT_NEW(arena, double, n);
    const tt_matrix workspace = tt_new_matrix(arena, n, 2);
    position *places = TT_NEW(arena, position, n);
    forces *tables = TT_NEW(arena, forces, 1);
    float *credits = TT_NEW(arena, float, graph->link_count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    tt_random random = tt_random_stream(settings->seed, 0);
    TT_TRY(spectral_start(graph, settings->cancel, masses, workspace, result));
    scale_start(result, &random, places);
    tabulate(tables);
    for (size_t epoch = 0; epoch < epochs; epoch++) {
        const float rate = 1 - (float)epoch / (float)epochs;
        for (size_t i = 0; i < graph->link_count; i++) {
            TT_TRY(tt_check_cancel_at(settings->cancel, i));
            /* A link of strength s is updated once in 1 / s epochs. */
            credits[i] += graph->links[i].strength;
            if (credits[i] >= 1) {
                credits[i]--;
                update_link(graph->links[i], tables, rate, n, &random, places);
            }
        }
    }
    for (size_t i = 0; i < n; i++) {
        tt_row(result, i)[0] = places[i].x;
        tt_row(result, i)[1] = places[i].y;
    }
    return TOPOTIP_OK;
}
