/* A search for the best motion always finds one, if only by matching noise with noise. So the
 * frames stay as they lie unless those on one side disagree, and then the mildest method is kept
 * that plainly helps. The two sides are joined last. */
#include "location/overlay.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "location/by_id.h"
#include "location/matching.h"
#include "location/search.h"

/* In the order in which they are tried. */
typedef enum method { AS_GIVEN, BY_IDS, BY_SHIFTS, BY_TURNS, METHODS } method;

/* Frames disagree if by this many standard errors. Being wrong costs only time. */
static const double DISAGREEMENT = 2;

/* A method is kept if it leaves at most this share of a side's misfit. Matching noise leaves more.
 */
static const double MISFIT_LEFT = 0.7;

/* Sides that lie still are moved onto each other only if that leaves at most this share. */
static const double MISFIT_LEFT_BETWEEN_SIDES = 0.35;

/* A projection with room for its pictures. */
typedef struct canvas {
    const tt_pool *pool;
    tt_projection projection;
    double *centre, *pictures[2];
} canvas;

/* About the centre of the first layer of the first stack. */
static topotip_status make_canvas(const tt_pool *pool, const tt_stack *stacks, size_t count,
                                  double size, tt_arena *arena, canvas *c) {
    c->pool = pool;
    TT_TRY(tt_make_projection(pool, stacks, count, size, arena, &c->projection));
    c->centre = TT_NEW(arena, double, pool->dimension);
    c->pictures[0] = tt_new_picture(&c->projection, arena);
    c->pictures[1] = tt_new_picture(&c->projection, arena);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    tt_find_stack_centre(pool, (tt_stack){stacks->layers, 1}, c->centre);
    return TOPOTIP_OK;
}

/* Of a stack against another, without the layers that are in both. */
static double misfit_between(const canvas *c, tt_stack a, tt_stack b) {
    tt_draw(&c->projection, c->centre, a, NULL, c->pictures[0]);
    tt_draw(&c->projection, c->centre, b, a.layers, c->pictures[1]);
    return tt_picture_misfit(&c->projection, c->pictures[0], c->pictures[1]);
}

static double misfit_within(const canvas *c, tt_stack side) {
    double sum = 0;
    for (size_t i = 0; i < side.count && side.count > 1; i++)
        sum += misfit_between(c, (tt_stack){side.layers + i, 1}, side);
    return sum / (double)side.count;
}

static double misfit_of_halves(const canvas *c, const tt_layer *a, const tt_layer *b) {
    const size_t half = tt_min(a->pooled, b->pooled) / 2;
    tt_layer first = tt_part_of_layer(a, 0, half), second = tt_part_of_layer(b, half, half);
    return misfit_between(c, (tt_stack){&first, 1}, (tt_stack){&second, 1});
}

/* Whether half of a frame is less like half of another frame than like its own other half. The
 * other is half the side away, so that a slow move shows. */
static bool frames_disagree(const canvas *c, tt_stack side) {
    const double n = (double)side.count;
    double sum = 0, squares = 0;
    for (size_t i = 0; i < side.count && side.count > 1; i++) {
        const tt_layer *own = &side.layers[i];
        const tt_layer *other = &side.layers[(i + side.count / 2) % side.count];
        const double excess = misfit_of_halves(c, own, other) - misfit_of_halves(c, own, own);
        sum += excess;
        squares += tt_square(excess);
    }
    return sum > 0 && sum * sum * (n - 1) > tt_square(DISAGREEMENT) * (n * squares - sum * sum);
}

static bool can_use(const tt_pool *pool, method how) {
    const bool may_turn = !pool->is_trajectory && pool->dimension <= TT_MOST_MIXED_AXES;
    if (how == BY_IDS)
        return pool->sides[TT_AFTER].layers->ids && may_turn;
    return how != BY_TURNS || (may_turn && !pool->lattice);
}

/* A search turns only the first three principal axes, so the others are matched beforehand. */
static topotip_status prepare_turn(const tt_pool *pool, method how, tt_stack moving,
                                   tt_stack fixed) {
    const bool is_needed = how == BY_TURNS && pool->dimension > TT_GRID_AXES;
    return is_needed ? tt_match_axes(pool, moving, fixed) : TOPOTIP_OK;
}

static topotip_status search_onto(const canvas *c, method how, bool centres_differ, tt_stack moving,
                                  tt_stack fixed) {
    const tt_search search = {.pool = c->pool,
                              .projection = &c->projection,
                              .turns = how == BY_TURNS,
                              .centres_differ = centres_differ};
    tt_draw(&c->projection, c->centre, fixed, moving.layers, c->pictures[0]);
    return tt_move_onto(&search, moving, c->pictures[0], c->centre);
}

/* Each frame goes onto those before it, and then again onto all the others. */
static topotip_status align_by_search(const canvas *c, method how, tt_stack side) {
    for (size_t i = 1; i < side.count; i++) {
        const tt_stack moving = {side.layers + i, 1}, placed = {side.layers, i};
        TT_TRY(prepare_turn(c->pool, how, moving, placed));
        TT_TRY(search_onto(c, how, false, moving, placed));
    }
    for (size_t i = 0; i < side.count && side.count > 2; i++)
        TT_TRY(search_onto(c, how, false, (tt_stack){side.layers + i, 1}, side));
    return TOPOTIP_OK;
}

