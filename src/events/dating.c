#include "events/dating.h"

#include <math.h>

#include "base/numbers.h"
#include "events/step.h"

/* How many blocks each end of the ramp may move. A step that could be further off is too faint to
 * have been found. */
enum { REACH = 4, PLACES = 2 * REACH + 1 };

/* A closer look helps if the ramp then still fits in a third of the window, and still shows. */
enum { WIDEST_TO_ZOOM = TT_BLOCKS / 6 };
static const double LEAST_ODDS_ZOOMED = 2;

/* Enough to show the levels on both sides. */
enum { WIDTHS_ABOUT_A_PASSAGE = 4 };

typedef struct placing {
    tt_ramp ramp, bounds; /* of frames */
    size_t width;         /* in blocks */
    double log_odds;
} placing;

static bool ramp_near(const tt_window *w, tt_ramp guess, size_t number, tt_ramp *ramp) {
    const size_t start = guess.last_old + number / PLACES, end = guess.first_new + number % PLACES;
    *ramp = (tt_ramp){start - REACH, end - REACH};
    return start >= REACH && start < end && end - REACH < w->count;
}

static placing place(const tt_window *w, tt_ramp frames) {
    tt_ramp guess = tt_ramp_in_blocks(w, frames), ramp;
    guess.first_new = tt_max(guess.first_new, guess.last_old + 1);
    placing best = {frames, frames, 0, -INFINITY};
    double odds[PLACES * PLACES];
    for (size_t i = 0; i < PLACES * PLACES; i++) {
        odds[i] = ramp_near(w, guess, i, &ramp) ? tt_ramp_odds(w, ramp) : -INFINITY;
        if (odds[i] > best.log_odds + 1e-9) {
            const tt_ramp found = tt_ramp_in_frames(w, ramp);
            best = (placing){found, found, tt_width(ramp), odds[i]};
        }
    }
    for (size_t i = 0; i < PLACES * PLACES; i++)
        if (odds[i] > best.log_odds - TT_NEARLY_AS_LIKELY && ramp_near(w, guess, i, &ramp))
            best.bounds = tt_ramp_hull(best.bounds, tt_ramp_in_frames(w, ramp));
    return best;
}

/* At most `length` frames of the room, about the ramp. */
static tt_span centred_on(tt_ramp ramp, size_t length, tt_span room) {
    const size_t middle = (ramp.last_old + ramp.first_new + 1) / 2;
    return (tt_span){middle - tt_min(length / 2, middle - room.start),
                     tt_min(middle + length / 2, room.end)};
}

void tt_date_step(const tt_evidence *e, tt_span room, tt_change *change) {
    change->bounds = change->ramp;
    for (tt_span span = room;;) {
        tt_window w;
        tt_open_window(e, change->curve, span, TT_BLOCKS, &w);
        tt_remove_spikes(&w);
        if (w.count < 4)
            return;
        const placing found = place(&w, change->ramp);
        if (tt_length(span) < tt_length(room) && found.log_odds < LEAST_ODDS_ZOOMED)
            return;
        change->ramp = found.ramp;
        change->bounds = found.bounds;
        if (w.frames_per_block == 1 || found.width > WIDEST_TO_ZOOM)
            return;
        span = centred_on(change->ramp, w.frames_per_block / 2 * TT_BLOCKS, room);
    }
}

void tt_date_passage(const tt_evidence *e, tt_span room, tt_change *change) {
    const size_t length = tt_max(TT_BLOCKS, WIDTHS_ABOUT_A_PASSAGE * tt_width(change->ramp));
    tt_window w;
    tt_open_window(e, change->curve, centred_on(change->ramp, length, room), TT_BLOCKS, &w);
    change->bounds = change->ramp;
    if (w.count < 2)
        return;
    tt_sums sums;
    tt_sum_window(&w, &sums);
    const tt_dating dating = tt_date_ramp(&sums, tt_fit_ramp(&sums), 0);
    change->ramp = tt_ramp_in_frames(&w, dating.ramp);
    change->bounds = tt_ramp_in_frames(&w, dating.bounds);
}
