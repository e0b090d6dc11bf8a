#include "homology/homology.h"

#include <math.h>
#include <stdlib.h>

#include "base/budget.h"
#include "base/error.h"
#include "base/work.h"
#include "homology/harmonic.h"
#include "homology/incremental.h"
#include "homology/paths.h"
#include "homology/planar_cycles.h"
#include "homology/sweep_h1.h"
#include "homology/sweep_h2.h"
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

typedef struct homology_state {
    const topotip_settings *settings;
    double unit, threshold; /* the threshold is in multiples of the unit */
    tt_arena scratch;
    tt_vertices vertices;
    tt_filtration filtration;
    bool is_planar;
    tt_planar planar;
    tt_filtration joining; /* has the edges that join components, and perhaps no others */
    tt_components components;
    tt_list pairs[TOPOTIP_DIMENSIONS]; /* by dimension, from 1 */
    tt_cycles cycles[TOPOTIP_DIMENSIONS];
    tt_cycles fillings; /* of H1 again, to close the triangles of cut-off cavities */
    double *workspace;  /* a value per vertex */
} homology_state;

static bool wants(const homology_state *state, int dimension) {
    return (state->settings->dimensions & (1u << dimension)) != 0;
}

static bool is_in_doubt(const homology_state *state) {
    return state->planar.plane.in_doubt;
}

static topotip_status sweep_for_pairs(homology_state *state, double room) {
    tt_filtration *filtration = &state->filtration;
    TT_TRY(tt_start_filtration(&state->vertices.space, state->threshold, room, state->settings,
                               &state->scratch, filtration));
    if (!filtration->skeleton.edges)
        TT_TRY(tt_grow_filtration(filtration));
    if (wants(state, 1) || wants(state, 2))
        TT_TRY(tt_sweep_h1(filtration, &state->pairs[1]));
    if (wants(state, 2)) {
        TT_TRY(tt_sweep_h2(filtration, &state->pairs[1], &state->pairs[2]));
        TT_TRY(tt_cycles_init(&state->fillings, filtration, &state->pairs[1], &state->scratch));
        state->fillings.keep_fillings = true;
    }
    for (int dimension = 1; dimension < TOPOTIP_DIMENSIONS; dimension++)
        TT_TRY(tt_cycles_init(&state->cycles[dimension], filtration, &state->pairs[dimension],
                              &state->scratch));
    return TOPOTIP_OK;
}

static topotip_status find_merges(homology_state *state) {
    const tt_skeleton *skeleton = &state->filtration.skeleton;
    tt_filtration *joining = &state->joining;
    *joining = state->filtration;
    if (skeleton->edges) {
        joining->edges = skeleton->edges;
        joining->edge_count = skeleton->edge_count;
        while (joining->edge_count > 0 &&
               joining->edges[joining->edge_count - 1].length > joining->threshold)
            joining->edge_count--;
    }
    return tt_find_components(joining, state->vertices.places, &state->scratch, &state->components);
}

static topotip_status find_pairs(homology_state *state, double room) {
    if (state->is_planar)
        TT_TRY(tt_find_planar_pairs(&state->vertices.space, room, state->settings, &state->scratch,
                                    &state->filtration, &state->planar, &state->pairs[1]));
    else
        TT_TRY(sweep_for_pairs(state, room));
    return wants(state, 0) && !is_in_doubt(state) ? find_merges(state) : TOPOTIP_OK;
}

static const tt_pair *pair_of(const homology_state *state, int dimension, size_t number) {
    return (const tt_pair *)state->pairs[dimension].items + number;
}

static candidate candidate_of(const homology_state *state, int dimension, size_t number) {
    const tt_edge *edges = dimension == 0 ? state->joining.edges : state->filtration.edges;
    double birth = 0;
    uint32_t death_edge;
    if (dimension == 0) {
        death_edge = state->components.merges[number].edge;
    } else {
        const tt_pair *pair = pair_of(state, dimension, number);
        birth = edges[pair->birth.edge].length;
        death_edge = pair->death.size > 0 ? pair->death.edge : TT_NONE;
    }
    const bool cut_off = death_edge == TT_NONE;
    const double death = cut_off ? fmax(state->threshold, birth) : edges[death_edge].length;
    return (candidate){.length = death - birth,
                       .birth = birth,
                       .death = death,
                       .number = number,
                       .dimension = dimension,
                       .cut_off = cut_off};
}

static int longest_first(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    if (a->length != b->length)
        return TT_COMPARE(b->length, a->length);
    if (a->dimension != b->dimension)
        return TT_COMPARE(a->dimension, b->dimension);
    return TT_COMPARE(a->number, b->number);
}

