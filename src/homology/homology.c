#include "homology/homology.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/work.h"
#include "homology/cavities.h"
#include "homology/growth.h"
#include "homology/harmonic.h"
#include "homology/paths.h"
#include "homology/sweep.h"
#include "homology/vertices.h"
#include "homology/winding.h"

/* The harmonic flow is found at the radius birth^(1 - this) death^this. */
static const double HARMONIC_SHARE = 0.3;

/* That of a bar born at 0, which only distances that are no metric allow. */
static const double GREATEST_PROMINENCE = 30;

typedef struct candidate {
    double length, birth, death;
    size_t number; /* of its merge or pair, in the order of their deaths */
    int dimension;
    bool cut_off, of_box;
} candidate;

typedef struct homology {
    const topotip_settings *settings;
    double unit, threshold; /* the threshold is in multiples of the unit */
    tt_arena scratch;
    tt_vertices vertices;
    tt_filtration filtration;
    tt_components components;
    tt_list pairs[TOPOTIP_DIMENSIONS]; /* by dimension, from 1 */
    tt_cycles cycles[TOPOTIP_DIMENSIONS];
    tt_cycles fillings; /* of H1 again, to close the triangles of cut-off cavities */
    double *spare;      /* a value per vertex */
} homology;

static bool wants(const homology *h, int dimension) {
    return h->settings->dimensions >> dimension & 1;
}

static topotip_status find_pairs(homology *h) {
    tt_filtration *filtration = &h->filtration;
    while (wants(h, 0) && !filtration->complete && filtration->radius < filtration->last_birth)
        TT_TRY(tt_grow_filtration(filtration));
    if (wants(h, 0))
        TT_TRY(tt_find_components(filtration, h->vertices.places, &h->scratch, &h->components));
    if (wants(h, 1) || wants(h, 2))
        TT_TRY(tt_sweep(filtration, &h->pairs[1]));
    if (wants(h, 2)) {
        TT_TRY(tt_sweep_cavities(filtration, &h->pairs[1], &h->pairs[2]));
        if (tt_is_cancelled(h->settings))
            return TOPOTIP_CANCELLED;
        TT_TRY(tt_cycles_init(&h->fillings, filtration, &h->pairs[1], &h->scratch));
        h->fillings.keep_fillings = true;
    }
    for (int dimension = 1; dimension < TOPOTIP_DIMENSIONS; dimension++)
        TT_TRY(
            tt_cycles_init(&h->cycles[dimension], filtration, &h->pairs[dimension], &h->scratch));
    return TOPOTIP_OK;
}

static const tt_pair *pair_of(const homology *h, int dimension, size_t number) {
    return (const tt_pair *)h->pairs[dimension].items + number;
}

static candidate candidate_of(const homology *h, int dimension, size_t number) {
    const tt_edge *edges = h->filtration.edges;
    const tt_pair *pair = dimension > 0 ? pair_of(h, dimension, number) : NULL;
    const uint32_t last = !pair              ? h->components.merges[number].edge
                          : pair->death.size ? pair->death.edge
                                             : TT_NONE;
    const double birth = pair ? edges[pair->birth.edge].length : 0;
    const double death = last == TT_NONE ? fmax(h->threshold, birth) : edges[last].length;
    return (candidate){death - birth, birth, death, number, dimension, last == TT_NONE, false};
}

static int longest_first(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    return a->length != b->length         ? TT_COMPARE(b->length, a->length)
           : a->dimension != b->dimension ? TT_COMPARE(a->dimension, b->dimension)
                                          : TT_COMPARE(a->number, b->number);
}

/* Of equally long bars, the first to die comes first. */
static void rank_candidates(candidate *list, size_t count) {
    qsort(list, count, sizeof *list, longest_first);
    for (size_t i = 1; i < count; i++)
        if (list[i].length >= list[i - 1].length * (1 - TT_TIE_TOLERANCE))
            list[i].length = list[i - 1].length;
    qsort(list, count, sizeof *list, longest_first);
}

static topotip_status find_cycle(homology *h, const candidate *c, tt_arena *scratch,
                                 tt_list *cycle) {
    const tt_simplex birth = pair_of(h, c->dimension, c->number)->birth;
    if (!c->cut_off)
        return tt_cycle_of(&h->cycles[c->dimension], c->number, cycle);
    return c->dimension == 1 ? tt_close_edge(&h->filtration, birth.edge, scratch, cycle)
                             : tt_close_triangle(&h->fillings, birth, cycle);
}

static topotip_status mark_if_of_box(homology *h, candidate *c) {
    if (!h->vertices.space.lattice || c->dimension == 0)
        return TOPOTIP_OK;
    tt_arena scratch = {0};
    tt_list cycle;
    const topotip_status status = find_cycle(h, c, &scratch, &cycle);
    c->of_box = status == TOPOTIP_OK && tt_winds_round_box(&h->vertices.space, &cycle);
    tt_release(scratch);
    return status;
}

/* Lists one dimension's longest bars, with any of the box's own that lie among them, and writes
 * their number. Adds all the others' lengths to the diagram's total. */
static topotip_status choose_bars(homology *h, int dimension, candidate *list, size_t *kept,
                                  tt_diagram *diagram) {
    const size_t all = dimension == 0 ? h->components.merge_count : h->pairs[dimension].count;
    size_t count = 0;
    for (size_t number = 0; number < all; number++) {
        list[count] = candidate_of(h, dimension, number);
        count += list[count].length > 0 || list[count].cut_off;
    }
    rank_candidates(list, count);
    *kept = 0;
    for (size_t places = h->settings->cycles; places > 0 && *kept < count; ++*kept) {
        TT_TRY(mark_if_of_box(h, &list[*kept]));
        places -= !list[*kept].of_box;
    }
    for (size_t i = 0; i < count; i++)
        if (!list[i].of_box)
            diagram->total_length += h->unit * list[i].length;
    return TOPOTIP_OK;
}

