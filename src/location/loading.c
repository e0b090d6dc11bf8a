#include "location/loading.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "cloud/ids.h"
#include "location/boxes.h"
#include "profile/order.h"
#include "series/parallel.h"
#include "series/source.h"

/* A side's frames are sampled down to so many points in all. In very many dimensions fewer frames
 * are taken, so that they hold no more than so many numbers. */
enum { POINTS_OF_A_SIDE = 6000, VALUES_OF_A_SIDE = 1 << 19 };

/* As many as are drawn, and as a search for a turn can cover. */
enum { SCALED_AXES = 3 };

/* Each point's order is compared where a frame's is this high, or has moved by this much. */
static const double ORDERED = 0.3, ORDER_MOVED = 0.02;

/* But not where the cloud's size changed this many times over, which density shows well enough. */
static const double RESIZED = 2;

/* In sizes. A frame that has gone farther is held there, so that no square overflows. */
static const double FARTHEST = 1e100;

typedef struct loader {
    topotip_source source;
    const topotip_settings *settings;
    size_t threads;
    tt_arena *arena;
    tt_pool *pool;
    double unit;
    double *origin; /* the first point that was loaded, so that a far origin costs no digits */
} loader;

/* What is known of a frame's rows. */
typedef struct frame_facts {
    const topotip_frame *frame;
    tt_keyed_row *shuffled;
    tt_sample sample; /* all zeros where no stray and no order calls for it */
    double *orders;   /* per point of that sample, or NULL */
} frame_facts;

static topotip_status learn_facts(const loader *load, const topotip_row *row, tt_arena *scratch,
                                  frame_facts *facts) {
    const topotip_frame *frame = facts->frame;
    const volatile int *cancel = load->settings->cancel;
    tt_sorted_cloud sorted;
    TT_TRY(tt_order_cloud(frame->cloud, cancel, scratch, &sorted));
    /* Frames with ids keep the same points, and others must not keep the same ranks. */
    const uint64_t seed = load->settings->seed + (frame->ids ? 0 : row->frame);
    TT_TRY(tt_shuffle_rows(&sorted, frame->ids, seed, cancel, scratch, &facts->shuffled));
    if (row->profile.strays > 0 || load->pool->has_orders)
        TT_TRY(tt_make_sample(&sorted, cancel, scratch, &facts->sample));
    if (load->pool->has_orders)
        TT_TRY(tt_measure_local_order(&facts->sample, scratch, &facts->orders));
    return TOPOTIP_OK;
}

/* Takes up to `most` of the rows, and fills all of the layer but its points. */
static topotip_status take_rows(const frame_facts *facts, size_t most, tt_arena *arena,
                                tt_layer *layer, size_t *taken) {
    const topotip_frame *frame = facts->frame;
    const tt_sample *sample = &facts->sample;
    layer->rows = TT_NEW(arena, size_t, most);
    layer->masses = TT_NEW(arena, double, most);
    layer->orders = facts->orders ? TT_NEW(arena, double, most) : NULL;
    layer->ids = frame->ids ? TT_NEW(arena, uint64_t, most) : NULL;
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    size_t count = 0;
    for (size_t i = 0; i < frame->cloud.count && count < most; i++) {
        const size_t row = facts->shuffled[i].row;
        if (sample->count > 0 && sample->is_stray[sample->point_of_row[row]])
            continue;
        layer->rows[count] = row;
        layer->masses[count] = frame->cloud.weights ? frame->cloud.weights[row] : 1;
        if (layer->orders)
            layer->orders[count] = facts->orders[sample->point_of_row[row]];
        if (layer->ids)
            layer->ids[count] = frame->ids[row];
        count++;
    }
    *taken = count;
    return TOPOTIP_OK;
}

