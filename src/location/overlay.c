/* A search for the best motion always finds one, if only by matching noise with noise. So the
 * frames stay as they lie unless those of a side disagree, and a way to place them is kept only if
 * it plainly helps. The two sides are joined last. */
#include "location/overlay.h"

#include <math.h>

#include "base/error.h"
#include "location/by_id.h"
#include "location/canvas.h"
#include "location/matching.h"
#include "series/parallel.h"

/* Frames disagree if by this many standard errors. Being wrong costs little but time. */
static const double DISAGREEMENT = 2;

/* Sides that lie still are moved onto each other only if that leaves this share of the misfit. */
static const double MISFIT_LEFT_BETWEEN_SIDES = 0.35;

/* A first round of placing that leaves more than this share of the misfit gets no second. */
static const double WORTH_A_SECOND_ROUND = 0.9;

/* Fewer frames cannot show that they lie still. */
enum { FRAMES_TO_SHOW_REST = 4 };

static double misfit_within(const tt_canvas *canvas, tt_stack side) {
    double sum = 0;
    for (size_t i = 0; i < side.count; i++)
        sum += tt_misfit(canvas, (tt_stack){side.layers + i, 1}, side);
    return sum / (double)side.count;
}

static double misfit_of_halves(const tt_canvas *canvas, const tt_layer *a, const tt_layer *b) {
    const size_t half = tt_min(a->pooled, b->pooled) / 2;
    tt_layer first = tt_part_of_layer(a, 0, half), second = tt_part_of_layer(b, half, half);
    return tt_misfit(canvas, (tt_stack){&first, 1}, (tt_stack){&second, 1});
}

/* Whether half of a frame is less like half of another frame than like its own other half, by a
 * paired t test. The other is half the side away, so that a slow move shows. It moves the
 * canvas's centre. */
static bool frames_disagree(const tt_canvas *canvas, tt_stack side) {
    const double n = (double)side.count;
    double sum = 0, squares = 0;
    for (size_t i = 0; i < side.count; i++) {
        const tt_layer *own = &side.layers[i];
        const tt_layer *other = &side.layers[(i + side.count / 2) % side.count];
        tt_find_stack_centre(canvas->pool, (tt_stack){side.layers + i, 1}, canvas->centre);
        const double excess =
            misfit_of_halves(canvas, own, other) - misfit_of_halves(canvas, own, own);
        sum += excess;
        squares += tt_square(excess);
    }
    return sum > 0 && sum * sum * (n - 1) > tt_square(DISAGREEMENT) * (n * squares - sum * sum);
}

static double radius_of(const tt_layer *layer, const double *centre) {
    double sum = 0;
    for (size_t i = 0; i < layer->pooled; i++)
        sum += layer->masses[i] *
               tt_squared_distance(tt_row(layer->points, i), centre, layer->points.columns);
    return sqrt(sum / (double)layer->pooled);
}

/* Scales each frame about its own centre to the size of the first. `centre` is workspace. */
static void equalise_sizes(const tt_pool *pool, tt_stack side, double *centre) {
    double wanted = 0;
    for (tt_layer *layer = side.layers; layer < side.layers + side.count; layer++) {
        tt_find_stack_centre(pool, (tt_stack){layer, 1}, centre);
        const double radius = radius_of(layer, centre);
        wanted = layer == side.layers ? radius : wanted;
        for (size_t i = 0; i < layer->pooled && isnormal(radius); i++)
            for (size_t k = 0; k < pool->dimension; k++) {
                double *x = &tt_row(layer->points, i)[k];
                *x = centre[k] + (*x - centre[k]) / radius * wanted;
            }
    }
}

/* No motion mends growth, so that is taken out of the copy first. */
static bool lies_still(const tt_canvas *canvas, tt_stack copy) {
    if (!canvas->pool->lattice)
        equalise_sizes(canvas->pool, copy, canvas->centre);
    return !frames_disagree(canvas, copy);
}

/* The delays of a signal are axes with a meaning, and a box does not turn. */
static bool can_place(const tt_pool *pool, tt_placement how) {
    const bool may_turn = !pool->is_trajectory && pool->dimension <= TT_MOST_MIXED_AXES;
    if (how == TT_BY_IDS)
        return pool->sides[TT_AFTER].layers->ids && may_turn;
    return how != TT_BY_TURNS || (may_turn && !pool->lattice);
}

