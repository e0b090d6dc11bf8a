/* Least squares propose a few ramps, each the best against one kind of background: a level, a slope
 * or a wandering path. The odds then judge between them. */
#include "events/step_fit.h"

#include <math.h>

#include "base/numbers.h"
#include "events/noise.h"
#include "events/separation.h"

enum { MIN_BLOCKS = 6 };

/* A ramp takes at most this part of its window, so that its surroundings show the noise. */
enum { BLOCKS_PER_WIDTH = 4 };

/* Blocks at an end must be two to make a step, and three in the middle to make an episode. Each
 * spike in the window makes a run of spikes likelier, and asks for one more, up to a limit. */
enum { MIN_AT_END = 2, SHORTEST_EPISODE = 3, MAX_FOR_SPIKES = 4 };

/* A step raises an alarm if it ended within RECENT frames, has SHORTEST_PAST before it, and is no
 * wider than WIDEST_RECENT. */
enum { RECENT = 5, SHORTEST_PAST = 5, WIDEST_RECENT = 3 };

/* How many blocks on each side give a step's size, and how many its noise. */
enum { LEVEL_BLOCKS = 5, NOISE_BLOCKS = 10 };

/* A proposal with a smaller t statistic never has odds worth working out: against its own
 * background, against a line, and against a line where it is to raise an alarm. */
static const double MIN_T = 3.5, MIN_T_OVER_LINE = 2.5, MIN_T_OF_ALARM = 5;

/* A step is this many times as steep as the curve on either side. Else it is part of a drift. */
static const double STEEPNESS = 2.5;

/* By chance the noise on one side exceeds the window's by up to 1 + this / sqrt(steps) in variance,
 * and that on the other side by up to the second factor. */
static const double CHANCE_EXCESS = 3, PLAINLY_NOISIER = 5;

static size_t extra_for_spikes(const tt_window *window) {
    return tt_min(window->spikes, MAX_FOR_SPIKES);
}

tt_step_rules tt_usual_step_rules(const tt_window *window) {
    return (tt_step_rules){.fewest_before = MIN_AT_END,
                           .fewest_after = MIN_AT_END,
                           .most_after = SIZE_MAX,
                           .widest = tt_max(window->count / BLOCKS_PER_WIDTH, 1),
                           .least_t = MIN_T_OVER_LINE,
                           .episodes = true};
}

tt_step_rules tt_recent_step_rules(void) {
    return (tt_step_rules){.fewest_before = SHORTEST_PAST,
                           .fewest_after = MIN_AT_END,
                           .most_after = RECENT,
                           .widest = WIDEST_RECENT,
                           .least_t = MIN_T_OF_ALARM,
                           .episodes = false};
}

static double step_at(const tt_window *window, size_t i) {
    return window->blocks[i + 1].value - window->blocks[i].value;
}

/* The blocks of `extent` that lie next to the ramp, up to `most` on each side. */
static tt_span side_before(tt_ramp ramp, tt_span extent, size_t most) {
    return (tt_span){ramp.last_old + 1 - tt_min(most, ramp.last_old + 1 - extent.start),
                     ramp.last_old + 1};
}

static tt_span side_after(tt_ramp ramp, tt_span extent, size_t most) {
    return (tt_span){ramp.first_new, tt_min(ramp.first_new + most, extent.end)};
}

double tt_rise_across(const tt_window *window, tt_ramp ramp) {
    const tt_span before = side_before(ramp, (tt_span){0, window->count}, LEVEL_BLOCKS);
    const tt_span after = side_after(ramp, (tt_span){0, window->count}, LEVEL_BLOCKS);
    return tt_merge_blocks(window, after.start, after.end).value -
           tt_merge_blocks(window, before.start, before.end).value;
}

static double slope_over(const tt_window *window, tt_span span) {
    return (window->blocks[span.end - 1].value - window->blocks[span.start].value) /
           fmax((double)tt_length(span) - 1, 1);
}

static bool is_steep(const tt_window *window, tt_ramp ramp, tt_span extent) {
    const double slope = slope_over(window, (tt_span){ramp.last_old, ramp.first_new + 1});
    const size_t reach = tt_max(tt_width(ramp) + 1, LEVEL_BLOCKS);
    const double before = slope_over(window, side_before(ramp, extent, reach)) / slope;
    const double after = slope_over(window, side_after(ramp, extent, reach)) / slope;
    return STEEPNESS * before < 1 && STEEPNESS * after < 1;
}

static double squared_steps(const tt_window *window, tt_span span) {
    double sum = 0;
    for (size_t i = span.start; i + 1 < span.end; i++)
        sum += tt_square(step_at(window, i));
    return sum;
}

