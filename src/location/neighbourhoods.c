#include "location/neighbourhoods.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/statistics.h"
#include "series/parallel.h"

/* The narrowest has 24 points, which is the fewest that can be significant, or a 200th of a large
 * pool. None has over a quarter of the pool. */
enum {
    FEWEST_NEIGHBOURS = 24,
    PARTS_OF_THE_NARROWEST = 200,
    PARTS_OF_THE_WIDEST = 4,
    WIDENING = 4
};

/* Points that are one task. */
enum { BATCH = 64 };

/* Neighbours are sought among the points within a bound that one in so many suggests, with this
 * many deviations to spare. The stride is prime, so that it meets no point again in every frame. */
enum { SAMPLE_STRIDE = 29 };
static const double SAMPLE_MARGIN = 2;

/* A dispersion counts by what it has beyond this many of its standard errors. */
static const double CHANCE_DISPERSION = 2;

typedef struct member {
    double mass, order;
    size_t side, layer;
} member;

/* The pooled points, and after them the scored ones. */
typedef struct job {
    const tt_pool *pool;
    tt_space space;
    size_t pooled, firsts[TT_SIDES]; /* where each side's pooled points begin */
    member *members;
    size_t neighbours[TT_WIDTHS];
    tt_neighbourhoods *found;
} job;

typedef struct tally {
    double masses[TT_SIDES][TT_POOLED_FRAMES];
    double orders[TT_SIDES], squared_masses;
} tally;

/* Pearson's chi-squared of the frames' masses, per degree of freedom. */
static double dispersion_of(const tt_pool *pool, const tally *sums, const tt_neighbourhood *near) {
    const double mass_of_a_point =
        (near->masses[TT_BEFORE] + near->masses[TT_AFTER]) / near->points;
    double chi_squared = 0, freedom = 0;
    for (size_t side = 0; side < TT_SIDES; side++) {
        const tt_stack stack = pool->sides[side];
        const double share = near->masses[side] / (double)tt_count_pooled(stack);
        for (size_t i = 0; i < stack.count && share > 0; i++) {
            const double expected = share * (double)stack.layers[i].pooled;
            chi_squared += tt_square(sums->masses[side][i] - expected) / expected / mass_of_a_point;
        }
        freedom += share > 0 ? (double)stack.count - 1 : 0;
    }
    if (freedom == 0)
        return 1;
    return fmax(chi_squared / freedom / (1 + CHANCE_DISPERSION * sqrt(2 / freedom)), 1);
}

static tt_neighbourhood summarise(const tt_pool *pool, const tally *sums) {
    tt_neighbourhood near = {.dispersion = 1};
    for (size_t side = 0; side < TT_SIDES; side++) {
        near.orders[side] = sums->orders[side];
        for (size_t i = 0; i < TT_POOLED_FRAMES; i++)
            near.masses[side] += sums->masses[side][i];
    }
    if (sums->squared_masses > 0) {
        near.points =
            tt_square(near.masses[TT_BEFORE] + near.masses[TT_AFTER]) / sums->squared_masses;
        near.dispersion = dispersion_of(pool, sums, &near);
    }
    return near;
}

static void add_member(const member *m, tally *sums) {
    sums->masses[m->side][m->layer] += m->mass;
    sums->orders[m->side] += m->mass * m->order;
    sums->squared_masses += tt_square(m->mass);
}

/* Its place among the pooled points, or SIZE_MAX. */
static size_t own_place(const job *j, size_t scored) {
    const size_t before = j->pool->sides[TT_BEFORE].layers->points.rows;
    const size_t side = scored < before ? TT_BEFORE : TT_AFTER;
    const size_t point = scored < before ? scored : scored - before;
    return point < j->pool->sides[side].layers->pooled ? j->firsts[side] + point : SIZE_MAX;
}

/* A distance that is likely to hold the widest neighbourhood and not much more, from a sample. */
static double likely_bound(const job *j, const double *squares, double *ranked) {
    size_t count = 0;
    for (size_t i = 0; i < j->pooled; i += SAMPLE_STRIDE)
        ranked[count++] = squares[i];
    const double expected = (double)j->neighbours[j->found->widths - 1] / SAMPLE_STRIDE;
    const size_t rank = (size_t)(expected + SAMPLE_MARGIN * sqrt(expected));
    return rank < count ? tt_select(ranked, count, rank) : INFINITY;
}

/* Writes the numbers of the pooled points within a bound, and returns how many there are. */
static size_t list_within(const job *j, const double *squares, double bound, size_t *numbers) {
    size_t count = 0;
    for (size_t i = 0; i < j->pooled; i++) {
        numbers[count] = i;
        count += squares[i] <= bound;
    }
    return count;
}

/* Each has room for the pooled points. */
typedef struct workspace {
    double *squares, *ranked;
    size_t *candidates;
} workspace;