/* Longest first. Lengths that tie are made equal, so that of those the first to die comes first. */
static void rank_candidates(candidate *list, size_t count) {
    qsort(list, count, sizeof *list, longest_first);
    for (size_t i = 1; i < count; i++)
        if (list[i].length >= list[i - 1].length * (1 - TT_TIE_TOLERANCE))
            list[i].length = list[i - 1].length;
    qsort(list, count, sizeof *list, longest_first);
}

static topotip_status find_cycle(homology_state *state, const candidate *chosen_bar,
                                 tt_arena *scratch, tt_list *cycle) {
    const tt_pair *pair = pair_of(state, chosen_bar->dimension, chosen_bar->number);
    const tt_simplex birth = pair->birth;
    if (state->is_planar)
        return tt_planar_cycle(&state->planar, pair, scratch, cycle);
    if (!chosen_bar->cut_off)
        return tt_cycle_of(&state->cycles[chosen_bar->dimension], chosen_bar->number, cycle);
    return chosen_bar->dimension == 1
               ? tt_close_edge(&state->filtration, birth.edge, scratch, cycle)
               : tt_close_triangle(&state->fillings, birth, cycle);
}

static topotip_status mark_if_of_box(homology_state *state, candidate *chosen_bar) {
    if (!state->vertices.space.lattice || chosen_bar->dimension == 0)
        return TOPOTIP_OK;
    tt_arena scratch = {0};
    tt_list cycle;
    const topotip_status status = find_cycle(state, chosen_bar, &scratch, &cycle);
    chosen_bar->of_box = status == TOPOTIP_OK && tt_winds_round_box(&state->vertices.space, &cycle);
    tt_release(scratch);
    return status;
}

/* Lists one dimension's longest bars, with any of the box's own that lie among them, and writes
 * their number. Adds all the others' lengths to the diagram's total. */
static topotip_status choose_bars(homology_state *state, int dimension, candidate *list,
                                  size_t *kept, tt_diagram *diagram) {
    const size_t all =
        dimension == 0 ? state->components.merge_count : state->pairs[dimension].count;
    size_t count = 0;
    for (size_t number = 0; number < all; number++) {
        list[count] = candidate_of(state, dimension, number);
        if (list[count].length > 0 || list[count].cut_off)
            count++;
    }
    rank_candidates(list, count);
    size_t taken = 0, own_bars = 0;
    while (taken < count && own_bars < state->settings->cycles) {
        TT_TRY(mark_if_of_box(state, &list[taken]));
        if (!list[taken].of_box)
            own_bars++;
        taken++;
    }
    *kept = taken;
    for (size_t i = 0; i < count; i++)
        if (!list[i].of_box)
            diagram->total_length += state->unit * list[i].length;
    return TOPOTIP_OK;
}

static topotip_status weigh_rows(homology_state *state, const candidate *chosen_bar,
                                 const tt_list *cycle, tt_arena *arena, topotip_bar *bar) {
    const tt_pair *pair = pair_of(state, 1, chosen_bar->number);
    const double radius =
        fmax(pow(chosen_bar->birth, 1 - HARMONIC_SHARE) * pow(chosen_bar->death, HARMONIC_SHARE),
             chosen_bar->birth);
    uint32_t edge_count = pair->birth.edge + 1;
    while (edge_count < state->filtration.edge_count &&
           state->filtration.edges[edge_count].length <= radius &&
           (chosen_bar->cut_off || state->filtration.edges[edge_count].length < chosen_bar->death))
        edge_count++;
    TT_TRY(tt_harmonic_weights(&state->cycles[1], state->pairs[1].items, cycle, edge_count,
                               state->workspace));
    double *weights = TT_NEW(arena, double, state->vertices.row_count);
    if (!weights)
        return TOPOTIP_NO_MEMORY;
    for (size_t row = 0; row < state->vertices.row_count; row++)
        weights[row] = state->workspace[state->vertices.vertex_of_row[row]];
    bar->weights = weights;
    return TOPOTIP_OK;
}

static topotip_status represent_cycle(homology_state *state, const candidate *chosen_bar,
                                      tt_arena *scratch, tt_arena *arena, topotip_bar *bar) {
    tt_list cycle;
    TT_TRY(find_cycle(state, chosen_bar, scratch, &cycle));
    bar->prominence = fmin(log(chosen_bar->death / chosen_bar->birth), GREATEST_PROMINENCE);
    if (state->settings->incidence == TOPOTIP_INCIDENCE_HARMONIC)
        TT_TRY(weigh_rows(state, chosen_bar, &cycle, arena, bar));
    return tt_attach_cycle(&state->vertices, &cycle, arena, bar);
}