/* Writes whether the method could place every frame. */
static topotip_status align_side(const canvas *c, method how, tt_stack side, bool *placed) {
    *placed = true;
    if (how != BY_IDS)
        return align_by_search(c, how, side);
    for (size_t i = 1; i < side.count && *placed; i++)
        TT_TRY(tt_move_by_ids(c->pool, (tt_stack){side.layers + i, 1}, side.layers, placed));
    return TOPOTIP_OK;
}

static void copy_points(tt_stack from, tt_stack to) {
    for (size_t i = 0; i < from.count; i++) {
        const tt_matrix points = from.layers[i].points;
        memcpy(to.layers[i].points.values, points.values,
               points.rows * points.columns * sizeof(double));
    }
}

/* Tries a method on a copy of both sides, and keeps it if it helps either. */
static topotip_status try_within(const tt_pool *pool, const canvas *canvases, method how,
                                 const tt_stack *copies, bool *kept) {
    bool helps = false, placed = true;
    for (size_t side = 0; side < TT_SIDES && placed; side++) {
        const canvas *c = &canvases[side];
        copy_points(pool->sides[side], copies[side]);
        TT_TRY(align_side(c, how, copies[side], &placed));
        helps = helps ||
                misfit_within(c, copies[side]) < MISFIT_LEFT * misfit_within(c, pool->sides[side]);
    }
    *kept = helps && placed;
    for (size_t side = 0; side < TT_SIDES && *kept; side++)
        copy_points(copies[side], pool->sides[side]);
    return TOPOTIP_OK;
}

/* The halves of a crystal are far noisier than the whole, so there they prove nothing. */
static bool may_disagree(const tt_pool *pool, const canvas *canvases) {
    return pool->has_orders || frames_disagree(&canvases[TT_BEFORE], pool->sides[TT_BEFORE]) ||
           frames_disagree(&canvases[TT_AFTER], pool->sides[TT_AFTER]);
}

/* Writes the last method that was kept. */
static topotip_status align_within_sides(const tt_pool *pool, const tt_stack *copies,
                                         tt_arena *scratch, method *used) {
    canvas canvases[TT_SIDES];
    for (size_t side = 0; side < TT_SIDES; side++)
        TT_TRY(
            make_canvas(pool, &pool->sides[side], 1, pool->sizes[side], scratch, &canvases[side]));
    *used = AS_GIVEN;
    bool go_on = may_disagree(pool, canvases);
    for (method how = BY_IDS; how < METHODS && go_on; how++) {
        bool kept = false;
        if (can_use(pool, how))
            TT_TRY(try_within(pool, canvases, how, copies, &kept));
        if (kept) {
            *used = how;
            go_on = how != BY_IDS && may_disagree(pool, canvases);
        }
    }
    return TOPOTIP_OK;
}

/* Moves `before` onto the side after. Writes the share of their misfit that is left. */
static topotip_status move_side(const tt_pool *pool, method how, tt_stack before, tt_arena *scratch,
                                double *share_left) {
    const tt_stack after = pool->sides[TT_AFTER], given = pool->sides[TT_BEFORE];
    bool placed = true;
    if (how == BY_IDS)
        TT_TRY(tt_move_by_ids(pool, before, after.layers, &placed));
    TT_TRY(prepare_turn(pool, how, before, after));
    canvas c;
    TT_TRY(make_canvas(pool, (const tt_stack[]){after, before}, 2, 1, scratch, &c));
    if (how != BY_IDS)
        TT_TRY(search_onto(&c, how, true, before, after));
    *share_left =
        placed ? misfit_between(&c, before, after) / misfit_between(&c, given, after) : INFINITY;
    return TOPOTIP_OK;
}

/* Frames that moved within a side have no place of their own, so any motion as free is as good.
 * Others must gain much from one. A turn is not sought for frames that were seen not to turn. */
static topotip_status join_sides(const tt_pool *pool, method used, tt_stack copy,
                                 tt_arena *scratch) {
    const tt_stack before = pool->sides[TT_BEFORE];
    const bool is_unseen = before.count == 1 || pool->sides[TT_AFTER].count == 1;
    const bool may_have_turned =
        used == BY_IDS || used == BY_TURNS || is_unseen || pool->is_from_distances;
    for (method how = BY_IDS; how < METHODS; how++) {
        if (!can_use(pool, how) || (how == BY_TURNS && !may_have_turned))
            continue;
        double share_left;
        copy_points(before, copy);
        TT_TRY(move_side(pool, how, copy, scratch, &share_left));
        const bool is_free = used != AS_GIVEN && (how <= used || used == BY_IDS);
        const bool ids_decide = is_free && how == BY_IDS && isfinite(share_left);
        if (!ids_decide && !(share_left < (is_free ? 1 : MISFIT_LEFT_BETWEEN_SIDES)))
            continue;
        copy_points(copy, before);
        if (how == BY_IDS)
            break;
    }
    return TOPOTIP_OK;
}

/* A picture has three axes, and would miss a frame's shift along the others. */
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

static topotip_status overlay(const tt_pool *pool, tt_arena *scratch) {
    tt_stack copies[TT_SIDES];
    for (size_t side = 0; side < TT_SIDES; side++) {
        if (pool->dimension > TT_GRID_AXES)
            TT_TRY(share_centre(pool, pool->sides[side], scratch));
        copies[side] = tt_copy_stack(pool->sides[side], scratch);
    }
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    method used;
    TT_TRY(align_within_sides(pool, copies, scratch, &used));
    return join_sides(pool, used, copies[TT_BEFORE], scratch);
}

topotip_status tt_overlay_frames(tt_pool *pool) {
    tt_arena scratch = {0};
    const topotip_status status = overlay(pool, &scratch);
    tt_release(scratch);
    return status;
}