/* A search turns only the leading principal axes, so the others are matched beforehand. */
static topotip_status prepare_turn(const tt_pool *pool, tt_placement how, tt_stack moving,
                                   tt_stack fixed) {
    const bool is_needed = how == TT_BY_TURNS && pool->dimension > pool->picture_axes;
    return is_needed ? tt_match_axes(pool, moving, fixed) : TOPOTIP_OK;
}

/* Each frame goes onto those before it, and then again onto all the others. */
static topotip_status place_by_search(const tt_canvas *canvas, tt_placement how, tt_stack side) {
    const tt_search search = {.turns = how == TT_BY_TURNS};
    const double misfit = misfit_within(canvas, side);
    for (size_t i = 1; i < side.count; i++) {
        const tt_stack moving = {side.layers + i, 1}, placed = {side.layers, i};
        TT_TRY(prepare_turn(canvas->pool, how, moving, placed));
        TT_TRY(tt_search_onto(canvas, search, moving, placed));
    }
    if (side.count <= 2 || misfit_within(canvas, side) > WORTH_A_SECOND_ROUND * misfit)
        return TOPOTIP_OK;
    for (size_t i = 0; i < side.count; i++)
        TT_TRY(tt_search_onto(canvas, search, (tt_stack){side.layers + i, 1}, side));
    return TOPOTIP_OK;
}

/* Writes whether the ids could place every frame. */
static topotip_status place_by_ids(const tt_pool *pool, tt_stack side, bool *placed) {
    *placed = true;
    for (size_t i = 1; i < side.count && *placed; i++)
        TT_TRY(tt_move_by_ids(pool, (tt_stack){side.layers + i, 1}, side.layers, placed));
    return TOPOTIP_OK;
}

/* Works on a copy, and keeps that if it is plainly better. */
static topotip_status try_placing(const tt_canvas *canvas, tt_placement how, tt_stack side,
                                  tt_stack copy, bool *kept) {
    bool placed = true;
    tt_copy_points(side, copy);
    TT_TRY(how == TT_BY_IDS ? place_by_ids(canvas->pool, copy, &placed)
                            : place_by_search(canvas, how, copy));
    *kept = placed && tt_is_plainly_better(misfit_within(canvas, copy), misfit_within(canvas, side),
                                           side.layers->pooled);
    if (*kept)
        tt_copy_points(copy, side);
    return TOPOTIP_OK;
}

/* Writes the last way that was kept. */
static topotip_status place_side(const tt_pool *pool, size_t which, tt_arena *scratch,
                                 tt_placement *used) {
    const tt_stack side = pool->sides[which], copy = tt_copy_stack(side, scratch);
    tt_canvas canvas;
    TT_TRY(tt_make_canvas(pool, &side, 1, pool->sizes[which], scratch, &canvas));
    *used = TT_AS_GIVEN;
    /* The halves of a crystal are far noisier than the whole, so there they prove nothing. */
    const bool can_show_rest = side.count >= FRAMES_TO_SHOW_REST && !pool->is_ordered[which];
    if (side.count == 1 || (can_show_rest && lies_still(&canvas, copy)))
        return TOPOTIP_OK;
    tt_find_stack_centre(pool, (tt_stack){side.layers, 1}, canvas.centre);
    for (tt_placement how = TT_BY_IDS; how <= TT_BY_TURNS && *used != TT_BY_IDS; how++) {
        bool kept = false;
        if (can_place(pool, how))
            TT_TRY(try_placing(&canvas, how, side, copy, &kept));
        if (kept)
            *used = how;
    }
    return TOPOTIP_OK;
}

typedef struct placing {
    const tt_pool *pool;
    tt_placement *used; /* per side */
} placing;

static topotip_status place_one_side(void *context, size_t side, topotip_error *error) {
    (void)error;
    const placing *job = context;
    tt_arena scratch = {0};
    const topotip_status status = place_side(job->pool, side, &scratch, &job->used[side]);
    tt_release(scratch);
    return status;
}

/* Ids that have placed one side place the other too, though a symmetric shape gains nothing. */
static topotip_status place_sides(tt_pool *pool, size_t threads) {
    tt_placement used[TT_SIDES] = {0};
    tt_thread_pool workers = {.threads = tt_min(threads, TT_SIDES), .cancel = pool->cancel};
    const tt_task_range tasks = {
        .work = place_one_side, .context = &(placing){pool, used}, .end = TT_SIDES};
    TT_TRY(tt_parallel_for(&workers, tasks, NULL));
    pool->placement = used[TT_BEFORE] > used[TT_AFTER] ? used[TT_BEFORE] : used[TT_AFTER];
    for (size_t side = 0; side < TT_SIDES && pool->placement == TT_BY_IDS; side++) {
        bool placed;
        if (used[side] == TT_AS_GIVEN)
            TT_TRY(place_by_ids(pool, pool->sides[side], &placed));
    }
    return TOPOTIP_OK;
}