/* Points as far as the last neighbour count too, so that the order of equals does not matter. */
static void look_around(const job *j, size_t scored, workspace w) {
    const size_t widths = j->found->widths, own = own_place(j, scored);
    tt_squared_distances_from(&j->space, j->pooled + scored, 0, j->pooled, w.squares);
    if (own != SIZE_MAX)
        w.squares[own] = INFINITY;
    size_t count = list_within(j, w.squares, likely_bound(j, w.squares, w.ranked), w.candidates);
    if (count < j->neighbours[widths - 1])
        count = list_within(j, w.squares, INFINITY, w.candidates);
    for (size_t i = 0; i < count; i++)
        w.ranked[i] = w.squares[w.candidates[i]];
    double bounds[TT_WIDTHS];
    for (size_t width = widths, among = count; width-- > 0; among = j->neighbours[width])
        bounds[width] = tt_select(w.ranked, among, j->neighbours[width] - 1);
    tally sums[TT_WIDTHS] = {0};
    for (const size_t *i = w.candidates; i < w.candidates + count; i++)
        for (size_t width = widths; width > 0 && w.squares[*i] <= bounds[width - 1]; width--)
            add_member(&j->members[*i], &sums[width - 1]);
    for (size_t width = 0; width < widths; width++) {
        j->found->by_width[width][scored] = summarise(j->pool, &sums[width]);
        j->found->by_width[width][scored].squared_reach = bounds[width];
    }
}

static topotip_status look_around_batch(void *context, size_t batch, topotip_error *error) {
    (void)error;
    const job *j = context;
    tt_arena arena = {0};
    const workspace w = {TT_NEW(&arena, double, j->pooled), TT_NEW(&arena, double, j->pooled),
                         TT_NEW(&arena, size_t, j->pooled)};
    const size_t end = tt_min((batch + 1) * BATCH, j->found->count);
    for (size_t i = batch * BATCH; i < end && !arena.failed; i++)
        look_around(j, i, w);
    tt_release(arena);
    return arena.failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}

static void append_points(tt_matrix from, size_t count, tt_matrix to, size_t *filled) {
    memcpy(tt_row(to, *filled), from.values, count * from.columns * sizeof(double));
    *filled += count;
}

static void list_points(job *j) {
    size_t filled = 0;
    for (size_t side = 0; side < TT_SIDES; side++) {
        const tt_stack stack = j->pool->sides[side];
        j->firsts[side] = filled;
        for (size_t number = 0; number < stack.count; number++) {
            const tt_layer *layer = &stack.layers[number];
            for (size_t i = 0; i < layer->pooled; i++)
                j->members[filled + i] =
                    (member){layer->masses[i], layer->orders ? layer->orders[i] : 0, side, number};
            append_points(layer->points, layer->pooled, j->space.points, &filled);
        }
    }
    for (size_t side = 0; side < TT_SIDES; side++) {
        const tt_matrix scored = j->pool->sides[side].layers->points;
        append_points(scored, scored.rows, j->space.points, &filled);
    }
}

/* Returns how many widths there are. */
static size_t choose_widths(size_t pooled, size_t *neighbours) {
    const size_t most = tt_max(pooled / PARTS_OF_THE_WIDEST, 1);
    neighbours[0] = tt_min(tt_max(FEWEST_NEIGHBOURS, pooled / PARTS_OF_THE_NARROWEST), most);
    size_t widths = 1;
    for (; widths < TT_WIDTHS && WIDENING * neighbours[widths - 1] <= most; widths++)
        neighbours[widths] = WIDENING * neighbours[widths - 1];
    return widths;
}

static topotip_status look_around_all(job *j, size_t threads, tt_arena *scratch) {
    const tt_pool *pool = j->pool;
    j->members = TT_NEW(scratch, member, j->pooled);
    j->space =
        (tt_space){.points = tt_new_matrix(scratch, j->pooled + j->found->count, pool->dimension),
                   .lattice = pool->lattice};
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    list_points(j);
    tt_transpose_points(&j->space, scratch);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    const size_t batches = (j->found->count + BATCH - 1) / BATCH;
    tt_thread_pool workers = {.threads = tt_min(threads, batches), .cancel = pool->cancel};
    const tt_task_range tasks = {.work = look_around_batch, .context = j, .end = batches};
    return tt_parallel_for(&workers, tasks, NULL);
}

topotip_status tt_find_neighbourhoods(const tt_pool *pool, size_t threads, tt_arena *arena,
                                      tt_neighbourhoods *found) {
    job j = {.pool = pool, .found = found};
    *found = (tt_neighbourhoods){0};
    for (size_t side = 0; side < TT_SIDES; side++) {
        j.pooled += tt_count_pooled(pool->sides[side]);
        found->count += pool->sides[side].layers->points.rows;
    }
    found->widths = choose_widths(j.pooled, j.neighbours);
    for (size_t width = 0; width < found->widths; width++)
        found->by_width[width] = TT_NEW(arena, tt_neighbourhood, found->count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    tt_arena scratch = {0};
    const topotip_status status = look_around_all(&j, threads, &scratch);
    tt_release(scratch);
    return status;
}
