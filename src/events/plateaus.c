#include "events/plateaus.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"

/* In weighted squared error: what a cut must save, and how much better than a slope a level must
 * fit to be a pause between two changes. */
static const double CUT_SAVING = 10, SAVING_PER_MEMBER = 2, PAUSE_SAVING = 12;

/* Two steps at a wider angle than this move different things. */
static const double LEAST_COSINE = 0.5;
enum { SHORTEST_PAUSE = 3 };

static double level(tt_sums sums) {
    return sums.wy / sums.w;
}

static double merging_cost(const tt_family *family, const tt_span *pair) {
    double cost = 0;
    for (size_t k = 0; k < family->members; k++) {
        const tt_sums a = tt_sums_over(family, k, pair[0]), b = tt_sums_over(family, k, pair[1]);
        cost += tt_square(level(a) - level(b)) / (1 / a.w + 1 / b.w);
    }
    return cost;
}

static size_t remove_plateau(tt_span *plateaus, size_t count, size_t place) {
    memmove(plateaus + place, plateaus + place + 1, (count - place - 1) * sizeof *plateaus);
    return count - 1;
}

size_t tt_merge_plateaus(tt_span *plateaus, size_t count, size_t first) {
    plateaus[first].end = plateaus[first + 1].end;
    return remove_plateau(plateaus, count, first + 1);
}

/* From single frames upwards, always merging the two most alike neighbours. */
size_t tt_find_plateaus(const tt_family *family, tt_span *plateaus, double *costs) {
    size_t count = family->frames;
    for (size_t t = 0; t < count; t++)
        plateaus[t] = (tt_span){t, t + 1};
    for (size_t i = 0; i + 1 < count; i++)
        costs[i] = merging_cost(family, plateaus + i);
    while (count > 1) {
        size_t cheapest = 0;
        for (size_t i = 1; i + 1 < count; i++) /* rounding error must not choose among equals */
            cheapest = costs[i] < costs[cheapest] - 1e-6 ? i : cheapest;
        if (costs[cheapest] > CUT_SAVING + SAVING_PER_MEMBER * (double)family->members)
            break;
        count = tt_merge_plateaus(plateaus, count, cheapest);
        memmove(costs + cheapest, costs + cheapest + 1, (count - 1 - cheapest) * sizeof *costs);
        for (size_t i = cheapest > 0 ? cheapest - 1 : 0; i <= cheapest && i + 1 < count; i++)
            costs[i] = merging_cost(family, plateaus + i);
    }
    return count;
}

/* A stretch of a drift is entered and left in one direction, and itself rises by about as much as
 * the smaller of those two steps. */
static bool lies_on_a_drift(const tt_family *family, double whole_step, const tt_span *middle) {
    const double length = (double)tt_length(*middle);
    double alignment = 0, entry = 0, departure = 0, saving = 0;
    for (size_t k = 0; k < family->members; k++) {
        const tt_sums s = tt_sums_over(family, k, *middle);
        const double entering = level(s) - level(tt_sums_over(family, k, middle[-1]));
        const double leaving = level(tt_sums_over(family, k, middle[1])) - level(s);
        if (length >= SHORTEST_PAUSE && fmin(fabs(entering), fabs(leaving)) >= whole_step)
            return false;
        alignment += s.w * entering * leaving;
        entry += s.w * entering * entering;
        departure += s.w * leaving * leaving;
        if (entering * leaving <= 0)
            continue;
        const double slope = (fabs(entering) < fabs(leaving) ? entering : leaving) / length;
        saving += slope * (slope * (s.wtt - s.wt * s.wt / s.w) - 2 * (s.wty - s.wt * level(s)));
    }
    if (length < SHORTEST_PAUSE)
        return alignment > 0;
    return alignment > LEAST_COSINE * sqrt(entry * departure) && saving < PAUSE_SAVING;
}

size_t tt_join_drifts(const tt_family *family, double whole_step, tt_span *plateaus, size_t count) {
    size_t kept = 1;
    tt_span around[3] = {[1] = plateaus[0]}; /* each is judged beside its original neighbours */
    for (size_t i = 1; i < count; i++) {
        around[0] = around[1];
        around[1] = plateaus[i];
        around[2] = plateaus[tt_min(i + 1, count - 1)];
        if (i + 1 == count || !lies_on_a_drift(family, whole_step, around + 1))
            plateaus[kept++] = around[1];
    }
    return kept;
}
