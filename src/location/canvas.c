#include "location/canvas.h"

#include <math.h>

#include "base/error.h"

/* A gain is plain if it leaves the first share of the misfit, or the second and is also as much as
 * so many points make. Turning a ring or a blob to fit its noise gains about three. */
static const double FAR_BETTER = 0.35, BETTER = 0.8, POINTS_GAINED = 5;

topotip_status tt_make_canvas(const tt_pool *pool, const tt_stack *stacks, size_t count,
                              double size, tt_arena *arena, tt_canvas *canvas) {
    canvas->pool = pool;
    TT_TRY(tt_make_projection(pool, stacks, count, size, arena, &canvas->projection));
    canvas->centre = TT_NEW(arena, double, pool->dimension);
    canvas->pictures[0] = tt_new_picture(&canvas->projection, arena);
    canvas->pictures[1] = tt_new_picture(&canvas->projection, arena);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    tt_find_stack_centre(pool, (tt_stack){stacks->layers, 1}, canvas->centre);
    return TOPOTIP_OK;
}

double tt_misfit(const tt_canvas *canvas, tt_stack a, tt_stack b) {
    tt_draw(&canvas->projection, canvas->centre, a, NULL, canvas->pictures[0]);
    tt_draw(&canvas->projection, canvas->centre, b, a.layers, canvas->pictures[1]);
    return tt_picture_misfit(&canvas->projection, canvas->pictures[0], canvas->pictures[1]);
}

double tt_misfit_as_a_part(const tt_canvas *canvas, tt_stack a, tt_stack b) {
    double *const *pictures = canvas->pictures;
    tt_draw(&canvas->projection, canvas->centre, a, NULL, pictures[0]);
    tt_draw(&canvas->projection, canvas->centre, b, NULL, pictures[1]);
    return fmin(tt_picture_misfit_within(&canvas->projection, pictures[0], pictures[1]),
                tt_picture_misfit_within(&canvas->projection, pictures[1], pictures[0]));
}

topotip_status tt_search_onto(const tt_canvas *canvas, tt_search search, tt_stack a, tt_stack b) {
    search.pool = canvas->pool;
    search.projection = &canvas->projection;
    tt_draw(&canvas->projection, canvas->centre, b, a.layers, canvas->pictures[0]);
    return tt_move_onto(&search, a, canvas->pictures[0], canvas->centre);
}

bool tt_is_plainly_better(double misfit, double other_misfit, size_t points) {
    const double gain = (other_misfit - misfit) * (double)points;
    return misfit < FAR_BETTER * other_misfit ||
           (misfit < BETTER * other_misfit && gain >= POINTS_GAINED);
}