/* The mean squared step of the window, outside the ramps. */
static double background(const tt_window *window, const tt_step *step) {
    double sum = 0;
    size_t start = 0, steps = 0;
    for (size_t k = 0; k <= step->ramp_count; k++) {
        const size_t end = k < step->ramp_count ? step->ramps[k].last_old + 1 : window->count;
        sum += squared_steps(window, (tt_span){start, end});
        steps += end - start - 1;
        start = k < step->ramp_count ? step->ramps[k].first_new : end;
    }
    return sum / (double)steps;
}

/* By what factor the noise on the noisier side of the ramp exceeds the window's. Chance is allowed
 * for, unless the two sides plainly differ. */
static double local_excess(const tt_window *window, tt_ramp ramp, tt_span extent, double usual) {
    const tt_span sides[] = {side_before(ramp, extent, NOISE_BLOCKS + 1),
                             side_after(ramp, extent, NOISE_BLOCKS + 1)};
    double steps[2], variances[2];
    for (size_t k = 0; k < 2; k++) {
        steps[k] = fmax((double)tt_length(sides[k]) - 1, 1);
        variances[k] = squared_steps(window, sides[k]) / steps[k];
    }
    const size_t noisier = variances[1] > variances[0] ? 1 : 0;
    const bool differ = variances[noisier] > PLAINLY_NOISIER * variances[1 - noisier];
    const double chance = differ ? 1 : 1 + CHANCE_EXCESS / sqrt(steps[noisier]);
    return usual > 0 ? fmax(variances[noisier] / usual / chance, 1) : 1;
}

static double selection_penalty(const tt_window *window, const tt_step *step) {
    return (double)step->ramp_count * log((double)window->count) +
           TT_WIDTH_PENALTY * log((double)tt_width(step->ramps[0]));
}

static tt_hypothesis hypothesis_of(const tt_window *window, const tt_step *step) {
    tt_hypothesis change = {.memory = {INFINITY, INFINITY}, .noisiness = 1};
    for (size_t i = 0; i < window->count; i++)
        change.form[i] = tt_ramp_height(step->ramps[0], i) -
                         (step->ramp_count > 1 ? tt_ramp_height(step->ramps[1], i) : 0);
    return change;
}

double tt_ramp_odds(const tt_window *window, tt_ramp ramp) {
    const tt_step step = {.ramp_count = 1, .ramps = {ramp}};
    const tt_hypothesis change = hypothesis_of(window, &step);
    return tt_log_odds(window, &change) - selection_penalty(window, &step);
}

/* Noise comes in bursts, and grows with some levels. So a step is judged by the noise on its own
 * noisier side, where that exceeds the window's. How it gets from one level to the other is left
 * out. */
static double step_log_odds(const tt_window *window, const tt_step *step) {
    const double usual = background(window, step);
    double excess = 1;
    for (size_t k = 0; k < step->ramp_count; k++) {
        const tt_span extent = {k > 0 ? step->ramps[0].first_new : 0,
                                k + 1 < step->ramp_count ? step->ramps[1].last_old + 1
                                                         : window->count};
        if (!is_steep(window, step->ramps[k], extent))
            return -INFINITY;
        excess = fmax(excess, local_excess(window, step->ramps[k], extent, usual));
    }
    tt_hypothesis change = hypothesis_of(window, step);
    change.noisiness = excess;
    change.masked = (tt_span){step->ramps[0].last_old + 1, step->ramps[0].first_new};
    return tt_log_odds(window, &change) - selection_penalty(window, step);
}

enum { OVER_LEVEL, OVER_LINE, OVER_PATH, BACKGROUNDS };

/* The best ramp so far, with the sum of squares that it explains, out of the total. */
typedef struct proposal {
    tt_step step;
    double explained_ss, total;
} proposal;

static void keep_if_better(proposal *proposed, tt_ramp ramp, double explained_ss) {
    if (explained_ss >
        proposed->explained_ss * (1 + 1e-9)) { /* rounding must not choose among equals */
        proposed->explained_ss = explained_ss;
        proposed->step = (tt_step){.ramp_count = 1, .ramps = {ramp}};
    }
}

/* Writes one for each background, among the ramps of these widths. */
static void propose_ramps(const tt_window *window, const tt_sums *sums, tt_step_rules rules,
                          tt_span widths, proposal *proposals) {
    const tt_span all = {0, window->count};
    const double slope = slope_over(window, all);
    const double line = tt_explained_ss(sums, (tt_ramp){0, window->count - 1});
    proposals[OVER_LEVEL] = (proposal){.total = sums->squares};
    proposals[OVER_LINE] = (proposal){.total = sums->squares - line};
    proposals[OVER_PATH] = (proposal){.total = squared_steps(window, all) -
                                               (double)(window->count - 1) * slope * slope};
    /* A ramp a block or two from the best width fits nearly as well, so widths grow by a third. */
    for (size_t width = widths.start; width < widths.end; width += 1 + width / 3)
        for (size_t end = rules.fewest_before - 1 + width;
             end + rules.fewest_after <= window->count; end++) {
            if (window->count - end > rules.most_after)
                continue;
            const tt_ramp ramp = {end - width, end};
            const double rise = window->blocks[end].value - window->blocks[end - width].value;
            keep_if_better(&proposals[OVER_LEVEL], ramp, tt_explained_ss(sums, ramp));
            keep_if_better(&proposals[OVER_LINE], ramp, tt_explained_ss_over_line(sums, ramp));
            keep_if_better(&proposals[OVER_PATH], ramp,
                           tt_square(rise - slope * (double)width) / (double)width);
        }
}

