#include "events/ramp.h"

#include <math.h>

#include "base/numbers.h"

double tt_ramp_height(tt_ramp ramp, size_t place) {
    return tt_clamp(((double)place - (double)ramp.last_old) / (double)tt_width(ramp), 0, 1);
}

tt_ramp tt_ramp_in_frames(const tt_window *w, tt_ramp ramp) {
    const tt_block *old = &w->blocks[ramp.last_old], *new = &w->blocks[ramp.first_new];
    return (tt_ramp){ramp.last_old == 0 ? old->first : (old->first + old->last) / 2,
                     ramp.first_new + 1 == w->count ? new->last : (new->first + new->last + 1) / 2};
}

/* The block that holds the frame, or else the nearest before it, or else the first. */
static size_t block_at(const tt_window *w, size_t frame) {
    size_t i = 0;
    while (i + 1 < w->count && w->blocks[i + 1].first <= frame)
        i++;
    return i;
}

tt_ramp tt_ramp_in_blocks(const tt_window *w, tt_ramp frames) {
    return (tt_ramp){block_at(w, frames.last_old), block_at(w, frames.first_new)};
}

tt_ramp tt_ramp_hull(tt_ramp a, tt_ramp b) {
    return (tt_ramp){tt_min(a.last_old, b.last_old), tt_max(a.first_new, b.first_new)};
}

void tt_sum_window(const tt_window *window, tt_sums *sums) {
    const tt_block whole = tt_merge_blocks(window, 0, window->count);
    sums->count = window->count;
    sums->before[0] = (struct tt_running){0};
    sums->squares = 0;
    for (size_t i = 0; i < window->count; i++) {
        const double w = window->blocks[i].points / whole.points * (double)window->count;
        const double t = (double)i, y = window->blocks[i].value - whole.value;
        const struct tt_running r = sums->before[i];
        sums->before[i + 1] = (struct tt_running){.w = r.w + w,
                                                  .wt = r.wt + w * t,
                                                  .wtt = r.wtt + w * t * t,
                                                  .wy = r.wy + w * y,
                                                  .wty = r.wty + w * t * y};
        sums->squares += w * y * y;
    }
}

static struct tt_running sums_over(const tt_sums *sums, size_t start, size_t end) {
    const struct tt_running a = sums->before[start], b = sums->before[end];
    return (struct tt_running){.w = b.w - a.w,
                               .wt = b.wt - a.wt,
                               .wtt = b.wtt - a.wtt,
                               .wy = b.wy - a.wy,
                               .wty = b.wty - a.wty};
}

/* The ramp x's weighted products with itself, with t and with y, all less their means. */
typedef struct products {
    double xx, xt, xy;
} products;

static products products_of(const tt_sums *sums, tt_ramp ramp) {
    const double start = (double)ramp.last_old, slope = 1 / (double)tt_width(ramp);
    const struct tt_running all = sums->before[sums->count];
    const struct tt_running rising = sums_over(sums, ramp.last_old + 1, ramp.first_new);
    const struct tt_running risen = sums_over(sums, ramp.first_new, sums->count);
    const double x = risen.w + slope * (rising.wt - start * rising.w);
    const double xt = risen.wt + slope * (rising.wtt - start * rising.wt);
    const double xx =
        risen.w + slope * slope * (rising.wtt - 2 * start * rising.wt + start * start * rising.w);
    const double mean = x / (double)sums->count;
    return (products){xx - mean * x, xt - mean * all.wt,
                      risen.wy + slope * (rising.wty - start * rising.wy)};
}

double tt_explained_ss(const tt_sums *sums, tt_ramp ramp) {
    const products sums_of_products = products_of(sums, ramp);
    return sums_of_products.xy * sums_of_products.xy / sums_of_products.xx;
}

double tt_explained_ss_over_line(const tt_sums *sums, tt_ramp ramp) {
    const struct tt_running all = sums->before[sums->count];
    const products sums_of_products = products_of(sums, ramp);
    const double along = sums_of_products.xt / (all.wtt - all.wt * all.wt / all.w);
    return tt_square(sums_of_products.xy - along * all.wty) /
           fmax(sums_of_products.xx - along * sums_of_products.xt, 1e-9);
}

double tt_episode_explained_ss(const tt_sums *sums, size_t start, size_t end) {
    const double w = sums->before[end].w - sums->before[start].w, all = (double)sums->count;
    return tt_square(sums->before[end].wy - sums->before[start].wy) * all / (w * (all - w));
}

static tt_ramp fit_ramp_from(const tt_sums *sums, size_t first_end) {
    tt_ramp best = {0, sums->count - 1};
    double most = 0;
    for (size_t end = first_end; end < sums->count; end++)
        for (size_t start = 0; start < end; start++) {
            const double saved = tt_explained_ss(sums, (tt_ramp){start, end});
            if (saved > most * (1 + 1e-9)) { /* rounding must not choose among equals */
                most = saved;
                best = (tt_ramp){start, end};
            }
        }
    return best;
}

tt_ramp tt_fit_ramp(const tt_sums *sums) {
    return fit_ramp_from(sums, 1);
}

tt_ramp tt_fit_last_ramp(const tt_sums *sums) {
    return fit_ramp_from(sums, sums->count - 1);
}

tt_dating tt_date_ramp(const tt_sums *sums, tt_ramp best, double variance) {
    if (sums->count > 2)
        variance = fmax(variance,
                        (sums->squares - tt_explained_ss(sums, best)) / (double)(sums->count - 2));
    /* The log likelihood is the explained sum of squares / (2 variance), so penalties are scaled to
     * match. */
    double penalties[TT_BLOCKS], most = -INFINITY;
    for (size_t width = 1; width < sums->count; width++)
        penalties[width] = 2 * variance * TT_WIDTH_PENALTY * log((double)width);
    tt_dating dating = {best, best};
    for (size_t end = 1; end < sums->count; end++)
        for (size_t start = 0; start < end; start++) {
            const double worth =
                tt_explained_ss(sums, (tt_ramp){start, end}) - penalties[end - start];
            if (worth > most + 1e-9 * sums->squares) {
                most = worth;
                dating.ramp = dating.bounds = (tt_ramp){start, end};
            }
        }
    for (size_t end = 1; end < sums->count; end++)
        for (size_t start = 0; start < end; start++)
            if (tt_explained_ss(sums, (tt_ramp){start, end}) - penalties[end - start] >
                most - 2 * variance * TT_INTERVAL_LOG_ODDS)
                dating.bounds = tt_ramp_hull(dating.bounds, (tt_ramp){start, end});
    return dating;
}