static topotip_status weigh_rows(homology *h, const candidate *c, const tt_list *cycle,
                                 tt_arena *arena, topotip_bar *bar) {
    const tt_pair *pair = pair_of(h, 1, c->number);
    const double radius =
        fmax(pow(c->birth, 1 - HARMONIC_SHARE) * pow(c->death, HARMONIC_SHARE), c->birth);
    uint32_t edge_count = pair->birth.edge + 1;
    while (edge_count < h->filtration.edge_count &&
           h->filtration.edges[edge_count].length <= radius &&
           (c->cut_off || h->filtration.edges[edge_count].length < c->death))
        edge_count++;
    TT_TRY(tt_harmonic_weights(&h->cycles[1], h->pairs[1].items, cycle, edge_count, h->spare));
    double *weights = TT_NEW(arena, double, h->vertices.row_count);
    for (size_t row = 0; weights && row < h->vertices.row_count; row++)
        weights[row] = h->spare[h->vertices.vertex_of_row[row]];
    bar->weights = weights;
    return weights ? TOPOTIP_OK : TOPOTIP_NO_MEMORY;
}

static topotip_status represent_cycle(homology *h, const candidate *c, tt_arena *scratch,
                                      tt_arena *arena, topotip_bar *bar) {
    tt_list cycle;
    TT_TRY(find_cycle(h, c, scratch, &cycle));
    bar->prominence = fmin(log(c->death / c->birth), GREATEST_PROMINENCE);
    if (h->settings->incidence == TOPOTIP_INCIDENCE_HARMONIC)
        TT_TRY(weigh_rows(h, c, &cycle, arena, bar));
    return tt_attach_cycle(&h->vertices, &cycle, arena, bar);
}

static topotip_status represent(homology *h, const candidate *c, tt_arena *arena,
                                topotip_bar *bar) {
    *bar = (topotip_bar){.dimension = c->dimension,
                         .cut_off = c->cut_off,
                         .birth = h->unit * c->birth,
                         .death = h->unit * c->death};
    if (c->dimension == 0) {
        const tt_merge *merge = &h->components.merges[c->number];
        const double spacing = tt_cluster_spacing(&h->filtration, &h->components, merge, h->spare);
        bar->prominence = spacing > 0 ? log(c->death / spacing) : 0;
        return tt_attach_component(&h->vertices, &h->filtration, &h->components, merge, arena, bar);
    }
    tt_arena scratch = {0};
    const topotip_status status = represent_cycle(h, c, &scratch, arena, bar);
    tt_release(scratch);
    return status;
}

static topotip_status represent_all(homology *h, candidate *chosen, size_t count, tt_arena *arena,
                                    tt_diagram *diagram) {
    rank_candidates(chosen, count);
    diagram->bars = TT_NEW(arena, topotip_bar, count);
    diagram->box_bars = TT_NEW(arena, topotip_bar, count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (const candidate *c = chosen; c < chosen + count; c++)
        TT_TRY(represent(h, c, arena,
                         c->of_box ? &diagram->box_bars[diagram->box_bar_count++]
                                   : &diagram->bars[diagram->bar_count++]));
    return TOPOTIP_OK;
}

static topotip_status find_bars(homology *h, const tt_sorted_cloud *cloud, tt_arena *arena,
                                tt_diagram *diagram) {
    const topotip_ties ties = h->settings->ties;
    TT_TRY(tt_list_vertices(cloud, ties, &h->scratch, &h->vertices));
    const tt_space *space = &h->vertices.space;
    TT_TRY(
        (tt_grows(cloud->count, space->points.columns, tt_is_euclidean(space), h->settings)
             ? tt_start_filtration
             : tt_build_filtration)(space, h->threshold, h->settings, &h->scratch, &h->filtration));
    TT_TRY(find_pairs(h));
    candidate *chosen =
        TT_NEW(&h->scratch, candidate, cloud->count + h->pairs[1].count + h->pairs[2].count);
    h->spare = TT_NEW(&h->scratch, double, cloud->count);
    if (h->scratch.failed)
        return TOPOTIP_NO_MEMORY;
    size_t count = 0;
    for (int dimension = 0; dimension < TOPOTIP_DIMENSIONS; dimension++) {
        size_t kept = 0;
        if (wants(h, dimension))
            TT_TRY(choose_bars(h, dimension, chosen + count, &kept, diagram));
        count += kept;
    }
    return represent_all(h, chosen, count, arena, diagram);
}

topotip_status tt_longest_bars(const tt_sorted_cloud *cloud, const topotip_settings *settings,
                               tt_arena *arena, tt_diagram *diagram) {
    *diagram = (tt_diagram){0};
    homology h = {
        .settings = settings, .unit = cloud->unit, .threshold = settings->threshold / cloud->unit};
    const topotip_status status = find_bars(&h, cloud, arena, diagram);
    for (int dimension = 1; dimension < TOPOTIP_DIMENSIONS; dimension++) {
        tt_cycles_clear(&h.cycles[dimension]);
        free(h.pairs[dimension].items);
    }
    tt_cycles_clear(&h.fillings);
    free(h.filtration.edges);
    tt_release(h.scratch);
    return status;
}