static proposal propose_episode(const tt_window *window, const tt_sums *sums, tt_step_rules rules) {
    proposal best = {.total = sums->squares};
    const size_t shortest = SHORTEST_EPISODE + extra_for_spikes(window);
    for (size_t start = rules.fewest_before; start < window->count; start++)
        for (size_t end = start + shortest; end + rules.fewest_after <= window->count; end++) {
            const double explained_ss = tt_episode_explained_ss(sums, start, end);
            if (explained_ss > best.explained_ss * (1 + 1e-9)) {
                best.explained_ss = explained_ss;
                best.step =
                    (tt_step){.ramp_count = 2, .ramps = {{start - 1, start}, {end - 1, end}}};
            }
        }
    return best;
}

/* A change that starts and ends gently reaches past the straight ramp that fits it best. */
static tt_ramp widened(const tt_window *window, tt_ramp ramp, tt_step_rules rules) {
    const size_t more = (tt_width(ramp) + 2) / 3;
    return (tt_ramp){ramp.last_old - tt_min(more, ramp.last_old + 1 - rules.fewest_before),
                     tt_min(ramp.first_new + more, window->count - rules.fewest_after)};
}

/* Whether explaining so much of the total sum of squares amounts to a t statistic of `t`. */
static bool stands_out(const tt_window *window, double explained_ss, double total, double t) {
    return explained_ss * (double)(window->count - 2) > t * t * (total - explained_ss);
}

static bool is_promising(const tt_window *window, const proposal *proposed) {
    return proposed->step.ramp_count > 0 &&
           stands_out(window, proposed->explained_ss, proposed->total, MIN_T);
}

static bool is_repeated(const proposal *proposals, size_t number, const tt_window *window) {
    const tt_step *step = &proposals[number].step;
    for (size_t i = 0; i < number; i++)
        if (is_promising(window, &proposals[i]) && step->ramp_count == 1 &&
            proposals[i].step.ramps[0].last_old == step->ramps[0].last_old &&
            proposals[i].step.ramps[0].first_new == step->ramps[0].first_new)
            return true;
    return false;
}

tt_steps tt_best_steps(const tt_window *window, tt_step_rules rules) {
    tt_steps best = {.by_odds.strength = -INFINITY, .by_separation.strength = -INFINITY};
    if (window->count < MIN_BLOCKS)
        return best;
    rules.fewest_before = tt_max(rules.fewest_before, MIN_AT_END + extra_for_spikes(window));
    rules.fewest_after = tt_max(rules.fewest_after, MIN_AT_END + extra_for_spikes(window));
    tt_sums sums;
    tt_sum_window(window, &sums);
    /* The proposals: a sharp ramp per background, a wide one per background, a widened one, an
     * episode. */
    enum { WIDE = BACKGROUNDS, WIDENED = 2 * BACKGROUNDS, EPISODE };
    proposal proposals[EPISODE + 1] = {0};
    propose_ramps(window, &sums, rules, (tt_span){1, 2}, proposals);
    propose_ramps(window, &sums, rules, (tt_span){2, rules.widest + 1}, proposals + WIDE);
    proposals[WIDENED] = proposals[WIDE + OVER_PATH];
    if (proposals[WIDENED].step.ramp_count > 0)
        proposals[WIDENED].step.ramps[0] = widened(window, proposals[WIDENED].step.ramps[0], rules);
    if (rules.episodes)
        proposals[EPISODE] = propose_episode(window, &sums, rules);
    for (size_t i = 0; i <= EPISODE; i++) {
        if (!is_promising(window, &proposals[i]) || is_repeated(proposals, i, window))
            continue;
        if (proposals[i].step.ramp_count == 1 &&
            !stands_out(window, tt_explained_ss_over_line(&sums, proposals[i].step.ramps[0]),
                        proposals[OVER_LINE].total, rules.least_t))
            continue;
        proposals[i].step.strength = step_log_odds(window, &proposals[i].step);
        if (proposals[i].step.strength > best.by_odds.strength)
            best.by_odds = proposals[i].step;
    }
    const proposal *transition = &proposals[WIDE + OVER_LEVEL];
    const bool beats_line =
        transition->total - transition->explained_ss < proposals[OVER_LINE].total;
    if (is_promising(window, transition) && beats_line) {
        best.by_separation = transition->step;
        best.by_separation.separated = true;
        best.by_separation.strength = tt_log_separation(window, best.by_separation.ramps[0]);
    }
    return best;
}