/* What moving the side before onto the side after has done. */
typedef struct trial {
    double share_left;      /* of their misfit. Infinite if the ids cannot place it */
    bool a_part_was_better; /* as where a large group has come beside one that stayed */
} trial;

/* Moves a copy. */
static topotip_status move_side(const tt_pool *pool, tt_placement how, tt_stack copy,
                                tt_arena *scratch, trial *outcome) {
    const tt_stack before = pool->sides[TT_BEFORE], after = pool->sides[TT_AFTER];
    bool placed = true;
    tt_copy_points(before, copy);
    if (how == TT_BY_IDS)
        TT_TRY(tt_move_by_ids(pool, copy, after.layers, &placed));
    TT_TRY(prepare_turn(pool, how, copy, after));
    tt_canvas canvas;
    TT_TRY(tt_make_canvas(pool, (const tt_stack[]){after, copy}, 2, 1, scratch, &canvas));
    const tt_search search = {.turns = how == TT_BY_TURNS, .centres_differ = true};
    if (how != TT_BY_IDS)
        TT_TRY(tt_search_onto(&canvas, search, copy, after));
    const double misfit = placed ? tt_misfit(&canvas, copy, after) : INFINITY;
    *outcome = (trial){misfit / tt_misfit(&canvas, before, after),
                       tt_misfit_as_a_part(&canvas, before, after) < misfit};
    return TOPOTIP_OK;
}

/* Frames that moved within a side have no place of their own, so any motion as free will do. Others
 * must gain much from one, and are turned only if too few show that they do not turn. */
static topotip_status join_sides(tt_pool *pool, tt_arena *scratch) {
    const tt_stack before = pool->sides[TT_BEFORE], copy = tt_copy_stack(before, scratch);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    const tt_placement within = pool->is_from_distances ? TT_BY_TURNS : pool->placement;
    const bool are_few = tt_min(before.count, pool->sides[TT_AFTER].count) < FRAMES_TO_SHOW_REST;
    for (tt_placement how = TT_BY_IDS; how <= TT_BY_TURNS; how++) {
        const bool is_free = within == TT_BY_IDS || how <= within;
        if (!can_place(pool, how) || (how == TT_BY_TURNS && !is_free && !are_few))
            continue;
        trial outcome;
        TT_TRY(move_side(pool, how, copy, scratch, &outcome));
        const bool ids_decide = is_free && how == TT_BY_IDS && isfinite(outcome.share_left);
        const bool helps =
            is_free ? outcome.share_left < 1
                    : outcome.share_left < MISFIT_LEFT_BETWEEN_SIDES && !outcome.a_part_was_better;
        if (!ids_decide && !helps)
            continue;
        tt_copy_points(copy, before);
        pool->placement = how > pool->placement ? how : pool->placement;
        if (how == TT_BY_IDS)
            break;
    }
    return TOPOTIP_OK;
}

/* A picture would miss a frame's shift along the axes that it lacks. */
static topotip_status share_centre(const tt_pool *pool, tt_stack side, tt_arena *scratch) {
    double *common = TT_NEW(scratch, double, pool->dimension);
    double *own = TT_NEW(scratch, double, pool->dimension);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    tt_find_stack_centre(pool, side, common);
    for (size_t i = 0; i < side.count; i++) {
        const tt_stack frame = {side.layers + i, 1};
        tt_find_stack_centre(pool, frame, own);
        tt_shift_stack(frame, own, common);
    }
    return TOPOTIP_OK;
}

static topotip_status overlay(tt_pool *pool, size_t threads, tt_arena *scratch) {
    TT_TRY(tt_choose_picture_axes(pool, scratch));
    for (size_t side = 0; side < TT_SIDES && pool->dimension > pool->picture_axes; side++)
        TT_TRY(share_centre(pool, pool->sides[side], scratch));
    TT_TRY(place_sides(pool, threads));
    return join_sides(pool, scratch);
}

topotip_status tt_overlay_frames(tt_pool *pool, size_t threads) {
    tt_arena scratch = {0};
    const topotip_status status = overlay(pool, threads, &scratch);
    tt_release(scratch);
    return status;
}
