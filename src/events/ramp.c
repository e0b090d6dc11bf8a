#include "events/ramp.h"

#include "base/numbers.h"

/* In weighted squared error: the 95% point of chi-squared for the ramp's two ends. */
static const double NEARLY_AS_GOOD = 6;

/* The weighted squared error that the ramp saves over one level. */
static double saving(const tt_family *family, tt_span window, tt_ramp ramp) {
    const double start = (double)ramp.last_old, width = (double)(ramp.first_new - ramp.last_old);
    double sum = 0;
    for (size_t k = 0; k < family->members; k++) {
        const tt_sums all = tt_sums_over(family, k, window);
        const tt_sums rising =
            tt_sums_over(family, k, (tt_span){ramp.last_old + 1, ramp.first_new});
        const tt_sums risen = tt_sums_over(family, k, (tt_span){ramp.first_new, window.end});
        const double x = risen.w + (rising.wt - start * rising.w) / width;
        const double xx =
            risen.w +
            (rising.wtt - 2 * start * rising.wt + start * start * rising.w) / (width * width);
        const double xy = risen.wy + (rising.wty - start * rising.wy) / width;
        sum += tt_square(xy - x * all.wy / all.w) / (xx - x * x / all.w);
    }
    return sum;
}

enum { MOVES = 4 };

/* The ramp with its start at `frame`, with its end there, slid there, or made a step there. */
static bool move_ramp(tt_ramp ramp, int move, size_t frame, tt_span window, tt_ramp *moved) {
    const tt_ramp ramps[MOVES] = {{frame, ramp.first_new},
                                  {ramp.last_old, frame},
                                  {frame, frame + ramp.first_new - ramp.last_old},
                                  {frame, frame + 1}};
    *moved = ramps[move];
    return moved->last_old < moved->first_new && moved->first_new < window.end;
}

tt_ramp tt_fit_ramp(const tt_family *family, tt_span window, tt_ramp guess) {
    tt_ramp best = guess, moved;
    for (double most = saving(family, window, best), before = -1; most > before;) {
        before = most;
        for (int move = 0; move < MOVES; move++)
            for (size_t frame = window.start; frame < window.end; frame++) {
                const double saved = move_ramp(best, move, frame, window, &moved)
                                         ? saving(family, window, moved)
                                         : 0;
                if (saved > most * (1 + 1e-9)) {
                    most = saved;
                    best = moved;
                }
            }
    }
    return best;
}

tt_ramp tt_ramp_bounds(const tt_family *family, tt_span window, tt_ramp best) {
    const double least = saving(family, window, best) - NEARLY_AS_GOOD;
    tt_ramp bounds = best, moved;
    for (int move = 0; move < MOVES; move++)
        for (size_t frame = window.start; frame < window.end; frame++)
            if (move_ramp(best, move, frame, window, &moved) &&
                saving(family, window, moved) > least)
                bounds = (tt_ramp){tt_min(bounds.last_old, moved.last_old),
                                   tt_max(bounds.first_new, moved.first_new)};
    return bounds;
}