/* By the largest first, so that weights in any unit have a finite sum. */
static void normalise_masses(const tt_layer *layer) {
    double largest = 0, sum = 0;
    for (size_t i = 0; i < layer->pooled; i++)
        largest = fmax(largest, layer->masses[i]);
    for (size_t i = 0; i < layer->pooled; i++)
        sum += layer->masses[i] / largest;
    for (size_t i = 0; i < layer->pooled; i++)
        layer->masses[i] = layer->masses[i] / largest * (double)layer->pooled / sum;
}

static topotip_status place_points(loader *load, topotip_cloud cloud, const tt_layer *layer,
                                   tt_arena *scratch, topotip_error *error) {
    const tt_matrix points = layer->points;
    if (cloud.is_distances) {
        const topotip_cloud taken = tt_copy_rows(cloud, layer->rows, points.rows, scratch);
        if (scratch->failed)
            return TOPOTIP_NO_MEMORY;
        TT_TRY(topotip_classical_scaling(taken, points.columns, points.values, error));
    } else {
        tt_gather_rows(tt_points_of(cloud), false, layer->rows, points);
    }
    if (!load->origin) {
        load->origin = TT_NEW(load->arena, double, points.columns);
        if (!load->origin)
            return TOPOTIP_NO_MEMORY;
        if (!cloud.box) /* a box is stretched about the true origin */
            memcpy(load->origin, points.values, points.columns * sizeof(double));
    }
    for (size_t i = 0; i < points.rows; i++)
        for (size_t k = 0; k < points.columns; k++) {
            double *x = &tt_row(points, i)[k];
            *x = tt_clamp((*x - load->origin[k]) / load->unit, -FARTHEST, FARTHEST);
        }
    return TOPOTIP_OK;
}

static topotip_status make_layer(loader *load, const frame_facts *facts, size_t most,
                                 tt_arena *scratch, tt_layer *layer, topotip_error *error) {
    const topotip_frame *frame = facts->frame;
    tt_pool *pool = load->pool;
    size_t count;
    TT_TRY(take_rows(facts, most, load->arena, layer, &count));
    layer->pooled = tt_min(layer->pooled, count);
    normalise_masses(layer);
    layer->points = tt_new_matrix(load->arena, count, pool->dimension);
    if (load->arena->failed)
        return TOPOTIP_NO_MEMORY;
    TT_TRY(place_points(load, frame->cloud, layer, scratch, error));
    if (!frame->cloud.box)
        return TOPOTIP_OK;
    return tt_fit_into_box(pool, frame->cloud.box, load->unit, load->arena, layer);
}

/* Sets what all frames share. */
static void describe_space(topotip_cloud cloud, tt_pool *pool) {
    pool->dimension = cloud.is_distances ? SCALED_AXES : cloud.dimension;
    pool->is_from_distances = cloud.is_distances;
    pool->is_trajectory = cloud.is_trajectory;
}

/* Frames whose facts are learnt side by side, since those cost the square of their points. */
enum { MOST_AT_ONCE = 8 };

typedef struct frame_batch {
    const loader *load;
    const topotip_row *const *rows;
    topotip_prepared *prepared[MOST_AT_ONCE];
    frame_facts facts[MOST_AT_ONCE];
    tt_arena scratch[MOST_AT_ONCE];
} frame_batch;

static topotip_status load_facts(void *context, size_t number, topotip_error *error) {
    frame_batch *batch = context;
    const topotip_row *row = batch->rows[number];
    topotip_prepared_free(batch->prepared[number]); /* of an attempt with less memory */
    TT_TRY(tt_load_frame(batch->load->source, row->frame, &batch->prepared[number], error));
    batch->facts[number].frame = &batch->prepared[number]->frame;
    return learn_facts(batch->load, row, &batch->scratch[number], &batch->facts[number]);
}

static bool wants_more(const loader *load, const tt_side_rows *rows, tt_stack side) {
    return side.count < rows->count &&
           tt_count_pooled(side) * load->pool->dimension < VALUES_OF_A_SIDE;
}