static topotip_status represent(homology_state *state, const candidate *chosen_bar, tt_arena *arena,
                                topotip_bar *bar) {
    *bar = (topotip_bar){.dimension = chosen_bar->dimension,
                         .cut_off = chosen_bar->cut_off,
                         .birth = state->unit * chosen_bar->birth,
                         .death = state->unit * chosen_bar->death};
    if (chosen_bar->dimension == 0) {
        const tt_merge *merge = &state->components.merges[chosen_bar->number];
        const double spacing =
            tt_cluster_spacing(&state->joining, &state->components, merge, state->workspace);
        bar->prominence = spacing > 0 ? log(chosen_bar->death / spacing) : 0;
        return tt_attach_component(&state->vertices, &state->joining, &state->components, merge,
                                   arena, bar);
    }
    tt_arena scratch = {0};
    const topotip_status status = represent_cycle(state, chosen_bar, &scratch, arena, bar);
    tt_release(scratch);
    return status;
}

static topotip_status represent_all(homology_state *state, candidate *chosen, size_t count,
                                    tt_arena *arena, tt_diagram *diagram) {
    rank_candidates(chosen, count);
    diagram->bars = TT_NEW(arena, topotip_bar, count);
    diagram->box_bars = TT_NEW(arena, topotip_bar, count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        topotip_bar *bars = chosen[i].of_box ? diagram->box_bars : diagram->bars;
        size_t *filled = chosen[i].of_box ? &diagram->box_bar_count : &diagram->bar_count;
        TT_TRY(represent(state, &chosen[i], arena, &bars[*filled]));
        *filled += 1;
    }
    return TOPOTIP_OK;
}

static double memory_left(const tt_sorted_cloud *cloud, const topotip_settings *settings) {
    const topotip_cloud sizes = {.count = cloud->count,
                                 .dimension = cloud->space.points.columns,
                                 .is_distances = cloud->space.is_distances};
    const tt_workload work = tt_workload_of(sizes, TT_HOMOLOGY, settings);
    return tt_memory_share(settings) - tt_homology_base_bytes(&work);
}

static topotip_status find_bars(homology_state *state, const tt_sorted_cloud *cloud,
                                bool may_be_planar, tt_arena *arena, tt_diagram *diagram) {
    TT_TRY(tt_list_vertices(cloud, state->settings->ties, &state->scratch, &state->vertices));
    state->is_planar = may_be_planar && tt_is_planar(&state->vertices.space, state->settings);
    TT_TRY(find_pairs(state, memory_left(cloud, state->settings)));
    if (is_in_doubt(state))
        return TOPOTIP_OK;
    candidate *chosen = TT_NEW(&state->scratch, candidate,
                               cloud->count + state->pairs[1].count + state->pairs[2].count);
    state->workspace = TT_NEW(&state->scratch, double, cloud->count);
    if (state->scratch.failed)
        return TOPOTIP_NO_MEMORY;
    size_t count = 0;
    for (int dimension = 0; dimension < TOPOTIP_DIMENSIONS; dimension++) {
        size_t kept = 0;
        if (wants(state, dimension))
            TT_TRY(choose_bars(state, dimension, chosen + count, &kept, diagram));
        count += kept;
    }
    return represent_all(state, chosen, count, arena, diagram);
}

static void clear(homology_state *state) {
    for (int dimension = 1; dimension < TOPOTIP_DIMENSIONS; dimension++) {
        tt_cycles_clear(&state->cycles[dimension]);
        free(state->pairs[dimension].items);
    }
    tt_cycles_clear(&state->fillings);
    free(state->filtration.edges);
    tt_release(state->scratch);
}

topotip_status tt_longest_bars(const tt_sorted_cloud *cloud, const topotip_settings *settings,
                               tt_arena *arena, tt_diagram *diagram) {
    topotip_status status = TOPOTIP_OK;
    bool settled = false;
    for (int attempt = 0; !settled && status == TOPOTIP_OK; attempt++) {
        homology_state state = {.settings = settings,
                                .unit = cloud->unit,
                                .threshold = settings->threshold / cloud->unit};
        *diagram = (tt_diagram){0};
        status = find_bars(&state, cloud, attempt == 0, arena, diagram);
        settled = !is_in_doubt(&state);
        clear(&state);
    }
    return status;
}
