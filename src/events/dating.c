#include "events/dating.h"

#include <math.h>

#include "base/numbers.h"
#include "events/step_fit.h"

/* How many blocks each end of the ramp may move. A step that could be further off is too faint to
 * have been found. */
enum { REACH = 4, PLACES = 2 * REACH + 1 };

/* The step is dated again in blocks of half the length, if its ramp would then fit in a third of
 * the window. The result is kept if it has at least the log odds below. */
enum { WIDEST_TO_ZOOM = TT_BLOCKS / 6 };
static const double MIN_ODDS_ZOOMED = 2;

/* A transition is dated in a window so many times its width, which shows the levels on
 * both sides. */
enum { WIDTHS_ABOUT_A_TRANSITION = 4 };

typedef struct placing {
    tt_ramp ramp, bounds; /* of frames */
    size_t width;         /* in blocks */
    double log_odds;
} placing;

/* Number `number` of the PLACES x PLACES ramps about the guess. It has a width of 0 if it is not
 * valid. */
static tt_ramp ramp_near(const tt_window *window, tt_ramp guess, size_t number) {
    const size_t start = guess.last_old + number / PLACES, end = guess.first_new + number % PLACES;
    if (start < REACH || start >= end || end - REACH >= window->count)
        return (tt_ramp){0, 0};
    return (tt_ramp){start - REACH, end - REACH};
}

static placing place(const tt_window *window, tt_ramp frames) {
    tt_ramp guess = tt_ramp_in_blocks(window, frames);
    guess.first_new = tt_max(guess.first_new, guess.last_old + 1);
    placing best = {.ramp = frames, .bounds = frames, .log_odds = -INFINITY};
    double odds[PLACES * PLACES];
    for (size_t i = 0; i < PLACES * PLACES; i++) {
        const tt_ramp ramp = ramp_near(window, guess, i);
        odds[i] = tt_width(ramp) > 0 ? tt_ramp_odds(window, ramp) : -INFINITY;
        if (odds[i] > best.log_odds + 1e-9) {
            const tt_ramp found = tt_ramp_in_frames(window, ramp);
            best = (placing){
                .ramp = found, .bounds = found, .width = tt_width(ramp), .log_odds = odds[i]};
        }
    }
    for (size_t i = 0; i < PLACES * PLACES; i++)
        if (odds[i] > best.log_odds - TT_INTERVAL_LOG_ODDS)
            best.bounds =
                tt_ramp_hull(best.bounds, tt_ramp_in_frames(window, ramp_near(window, guess, i)));
    return best;
}

/* At most `length` frames of `extent`, about the ramp. */
static tt_span centred_on(tt_ramp ramp, size_t length, tt_span extent) {
    const size_t middle = (ramp.last_old + ramp.first_new + 1) / 2;
    return (tt_span){middle - tt_min(length / 2, middle - extent.start),
                     tt_min(middle + length / 2, extent.end)};
}

void tt_date_step(const tt_evidence *evidence, tt_span extent, tt_change *change) {
    change->bounds = change->ramp;
    tt_span span = extent;
    for (;;) {
        tt_window window;
        tt_fill_window(evidence, change->curve, span, TT_BLOCKS, &window);
        tt_remove_spikes(&window);
        if (window.count < 4)
            return;
        const placing found = place(&window, change->ramp);
        if (tt_length(span) < tt_length(extent) && found.log_odds < MIN_ODDS_ZOOMED)
            return;
        change->ramp = found.ramp;
        change->bounds = found.bounds;
        if (window.frames_per_block == 1 || found.width > WIDEST_TO_ZOOM)
            return;
        span = centred_on(change->ramp, window.frames_per_block / 2 * TT_BLOCKS, extent);
    }
}

void tt_date_transition(const tt_evidence *evidence, tt_span extent, tt_change *change) {
    const size_t length = tt_max(TT_BLOCKS, WIDTHS_ABOUT_A_TRANSITION * tt_width(change->ramp));
    tt_window window;
    tt_fill_window(evidence, change->curve, centred_on(change->ramp, length, extent), TT_BLOCKS,
                   &window);
    change->bounds = change->ramp;
    if (window.count < 2)
        return;
    tt_sums sums;
    tt_sum_window(&window, &sums);
    const tt_dating dating = tt_date_ramp(&sums, tt_fit_ramp(&sums), 0);
    change->ramp = tt_ramp_in_frames(&window, dating.ramp);
    change->bounds = tt_ramp_in_frames(&window, dating.bounds);
}