/* The first layer keeps all its points, and the others only those that are pooled. */
static topotip_status add_layers(loader *load, const tt_side_rows *rows, frame_batch *batch,
                                 tt_stack *side, topotip_error *error) {
    const size_t count = tt_min(tt_min(load->threads, MOST_AT_ONCE), rows->count - side->count);
    tt_thread_pool pool = {.threads = count, .cancel = load->settings->cancel};
    TT_TRY(tt_parallel_for(
        &pool, (tt_task_range){.work = load_facts, .context = batch, .end = count}, error));
    for (size_t i = 0; i < count && wants_more(load, rows, *side); i++) {
        const size_t points = batch->rows[i]->points;
        tt_layer *layer = &side->layers[side->count];
        layer->pooled = tt_min(points, POINTS_OF_A_SIDE / rows->count);
        describe_space(batch->prepared[i]->frame.cloud, load->pool);
        TT_TRY(make_layer(load, &batch->facts[i], side->count == 0 ? points : layer->pooled,
                          &batch->scratch[i], layer, error));
        side->count++;
    }
    return TOPOTIP_OK;
}

static topotip_status load_side(loader *load, const tt_side_rows *rows, tt_stack *side,
                                topotip_error *error) {
    *side = (tt_stack){TT_NEW(load->arena, tt_layer, rows->count), 0};
    topotip_status status = side->layers ? TOPOTIP_OK : TOPOTIP_NO_MEMORY;
    while (status == TOPOTIP_OK && wants_more(load, rows, *side)) {
        frame_batch batch = {.load = load, .rows = rows->rows + side->count};
        status = add_layers(load, rows, &batch, side, error);
        for (size_t i = 0; i < MOST_AT_ONCE; i++) {
            tt_release(batch.scratch[i]);
            topotip_prepared_free(batch.prepared[i]);
        }
    }
    return status;
}

/* NaN if any of the frames has none. */
static double mean_order(const tt_side_rows *side) {
    double sum = 0;
    for (size_t i = 0; i < side->count; i++) {
        const topotip_profile *profile = &side->rows[i]->profile;
        sum += isfinite(profile->variances[TOPOTIP_ORDER]) ? profile->values[TOPOTIP_ORDER] : NAN;
    }
    return sum / (double)side->count;
}

static void describe_order(const tt_side_rows *sides, tt_pool *pool) {
    const double before = mean_order(&sides[TT_BEFORE]), after = mean_order(&sides[TT_AFTER]);
    if (isnan(before) || isnan(after))
        return;
    pool->is_ordered[TT_BEFORE] = before >= ORDERED;
    pool->is_ordered[TT_AFTER] = after >= ORDERED;
    const bool is_resized = RESIZED * fmin(pool->sizes[TT_BEFORE], pool->sizes[TT_AFTER]) < 1;
    pool->has_orders =
        !is_resized && (fmax(before, after) >= ORDERED || fabs(after - before) >= ORDER_MOVED);
}

topotip_status tt_load_pool(topotip_source source, const tt_side_rows *sides,
                            const topotip_settings *settings, size_t threads, tt_arena *arena,
                            tt_pool *pool, topotip_error *error) {
    const topotip_profile *before = &sides[TT_BEFORE].rows[0]->profile;
    const topotip_profile *after = &sides[TT_AFTER].rows[0]->profile;
    const double larger = fmax(before->values[TOPOTIP_SIZE], after->values[TOPOTIP_SIZE]);
    const double unit = isnormal(larger) ? larger : 1;
    *pool = (tt_pool){
        .sizes = {before->values[TOPOTIP_SIZE] / unit, after->values[TOPOTIP_SIZE] / unit},
        .dependence = fmax(before->dependence, after->dependence),
        .cancel = settings->cancel};
    describe_order(sides, pool);
    loader load = {.source = source,
                   .settings = settings,
                   .threads = threads,
                   .arena = arena,
                   .pool = pool,
                   .unit = unit};
    TT_TRY(load_side(&load, &sides[TT_AFTER], &pool->sides[TT_AFTER], error));
    return load_side(&load, &sides[TT_BEFORE], &pool->sides[TT_BEFORE], error);
}
